//! Tables as Edax's `eval.dat`.

use evalsmith_engine::reversi::{Reversi, Square};
use evalsmith_engine::{Error, Features, Game, Values};
use evalsmith_models::Model;

/// Edax's patterns in the order of its file, each from its most significant square.
const PATTERNS: [&str; 12] = [
    "a1 b1 a2 b2 c1 a3 c2 b3 c3",
    "a5 a4 a3 a2 a1 b2 b1 c1 d1 e1",
    "b2 a1 b1 c1 d1 e1 f1 g1 h1 g2",
    "a1 c1 d1 c2 d2 e2 f2 e1 f1 h1",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
    "d1 c2 b3 a4",
];
/// Edax's weights are in 128ths of a disc.
const EDAX_SCALE: i32 = 128;

fn squares(pattern: &str) -> Vec<Square> {
    pattern
        .split([' ', ','])
        .filter_map(Square::parse)
        .collect()
}

/// Our rows in Edax's order. It counts configurations with 0 for the mover, 1 for the opponent and 2 for
/// an empty square, and keeps only the first of two that mirror each other.
fn rows_in_order(length: u32, rows: &[u32]) -> Vec<u32> {
    let mut seen = std::collections::HashSet::new();
    let ours = |theirs: usize| {
        (0..length).fold(0, |index, place| {
            3 * index + [2, 0, 1][theirs / 3usize.pow(place) % 3]
        })
    };
    (0..rows.len())
        .map(|theirs| rows[ours(theirs)])
        .filter(|&row| seen.insert(row))
        .collect()
}

pub fn eval_dat(model: &Model) -> Result<Vec<u8>, Error> {
    model.evaluator(&Reversi)?;
    let shape = &model.weights.shape;
    let same_patterns = shape
        .patterns
        .iter()
        .map(|pattern| squares(pattern))
        .eq(PATTERNS.map(squares));
    let tables = match &model.weights.values {
        Values::Tables(tables)
            if same_patterns && shape.terms.iter().all(|term| term == "parity") =>
        {
            tables
        }
        Values::Tables(_) | Values::Net(_) => {
            let cause = "Edax reads only tables of its own patterns, with no term but parity; train with --recipe edax";
            return Err(Error::at(&model.name, cause));
        }
    };
    let features = Reversi.features(shape)?;
    let pattern_rows = |(index, pattern): (usize, &&str)| {
        rows_in_order(squares(pattern).len() as u32, features.pattern_rows(index))
    };
    let rows: Vec<u32> = PATTERNS.iter().enumerate().flat_map(pattern_rows).collect();

    // Two magic words, the version 3.2.5 that Edax's own file has, and a date.
    let mut bytes: Vec<u8> = [0x4544_4158u32, 0x4556_414c, 3, 2, 5, 0, 0]
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect();
    for ply in 0..=Reversi.max_ply() {
        let weights = &tables.stages[features.stage(ply)];
        // Edax has a constant for each ply, which can stand for our parity term. Its rows follow the patterns'.
        let constant = weights.get(rows.len() + ply % 2).copied().unwrap_or(0);
        for weight in rows
            .iter()
            .map(|&row| weights[row as usize])
            .chain([constant])
        {
            let scaled = i16::try_from(i32::from(weight) * EDAX_SCALE / tables.steps as i32);
            bytes.extend(
                scaled
                    .map_err(|_| Error::at(&model.name, "a weight does not fit Edax's 16 bits"))?
                    .to_le_bytes(),
            );
        }
    }
    Ok(bytes)
}
