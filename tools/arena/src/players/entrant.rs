//! A spec made ready: its model loaded once, and a player made from it for each thread.

use super::own::Own;
use super::settings::{self, Settings};
use super::spec::Spec;
use crate::games::{Playable, Protocol};
use crate::protocols::{Language, Player, Program, Snapshot, client, find_interaction};
use evalsmith_engine::{CancelToken, Error, Limits, Line};
use evalsmith_models::{Model, default_model};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// One of our models or an outside program, with its limits.
#[derive(Clone)]
pub struct Entrant<G: Playable> {
    pub(super) game: G,
    pub(crate) spec: Spec,
    source: Source<G>,
    pub(crate) cancel: CancelToken,
}

#[derive(Clone)]
enum Source<G: Playable> {
    Own {
        name: String,
        sha256: String,
        evaluator: G::Evaluator,
    },
    Outside(Program),
}

impl<G: Playable> Entrant<G> {
    /// Loads the model, or checks that the program starts. Setting `interrupt` cuts its thinking short; it may be
    /// the [flag](CancelToken::flag) of a cancel token.
    pub fn new(game: &G, spec: &Spec, interrupt: &Arc<AtomicBool>) -> Result<Entrant<G>, Error> {
        let cancel = CancelToken::from(Arc::clone(interrupt));
        let mut spec = spec.on_ladder(game)?;
        let source = match &mut spec.command {
            Some((_, words)) if words.is_empty() => return Err(Error::new("cmd is empty")),
            Some((protocol, words)) => {
                let mut program = Program::new(*protocol, words.clone(), cancel.clone());
                program.dir = spec.dir.clone();
                program.timeout = spec.timeout;
                program.keeps_own_limits = spec.is_time_default;
                program.threads = spec.options.threads.max(1);
                program.has_memory_limit = spec.botzone_limits;
                program.check_dir()?;
                program.build()?;
                if spec.is_interaction_unknown {
                    program.protocol = find_interaction(game, &program)?;
                    *protocol = program.protocol;
                }
                Source::Outside(program)
            }
            None => {
                let model = match &spec.model {
                    Some(name) => Model::open(name)?,
                    None => Model::shipped(default_model(game).ok_or_else(|| {
                        Error::new("this game has no shipped model; give model=FILE")
                    })?)?,
                };
                Source::Own {
                    evaluator: model.evaluator(game)?,
                    name: model.name,
                    sha256: model.sha256,
                }
            }
        };
        let entrant = Entrant {
            game: game.clone(),
            spec,
            source,
            cancel,
        };
        entrant.player()?;
        entrant.program().map(Program::check).transpose()?;
        Ok(entrant)
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        if let Source::Outside(program) = &self.source {
            Some(program)
        } else {
            None
        }
    }

    /// The spec's name, or else the model's, the program's or, for an interpreter, its script's.
    pub fn name(&self) -> String {
        self.names().swap_remove(0)
    }

    /// What it could be called, from the shortest to the fullest.
    pub(super) fn names(&self) -> Vec<String> {
        match (&self.spec.name, &self.source) {
            (Some(name), _) | (None, Source::Own { name, .. }) => vec![name.clone()],
            (None, Source::Outside(program)) => program.names().into(),
        }
    }

    fn settings(&self) -> Settings {
        match &self.source {
            Source::Own { .. } => {
                Settings::of_own(&self.spec, self.game.name(), self.game.search_abilities())
            }
            Source::Outside(program) => Settings::of_outside(&self.spec, program),
        }
    }

    /// The name, and those of the limits that are applied.
    pub fn description(&self) -> String {
        self.described_as(&self.name())
    }

    pub(super) fn described_as(&self, name: &str) -> String {
        match self.settings().applied.join(", ") {
            applied if applied.is_empty() => name.to_string(),
            applied => format!("{name} ({applied})"),
        }
    }

