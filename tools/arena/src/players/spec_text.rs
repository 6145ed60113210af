//! A spec as text: `model=new.esm,time=100` or `protocol=gtp,cmd=gtp-rhino -m 6`.
//!
//! A value or a word of `cmd` may stand in double quotes, inside which two of them stand for one.

use super::spec::Spec;
use crate::games::Protocol;
use crate::protocols::is_source;
use evalsmith_engine::{Clock, Error, SearchOptions};
use serde::{Serialize, Serializer};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// The longest time that can be asked for, which keeps sums of times far from overflow.
const MAX_MILLISECONDS: u64 = 1 << 36;
/// The keys that any outside program takes.
const OUTSIDE_KEYS: [&str; 9] = [
    "name", "protocol", "language", "dir", "depth", "nodes", "time", "clock", "timeout",
];

/// Reads milliseconds.
pub fn parse_time(text: &str) -> Result<Duration, Error> {
    match text.parse() {
        Ok(milliseconds @ ..=MAX_MILLISECONDS) => Ok(Duration::from_millis(milliseconds)),
        _ => Err(Error::new(format!(
            "expected a whole number of milliseconds, found {text:?}"
        ))),
    }
}

/// Reads a game clock in milliseconds, such as `60000` or, with an increment, `10000+100`.
pub fn parse_clock(text: &str) -> Result<Clock, Error> {
    let (remaining, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok(Clock {
        remaining: parse_time(remaining)?,
        increment: parse_time(increment)?,
    })
}

/// What stands in the quotes that have just opened, and what follows them.
fn unquote<'a>(key: &str, mut rest: &'a str) -> Result<(String, &'a str), Error> {
    let mut value = String::new();
    loop {
        let Some((part, after)) = rest.split_once('"') else {
            return Err(Error::new(format!(
                "{key} has a double quote that is not closed"
            )));
        };
        value += part;
        let Some(more) = after.strip_prefix('"') else {
            return Ok((value, after));
        };
        value.push('"');
        rest = more;
    }
}

/// A text in quotes, if it would be read otherwise without them. `separator` is what would end it.
fn quote(text: &str, separator: char) -> String {
    if text.is_empty() || text.trim() != text || text.contains([separator, '"']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_string()
    }
}

/// Splits at spaces outside double quotes. There is no shell, and a backslash is an ordinary character.
fn split_command(mut rest: &str) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '"' => {
                let (quoted, after) = unquote("cmd", rest)?;
                word.get_or_insert_default().push_str(&quoted);
                rest = after;
            }
            ' ' => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    if words.is_empty() {
        return Err(Error::new("cmd is empty"));
    }
    Ok(words)
}

/// The first key, its value, and what follows their comma.
fn split_pair(text: &str) -> Result<(&str, String, &str), Error> {
    let (pair, after_pair) = text.split_once(',').unwrap_or((text, ""));
    let Some((key, value)) = pair.split_once('=') else {
        return Err(Error::new(format!(
            "expected key=value, found {pair:?}; a model is given as model={pair}"
        )));
    };
    let Some(inside) = text[key.len() + 1..].trim_start().strip_prefix('"') else {
        return Ok((key.trim(), value.trim().to_string(), after_pair));
    };
    let key = key.trim();
    let (value, after) = unquote(key, inside)?;
    let (stray, rest) = after.split_once(',').unwrap_or((after, ""));
    if !stray.trim().is_empty() {
        return Err(Error::new(format!(
            "{key} has {stray:?} after its closing quote"
        )));
    }
    Ok((key, value, rest))
}

