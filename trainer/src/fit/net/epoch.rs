//! A net's pass over the samples. In each step, threads first share out the samples to find the gradients, and then
//! the rows to apply them. A row takes its changes in the same order on any number of threads.

use super::adam::AdamSettings;
use super::changes::Changes;
use super::learner::{NetLearner, in_stage};
use super::moves::{MoveGradient, Room};
use super::pass::{Pass, backward};
use super::schedule;
use super::tasks::{Task, run_all};
use crate::fit::samples::{Batch, Stream};
use crate::{Progress, Reporter};
use evalsmith_engine::network::Moment;
use evalsmith_engine::{Error, Lessons, Random};
use std::mem::swap;
use std::sync::{Mutex, PoisonError};

/// Samples that go through the layers together. They are of one stage, or of one ply if a layer is by ply.
const CHUNK: usize = 128;
/// Chunks, of any stages, in one step.
const CHUNKS: usize = 16;
/// Steps between two decays of all embeddings.
const DECAY_STEPS: usize = 512;

/// What one chunk of samples teaches.
#[derive(Default)]
#[repr(align(128))]
struct Chunk {
    moment: Moment,
    lessons: Lessons,
    /// For each tensor of embeddings.
    changes: Vec<Changes>,
    /// That of the other parameters.
    gradient: Vec<f32>,
    contexts: Vec<f32>,
    moves: Vec<MoveGradient>,
    error: f64,
}

/// What a thread uses for one chunk after another, so that it stays in that thread's cache.
#[repr(align(128))]
struct Workspace {
    pass: Pass,
    room: Room,
}

/// A step's place in the whole fit.
#[derive(Clone, Copy)]
struct Step {
    number: u64,
    /// What the learning rates are multiplied by.
    factor: f32,
}

type Streams<'a> = Vec<(Moment, Stream<'a>)>;

/// Fills a batch from the stream of each turn.
fn deal(streams: &mut Streams, turns: &[usize], batches: &mut [Batch]) -> Result<(), Error> {
    for (batch, &turn) in batches.iter_mut().zip(turns) {
        streams[turn].1.fill(CHUNK, batch)?;
    }
    Ok(())
}

impl<'a> NetLearner<'a> {
    /// Returns the sum of the errors met on the way.
    pub(super) fn run_epoch(&mut self, epoch: u32, report: Reporter) -> Result<f64, Error> {
        let problem = self.problem;
        let settings = &problem.recipe.net;
        let mut streams = self.streams(epoch);
        let turns =
            |index: usize| std::iter::repeat_n(index, streams[index].1.samples().div_ceil(CHUNK));
        let mut order: Vec<usize> = (0..streams.len()).flat_map(turns).collect();
        Random::new(problem.seed, epoch.into()).shuffle(&mut order);
        let order: Vec<&[usize]> = order.chunks(CHUNKS).collect();
        let all_steps = problem.recipe.fit.epochs as usize * order.len();

        let mut batches: Vec<Batch> = (0..CHUNKS).map(|_| problem.samples.batch()).collect();
        let mut chunks: Vec<Chunk> = (0..CHUNKS).map(|_| Chunk::default()).collect();
        let workspaces: Vec<_> = (0..rayon::current_num_threads())
            .map(|_| Mutex::new(self.workspace()))
            .collect();
        let turns_of = |index: usize| order.get(index).copied().unwrap_or_default();
        deal(&mut streams, turns_of(0), &mut batches)?;
        let mut total = 0.0;
        let mut undecayed = 0.0;
        for (index, turns) in order.iter().enumerate() {
            problem.cancel.check()?;
            let number = epoch as usize * order.len() + index;
            let step = Step {
                number: number as u64,
                factor: schedule::factor(settings.schedule, number, all_steps),
            };
            let chunks = &mut chunks[..turns.len()];
            for (chunk, &turn) in chunks.iter_mut().zip(*turns) {
                chunk.moment = streams[turn].0;
            }
            self.study(&batches, chunks, &workspaces, step);
            let mut dealt = Ok(());
            let deal_next = || dealt = deal(&mut streams, turns_of(index + 1), &mut batches);
            self.apply(chunks, step, Box::new(deal_next));
            dealt?;

            let samples = chunks.iter().map(|chunk| chunk.lessons.columns.positions);
            let count: usize = samples.sum();
            total += chunks.iter().map(|chunk| chunk.error).sum::<f64>();
            undecayed += step.factor * count as f32 / 1e6;
            if (index + 1) % DECAY_STEPS == 0 || index + 1 == order.len() {
                let lost = settings.weight_decay as f32 * std::mem::take(&mut undecayed);
                self.all_embeddings()
                    .for_each(|embeddings| embeddings.decay((1.0 - lost).max(0.0)));
            }
            report(Progress::Steps(count as u64));
        }
        Ok(total)
    }

