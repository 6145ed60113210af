//! Every game passes the conformance suite.

use evalsmith_engine::amazons::{self, Amazons};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::gomoku::{self, Gomoku, Rule};
use evalsmith_engine::reversi::{self, Reversi};
use evalsmith_engine::*;

fn conforms<G: BotzoneGame>(game: &G, weights: &Weights) {
    assert_eq!(check_conformance(game, &weights.shape), Ok(()));
    assert_eq!(game.unpack(&vec![255; game.packed_len()]), None);
    for played in game
        .legal_moves(&game.start())
        .into_iter()
        .chain(game.pass())
    {
        assert_eq!(game.move_at(&game.coordinates(played)), Some(played));
    }
}

#[test]
fn reversi_conforms() {
    conforms(&Reversi, &reversi::hand_weights());
}

#[test]
fn gomoku_conforms() {
    for (size, rule) in [
        (15, Rule::Freestyle),
        (20, Rule::Standard),
        (5, Rule::Freestyle),
        (15, Rule::Renju),
        (7, Rule::Renju),
    ] {
        conforms(&Gomoku::new(size, rule).unwrap(), &gomoku::hand_weights());
    }
}

#[test]
fn amazons_conforms() {
    for size in [8, 10] {
        conforms(&Amazons::new(size).unwrap(), &amazons::hand_weights());
    }
}
