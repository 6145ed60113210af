//! Reversi's part in the exports.

use super::learned;
use super::patterns::{images, squares};
use crate::export::{Array, Exported, FeatureCode};
use crate::html::page::Page;
use evalsmith_engine::reversi::Reversi;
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

impl Exported for Reversi {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let features = self.features(shape)?;
        // The header numbers a pattern's rows as they first occur.
        let mut lists = Vec::new();
        let mut order = Vec::new();
        let mut seen = HashSet::new();
        let mut image_count = 0;
        for (index, pattern) in shape.patterns.iter().enumerate() {
            image_count += images(pattern)?.len();
            let squares = squares(pattern)?;
            lists.extend([squares.len() as u32].into_iter().chain(squares));
            order.extend(
                features
                    .pattern_rows(index)
                    .iter()
                    .filter(|&&row| seen.insert(row))
                    .map(|&row| row as usize),
            );
        }
        order.extend(order.len()..features.rows());
        let firsts = term_rows(shape, features.rows());
        let stability = if shape.terms.iter().any(|term| term == "stability") {
            include_str!("stability.h")
        } else {
            ""
        };
        let c = [
            include_str!("bitboards.h"),
            stability,
            include_str!("reversi.h"),
        ]
        .join("\n");
        let mut own =
            FeatureCode::new(c, include_str!("reversi.js")).for_search(include_str!("book.h"));
        own = own
            .define("IMAGES", image_count as i64)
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
            .array("patterns", lists.into_iter().chain([0]))
            .row_order(order))
    }

    fn npz_features(&self, shape: &Shape) -> Result<Vec<Array>, Error> {
        let features = self.features(shape)?;
        let mut arrays = Vec::new();
        for (index, pattern) in shape.patterns.iter().enumerate() {
            let images = images(pattern)?;
            let rows = features.pattern_rows(index);
            let squares = images.iter().flatten().map(|&square| square as i32);
            arrays.push(Array::integers(
                &format!("pattern_{index}_squares"),
                &[images.len(), images[0].len()],
                32,
                squares,
            ));
            arrays.push(Array::integers(
                &format!("pattern_{index}_rows"),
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
