//! Patterns of squares, and the row that each of their images has on a board.
//!
//! An image's configuration is a ternary number with a digit for each square, lowest first: 0 for an empty or blocked
//! square, 1 for the mover's stone and 2 for the opponent's. Configurations that a symmetry exchanges share a row.

use super::board::{SIZE, Square};
use super::rules::Position;
use crate::Error;
use crate::eval::patterns::{Symmetries, is_same_set, parse_squares, rows_by_search, words};
use std::ops::Range;

/// The configuration of 10 squares is the largest that fits in 16 bits.
const MAX_SQUARES: usize = 10;
const MAX_IMAGES: usize = 128;
/// Images handled at once.
const LANES: usize = 32;

/// Some squares, with their images under the board's symmetries.
pub struct Pattern {
    /// Its squares and their distinct images, each from the lowest place up.
    pub images: Vec<Vec<Square>>,
    /// The orders of its places under the symmetries that keep it on its squares.
    pub mirrors: Vec<Vec<usize>>,
    /// Its rows of the weights.
    pub rows: Range<usize>,
    /// Its part of [`Patterns::row_of`].
    configurations: Range<usize>,
}

/// One number for each image of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u16; LANES]);

/// Up to `LANES` images.
struct Block {
    /// For each, its pattern's first configuration and first row.
    starts: Vec<(u32, u32)>,
    /// By a row of the board and the stones on it, the sum of their place values in each image.
    sums: Vec<[Lanes; 1 << SIZE]>,
}

impl Block {
    fn new(images: &[(&Pattern, &Vec<Square>)]) -> Block {
        let mut sums = vec![[Lanes([0; LANES]); 1 << SIZE]; SIZE];
        for (lane, image) in images.iter().enumerate() {
            for (place, square) in image.1.iter().enumerate() {
                let [x, y] = square.coordinates();
                for stones in (0..1 << SIZE).filter(|stones| (stones >> x) & 1 == 1) {
                    sums[y][stones].0[lane] += 3u16.pow(place as u32);
                }
            }
        }
        let start = |pattern: &Pattern| {
            (
                pattern.configurations.start as u32,
                pattern.rows.start as u32,
            )
        };
        Block {
            starts: images.iter().map(|image| start(image.0)).collect(),
            sums,
        }
    }

    #[inline(always)]
    fn configurations(&self, position: &Position) -> [u16; LANES] {
        let mut configurations = [0u16; LANES];
        for (y, sums) in self.sums[..SIZE].iter().enumerate() {
            let own = &sums[(position.mover >> (8 * y)) as usize % sums.len()].0;
            let other = &sums[(position.opponent >> (8 * y)) as usize % sums.len()].0;
            for (lane, configuration) in configurations.iter_mut().enumerate() {
                let digits = own[lane].wrapping_add(other[lane] << 1);
                *configuration = configuration.wrapping_add(digits);
            }
        }
        configurations
    }
}

pub(super) struct Patterns {
    pub(super) list: Vec<Pattern>,
    blocks: Vec<Block>,
    /// The row of each configuration, counted from its pattern's first.
    row_of: Vec<u16>,
}

impl Patterns {
    pub(super) fn new(texts: &[String]) -> Result<Patterns, Error> {
        let mut patterns = Patterns {
            list: Vec::new(),
            blocks: Vec::new(),
            row_of: Vec::new(),
        };
        for text in texts {
            patterns
                .add(text)
                .map_err(|cause| Error::new(format!("pattern {text:?}: {cause}")))?;
        }
        let mut images = Vec::new();
        for pattern in &patterns.list {
            images.extend(pattern.images.iter().map(|image| (pattern, image)));
        }
        patterns.blocks = images.chunks(LANES).map(Block::new).collect();
        Ok(patterns)
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let squares = parse_squares(words(text), Square::parse, "g7")?;
        if !(1..=MAX_SQUARES).contains(&squares.len()) {
            return Err(format!(
                "it has {} squares; a pattern has 1 to {MAX_SQUARES}",
                squares.len()
            ));
        }
        let mut earlier = self.list.iter().flat_map(|pattern| &pattern.images);
        if earlier.any(|image| is_same_set(image, &squares)) {
            return Err("it is an image of an earlier pattern; list each pattern once".to_string());
        }
        let Symmetries { images, mirrors } = Symmetries::of(&squares, Square::transform);
        if self.images() + images.len() > MAX_IMAGES {
            return Err(format!(
                "with it the patterns have more than {MAX_IMAGES} images"
            ));
        }
        let row_of = rows_by_search(3, squares.len(), &mirrors);
        let rows = row_of.iter().max().map_or(0, |&last| usize::from(last) + 1);
        self.list.push(Pattern {
            images,
            mirrors,
            rows: self.rows()..self.rows() + rows,
            configurations: self.row_of.len()..self.row_of.len() + row_of.len(),
        });
        self.row_of.extend(row_of);
        Ok(())
    }

    pub(super) fn images(&self) -> usize {
        self.list.iter().map(|pattern| pattern.images.len()).sum()
    }

    pub(super) fn rows(&self) -> usize {
        self.list.last().map_or(0, |pattern| pattern.rows.end)
    }

    /// The row of each of a pattern's configurations, counted from its first.
    pub(super) fn rows_of(&self, pattern: &Pattern) -> &[u16] {
        &self.row_of[pattern.configurations.clone()]
    }

    /// Writes the row of each image.
    #[inline(always)]
    pub(super) fn write_rows(&self, position: &Position, rows: &mut [u32]) {
        for (block, rows) in self.blocks.iter().zip(rows.chunks_mut(LANES)) {
            let configurations = block.configurations(position);
            let images = block.starts.iter().zip(&configurations);
            for (row, (&(first, first_row), &configuration)) in rows.iter_mut().zip(images) {
                *row =
                    first_row + u32::from(self.row_of[first as usize + usize::from(configuration)]);
            }
        }
    }

    /// A row as its pattern's squares and one way to fill them, with the mover as X.
    pub(super) fn describe(&self, row: usize) -> Option<String> {
        let pattern = self
            .list
            .iter()
            .find(|pattern| pattern.rows.contains(&row))?;
        let own = row - pattern.rows.start;
        // Rows are numbered as they first appear, so a row's configuration is never less than it.
        let later = &self.rows_of(pattern)[own..];
        let configuration = own + later.iter().position(|&found| usize::from(found) == own)?;
        let squares = &pattern.images[0];
        let names: Vec<String> = squares.iter().map(Square::to_string).collect();
        let letter = |place: usize| ['-', 'X', 'O'][configuration / 3usize.pow(place as u32) % 3];
        let letters: String = (0..squares.len()).map(letter).collect();
        Some(format!("{}: {letters}", names.join(" ")))
    }
}
