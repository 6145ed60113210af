//! Weights and positions in other programs' formats.

pub mod c;
pub mod edax;
pub mod npz;
pub mod table;

use anyhow::Result;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Features, Game, Shape};

/// A Reversi pattern's squares, from 0 for a1 along the rows.
pub fn squares(pattern: &str) -> Result<Vec<u32>> {
    Ok(Reversi.parse_moves(pattern)?.into_iter().map(|square| Reversi.move_code(square)).collect())
}

/// The first row of each of a Reversi shape's terms. They follow the patterns' rows, in their own order.
fn term_rows(shape: &Shape) -> Result<Vec<usize>> {
    let length = |term: &String| if term == "parity" { 2 } else { 130 };
    let all = Reversi.features(shape)?.rows();
    Ok((0..shape.terms.len()).map(|term| all - shape.terms[term..].iter().map(length).sum::<usize>()).collect())
}
