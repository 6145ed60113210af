//! Finding a game in the list by its name, size and rule.

use super::dispatch::Member;
use super::{About, AnyGame, Descriptor, GAMES};
use evalsmith_arena::{GtpDialect, OpeningSource, Playable, Protocol, Rung};
use evalsmith_engine::{Error, ErrorKind, Game, Variant};

/// The rule in the name of weights that hold on every size, which are set by hand.
const ANY_SIZE: &str = "any";

impl AnyGame {
    /// The facts of every game.
    pub fn list() -> impl Iterator<Item = &'static About> {
        GAMES.iter().map(|game| game.0)
    }

    /// The game that the user named. A size or rule of `None` is the usual one.
    pub fn new(name: &str, size: Option<usize>, rule: Option<&str>) -> Result<AnyGame, Error> {
        let is_named = |about: &About| {
            about
                .aliases
                .iter()
                .chain([&about.name])
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        let Some((about, make)) = GAMES.iter().find(|game| is_named(game.0)) else {
            let names: Vec<&str> = AnyGame::list().map(|about| about.name).collect();
            return Err(Error::usage(format!(
                "unknown game {name:?}; there are {}",
                names.join(", ")
            )));
        };
        let rule = rule.map(|rule| known_rule(about, rule)).transpose()?;
        let game = make(size, rule).map_err(|error| error.with_kind(ErrorKind::Usage))?;
        match size {
            Some(size) if size != game.size() => Err(Error::usage(format!(
                "{} is played on size {}, not {size}",
                about.name,
                game.size()
            ))),
            _ => Ok(game),
        }
    }

    /// The game that a stored file names, such as `gomoku-20-standard`.
    pub fn named(variant: &str) -> Result<AnyGame, Error> {
        AnyGame::of_variant_with(variant, None, None)
    }

    /// The same, with any size or rule that the user gave in place of its own.
    pub fn of_variant_with(
        variant: &str,
        size: Option<usize>,
        rule: Option<&str>,
    ) -> Result<AnyGame, Error> {
        let variant: Variant = variant.parse()?;
        let rule = rule.or(variant.rule.as_deref().filter(|&rule| rule != ANY_SIZE));
        // A file's fault is no mistake in the command line.
        AnyGame::new(&variant.name, size.or(variant.size), rule)
            .map_err(|error| error.with_kind(ErrorKind::Input))
    }
}

fn known_rule(about: &About, rule: &str) -> Result<&'static str, Error> {
    let names: Vec<&str> = about.rules.iter().map(|own| own.0).collect();
    let refusal = || match &names[..] {
        [] => {
            let games: Vec<&str> = AnyGame::list()
                .filter(|game| !game.rules.is_empty())
                .map(|game| game.name)
                .collect();
            format!("only {} has a --rule", games.join(" or "))
        }
        names => format!(
            "{rule} is not supported; the rules are {}",
            names.join(", ")
        ),
    };
    names
        .iter()
        .copied()
        .find(|name| name.eq_ignore_ascii_case(rule))
        .ok_or_else(|| Error::usage(refusal()))
}

impl Playable for AnyGame {
    fn gtp_dialect(&self) -> Option<GtpDialect> {
        dispatch!(self, game => game.matches().gtp_dialect)
    }

    fn protocols(&self) -> &'static [Protocol] {
        dispatch!(self, game => game.matches().protocols)
    }

    fn gomocup_rule(&self) -> u32 {
        dispatch!(self, game => game.matches().gomocup_rule)
    }

    fn gomocup_variant(&self, size: usize, rule: u32) -> Result<AnyGame, Error> {
        dispatch!(self, game => Ok(game.for_gomocup(size, rule)?.any()))
    }

    fn opening_source(&self) -> OpeningSource {
        dispatch!(self, game => game.matches().openings)
    }

    fn ladder(&self) -> &'static [Rung] {
        self.about().ladder
    }

    fn usual_plies(&self) -> u32 {
        self.about().usual_plies
    }
}
