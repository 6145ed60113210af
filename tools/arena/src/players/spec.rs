//! A player and its limits.

use crate::games::Protocol;
use crate::protocols::Language;
use evalsmith_engine::{Clock, Limits, SearchOptions};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The time a move of a player that is given no limit.
const DEFAULT_TIME: Duration = Duration::from_millis(100);
/// A Botzone bot counts on the platform's time. It cannot be told it, but saved games name it.
const BOTZONE_TIME: Duration = Duration::from_secs(1);

/// A player and its limits. It is read from text such as `model=new.esm,time=100`, and prints as that.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// What to call it in results.
    pub name: Option<String>,
    /// One of our models; the game's strongest if neither this nor `command` is given.
    pub model: Option<String>,
    /// An opening book, whose best move our engine plays while it has one.
    pub book: Option<String>,
    /// An outside program's protocol, and its path and arguments.
    pub command: Option<(Protocol, Vec<String>)>,
    /// An outside program's working folder.
    pub dir: Option<PathBuf>,
    /// Plies to search.
    pub depth: Option<u32>,
    /// Positions to search for each move.
    pub nodes: Option<u64>,
    /// With at most this many plies left, our search solves the game in place of keeping to `depth`.
    pub exact: Option<u32>,
    /// Time for each move.
    pub time: Option<Duration>,
    /// Time for a whole game.
    pub clock: Option<Clock>,
    /// How long an outside program may stay silent, where no time limit says so.
    pub timeout: Option<Duration>,
    /// Threads, table memory and search parameters of our search.
    pub options: SearchOptions,
    /// A level of the game's ladder, which gives the model and the limit.
    pub level: Option<u32>,
    /// Whether it forfeits a game in which it takes more time or memory than Botzone allows.
    pub botzone_limits: bool,
    /// The language whose limits apply, where the command does not show it.
    pub(crate) language: Option<Language>,
    /// Whether it is a Botzone bot whose interaction has to be found out.
    pub(crate) is_interaction_unknown: bool,
    /// Whether `time` stands in for a limit that the user did not give.
    pub(crate) is_time_default: bool,
    /// The same for `exact`.
    pub(crate) is_exact_default: bool,
    /// Whether its limits were written in its own text, and are not shared with other players.
    pub(crate) has_own_limits: bool,
}

impl Spec {
    /// The protocol of an outside program.
    pub fn protocol(&self) -> Option<Protocol> {
        self.command.as_ref().map(|command| command.0)
    }

    /// Whether any of depth, nodes, time, clock and level is set.
    pub fn is_limited(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.time.is_some()
            || self.clock.is_some()
            || self.level.is_some()
    }

    /// The limits of a search at the start of a game.
    pub fn limits(&self) -> Limits {
        Limits {
            depth: self.depth,
            nodes: self.nodes,
            exact_within: self.exact.unwrap_or(0),
            move_time: self.time,
            clock: self.clock,
            ..Limits::default()
        }
    }

    /// The spec with this `exact`, unless it has one or is an outside program's. The user did not ask for it, so there
    /// is no warning where it does not apply, as in a game with no solver.
    pub fn or_exact(mut self, plies: u32) -> Spec {
        if self.exact.is_none() && self.command.is_none() {
            self.exact = Some(plies);
            self.is_exact_default = true;
        }
        self
    }

    /// The spec for a match: with its own limits, or else with `common`, or else with the default time.
    pub fn or_limits(&self, common: &Limits) -> Spec {
        let mut spec = self.clone();
        if !spec.is_limited() {
            spec.clock = spec.clock_in_command();
        }
        if !spec.is_limited() {
            spec.depth = common.depth;
            spec.nodes = common.nodes;
            spec.time = common.move_time;
            spec.clock = common.clock;
        }
        if !spec.is_limited() {
            let is_bot = spec
                .command
                .as_ref()
                .is_some_and(|(protocol, _)| protocol.is_botzone());
            spec.time = Some(if is_bot { BOTZONE_TIME } else { DEFAULT_TIME });
            spec.is_time_default = true;
        }
        spec
    }

    /// Egaroucid's `-time SECONDS`. It starts that clock again with each position that it is given, so we keep it.
    fn clock_in_command(&self) -> Option<Clock> {
        let (_, words) = self
            .command
            .as_ref()
            .filter(|(protocol, _)| *protocol == Protocol::Egaroucid)?;
        let seconds: u32 = words.windows(2).find(|pair| pair[0] == "-time")?[1]
            .parse()
            .ok()?;
        Some(Clock {
            remaining: Duration::from_secs(seconds.into()),
            increment: Duration::ZERO,
        })
    }

    /// The paths that may be files that the player reads, and that no output may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        let dir = self.dir.as_deref().unwrap_or(Path::new(""));
        let words = self.command.iter().flat_map(|(_, words)| words);
        let values = words
            .clone()
            .filter_map(|word| Some(word.split_once('=')?.1));
        words
            .map(String::as_str)
            .chain(values)
            .map(|word| dir.join(word))
            .chain(self.model.iter().chain(&self.book).map(Into::into))
            .collect()
    }
}
