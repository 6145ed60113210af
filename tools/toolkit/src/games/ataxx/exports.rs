//! The part of Ataxx in the exports.

use crate::export::{Array, Exported, FeatureCode, SearchCode};
use evalsmith_engine::ataxx::{Ataxx, Rule, Square};
use evalsmith_engine::{Error, Game, Shape};

/// A square's number, by rows from the top left.
fn number(game: &Ataxx, square: &Square) -> i32 {
    let [x, y] = square.coordinates();
    (y * game.size() + x) as i32
}

impl Exported for Ataxx {
    fn feature_code(&self, shape: &Shape) -> Result<FeatureCode, Error> {
        let features = self.features(shape)?;
        let mut numbers = Vec::new();
        let mut images = 0;
        let mut configurations = 0;
        for pattern in features.patterns() {
            let length = pattern.images[0].len();
            let counts = [length, pattern.images.len(), pattern.mirrors.len()];
            numbers.extend(counts.map(|count| count as i32));
            numbers.extend(
                pattern
                    .images
                    .iter()
                    .flatten()
                    .map(|square| number(self, square)),
            );
            numbers.extend(pattern.mirrors.iter().flatten().map(|&place| place as i32));
            images += pattern.images.len() as i64;
            configurations += 3i64.pow(length as u32);
        }
        numbers.push(0);
        let c = [
            include_str!("../bits.h"),
            include_str!("board.h"),
            include_str!("features.h"),
            include_str!("game.h"),
        ];
        let search = SearchCode::new(
            include_str!("key.h"),
            &[
                include_str!("../selective.cpp"),
                include_str!("search.cpp"),
                include_str!("../by_policy.cpp"),
            ],
        );
        Ok(FeatureCode::new(c.join("\n"), include_str!("ataxx.js"))
            .for_search(search)
            .define("STANDARD", self.0 == Rule::Standard)
            .switches(shape, &["lead", "gains", "room", "empties"])
            .define("IMAGES", images)
            .define("CONFIGURATIONS", configurations)
            .define("FIRST_TERM", features.first_term_row() as i64)
            .comment(
                "For each pattern: its length, its numbers of images and of mirrors, each image's squares, and each \
                 mirror's order of the places. Last a 0.",
            )
            .array("patterns", numbers))
    }

    fn npz_features(&self, shape: &Shape) -> Result<Vec<Array>, Error> {
        let features = self.features(shape)?;
        let mut arrays = Vec::new();
        for (index, pattern) in features.patterns().iter().enumerate() {
            let images = &pattern.images;
            let squares = images.iter().flatten().map(|square| number(self, square));
            let name = format!("pattern_{index}_squares");
            arrays.push(Array::integers(
                &name,
                &[images.len(), images[0].len()],
                32,
                squares,
            ));
            let rows = features.pattern_rows(pattern);
            let name = format!("pattern_{index}_rows");
            arrays.push(Array::integers(
                &name,
                &[rows.len()],
                32,
                rows.iter().map(|&row| row as i32),
            ));
        }
        let term_rows = shape
            .terms
            .iter()
            .filter_map(|term| features.term_row(term));
        arrays.push(Array::integers(
            "term_rows",
            &[shape.terms.len()],
            32,
            term_rows.map(|row| row as i32),
        ));
        Ok(arrays)
    }
}
