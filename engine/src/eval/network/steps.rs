//! Any plan's operations in 16-bit integers, with each tensor laid out for its kernel.

use super::embeddings::Embeddings;
use super::kernel::{GROUP, Group, LANES, Lanes, NetKernel, Tile, add, saturate, unpack};
use super::plan::{
    ACTIVATION_BITS, Affine, By, MAX_UNITS, MAX_WIDTH, Moment, Op, SCORE_SHIFT, WEIGHT_BITS,
};
use super::tensors::Network;
use std::ops::Range;

/// Most nets need no more room than this, and clearing the full room would take a tenth of their time.
const NARROW: usize = 128;

/// The outputs of a dense layer.
pub(super) type Units = [Lanes; MAX_UNITS / LANES];

/// What a position puts into the embeddings.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) moment: Moment,
    /// The sums of some of its features already, or nothing.
    pub(super) accumulator: &'a [Group],
    /// The other features, which count once each. Where embeddings are pooled, they are a region of their own.
    pub(super) slots: &'a [u32],
}

/// The copies of a tensor. Those by phase are looked up by stage.
struct Copies<T> {
    copies: Vec<T>,
    is_by_ply: bool,
}

impl<T> Copies<T> {
    fn new<F: Fn(usize) -> T>(network: &Network, tensor: usize, lay_out: F) -> Copies<T> {
        let by = network.plan().tensors[tensor].by;
        Copies {
            copies: (0..network.plan().dimensions.copies(by))
                .map(lay_out)
                .collect(),
            is_by_ply: by == By::Ply,
        }
    }

    #[inline(always)]
    fn at(&self, moment: Moment) -> &T {
        &self.copies[(if self.is_by_ply {
            moment.ply
        } else {
            moment.stage
        })
        .min(self.copies.len() - 1)]
    }
}

fn vectors<const N: usize>(network: &Network, tensor: usize) -> Copies<Vec<[i16; N]>> {
    let numbers = network.tensors()[tensor].shorts();
    let size = network.plan().tensors[tensor].size();
    Copies::new(network, tensor, |copy| {
        numbers[copy * size..][..size].as_chunks().0.to_vec()
    })
}

/// The weights and the bias of `LANES` units.
struct Block {
    tiles: Vec<Tile>,
    bias: [i32; LANES],
}

fn blocks(network: &Network, affine: Affine) -> Copies<Vec<Block>> {
    let spec = &network.plan().tensors[affine.weights];
    let inputs = spec.shape[0];
    let units = spec.width();
    Copies::new(network, affine.weights, |copy| {
        let weights = &network.tensors()[affine.weights].shorts()[copy * spec.size()..];
        let biases = network.tensors()[affine.bias].words()[copy * units..][..units]
            .as_chunks()
            .0;
        let tiles = |unit: usize| {
            (0..inputs)
                .step_by(LANES)
                .map(|input| Tile::new(weights, units, input, unit))
                .collect()
        };
        biases
            .iter()
            .enumerate()
            .map(|(block, &bias)| Block {
                tiles: tiles(block * LANES),
                bias,
            })
            .collect()
    })
}

/// An [`Op`] with its numbers.
enum Step {
    Embed(Embed),
    /// With its groups in the accumulator.
    Districts {
        groups: Range<usize>,
        shift: u32,
    },
    Clamp {
        low: i16,
        high: i16,
    },
    Scale(Copies<Vec<Lanes>>),
    Product {
        offset: usize,
    },
    Dense(Copies<Vec<Block>>),
    Dot(Copies<Vec<Lanes>>),
    Context(Copies<Vec<Block>>),
    Score {
        bias: Copies<i32>,
        factor: i64,
    },
}

struct Embed {
    /// For each stage, its table.
    tables: Vec<usize>,
    bias: Copies<Vec<Group>>,
    shift: u32,
    pooled: bool,
    /// Its first group in the accumulator.
    first: usize,
}

pub(super) struct Steps {
    steps: Vec<Step>,
    tables: Vec<Embeddings>,
    is_narrow: bool,
    /// The place among the embeddings of those that are pooled by district, and the threshold.
    pub(super) districts: Option<(usize, i16)>,
}

