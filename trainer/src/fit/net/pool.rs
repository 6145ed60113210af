//! Pooling by region: a ReLU on each region's sum of embeddings, and then the sum over the regions.

use super::pass::Activations;
use evalsmith_engine::{Lessons, vectorised};

pub(super) struct Pool {
    width: usize,
    /// By sample and region: the sums, and after `backward` the gradients in them.
    pub(super) regions: Vec<f32>,
}

impl Pool {
    pub(super) fn new(width: usize) -> Pool {
        Pool {
            width,
            regions: Vec::new(),
        }
    }

    /// The place for the sums of these features.
    pub(super) fn room(&mut self, lessons: &Lessons) -> &mut [f32] {
        let regions = lessons.runs.iter().map(|run| run.region).max().unwrap_or(0) + 1;
        self.regions
            .resize(lessons.columns.positions * regions * self.width, 0.0);
        &mut self.regions
    }

    /// Calls `visit` with each of a sample's regions, and that sample's line of `lines`.
    #[inline(always)]
    fn each(&mut self, lines: &mut [f32], visit: impl Fn(&mut f32, &mut f32)) {
        let length = self.regions.len() / lines.len() * self.width;
        vectorised(
            #[inline(always)]
            || {
                for (regions, line) in self
                    .regions
                    .chunks_exact_mut(length)
                    .zip(lines.chunks_exact_mut(self.width))
                {
                    for region in regions.chunks_exact_mut(self.width) {
                        region
                            .iter_mut()
                            .zip(line.iter_mut())
                            .for_each(|(own, number)| visit(own, number));
                    }
                }
            },
        );
    }

    pub(super) fn forward(&mut self, pooled: &mut Activations) {
        pooled.values.fill(0.0);
        self.each(&mut pooled.values, |sum, pooled| {
            *pooled += if *sum > 0.0 { *sum } else { 0.0 }
        });
    }

    pub(super) fn backward(&mut self, pooled: &mut Activations) {
        self.each(&mut pooled.gradients, |sum, gradient| {
            *sum = if *sum > 0.0 { *gradient } else { 0.0 }
        });
    }
}

#[test]
fn only_regions_above_zero_count_and_learn() {
    let mut pool = Pool {
        width: 2,
        regions: vec![1.0, -1.0, 2.0, 3.0, -4.0, 5.0, -6.0, -7.0],
    };
    let mut pooled = Activations {
        width: 2,
        values: vec![9.0; 4],
        gradients: vec![0.1, 0.2, 0.3, 0.4],
    };
    pool.forward(&mut pooled);
    pool.backward(&mut pooled);
    assert_eq!(pooled.values, [3.0, 3.0, 0.0, 5.0]);
    assert_eq!(pool.regions, [0.1, 0.0, 0.1, 0.2, 0.0, 0.4, 0.0, 0.0]);
}
