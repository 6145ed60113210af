//! The policy head's embeddings of moves, and its loss: the cross-entropy of the move that was played.

use super::adam::{AdamSettings, Bank};
use super::pass::{Activations, LANES, add_scaled, dot};
use super::pool::Pool;
use crate::fit::loss::softmax;
use evalsmith_engine::{Lessons, ListedDecision, vectorised};

/// Logits have to travel much further than the weights of a dense layer.
const LEARNING_RATE_FACTOR: f32 = 10.0;

/// The gradient in one row's share of the logits of one decision.
pub(super) struct MoveGradient {
    /// Its sample's place in the chunk.
    sample: u32,
    row: u32,
    gradient: f32,
}

pub(super) struct Moves {
    width: usize,
    /// That of a context, which may go on for the move's point.
    context_width: usize,
    /// Each row's embedding, and after it the row's bias.
    pub(super) bank: Bank,
    /// Room for the gradient in the bank.
    gradient: Vec<f32>,
}

/// What `differentiate` works in. Moves share most of their rows, so it takes each row of a decision once.
#[derive(Default)]
pub(super) struct Room {
    /// For each row, its place in `rows`, or `UNSEEN`.
    places: Vec<u32>,
    rows: Vec<u32>,
    /// For each of those, its share of a logit, and later the gradient in that.
    shares: Vec<f32>,
    /// The places of each alternative's rows.
    alternatives: Vec<[u32; 3]>,
    chances: Vec<f32>,
}

const UNSEEN: u32 = u32::MAX;

impl Room {
    /// Fills `rows` and `alternatives`. Which rows are new cannot be predicted, so it has no branch on that.
    #[inline(always)]
    fn list(&mut self, alternatives: &[[u32; 3]]) {
        self.alternatives.clear();
        self.alternatives.extend_from_slice(alternatives);
        self.rows.resize(3 * alternatives.len(), 0);
        let places = &mut self.places[..];
        let rows = &mut self.rows[..];
        let mut count = 0;
        for row in self.alternatives.as_flattened_mut() {
            let place = &mut places[*row as usize];
            rows[count as usize] = *row;
            let known = *place;
            *place = known.min(count);
            *row = *place;
            count += u32::from(known == UNSEEN);
        }
        for &row in &rows[..count as usize] {
            places[row as usize] = UNSEEN;
        }
        self.rows.truncate(count as usize);
    }
}

impl Moves {
    pub(super) fn zeros(rows: usize, width: usize, context_width: usize) -> Moves {
        Moves {
            width,
            context_width,
            bank: Bank::new(vec![0.0; rows * (width + 1)]),
            gradient: Vec::new(),
        }
    }

    /// Each row's embedding and bias.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&[f32], f32)> {
        self.bank
            .values
            .chunks_exact(self.width + 1)
            .map(|row| (&row[..self.width], row[self.width]))
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &[f32] {
        &self.bank.values[row as usize * (self.width + 1)..][..self.width + 1]
    }

    /// A row's share of a logit.
    #[inline(always)]
    pub(super) fn share(&self, context: &[f32], row: u32) -> f32 {
        dot(self.row(row), context) + self.row(row)[self.width]
    }

    pub(super) fn room(&self) -> Room {
        Room {
            places: vec![UNSEEN; self.bank.values.len() / (self.width + 1)],
            ..Room::default()
        }
    }

