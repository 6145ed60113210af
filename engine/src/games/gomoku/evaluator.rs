//! Static evaluation from tables or a net, as sums that follow the board move by move.

use super::board::{Board, CELLS};
use super::choices::MOVE_ROWS;
use super::features::{ROWS, SIDE, THREATS, threat_row};
use super::{Gomoku, GomokuFeatures, Point, Position, hand};
use crate::eval::network::{Group, Inference, Moment, NetKernel};
use crate::eval::scorer::logit;
use crate::{Error, Evaluator, Features, Game, Net, Scale, Values, Weights};
use std::sync::Arc;

/// One point, in the fixed-point scores of the evaluation and the search.
pub(super) const POINT: i32 = Net::OUTPUT_STEPS;
/// An estimate stays a point short of a decided game.
pub(super) const MOST: i32 = (Scale::DECIDED - 1) * POINT;

/// Gomoku's static evaluation.
#[derive(Clone)]
pub struct GomokuEvaluator(pub(super) Arc<Unpacked>);

pub(super) struct Unpacked {
    pub(super) features: GomokuFeatures,
    pub(super) ordering: Vec<i16>,
    pub(super) parameters: Vec<(String, f64)>,
    by_code: ByCode,
}

/// Room for the codes that needs no range check.
const PADDED: usize = SIDE.next_power_of_two();

/// Two sums that were added up in one word.
#[inline(always)]
fn unpair(both: i64) -> [i32; 2] {
    [both as i32, ((both - i64::from(both as i32)) >> 32) as i32]
}

/// For each code, what it adds as the mover's and as the opponent's.
enum ByCode {
    Tables { shapes: Box<[i64; PADDED]>, threats: Vec<i32> },
    Net { shapes: Vec<Group>, groups: usize, net: Inference },
}

impl GomokuEvaluator {
    pub(super) fn new(game: &Gomoku, weights: &Weights) -> Result<GomokuEvaluator, Error> {
        let features = GomokuFeatures::new(game, &weights.shape)?;
        weights.check(ROWS)?;
        weights.check_moves(MOVE_ROWS)?;
        let by_code = match weights.values {
            Values::Tables(ref tables) => {
                let factor = |row: usize| i32::from(features.uses(row)) * POINT / tables.steps as i32;
                let weight = |row: usize| i32::from(tables.stages[0][row]) * factor(row);
                let pair = |code: usize| i64::from(weight(code)) + (i64::from(weight(SIDE + code)) << 32);
                let shapes = Box::new(std::array::from_fn(|code| if code < SIDE { pair(code) } else { 0 }));
                ByCode::Tables { shapes, threats: (THREATS..ROWS).map(weight).collect() }
            }
            ref net => {
                let network = net.network()?;
                let numbers = |row: usize| {
                    let factor = i16::from(features.uses(row));
                    network.embedding(0, row).map(move |number| factor * i16::from(number))
                };
                let shapes: Vec<i16> = (0..SIDE).flat_map(|code| numbers(code).chain(numbers(SIDE + code))).collect();
                let threats: Vec<u32> =
                    (THREATS..ROWS).map(|row| if features.uses(row) { row as u32 } else { u32::MAX }).collect();
                let shapes: Vec<Group> = shapes.as_chunks().0.to_vec();
                ByCode::Net { groups: shapes.len() / SIDE / 2, shapes, net: net.inference(&threats)? }
            }
        };
        let ordering = weights.ordering.clone().unwrap_or_else(hand::ordering);
        Ok(GomokuEvaluator(Arc::new(Unpacked { features, ordering, parameters: weights.parameters.clone(), by_code })))
    }
}

/// The accumulators: the sums over all points, as Black and as White sees them, for each position of the current line.
#[derive(Default)]
pub(super) struct Sums {
    tables: Vec<[i32; 2]>,
    net: Vec<Group>,
}

impl Sums {
    #[inline(always)]
    fn of_mover(&self, board: &Board, groups: usize) -> &[Group] {
        &self.net[self.net.len() - (2 - board.mover) * groups..][..groups]
    }
}

#[inline(always)]
fn moment(board: &Board) -> Moment {
    Moment { stage: 0, ply: board.stones }
}

/// Moves a net's accumulators for both colours from one code of `color` to another.
#[inline(always)]
fn exchange(sums: &mut [Group], shapes: &[Group], color: usize, old: usize, new: usize) {
    let both = sums.len();
    let (old, new) = (&shapes[old * both..][..both], &shapes[new * both..][..both]);
    for (group, (old, new)) in old.iter().zip(new).enumerate() {
        let turned = group + color * both / 2;
        let sum = &mut sums[if turned < both { turned } else { turned - both }];
        for (sum, (&old, &new)) in sum.iter_mut().zip(old.iter().zip(new)) {
            *sum = sum.wrapping_add(new).wrapping_sub(old);
        }
    }
}