impl Steps {
    pub(super) fn new(network: &Network, row_of: &[u32]) -> Steps {
        let plan = network.plan();
        let mut steps = Steps {
            steps: Vec::new(),
            tables: Vec::new(),
            is_narrow: true,
            districts: plan.districts().map(|(tensor, threshold)| {
                let earlier = plan.embeddings().take_while(|&other| other != tensor);
                (earlier.count(), saturate(threshold))
            }),
        };
        let mut width = 0;
        let mut embedded = 0;
        for &op in &plan.ops {
            let step = match op {
                Op::Embed {
                    embeddings,
                    bias,
                    shift,
                    pooled,
                } => {
                    let spec = &plan.tensors[embeddings];
                    let first_table = steps.tables.len();
                    let copies = network.tensors()[embeddings]
                        .bytes()
                        .chunks_exact(spec.size());
                    steps
                        .tables
                        .extend(copies.map(|copy| Embeddings::new(copy, spec.width(), row_of)));
                    let table = |stage| {
                        first_table + plan.dimensions.copy(spec.by, Moment { stage, ply: 0 })
                    };
                    let tables = (0..plan.dimensions.stages).map(table).collect();
                    let first = embedded / GROUP;
                    embedded += spec.width();
                    Step::Embed(Embed {
                        tables,
                        bias: vectors(network, bias),
                        shift,
                        pooled,
                        first,
                    })
                }
                Op::Districts {
                    embeddings, shift, ..
                } => Step::Districts {
                    groups: embedded / GROUP..(embedded + plan.tensors[embeddings].width()) / GROUP,
                    shift,
                },
                Op::Clamp { low, high } => Step::Clamp {
                    low: saturate(low),
                    high: saturate(high),
                },
                Op::Scale { factors } => Step::Scale(vectors(network, factors)),
                Op::Product { offset } => Step::Product {
                    offset: offset / LANES,
                },
                Op::Dense(affine) => Step::Dense(blocks(network, affine)),
                Op::Dot { weights } => Step::Dot(vectors(network, weights)),
                Op::Policy { context, .. } => Step::Context(blocks(network, context)),
                Op::Score { bias, factor } => {
                    let bias = Copies::new(network, bias, |copy| network.tensors()[bias].get(copy));
                    Step::Score {
                        bias,
                        factor: factor.into(),
                    }
                }
            };
            steps.steps.push(step);
            width = plan.width_after(op, width);
            steps.is_narrow &= width <= NARROW;
        }
        steps
    }

    /// The tables whose sums make up a stage's accumulator, and whether each is pooled.
    pub(super) fn tables(&self, stage: usize) -> impl Iterator<Item = (&Embeddings, bool)> {
        self.steps.iter().filter_map(move |step| match *step {
            Step::Embed(ref embed) => Some((&self.tables[embed.tables[stage]], embed.pooled)),
            _ => None,
        })
    }

    /// The score. Given a place for the policy head's `context`, it fills that in instead. It stays out of line, so
    /// that it is compiled once for each instruction set and not into every search.
    #[inline(never)]
    pub(super) fn run<K: NetKernel>(
        &self,
        kernel: K,
        input: &Input,
        context: Option<&mut Units>,
    ) -> i32 {
        if self.is_narrow {
            kernel.run(
                #[inline(always)]
                || self.run_in(kernel, input, &mut [[0; LANES]; NARROW / LANES], context),
            )
        } else {
            kernel.run(
                #[inline(always)]
                || self.run_in(kernel, input, &mut [[0; LANES]; MAX_WIDTH / LANES], context),
            )
        }
    }

