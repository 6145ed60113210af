//! Whether a file's estimates are a better reference than the default oracle's searches.
//!
//! A file seldom says who made its scores, so they are tested. On a sample, the oracle searches as usual and then
//! deeper. The deeper search shares the oracle's blind spots, so it favours the oracle, and a better engine's scores
//! may well lie further from it. But those *foresee* it: where the deeper search corrects the oracle, they lie on the
//! side of the correction. A weaker engine's scores do not.

use crate::games::AnyGame;
use evalsmith_arena::Spec;
use evalsmith_arena::{OracleChoice, Playable};
use evalsmith_data::{Archived, ReadOptions};
use evalsmith_engine::{CancelToken, Error, Game, Scale};
use evalsmith_trainer::Context;
use evalsmith_trainer::{Candidates, Case, CaseFilter, Reporter, analyse_cases};

/// A file may lie this many times as far from the deeper search as the oracle does, if it foresees nothing.
const EQUAL_DISTANCE: f64 = 1.1;
/// The same for one that foresees all.
const FURTHEST: f64 = 2.5;
/// The share of the corrections that even a weak engine foresees, since the oracle's noise is in both.
const FORESEEN_BY_CHANCE: f64 = 0.3;
/// The share that the true scores foresee at least.
const FORESEEN_BY_TRUTH: f64 = 0.75;
/// Files round their scores, so differences of this size mean nothing.
const ROUNDING: f32 = 0.01;
/// With so many plies left, the deeper search solves.
const DEEPER_EXACT: u32 = 20;
/// In the games of odds, a search of a few positions would take minutes. Those are left out of the test.
const MAX_NODES: u64 = 300_000;

/// So many positions are tested first, which is enough for a plain case.
const PILOT: usize = 20;

/// The positions that are tested.
pub(super) fn sample_size(game: &AnyGame) -> usize {
    match game.scale() {
        Scale::Margin => 300,
        // These games have many moves, and so slow searches.
        Scale::Odds => 100,
    }
}

/// One position's expected outcome by the three of them.
struct Opinions {
    file: f64,
    oracle: f64,
    deeper: f64,
}

fn mean(sample: &[Opinions], of: fn(&Opinions) -> f64) -> f64 {
    sample.iter().map(of).sum::<f64>() / sample.len() as f64
}

/// The verdict, if a few positions show that the file has the oracle's own scores, or far worse ones.
fn plain_verdict(pilot: &[Opinions], rounding: f64) -> Option<bool> {
    let correction = mean(pilot, |one| (one.deeper - one.oracle).abs());
    let departure = mean(pilot, |one| (one.file - one.oracle).abs());
    if correction <= rounding {
        None
    } else if departure <= rounding {
        Some(true)
    } else {
        (departure > 3.0 * FURTHEST * correction).then_some(false)
    }
}

fn is_file_better(sample: &[Opinions], rounding: f64) -> bool {
    let mean = |of| mean(sample, of);
    let file_distance = mean(|one| (one.file - one.deeper).abs());
    let oracle_distance = mean(|one| (one.oracle - one.deeper).abs());
    // The slope of the file's departures from the oracle on the deeper search's.
    let covariance = mean(|one| (one.file - one.oracle) * (one.deeper - one.oracle));
    let variance = mean(|one| (one.deeper - one.oracle).powi(2));
    let foreseen = covariance / variance.max(f64::MIN_POSITIVE);
    let credit = ((foreseen - FORESEEN_BY_CHANCE) / (FORESEEN_BY_TRUTH - FORESEEN_BY_CHANCE))
        .clamp(0.0, 1.0);
    let allowed = EQUAL_DISTANCE + credit * (FURTHEST - EQUAL_DISTANCE);
    file_distance <= allowed * oracle_distance + rounding
}

/// Whether these are the estimates of the built-in set, which is a reference under any name.
fn are_built_in(game: &AnyGame, estimates: &[Case<AnyGame>]) -> Result<bool, Error> {
    let Some(set) = game.accuracy_set() else {
        return Ok(false);
    };
    let options = ReadOptions::default();
    let built_in = Candidates::collect(
        game,
        &[set],
        &options,
        &CaseFilter::default(),
        sample_size(game),
        &|_| {},
    )?;
    let scored = |case: &Case<AnyGame>| (case.position, case.truth);
    Ok(built_in
        .estimates()
        .iter()
        .map(scored)
        .eq(estimates.iter().map(scored)))
}

