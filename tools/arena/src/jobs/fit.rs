//! Fits a model to archives or datasets.

use super::{RecipeChoice, Source};
use crate::games::Playable;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::{Error, Game};
use evalsmith_trainer::{Context, Files, Recipe, Trained, Training};
use serde::Serialize;
use std::path::PathBuf;
use std::str::FromStr;

/// What to fit, and on what.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct Fit {
    /// The games; by default the recipe's inputs, or else the starter archive.
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
    /// Let the positions of one input count so many times, such as deep.txt=4; may be repeated
    #[arg(long = "weight", value_name = "INPUT=WEIGHT")]
    #[serde(skip)]
    pub weights: Vec<Weight>,
    /// The features, and the settings of the optimiser.
    #[command(flatten)]
    #[serde(skip)]
    pub recipe: RecipeChoice,
    /// Where to write the model [default: GAME.esm]
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: Option<PathBuf>,
    /// Memory for positions, in MiB; the rest stay on disk beside the model
    #[arg(long, value_name = "MB", default_value_t = Fit::MEMORY)]
    #[serde(skip)]
    pub memory: usize,
    /// Decides the order of the samples
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

/// How much the positions of one input count.
#[derive(Clone, Debug)]
pub struct Weight {
    /// The input, as it is named.
    pub input: PathBuf,
    /// The usual one is 1.
    pub weight: f32,
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Weight, Error> {
        let parsed = text
            .rsplit_once('=')
            .and_then(|(input, weight)| Some((input, weight.parse().ok()?)));
        match parsed {
            Some((input, weight @ 0.01..=100.0)) => Ok(Weight {
                input: input.into(),
                weight,
            }),
            _ => Err(Error::new(
                "expected INPUT=WEIGHT, with a weight from 0.01 to 100",
            )),
        }
    }
}

impl Fit {
    const MEMORY: usize = 768;

    /// A fit with the default settings.
    pub fn new(source: Source, recipe: RecipeChoice) -> Fit {
        Fit {
            source,
            weights: Vec::new(),
            recipe,
            out: None,
            memory: Fit::MEMORY,
            seed: 1,
        }
    }

    /// Where the model goes.
    pub fn out<G: Game>(&self, game: &G) -> PathBuf {
        self.out
            .clone()
            .unwrap_or_else(|| format!("{}.esm", game.variant()).into())
    }

    /// The inputs as they are named, with their weights: those that are given, or else the recipe's, or else the
    /// starter archive.
    pub(crate) fn named_inputs<G: Archived>(
        &self,
        game: &G,
        recipe: &Recipe,
    ) -> Result<Vec<Input>, Error> {
        let candidates = [
            self.source.named(),
            recipe.inputs(),
            Vec::from_iter(game.starter()),
        ];
        let Some(mut inputs) = candidates.into_iter().find(|inputs| !inputs.is_empty()) else {
            let advice = "give games, such as those of `selfplay`";
            return Err(Error::new(format!(
                "there is no starter archive for {}; {advice}",
                game.variant()
            )));
        };
        for Weight {
            input: path,
            weight,
        } in &self.weights
        {
            let Some(input) = inputs.iter_mut().find(|input| input.path == *path) else {
                return Err(Error::usage(format!(
                    "{} has a weight, but is not among the inputs",
                    path.display()
                )));
            };
            input.weight = *weight;
        }
        Ok(inputs)
    }

    /// The fit with its recipe, its parent and its inputs at hand.
    pub fn open<G: Archived>(&self, game: &G, context: &Context) -> Result<Training, Error> {
        let (recipe, from) = self.recipe.open_for_fit(game)?;
        if !recipe.inputs().is_empty() && !self.source.is_empty() && self.source.listed.is_empty() {
            context.warn("the recipe's inputs are not read, since others are given");
        }
        Ok(Training {
            inputs: self
                .source
                .reading
                .locate(self.named_inputs(game, &recipe)?, context)?,
            recipe,
            out: self.out(game),
            read: self.source.reading.options(),
            seed: self.seed,
            from,
            resume: context.resume,
            memory_megabytes: self.memory,
            cancel: context.cancel.clone(),
        })
    }

    /// The files of the fit that [`Fit::open`] gave.
    pub(crate) fn files(&self, training: &Training) -> Files {
        let files = Files::default()
            .reads(&training.inputs)
            .uses(self.recipe.paths());
        files
            .writes([&training.out])
            .works_in(training.checkpoint())
    }
}

/// Fits the model and writes it.
pub fn fit<G: Playable + Archived>(
    game: &G,
    settings: &Fit,
    context: &Context,
) -> Result<Trained, Error> {
    let training = settings.open(game, context)?;
    let _claim = context.claim_for(game, settings.files(&training))?;
    context.install(|| game.train(&training, context.report))
}