    /// Adds the gradients of one decision's loss, times `weight`, to those of the context and to `out`.
    /// `pool` has the sums of the points, if the head reads them.
    pub(super) fn differentiate(
        &self,
        (lessons, decision, weight): (&Lessons, &ListedDecision, f32),
        contexts: &mut Activations,
        mut pool: Option<&mut Pool>,
        room: &mut Room,
        out: &mut Vec<MoveGradient>,
    ) {
        let line =
            decision.position * self.context_width..(decision.position + 1) * self.context_width;
        let (context, for_points) = contexts.values[line.clone()].split_at(self.width);
        let (to_context, to_points) = contexts.gradients[line].split_at_mut(self.width);
        let points = lessons
            .points
            .get(decision.alternatives.clone())
            .unwrap_or_default();
        vectorised(
            #[inline(always)]
            || {
                room.list(&lessons.alternatives[decision.alternatives.clone()]);
                room.shares.resize(room.rows.len(), 0.0);
                room.chances.resize(room.alternatives.len(), 0.0);
                let shares = &mut room.shares[..];
                self.find_shares(context, &room.rows, shares);
                for (logit, &[a, b, c]) in room.chances.iter_mut().zip(&room.alternatives) {
                    *logit = shares[a as usize] + shares[b as usize] + shares[c as usize];
                }
                if let Some(pool) = &pool {
                    for (logit, point) in room.chances.iter_mut().zip(points) {
                        if let Some(point) = *point {
                            *logit += pool.share(point as usize, for_points);
                        }
                    }
                }
                softmax(&mut room.chances);
                shares.fill(0.0);
                let alternatives = room.alternatives.iter().zip(&room.chances);
                for (index, (places, chance)) in alternatives.enumerate() {
                    let gradient = weight * (f32::from(index == decision.chosen) - chance);
                    for &place in places {
                        shares[place as usize] += gradient;
                    }
                    if let (Some(pool), Some(&Some(point))) = (&mut pool, points.get(index)) {
                        pool.credit(point as usize, gradient, to_points);
                    }
                }
                self.add_rows(to_context, &room.rows, shares);
            },
        );
        let gradients = room.rows.iter().zip(&room.shares);
        out.extend(gradients.map(|(&row, &gradient)| MoveGradient {
            sample: decision.position as u32,
            row,
            gradient,
        }));
    }

    #[inline(always)]
    fn find_shares(&self, context: &[f32], rows: &[u32], shares: &mut [f32]) {
        // The usual width gets a loop of its own, with the context in registers.
        if let Ok(&context) = <&[f32; LANES]>::try_from(context) {
            let table = self.bank.values.as_chunks::<{ LANES + 1 }>().0;
            for (share, &row) in shares.iter_mut().zip(rows) {
                let row = &table[row as usize];
                *share = dot(row, &context) + row[LANES];
            }
        } else {
            for (share, &row) in shares.iter_mut().zip(rows) {
                *share = self.share(context, row);
            }
        }
    }

    /// Adds the embedding of each row, times its factor.
    #[inline(always)]
    fn add_rows(&self, sums: &mut [f32], rows: &[u32], factors: &[f32]) {
        for (part, sums) in sums.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut own = *sums;
            for (&row, &factor) in rows.iter().zip(factors) {
                add_scaled(&mut own, factor, &self.row(row)[part * LANES..][..LANES]);
            }
            *sums = own;
        }
    }

    /// The gradient in the bank, from each chunk's contexts and the gradients of its moves.
    pub(super) fn gradient<'a>(
        &mut self,
        chunks: impl Iterator<Item = (&'a [f32], &'a [MoveGradient])>,
    ) -> &[f32] {
        self.gradient.clear();
        self.gradient.resize(self.bank.values.len(), 0.0);
        let Moves {
            width,
            context_width,
            ..
        } = *self;
        for (contexts, moves) in chunks {
            let all_sums = &mut self.gradient[..];
            vectorised(
                #[inline(always)]
                || {
                    for own in moves {
                        let sums = &mut all_sums[own.row as usize * (width + 1)..][..width + 1];
                        let context = &contexts[own.sample as usize * context_width..][..width];
                        add_scaled(sums, own.gradient, context);
                        sums[width] += own.gradient;
                    }
                },
            );
        }
        &self.gradient
    }

    /// `weight` is that of a usual sample. A row that few samples have takes steps in proportion to their number.
    pub(super) fn step<'a>(
        &mut self,
        chunks: impl Iterator<Item = (&'a [f32], &'a [MoveGradient])>,
        weight: f32,
        dense: AdamSettings,
    ) {
        self.gradient(chunks);
        let settings = AdamSettings {
            learning_rate: LEARNING_RATE_FACTOR * dense.learning_rate,
            epsilon: weight * weight,
            ..dense
        };
        self.bank.step([&self.gradient[..]].into_iter(), settings);
    }
}
