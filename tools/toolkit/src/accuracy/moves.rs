//! Judging a player that reports only its moves, by what an oracle says that they lose.

use super::judge::Judged;
use crate::games::{AnyGame, AnyMove};
use crate::review::Judge;
use evalsmith_arena::Entrant;
use evalsmith_engine::{Analysis, Error};
use evalsmith_trainer::{Case, Progress, Reporter};
use rayon::prelude::*;

/// Its move in each case, with NaN for a score.
pub(super) fn ask(
    game: &AnyGame,
    cases: &[Case<AnyGame>],
    entrant: &Entrant<AnyGame>,
    report: Reporter,
) -> Result<Vec<Analysis<AnyMove>>, Error> {
    report(Progress::Task(
        &format!("asking {}", entrant.name()),
        Some(cases.len() as u64),
    ));
    let one = |case: &Case<AnyGame>| {
        let played = entrant.choose(
            &case
                .line(game)
                .expect("the cases were chosen for their moves"),
        )?;
        report(Progress::Steps(1));
        Ok(Analysis::new(Some(played), f32::NAN))
    };
    cases.par_iter().with_max_len(1).map(one).collect()
}

/// Gives each case the scores of the best move and of every player's, unless it has those of all moves.
pub(super) fn score(
    game: &AnyGame,
    cases: &mut [Case<AnyGame>],
    judged: &[Judged],
    oracle: &Entrant<AnyGame>,
    report: Reporter,
) -> Result<(), Error> {
    report(Progress::Task(
        "judging the moves",
        Some(cases.len() as u64),
    ));
    let one = |judge: &mut Result<Judge, Error>, (index, case): (usize, &mut Case<AnyGame>)| {
        let judge = judge.as_mut().map_err(|error| error.clone())?;
        if case.move_scores.is_empty() {
            for played in judged.iter().filter_map(|one| one.answers[index].best) {
                case.move_scores
                    .extend(judge.compare(&case.position, played)?);
            }
        }
        report(Progress::Steps(1));
        Ok(())
    };
    cases
        .par_iter_mut()
        .enumerate()
        .try_for_each_init(|| Judge::new(game, oracle), one)
}