    #[inline(always)]
    fn run_in<K: NetKernel>(
        &self,
        kernel: K,
        input: &Input,
        room: &mut [Lanes],
        context: Option<&mut Units>,
    ) -> i32 {
        let mut length = 0;
        let mut total = 0i32;
        for step in &self.steps {
            let vector = &mut room[..length];
            match *step {
                Step::Embed(ref embed) => {
                    let table = &self.tables[embed.tables[input.moment.stage]];
                    embed.append(
                        kernel,
                        table,
                        input,
                        room[length..].as_flattened_mut().as_chunks_mut().0,
                    );
                    length += table.groups * GROUP / LANES;
                }
                Step::Districts { ref groups, shift } => {
                    let out = room[length..].as_flattened_mut().as_chunks_mut().0;
                    for (out, group) in out.iter_mut().zip(groups.clone()) {
                        *out = shifted(
                            input.accumulator.get(group).copied().unwrap_or_default(),
                            shift,
                        );
                    }
                    length += groups.len() * GROUP / LANES;
                }
                Step::Clamp { low, high } => {
                    for lanes in vector {
                        *lanes = clamp(*lanes, low, high);
                    }
                }
                Step::Scale(ref factors) => {
                    for (lanes, factors) in vector.iter_mut().zip(factors.at(input.moment)) {
                        *lanes = kernel.multiply::<{ WEIGHT_BITS as i32 }>(lanes, factors);
                    }
                }
                Step::Product { offset } => {
                    length -= offset;
                    for index in 0..length {
                        vector[index] = kernel.multiply::<{ ACTIVATION_BITS as i32 }>(
                            &vector[index],
                            &vector[index + offset],
                        );
                    }
                }
                Step::Dense(ref blocks) => {
                    let blocks = blocks.at(input.moment);
                    let mut units = Units::default();
                    dense(kernel, blocks, vector, &mut units);
                    // Copying all of them takes a few stores, where a counted copy takes a call.
                    room[..units.len()].copy_from_slice(&units);
                    length = blocks.len();
                }
                Step::Dot(ref weights) => {
                    total = total.wrapping_add(kernel.dot(vector, weights.at(input.moment)))
                }
                Step::Context(ref blocks) => {
                    if let Some(context) = context {
                        dense(kernel, blocks.at(input.moment), vector, context);
                        break;
                    }
                }
                Step::Score { ref bias, factor } => {
                    return (((i64::from(total) * factor) >> SCORE_SHIFT) as i32)
                        .wrapping_add(*bias.at(input.moment));
                }
            }
        }
        0
    }
}

#[inline(always)]
fn clamp<const N: usize>(mut numbers: [i16; N], low: i16, high: i16) -> [i16; N] {
    for number in &mut numbers {
        *number = (*number).max(low).min(high);
    }
    numbers
}

/// From an accumulator to the vector.
#[inline(always)]
fn shifted(sums: Group, shift: u32) -> Group {
    let mut numbers = clamp(sums, i16::MIN >> shift, i16::MAX >> shift);
    for number in &mut numbers {
        *number = number.wrapping_mul(1 << shift);
    }
    numbers
}

#[inline(always)]
fn dense<K: NetKernel>(kernel: K, blocks: &[Block], inputs: &[Lanes], units: &mut Units) {
    for (units, block) in units.iter_mut().zip(blocks) {
        *units = kernel.affine(inputs, &block.tiles, &block.bias);
    }
}

impl Embed {
    #[inline(always)]
    fn append<K: NetKernel>(
        &self,
        kernel: K,
        table: &Embeddings,
        input: &Input,
        out: &mut [Group],
    ) {
        // As many groups at once as the registers hold, so that an embedding's cache lines are fetched together.
        let mut group = 0;
        while group < table.groups {
            group += match table.groups - group {
                1 => self.sum::<K, 1>(kernel, table, input, group, out),
                2 | 3 => self.sum::<K, 2>(kernel, table, input, group, out),
                _ => self.sum::<K, 4>(kernel, table, input, group, out),
            };
        }
    }

    /// Fills in `N` groups from `first` on, and returns `N`.
    #[inline(always)]
    fn sum<K: NetKernel, const N: usize>(
        &self,
        kernel: K,
        table: &Embeddings,
        input: &Input,
        first: usize,
        out: &mut [Group],
    ) -> usize {
        let all_sums = kernel.sum_rows::<N>(&table.packed()[first..], table.groups, input.slots);
        let bias = self.bias.at(input.moment);
        for (group, sums) in (first..).zip(&all_sums) {
            let mut known = input
                .accumulator
                .get(self.first + group)
                .copied()
                .unwrap_or_default();
            let mut own = unpack(Group::default(), sums, input.slots.len());
            if self.pooled {
                known = clamp(known, 0, i16::MAX);
                own = clamp(own, 0, i16::MAX);
            }
            out[group] = shifted(add(add(known, &own), &bias[group]), self.shift);
        }
        N
    }
}
