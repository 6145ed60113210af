//! A net, by minibatches. Threads first share out a batch's samples to find the gradients, and
//! then its rows to apply them, always in the same order.

use super::adam::AdamSettings;
use super::embeddings::Embeddings;
use super::moves::{MoveGradient, Moves};
use super::parameters::Parameters;
use super::pass::{Pass, backward, forward};
use super::schedule;
use super::tensors::{Dequantised, quantised};
use crate::fit::learner::Learner;
use crate::fit::problem::Problem;
use crate::fit::samples::{Batch, Stream};
use crate::{Progress, Reporter};
use evalsmith_engine::network::{Architecture, By, Moment, Numbers, Op, Plan};
use evalsmith_engine::{Error, Extracted, Network, Random, Values, Weights};
use rayon::prelude::*;

/// Samples that go through the layers together. They are of one stage, or of one ply if a layer is by ply.
const CHUNK: usize = 128;
/// Chunks, of any stages, in one step.
const CHUNKS: usize = 16;
/// Steps between two decays of all embeddings.
const DECAY_STEPS: usize = 512;

pub(in crate::fit) struct NetLearner<'a> {
    problem: &'a Problem<'a>,
    architecture: Architecture,
    plan: Plan,
    /// For each tensor of embeddings, its phases.
    embeddings: Vec<Phases>,
    parameters: Parameters,
    policy: Option<PolicyHead>,
    is_continued: bool,
}

struct Phases {
    tensor: usize,
    copies: Vec<Embeddings>,
    /// For each stage, its copy.
    by_stage: Vec<usize>,
}

struct PolicyHead {
    /// The tensors that `moves` holds.
    embeddings: usize,
    bias: usize,
    moves: Moves,
}

/// One chunk's samples and workspace.
struct Chunk {
    moment: Moment,
    batch: Batch,
    pass: Pass,
    moves: Vec<MoveGradient>,
    places: Vec<u32>,
    error: f64,
}

fn in_stage(stage: usize) -> Moment {
    Moment { stage, ply: 0 }
}

impl Phases {
    fn random(problem: &Problem, plan: &Plan, tensor: usize, random: &mut Random) -> Phases {
        let (spec, dimensions) = (&plan.tensors[tensor], plan.dimensions);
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
                spec.width(),
                spec.scale,
                &frequencies,
                problem.recipe.net.common as f32,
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
                embeddings, bias, ..
            } = *op
            else {
                return None;
            };
            let moves = Moves::zeros(plan.dimensions.move_rows, plan.tensors[embeddings].width());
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

