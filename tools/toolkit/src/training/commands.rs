//! The commands that `train` and `sweep` suggest. Each is built from the run's settings, and runs as it is written.

use crate::games::AnyGame;
use crate::report::relative;
use crate::text::quoted;
use evalsmith_arena::{Reading, RecipeChoice, Spec, Sweep};
use evalsmith_models::{Named, SHIPPED_PREFIX};
use evalsmith_trainer::Kind;
use serde::Serialize;
use std::fmt;
use std::path::{Path, PathBuf};

/// Something to do next.
#[derive(Clone, Debug, Serialize)]
pub struct Suggestion {
    /// Why, in words that lead to the command.
    pub purpose: String,
    pub command: String,
}

impl Suggestion {
    pub(crate) fn new(purpose: &str, command: String) -> Suggestion {
        Suggestion {
            purpose: purpose.to_string(),
            command,
        }
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}\n  {}", self.purpose, self.command)
    }
}

/// A path, spelled so that it is not taken for a flag.
fn spelled(path: &Path) -> PathBuf {
    let path = relative(path).unwrap_or(path.into());
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path)
    } else {
        path
    }
}

/// A model's file, spelled so that it is not taken for a shipped model either.
fn own_model(path: &Path) -> PathBuf {
    let path = spelled(path);
    match Named::model(&path) {
        Ok(Named::File(_)) => path,
        _ => Path::new(".").join(path),
    }
}

pub(super) fn model_word(path: &Path) -> String {
    quoted(&own_model(path))
}

/// A shipped model, spelled so that it is not taken for a file that has its name.
pub(super) fn shipped_word(name: &str) -> String {
    match Named::model(Path::new(name)) {
        Ok(_) => name.to_string(),
        Err(_) => format!("{SHIPPED_PREFIX}{name}"),
    }
}

/// A match of a model's file against a shipped model, under the flags in `limit`.
pub(crate) fn match_command(game: &AnyGame, model: &Path, shipped: &str, limit: &str) -> String {
    let mut player = Spec::default();
    player.model = Some(own_model(model).display().to_string());
    format!(
        "evalsmith match {} --engine {} --engine model={} {limit} --games 100",
        game.arguments(),
        quoted(Path::new(&player.to_string())),
        shipped_word(shipped)
    )
}

/// The words of a command.
struct Words(Vec<String>);

impl Words {
    fn flag(&mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) {
        for value in values {
            let value = quoted(Path::new(&value.to_string()));
            self.0.push(format!("--{name} {value}"));
        }
    }

    fn path(&mut self, name: &str, path: Option<&Path>) {
        // A leading `./` may be all that tells a file from a shipped name.
        self.flag(name, path.map(|path| spelled(path).display().to_string()));
    }

    fn reading(&mut self, reading: &Reading) {
        self.flag("format", &reading.format);
        self.flag("encoding", &reading.text.encoding);
        self.flag("trust-from", reading.trust_from);
        self.0.extend(reading.strict.then(|| "--strict".into()));
        self.0
            .extend(reading.keep_going.then(|| "--keep-going".into()));
    }

    fn recipe(&mut self, recipe: &RecipeChoice) {
        let kind = |kind: Kind| if kind == Kind::Net { "net" } else { "tables" };
        self.flag("kind", recipe.kind.map(kind));
        self.path("recipe", recipe.recipe.as_deref());
        self.path("from", recipe.from.as_deref());
        self.flag("epochs", recipe.epochs);
        self.flag("set", &recipe.set);
    }
}

/// The command that has these settings.
pub(crate) fn sweep_command(game: &AnyGame, sweep: &Sweep) -> String {
    let mut words = Words(vec![format!("evalsmith sweep {}", game.arguments())]);
    let inputs = sweep.source.inputs.iter();
    words.0.extend(inputs.map(|input| quoted(&spelled(input))));
    let weights = sweep.weights.iter();
    words.flag(
        "weight",
        weights.map(|own| format!("{}={}", spelled(&own.input).display(), own.weight)),
    );
    words.reading(&sweep.source.reading);
    words.recipe(&sweep.recipe);
    words.flag("vary", &sweep.vary);
    words.flag(
        "games",
        Some(sweep.games).filter(|&own| own != Sweep::GAMES),
    );
    words.flag("time", sweep.time.map(|time| time.as_millis()));
    words.flag("nodes", sweep.nodes);
    words.flag("seed", Some(sweep.seed).filter(|&seed| seed != 1));
    words.path("dir", sweep.dir.as_deref());
    words.0.join(" ")
}
