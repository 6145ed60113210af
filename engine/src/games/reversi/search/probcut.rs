//! Buro's Multi-ProbCut: a shallow search far outside the window stands in for the deep one.

use super::worker::{Shared, Worker};
use crate::ErrorModel;
use crate::games::reversi::board::Board;
use crate::games::reversi::evaluator::{DISC, WIPEOUT};
use crate::games::reversi::kernel::Kernel;

/// The level that prunes nothing. Level 0 is the midgame's; those between lead up to an exact solve.
pub(super) const UNPRUNED: u8 = 4;
const MIN_DEPTH: u32 = 3;

/// The depth of the search that predicts one of `depth` plies. It ends on the same side's move.
#[inline(always)]
fn shallow_depth(depth: u32, solving: bool) -> u32 {
    let rough = if solving {
        depth.saturating_sub(8) * 6 / 16
    } else {
        depth * 7 / 16
    };
    (rough & !1) + (depth & 1)
}

/// How far outside the window a score has to be.
pub(super) struct Margins {
    /// By empties and depth: the deviation of the static value and of the shallow search from the deep one.
    deviations: Vec<[[i16; 2]; 65]>,
    /// By level, the deviations required, in sixteenths.
    confidence: [i32; UNPRUNED as usize],
}

impl Margins {
    /// Margins of `confidence` standard deviations in the midgame. With 0, or no model, nothing is pruned.
    pub(super) fn new(model: Option<&ErrorModel>, confidence: f64) -> Margins {
        let by_depth = |model: &ErrorModel, empties: u32| {
            let mut deviations = [[0; 2]; 65];
            for depth in 1..=empties {
                let deviation = |shallow: u32| {
                    (model.deviation(empties.min(60), 60, shallow, depth) * f64::from(DISC)) as i16
                };
                deviations[depth as usize] = [
                    deviation(0),
                    deviation(shallow_depth(depth, depth == empties)),
                ];
            }
            deviations
        };
        let deviations = match model {
            Some(model) if confidence > 0.0 => {
                (0..=64).map(|empties| by_depth(model, empties)).collect()
            }
            _ => Vec::new(),
        };
        let first = (16.0 * confidence) as i32;
        Margins {
            deviations,
            confidence: [0, 24, 32, 42].map(|least| first.max(least)),
        }
    }

    pub(super) fn prune(&self) -> bool {
        !self.deviations.is_empty()
    }
}

impl<'a, K: Kernel> Worker<'a, K> {
    /// Futility pruning in the last two plies, by the static value alone. Only a net's leaves cost enough for it.
    #[inline(always)]
    pub(super) fn futility_cut(&mut self, board: Board, depth: usize, alpha: i32) -> Option<i32> {
        let Shared {
            margins, evaluator, ..
        } = *self.shared;
        let confidence = *margins
            .confidence
            .get(usize::from(self.level))
            .filter(|_| evaluator.is_net())?;
        let margin =
            i32::from(margins.deviations[board.empties() as usize][depth][0]) * confidence / 16 * 3
                / 4;
        let lead = self.evaluate(board) - alpha;
        let cut = lead.abs() > margin && alpha.abs() + margin < WIPEOUT;
        self.selective_cuts += u64::from(cut);
        cut.then_some(alpha + i32::from(lead > 0))
    }

    /// The likely outcome of the null-window search above `alpha`, if it is likely enough.
    #[inline(always)]
    pub(super) fn probcut(&mut self, board: Board, depth: u32, alpha: i32) -> Option<i32> {
        let confidence = *self
            .shared
            .margins
            .confidence
            .get(usize::from(self.level))?;
        if depth < MIN_DEPTH {
            return None;
        }
        let empties = board.empties();
        let solving = depth == empties;
        let deviations = self.shared.margins.deviations[empties as usize][depth as usize];
        let [static_margin, margin] =
            deviations.map(|deviation| i32::from(deviation) * confidence / 16);
        // Margins are even, so a solve has to reach the next even number, and is sure to from halfway there.
        let (fail_low, fail_high) = if solving {
            (alpha & -(2 * DISC), (alpha & -(2 * DISC)) + 2 * DISC)
        } else {
            (alpha, alpha + 1)
        };
        let threshold = (fail_low + fail_high) >> 1;
        let shallow = shallow_depth(depth, solving);
        let lead = self.evaluate(board) - threshold;
        let (outcome, bound) = if lead > 0 {
            (fail_high, threshold + margin)
        } else {
            (fail_low, threshold - margin)
        };
        // The static value picks the side to test, and may rule the test out or make it needless.
        if bound.abs() >= WIPEOUT || lead.abs() < margin / 4 {
            return None;
        }
        let cut = lead.abs() > static_margin * if shallow == 0 { 2 } else { 3 } / 2
            || (shallow > 0
                && (self.estimate(board, shallow, bound, bound + 1) > bound) == (lead > 0));
        self.selective_cuts += u64::from(cut);
        cut.then_some(outcome)
    }
}
