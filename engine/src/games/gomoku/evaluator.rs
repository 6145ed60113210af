//! Static evaluation from tables or a net, as sums that follow the board move by move.

use super::accumulator::{self, AlignedGroup, Embeddings, Stack};
use super::board::{Board, CELLS, cell_of, point_of};
use super::choices::MOVE_ROWS;
use super::features::{ROWS, THREATS, threat_row};
use super::local::{PointEmbeddings, PointSums};
use super::{Gomoku, GomokuFeatures, Point, Position, hand};
use crate::eval::network::{GROUP, Group, Inference, MAX_WIDTH, Moment, NetKernel};
use crate::{Error, Evaluator, Features, Game, Scale, Values, Weights};
use std::sync::Arc;

/// One point, in the fixed-point scores of the evaluation and the search.
pub(super) const POINT: i32 = Weights::SCORE_STEPS;
/// An estimate stays a point short of a decided game.
pub(super) const MOST: i32 = (Scale::DECIDED - 1) * POINT;

/// Gomoku's static evaluation.
#[derive(Clone)]
pub struct GomokuEvaluator(pub(super) Arc<Unpacked>);

pub(super) struct Unpacked {
    pub(super) features: GomokuFeatures,
    ordering: Vec<i16>,
    pub(super) parameters: Vec<(String, f64)>,
    by_code: ByCode,
}

/// The rows of threats, for one side to move.
const THREAT_ROWS: usize = ROWS - THREATS;

enum ByCode {
    Tables {
        shapes: accumulator::Weights,
        threats: Vec<i32>,
    },
    /// With the term `lines`. They are summed afresh for each position.
    LineTables(Vec<i32>),
    Net {
        shapes: NetShapes,
        net: Inference,
    },
}

enum NetShapes {
    Codes(Embeddings),
    Lines(Box<PointEmbeddings>),
}

impl GomokuEvaluator {
    pub(super) fn new(game: &Gomoku, weights: &Weights) -> Result<GomokuEvaluator, Error> {
        let features = GomokuFeatures::new(game, &weights.shape)?;
        weights.check(features.rows())?;
        weights.check_moves(MOVE_ROWS)?;
        // Those that always count, and then White's. A row that does not exist adds nothing.
        let row_in = |view: usize, row: usize| {
            let exists = features.uses(THREATS) && (view == 0 || features.has_white());
            if exists {
                (view * ROWS + row) as u32
            } else {
                u32::MAX
            }
        };
        let of_view = |view: usize| (THREATS..ROWS).map(move |row| row_in(view, row));
        let threats: Vec<u32> = (0..2).flat_map(of_view).collect();
        let by_code = match weights.values {
            Values::Tables(ref tables) => {
                let weight = |row: usize| {
                    tables.stages[0]
                        .get(row)
                        .map_or(0, |&own| i32::from(own) * POINT / tables.steps as i32)
                };
                if features.has_lines() {
                    ByCode::LineTables((0..features.rows()).map(weight).collect())
                } else {
                    ByCode::Tables {
                        shapes: accumulator::Weights::new(&features, &weight),
                        threats: threats.iter().map(|&row| weight(row as usize)).collect(),
                    }
                }
            }
            Values::Net(ref network) => ByCode::Net {
                shapes: if features.has_lines() {
                    NetShapes::Lines(Box::new(PointEmbeddings::new(&features, network)))
                } else {
                    NetShapes::Codes(Embeddings::new(&features, network))
                },
                net: Inference::new(network, &threats),
            },
        };
        let ordering = weights.ordering.clone().unwrap_or_else(hand::hand_ordering);
        Ok(GomokuEvaluator(Arc::new(Unpacked {
            features,
            ordering,
            parameters: weights.parameters.clone(),
            by_code,
        })))
    }
}

/// The accumulators along the current line, for either kind of model.
#[derive(Default)]
pub(super) struct Sums {
    tables: Stack<i64>,
    /// For each view.
    net: [Stack<AlignedGroup>; 2],
    points: [PointSums; 2],
    pooled: [Group; MAX_WIDTH / GROUP],
}

