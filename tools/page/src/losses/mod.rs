//! What a move loses, for the page's graph and for `review`.

use evalsmith_engine::{Analysis, Error, Game, Scale};

/// A blunder loses this share of the best margin, which in Reversi is 6 discs, or this much of the chance of winning.
const BLUNDER_MARGIN: f32 = 6.0 / 64.0;
const BLUNDER_CHANCE: f32 = 0.1;

pub fn is_blunder<G: Game>(game: &G, best_score: f32, score: f32) -> bool {
    match game.scale() {
        Scale::Odds => {
            Scale::Odds.expectation(best_score) - Scale::Odds.expectation(score) >= BLUNDER_CHANCE
        }
        Scale::Margin => best_score - score >= BLUNDER_MARGIN * game.max_score() as f32,
    }
}

/// The best move and the played one, each with its score. Both are searched equally far, so that the horizon does
/// not pass for a loss. If the played one then proves better than the search's first choice, it is the best.
pub fn compare<G: Game>(
    game: &G,
    position: &G::Position,
    played: G::Move,
    mut analyse: impl FnMut(&G::Position) -> Result<Analysis<G::Move>, Error>,
) -> Result<[(G::Move, f32); 2], Error> {
    let first = analyse(position)?;
    let mut scored = |own: G::Move| {
        let next = game.play(position, own).expect("the move is legal");
        analyse(&next).map(|analysis| (own, 0.0 - analysis.score))
    };
    let own = scored(played)?;
    let best = match first.best.filter(|&best| best != played) {
        Some(best) if first.exact => (best, first.score),
        Some(best) => scored(best)?,
        None => own,
    };
    Ok([if best.1 <= own.1 { own } else { best }, own])
}