impl Spec {
    fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let wrong = |kind: &str| Error::new(format!("{key} must be {kind}, not {value:?}"));
        let whole = || value.parse::<u32>().map_err(|_| wrong("a whole number"));
        let named = |error: Error| Error::at(key, error);
        match key {
            "name" => self.name = Some(value.to_string()),
            "model" => self.model = Some(value.to_string()),
            "book" => self.book = Some(value.to_string()),
            "dir" => self.dir = Some(value.into()),
            "nodes" => match value.parse() {
                Ok(nodes @ 1..) => self.nodes = Some(nodes),
                _ => return Err(wrong("a whole number above 0")),
            },
            "level" => self.level = Some(whole()?),
            "language" => self.language = Some(value.parse().map_err(named)?),
            "depth" => self.depth = Some(whole()?),
            "exact" => self.exact = Some(whole()?),
            "time" => self.time = Some(parse_time(value).map_err(named)?),
            "clock" => self.clock = Some(parse_clock(value).map_err(named)?),
            "timeout" => self.timeout = Some(parse_time(value).map_err(named)?),
            "threads" => self.options.threads = whole()? as usize,
            "hash" => self.options.table_megabytes = whole()? as usize,
            _ => {
                let unknown = |_| {
                    Error::new(format!(
                        "unknown key {key:?}; a search parameter takes a number"
                    ))
                };
                self.options
                    .parameters
                    .push((key.to_string(), value.parse().map_err(unknown)?));
            }
        }
        Ok(())
    }

    /// Makes it an outside program, whose spec has these keys.
    fn set_command(
        &mut self,
        protocol: Option<Protocol>,
        words: Vec<String>,
        keys: &[&str],
    ) -> Result<(), Error> {
        if protocol.is_none() && !is_source(&words[0]) {
            return Err(Error::new(
                "cmd needs a protocol before it, as in protocol=gtp,cmd=...",
            ));
        }
        let applies = |key: &str| {
            OUTSIDE_KEYS.contains(&key) || (key == "threads" && protocol == Some(Protocol::Gomocup))
        };
        if let Some(key) = keys.iter().find(|key| !applies(key)) {
            return Err(Error::new(format!(
                "{key} does not apply to an outside program; set it in cmd"
            )));
        }
        self.is_interaction_unknown = protocol.is_none();
        self.command = Some((protocol.unwrap_or(Protocol::Botzone), words));
        Ok(())
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Spec, Error> {
        let mut spec = Spec::default();
        let mut protocol = None;
        let mut keys = Vec::new();
        let mut rest = text.trim_start();
        while !rest.is_empty() && !rest.starts_with("cmd=") {
            let (key, value, after) = split_pair(rest)?;
            if keys.contains(&key) {
                return Err(Error::new(format!("{key} is given twice")));
            }
            keys.push(key);
            match key {
                "protocol" => protocol = Some(value.parse()?),
                _ => spec.set(key, &value)?,
            }
            rest = after.trim_start();
        }
        let other_key = keys.iter().find(|key| !["level", "name"].contains(key));
        if let (Some(_), Some(key)) = (spec.level, other_key) {
            return Err(Error::new(format!(
                "a level is a fixed player, so it takes no {key}"
            )));
        }
        if let Some(command) = rest.strip_prefix("cmd=") {
            spec.set_command(protocol, split_command(command)?, &keys)?;
        } else if protocol.is_some() {
            return Err(Error::new("protocol needs cmd, the program to start"));
        } else if spec.language.is_some() {
            return Err(Error::new("language needs cmd, the bot to start"));
        } else if spec.dir.is_some() {
            return Err(Error::new("dir needs cmd, the program to start in it"));
        }
        spec.has_own_limits = spec.is_limited();
        Ok(spec)
    }
}