impl Sums {
    /// To be called when a move has been taken back.
    #[inline]
    pub(super) fn retreat(&mut self, board: &Board) {
        self.tables.retreat(board);
        self.net.iter_mut().for_each(|net| net.retreat(board));
    }

    #[inline(always)]
    fn accumulator(
        &mut self,
        shapes: &NetShapes,
        features: &GomokuFeatures,
        board: &Board,
    ) -> &[Group] {
        let view = board.mover & 1;
        match *shapes {
            NetShapes::Codes(ref shapes) => {
                let sums = self.net[view].current(&shapes.view(view), board);
                shapes.pool(sums, &mut self.pooled)
            }
            NetShapes::Lines(ref shapes) => {
                self.points[view].accumulator(shapes, features, board, &mut self.pooled)
            }
        }
    }
}

#[inline(always)]
fn moment(board: &Board) -> Moment {
    Moment {
        stage: 0,
        ply: board.stones,
    }
}

/// Those of the threats at hand. Only the first counts while Black is to move.
#[inline(always)]
fn threat_slots(board: &Board) -> [u32; 2] {
    let slot = (threat_row(board) - THREATS) as u32;
    [slot, slot + THREAT_ROWS as u32]
}

impl Unpacked {
    /// The sums of a board that no move has been played on.
    pub(super) fn sums(&self, board: &Board) -> Sums {
        self.sums_in(&[0, 1], board)
    }

    /// The same, for positions in which only these sides are to move.
    fn sums_in(&self, views: &[usize], board: &Board) -> Sums {
        let mut sums = Sums::default();
        match self.by_code {
            ByCode::Tables { ref shapes, .. } => {
                sums.tables = Stack::new(shapes, &self.features, board);
            }
            ByCode::LineTables(_)
            | ByCode::Net {
                shapes: NetShapes::Lines(_),
                ..
            } => {}
            ByCode::Net {
                shapes: NetShapes::Codes(ref shapes),
                ..
            } => {
                for &view in views {
                    let shapes = shapes.view(view);
                    sums.net[view] = with_cpu!(_cpu => Stack::new(&shapes, &self.features, board));
                }
            }
        }
        sums
    }

    #[inline]
    pub(super) fn score(&self, sums: &mut Sums, board: &Board) -> i32 {
        match self.by_code {
            ByCode::Tables { .. } | ByCode::LineTables(_) => {
                self.score_with(crate::platform::cpu::Portable, sums, board)
            }
            ByCode::Net { .. } => with_cpu!(cpu => self.score_with(cpu, sums, board)),
        }
    }

    #[inline(always)]
    pub(super) fn score_with<K: NetKernel>(
        &self,
        kernel: K,
        sums: &mut Sums,
        board: &Board,
    ) -> i32 {
        let slots = &threat_slots(board)[..1 + (board.mover & 1)];
        let score = match self.by_code {
            ByCode::Tables {
                ref shapes,
                ref threats,
            } => {
                let of_threats: i32 = slots.iter().map(|&slot| threats[slot as usize]).sum();
                accumulator::Weights::sum(sums.tables.current(shapes, board), board.mover)
                    + of_threats
            }
            ByCode::LineTables(ref weights) => self.features.sum_of_lines(weights, board),
            ByCode::Net {
                ref shapes,
                ref net,
            } => net.score_onto(
                kernel,
                moment(board),
                sums.accumulator(shapes, &self.features, board),
                slots,
            ),
        };
        score.clamp(-MOST, MOST)
    }

    /// Gives how likely the move on each cell is to be played, by the linear weights, in [`Weights::ORDERING_STEPS`].
    #[inline(always)]
    pub(super) fn ranks<'a>(&'a self, board: &'a Board) -> impl Fn(usize) -> i32 + 'a {
        let weights = &self.ordering[board.first_move_row()..][..MOVE_ROWS / 2];
        move |cell| {
            board
                .move_rows(cell)
                .iter()
                .map(|&row| i32::from(weights[row]))
                .sum()
        }
    }

