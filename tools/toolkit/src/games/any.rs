//! Finding a game in the list by its name, size and rule.

use super::{About, AnyGame, GAMES};
use evalsmith_arena::{Playable, Protocol};
use evalsmith_engine::{Error, ErrorKind, Game, Variant};
use evalsmith_models::{Model, Named};
use std::path::PathBuf;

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

    /// The game that the user named for these models. A size or rule that the user did not give is the models' own.
    pub fn for_models(
        name: &str,
        size: Option<usize>,
        rule: Option<&str>,
        models: &[PathBuf],
    ) -> Result<AnyGame, Error> {
        let usual = AnyGame::new(name, size, rule)?;
        let about = usual.about();
        let is_open = (about.sizes.is_some() && size.is_none())
            || (!about.rules.is_empty() && rule.is_none());
        if !is_open {
            return Ok(usual);
        }
        let mut games = models.iter().filter_map(|model| {
            let own = variant_of(model)
                .filter(|own| own.name == about.name && own.rule.as_deref() != Some(ANY_SIZE))?;
            Some((
                model,
                AnyGame::new(name, size.or(own.size), rule.or(own.rule.as_deref())).ok()?,
            ))
        });
        let Some((first, game)) = games.next() else {
            return Ok(usual);
        };
        match games.find(|(_, other)| *other != game) {
            None => Ok(game),
            Some((model, other)) => Err(Error::usage(format!(
                "{} is a model for {}, and {} for {}; give {} to say which is played",
                first.display(),
                game.title(),
                model.display(),
                other.title(),
                if game.size() == other.size() {
                    "--rule"
                } else {
                    "--size"
                }
            ))),
        }
    }

    /// As [`AnyGame::for_models`], but with no `rule` it is the one that outside programs of these protocols all play by.
    pub fn for_players(
        name: &str,
        size: Option<usize>,
        rule: Option<&str>,
        models: &[PathBuf],
        protocols: &[Protocol],
    ) -> Result<AnyGame, Error> {
        let game = AnyGame::for_models(name, size, rule, models)?;
        let shared = protocols.first().filter(|&first| {
            game.facts().protocols.contains(first) && protocols.iter().all(|other| other == first)
        });
        match (rule, shared.and_then(|protocol| protocol.rule())) {
            (None, Some(own)) => AnyGame::new(name, size, Some(own)),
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

/// `None` if the model cannot be opened, which is told when it is used, or is a pipe, which can be read only once.
fn variant_of(model: &PathBuf) -> Option<Variant> {
    let is_pipe = matches!(Named::model(model), Ok(Named::File(path)) if !path.is_file());
    if is_pipe {
        return None;
    }
    Model::open(model).ok()?.provenance.game.parse().ok()
}

fn known_rule(about: &About, rule: &str) -> Result<&'static str, Error> {
    let names: Vec<&str> = about.rules.iter().map(|own| own.0).collect();
    let refusal = || match &names[..] {
        [] => {
            let games: Vec<&str> = AnyGame::list()
                .filter(|game| !game.rules.is_empty())
                .map(|game| game.name)
                .collect();
            format!("only {} have a --rule", games.join(" and "))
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
