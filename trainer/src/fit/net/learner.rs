//! A net's weights in floating point: where they start, what they predict, and their integers.

use super::embeddings::Embeddings;
use super::moves::Moves;
use super::parameters::Parameters;
use super::pass::{Pass, forward};
use super::tensors::{Dequantised, quantised};
use crate::Reporter;
use crate::fit::learner::Learner;
use crate::fit::problem::Problem;
use crate::fit::samples::Batch;
use evalsmith_engine::network::{Architecture, By, Moment, Numbers, Op, Plan};
use evalsmith_engine::{Error, Lessons, Network, Random, Values, Weights};

pub(in crate::fit) struct NetLearner<'a> {
    pub(super) problem: &'a Problem<'a>,
    architecture: Architecture,
    pub(super) plan: Plan,
    /// For each tensor of embeddings, its phases.
    pub(super) embeddings: Vec<Phases>,
    pub(super) parameters: Parameters,
    pub(super) policy: Option<PolicyHead>,
    is_continued: bool,
}

pub(super) struct Phases {
    tensor: usize,
    pub(super) copies: Vec<Embeddings>,
    /// For each stage, its copy.
    pub(super) by_stage: Vec<usize>,
}

pub(super) struct PolicyHead {
    /// The tensors that `moves` holds.
    embeddings: usize,
    bias: usize,
    pub(super) moves: Moves,
}

pub(super) fn in_stage(stage: usize) -> Moment {
    Moment { stage, ply: 0 }
}

impl Phases {
    fn random(problem: &Problem, plan: &Plan, tensor: usize, random: &mut Random) -> Phases {
        let spec = &plan.tensors[tensor];
        let dimensions = plan.dimensions;
        let threads = rayon::current_num_threads().div_ceil(plan.embeddings().count());
        let by_stage: Vec<usize> = (0..dimensions.stages)
            .map(|stage| dimensions.copy(spec.by, in_stage(stage)))
            .collect();
        let positions = problem.epoch_samples() as f32;
        let copy = |copy: usize| {
            let stages = problem
                .occurrences
                .iter()
                .zip(&by_stage)
                .filter(|stage| *stage.1 == copy);
            let frequency =
                |row: usize| stages.clone().map(|stage| stage.0[row]).sum::<f32>() / positions;
            let frequencies: Vec<f32> = (0..dimensions.rows).map(frequency).collect();
            Embeddings::new(
                spec,
                plan.is_pooled(tensor),
                &frequencies,
                problem.recipe.net.common as f32,
                threads,
                random,
            )
        };
        Phases {
            tensor,
            copies: (0..dimensions.copies(spec.by)).map(copy).collect(),
            by_stage,
        }
    }

    fn stages(&self, copy: usize) -> impl Iterator<Item = usize> {
        (0..self.by_stage.len()).filter(move |&stage| self.by_stage[stage] == copy)
    }

    fn first_stage(&self, copy: usize) -> usize {
        self.stages(copy)
            .next()
            .expect("there are no more phases than stages")
    }
}

impl<'a> NetLearner<'a> {
    pub(in crate::fit) fn new(
        problem: &'a Problem<'a>,
        from: Option<&Values>,
    ) -> Result<Self, Error> {
        let architecture = problem.recipe.architecture()?;
        let plan = architecture.plan(problem.facts.dimensions)?;
        let mut random = Random::new(problem.seed, u64::MAX);
        let embeddings = plan
            .embeddings()
            .map(|tensor| Phases::random(problem, &plan, tensor, &mut random))
            .collect();
        let parameters = Parameters::random(&plan, &mut random);
        let policy = plan.ops.iter().find_map(|op| {
            let Op::Policy {
                context,
                embeddings,
                bias,
                ..
            } = *op
            else {
                return None;
            };
            let moves = Moves::zeros(
                plan.dimensions.move_rows,
                plan.tensors[embeddings].width(),
                plan.tensors[context.bias].width(),
            );
            Some(PolicyHead {
                embeddings,
                bias,
                moves,
            })
        });
        let mut learner = NetLearner {
            problem,
            architecture,
            plan,
            embeddings,
            parameters,
            policy,
            is_continued: from.is_some(),
        };
        if let Some(values) = from {
            learner.start_from(values.network()?);
        }
        Ok(learner)
    }

    fn start_from(&mut self, network: &Network) {
        // A classic net does not record its scales. ReLU commutes with scaling, so the recipe's give the same function.
        let from = Dequantised {
            network,
            scales: if self.architecture.is_classic() {
                &self.plan
            } else {
                network.plan()
            },
        };
        for phases in &mut self.embeddings {
            for copy in 0..phases.copies.len() {
                let values = from.tensor(phases.tensor, in_stage(phases.first_stage(copy)));
                phases.copies[copy].set_values(values);
            }
        }
        let places = self.parameters.places.clone();
        self.parameters
            .set(&self.problem.facts.stage_by_ply, |moment| {
                from.parameters(&places, moment)
            });
        if let Some(PolicyHead {
            embeddings,
            bias,
            moves,
        }) = &mut self.policy
        {
            let all: Vec<f32> = from.tensor(*embeddings, in_stage(0)).collect();
            let rows = all
                .chunks_exact(self.plan.tensors[*embeddings].width())
                .zip(from.tensor(*bias, in_stage(0)));
            moves.bank.values = rows
                .flat_map(|(embedding, bias)| embedding.iter().copied().chain([bias]))
                .collect();
        }
    }

