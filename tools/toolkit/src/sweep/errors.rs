//! The positions that a sweep's models are judged on, and their errors there.

use crate::games::{AnyGame, AnyPosition};
use crate::text::count;
use evalsmith_arena::{Sweep, SweepVariant};
use evalsmith_data::{Archived, ReadOptions};
use evalsmith_engine::{Error, Evaluator, Game, Scale};
use evalsmith_trainer::{CaseFilter, Context, collect_cases, read_entries};
use rayon::prelude::*;
use serde::Serialize;

/// The normal quantile of a 95% interval.
pub(super) const Z: f64 = 1.96;
/// Fits that differ only in their seed differ by up to this share of their error.
const SEED_SHARE: f64 = 0.01;
const MOST_HELD_OUT: usize = 200_000;
const MANY_GAMES: usize = 200;
const MANY_POSITIONS: usize = 5000;

/// A mean, and half the width of its interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Gap {
    pub mean: f64,
    pub margin: f64,
}

impl Gap {
    /// Whether its whole interval lies above 0.
    pub fn is_positive(self) -> bool {
        self.mean > self.margin
    }
}

struct Question {
    /// The positions of one game are not independent.
    record: u64,
    position: AnyPosition,
    truth: f32,
}

/// Positions with scores that no variant was fitted on, with those of a game side by side.
pub(super) struct TestSet {
    questions: Vec<Question>,
    is_built_in: bool,
    scale: Scale,
}

fn built_in(game: &AnyGame) -> Result<Option<Vec<Question>>, Error> {
    let Some(set) = game.accuracy_set() else {
        return Ok(None);
    };
    let options = ReadOptions::default();
    let cases = collect_cases(game, &[set], &options, &CaseFilter::default(), &|_| {})?;
    let questions = cases.iter().filter_map(|case| {
        Some(Question {
            record: case.record,
            position: case.position,
            truth: case.truth?.score,
        })
    });
    Ok(Some(questions.collect()))
}

/// The positions of the games that every variant has set aside for validation.
fn held_out(
    game: &AnyGame,
    sweep: &Sweep,
    variants: &[SweepVariant],
    context: &Context,
) -> Result<Vec<Question>, Error> {
    let reading = &sweep.source.reading;
    let inputs = reading.locate(sweep.inputs(game, &variants[0])?, context)?;
    let shares = variants.iter().map(|own| own.recipe.validation_share());
    let share = shares.fold(1.0, f64::min);
    let mut questions = Vec::new();
    let mut number = 0;
    read_entries(
        game,
        &inputs,
        &reading.options(),
        share,
        &|_| {},
        &mut |entry| {
            if !entry.validation || questions.len() >= MOST_HELD_OUT {
                return Ok(0);
            }
            number += 1;
            let record = &entry.record;
            let result = record.result(game);
            for (index, position) in record.line.positions().iter().enumerate() {
                let is_trusted = game.ply(position) >= record.trusted_from;
                let sign = game.to_move(position).sign();
                let followed = result.filter(|_| is_trusted).map(|own| (own * sign) as f32);
                let truth = record.label(index).map(|label| label.score).or(followed);
                if let (Some(truth), None) = (truth, game.result(position)) {
                    questions.push(Question {
                        record: number,
                        position: *position,
                        truth,
                    });
                }
            }
            Ok(0)
        },
    )?;
    Ok(questions)
}

impl TestSet {
    fn of(game: &AnyGame, mut questions: Vec<Question>, is_built_in: bool) -> TestSet {
        questions.sort_by_key(|question| question.record);
        TestSet {
            questions,
            is_built_in,
            scale: game.scale(),
        }
    }

    /// `None` for a board that has none.
    pub(super) fn built_in(game: &AnyGame) -> Result<Option<TestSet>, Error> {
        Ok(built_in(game)?.map(|questions| TestSet::of(game, questions, true)))
    }

    pub(super) fn held_out(
        game: &AnyGame,
        sweep: &Sweep,
        variants: &[SweepVariant],
        context: &Context,
    ) -> Result<TestSet, Error> {
        Ok(TestSet::of(
            game,
            held_out(game, sweep, variants, context)?,
            false,
        ))
    }

    /// Whether it shows smaller differences than a built-in set does.
    pub(super) fn is_large(&self) -> bool {
        let games = self
            .questions
            .chunk_by(|one, next| one.record == next.record);
        games.count() >= MANY_GAMES && self.questions.len() >= MANY_POSITIONS
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = &AnyPosition> {
        self.questions.iter().map(|question| &question.position)
    }

    /// What its errors are.
    pub(super) fn caption(&self, game: &AnyGame) -> String {
        let measure = match self.scale {
            Scale::Margin => format!("the mean error in {}", game.about().unit),
            Scale::Odds if self.is_built_in => "the mean error in the chance of winning".into(),
            Scale::Odds => "the log loss".into(),
        };
        let set = if self.is_built_in {
            "the built-in set"
        } else {
            "the validation games"
        };
        format!(
            "{measure} on {set}, {} positions",
            count(self.questions.len())
        )
    }

    /// The error in each position.
    pub(super) fn errors(&self, evaluator: &impl Evaluator<AnyGame>) -> Vec<f64> {
        let scale = self.scale;
        let error = |question: &Question| {
            let score = evaluator.evaluate(&question.position);
            if self.is_built_in {
                (scale.expectation(score) - scale.expectation(question.truth)).abs()
            } else {
                // Against results, the mean distance from a chance would reward overconfidence.
                scale.error(score, question.truth)
            }
        };
        self.questions
            .par_iter()
            .map(error)
            .map(f64::from)
            .collect()
    }

    /// The mean of a figure for each position. `None` unless there are two games.
    pub(super) fn mean(&self, figures: &[f64]) -> Option<Gap> {
        let size = figures.len() as f64;
        let mean = figures.iter().sum::<f64>() / size;
        let mut rest = figures;
        let mut games = 0.0;
        let mut scatter = 0.0;
        for game in self
            .questions
            .chunk_by(|one, next| one.record == next.record)
        {
            let (own, later) = rest.split_at(game.len());
            scatter += own.iter().map(|figure| figure - mean).sum::<f64>().powi(2);
            games += 1.0;
            rest = later;
        }
        (games > 1.0).then(|| Gap {
            mean,
            margin: Z * (scatter * games / (games - 1.0)).sqrt() / size,
        })
    }

    /// One model's errors less another's. The margin is `widening` times the usual one, and allows for the luck of
    /// the fits as well as for that of the positions.
    pub(super) fn gap(&self, one: &[f64], other: &[f64], widening: f64) -> Option<Gap> {
        let differences: Vec<f64> = one.iter().zip(other).map(|(a, b)| a - b).collect();
        let Gap { mean, margin } = self.mean(&differences)?;
        let level = one.iter().chain(other).sum::<f64>() / (2 * one.len()) as f64;
        Some(Gap {
            mean,
            margin: widening * margin.hypot(SEED_SHARE * level),
        })
    }
}
