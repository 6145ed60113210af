//! A player in words: `model=new.esm,time=100` or `protocol=gtp,cmd=gtp-rhino -m 6`.

use crate::games::Protocol;
use crate::protocols::{Language, is_source};
use evalsmith_engine::{Clock, Error, Limits, SearchOptions};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

/// The longest time that can be asked for, which keeps sums of times far from overflow.
const MAX_MILLISECONDS: u64 = 1 << 36;
/// The time a move of a player that is given no limit.
const DEFAULT_TIME: Duration = Duration::from_millis(100);
/// A Botzone bot cannot be told its time, and counts on the platform's.
const BOTZONE_TIME: Duration = Duration::from_secs(1);

/// A player and its limits.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// What to call it in results.
    pub name: Option<String>,
    /// One of our models; the game's strongest if neither this nor `command` is given.
    pub model: Option<String>,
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
}

impl Spec {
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
        let mut limits = Limits::default();
        limits.depth = self.depth;
        limits.nodes = self.nodes;
        limits.exact_within = self.exact.unwrap_or(0);
        limits.move_time = self.time;
        limits.clock = self.clock;
        limits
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
            .chain(self.model.iter().map(Into::into))
            .collect()
    }
}

/// Reads milliseconds.
pub fn parse_time(text: &str) -> Result<Duration, Error> {
    let milliseconds = text
        .parse()
        .ok()
        .filter(|&number| number <= MAX_MILLISECONDS);
    milliseconds.map(Duration::from_millis).ok_or_else(|| {
        Error::new(format!(
            "expected a whole number of milliseconds, found {text:?}"
        ))
    })
}

/// Reads a game clock in milliseconds, such as `60000` or, with an increment, `10000+100`.
pub fn parse_clock(text: &str) -> Result<Clock, Error> {
    let (remaining, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok(Clock {
        remaining: parse_time(remaining)?,
        increment: parse_time(increment)?,
    })
}

/// Splits at spaces outside double quotes. There is no shell, and a backslash is an ordinary character.
fn split_command(text: &str) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut quoted = false;
    for letter in text.chars() {
        match letter {
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            ' ' if !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    match (quoted, words.is_empty()) {
        (true, _) => Err(Error::new("cmd has a double quote that is not closed")),
        (_, true) => Err(Error::new("cmd is empty")),
        _ => Ok(words),
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Spec, Error> {
        let mut spec = Spec::default();
        let mut protocol = None;
        let mut words = None;
        let mut keys = Vec::new();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            if let Some(command) = rest.strip_prefix("cmd=") {
                words = Some(split_command(command)?);
                break;
            }
            let (pair, after) = rest.split_once(',').unwrap_or((rest, ""));
            rest = after.trim_start();
            let no_key = || {
                Error::new(format!(
                    "expected key=value, found {pair:?}; a model is given as model={pair}"
                ))
            };
            let (key, value) = pair
                .split_once('=')
                .map(|(key, value)| (key.trim(), value.trim()))
                .ok_or_else(no_key)?;
            if keys.contains(&key) {
                return Err(Error::new(format!("{key} is given twice")));
            }
            keys.push(key);
            let whole = || {
                value
                    .parse::<u32>()
                    .map_err(|_| Error::new(format!("{key} must be a whole number, not {value:?}")))
            };
            let named = |error: Error| Error::at(key, error);
            match key {
                "name" => spec.name = Some(value.to_string()),
                "model" => spec.model = Some(value.to_string()),
                "protocol" => protocol = Some(value.parse()?),
                "dir" => spec.dir = Some(value.into()),
                "nodes" => {
                    let wrong = || {
                        Error::new(format!(
                            "nodes must be a whole number above 0, not {value:?}"
                        ))
                    };
                    spec.nodes = Some(
                        value
                            .parse()
                            .ok()
                            .filter(|&nodes| nodes > 0)
                            .ok_or_else(wrong)?,
                    );
                }
                "level" => spec.level = Some(whole()?),
                "language" => spec.language = Some(value.parse().map_err(named)?),
                "depth" => spec.depth = Some(whole()?),
                "exact" => spec.exact = Some(whole()?),
                "time" => spec.time = Some(parse_time(value).map_err(named)?),
                "clock" => spec.clock = Some(parse_clock(value).map_err(named)?),
                "timeout" => spec.timeout = Some(parse_time(value).map_err(named)?),
                "threads" => spec.options.threads = whole()? as usize,
                "hash" => spec.options.table_megabytes = whole()? as usize,
                _ => {
                    let unknown = || {
                        Error::new(format!(
                            "unknown key {key:?}; a search parameter takes a number"
                        ))
                    };
                    spec.options
                        .parameters
                        .push((key.to_string(), value.parse().map_err(|_| unknown())?));
                }
            }
        }
        let for_outside = |key: &str| match key {
            "name" | "protocol" | "language" | "dir" | "depth" | "nodes" | "time" | "clock"
            | "timeout" => true,
            _ => key == "threads" && protocol == Some(Protocol::Gomocup),
        };
        if let Some(key) = keys
            .iter()
            .find(|key| spec.level.is_some() && !["level", "name"].contains(key))
        {
            return Err(Error::new(format!(
                "a level is a fixed player, so it takes no {key}"
            )));
        }
        spec.is_interaction_unknown =
            protocol.is_none() && words.as_ref().is_some_and(|words| is_source(&words[0]));
        match (
            protocol.or(spec.is_interaction_unknown.then_some(Protocol::Botzone)),
            words,
        ) {
            (None, None) if spec.language.is_some() => {
                return Err(Error::new("language needs cmd, the bot to start"));
            }
            (None, None) if spec.dir.is_some() => {
                return Err(Error::new("dir needs cmd, the program to start in it"));
            }
            (None, None) => {}
            (Some(protocol), Some(words)) => match keys.into_iter().find(|key| !for_outside(key)) {
                Some(key) => {
                    return Err(Error::new(format!(
                        "{key} does not apply to an outside program; set it in cmd"
                    )));
                }
                None => spec.command = Some((protocol, words)),
            },
            (Some(_), None) => return Err(Error::new("protocol needs cmd, the program to start")),
            (None, Some(_)) => {
                return Err(Error::new(
                    "cmd needs a protocol before it, as in protocol=gtp,cmd=...",
                ));
            }
        }
        Ok(spec)
    }
}