/// Text that parses back to the same spec. What a match or a job has only filled in is not the player's, and is left
/// out: a default time or `exact`, and `botzone_limits`.
///
/// ```
/// let mut spec = evalsmith_arena::Spec::default();
/// spec.model = Some("wide, deep.esm".into());
/// assert_eq!(spec.to_string(), r#"model="wide, deep.esm""#);
/// ```
impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| quote(&value.to_string(), ','))
        }
        let usual = SearchOptions::default();
        let unless = |usual: usize, own: usize| (own != usual).then_some(own);
        let milliseconds = |time: Option<Duration>| text(time.map(|time| time.as_millis()));
        let clock = |clock: Clock| {
            format!(
                "{}+{}",
                clock.remaining.as_millis(),
                clock.increment.as_millis()
            )
        };
        let known_protocol = self
            .command
            .as_ref()
            .filter(|_| !self.is_interaction_unknown);
        let pairs = [
            ("name", text(self.name.as_ref())),
            ("level", text(self.level)),
            ("model", text(self.model.as_ref())),
            ("book", text(self.book.as_ref())),
            (
                "protocol",
                text(known_protocol.map(|(protocol, _)| protocol.name())),
            ),
            (
                "language",
                text(self.language.map(|language| language.name())),
            ),
            ("dir", text(self.dir.as_ref().map(|dir| dir.display()))),
            ("depth", text(self.depth)),
            ("nodes", text(self.nodes)),
            ("exact", text(self.exact.filter(|_| !self.is_exact_default))),
            (
                "time",
                milliseconds(self.time.filter(|_| !self.is_time_default)),
            ),
            ("clock", self.clock.map(clock)),
            ("timeout", milliseconds(self.timeout)),
            ("threads", text(unless(usual.threads, self.options.threads))),
            (
                "hash",
                text(unless(usual.table_megabytes, self.options.table_megabytes)),
            ),
        ];
        let given = pairs
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        let mut parts: Vec<String> = given.collect();
        for (name, value) in &self.options.parameters {
            parts.push(format!("{name}={value}"));
        }
        if let Some((_, words)) = &self.command {
            let words: Vec<String> = words.iter().map(|word| quote(word, ' ')).collect();
            parts.push(format!("cmd={}", words.join(" ")));
        }
        out.write_str(&parts.join(","))
    }
}

impl Serialize for Spec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Random;

    #[track_caller]
    fn assert_comes_back(spec: &Spec) {
        let read: Spec = spec.to_string().parse().unwrap();
        assert_eq!(format!("{read:?}"), format!("{spec:?}"), "{spec}");
    }

    #[test]
    fn every_key_is_printed() {
        for text in [
            "",
            "name=top,level=8",
            "model=a.esm,book=a.esb,depth=3,nodes=9,exact=4,time=5,clock=60+1,timeout=7,threads=2,hash=1,probcut=0.25",
            "protocol=gtp,language=c#,dir=bots,cmd=./bot -m 6,7",
            "cmd=bot.cpp \"-DNAME=a b\" \"\"",
        ] {
            let spec: Spec = text.parse().unwrap();
            assert_eq!(spec.to_string(), text);
            assert_comes_back(&spec);
        }
    }

    #[test]
    fn any_letters_come_back() {
        let mut random = Random::new(1, 0);
        let pieces = ["\"", ",", " ", "=", "\\", "'", "\n", "cmd=", "a", "棋"];
        let mut text = |length| -> String {
            (0..length)
                .map(|_| *random.pick(&pieces).unwrap())
                .collect()
        };
        for length in (0..6).cycle().take(3000) {
            assert_comes_back(&Spec {
                name: Some(text(length)),
                model: Some(text(length)),
                ..Spec::default()
            });
            assert_comes_back(&Spec {
                dir: Some(text(length).into()),
                command: Some((Protocol::Gtp, vec![text(length), text(length)])),
                ..Spec::default()
            });
        }
    }

    #[test]
    fn a_stray_quote_is_refused() {
        for (text, cause) in [
            (
                "model=\"a,depth=1",
                "model has a double quote that is not closed",
            ),
            (
                "name=\"a\"b,depth=1",
                "name has \"b\" after its closing quote",
            ),
        ] {
            assert_eq!(text.parse::<Spec>().unwrap_err().to_string(), cause);
        }
    }
}
