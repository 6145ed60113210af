//! Settings from names and values, as Python's keywords and a plan's keys give them.
//!
//! They go through the parser of the flags, so each default and each check is stated once.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Args, Command};
use evalsmith_engine::Error;
use serde::{Serialize, Serializer};
use std::error::Error as _;
use std::ffi::OsString;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A setting's name, and its value as a flag takes it. A list has several, and a switch `true` or `false`.
pub type Value = (String, Vec<OsString>);

fn parser<S: Args>() -> Command {
    let mut command = S::augment_args(
        Command::new("job")
            .no_binary_name(true)
            .disable_help_flag(true),
    );
    command.build();
    command
}

/// The names of a job's settings.
pub fn setting_names<S: Args>() -> Vec<String> {
    parser::<S>()
        .get_arguments()
        .map(|setting| setting.get_id().to_string())
        .collect()
}

/// The settings that have these values, and otherwise their defaults.
///
/// ```
/// use evalsmith_arena::{SelfPlay, settings_from};
///
/// let values = [("games", "500"), ("out", "games.txt")].map(|(name, value)| (name.into(), vec![value.into()]));
/// let settings: SelfPlay = settings_from(&values)?;
/// assert_eq!((settings.games, settings.seed), (500, 1));
/// # Ok::<(), evalsmith_engine::Error>(())
/// ```
pub fn settings_from<S: Args>(values: &[Value]) -> Result<S, Error> {
    let mut command = parser::<S>();
    let mut flags = Vec::new();
    let mut positional = vec![OsString::from("--")];
    for (name, items) in values {
        let setting = find(&command, name)?;
        if items.len() > 1 && !matches!(setting.get_action(), clap::ArgAction::Append) {
            return Err(Error::usage(format!("{name} takes one value, not a list")));
        }
        match setting.get_long() {
            None => positional.extend_from_slice(items),
            Some(long) if setting.get_action().takes_values() => {
                flags.extend(
                    items.iter().map(|item| {
                        OsString::from_iter([format!("--{long}=").into(), item.clone()])
                    }),
                );
            }
            Some(long) if items[..] == ["true"] => flags.push(format!("--{long}").into()),
            Some(_) if items[..] == ["false"] => {}
            Some(_) => return Err(Error::usage(format!("{name} must be true or false"))),
        }
    }
    let matches = command.try_get_matches_from_mut(flags.into_iter().chain(positional));
    let settings = matches.and_then(|matches| S::from_arg_matches(&matches));
    settings.map_err(|error| Error::usage(refusal(&command, &error)))
}

/// A setting by the name of its field or of its flag.
fn find<'a>(command: &'a Command, name: &str) -> Result<&'a Arg, Error> {
    let field = name.replace('-', "_");
    let is_named =
        |setting: &&Arg| setting.get_id() == field.as_str() || setting.get_long() == Some(name);
    command.get_arguments().find(is_named).ok_or_else(|| {
        let known = command
            .get_arguments()
            .map(|setting| setting.get_id().as_str());
        let nearest = known.min_by_key(|known| strsim::damerau_levenshtein(known, &field));
        Error::usage(format!(
            "there is no setting `{name}`; did you mean `{}`?",
            nearest.unwrap_or_default()
        ))
    })
}

/// The parser's refusal, with the names of the settings in place of their flags.
fn refusal(command: &Command, error: &clap::Error) -> String {
    let texts = |kind: ContextKind| match error.get(kind) {
        Some(ContextValue::String(text)) => vec![text.clone()],
        Some(ContextValue::Strings(texts)) => texts.clone(),
        _ => Vec::new(),
    };
    let name = |flag: String| {
        // Brackets tell whether a positional one is required, which depends on the others.
        let bare = |text: &str| text.replace(['<', '>', '[', ']'], "");
        let setting = command
            .get_arguments()
            .find(|setting| bare(&setting.to_string()) == bare(&flag));
        // A group is written as <--one <N>|--other <N>>.
        let members = flag.split('|').filter_map(|member| {
            let long = member.split_once("--")?.1.split([' ', '>']).next()?;
            Some(long.replace('-', "_"))
        });
        match setting {
            Some(setting) => setting.get_id().to_string(),
            None if flag.contains('|') => members.collect::<Vec<_>>().join(" or "),
            None => flag,
        }
    };
    let names = |kind: ContextKind| {
        texts(kind)
            .into_iter()
            .map(name)
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let setting = names(ContextKind::InvalidArg);
    let value = texts(ContextKind::InvalidValue).concat();
    let choices = texts(ContextKind::ValidValue).join(" or ");
    match (error.kind(), error.source()) {
        (ErrorKind::MissingRequiredArgument, _) => format!("give {setting}"),
        (ErrorKind::ArgumentConflict, _) => format!(
            "{setting} does not go with {}",
            names(ContextKind::PriorArg)
        ),
        (_, Some(cause)) => format!("{setting} is {value:?}: {cause}"),
        _ if !choices.is_empty() => format!("{setting} is {value:?}; it must be {choices}"),
        (kind, None) => format!("{setting}: {kind}"),
    }
}

/// Whole numbers from one to another, written `12-20` or `20`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span(pub RangeInclusive<usize>);

impl Span {
    /// From the lesser to the greater.
    pub fn between(one: usize, other: usize) -> Span {
        Span(one.min(other)..=one.max(other))
    }
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Span, Error> {
        let (one, other) = text.split_once('-').unwrap_or((text, text));
        match (one.parse::<usize>(), other.parse::<usize>()) {
            (Ok(one), Ok(other)) => Ok(Span::between(one, other)),
            _ => Err(Error::new(
                "expected a number or a range, such as 20 or 12-20",
            )),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.0.start(), self.0.end())
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads a number from 0 to 1.
pub fn parse_share(text: &str) -> Result<f64, Error> {
    let share = text
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| Error::new("expected a number from 0 to 1"))
}

/// Keeps a file's place among the settings of a run's identity, where its hash then goes. A path is no part of that.
pub(super) fn left_to_its_hash<T, S: Serializer>(
    _path: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_none()
}
