//! A net laid out for play.

use super::embeddings::Embeddings;
use super::fused::{Fused, Fusion};
use super::kernel::{GROUP, Group, LANES, Lanes, NetKernel};
use super::plan::{MAX_WIDTH, Moment, Op, POLICY_SHIFT};
use super::steps::{Input, Steps, Units};
use super::tensors::Network;
use crate::Extracted;

/// A net with an embedding for each of a game's slots. Scores are in [`Weights::SCORE_STEPS`](crate::Weights::SCORE_STEPS).
pub(crate) struct Inference(Layout);

enum Layout {
    Fused {
        embeddings: Embeddings,
        stages: Vec<Fused>,
    },
    Steps {
        steps: Steps,
        moves: Option<Moves>,
    },
}

/// The embedding and the bias of each row of moves.
struct Moves {
    embeddings: Vec<Lanes>,
    bias: Vec<i16>,
    /// The length of an embedding.
    length: usize,
    /// That of [`Local`](super::Local).
    local_shift: u32,
}

/// The policy head's view of one position.
pub(crate) struct Policy<'a> {
    moves: &'a Moves,
    context: Units,
}

impl Policy<'_> {
    /// The logit of the move with these rows, in 128ths.
    #[inline(always)]
    pub(crate) fn logit<K: NetKernel>(&self, kernel: K, rows: &[u32; 3]) -> i32 {
        let Moves {
            ref embeddings,
            ref bias,
            length,
            ..
        } = *self.moves;
        let [a, b, c] = [rows[0] as usize, rows[1] as usize, rows[2] as usize];
        let mut products = 0i32;
        for (lanes, &context) in self.context[..length].iter().enumerate() {
            let at = |row: usize| embeddings[row * length + lanes];
            products = products.wrapping_add(kernel.dot(&[at(a), at(b), at(c)], &[context; 3]));
        }
        (products >> POLICY_SHIFT) + i32::from(bias[a]) + i32::from(bias[b]) + i32::from(bias[c])
    }

    /// What a move's point adds to its logit, given that point's sums of the layer `local`.
    #[inline(always)]
    pub(crate) fn of_point<'b, K: NetKernel, I: Iterator<Item = &'b Group>>(
        &self,
        kernel: K,
        sums: I,
    ) -> i32 {
        let contexts = self.context[self.moves.length..]
            .as_chunks::<{ GROUP / LANES }>()
            .0;
        let mut products = 0i32;
        for (sums, context) in sums.zip(contexts) {
            products = products.wrapping_add(kernel.dot(sums.as_chunks().0, context));
        }
        products >> self.moves.local_shift
    }
}

impl Inference {
    /// `row_of` gives each slot's row; a slot whose row does not exist is all zeros.
    pub(crate) fn new(network: &Network, row_of: &[u32]) -> Inference {
        let plan = network.plan();
        let Some(fusion) = Fusion::of(plan) else {
            return Inference::in_steps(network, row_of);
        };
        let by_row = network.tensors()[fusion.embeddings].bytes();
        Inference(Layout::Fused {
            embeddings: Embeddings::new(by_row, plan.tensors[fusion.embeddings].width(), row_of),
            stages: (0..plan.dimensions.stages)
                .map(|stage| Fused::new(network, fusion, stage))
                .collect(),
        })
    }

    /// One operation after another, which suits any net but a classic one.
    pub(super) fn in_steps(network: &Network, row_of: &[u32]) -> Inference {
        let moves = network.plan().ops.iter().find_map(|op| {
            let Op::Policy {
                embeddings,
                bias,
                local,
                ..
            } = *op
            else {
                return None;
            };
            let embeddings: Vec<Lanes> = network.tensors()[embeddings]
                .shorts()
                .as_chunks()
                .0
                .to_vec();
            let bias = network.tensors()[bias].shorts().to_vec();
            Some(Moves {
                length: embeddings.len() / bias.len(),
                embeddings,
                bias,
                local_shift: local.map_or(0, |local| local.shift),
            })
        });
        Inference(Layout::Steps {
            steps: Steps::new(network, row_of),
            moves,
        })
    }

    /// The score of a position with these slots.
    #[inline(always)]
    pub(crate) fn score<K: NetKernel>(&self, kernel: K, moment: Moment, slots: &[u32]) -> i32 {
        match self.0 {
            Layout::Fused {
                ref embeddings,
                ref stages,
            } => stages[moment.stage].score(kernel, embeddings, slots),
            Layout::Steps { ref steps, .. } => steps.run(
                kernel,
                &Input {
                    moment,
                    accumulator: &[],
                    slots,
                },
                None,
            ),
        }
    }

    /// Starts to load the embeddings of these slots, for a `score` that is soon to come.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slots: &[u32]) {
        let Layout::Fused { ref embeddings, .. } = self.0 else {
            return;
        };
        let rows = embeddings.packed();
        for &slot in slots {
            if let Some(row) = rows.get(slot as usize * embeddings.groups) {
                crate::prefetch(row);
            }
        }
    }

    /// The score when `accumulator` has some of the embeddings added up already.
    #[inline(always)]
    pub(crate) fn score_onto<K: NetKernel>(
        &self,
        kernel: K,
        moment: Moment,
        accumulator: &[Group],
        slots: &[u32],
    ) -> i32 {
        match self.0 {
            Layout::Fused {
                ref embeddings,
                ref stages,
            } => stages[moment.stage].score_onto(kernel, embeddings, accumulator, slots),
            Layout::Steps { ref steps, .. } => steps.run(
                kernel,
                &Input {
                    moment,
                    accumulator,
                    slots,
                },
                None,
            ),
        }
    }

    pub(crate) fn has_policy(&self) -> bool {
        matches!(self.0, Layout::Steps { moves: Some(_), .. })
    }

    /// The policy head's view of a position, if the net has one.
    pub(crate) fn policy<K: NetKernel>(
        &self,
        kernel: K,
        moment: Moment,
        accumulator: &[Group],
        slots: &[u32],
    ) -> Option<Policy<'_>> {
        let Layout::Steps {
            ref steps,
            moves: Some(ref moves),
        } = self.0
        else {
            return None;
        };
        let mut context = Units::default();
        steps.run(
            kernel,
            &Input {
                moment,
                accumulator,
                slots,
            },
            Some(&mut context),
        );
        Some(Policy { moves, context })
    }

    /// The accumulator of one position whose features have values. Its rows count as slots.
    #[inline(always)]
    pub(crate) fn accumulate(
        &self,
        stage: usize,
        features: &Extracted,
    ) -> [Group; MAX_WIDTH / GROUP] {
        let mut accumulator = [Group::default(); MAX_WIDTH / GROUP];
        let mut places = accumulator.iter_mut();
        let (own, others) = match self.0 {
            Layout::Fused { ref embeddings, .. } => (Some((embeddings, false)), None),
            Layout::Steps { ref steps, .. } => (None, Some(steps.tables(stage))),
        };
        for (table, pooled) in own.into_iter().chain(others.into_iter().flatten()) {
            for (group, place) in (0..table.groups).zip(&mut places) {
                *place = if pooled {
                    table.pool(group, features, |_| true)
                } else {
                    table.weigh(group, features, 0..features.rows.len())
                };
            }
        }
        if let Layout::Steps { ref steps, .. } = self.0 {
            let table = |(index, threshold)| Some((steps.tables(stage).nth(index)?.0, threshold));
            if let Some((table, threshold)) = steps.districts.and_then(table) {
                for (group, place) in (0..table.groups).zip(places) {
                    *place = table.pool_districts(group, features, threshold);
                }
            }
        }
        accumulator
    }
}
