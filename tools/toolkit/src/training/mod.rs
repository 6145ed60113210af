//! From a user's choices to the settings of a fit.

mod additions;
mod augmentation;

pub use additions::{additions_text, parent_text};
pub use augmentation::Augmentation;

use crate::games::AnyGame;
use crate::inputs::Source;
use evalsmith_data::Archived;
use evalsmith_engine::{Error, ErrorKind, Game};
use evalsmith_models::Model;
use evalsmith_trainer::{Kind, Progress, Recipe, Reporter, Training};
use std::path::{Path, PathBuf};

/// A recipe, and the changes to it.
#[derive(Clone, Debug, Default)]
pub struct RecipeChoice {
    /// A file or a shipped name. By default it is the recipe of `from`, or else the game's.
    pub recipe: Option<PathBuf>,
    pub kind: Option<Kind>,
    /// The model to start from.
    pub from: Option<PathBuf>,
    pub epochs: Option<u32>,
    /// Each as `KEY=VALUE`.
    pub set: Vec<String>,
}

impl RecipeChoice {
    /// The names that may be files.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.recipe.iter().chain(&self.from)
    }

    /// The recipe, and the model to start from.
    pub fn open(&self, game: &AnyGame) -> Result<(Recipe, Option<Model>), Error> {
        let from = self.from.as_ref().map(Model::open).transpose()?;
        let inherited = from
            .as_ref()
            .filter(|model| !model.provenance.recipe.is_empty());
        let inherited = inherited
            .map(|model| {
                Recipe::parse(
                    Path::new(&format!("of {}", model.name)),
                    &model.provenance.recipe,
                )
            })
            .transpose()?;
        let mut recipe = match (&self.recipe, inherited) {
            (Some(name), _) => Recipe::open(name)?,
            (None, Some(recipe)) if self.kind.is_none_or(|kind| kind == recipe.kind()) => recipe,
            _ => Recipe::open(game.default_recipe(self.kind.unwrap_or_default()))?,
        };
        let apply_flags = |mut recipe: Recipe| {
            if let Some(kind) = self.kind {
                recipe.set_kind(kind);
            }
            if let Some(epochs) = self.epochs {
                recipe.set_epochs(epochs);
            }
            recipe
        };
        recipe = apply_flags(recipe);
        recipe
            .set(&self.set)
            .map_err(|error| error.context("--set").with_kind(ErrorKind::Usage))?;
        if let Some(difference) = recipe.first_difference(&apply_flags(recipe.clone())) {
            return Err(Error::usage(format!(
                "--set and another flag give {} different values",
                difference.key
            )));
        }
        Ok((recipe, from))
    }

    /// A fit on the inputs of `source`, or else on the recipe's, or else on the starter archive.
    pub fn training(
        &self,
        game: &AnyGame,
        source: &Source,
        out: PathBuf,
        report: Reporter,
    ) -> Result<Training, Error> {
        let (mut recipe, from) = self.open(game)?;
        if from.is_some() && self.recipe.is_none() {
            // That a model was fitted on its inputs alone is no reason to let the next fit forget it.
            recipe.set(&["fit.built_in=true"])?;
            recipe.set(&self.set)?;
        }
        let listed = recipe.inputs();
        if !listed.is_empty() && !source.paths.is_empty() {
            report(Progress::Warning(
                "the recipe's inputs are not read, since the command line gives some",
            ));
        }
        let inputs = source.inputs(
            if listed.is_empty() {
                Vec::from_iter(game.starter())
            } else {
                listed
            },
            report,
        )?;
        if inputs.is_empty() {
            let advice = "give games, such as those of `selfplay`";
            return Err(Error::new(format!(
                "there is no starter archive for {}; {advice}",
                game.variant()
            )));
        }
        let mut training = Training::new(recipe, inputs, out);
        training.read = source.options();
        training.from = from;
        training.cancel = source.cancel.clone();
        Ok(training)
    }
}
