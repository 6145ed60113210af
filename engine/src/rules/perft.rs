//! The count of move paths, by which rules are checked.

use super::game::Game;

/// Counts the move paths of `depth` plies. A pass uses a ply, and in most games one that ends early is one path.
pub fn perft<G: Game>(game: &G, position: &G::Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let least = game.perft_counts_short_games();
    if depth == 1 {
        return game.count_moves(position).max(least.into()) as u64;
    }
    let children = game
        .legal_moves(position)
        .into_iter()
        .filter_map(|played| game.play(position, played));
    children
        .map(|next| perft(game, &next, depth - 1))
        .sum::<u64>()
        .max(least.into())
}