    fn forward(&self, moment: Moment, features: &Extracted, pass: &mut Pass) {
        pass.resize(features.positions);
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
                    embeddings.sum(features, pool.room(features));
                    pool.forward(&mut pass.accumulators[index]);
                }
                None => embeddings.sum(features, &mut pass.accumulators[index].values),
            }
        }
        forward(&self.plan, &self.parameters.places, pass);
    }

    /// Finds the chunk's error and its gradients.
    fn differentiate(&self, chunk: &mut Chunk) {
        let Chunk {
            moment,
            batch,
            pass,
            moves,
            places,
            error,
        } = chunk;
        let (problem, unit) = (self.problem, self.plan.dimensions.score_unit());
        batch.extract(problem.game);
        self.forward(*moment, &batch.features, pass);
        *error = 0.0;
        for ((label, output), to_output) in batch
            .labels
            .iter()
            .zip(&pass.output.values)
            .zip(&mut pass.output.gradients)
        {
            let (size, gradient) = problem.loss.error_and_gradient(output * unit, label);
            *error += f64::from(size);
            *to_output = gradient / unit;
        }
        if let Some(head) = &self.policy {
            moves.clear();
            pass.context.gradients.fill(0.0);
            for (sample, (position, label)) in batch.positions().zip(&batch.labels).enumerate() {
                let Some(played) = label.played else { continue };
                let weight = problem.loss.weight(label) * problem.recipe.net.policy_weight as f32;
                for decision in problem.game.decisions(position, played) {
                    head.moves.differentiate(
                        (sample, &decision, weight),
                        &mut pass.context,
                        places,
                        moves,
                    );
                }
            }
        }
        backward(&self.plan, &self.parameters.places, pass);
    }

    /// Applies the gradients, with the learning rates multiplied by `factor`.
    fn apply(&mut self, chunks: &[Chunk], factor: f32, step: u64) {
        let settings = &self.problem.recipe.net;
        let learning_rate = factor * settings.dense_learning_rate as f32;
        let adam = AdamSettings {
            learning_rate,
            beta2: settings.beta2 as f32,
            epsilon: 1e-12,
        };
        let update_embeddings = || {
            for (
                index,
                Phases {
                    copies, by_stage, ..
                },
            ) in self.embeddings.iter_mut().enumerate()
            {
                for (copy, embeddings) in copies.iter_mut().enumerate() {
                    let own = chunks
                        .iter()
                        .filter(|chunk| by_stage[chunk.moment.stage] == copy);
                    let gradients: Vec<(&Extracted, &[f32])> = own
                        .map(|chunk| (&chunk.batch.features, chunk.pass.sum_gradients(index)))
                        .collect();
                    embeddings.update(&gradients, factor * settings.learning_rate as f32, step);
                }
            }
        };
        let update_layers = || {
            let gradients: Vec<_> = chunks
                .iter()
                .map(|chunk| (chunk.moment, &chunk.pass.gradient[..]))
                .collect();
            self.parameters.step(&gradients, adam);
            if let Some(PolicyHead { moves, .. }) = &mut self.policy {
                let gradient = moves.gradient(
                    chunks
                        .iter()
                        .map(|chunk| (&chunk.pass.context, &chunk.moves[..])),
                );
                moves.step(&gradient, settings.policy_weight as f32, adam);
            }
        };
        rayon::join(update_embeddings, update_layers);
    }

    /// The streams that chunks are drawn from, each with the moment of its samples.
    fn streams(&self, epoch: u32) -> Vec<(Moment, Stream<'a>)> {
        let problem = self.problem;
        if self.parameters.places.by_ply > 0 {
            (0..self.plan.dimensions.plies)
                .map(|ply| (problem.facts.moment(ply), problem.stream_of_ply(ply, epoch)))
                .collect()
        } else {
            (0..problem.stages.len())
                .map(|stage| (in_stage(stage), problem.stream(stage, epoch)))
                .collect()
        }
    }

    fn all_embeddings(&mut self) -> impl Iterator<Item = &mut Embeddings> {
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
                let (mut values, mut list) = (Vec::new(), Vec::new());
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
        let problem = self.problem;
        let settings = &problem.recipe.net;
        let mut streams = self.streams(epoch);
        let turns =
            |index: usize| std::iter::repeat_n(index, streams[index].1.samples().div_ceil(CHUNK));
        let mut order: Vec<usize> = (0..streams.len()).flat_map(turns).collect();
        Random::new(problem.seed, epoch.into()).shuffle(&mut order);
        let chunk = |_| {
            let pass = Pass::new(&self.plan, &self.parameters.places);
            let places = self
                .policy
                .as_ref()
                .map(|head| head.moves.places())
                .unwrap_or_default();
            Chunk {
                moment: Moment::default(),
                batch: problem.samples.batch(),
                pass,
                moves: Vec::new(),
                places,
                error: 0.0,
            }
        };
        let mut chunks: Vec<_> = (0..CHUNKS).map(chunk).collect();
        let steps = order.len().div_ceil(CHUNKS);
        let (mut total, mut undecayed) = (0.0, 0.0);
        // On a thread of the pool, so that the many small parallel steps need not wake it each time.
        rayon::scope(|_| {
            for (step, turns) in order.chunks(CHUNKS).enumerate() {
                problem.cancel.check()?;
                let chunks = &mut chunks[..turns.len()];
                for (chunk, &turn) in chunks.iter_mut().zip(turns) {
                    let (moment, stream) = &mut streams[turn];
                    chunk.moment = *moment;
                    stream.fill(CHUNK, &mut chunk.batch)?;
                }
                chunks
                    .par_iter_mut()
                    .with_max_len(1)
                    .for_each(|chunk| self.differentiate(chunk));
                let taken = epoch as usize * steps + step;
                let factor = schedule::factor(
                    settings.schedule,
                    taken,
                    problem.recipe.fit.epochs as usize * steps,
                );
                self.apply(chunks, factor, taken as u64);
                let count: usize = chunks.iter().map(|chunk| chunk.batch.labels.len()).sum();
                total += chunks.iter().map(|chunk| chunk.error).sum::<f64>();
                undecayed += factor * count as f32 / 1e6;
                if (step + 1) % DECAY_STEPS == 0 || step + 1 == steps {
                    let kept = (1.0
                        - settings.weight_decay as f32 * std::mem::take(&mut undecayed))
                    .max(0.0);
                    self.all_embeddings()
                        .for_each(|embeddings| embeddings.decay(kept));
                }
                report(Progress::Steps(count as u64));
            }
            Ok(total)
        })
    }

    fn predict(&self, moment: Moment, features: &Extracted) -> Vec<f32> {
        let mut pass = Pass::new(&self.plan, &self.parameters.places);
        self.forward(moment, features, &mut pass);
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