    /// The streams that chunks are drawn from, each with the moment of its samples.
    fn streams(&self, epoch: u32) -> Streams<'a> {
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

    fn workspace(&self) -> Workspace {
        let room = self.policy.as_ref().map(|head| head.moves.room());
        Workspace {
            pass: Pass::new(&self.plan, &self.parameters.places),
            room: room.unwrap_or_default(),
        }
    }

    /// Finds what each batch teaches.
    fn study(
        &self,
        batches: &[Batch],
        chunks: &mut [Chunk],
        workspaces: &[Mutex<Workspace>],
        step: Step,
    ) {
        let mut tasks: Vec<Task> = Vec::new();
        for ((batch, chunk), place) in batches.iter().zip(chunks).zip(0..) {
            tasks.push(Box::new(move || {
                let own = &workspaces[rayon::current_thread_index().unwrap_or(0)];
                let workspace = &mut *own.lock().unwrap_or_else(PoisonError::into_inner);
                self.differentiate(batch, chunk, workspace);
                self.keep_gradients(&mut workspace.pass, chunk, step, place);
            }));
        }
        run_all(tasks, Vec::new());
    }

    /// Finds the chunk's error and its gradients.
    fn differentiate(&self, batch: &Batch, chunk: &mut Chunk, workspace: &mut Workspace) {
        let Workspace { pass, room } = workspace;
        let problem = self.problem;
        let unit = self.plan.dimensions.score_unit();
        let lessons = &mut chunk.lessons;
        batch.lessons(problem.game, self.policy.is_some(), lessons);
        self.forward(chunk.moment, lessons, pass);
        chunk.error = 0.0;
        let outputs = pass.output.values.iter().zip(&mut pass.output.gradients);
        for (label, (output, to_output)) in batch.labels.iter().zip(outputs) {
            let (size, gradient) = problem.loss.error_and_gradient(output * unit, label);
            chunk.error += f64::from(size);
            *to_output = gradient / unit;
        }
        if let Some(head) = &self.policy {
            chunk.moves.clear();
            pass.context.gradients.fill(0.0);
            for decision in &lessons.decisions {
                let label = &batch.labels[decision.position];
                let weight = problem.loss.weight(label) * problem.recipe.net.policy_weight as f32;
                head.moves.differentiate(
                    (lessons, decision, weight),
                    &mut pass.context,
                    pass.read_by_policy
                        .and_then(|index| pass.pools[index].as_mut()),
                    room,
                    &mut chunk.moves,
                );
            }
        }
        backward(&self.plan, &self.parameters.places, pass);
    }

    /// Moves all that `apply` needs from the pass to the chunk, which has this `place` in its step.
    fn keep_gradients(&self, pass: &mut Pass, chunk: &mut Chunk, step: Step, place: u64) {
        let learning_rate = step.factor * self.problem.recipe.net.learning_rate as f32;
        chunk.gradient.clone_from(&pass.gradient);
        swap(&mut chunk.contexts, &mut pass.context.values);
        chunk
            .changes
            .resize_with(self.embeddings.len(), Changes::default);
        for (index, (phases, changes)) in self.embeddings.iter().zip(&mut chunk.changes).enumerate()
        {
            phases.copies[phases.by_stage[chunk.moment.stage]].prepare(
                &chunk.lessons,
                pass.sum_gradients(index),
                learning_rate,
                Random::new(step.number, place),
                changes,
            );
        }
    }

    /// Applies the gradients, and runs `meanwhile` beside that.
    fn apply(&mut self, chunks: &[Chunk], step: Step, meanwhile: Task) {
        let settings = &self.problem.recipe.net;
        let adam = AdamSettings {
            learning_rate: step.factor * settings.dense_learning_rate as f32,
            beta2: settings.beta2 as f32,
            epsilon: 1e-12,
        };
        let mut large: Vec<Task> = Vec::new();
        for (index, phases) in self.embeddings.iter_mut().enumerate() {
            for (copy, embeddings) in phases.copies.iter_mut().enumerate() {
                let own = chunks
                    .iter()
                    .filter(|chunk| phases.by_stage[chunk.moment.stage] == copy)
                    .map(|chunk| (&chunk.lessons, &chunk.changes[index]));
                large.extend(embeddings.updates(own.collect()));
            }
        }
        if let Some(head) = &mut self.policy {
            large.push(Box::new(move || {
                let of_moves = chunks
                    .iter()
                    .map(|chunk| (&chunk.contexts[..], &chunk.moves[..]));
                head.moves
                    .step(of_moves, settings.policy_weight as f32, adam);
            }));
        }
        let gradients: Vec<_> = chunks
            .iter()
            .map(|chunk| (chunk.moment, &chunk.gradient[..]))
            .collect();
        let mut small: Vec<Task> = vec![meanwhile];
        small.extend(self.parameters.updates(&gradients, adam));
        run_all(large, small);
    }
}
