//! Prints the best move of a Reversi position, such as `f5d6c3`, by a model that is built into the program.

use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Game, Limits, SearchOptions, Searcher};
use evalsmith_models::Model;

/// Any file that `evalsmith train` has written.
static WEIGHTS: &[u8] = include_bytes!("../../../models/weights/reversi-tiny.esm");

fn best_move(position: &str) -> Result<String, Error> {
    let evaluator = Model::from_bytes("the built-in model", WEIGHTS)?.evaluator(&Reversi)?;
    let mut searcher = Reversi.searcher(&evaluator, &SearchOptions::default())?;
    let analysis = searcher.search(&Reversi.parse_position(position)?, &Limits::depth(8));
    let best = analysis
        .best
        .ok_or_else(|| Error::new("the game is over"))?;
    Ok(format!(
        "{} {:+.2}",
        Reversi.move_text(best),
        analysis.score
    ))
}

fn main() -> Result<(), Error> {
    println!(
        "{}",
        best_move(&std::env::args().nth(1).unwrap_or_default())?
    );
    Ok(())
}

#[test]
fn it_finds_the_move_that_takes_every_disc() {
    assert_eq!(best_move("d3c3b3d2e1d6d7e3").unwrap(), "f4 +64.00");
}
