//! Reversi's part in the exports.

use super::learned;
use crate::export::{Array, Exported, FeatureCode, SearchCode};
use crate::html::page::Page;
use evalsmith_engine::reversi::{Reversi, ReversiFeatures};
use evalsmith_engine::{Error, Features, Game, Shape};
use evalsmith_models::Model;
use std::collections::HashSet;

/// The first row of each of a shape's terms. They follow the patterns' rows, in their own order.
fn term_rows(shape: &Shape, rows: usize) -> Vec<i32> {
    let length = |term: &String| if term == "parity" { 2 } else { 130 };
    (0..shape.terms.len())
        .map(|term| rows as i32 - shape.terms[term..].iter().map(length).sum::<i32>())
        .collect()
}

/// The plain or the marked patterns, as the generated code lists them.
#[derive(Default)]
struct Listed {
    /// Each pattern's length and squares, and last a 0.
    numbers: Vec<u32>,
    images: usize,
    /// The generated code numbers a pattern's rows as they first occur.
    rows: Vec<usize>,
}

impl Listed {
    fn new(features: &ReversiFeatures, is_marked: bool) -> Listed {
        let mut listed = Listed::default();
        let mut seen = HashSet::new();
        let patterns = features.patterns().iter().enumerate();
        for (index, pattern) in patterns.filter(|(_, pattern)| pattern.is_marked == is_marked) {
            let squares = pattern.images[0].iter().map(|square| square.index() as u32);
            listed.numbers.push(squares.len() as u32);
            listed.numbers.extend(squares);
            listed.images += pattern.images.len();
            let rows = features.pattern_rows(index).iter().map(|&row| row as usize);
            listed.rows.extend(rows.filter(|&row| seen.insert(row)));
        }
        listed.numbers.push(0);
        listed
    }
}

impl Exported for Reversi {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let features = self.features(shape)?;
        let plain = Listed::new(&features, false);
        let marked = Listed::new(&features, true);
        let mut order = [plain.rows, marked.rows].concat();
        order.extend(order.len()..features.rows());
        let firsts = term_rows(shape, features.rows());
        let stability = if shape.terms.iter().any(|term| term == "stability") {
            include_str!("stability.h")
        } else {
            ""
        };
        let marks = if marked.images > 0 {
            include_str!("marked.h")
        } else {
            ""
        };
        let c = [
            include_str!("../bits.h"),
            include_str!("bitboards.h"),
            stability,
            marks,
            include_str!("reversi.h"),
            include_str!("game.h"),
        ]
        .join("\n");
        let search = SearchCode {
            key: include_str!("key.h"),
            bot: include_str!("search.cpp").to_string(),
        };
        let mut own = FeatureCode::new(c, include_str!("reversi.js"))
            .for_search(search)
            .with_probcut();
        own = own
            .define("IMAGES", plain.images as i64)
            .define("MARKED_IMAGES", marked.images as i64)
            .comment("The first row of each term, or -1.");
        for term in ["parity", "mobility", "frontier", "stability"] {
            let first = shape
                .terms
                .iter()
                .position(|own| own == term)
                .map_or(-1, |index| firsts[index]);
            own = own.define(&term.to_uppercase(), first);
        }
        let own = own.comment("Each pattern's length and squares, and last a 0.");
        Ok(own
            .array("patterns", plain.numbers)
            .array("marked_patterns", marked.numbers)
            .row_order(order))
    }

    fn npz_features(&self, shape: &Shape) -> Result<Vec<Array>, Error> {
        let features = self.features(shape)?;
        let mut arrays = Vec::new();
        for (index, pattern) in features.patterns().iter().enumerate() {
            // Under a name of its own, a marked pattern cannot be misread in base 3.
            let kind = if pattern.is_marked {
                "marked"
            } else {
                "pattern"
            };
            let images = &pattern.images;
            let rows = features.pattern_rows(index);
            let squares = images.iter().flatten().map(|square| square.index() as i32);
            arrays.push(Array::integers(
                &format!("{kind}_{index}_squares"),
                &[images.len(), images[0].len()],
                32,
                squares,
            ));
            arrays.push(Array::integers(
                &format!("{kind}_{index}_rows"),
                &[rows.len()],
                32,
                rows.iter().map(|&row| row as i32),
            ));
        }
        arrays.push(Array::integers(
            "term_rows",
            &[shape.terms.len()],
            32,
            term_rows(shape, features.rows()),
        ));
        Ok(arrays)
    }

    fn learned(&self, model: &Model, occurrences: &[f32], page: &mut Page) -> Result<(), Error> {
        learned::add(model, occurrences, page)
    }
}
