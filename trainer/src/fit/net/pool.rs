//! Pooling by region: a ReLU on each region's sum of embeddings, and then the sum over the regions. Where points are
//! regions, the districts and the policy head read them too.

use super::pass::{Activations, LANES, add_scaled, dot};
use evalsmith_engine::network::{Op, Plan};
use evalsmith_engine::{Extracted, Lessons, vectorised};
use std::ops::Range;

/// The regions of one sample in one district.
struct District {
    sample: usize,
    regions: Range<usize>,
    /// Whether it is a part of the board.
    is_placed: bool,
}

pub(super) struct Pool {
    width: usize,
    /// What the sums over the regions are multiplied by.
    pub(super) factor: f32,
    /// That of the layer `districts`, if it reads these embeddings.
    threshold: Option<f32>,
    /// By region: the sums, and after `backward` the gradients in them.
    pub(super) regions: Vec<f32>,
    districts: Vec<District>,
    /// By district, the sums of its regions.
    gathered: Vec<f32>,
    /// By region, the gradient in the logit of the move on it.
    pub(super) to_logits: Vec<f32>,
}

type Lanes = [f32; LANES];

#[inline(always)]
fn lanes(numbers: &[f32]) -> &[Lanes] {
    numbers.as_chunks().0
}

#[inline(always)]
fn lanes_mut(numbers: &mut [f32]) -> &mut [Lanes] {
    numbers.as_chunks_mut().0
}

/// What each number has beyond the threshold, or 0.
#[inline(always)]
fn beyond(mut numbers: Lanes, threshold: f32) -> Lanes {
    for number in &mut numbers {
        *number = if *number > threshold {
            *number - threshold
        } else {
            0.0
        };
    }
    numbers
}

/// The gradients where the numbers are beyond the threshold, and 0 elsewhere.
#[inline(always)]
fn gated(mut gradients: Lanes, numbers: &Lanes, threshold: f32) -> Lanes {
    for (gradient, &number) in gradients.iter_mut().zip(numbers) {
        *gradient = if number > threshold { *gradient } else { 0.0 };
    }
    gradients
}

impl Pool {
    /// That of these embeddings, if they are pooled.
    pub(super) fn new(plan: &Plan, tensor: usize) -> Option<Pool> {
        let bias = plan.ops.iter().find_map(|op| match *op {
            Op::Embed {
                embeddings,
                bias,
                pooled: true,
                ..
            } if embeddings == tensor => Some(bias),
            _ => None,
        })?;
        let spec = &plan.tensors[tensor];
        let districts = plan.districts().filter(|districts| districts.0 == tensor);
        Some(Pool {
            width: spec.width(),
            factor: spec.scale / plan.tensors[bias].scale,
            threshold: districts.map(|districts| districts.1 as f32 / spec.scale),
            regions: Vec::new(),
            districts: Vec::new(),
            gathered: Vec::new(),
            to_logits: Vec::new(),
        })
    }

    /// The place for the sums of these features: a line for each run, or if there is none, for each sample.
    pub(super) fn room(&mut self, lessons: &Lessons) -> &mut [f32] {
        if lessons.runs.is_empty() {
            self.room_for((0..lessons.columns.positions).map(|sample| (sample, 0)))
        } else {
            self.room_for(lessons.runs.iter().map(|run| (run.position, run.region)))
        }
    }

    /// The same, given the sample and the number of each region.
    pub(super) fn room_for(&mut self, regions: impl Iterator<Item = (usize, usize)>) -> &mut [f32] {
        self.districts.clear();
        let mut current = None;
        let mut count = 0;
        for (sample, region) in regions {
            let district = region / usize::from(Extracted::DISTRICT);
            if current.replace((sample, district)) != Some((sample, district)) {
                self.districts.push(District {
                    sample,
                    regions: count..count,
                    is_placed: district > 0,
                });
            }
            count += 1;
            self.districts
                .last_mut()
                .expect("there is a district")
                .regions
                .end = count;
        }
        self.gathered.resize(self.districts.len() * self.width, 0.0);
        self.to_logits.clear();
        self.to_logits.resize(count, 0.0);
        self.regions.resize(count * self.width, 0.0);
        &mut self.regions
    }