    /// A sentence for each setting that is not applied as it was given. A program shows some only once it has played.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_for(&self.name())
    }

    pub(crate) fn warnings_for(&self, name: &str) -> Vec<String> {
        self.settings()
            .doubts
            .iter()
            .map(|doubt| format!("{name}: {doubt}"))
            .collect()
    }

    /// The threads that one of its searches takes.
    pub fn threads(&self) -> usize {
        self.settings().threads
    }

    /// The language that decides its time on Botzone.
    pub(crate) fn language(&self) -> Language {
        self.spec
            .language
            .or_else(|| self.program()?.language())
            .unwrap_or_default()
    }

    /// Whether Botzone's limits are a matter of concern for it.
    pub(crate) fn is_for_botzone(&self) -> bool {
        self.spec.botzone_limits
            || self
                .program()
                .is_some_and(|program| program.protocol.is_botzone())
    }

    /// Its name in a saved game, which has no path in it.
    pub(crate) fn stored_name(&self) -> String {
        let name = self.name();
        let file = Path::new(&name)
            .file_name()
            .filter(|_| self.spec.name.is_none());
        file.map_or(name.clone(), |file| file.display().to_string())
    }

    pub(crate) fn told_time(&self) -> Option<Duration> {
        self.settings().told_time
    }

    /// The time a move that it is told, or else that the user meant it to have.
    pub(crate) fn expected_time(&self) -> Option<Duration> {
        self.settings()
            .told_time
            .or(self.spec.time.filter(|_| !self.spec.is_time_default))
    }

    /// All that decides its play, with no path in it. A program is known by the hashes of itself and of the files
    /// among its arguments, as they are now.
    pub fn identity(&self) -> String {
        self.identified_by(Program::identity)
    }

    /// The identity with a program's file names in place of their hashes, as the first release wrote it.
    pub fn older_identity(&self) -> String {
        self.identified_by(Program::older_identity)
    }

    fn identified_by(&self, identify: fn(&Program) -> String) -> String {
        let who = match &self.source {
            Source::Own { sha256, .. } => format!(
                "model {sha256:.12}, hash {}",
                self.spec.options.table_megabytes
            ),
            Source::Outside(program) => identify(program),
        };
        format!("{who} ({})", settings::all_text(&self.spec))
    }

    /// Its program's files as they are now.
    pub(crate) fn snapshot(&self) -> Snapshot {
        self.program().map(Program::snapshot).unwrap_or_default()
    }

    /// The same player with these search parameters. An outside program gets each in its `{name}`, or else in the
    /// `#define` of that name in its source.
    pub fn with_values(&self, values: &[(String, f64)]) -> Result<Entrant<G>, Error> {
        let mut entrant = self.clone();
        if let Source::Outside(program) = &mut entrant.source {
            return program.set(values).map(|()| entrant);
        }
        for (name, value) in values {
            let parameters = &mut entrant.spec.options.parameters;
            parameters.retain(|given| self.parameter_name(&given.0) != self.parameter_name(name));
            parameters.push((name.clone(), *value));
        }
        Ok(entrant)
    }

    /// The same player, ready to take many values of these parameters, each a whole number or not.
    pub(crate) fn prepared_for_tuning(&self, names: &[(&str, bool)]) -> Entrant<G> {
        let mut entrant = self.clone();
        if let Source::Outside(program) = &mut entrant.source {
            program.prepare_for_tuning(names);
        }
        entrant
    }

    /// The name under which a model stores a parameter, which may have others.
    pub(crate) fn parameter_name<'a>(&self, word: &'a str) -> &'a str {
        let known = self
            .game
            .parameters()
            .iter()
            .find(|parameter| parameter.is_called(word));
        known
            .filter(|_| self.program().is_none())
            .map_or(word, |parameter| parameter.name)
    }

    /// The same player with no limit but this depth.
    pub fn at_depth(&self, depth: u32) -> Entrant<G> {
        let spec = Spec {
            depth: Some(depth),
            nodes: None,
            exact: None,
            time: None,
            clock: None,
            ..self.spec.clone()
        };
        Entrant {
            spec,
            ..self.clone()
        }
    }

    /// The path or shipped name of the model, if this is one of ours.
    pub fn model_name(&self) -> Option<&str> {
        if let Source::Own { name, .. } = &self.source {
            Some(name)
        } else {
            None
        }
    }

    /// The hash of the model, if this is one of ours.
    pub fn model_hash(&self) -> Option<&str> {
        if let Source::Own { sha256, .. } = &self.source {
            Some(sha256)
        } else {
            None
        }
    }

    /// Whether it reports scores. Just those that do can also play from a board that is set up.
    pub fn reports_scores(&self) -> bool {
        self.program().is_none_or(|program| {
            matches!(program.protocol, Protocol::Nboard | Protocol::Egaroucid)
        })
    }

    pub(crate) fn check_openings(&self, openings: &[Line<G>]) -> Result<(), Error> {
        if self.reports_scores()
            || openings
                .iter()
                .all(|line| *line.start() == self.game.start())
        {
            return Ok(());
        }
        Err(Error::at(
            self.name(),
            "its protocol cannot set up a board, so the openings have to be lists of moves",
        ))
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = self.spec.limits();
        limits.stop = Some(Arc::clone(self.cancel.flag()));
        limits
    }

    /// Its limits in a game, where time that is saved on a forced move is of use later.
    pub(crate) fn playing_limits(&self) -> Limits {
        Limits {
            hurry_forced_moves: true,
            ..self.limits()
        }
    }

    pub(crate) fn player(&self) -> Result<Box<dyn Player<G>>, Error> {
        match &self.source {
            Source::Own { evaluator, .. } => Ok(Box::new(Own::<G>(
                self.game.searcher(evaluator, &self.spec.options)?,
            ))),
            Source::Outside(program) => client(&self.game, program),
        }
    }
}
