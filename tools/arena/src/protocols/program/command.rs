//! A program's command line, and what it has shown of itself.

use super::limits::Language;
use super::source::{Build, Source};
use crate::games::Protocol;
use evalsmith_engine::CancelToken;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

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
    /// Whether its own spec has its limits, so that it is an error if it does not take them.
    pub(crate) must_take_limits: bool,
    /// For a protocol that can pass this on.
    pub(crate) threads: usize,
    /// It is stopped once it takes more than Botzone allows a bot in this language.
    pub(crate) enforced: Option<Language>,
    /// Its C or C++ files, if it is given as those.
    pub(super) source: Option<Arc<Source>>,
    /// What is run in place of a source.
    pub(super) build: Option<Arc<Build>>,
    /// The constants that a build for tuning reads when it starts, in order.
    pub(super) read_at_start: Vec<(String, f64)>,
    /// The constants that are tuned, and are not whole numbers.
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
            must_take_limits: false,
            threads: 1,
            enforced: None,
            source: None,
            build: None,
            read_at_start: Vec::new(),
            fractions: Vec::new(),
            cancel,
            observed: Arc::default(),
        }
    }

    pub(crate) fn observed(&self) -> MutexGuard<'_, Observed> {
        self.observed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