impl Unpacked {
    /// The sums of a board that no move has been played on.
    pub(super) fn sums(&self, board: &Board) -> Sums {
        let mut sums = Sums::default();
        match self.by_code {
            ByCode::Tables { .. } => sums.tables.push([0; 2]),
            ByCode::Net { groups, .. } => sums.net.resize(2 * groups, Group::default()),
        }
        let cells = self.features.game.points().map(|point| ([0; 2], board.cells[super::board::cell_of(point)].codes));
        self.add(&mut sums, cells);
        sums
    }

    /// Applies changes of codes to the last sums. Code 0 adds nothing.
    #[inline(always)]
    fn add<I: Iterator<Item = ([u16; 2], [u16; 2])>>(&self, sums: &mut Sums, changes: I) {
        match self.by_code {
            ByCode::Tables { ref shapes, .. } => {
                let Some(last) = sums.tables.last_mut() else { return };
                let (mut black, mut white) = (0, 0);
                for (old, new) in changes {
                    black += shapes[usize::from(new[0]) % PADDED] - shapes[usize::from(old[0]) % PADDED];
                    white += shapes[usize::from(new[1]) % PADDED] - shapes[usize::from(old[1]) % PADDED];
                }
                let (black, white) = (unpair(black), unpair(white));
                *last = [last[0] + black[0] + white[1], last[1] + black[1] + white[0]];
            }
            ByCode::Net { ref shapes, groups, .. } => {
                let start = sums.net.len() - 2 * groups;
                let (last, mut changes) = (&mut sums.net[start..], changes);
                with_cpu!(_cpu => for (old, new) in &mut changes {
                    for color in (0..2).filter(|&color| old[color] != new[color]) {
                        exchange(last, shapes, color, old[color].into(), new[color].into());
                    }
                });
            }
        }
    }

    /// Follows the board's last move.
    #[inline]
    pub(super) fn advance(&self, sums: &mut Sums, board: &Board) {
        match self.by_code {
            ByCode::Tables { .. } => sums.tables.push(sums.tables[sums.tables.len() - 1]),
            ByCode::Net { groups, .. } => sums.net.extend_from_within(sums.net.len() - 2 * groups..),
        }
        let changes = board.last_changes().iter();
        self.add(sums, changes.map(|change| (change.was.codes, board.cells[usize::from(change.cell) % CELLS].codes)));
    }

    #[inline]
    pub(super) fn retreat(&self, sums: &mut Sums) {
        match self.by_code {
            ByCode::Tables { .. } => drop(sums.tables.pop()),
            ByCode::Net { groups, .. } => sums.net.truncate(sums.net.len() - 2 * groups),
        }
    }

    #[inline]
    pub(super) fn score(&self, sums: &Sums, board: &Board) -> i32 {
        match self.by_code {
            ByCode::Tables { .. } => self.score_with(crate::platform::cpu::Portable, sums, board),
            ByCode::Net { .. } => with_cpu!(cpu => self.score_with(cpu, sums, board)),
        }
    }

    #[inline(always)]
    pub(super) fn score_with<K: NetKernel>(&self, kernel: K, sums: &Sums, board: &Board) -> i32 {
        let threat = threat_row(board) - THREATS;
        let score = match self.by_code {
            ByCode::Tables { ref threats, .. } => sums.tables[sums.tables.len() - 1][board.mover & 1] + threats[threat],
            ByCode::Net { ref net, groups, .. } => {
                net.score_onto(kernel, moment(board), sums.of_mover(board, groups), &[threat as u32])
            }
        };
        score.clamp(-MOST, MOST)
    }

    /// Gives how likely the move on each cell is to be played, in [`Weights::ORDERING_STEPS`].
    #[inline(always)]
    pub(super) fn ranks<'a>(&'a self, board: &'a Board) -> impl Fn(usize) -> i32 + 'a {
        let weights = &self.ordering[board.first_move_row()..][..MOVE_ROWS / 2];
        move |cell| board.move_rows(cell).iter().map(|&row| i32::from(weights[row])).sum()
    }
}

impl Evaluator<Gomoku> for GomokuEvaluator {
    fn evaluate(&self, position: &Position) -> f32 {
        if let Some(score) = self.0.features.game.result(position) {
            return score as f32;
        }
        let board = self.0.features.board(position);
        self.0.score(&self.0.sums(&board), &board) as f32 / POINT as f32
    }

    fn policy(&self, position: &Position) -> Vec<(Point, f32)> {
        let (model, board) = (&*self.0, self.0.features.board(position));
        let (choices, sums) = (model.features.choices(position), model.sums(&board));
        let threat = [(threat_row(&board) - THREATS) as u32];
        with_cpu!(cpu => {
            let head = match model.by_code {
                ByCode::Tables { .. } => None,
                ByCode::Net { ref net, groups, .. } => net.policy(cpu, moment(&board), sums.of_mover(&board, groups), &threat),
            };
            choices.iter().map(|choice| (choice.0, logit(cpu, head.as_ref(), &model.ordering, &choice.1))).collect()
        })
    }
}
