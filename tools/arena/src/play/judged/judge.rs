//! A judge that is ready to referee, and the bots that may play under it.

use super::source::runnable;
use crate::games::{Playable, Protocol};
use crate::players::{Entrant, Spec};
use crate::protocols::{JudgeSession, Program, Ruling, find_judged_interaction};
use evalsmith_engine::{CancelToken, Error, mix};
use evalsmith_trainer::Identity;
use serde_json::{Value, json};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// Judges read a seed as a signed number of 32 bits.
const SEEDS: u64 = 1 << 31;

/// One of Botzone's judge programs, for a game of two players.
///
/// A run that has one takes its rules from it. The game that the run is also given only types its entrants, so any
/// game serves.
#[derive(Clone)]
pub struct Judge {
    path: PathBuf,
    program: Program,
    _copy: Option<Arc<TempDir>>,
    keeps_running: bool,
    /// Whether each pair of games gets a seed, from which a judge may draw its start.
    is_seeded: bool,
    /// What it asks at the start of a game, which bots are tried with.
    first_request: Value,
}

impl fmt::Debug for Judge {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Judge").field(&self.path).finish()
    }
}

impl Judge {
    /// Builds the judge if it is a source, and has it begin a game. `openings` may only be `none`, for no seeds.
    pub fn open(
        path: &Path,
        openings: Option<&Path>,
        cancel: &CancelToken,
    ) -> Result<Judge, Error> {
        if openings.is_some_and(|openings| openings != Path::new("none")) {
            return Err(Error::usage(
                "a judge decides how its games start, so --openings can only be none",
            ));
        }
        let (word, copy) = runnable(path)?;
        let mut judge = Judge {
            path: path.into(),
            program: Program::new(Protocol::Botzone, vec![word], cancel.clone()),
            _copy: copy.map(Arc::new),
            keeps_running: false,
            is_seeded: openings.is_none(),
            first_request: Value::Null,
        };
        judge
            .program
            .build()
            .map_err(|error| judge.failure(error))?;
        let mut session = judge.session();
        let ruling = session
            .step(&[], &judge.initdata(1, 0))
            .and_then(|output| Ruling::of(&output));
        let Ruling::Request([first, second]) = ruling.map_err(|error| judge.failure(error))? else {
            return Err(judge.failure(Error::new("ended a game before any player had a turn")));
        };
        judge.first_request = first.or(second).unwrap_or_default();
        judge.keeps_running = session.asked_to_keep_running;
        Ok(judge)
    }

    /// Its file's name without the extension, which stands for the game's.
    pub fn name(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// Makes a bot ready to play under it.
    pub fn enter<G: Playable>(&self, game: &G, spec: &Spec) -> Result<Entrant<G>, Error> {
        let Some((_, words)) = spec
            .command
            .as_ref()
            .filter(|(protocol, _)| protocol.is_botzone())
        else {
            return Err(Error::usage(
                "under --judge each player is a Botzone bot, such as cmd=bot.cpp or protocol=botzone,cmd=./bot",
            ));
        };
        let interrupt = self.program.cancel.flag();
        // An entrant would find out the interaction by the rules of `game`.
        let mut known = Spec {
            is_interaction_unknown: false,
            ..spec.clone()
        };
        let entrant = Entrant::new(game, &known, interrupt)?;
        let Some(program) = entrant.program().filter(|_| spec.is_interaction_unknown) else {
            return Ok(entrant);
        };
        match find_judged_interaction(program, &self.first_request)? {
            protocol if protocol == program.protocol => Ok(entrant),
            protocol => {
                known.command = Some((protocol, words.clone()));
                Entrant::new(game, &known, interrupt)
            }
        }
    }

    pub(super) fn session(&self) -> JudgeSession {
        JudgeSession::new(&self.program, self.keeps_running)
    }

    /// What both games of a pair begin with. As on the platform, it is a text that may hold JSON.
    pub(crate) fn initdata(&self, seed: u64, pair: u64) -> Value {
        let seeded = || json!({ "seed": mix(seed, pair) % SEEDS }).to_string();
        self.is_seeded.then(seeded).unwrap_or_default().into()
    }

    /// A run's settings, with those that the judge adds.
    pub(crate) fn in_identity(&self, run: &Identity) -> Identity {
        let openings = if self.is_seeded { "seeded" } else { "none" };
        run.clone()
            .with("judge", self.program.identity())
            .with("openings", openings)
    }

    pub(super) fn failure(&self, error: Error) -> Error {
        error.context(format!("the judge {}", self.path.display()))
    }
}
