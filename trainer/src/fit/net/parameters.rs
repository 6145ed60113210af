//! The tensors that are not read by row, in floating point.
//!
//! A tensor by ply is factorised: it is the sum of a part for the stage and a part for the ply. A ply with few samples
//! thus stays near its neighbours.

use super::adam::{AdamSettings, Bank, LIMIT};
use super::tasks::Task;
use evalsmith_engine::Random;
use evalsmith_engine::network::{By, Initial, Moment, Plan};
use std::ops::Range;

/// Where each tensor stands in a list that has one copy of each: first those by ply, then by stage, then the shared.
#[derive(Clone)]
pub(super) struct Places {
    /// Empty for a sparse tensor.
    pub(super) tensors: Vec<Range<usize>>,
    /// The end of those by ply.
    pub(super) by_ply: usize,
    /// The end of those by stage.
    by_stage: usize,
    pub(super) length: usize,
}

impl Places {
    pub(super) fn new(plan: &Plan) -> Places {
        let (mut tensors, mut end) = (vec![0..0; plan.tensors.len()], 0);
        let [by_ply, by_stage, length] = [By::Ply, By::Stage, By::Shared].map(|by| {
            for (place, spec) in tensors.iter_mut().zip(&plan.tensors) {
                if spec.by == by && spec.initial != Initial::Sparse {
                    *place = end..end + spec.size();
                    end = place.end;
                }
            }
            end
        });
        Places {
            tensors,
            by_ply,
            by_stage,
            length,
        }
    }
}

pub(super) struct Parameters {
    pub(super) places: Places,
    stages: Vec<Bank>,
    /// None, if no tensor is by ply.
    plies: Vec<Bank>,
    /// One or none.
    shared: Vec<Bank>,
}

impl Parameters {
    /// Stages that start alike come to read the shared embeddings alike.
    pub(super) fn random(plan: &Plan, random: &mut Random) -> Parameters {
        let places = Places::new(plan);
        let mut list = vec![0.0; places.length];
        for (place, spec) in places.tensors.iter().zip(&plan.tensors) {
            for (value, sign) in list[place.clone()]
                .iter_mut()
                .zip([1.0, -1.0].into_iter().cycle())
            {
                *value = match spec.initial {
                    Initial::Constant(number) => number,
                    Initial::Uniform(most) => (2.0 * random.unit() as f32 - 1.0) * most,
                    Initial::Alternating(number) => sign * number,
                    Initial::Sparse => 0.0,
                };
            }
        }
        let banks = |values: &[f32], count: usize| {
            vec![Bank::new(values.to_vec()); if values.is_empty() { 0 } else { count }]
        };
        Parameters {
            stages: banks(&list[..places.by_stage], plan.dimensions.stages),
            plies: banks(&vec![0.0; places.by_ply], plan.dimensions.plies),
            shared: banks(&list[places.by_stage..], 1),
            places,
        }
    }

    /// Takes on the values that `at` gives for each moment.
    pub(super) fn set(&mut self, stage_by_ply: &[usize], at: impl Fn(Moment) -> Vec<f32>) {
        let Places {
            by_ply, by_stage, ..
        } = self.places;
        for (stage, bank) in self.stages.iter_mut().enumerate() {
            let list = at(Moment { stage, ply: 0 });
            bank.values = list[..by_stage].to_vec();
            self.shared
                .iter_mut()
                .for_each(|shared| shared.values = list[by_stage..].to_vec());
            let plies = (0..self.plies.len()).filter(|&ply| stage_by_ply[ply] == stage);
            let lists: Vec<(usize, Vec<f32>)> =
                plies.map(|ply| (ply, at(Moment { stage, ply }))).collect();
            for place in (0..by_ply).filter(|_| !lists.is_empty()) {
                bank.values[place] =
                    lists.iter().map(|list| list.1[place]).sum::<f32>() / lists.len() as f32;
                lists.iter().for_each(|(ply, list)| {
                    self.plies[*ply].values[place] = list[place] - bank.values[place]
                });
            }
        }
    }

    /// Replaces the contents of `list` with the values that apply at this moment.
    pub(super) fn at(&self, moment: Moment, list: &mut Vec<f32>) {
        list.clear();
        list.extend(&self.stages[moment.stage].values);
        self.shared
            .iter()
            .for_each(|shared| list.extend(&shared.values));
        if let Some(own) = self.plies.get(moment.ply) {
            list.iter_mut()
                .zip(&own.values)
                .for_each(|(value, own)| *value = (*value + own).clamp(-LIMIT, LIMIT));
        }
    }

    /// The tasks that take one step. Each gradient is that of the list of its moment.
    pub(super) fn updates<'a>(
        &'a mut self,
        gradients: &'a [(Moment, &[f32])],
        settings: AdamSettings,
    ) -> Vec<Task<'a>> {
        let Places {
            by_ply,
            by_stage,
            length,
            ..
        } = self.places;
        let mut tasks: Vec<Task> = Vec::new();
        let mut add = |banks: &'a mut [Bank], part: Range<usize>, bank_of: fn(Moment) -> usize| {
            for (index, bank) in banks.iter_mut().enumerate() {
                let part = part.clone();
                let own = gradients
                    .iter()
                    .filter(move |gradient| bank_of(gradient.0) == index)
                    .map(move |gradient| &gradient.1[part.clone()]);
                if own.clone().next().is_some() {
                    tasks.push(Box::new(move || bank.step(own, settings)));
                }
            }
        };
        add(&mut self.shared, by_stage..length, |_| 0);
        add(&mut self.stages, 0..by_stage, |moment| moment.stage);
        add(&mut self.plies, 0..by_ply, |moment| moment.ply);
        tasks
    }

    pub(super) fn banks(&self) -> impl Iterator<Item = &Bank> {
        self.stages.iter().chain(&self.plies).chain(&self.shared)
    }

    pub(super) fn banks_mut(&mut self) -> impl Iterator<Item = &mut Bank> {
        self.stages
            .iter_mut()
            .chain(&mut self.plies)
            .chain(&mut self.shared)
    }
}
