//! Makes a model's stated chances come true. It learns mostly from its own searches' scores and not from results,
//! so it can be more or less sure than its games bear out.

use super::Source;
use evalsmith_data::Archived;
use evalsmith_engine::{Error, Game, Scale};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::{CaseFilter, Context, Files, collect_cases};
use serde::Serialize;
use std::path::PathBuf;

/// Enough for one factor, and quickly evaluated.
const MOST_POSITIONS: usize = 200_000;

/// Which model to calibrate, and on what.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct Calibrate {
    /// Finished games that the model was not fitted on.
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
    /// A model file, or a shipped model's name [default: the game's strongest]
    #[arg(long, value_name = "MODEL")]
    #[serde(serialize_with = "super::values::left_to_its_hash")]
    pub model: Option<PathBuf>,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: PathBuf,
}

impl Calibrate {
    /// Fails unless the game's scores are chances.
    pub(crate) fn check<G: Game>(game: &G) -> Result<(), Error> {
        match game.scale() {
            Scale::Odds => Ok(()),
            Scale::Margin => Err(Error::new(format!(
                "the scores of {} are margins, so it has no chances to calibrate",
                game.name()
            ))),
        }
    }
}

/// Writes the model, and returns the factor on its scores.
pub fn calibrate<G: Archived>(
    game: &G,
    settings: &Calibrate,
    context: &Context,
) -> Result<f64, Error> {
    Calibrate::check(game)?;
    let inputs = settings.source.open(context)?;
    let files = Files::default().reads(&inputs).uses(&settings.model);
    let _claim = context.claim_for(game, files.writes([&settings.out]))?;
    let mut model = Model::open_or_default(game, settings.model.as_deref())?;
    let filter = CaseFilter {
        most_searched: MOST_POSITIONS,
        searched: true,
        ..CaseFilter::default()
    };
    let options = settings.source.reading.options();
    let cases = collect_cases(game, &inputs, &options, &filter, context.report)?;
    let factor = evalsmith_trainer::calibrate(game, &mut model.weights, &cases)?;
    Output::save(
        &settings.out,
        &Model::encode(&model.provenance, &model.weights)?,
    )?;
    Ok(factor)
}
