//! What a folder was begun with, so that no later run mixes other settings or inputs into it.

use super::{Improvement, Step, WINDOW, make_folder};
use evalsmith_data::{Archived, Input};
use evalsmith_engine::{Error, ErrorKind, Game};
use evalsmith_models::{InputRecord, Model, Output};
use evalsmith_trainer::{Difference, Files, InputReport, Recipe, Reporter, read_records};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::Path;

const HEADER: &str = "# evalsmith improve 1";

/// The contents of `inputs.json`.
#[derive(Deserialize, Serialize)]
struct Inputs {
    version: u32,
    inputs: Vec<InputRecord>,
}

fn changed(path: &Path, was: &str, is: &str) -> Error {
    let cause = format!(
        "the folder was begun with {was}, and this run has {is}. Give the same settings, or another --dir"
    );
    Error::at(path.display(), cause).with_kind(ErrorKind::Conflict)
}

fn read(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(|error| Error::io(path.display(), error))
}

fn describe(input: Option<&InputRecord>) -> String {
    let Some(InputRecord {
        name,
        sha256,
        weight,
        trust_from,
        ..
    }) = input
    else {
        return "no further input".into();
    };
    let trust = trust_from
        .map(|ply| format!(", trust_from {ply}"))
        .unwrap_or_default();
    format!("the input {name} (sha256 {sha256:.12}, weight {weight}{trust})")
}

impl Improvement {
    /// The lines of `settings.toml` between its header and the recipe.
    fn settings<G: Game>(&self, game: &G) -> [String; 6] {
        let from = self.from.as_ref().map_or("nothing", |model| &model.sha256);
        [
            format!("variant = \"{}\"", game.variant()),
            format!("from = \"{from}\""),
            format!("games = {}", self.games),
            format!("depth = {}", self.depth),
            format!("pairs = {}", self.pairs),
            format!("seed = {}", self.seed),
        ]
    }

    /// Makes the folder, or checks that it belongs to this run. Reading the recipe's inputs takes a while, so a
    /// step that does not use them may go without.
    pub fn check_folder<G: Archived>(
        &self,
        game: &G,
        with_inputs: bool,
        report: Reporter,
    ) -> Result<(), Error> {
        let (path, settings) = (self.folder.join("settings.toml"), self.settings(game));
        if path.exists() {
            self.compare_settings(&path, &settings)?;
            return if with_inputs {
                self.compare_inputs(self.read_inputs(game, report)?)
            } else {
                Ok(())
            };
        }
        let start = match &self.from {
            Some(model) => model
                .evaluator(game)
                .and_then(|_| Model::encode(&model.provenance, &model.weights))?,
            None => self.recipe.blank_model(game)?,
        };
        for name in ["start.esm", "best.esm"] {
            let taken = self.folder.join(name);
            if fs::read(&taken).is_ok_and(|held| held != start) {
                let cause = "it is not of this run, which would replace it; choose another --dir";
                return Err(Error::at(taken.display(), cause).with_kind(ErrorKind::Conflict));
            }
        }
        let inputs = self.read_inputs(game, report)?;
        make_folder(&self.folder)?;
        Output::save(&self.folder.join("start.esm"), &start)?;
        self.save_inputs(inputs)?;
        Output::save(
            &path,
            format!(
                "{HEADER}\n{}\n{}",
                settings.join("\n"),
                self.recipe.to_toml()
            )
            .as_bytes(),
        )
    }

    fn compare_settings(&self, path: &Path, settings: &[String]) -> Result<(), Error> {
        let text = read(path)?;
        let mut lines = text.lines();
        if lines.next() != Some(HEADER) {
            return Err(Error::at(
                path.display(),
                "it is not the file of an improve folder that this version can read",
            ));
        }
        if let Some((is, was)) = settings
            .iter()
            .zip(lines.by_ref())
            .find(|(is, was)| is != was)
        {
            return Err(changed(path, was, is));
        }
        // As parsed, since a later version may spell a recipe otherwise, or give it more keys.
        let earlier = Recipe::parse(path, &lines.collect::<Vec<_>>().join("\n"))?;
        match earlier.first_difference(&self.recipe) {
            Some(Difference { key, was, is, .. }) => Err(changed(
                path,
                &format!("{key} = {was}"),
                &format!("{key} = {is}"),
            )),
            None => Ok(()),
        }
    }

    /// Reads the recipe's inputs through, so that a bad one is noticed before the first game.
    fn read_inputs<G: Archived>(
        &self,
        game: &G,
        report: Reporter,
    ) -> Result<Vec<InputRecord>, Error> {
        let inputs: Vec<Input> = self
            .recipe
            .inputs()
            .into_iter()
            .map(|input| self.cancellable(input))
            .collect();
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        Files::default().reads(&inputs).check()?;
        let reports = read_records(game, &inputs, &Default::default(), report, &mut |_| Ok(()))?;
        let record = |(input, report): (&Input, InputReport)| {
            let mut record = InputRecord::default();
            record.name = report.name;
            record.sha256 = report.sha256;
            record.weight = input.weight;
            record.trust_from = input.trust_from;
            record
        };
        Ok(inputs.iter().zip(reports).map(record).collect())
    }

    fn save_inputs(&self, inputs: Vec<InputRecord>) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(&Inputs { version: 1, inputs })
            .expect("the records are plain data");
        Output::save(&self.folder.join("inputs.json"), (text + "\n").as_bytes())
    }

    /// The inputs that the last model of the folder names, beyond the folder's own games and labels.
    fn fitted_inputs(&self) -> Result<Option<Vec<InputRecord>>, Error> {
        let Some(round) = (1..)
            .take_while(|&round| self.whole(round, Step::Fit).exists())
            .last()
        else {
            return Ok(None);
        };
        let inputs = Model::open(self.whole(round, Step::Fit))?.provenance.inputs;
        Ok(Some(
            inputs
                .into_iter()
                .skip(2 * round.min(WINDOW) as usize)
                .collect(),
        ))
    }

    fn compare_inputs(&self, inputs: Vec<InputRecord>) -> Result<(), Error> {
        let path = self.folder.join("inputs.json");
        let earlier = if path.exists() {
            match serde_json::from_str(&read(&path)?)
                .map_err(|error| Error::at(path.display(), error))?
            {
                Inputs { version: 1, inputs } => inputs,
                Inputs { version, .. } => {
                    return Err(Error::at(
                        path.display(),
                        format!("version {version} needs a newer evalsmith"),
                    ));
                }
            }
        } else {
            // The first release kept no list.
            self.fitted_inputs()?.unwrap_or_else(|| inputs.clone())
        };
        // A file that has only been renamed is the same input.
        let essence = |input: &InputRecord| (input.sha256.clone(), input.weight, input.trust_from);
        let mut pairs = (0..earlier.len().max(inputs.len()))
            .map(|index| (earlier.get(index), inputs.get(index)));
        match pairs.find(|(was, is)| was.map(essence) != is.map(essence)) {
            Some((was, is)) => Err(changed(&self.folder, &describe(was), &describe(is))),
            None if path.exists() => Ok(()),
            None => self.save_inputs(inputs),
        }
    }
}