    /// The stage whose weights `stage` plays with.
    fn source(&self, stage: usize) -> usize {
        if self.is_continued {
            stage
        } else {
            self.problem.nearest_trained(stage)
        }
    }

    /// The embeddings that a phase plays with: its own, unless none of its stages has samples.
    fn source_of_phase<'b>(&self, phases: &'b Phases, copy: usize) -> &'b Embeddings {
        let is_trained = phases.stages(copy).any(|stage| self.source(stage) == stage);
        &phases.copies[if is_trained {
            copy
        } else {
            phases.by_stage[self.source(phases.first_stage(copy))]
        }]
    }

    pub(super) fn forward(&self, moment: Moment, lessons: &Lessons, pass: &mut Pass) {
        pass.resize(lessons.columns.positions);
        self.parameters.at(
            Moment {
                stage: self.source(moment.stage),
                ..moment
            },
            &mut pass.parameters,
        );
        for (index, phases) in self.embeddings.iter().enumerate() {
            let embeddings = self.source_of_phase(phases, phases.by_stage[moment.stage]);
            match &mut pass.pools[index] {
                Some(pool) => {
                    embeddings.sum(lessons, pool.room(lessons));
                    pool.forward(&mut pass.accumulators[index], &mut pass.districts);
                }
                None => embeddings.sum(lessons, &mut pass.accumulators[index].values),
            }
        }
        forward(&self.plan, &self.parameters.places, pass);
    }

    pub(super) fn all_embeddings(&mut self) -> impl Iterator<Item = &mut Embeddings> {
        self.embeddings
            .iter_mut()
            .flat_map(|phases| &mut phases.copies)
    }

    fn quantised(&self, tensor: usize) -> Result<Numbers, Error> {
        let spec = &self.plan.tensors[tensor];
        let copies = 0..self.plan.dimensions.copies(spec.by);
        if let Some(phases) = self
            .embeddings
            .iter()
            .find(|phases| phases.tensor == tensor)
        {
            return quantised(
                spec,
                copies.flat_map(|copy| self.source_of_phase(phases, copy).values()),
            );
        }
        let values: Vec<f32> = match &self.policy {
            Some(head) if head.embeddings == tensor => {
                head.moves.rows().flat_map(|row| row.0).copied().collect()
            }
            Some(head) if head.bias == tensor => head.moves.rows().map(|row| row.1).collect(),
            _ => {
                let mut values = Vec::new();
                let mut list = Vec::new();
                for copy in copies {
                    let moment = if spec.by == By::Ply {
                        self.problem.facts.moment(copy)
                    } else {
                        in_stage(copy)
                    };
                    self.parameters.at(
                        Moment {
                            stage: self.source(moment.stage),
                            ..moment
                        },
                        &mut list,
                    );
                    values.extend(&list[self.parameters.places.tensors[tensor].clone()]);
                }
                values
            }
        };
        quantised(spec, values.into_iter())
    }
}

impl Learner for NetLearner<'_> {
    fn epoch(&mut self, epoch: u32, report: Reporter) -> Result<f64, Error> {
        // On a thread of the pool, so that the many small parallel steps need not wake it each time.
        rayon::scope(|_| self.run_epoch(epoch, report))
    }

    fn predict(&self, moment: Moment, batch: &mut Batch) -> Vec<f32> {
        let mut pass = Pass::new(&self.plan, &self.parameters.places);
        let mut lessons = Lessons::default();
        batch.lessons(self.problem.game, false, &mut lessons);
        self.forward(moment, &lessons, &mut pass);
        pass.output
            .values
            .iter()
            .map(|output| output * self.plan.dimensions.score_unit())
            .collect()
    }

    fn weights(&self) -> Result<Weights, Error> {
        let tensors = (0..self.plan.tensors.len())
            .map(|tensor| self.quantised(tensor))
            .collect::<Result<_, _>>()?;
        let network = Network::new(self.architecture.clone(), self.plan.dimensions, tensors)?;
        Ok(Weights::new(
            self.problem.recipe.shape(),
            Values::Net(network),
        ))
    }

    fn state(&self) -> Vec<Vec<f32>> {
        let banks = self
            .parameters
            .banks()
            .chain(self.policy.iter().map(|head| &head.moves.bank));
        let embeddings = self.embeddings.iter().flat_map(|phases| &phases.copies);
        let banks = banks.flat_map(|bank| [bank.values.clone(), bank.moments.clone()]);
        banks
            .chain(embeddings.map(|embeddings| embeddings.values().collect()))
            .collect()
    }

    fn restore(&mut self, state: &[Vec<f32>]) -> bool {
        if !state
            .iter()
            .map(Vec::len)
            .eq(self.state().iter().map(Vec::len))
        {
            return false;
        }
        let mut saved = state.iter();
        let banks = self
            .parameters
            .banks_mut()
            .chain(self.policy.iter_mut().map(|head| &mut head.moves.bank));
        banks
            .flat_map(|bank| [&mut bank.values, &mut bank.moments])
            .zip(&mut saved)
            .for_each(|(own, saved)| own.clone_from(saved));
        self.all_embeddings()
            .zip(saved)
            .for_each(|(embeddings, saved)| embeddings.set_values(saved.iter().copied()));
        true
    }
}
