//! Static evaluation from tables or a net.

use super::board::Board;
use super::features::{NO_SLOTS, Slots};
use super::kernel::Kernel;
use super::patterns::{Block, Indices, LANES, Lanes};
use super::{Position, Reversi, ReversiFeatures, Square};
use crate::eval::network::{Inference, Moment};
use crate::{Error, ErrorModel, Evaluator, Game, Tables, Values, Weights};
use std::convert::TryFrom;
use std::sync::Arc;

/// One disc, in the fixed-point scores of the evaluation and the search.
pub(super) const DISC: i32 = Weights::SCORE_STEPS;
/// The score of winning every square. An estimate stays below it.
pub(super) const WIPEOUT: i32 = 64 * DISC;

/// Reversi's static evaluation, in discs.
#[derive(Clone)]
pub struct ReversiEvaluator(pub(super) Arc<Unpacked>);

pub(super) struct Unpacked {
    pub(super) features: ReversiFeatures,
    pub(super) pruning: Option<ErrorModel>,
    pub(super) parameters: Vec<(String, f64)>,
    by_slot: BySlot,
}

/// Weights by slot, so that a leaf need not look up rows.
enum BySlot {
    Tables(Vec<Vec<i16>>),
    Net(Inference),
}

impl ReversiEvaluator {
    pub(super) fn new(weights: &Weights) -> Result<ReversiEvaluator, Error> {
        let features = ReversiFeatures::new(&weights.shape)?;
        weights.check(features.patterns.rows)?;
        let by_slot = match weights.values {
            Values::Tables(ref tables) => {
                BySlot::Tables(unfold(tables, &features.patterns.row_of)?)
            }
            Values::Net(ref network) => {
                BySlot::Net(Inference::new(network, &features.patterns.row_of))
            }
        };
        let pruning = weights.pruning.clone();
        let parameters = weights.parameters.clone();
        Ok(ReversiEvaluator(Arc::new(Unpacked {
            features,
            pruning,
            parameters,
            by_slot,
        })))
    }
}

fn unfold(tables: &Tables, row_of: &[u32]) -> Result<Vec<Vec<i16>>, Error> {
    let factor = DISC / tables.steps as i32;
    let unfold_stage = |stage: &Vec<i16>| {
        let stage = &stage[..];
        let rows = stage.len();
        let mut lowest = 0;
        let mut highest = 0;
        let mut row = 0;
        while row < rows {
            let weight = stage[row];
            lowest = if weight < lowest { weight } else { lowest };
            highest = if weight > highest { weight } else { highest };
            row += 1;
        }
        for &weight in &[lowest, highest] {
            if i16::try_from(i32::from(weight) * factor).is_err() {
                let discs = i32::from(weight) / tables.steps as i32;
                return Err(Error::new(format!(
                    "the array weights is too large: {discs} discs do not fit the engine's 16 bits"
                )));
            }
        }
        let mut unfolded = vec![0; row_of.len()];
        let slots = row_of.len();
        let by_slot = &mut unfolded[..];
        let mut slot = 0;
        while slot < slots {
            let row = row_of[slot] as usize;
            by_slot[slot] = if row < rows {
                stage[row] * factor as i16
            } else {
                0
            };
            slot += 1;
        }
        Ok(unfolded)
    };
    tables.stages.iter().map(unfold_stage).collect()
}

impl Unpacked {
    /// The estimate for a board whose indices are known. `slots` is scratch space.
    #[inline(always)]
    pub(super) fn score<K: Kernel>(
        &self,
        kernel: K,
        board: Board,
        indices: &Indices,
        slots: &mut Slots,
    ) -> i32 {
        let stage = usize::from(self.features.stage_by_empties[board.empties() as usize]);
        let score = match self.by_slot {
            BySlot::Tables(ref stages) => {
                let weights = &stages[stage][..];
                let mut sum = 0;
                for (block, lanes) in self.features.patterns.blocks.iter().zip(indices) {
                    sum += kernel.sum(weights, &block.centres, lanes, block.count);
                }
                self.features.fresh_slots(
                    kernel,
                    board,
                    #[inline(always)]
                    |slot| sum += i32::from(weights[slot]),
                );
                sum
            }
            BySlot::Net(ref net) => kernel.run(
                #[inline(always)]
                || {
                    let moment = Moment {
                        stage,
                        ply: 60usize.saturating_sub(board.empties() as usize),
                    };
                    net.score(
                        kernel,
                        moment,
                        self.features.slots(kernel, board, indices, slots),
                    )
                },
            ),
        };
        score.clamp(1 - WIPEOUT, WIPEOUT - 1)
    }

    /// Starts to load a net's embeddings for the board after a move.
    #[inline(always)]
    pub(super) fn prefetch_after<K: Kernel>(
        &self,
        kernel: K,
        indices: &Indices,
        square: Square,
        flips: u64,
    ) {
        let BySlot::Net(ref net) = self.by_slot else {
            return;
        };
        for (block, lanes) in self.features.patterns.blocks.iter().zip(indices) {
            let next = kernel.advance(lanes, &block.steps, square, flips);
            let mut slots = [0; LANES];
            for (slot, (&centre, &index)) in slots.iter_mut().zip(block.centres.iter().zip(&next.0))
            {
                *slot = centre.wrapping_add(i32::from(index)) as u32;
            }
            net.prefetch(&slots[..block.count]);
        }
    }

    #[inline(always)]
    pub(super) fn is_net(&self) -> bool {
        matches!(self.by_slot, BySlot::Net(_))
    }

    /// The scorer of boards with so many empties, if the model is tables of one block.
    #[inline(always)]
    pub(super) fn single_block(&self, empties: usize) -> Option<SingleBlock<'_>> {
        match (&self.by_slot, &self.features.patterns.blocks[..]) {
            (BySlot::Tables(stages), [block]) => {
                let weights = &stages[usize::from(self.features.stage_by_empties[empties])];
                Some(SingleBlock {
                    features: &self.features,
                    block,
                    weights,
                })
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn score_afresh<K: Kernel>(&self, kernel: K, board: Board) -> i32 {
        let mut slots = NO_SLOTS;
        self.score(kernel, board, &self.features.indices(board), &mut slots)
    }
}

/// The usual kind of model at one stage, with everything looked up once for all the leaves of a node.
pub(super) struct SingleBlock<'a> {
    features: &'a ReversiFeatures,
    block: &'a Block,
    weights: &'a [i16],
}

impl<'a> SingleBlock<'a> {
    /// The same as [`Unpacked::score`] after the move, with no indices stored on the way.
    #[inline(always)]
    pub(super) fn score_after<K: Kernel>(
        &self,
        kernel: K,
        board: Board,
        indices: &Lanes,
        square: Square,
        flips: u64,
    ) -> i32 {
        let indices = kernel.advance(indices, &self.block.steps, square, flips);
        let mut sum = kernel.sum(
            self.weights,
            &self.block.centres,
            &indices,
            self.block.count,
        );
        self.features.fresh_slots(
            kernel,
            board.after(square, flips),
            #[inline(always)]
            |slot| sum += i32::from(self.weights[slot]),
        );
        sum.clamp(1 - WIPEOUT, WIPEOUT - 1)
    }
}

impl Evaluator<Reversi> for ReversiEvaluator {
    fn evaluate(&self, position: &Position) -> f32 {
        match Reversi.result(position) {
            Some(margin) => margin as f32,
            None => with_cpu!(cpu => self.0.score_afresh(cpu, position.board)) as f32 / DISC as f32,
        }
    }
}
