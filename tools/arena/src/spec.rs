//! A player in words: `model=new.esm,time=100` or `protocol=gtp,cmd=gtp-rhino -m 6`.

use evalsmith_engine::{Clock, Error, Limits, SearchOptions};
use std::str::FromStr;
use std::time::Duration;

/// The longest time that can be asked for, which keeps sums of times far from overflow.
const MAX_MILLISECONDS: u64 = 1 << 36;

/// How to talk to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Botzone's JSON interaction.
    Botzone,
    /// Botzone's simple interaction.
    BotzoneSimple,
    /// The Go Text Protocol.
    Gtp,
    /// NBoard's protocol.
    Nboard,
    /// Egaroucid's console.
    Egaroucid,
    /// Gomocup's, which its manager Piskvork speaks.
    Gomocup,
}

const PROTOCOLS: [(Protocol, &str); 6] = [
    (Protocol::Botzone, "botzone"),
    (Protocol::BotzoneSimple, "botzone-simple"),
    (Protocol::Gtp, "gtp"),
    (Protocol::Nboard, "nboard"),
    (Protocol::Egaroucid, "egaroucid"),
    (Protocol::Gomocup, "gomocup"),
];

impl Protocol {
    /// The name in a spec.
    pub fn name(self) -> &'static str {
        PROTOCOLS[self as usize].1
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Protocol, Error> {
        let found = PROTOCOLS.iter().find(|known| known.1.eq_ignore_ascii_case(name)).map(|known| known.0);
        found.ok_or_else(|| {
            Error::new(format!("unknown protocol {name:?}; there are {}", PROTOCOLS.map(|known| known.1).join(", ")))
        })
    }
}

/// A player and its limits.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Spec {
    /// What to call it in results.
    pub name: Option<String>,
    /// One of our models; the game's strongest if neither this nor `command` is given.
    pub model: Option<String>,
    /// An outside program's protocol, and its path and arguments.
    pub command: Option<(Protocol, Vec<String>)>,
    /// Plies to search.
    pub depth: Option<u32>,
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
}

impl Spec {
    /// Whether any of depth, time and clock is set.
    pub fn is_limited(&self) -> bool {
        self.depth.is_some() || self.time.is_some() || self.clock.is_some()
    }

    /// The limits of a search at the start of a game.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.depth, limits.exact_within) = (self.depth, self.exact.unwrap_or(0));
        (limits.move_time, limits.clock) = (self.time, self.clock);
        limits
    }
}

/// Reads milliseconds.
pub fn parse_time(text: &str) -> Result<Duration, Error> {
    let milliseconds = text.parse().ok().filter(|&number| number <= MAX_MILLISECONDS);
    milliseconds
        .map(Duration::from_millis)
        .ok_or_else(|| Error::new(format!("expected a whole number of milliseconds, found {text:?}")))
}

/// Reads a game clock in milliseconds, such as `60000` or, with an increment, `10000+100`.
pub fn parse_clock(text: &str) -> Result<Clock, Error> {
    let (remaining, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok(Clock { remaining: parse_time(remaining)?, increment: parse_time(increment)? })
}

/// Splits at spaces outside double quotes. There is no shell, and a backslash is an ordinary character.
fn split_command(text: &str) -> Result<Vec<String>, Error> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    for letter in text.chars() {
        match letter {
            '"' => (quoted, word) = (!quoted, word.or(Some(String::new()))),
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
        let (mut protocol, mut words, mut keys) = (None, None, Vec::new());
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            if let Some(command) = rest.strip_prefix("cmd=") {
                words = Some(split_command(command)?);
                break;
            }
            let (pair, after) = rest.split_once(',').unwrap_or((rest, ""));
            rest = after.trim_start();
            let no_key = || Error::new(format!("expected key=value, found {pair:?}; a model is given as model={pair}"));
            let (key, value) =
                pair.split_once('=').map(|(key, value)| (key.trim(), value.trim())).ok_or_else(no_key)?;
            if keys.contains(&key) {
                return Err(Error::new(format!("{key} is given twice")));
            }
            keys.push(key);
            let whole =
                || value.parse::<u32>().map_err(|_| Error::new(format!("{key} must be a whole number, not {value:?}")));
            let named = |error: Error| Error::at(key, error);
            match key {
                "name" => spec.name = Some(value.to_string()),
                "model" => spec.model = Some(value.to_string()),
                "protocol" => protocol = Some(value.parse()?),
                "depth" => spec.depth = Some(whole()?),
                "exact" => spec.exact = Some(whole()?),
                "time" => spec.time = Some(parse_time(value).map_err(named)?),
                "clock" => spec.clock = Some(parse_clock(value).map_err(named)?),
                "timeout" => spec.timeout = Some(parse_time(value).map_err(named)?),
                "threads" => spec.options.threads = whole()? as usize,
                "hash" => spec.options.table_megabytes = whole()? as usize,
                _ => {
                    let unknown = || Error::new(format!("unknown key {key:?}; a search parameter takes a number"));
                    spec.options.parameters.push((key.to_string(), value.parse().map_err(|_| unknown())?));
                }
            }
        }
        let for_outside = |key: &str| matches!(key, "name" | "protocol" | "depth" | "time" | "clock" | "timeout");
        match (protocol, words) {
            (None, None) => {}
            (Some(protocol), Some(words)) => match keys.into_iter().find(|key| !for_outside(key)) {
                Some(key) => {
                    return Err(Error::new(format!("{key} does not apply to an outside program; set it in cmd")));
                }
                None => spec.command = Some((protocol, words)),
            },
            (Some(_), None) => return Err(Error::new("protocol needs cmd, the program to start")),
            (None, Some(_)) => return Err(Error::new("cmd needs a protocol before it, as in protocol=gtp,cmd=...")),
        }
        Ok(spec)
    }
}
