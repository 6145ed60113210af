//! The value of each move of a position, for `eval --explain` and the play page.

use evalsmith_engine::{Evaluator, Game, Limits, Searcher};

/// Of more moves than this, only those that look best are searched and shown.
pub const MOST_MOVES: usize = 24;

/// The moves with their values for the mover, best first. `limits` is for all of them together, and depth 0 is static.
pub fn move_values<G: Game>(
    game: &G,
    position: &G::Position,
    evaluator: &G::Evaluator,
    searcher: &mut G::Searcher,
    limits: &Limits,
) -> Vec<(G::Move, f32)> {
    let children = game
        .legal_moves(position)
        .into_iter()
        .filter_map(|played| Some((played, game.play(position, played)?)));
    let mut moves: Vec<_> = children
        .map(|(played, next)| (played, next, 0.0 - evaluator.evaluate(&next)))
        .collect();
    moves.sort_by(|one, other| other.2.total_cmp(&one.2));
    if limits.depth.is_none_or(|depth| depth > 1) {
        let mut limits = limits.clone();
        let searches = moves.len().min(MOST_MOVES) as u32 + 1;
        limits.move_time = limits.move_time.map(|time| time / searches);
        limits.nodes = limits.nodes.map(|nodes| nodes / u64::from(searches));
        // Only scores are wanted, and lines cost nodes.
        limits.multi_pv = 0;
        // The search's own choice need not have a good static value.
        let chosen = searcher.search(position, &limits).best;
        moves.sort_by_key(|valued| Some(valued.0) != chosen);
        moves.truncate(MOST_MOVES);
        limits.depth = limits.depth.map(|depth| depth - 1);
        moves
            .iter_mut()
            .for_each(|valued| valued.2 = 0.0 - searcher.search(&valued.1, &limits).score);
        moves.sort_by(|one, other| other.2.total_cmp(&one.2));
    }
    moves
        .into_iter()
        .map(|valued| (valued.0, valued.2))
        .collect()
}
