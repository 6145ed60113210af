//! The rows that are worth the most and the least. A game may show more, in its own terms.

use super::parts::{Worths, seen};
use crate::html::page::Page;
use crate::text::count;
use evalsmith_engine::{Error, Evaluator, Features, Game, Random};
use evalsmith_models::Model;

/// Games whose positions the values are averaged over.
const GAMES: u64 = 24;
/// A row has to be seen this often to be shown.
pub const OFTEN: f32 = 30.0;
/// The best and the worst rows that are shown.
const SHOWN: usize = 10;

/// Positions of quick games, in which each move is the best-looking of a few.
pub fn positions<G: Game>(game: &G, evaluator: &G::Evaluator) -> Vec<G::Position> {
    let play = |number: u64| {
        let mut random = Random::new(1, number);
        std::iter::successors(Some(game.start()), move |position| {
            let moves = game.legal_moves(position);
            let children = (0..4)
                .filter_map(|_| game.play(position, *random.pick(&moves)?))
                .map(|next| (evaluator.evaluate(&next), next));
            children
                .min_by(|one, other| one.0.total_cmp(&other.0))
                .map(|best| best.1)
        })
    };
    (0..GAMES)
        .flat_map(play)
        .filter(|position| game.result(position).is_none())
        .collect()
}

/// A table of the rows that are worth the most and the least to the mover.
pub fn best_and_worst_rows<G: Game>(
    game: &G,
    model: &Model,
    occurrences: &[f32],
    page: &mut Page,
) -> Result<(), Error> {
    let features = game.features(&model.weights.shape)?;
    let mut all: Vec<_> = positions(game, &model.evaluator(game)?)
        .iter()
        .map(|position| seen(game, &features, position))
        .collect();
    all.sort_by_key(|seen| seen.moment.ply);
    let Some(middle) = all.get(all.len() / 2).map(|seen| seen.moment) else {
        return Ok(());
    };
    all.retain(|seen| seen.moment.stage == middle.stage);
    let worths = Worths::new(&model.weights.values)?.of_rows(&all);
    let mut rows: Vec<usize> = (0..features.rows())
        .filter(|&row| occurrences[row] >= OFTEN)
        .collect();
    rows.sort_by(|&one, &other| worths[other].total_cmp(&worths[one]));
    if rows.len() > 2 * SHOWN {
        rows.drain(SHOWN..rows.len() - SHOWN);
    }
    page.text(&format!(
        "The features that are worth the most and the least to the mover around move {}, among those seen often.",
        middle.ply
    ));
    let line = |&row: &usize| {
        [
            features.describe(row),
            format!("{:+.2}", worths[row]),
            count(occurrences[row] as u64),
        ]
    };
    page.table(&["feature", "worth", "seen"], rows.iter().map(line));
    Ok(())
}
