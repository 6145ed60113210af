//! The choice of a recipe, and the changes to it.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use evalsmith_engine::{Error, ErrorKind, Game};
use evalsmith_models::{Model, SHIPPED_PREFIX};
use evalsmith_trainer::{Kind, Recipe};
use std::path::{Path, PathBuf};

/// What to fit.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct RecipeChoice {
    /// What to fit [default: the recipe's kind, or else tables]
    #[arg(long, value_parser = PossibleValuesParser::new(["tables", "net"]).map(kind_named))]
    pub kind: Option<Kind>,
    /// A recipe file, or a shipped recipe's name; see `evalsmith recipe`
    #[arg(long, value_name = "RECIPE")]
    pub recipe: Option<PathBuf>,
    /// A recipe that is at hand, in place of that.
    #[arg(skip)]
    pub opened: Option<Box<Recipe>>,
    /// Go on from this model, keeping what it knows; its recipe is the default
    #[arg(long, value_name = "MODEL")]
    pub from: Option<PathBuf>,
    /// The most passes over the data [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub epochs: Option<u32>,
    /// Give any key of the recipe another value, such as net.width=64, or fit.built_in=false to fit the inputs alone; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

fn kind_named(name: String) -> Kind {
    if name == "net" {
        Kind::Net
    } else {
        Kind::Tables
    }
}

impl RecipeChoice {
    /// This very recipe.
    pub fn of(recipe: Recipe) -> RecipeChoice {
        RecipeChoice {
            opened: Some(Box::new(recipe)),
            ..RecipeChoice::default()
        }
    }

    /// The names that may be files.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.recipe.iter().chain(&self.from)
    }

    /// The recipe, and the model to start from.
    pub fn open<G: Game>(&self, game: &G) -> Result<(Recipe, Option<Model>), Error> {
        let from = self.from.as_ref().map(Model::open).transpose()?;
        let mut recipe = self.with_flags(self.unchanged(game, from.as_ref())?);
        recipe
            .set(&self.set)
            .map_err(|error| error.context("--set").with_kind(ErrorKind::Usage))?;
        if let Some(difference) = recipe.first_difference(&self.with_flags(recipe.clone())) {
            return Err(Error::usage(format!(
                "--set and another flag give {} different values",
                difference.key
            )));
        }
        Ok((recipe, from))
    }

    /// The same for a single fit. That a model was fitted on its inputs alone is no reason to let the next fit forget it.
    pub(crate) fn open_for_fit<G: Game>(&self, game: &G) -> Result<(Recipe, Option<Model>), Error> {
        let mut choice = self.clone();
        if self.from.is_some() && self.recipe.is_none() && self.opened.is_none() {
            choice.set.insert(0, "fit.built_in=true".to_string());
        }
        choice.open(game)
    }

    /// The recipe that is named, or else that of the model to start from, or else the game's.
    fn unchanged<G: Game>(&self, game: &G, from: Option<&Model>) -> Result<Recipe, Error> {
        if let Some(recipe) = &self.opened {
            return Ok(Recipe::clone(recipe));
        }
        if let Some(name) = &self.recipe {
            return Recipe::open(name);
        }
        if let Some(model) = from.filter(|model| !model.provenance.recipe.is_empty()) {
            let recipe = Recipe::parse(
                Path::new(&format!("of {}", model.name)),
                &model.provenance.recipe,
            )?;
            if self.kind.is_none_or(|kind| kind == recipe.kind()) {
                return Ok(recipe);
            }
        }
        let kind = if self.kind == Some(Kind::Net) {
            "net"
        } else {
            "tables"
        };
        Recipe::open(format!("{SHIPPED_PREFIX}{}-{kind}", game.name()))
    }

    fn with_flags(&self, mut recipe: Recipe) -> Recipe {
        if let Some(kind) = self.kind {
            recipe.set_kind(kind);
        }
        if let Some(epochs) = self.epochs {
            recipe.set_epochs(epochs);
        }
        recipe
    }
}
