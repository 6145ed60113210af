//! Folders of format version 1, which `improve` wrote before it was a plan. Their rounds lie where a plan's do, so
//! only their `settings.toml` and `inputs.json` have to be read.

use super::Improvement;
use super::record::{changed_setting, compare_inputs, compare_recipes};
use evalsmith_data::archive_origin;
use evalsmith_engine::{Error, ErrorKind, Game};
use evalsmith_models::{InputRecord, Model};
use evalsmith_trainer::{Identity, open_archive};
use serde::Deserialize;
use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

const HEADER: &str = "# evalsmith improve 1";
/// The lines between the header and the recipe.
const SETTINGS: usize = 6;
/// The rounds whose games and labels a fit of the first release read, before the recipe's inputs.
const WINDOW: usize = 4;

#[derive(Deserialize)]
struct Inputs {
    inputs: Vec<InputRecord>,
}

pub(super) fn is_released(settings: &str) -> bool {
    settings.lines().next() == Some(HEADER)
}

/// The recipe in such a `settings.toml`.
pub(super) fn recipe(settings: &str) -> String {
    Vec::from_iter(settings.lines().skip(1 + SETTINGS)).join("\n")
}

/// Fails unless the folder whose `settings.toml` is `text` was begun with the settings of `improvement`.
pub(super) fn compare<G: Game>(
    game: &G,
    path: &Path,
    text: &str,
    improvement: Option<&Improvement>,
    inputs: &[InputRecord],
) -> Result<(), Error> {
    let Some(improvement) = improvement else {
        let cause =
            "the folder is one of `improve`; go on with that command, or give another --dir";
        return Err(Error::at(path.display(), cause).with_kind(ErrorKind::Conflict));
    };
    let settings = text
        .lines()
        .skip(1)
        .take(SETTINGS)
        .filter_map(|line| line.split_once(" = "));
    let mut earlier: Identity = settings
        .map(|(name, value)| (name, value.trim_matches('"')))
        .collect();
    let from = improvement.from.as_ref().map(Model::open).transpose()?;
    let identity = Identity::default()
        .with("variant", game.variant())
        .with(
            "from",
            from.map_or("nothing".to_string(), |model| model.sha256),
        )
        .with("games", improvement.games)
        .with("depth", improvement.depth)
        .with("pairs", improvement.match_games.div_ceil(2))
        .with("seed", improvement.seed)
        .with("off-path", improvement.off_path);
    // That setting was not recorded, but each archive of such positions has it.
    earlier = earlier.with(
        "off-path",
        off_path(&improvement.folder).unwrap_or(improvement.off_path.to_string()),
    );
    if let Some(difference) = identity.changes_since(&earlier).first() {
        return Err(changed_setting(path, difference, ""));
    }
    compare_recipes(path, &recipe(text), &improvement.recipe.to_toml(), "")?;
    match recipe_inputs(&improvement.folder)? {
        Some(earlier) => compare_inputs(&improvement.folder, &earlier, inputs),
        None => Ok(()),
    }
}

fn rounds(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (1..)
        .map(move |round| folder.join(format!("round-{round}")))
        .take_while(|round| round.is_dir())
}

/// The positions off each game's path in the last round that has some.
fn off_path(folder: &Path) -> Option<String> {
    let archives = rounds(folder).flat_map(|round| {
        ["off-path.txt.gz", "off-path.txt.gz.partial"].map(|name| round.join(name))
    });
    let header = archives
        .filter_map(|path| open_archive(&path).ok()?.lines().next()?.ok())
        .last()?;
    Some(
        Identity::parse(archive_origin(&header)?)
            .get("off-path")
            .to_string(),
    )
}

/// The recipe's inputs, if the folder tells them.
fn recipe_inputs(folder: &Path) -> Result<Option<Vec<InputRecord>>, Error> {
    let path = folder.join("inputs.json");
    if path.exists() {
        let text = fs::read_to_string(&path).map_err(|error| Error::io(path.display(), error))?;
        let listed: Inputs =
            serde_json::from_str(&text).map_err(|error| Error::at(path.display(), error))?;
        return Ok(Some(listed.inputs));
    }
    // The first release kept no list, but its last model names them.
    let models: Vec<PathBuf> = rounds(folder)
        .map(|round| round.join("model.esm"))
        .filter(|path| path.exists())
        .collect();
    let Some(last) = models.last() else {
        return Ok(None);
    };
    let inputs = Model::open(last)?.provenance.inputs;
    Ok(Some(
        inputs
            .into_iter()
            .skip(2 * models.len().min(WINDOW))
            .collect(),
    ))
}
