//! The small net in integers: sum a vector for each feature, ReLU, one hidden layer, ReLU, one output.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod kernel;

pub(crate) use self::kernel::NetKernel;
use self::kernel::{GROUP, Head, Twins, UNITS, activate, twins};
use crate::Error;

/// Sums of rows that are handled at once.
pub(crate) type Group = [i16; GROUP];

/// A quantised net. The rows serve every stage; the layers above them are by stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Net {
    /// The length of a row.
    pub width: usize,
    /// The number of hidden units.
    pub hidden: usize,
    /// The rows, end to end.
    pub rows: Vec<i8>,
    /// The layers of each stage.
    pub stages: Vec<NetStage>,
}

/// The layers of one stage.
#[derive(Clone, Debug, PartialEq)]
pub struct NetStage {
    /// Added to the sum of the rows.
    pub sum_bias: Vec<i16>,
    /// For each input in turn, its weight in each hidden unit.
    pub hidden_weights: Vec<i16>,
    /// Added to the hidden units before [`Net::HIDDEN_SHIFT`].
    pub hidden_bias: Vec<i32>,
    /// The weight of each hidden unit in the output.
    pub output_weights: Vec<i32>,
    /// Added to the output after [`Net::OUTPUT_SHIFT`].
    pub output_bias: i32,
}

impl Net {
    /// The bits by which a hidden unit is shifted right.
    pub const HIDDEN_SHIFT: u32 = 8;
    /// The bits by which the output is shifted right.
    pub const OUTPUT_SHIFT: u32 = 16;
    /// How many steps of the shifted output make one point of score.
    pub const OUTPUT_STEPS: i32 = 128;
    pub(crate) const MAX_WIDTH: usize = 256;
    const MAX_HIDDEN: usize = 64;

    /// Refuses sizes that inference does not support.
    #[doc(hidden)]
    pub fn check_sizes(width: usize, hidden: usize) -> Result<(), Error> {
        for &(name, size, step, most) in
            &[("width", width, GROUP, Net::MAX_WIDTH), ("hidden", hidden, UNITS, Net::MAX_HIDDEN)]
        {
            if size == 0 || size % step != 0 || size > most {
                return Err(Error::new(format!(
                    "the net's {name} is {size}; it must be a multiple of {step}, up to {most}"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn fits(&self, rows: usize, stages: usize) -> bool {
        let stage_fits = |stage: &NetStage| {
            stage.sum_bias.len() == self.width
                && stage.hidden_weights.len() == self.width * self.hidden
                && stage.hidden_bias.len() == self.hidden
                && stage.output_weights.len() == self.hidden
        };
        self.rows.len() == rows * self.width && self.stages.len() == stages && self.stages.iter().all(stage_fits)
    }
}

/// A net laid out for inference, with a row for each of the game's slots.
pub(crate) struct Inference {
    /// The rows start at `first`, on a cache line.
    numbers: Vec<i16>,
    first: usize,
    /// The groups of a row.
    groups: usize,
    heads: Vec<Head>,
}

impl Inference {
    /// `row_of` gives each slot's row; a slot whose row does not exist is all zeros.
    pub(crate) fn new(net: &Net, row_of: &[u32]) -> Inference {
        const LINE: usize = 64;
        let mut numbers: Vec<i16> = Vec::with_capacity(row_of.len() * net.width / 2 + LINE);
        crate::prefer_huge_pages(&mut numbers);
        let first = numbers.as_ptr().align_offset(LINE).min(LINE);
        numbers.resize(first, 0);
        let zeros = vec![0; net.width];
        for &row in row_of {
            let row = net.rows.chunks_exact(net.width).nth(row as usize).unwrap_or(&zeros);
            row.as_chunks().0.iter().for_each(|group| numbers.extend_from_slice(&twins(group)));
        }
        let heads = net.stages.iter().map(|stage| Head::new(stage, net.hidden)).collect();
        Inference { numbers, first, groups: net.width / GROUP, heads }
    }

    #[inline(always)]
    fn rows(&self) -> &[Twins] {
        self.numbers[self.first..].as_chunks().0
    }

    /// The score, in [`Net::OUTPUT_STEPS`].
    #[inline(always)]
    pub(crate) fn score<K: NetKernel>(&self, kernel: K, stage: usize, slots: &[u32]) -> i32 {
        let (head, rows) = (&self.heads[stage], self.rows());
        let mut hidden = head.hidden_bias;
        let mut group = 0;
        // Two groups are one cache line of each row.
        while group + 2 <= self.groups {
            let sums = kernel.sum_rows::<2>(&rows[group..], self.groups, slots);
            for (group, sums) in (group..).zip(&sums) {
                head.feed(kernel, group, &activate(head.sum_bias[group], sums, slots.len()), &mut hidden);
            }
            group += 2;
        }
        if group < self.groups {
            let [sums] = kernel.sum_rows(&rows[group..], self.groups, slots);
            head.feed(kernel, group, &activate(head.sum_bias[group], &sums, slots.len()), &mut hidden);
        }
        head.output(&hidden)
    }

    /// The score when `sums` has some of the rows added up already.
    #[inline(always)]
    pub(crate) fn score_onto<K: NetKernel>(&self, kernel: K, stage: usize, sums: &[Group], slots: &[u32]) -> i32 {
        let head = &self.heads[stage];
        let mut hidden = head.hidden_bias;
        for (group, (bias, sums)) in head.sum_bias.iter().zip(sums).enumerate() {
            let mut start = *bias;
            start.iter_mut().zip(sums).for_each(|(start, &sum)| *start = start.wrapping_add(sum));
            let [more] = kernel.sum_rows(&self.rows()[group..], self.groups, slots);
            head.feed(kernel, group, &activate(start, &more, slots.len()), &mut hidden);
        }
        head.output(&hidden)
    }
}
