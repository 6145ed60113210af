//! A program's command line, and how long it is waited for.

use super::source::{Build, Source};
use crate::games::Protocol;
use evalsmith_engine::{CancelToken, Limits};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long a program may take to start, or to answer when no time limit says so.
const PATIENCE: Duration = Duration::from_secs(10);
/// Beyond the time that it is due, a program gets this much for a busy machine.
const MARGIN: Duration = Duration::from_secs(2);

/// An outside program. Clones share what has been observed of it.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) protocol: Protocol,
    /// Its path and arguments.
    pub(crate) words: Vec<String>,
    /// Its working folder.
    pub(crate) dir: Option<PathBuf>,
    /// The user's patience, in place of ours.
    pub(crate) timeout: Option<Duration>,
    /// Whether the user gave it no limit, so that ours must not replace one in its command line.
    pub(crate) keeps_own_limits: bool,
    /// For a protocol that can pass this on.
    pub(crate) threads: usize,
    /// Whether it is stopped once it holds more memory than Botzone allows.
    pub(crate) has_memory_limit: bool,
    /// If its path is that of a source file, that file and what is run in its place.
    pub(super) source: Option<Arc<Source>>,
    pub(super) build: Option<Arc<Build>>,
    /// The macros that a build for tuning reads when it starts, in order.
    pub(super) macros: Vec<(String, f64)>,
    /// The macros that are tuned, and are not whole numbers.
    pub(super) fractions: Vec<String>,
    pub(crate) cancel: CancelToken,
    pub(crate) observed: Arc<Mutex<Observed>>,
}

/// What a program has shown of itself, in any of its games.
#[derive(Debug, Default)]
pub(crate) struct Observed {
    /// A GTP engine did not understand `time_settings`.
    pub(crate) refuses_time: bool,
    /// A Gomocup engine has been asked who it is.
    pub(crate) was_greeted: bool,
    /// A Gomocup engine is one that is known to take a depth, a node limit and threads.
    pub(crate) takes_extensions: bool,
    /// A Gomocup engine gave no answer to `ABOUT`.
    pub(crate) ignores_about: bool,
    pub(crate) bot_input: BotInput,
    /// A Botzone bot that is kept running has been tested for whether it reads the history.
    pub(crate) history_tested: bool,
    /// A Botzone bot has made a legal move in its interaction, or has been tried in the other.
    pub(crate) interaction_tested: bool,
}

/// What a Botzone bot needs of its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BotInput {
    #[default]
    Unknown,
    /// It answers while its input is open.
    Open,
    /// It may be waiting for the end of its input.
    Closed,
}

impl Program {
    pub(crate) fn new(protocol: Protocol, words: Vec<String>, cancel: CancelToken) -> Program {
        Program {
            protocol,
            words,
            dir: None,
            timeout: None,
            keeps_own_limits: false,
            threads: 1,
            has_memory_limit: false,
            source: None,
            build: None,
            macros: Vec::new(),
            fractions: Vec::new(),
            cancel,
            observed: Arc::default(),
        }
    }

    pub(crate) fn observed(&self) -> MutexGuard<'_, Observed> {
        self.observed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn start_up_patience(&self) -> Duration {
        self.timeout.unwrap_or(PATIENCE)
    }

    /// How long to wait for a move before the program counts as hung. Its platform, or what it was told, allows it
    /// `allowed`. With a game clock alone, one move may take all of that.
    pub(crate) fn patience(&self, limits: &Limits, allowed: Duration) -> Duration {
        let remaining = limits.clock.map(|clock| clock.remaining);
        let usual = limits
            .move_time
            .map(|time| 2 * time + MARGIN)
            .or(remaining)
            .unwrap_or(PATIENCE);
        self.timeout
            .unwrap_or(usual.max(allowed + MARGIN))
            .min(remaining.unwrap_or(Duration::MAX))
    }
}