    /// Fills in the values of `pooled`, and those of `excess` if the layer `districts` reads these embeddings.
    pub(super) fn forward(&mut self, pooled: &mut Activations, excess: &mut Activations) {
        vectorised(
            #[inline(always)]
            || self.forward_inline(pooled, excess),
        );
    }

    #[inline(always)]
    fn forward_inline(&mut self, pooled: &mut Activations, excess: &mut Activations) {
        let parts = self.width / LANES;
        pooled.values.fill(0.0);
        if self.threshold.is_some() {
            excess.values.fill(0.0);
        }
        let regions = lanes(&self.regions);
        for (index, district) in self.districts.iter().enumerate() {
            for part in 0..parts {
                let mut sum = [0.0; LANES];
                for region in district.regions.clone() {
                    add_scaled(&mut sum, 1.0, &beyond(regions[region * parts + part], 0.0));
                }
                lanes_mut(&mut self.gathered)[index * parts + part] = sum;
                let place = district.sample * parts + part;
                add_scaled(&mut lanes_mut(&mut pooled.values)[place], self.factor, &sum);
                if let Some(threshold) = self.threshold.filter(|_| district.is_placed) {
                    add_scaled(
                        &mut lanes_mut(&mut excess.values)[place],
                        self.factor,
                        &beyond(sum, threshold),
                    );
                }
            }
        }
    }

    /// What a region adds to the logit of the move on it, given the end of the policy head's context.
    #[inline(always)]
    pub(super) fn share(&self, region: usize, context: &[f32]) -> f32 {
        let sums = lanes(&self.regions[region * self.width..][..self.width]);
        let mut share = 0.0;
        for (&sums, context) in sums.iter().zip(lanes(context)) {
            share += dot(&beyond(sums, 0.0), context);
        }
        share
    }

    /// Notes the gradient in such a share, and adds to that in the end of the context.
    #[inline(always)]
    pub(super) fn credit(&mut self, region: usize, gradient: f32, to_context: &mut [f32]) {
        self.to_logits[region] += gradient;
        let sums = lanes(&self.regions[region * self.width..][..self.width]);
        for (&sums, to_context) in sums.iter().zip(lanes_mut(to_context)) {
            add_scaled(to_context, gradient, &beyond(sums, 0.0));
        }
    }

    /// `context` is the policy head's, if that reads these embeddings.
    pub(super) fn backward(
        &mut self,
        pooled: &Activations,
        excess: &Activations,
        context: Option<&Activations>,
    ) {
        vectorised(
            #[inline(always)]
            || self.backward_inline(pooled, excess, context),
        );
    }

    #[inline(always)]
    fn backward_inline(
        &mut self,
        pooled: &Activations,
        excess: &Activations,
        context: Option<&Activations>,
    ) {
        let parts = self.width / LANES;
        let regions = lanes_mut(&mut self.regions);
        for (index, district) in self.districts.iter().enumerate() {
            for part in 0..parts {
                let place = district.sample * parts + part;
                let mut shared = [0.0; LANES];
                add_scaled(&mut shared, self.factor, &lanes(&pooled.gradients)[place]);
                if let Some(threshold) = self.threshold.filter(|_| district.is_placed) {
                    let sum = &lanes(&self.gathered)[index * parts + part];
                    add_scaled(
                        &mut shared,
                        self.factor,
                        &gated(lanes(&excess.gradients)[place], sum, threshold),
                    );
                }
                let of_context = context.map_or([0.0; LANES], |context| {
                    let end = (district.sample + 1) * context.width / LANES;
                    lanes(&context.values)[end - parts + part]
                });
                for region in district.regions.clone() {
                    let mut gradients = shared;
                    add_scaled(&mut gradients, self.to_logits[region], &of_context);
                    let sums = &mut regions[region * parts + part];
                    *sums = gated(gradients, sums, 0.0);
                }
            }
        }
    }
}
