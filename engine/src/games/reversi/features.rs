//! A position's stage and slots. The trainer and the search both get them here.

use super::board::{Board, spread};
use super::folding::{BOARDS, Digits};
use super::kernel::Kernel;
use super::marks;
use super::patterns::{Indices, LANES, Lanes, MAX_IMAGES, Pattern, Patterns};
use super::stability::Edges;
use super::{Position, Reversi};
use crate::{Error, Extracted, Features, Shape};

/// A feature that is not a pattern. It counts something, and each count has a row of its own.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// Whether the number of empty squares is odd.
    Parity,
    /// Each side's legal moves.
    Mobility,
    /// The empty squares beside each side's discs.
    Frontier,
    /// Each side's stable discs.
    Stability,
}

const TERMS: [(&str, Term); 4] = [
    ("parity", Term::Parity),
    ("mobility", Term::Mobility),
    ("frontier", Term::Frontier),
    ("stability", Term::Stability),
];
/// The counts of one side run from 0 to 64. The mover's come first, then the opponent's.
pub(super) const COUNTS: usize = 65;

/// Room for the slots of any position, and for the spare lanes of a last block.
const ROOM: usize = MAX_IMAGES + marks::LANES + 2 * TERMS.len();
pub(super) type Slots = [u32; ROOM];
pub(super) const NO_SLOTS: Slots = [0; ROOM];

/// Reversi's patterns and terms, for one [`Shape`].
pub struct ReversiFeatures {
    pub(super) patterns: Patterns,
    /// The first slot of each term that the shape has, in the order of `TERMS`.
    terms: [Option<usize>; TERMS.len()],
    pub(super) stage_by_empties: [u8; 65],
}

impl ReversiFeatures {
    pub(super) fn new(shape: &Shape) -> Result<ReversiFeatures, Error> {
        if !(1..=60).contains(&shape.stages) {
            return Err(Error::new(format!(
                "there are {} stages; Reversi can have 1 to 60",
                shape.stages
            )));
        }
        let mut patterns = Patterns::new(&shape.patterns)?;
        let mut terms = [None; TERMS.len()];
        shape.chosen_terms(TERMS.map(|known| known.0))?;
        for &(_, term) in shape
            .terms
            .iter()
            .filter_map(|name| TERMS.iter().find(|known| known.0 == name))
        {
            let rows: Vec<u16> = (0..if term == Term::Parity {
                2
            } else {
                2 * COUNTS as u16
            })
                .collect();
            terms[term as usize] = Some(patterns.add_slots(&rows).start);
        }
        // Stages are counted off from the end, and the first takes what is left over, as in Buro's 13.
        let last = shape.stages - 1;
        let plies = 60 / shape.stages;
        let stage_by_empties = std::array::from_fn(|empties| {
            last.saturating_sub(empties.saturating_sub(1) / plies) as u8
        });
        Ok(ReversiFeatures {
            patterns,
            terms,
            stage_by_empties,
        })
    }

