//! What a book says of a position.

use evalsmith_engine::{Analysis, Book, Game, Variation};
use std::collections::HashSet;

/// The book's best moves from a position on, until it has none or a position repeats.
pub fn best_line<G: Game>(game: &G, book: &Book, position: &G::Position) -> Vec<G::Move> {
    let mut position = *position;
    let mut seen = HashSet::new();
    let mut line = Vec::new();
    while let Some(&(played, _)) = book.moves(game, &position).first()
        && seen.insert(game.key(&position))
    {
        position = game
            .play(&position, played)
            .expect("a book gives legal moves");
        line.push(played);
    }
    line
}

/// The book's moves as the result of a search, each with its line. `None` if it has no move there.
pub fn analysis<G: Game>(
    game: &G,
    book: &Book,
    position: &G::Position,
) -> Option<Analysis<G::Move>> {
    let variation = |(played, score): (G::Move, f32)| {
        let next = game
            .play(position, played)
            .expect("a book gives legal moves");
        Variation {
            played,
            score,
            exact: false,
            pv: [vec![played], best_line(game, book, &next)].concat(),
        }
    };
    let variations: Vec<_> = book
        .moves(game, position)
        .into_iter()
        .map(variation)
        .collect();
    let best = variations.first()?.clone();
    Some(Analysis {
        pv: best.pv,
        variations,
        ..Analysis::new(Some(best.played), best.score)
    })
}
