//! The commands that reports suggest. Each runs as it is written, in the folder where the report was made.

use crate::games::AnyGame;
use crate::text::quoted;
use evalsmith_arena::{OpeningChoice, Protocol, SharedLimits, Spec};
use evalsmith_engine::{Game, Variant};
use evalsmith_models::SHIPPED_PREFIX;
use std::env;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.parent().is_some())
}

/// The way from one folder to a path, unless it would spell out the home folder or there is none.
fn way_to(path: &Path, from: &Path, home: Option<&Path>) -> Option<PathBuf> {
    if home.is_some_and(|home| path.starts_with(home) && !from.starts_with(home)) {
        return None;
    }
    let (steps_up, shared) = from
        .ancestors()
        .enumerate()
        .find(|(_, folder)| path.starts_with(folder))?;
    // Climbing to the root would hide nothing.
    if steps_up > 0 && shared.parent().is_none() {
        return Some(path.into());
    }
    let up = PathBuf::from_iter(std::iter::repeat_n("..", steps_up));
    Some(up.join(path.strip_prefix(shared).ok()?))
}

/// A path from the working folder. Reports are passed on, so they name no more folders than they have to.
pub(crate) fn relative(path: &Path) -> Option<PathBuf> {
    if path.is_relative() {
        return Some(path.into());
    }
    let way = way_to(path, &env::current_dir().ok()?, home().as_deref())?;
    // A bare name could be taken for a flag, a program on the PATH or a shipped model.
    Some(if way.starts_with("..") {
        way
    } else {
        Path::new(".").join(way)
    })
}

fn path_text(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    relative(path)
        .as_deref()
        .unwrap_or(path)
        .display()
        .to_string()
}

/// The name or the file of a model or a book.
pub(super) fn model_text(model: &str) -> String {
    match model.strip_prefix(SHIPPED_PREFIX) {
        Some(name) if !Path::new(name).exists() => name.to_string(),
        _ => path_text(model),
    }
}

fn spec_text(spec: &Spec) -> String {
    let mut spec = spec.clone();
    spec.model = spec.model.as_deref().map(model_text);
    spec.book = spec.book.as_deref().map(model_text);
    spec.dir = spec.dir.map(|dir| path_text(dir).into());
    // With a folder of its own, a program's paths would be taken from there.
    if let (Some((_, words)), None) = (&mut spec.command, &spec.dir) {
        for word in words.iter_mut().filter(|word| Path::new(word).exists()) {
            *word = path_text(&word);
        }
    }
    spec.to_string()
}

/// A word as a shell takes it, with a variable for the home folder.
fn shell_word(text: &str) -> String {
    let quote = |part: &str| quoted(Path::new(part));
    match home().filter(|_| cfg!(unix)) {
        _ if text.is_empty() => "\"\"".to_string(),
        Some(home) => {
            let folder = home.join("").display().to_string();
            Vec::from_iter(text.split(&folder).map(quote)).join("\"$HOME\"/")
        }
        None => quote(text),
    }
}

/// A name for a new file, which no file has yet.
pub(super) fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    let mut names = [format!("{stem}.{extension}")]
        .into_iter()
        .chain(numbered)
        .map(PathBuf::from);
    names
        .find(|name| !name.exists())
        .expect("some number is free")
}