    /// The patterns, in the shape's order.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns.list
    }

    /// The rows of one pattern, by configuration: a number whose ternary digits, lowest first, are the
    /// pattern's squares, with 0 for the opponent's disc, 1 for an empty square and 2 for the mover's.
    /// A marked pattern's are in base 6: 4 for the mover's disc, 5 for the opponent's, and for an empty square
    /// 1 if the mover can play there, plus 2 if the opponent can.
    pub fn pattern_rows(&self, pattern: usize) -> &[u32] {
        &self.patterns.row_of[self.patterns.list[pattern].slots.clone()]
    }

    #[inline(always)]
    pub(super) fn indices(&self, board: Board) -> Indices {
        let mut indices = [Lanes::ZERO; MAX_IMAGES / LANES];
        for (lanes, block) in indices.iter_mut().zip(&self.patterns.blocks) {
            *lanes = block.indices(board);
        }
        indices
    }

    /// Both sides' moves, if any feature depends on them.
    #[inline(always)]
    fn moves<K: Kernel>(&self, kernel: K, board: Board) -> (u64, u64) {
        if self.terms[Term::Mobility as usize].is_none() && self.patterns.marked_blocks.is_empty() {
            return (0, 0);
        }
        (kernel.moves(board), kernel.moves(board.passed()))
    }

    /// Calls `visit` with each slot that is not kept from move to move: those of marked patterns, and then of terms.
    #[inline(always)]
    pub(super) fn fresh_slots<K: Kernel, F: FnMut(usize)>(
        &self,
        kernel: K,
        board: Board,
        mut visit: F,
    ) {
        let moves = self.moves(kernel, board);
        for block in &self.patterns.marked_blocks {
            for &slot in &block.slots(kernel, board, moves)[..block.count] {
                visit(slot as usize);
            }
        }
        self.term_slots(board, moves, visit);
    }

    /// Calls `visit` with the slot of each term.
    #[inline(always)]
    fn term_slots<F: FnMut(usize)>(&self, board: Board, moves: (u64, u64), mut visit: F) {
        if let Some(first) = self.terms[Term::Parity as usize] {
            visit(first + board.empties() as usize % 2);
        }
        #[inline(always)]
        fn count<F: FnMut(usize)>(visit: &mut F, first: usize, (mover, opponent): (u64, u64)) {
            visit(first + mover.count_ones() as usize);
            visit(first + COUNTS + opponent.count_ones() as usize);
        }
        if let Some(first) = self.terms[Term::Mobility as usize] {
            count(&mut visit, first, moves);
        }
        if let Some(first) = self.terms[Term::Frontier as usize] {
            count(
                &mut visit,
                first,
                (
                    spread(board.mover) & board.empty_squares(),
                    spread(board.opponent) & board.empty_squares(),
                ),
            );
        }
        if let Some(first) = self.terms[Term::Stability as usize] {
            count(&mut visit, first, stable_discs(board));
        }
    }

    /// Fills the start of each column of `rows`, whose columns are `stride` apart.
    #[inline(always)]
    fn extract_side_by_side<K: Kernel>(
        &self,
        kernel: K,
        positions: &[Position],
        rows: &mut [u32],
        stride: usize,
    ) {
        let row_of = &self.patterns.row_of[..];
        let digits = Digits::new(positions.iter().map(|position| position.board));
        let mut place = 0;
        for pattern in self
            .patterns
            .list
            .iter()
            .filter(|pattern| !pattern.is_marked)
        {
            for image in &pattern.images {
                let column = rows[place * stride..][..positions.len()].iter_mut();
                if let Some(ref folding) = pattern.folding {
                    column
                        .zip(&folding.rows_on(&digits, image))
                        .for_each(|(row, &own)| *row = pattern.first_row + u32::from(own));
                } else {
                    let numbers = digits.number(image.iter().copied());
                    column.zip(&numbers).for_each(|(row, &number)| {
                        *row = row_of[pattern.slots.start + usize::from(number)]
                    });
                }
                place += 1;
            }
        }
        for (index, position) in positions.iter().enumerate() {
            let mut place = place;
            self.fresh_slots(
                kernel,
                position.board,
                #[inline(always)]
                |slot| {
                    rows[place * stride + index] = row_of[slot];
                    place += 1;
                },
            );
        }
    }

    /// All slots of a position, written into `slots`.
    #[inline(always)]
    pub(super) fn slots<'a, K: Kernel>(
        &self,
        kernel: K,
        board: Board,
        indices: &Indices,
        slots: &'a mut Slots,
    ) -> &'a [u32] {
        let mut count = 0;
        for (block, lanes) in self.patterns.blocks.iter().zip(indices) {
            for (slot, (&centre, &index)) in slots[count..count + LANES]
                .iter_mut()
                .zip(block.centres.iter().zip(&lanes.0))
            {
                *slot = centre.wrapping_add(i32::from(index)) as u32;
            }
            count += block.count;
        }
        let moves = self.moves(kernel, board);
        for block in &self.patterns.marked_blocks {
            slots[count..count + marks::LANES].copy_from_slice(&block.slots(kernel, board, moves));
            count += block.count;
        }
        self.term_slots(
            board,
            moves,
            #[inline(always)]
            |slot| {
                slots[count] = slot as u32;
                count += 1;
            },
        );
        &slots[..count]
    }
}

/// Out of line, since few shapes use it and it would swell every leaf of the search.
#[inline(never)]
fn stable_discs(board: Board) -> (u64, u64) {
    (
        Edges::table().stable_discs(board),
        Edges::table().stable_discs(board.passed()),
    )
}

impl Features<Reversi> for ReversiFeatures {
    fn rows(&self) -> usize {
        self.patterns.rows
    }

    fn stage(&self, ply: usize) -> usize {
        usize::from(self.stage_by_empties[60usize.saturating_sub(ply)])
    }

    fn describe(&self, row: usize) -> String {
        let firsts =
            self.terms.iter().zip(&TERMS).filter_map(|(slot, term)| {
                Some((self.patterns.row_of[(*slot)?], term.0.to_string()))
            });
        let firsts = firsts.chain(
            self.patterns
                .list
                .iter()
                .map(|pattern| (pattern.first_row, pattern.name())),
        );
        let (first, name) = firsts
            .filter(|first| first.0 as usize <= row)
            .max()
            .unwrap_or_default();
        format!("{}: {}", name, row - first as usize)
    }

    fn extract(&self, positions: &[Position], out: &mut Extracted) {
        let counts = |(first, term): (&Option<usize>, &(&str, Term))| {
            first.map_or(0, |_| if term.1 == Term::Parity { 1 } else { 2 })
        };
        let columns =
            self.patterns.images() + self.terms.iter().zip(&TERMS).map(counts).sum::<usize>();
        out.positions = positions.len();
        out.values.clear();
        out.regions.clear();
        let rows = &mut out.rows;
        rows.resize(positions.len() * columns, 0);
        for (index, some) in positions.chunks(BOARDS).enumerate() {
            with_cpu!(cpu => self.extract_side_by_side(cpu, some, &mut rows[index * BOARDS..], positions.len()));
        }
    }
}