    /// Appends each choice as its rank times `CELLS` plus its cell. The ranks are the policy head's, if there is one.
    pub(super) fn rank_choices(&self, sums: &mut Sums, board: &Board, keys: &mut Vec<i32>) {
        let first = keys.len();
        board.each_choice(|cell| keys.push(cell as i32));
        let keys = &mut keys[first..];
        match self.by_code {
            ByCode::Net {
                ref shapes,
                ref net,
            } if net.has_policy() => {
                with_cpu!(cpu => self.add_logits(cpu, (shapes, net), sums, board, keys))
            }
            ByCode::Net { .. } | ByCode::Tables { .. } | ByCode::LineTables(_) => {
                let ranks = self.ranks(board);
                keys.iter_mut()
                    .for_each(|key| *key += CELLS as i32 * ranks(*key as usize));
            }
        }
    }

    /// Ranks the cells in `keys` by the policy head.
    #[inline(always)]
    fn add_logits<K: NetKernel>(
        &self,
        kernel: K,
        (shapes, net): (&NetShapes, &Inference),
        sums: &mut Sums,
        board: &Board,
        keys: &mut [i32],
    ) {
        let slots = &threat_slots(board)[..1 + (board.mover & 1)];
        let first_row = board.first_move_row();
        let accumulator = sums.accumulator(shapes, &self.features, board);
        let head = net.policy(kernel, moment(board), accumulator, slots);
        let head = head.as_ref().expect("the net has a policy head");
        let points = &sums.points[board.mover & 1];
        for key in keys {
            let cell = *key as usize;
            let [a, b, c] = board.move_rows(cell);
            let rows = [
                (first_row + a) as u32,
                (first_row + b) as u32,
                (first_row + c) as u32,
            ];
            let mut logit = head.logit(kernel, &rows);
            if let NetShapes::Lines(ref shapes) = *shapes {
                logit += head.of_point(
                    kernel,
                    points.of_cell(shapes, cell).iter().map(|group| &group.0),
                );
            }
            *key += CELLS as i32 * logit;
        }
    }
}

/// The cell and the rank in a key of [`Unpacked::rank_choices`].
#[inline(always)]
pub(super) fn cell_and_rank(key: i32) -> (usize, i32) {
    (key as usize % CELLS, key >> CELLS.ilog2())
}

impl Evaluator<Gomoku> for GomokuEvaluator {
    fn evaluate(&self, position: &Position) -> f32 {
        if let Some(score) = self.0.features.game.result(position) {
            return score as f32;
        }
        let board = self.0.features.board(position);
        let mut sums = self.0.sums_in(&[board.mover], &board);
        self.0.score(&mut sums, &board) as f32 / POINT as f32
    }

    /// The moves share one board, which is several times quicker.
    fn evaluate_moves(
        &self,
        game: &Gomoku,
        position: &Position,
        moves: &[Point],
    ) -> Vec<Option<f32>> {
        let model = &*self.0;
        let mut board = model.features.board(position);
        let mut sums = model.sums_in(&[1 - board.mover], &board);
        let evaluate = |&played: &Point| {
            if let Some(score) = game.result(&game.play(position, played)?) {
                return Some(score as f32);
            }
            board.play(cell_of(played));
            let score = model.score(&mut sums, &board);
            board.take_back();
            sums.retreat(&board);
            Some(score as f32 / POINT as f32)
        };
        moves.iter().map(evaluate).collect()
    }

    fn policy(&self, position: &Position) -> Vec<(Point, f32)> {
        let board = self.0.features.board(position);
        let mut keys = Vec::new();
        if self.0.features.game.result(position).is_none() {
            let mut sums = self.0.sums_in(&[board.mover], &board);
            self.0.rank_choices(&mut sums, &board, &mut keys);
        }
        let choices = keys.into_iter().map(cell_and_rank);
        choices
            .map(|(cell, rank)| (point_of(cell), rank as f32 / Weights::ORDERING_STEPS as f32))
            .collect()
    }
}
