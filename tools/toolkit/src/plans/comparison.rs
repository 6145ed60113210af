//! A plan's model beside the shipped one.

use crate::accuracy::{Benchmark, benchmark_against};
use crate::games::AnyGame;
use crate::text::{percent, table};
use evalsmith_arena::{
    Contest, Match, MatchResult, Plan, RunResult, SharedLimits, Spec, play_match,
};
use evalsmith_engine::Error;
use evalsmith_models::{Model, SHIPPED_PREFIX, default_model};
use evalsmith_trainer::Context;
use serde::Serialize;

/// The match is a short one, which a small run shortens further.
const NODES: u64 = 1000;
const GAMES: f64 = 200.0;
const FEWEST_GAMES: f64 = 20.0;

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub shipped: String,
    /// On the built-in set, if the variant has one.
    pub error: Option<f64>,
    pub shipped_error: Option<f64>,
    #[serde(rename = "match")]
    pub result: MatchResult,
    #[serde(skip)]
    benchmark: Option<Benchmark>,
}

/// Compares with the shipped model of the plan's name, or else the game's strongest. `None` unless the run has a model.
pub fn compare_with_shipped(
    game: &AnyGame,
    plan: &Plan,
    run: &RunResult,
    context: &Context,
) -> Result<Option<Comparison>, Error> {
    let Some(path) = &run.model else {
        return Ok(None);
    };
    let namesake = Model::shipped(&plan.name)
        .ok()
        .filter(|model| model.evaluator(game).is_ok());
    let Some(shipped) = namesake.or_else(|| Model::shipped(default_model(game)?).ok()) else {
        return Ok(None);
    };
    let mut model = Model::open(path)?;
    model.name = path.file_name().unwrap_or_default().display().to_string();
    let benchmark = context
        .install(|| benchmark_against(game, &model, None, std::slice::from_ref(&shipped)))?;
    let player = |model: String| {
        let mut spec = Spec::default();
        spec.model = Some(model);
        spec
    };
    let contest = Match {
        engines: vec![
            player(path.display().to_string()),
            player(format!("{SHIPPED_PREFIX}{}", shipped.name)),
        ],
        games: (GAMES * run.scale.sqrt()).clamp(FEWEST_GAMES, GAMES) as u32,
        sprt: None,
        contest: Contest {
            limits: SharedLimits {
                nodes: Some(NODES),
                ..SharedLimits::default()
            },
            ..Contest::default()
        },
    };
    let result = play_match(game, &contest, context)?;
    context.cancel.check()?;
    let error = |index: usize| Some(benchmark.as_ref()?.models[index].mae);
    Ok(Some(Comparison {
        shipped: shipped.name,
        error: error(0),
        shipped_error: error(1),
        result,
        benchmark,
    }))
}

impl Comparison {
    pub fn text(&self, game: &AnyGame) -> String {
        let MatchResult {
            games,
            elo,
            elo_low,
            elo_high,
            ..
        } = self.result;
        let errors = self.benchmark.as_ref().map(|benchmark| {
            let rows = table(&Benchmark::HEADER, benchmark.rows(game));
            format!(
                "{}:\n{rows}\n{}\n",
                benchmark.caption(game),
                benchmark.verdict()
            )
        });
        format!(
            "{}In {games} games at {NODES} nodes a move it scores {} against {}: Elo {elo:+.0}, from {elo_low:+.0} to {elo_high:+.0} (95%).",
            errors.unwrap_or_default(),
            percent(Some(self.result.score)),
            self.shipped,
        )
    }
}
