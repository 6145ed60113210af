//! A game with its size and rule, as stored files name it.

use super::game::Game;
use crate::Error;
use std::fmt;
use std::str::FromStr;

/// The parts of a name such as `gomoku-20-standard`.
///
/// ```
/// let variant: evalsmith_engine::Variant = "gomoku-20-standard".parse()?;
/// assert_eq!((variant.size, variant.rule.as_deref()), (Some(20), Some("standard")));
/// assert_eq!(variant.to_string(), "gomoku-20-standard");
/// assert!("gomoku-".parse::<evalsmith_engine::Variant>().is_err());
/// # Ok::<(), evalsmith_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The [`Game::name`].
    pub name: String,
    /// The length of a side of the board, unless it is the usual one.
    pub size: Option<usize>,
    /// The rule, unless it is the usual one.
    pub rule: Option<String>,
}

impl Variant {
    /// The variant with these parts.
    pub fn new(name: &str, size: Option<usize>, rule: Option<&str>) -> Variant {
        Variant {
            name: name.to_string(),
            size,
            rule: rule.map(str::to_string),
        }
    }

    /// The parts of [`Game::variant`].
    pub fn of<G: Game>(game: &G) -> Variant {
        Variant::split(&game.variant())
    }

    fn split(text: &str) -> Variant {
        let mut parts = text.split('-').peekable();
        let name = parts.next().unwrap_or_default();
        let size = parts.peek().and_then(|part| part.parse().ok());
        let rule = parts
            .skip(usize::from(size.is_some()))
            .collect::<Vec<_>>()
            .join("-");
        Variant::new(
            name,
            size,
            Some(rule.as_str()).filter(|rule| !rule.is_empty()),
        )
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Variant, Error> {
        if text.split('-').any(str::is_empty) {
            return Err(Error::new(format!(
                "{text:?} is no game; expected a name such as gomoku or gomoku-20-standard"
            )));
        }
        Ok(Variant::split(text))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.size.iter().try_for_each(|size| write!(f, "-{size}"))?;
        self.rule.iter().try_for_each(|rule| write!(f, "-{rule}"))
    }
}
