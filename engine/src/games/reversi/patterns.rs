//! Patterns as data: their images, their indices, and which configurations share a weight.
//!
//! An image's *index* is a number in balanced ternary, with +1 for the mover's disc and -1 for the
//! opponent's, so a change of turn is a change of sign. Added to its pattern's *centre* it gives a *slot*.
//! Slots that a symmetry maps to each other share a *row*. A marked pattern has its indices from `marks`.

use super::Square;
use super::board::Board;
use super::folding::Folding;
pub(super) use super::lanes::{LANES, Lanes};
use super::marks::{self, MarkedBlock};
use super::square::Squares;
use crate::Error;
use crate::eval::patterns::{Symmetries, is_same_set, parse_squares, rows_by_search, words};
use std::ops::Range;

pub(super) const MAX_IMAGES: usize = 2 * LANES;
/// The index of 10 squares is the largest that fits in 16 bits.
const MAX_SQUARES: usize = 10;
/// The word before the squares of a marked pattern.
const MARKED: &str = "marked";

/// The indices of all images.
pub(super) type Indices = [Lanes; MAX_IMAGES / LANES];

/// Up to `LANES` images. Spare lanes stay on slot 0, which has no row.
pub(super) struct Block {
    pub(super) count: usize,
    pub(super) centres: [i32; LANES],
    /// Each square's place value in each image, and then zeros, for no square.
    pub(super) steps: [Lanes; 65],
}

impl Block {
    fn new(images: &[(i32, Vec<Square>)]) -> Block {
        let mut block = Block {
            count: images.len(),
            centres: [0; LANES],
            steps: [Lanes::ZERO; 65],
        };
        for (lane, image) in images.iter().enumerate() {
            block.centres[lane] = image.0;
            for (place, square) in image.1.iter().enumerate() {
                block.steps[square.index()].0[lane] = 3i16.pow(place as u32);
            }
        }
        block
    }

    #[inline(always)]
    pub(super) fn indices(&self, board: Board) -> Lanes {
        let mut indices = Lanes::ZERO;
        for square in Squares(board.mover) {
            indices.add(&self.steps[square.index()]);
        }
        for square in Squares(board.opponent) {
            indices.subtract(&self.steps[square.index()]);
        }
        indices
    }
}

/// Some squares, with their images under the board's symmetries.
pub struct Pattern {
    /// Its squares and their distinct images, each from the lowest place up.
    pub images: Vec<Vec<Square>>,
    /// Whether its empty squares say who can play there.
    pub is_marked: bool,
    pub(super) slots: Range<usize>,
    pub(super) first_row: u32,
    pub(super) folding: Option<Folding>,
}

impl Pattern {
    /// As a recipe has it.
    pub fn name(&self) -> String {
        let mark = self.is_marked.then(|| MARKED.to_string());
        let squares = self.images[0].iter().map(ToString::to_string);
        let words: Vec<String> = mark.into_iter().chain(squares).collect();
        words.join(" ")
    }
}

pub(super) struct Patterns {
    pub(super) list: Vec<Pattern>,
    pub(super) blocks: Vec<Block>,
    pub(super) marked_blocks: Vec<MarkedBlock>,
    /// Each slot's row.
    pub(super) row_of: Vec<u32>,
    pub(super) rows: usize,
}

impl Patterns {
    pub(super) fn new(texts: &[String]) -> Result<Patterns, Error> {
        let mut patterns = Patterns {
            list: Vec::new(),
            blocks: Vec::new(),
            marked_blocks: Vec::new(),
            row_of: vec![u32::MAX],
            rows: 0,
        };
        for text in texts {
            parse(text)
                .and_then(|(squares, is_marked)| patterns.add(&squares, is_marked))
                .map_err(|cause| Error::new(format!("pattern {text:?}: {cause}")))?;
        }
        let mut plain = Vec::new();
        let mut marked = Vec::new();
        for pattern in &patterns.list {
            let centre = pattern.slots.start + pattern.slots.len() / 2;
            for image in pattern.images.iter().cloned() {
                if pattern.is_marked {
                    marked.push((pattern.slots.start as u32, image));
                } else {
                    plain.push((centre as i32, image));
                }
            }
        }
        patterns.blocks = plain.chunks(LANES).map(Block::new).collect();
        patterns.marked_blocks = marked.chunks(marks::LANES).map(MarkedBlock::new).collect();
        Ok(patterns)
    }

    fn add(&mut self, squares: &[Square], is_marked: bool) -> Result<(), String> {
        if self
            .list
            .iter()
            .filter(|pattern| pattern.is_marked == is_marked)
            .flat_map(|pattern| &pattern.images)
            .any(|image| is_same_set(image, squares))
        {
            return Err("it is an image of an earlier pattern; list each pattern once".to_string());
        }
        let Symmetries { images, mirrors } = Symmetries::of(squares, Square::transform);
        if self.images() + images.len() > MAX_IMAGES {
            return Err(format!(
                "with it the patterns have more than {MAX_IMAGES} images"
            ));
        }
        let states = if is_marked { marks::STATES } else { 3 };
        let folding = Folding::new(squares.len(), &mirrors).filter(|_| !is_marked);
        let rows = match folding {
            Some(ref folding) => folding.rows(),
            None => rows_by_search(states as u16, squares.len(), &mirrors),
        };
        let first_row = self.rows as u32;
        let slots = self.add_slots(&rows);
        self.list.push(Pattern {
            images,
            is_marked,
            slots,
            first_row,
            folding,
        });
        Ok(())
    }

    pub(super) fn images(&self) -> usize {
        self.list.iter().map(|pattern| pattern.images.len()).sum()
    }

    /// Adds a slot for each of `rows`, which are new rows counted from 0.
    pub(super) fn add_slots(&mut self, rows: &[u16]) -> Range<usize> {
        let first_slot = self.row_of.len();
        let first_row = self.rows as u32;
        self.row_of
            .extend(rows.iter().map(|&row| first_row + u32::from(row)));
        self.rows += rows.iter().max().map_or(0, |&last| usize::from(last) + 1);
        first_slot..self.row_of.len()
    }
}

/// The squares, and whether they are marked.
fn parse(text: &str) -> Result<(Vec<Square>, bool), String> {
    let mut words = words(text).peekable();
    let is_marked = words
        .next_if(|word| word.eq_ignore_ascii_case(MARKED))
        .is_some();
    let squares = parse_squares(words, Square::parse, "h8")?;
    let (kind, most) = if is_marked {
        ("marked pattern", marks::MAX_SQUARES)
    } else {
        ("pattern", MAX_SQUARES)
    };
    if squares.is_empty() || squares.len() > most {
        return Err(format!(
            "it has {} squares; a {} has 1 to {}",
            squares.len(),
            kind,
            most
        ));
    }
    Ok((squares, is_marked))
}