/// Who has the rules of a run's games.
#[derive(Clone, Copy)]
pub enum Referee<'a> {
    Game(&'a AnyGame),
    /// The file of a Botzone judge.
    Judge(&'a Path),
}

/// A command line that is being built.
#[derive(Clone, Debug)]
pub struct Command(Vec<String>);

impl Command {
    fn of(verb: &str) -> Command {
        Command(vec!["evalsmith".to_string()]).word(verb)
    }

    /// A command in a game. `models` are those that it will name, whose own variant would otherwise be played.
    pub(super) fn new<'a>(
        verb: &str,
        game: &AnyGame,
        models: impl IntoIterator<Item = &'a String>,
    ) -> Command {
        Command::in_game(verb, game, models, &[])
    }

    /// The same, for a command that also names programs of these protocols.
    fn in_game<'a>(
        verb: &str,
        game: &AnyGame,
        models: impl IntoIterator<Item = &'a String>,
        protocols: &[Protocol],
    ) -> Command {
        let Variant {
            mut size, mut rule, ..
        } = Variant::of(game);
        let models = Vec::from_iter(models.into_iter().map(PathBuf::from));
        let implied = AnyGame::for_players(game.name(), size, rule.as_deref(), &models, protocols);
        if implied.ok() != Some(*game) {
            size = game.about().sizes.map(|_| game.size());
            rule = rule.or(game.about().rules.first().map(|usual| usual.0.to_string()));
        }
        Command::of(verb)
            .word(game.name())
            .optional("--size", size)
            .optional("--rule", rule)
    }

    /// A command with an `--engine` for each player.
    pub(super) fn with_players(verb: &str, referee: Referee, players: &[Spec]) -> Command {
        let models = players.iter().filter_map(|spec| spec.model.as_ref());
        let command = match referee {
            Referee::Game(game) => {
                let protocols = Vec::from_iter(players.iter().filter_map(Spec::protocol));
                Command::in_game(verb, game, models, &protocols)
            }
            Referee::Judge(judge) => Command::of(verb).path("--judge", Some(judge)),
        };
        players.iter().fold(command, |command, spec| {
            command.player("--engine", Some(spec))
        })
    }

    pub(super) fn word(mut self, word: impl Display) -> Command {
        self.0.push(shell_word(&word.to_string()));
        self
    }

    pub(super) fn file(self, path: &Path) -> Command {
        self.word(path_text(path))
    }

    pub(super) fn flag(self, name: &str, value: impl Display) -> Command {
        self.word(name).word(value)
    }

    pub(super) fn switch(self, name: &str, is_on: bool) -> Command {
        if is_on { self.word(name) } else { self }
    }

    pub(super) fn optional(self, name: &str, value: Option<impl Display>) -> Command {
        match value {
            Some(value) => self.flag(name, value),
            None => self,
        }
    }

    pub(super) fn path(self, name: &str, path: Option<&Path>) -> Command {
        self.optional(name, path.map(path_text))
    }

    pub(super) fn player(self, name: &str, spec: Option<&Spec>) -> Command {
        self.optional(name, spec.map(spec_text))
    }

    pub(super) fn limits(self, limits: &SharedLimits) -> Command {
        let clock = limits.clock.map(|clock| {
            format!(
                "{}+{}",
                clock.remaining.as_millis(),
                clock.increment.as_millis()
            )
        });
        self.optional("--depth", limits.depth)
            .optional("--nodes", limits.nodes)
            .optional("--time", limits.time.map(|time| time.as_millis()))
            .optional("--clock", clock)
            .optional("--limits", limits.limits.map(|_| "botzone"))
    }

    pub(super) fn openings(self, choice: &OpeningChoice) -> Command {
        self.path("--openings", choice.openings.as_deref())
            .optional("--encoding", choice.text.encoding.as_ref())
    }

    pub(super) fn seed(self, seed: u64) -> Command {
        self.optional("--seed", (seed != 1).then_some(seed))
    }
}

impl Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.join(" "))
    }
}

#[cfg(unix)]
#[test]
fn the_way_to_a_file_never_names_the_home_folder() {
    for (path, from, expected) in [
        ("/home/ann/bots/a.esm", "/home/ann/bots", Some("a.esm")),
        (
            "/home/ann/old/a.esm",
            "/home/ann/bots/new",
            Some("../../old/a.esm"),
        ),
        ("/data/a.esm", "/home/ann", Some("/data/a.esm")),
        ("/home/ann/a.esm", "/tmp", None),
        ("/home/ann/a.esm", "/home", None),
    ] {
        let way = way_to(
            Path::new(path),
            Path::new(from),
            Some(Path::new("/home/ann")),
        );
        assert_eq!(
            way.as_deref(),
            expected.map(Path::new),
            "{path} from {from}"
        );
    }
}