/// Whether the scores of these cases are at least as good as the default oracle's.
pub(super) fn can_trust(
    game: &AnyGame,
    estimates: &[Case<AnyGame>],
    cancel: &CancelToken,
    report: Reporter,
) -> Result<bool, Error> {
    if estimates.is_empty() || are_built_in(game, estimates)? {
        return Ok(true);
    }
    let scale = game.scale();
    let rounding = f64::from(scale.expectation(ROUNDING) - scale.expectation(0.0));
    let (pilot, rest) = estimates.split_at(PILOT.min(estimates.len()));
    let mut sample = opinions(game, pilot, cancel, report)?;
    if let Some(verdict) = plain_verdict(&sample, rounding) {
        return Ok(verdict);
    }
    sample.extend(opinions(game, rest, cancel, report)?);
    Ok(!sample.is_empty() && is_file_better(&sample, rounding))
}

fn opinions(
    game: &AnyGame,
    estimates: &[Case<AnyGame>],
    cancel: &CancelToken,
    report: Reporter,
) -> Result<Vec<Opinions>, Error> {
    let depth = game.facts().depths.oracle;
    let mut usual = Spec::default();
    let mut deeper = Spec::default();
    match game.scale() {
        Scale::Margin => {
            deeper.depth = Some(depth + 4);
            deeper.exact = Some(DEEPER_EXACT);
        }
        Scale::Odds => {
            usual.depth = Some(depth);
            usual.nodes = Some(MAX_NODES);
            deeper.depth = Some(depth + 2);
            deeper.nodes = Some(MAX_NODES);
        }
    }
    let search = |spec: &Spec| {
        let searcher = OracleChoice::of(Some(spec.clone())).open(
            game,
            &Context {
                cancel: cancel.clone(),
                ..Context::new(&|_| {})
            },
        )?;
        let task = format!("{}, to check the file's scores", searcher.description());
        analyse_cases(estimates, &task, &|| searcher.analyst(), report)
    };
    let by_oracle = search(&usual)?;
    let by_deeper = search(&deeper)?;
    let expectation = |score: f32| f64::from(game.scale().expectation(score));
    let opinions = |(index, case): (usize, &Case<AnyGame>)| {
        // Two searches that both ran out of nodes give the same score.
        let went_deeper =
            by_deeper[index].exact || by_deeper[index].score != by_oracle[index].score;
        went_deeper.then_some(Opinions {
            file: expectation(case.truth?.score),
            oracle: expectation(by_oracle[index].score),
            deeper: expectation(by_deeper[index].score),
        })
    };
    Ok(estimates.iter().enumerate().filter_map(opinions).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Random;

    /// A search knows the truth but for what lies beyond its depth. `file` gets the truth, the oracle's score and noise.
    fn verdict(file: fn(f64, f64, f64) -> f64) -> bool {
        let mut random = Random::new(1, 0);
        let mut noise = || 4.0 * (random.unit() - 0.5);
        let opinions = |_| {
            let oracle = 10.0 * noise();
            let deeper = oracle + noise();
            let truth = deeper + 1.5 * noise();
            Opinions {
                file: file(truth, oracle, noise()),
                oracle,
                deeper,
            }
        };
        is_file_better(&Vec::from_iter((0..300).map(opinions)), 0.01)
    }

    #[test]
    fn the_truth_and_the_oracles_own_scores_are_trusted() {
        assert!(verdict(|truth, _, _| truth));
        assert!(verdict(|_, oracle, _| oracle));
    }

    #[test]
    fn shallower_searches_results_and_other_scales_are_not() {
        assert!(!verdict(|_, oracle, noise| oracle + noise));
        assert!(!verdict(|truth, _, noise| truth + 5.0 * noise));
        assert!(!verdict(|truth, _, _| 0.6 * truth));
    }
}
