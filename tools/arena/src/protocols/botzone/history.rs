//! A game that tells a bot that reads its history from one that does not.

use evalsmith_engine::Line;
use evalsmith_engine::botzone::BotzoneGame;

/// Goes on for two thirds of a game with the moves that lie nearest to the last one, so that few of the moves that
/// were good before are still legal. The side that made that move is then to move, and has a choice.
pub(super) fn crowd_last_move<G: BotzoneGame>(game: &G, mut line: Line<G>) -> Option<Line<G>> {
    let begun = line.moves().len();
    let centre = game.coordinates(*line.moves().last()?);
    let distance = |played: &G::Move| -> i32 {
        game.coordinates(*played)
            .iter()
            .zip(&centre)
            .map(|(one, other)| (one - other).pow(2))
            .sum()
    };
    while line.moves().len() < 2 * game.max_ply() / 3 {
        let mut moves = game.legal_moves(line.end());
        moves.sort_by_cached_key(distance);
        let goes_on = |played: &G::Move| {
            game.play(line.end(), *played)
                .is_some_and(|next| game.result(&next).is_none())
        };
        if !moves
            .into_iter()
            .find(goes_on)
            .is_some_and(|played| line.push(game, played))
        {
            break;
        }
    }
    let has_choice = |&moves: &usize| game.count_moves(&line.positions()[moves]) > 1;
    let end = (begun + 1..line.positions().len())
        .step_by(2)
        .rev()
        .find(has_choice)?;
    line.truncate(end);
    Some(line)
}
