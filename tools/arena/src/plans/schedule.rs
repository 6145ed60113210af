//! A plan with its rounds unrolled: a list of tasks, each of which knows the earlier ones that it reads.

use super::plan::{BEST, Block, Plan, Reference, Step};
use crate::jobs::{Job, Role};
use evalsmith_engine::{Error, mix};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// One step in one round.
#[derive(Clone, Debug)]
pub(super) struct Task {
    /// Its place in the plan.
    pub(super) step: usize,
    /// From 1, and on through all the rounds of the plan.
    pub(super) round: Option<u32>,
    /// The tasks behind each of its references but `@best`.
    pub(super) reads: Vec<(PathBuf, Vec<usize>)>,
    pub(super) uses_best: bool,
}

impl Task {
    pub(super) fn needs(&self) -> impl Iterator<Item = usize> {
        self.reads
            .iter()
            .flat_map(|(_, tasks)| tasks.iter().copied())
    }
}

#[derive(Clone, Debug)]
pub(super) struct RoundTasks {
    pub(super) number: u32,
    pub(super) tasks: Range<usize>,
    /// The task whose model is the one to beat, where the plan names one in place of the best so far.
    pub(super) begins_with: Option<usize>,
    /// Its last fit, whose model may become the best.
    pub(super) fit: usize,
    /// Its last match, which decides that.
    pub(super) contest: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    pub(super) plan: Plan,
    pub(super) tasks: Vec<Task>,
    pub(super) rounds: Vec<RoundTasks>,
    /// The tasks of each name so far, in order.
    named: HashMap<String, Vec<usize>>,
}

impl Schedule {
    /// Fails unless each reference is to an earlier step that gives the right kind of file.
    pub(super) fn new(plan: &Plan) -> Result<Schedule, Error> {
        let mut schedule = Schedule {
            plan: plan.clone(),
            tasks: Vec::new(),
            rounds: Vec::new(),
            named: HashMap::new(),
        };
        for block in &plan.blocks {
            let Some(rounds) = &block.rounds else {
                schedule.add_task(block.steps.start, None)?;
                continue;
            };
            let begins_with = schedule.first_to_beat(rounds.best.as_deref());
            let mut begins_with =
                begins_with.map_err(|error| plan.steps[block.steps.start].blame(error))?;
            for _ in 0..rounds.count {
                schedule.add_round(block, begins_with.take())?;
            }
        }
        Ok(schedule)
    }

    fn first_to_beat(&self, best: Option<&Path>) -> Result<Option<usize>, Error> {
        match best.map(Reference::parse).transpose()? {
            Some(Some(reference)) => Ok(self.resolve(reference, Role::Model)?.pop()),
            Some(None) if !self.rounds.is_empty() => Err(Error::new(
                "only the first rounds of a plan begin from a model that no step has made",
            )),
            Some(None) | None => Ok(None),
        }
    }

    fn add_round(&mut self, block: &Block, begins_with: Option<usize>) -> Result<(), Error> {
        let number = self.rounds.len() as u32 + 1;
        let first = self.tasks.len();
        for step in block.steps.clone() {
            self.add_task(step, Some(number))?;
        }
        let tasks = first..self.tasks.len();
        let fit = tasks
            .clone()
            .rfind(|&task| self.step(task).job.gives(Role::Model));
        let fit = fit.ok_or_else(|| {
            self.step(first)
                .blame(Error::new("its rounds have no step that trains"))
        })?;
        let contest = (fit..tasks.end).rfind(|&task| matches!(self.step(task).job, Job::Match(_)));
        self.rounds.push(RoundTasks {
            number,
            tasks,
            begins_with,
            fit,
            contest,
        });
        Ok(())
    }

    fn add_task(&mut self, index: usize, round: Option<u32>) -> Result<(), Error> {
        let step = &self.plan.steps[index];
        let mut task = Task {
            step: index,
            round,
            reads: Vec::new(),
            uses_best: false,
        };
        let has_best = round.is_some() || !self.rounds.is_empty();
        let mut note = |role: Role, path: &Path| {
            match Reference::parse(path)? {
                Some(Reference { step: BEST, .. }) if !has_best || role != Role::Model => {
                    return Err(Error::new(
                        "@best is a model, and there is one only in or after rounds",
                    ));
                }
                Some(Reference { step: BEST, .. }) => task.uses_best = true,
                Some(reference) => task
                    .reads
                    .push((path.to_path_buf(), self.resolve(reference, role)?)),
                None => {}
            }
            Ok(vec![path.to_path_buf()])
        };
        step.job
            .clone()
            .rename_inputs(&mut note)
            .map_err(|error| step.blame(error))?;
        self.named
            .entry(step.name.clone())
            .or_default()
            .push(self.tasks.len());
        self.tasks.push(task);
        Ok(())
    }

    fn resolve(
        &self,
        Reference { step, rounds }: Reference,
        role: Role,
    ) -> Result<Vec<usize>, Error> {
        let Some(tasks) = self.named.get(step) else {
            return Err(Error::new(format!(
                "@{step}: no earlier step has that name"
            )));
        };
        let recent = &tasks[tasks.len().saturating_sub(rounds)..];
        if let Some(job) = recent
            .iter()
            .map(|&task| &self.step(task).job)
            .find(|job| !job.gives(role))
        {
            return Err(Error::new(format!(
                "@{step} is the output of `{}`, and {role} is needed",
                job.kind()
            )));
        }
        if rounds > 1 && role != Role::Games {
            return Err(Error::new(format!(
                "@{step}:{rounds} is several files, and {role} is needed"
            )));
        }
        Ok(recent.to_vec())
    }

    pub(super) fn step(&self, task: usize) -> &Step {
        &self.plan.steps[self.tasks[task].step]
    }

    /// What a task is called, which is also the path of its file in the folder, less the extension.
    pub(super) fn name(&self, task: usize) -> String {
        let name = &self.step(task).name;
        self.tasks[task]
            .round
            .map_or(name.clone(), |round| format!("round-{round}/{name}"))
    }

    /// The task's job, with `file` of each task that it reads and with `best` for `@best`. A task for which `file`
    /// gives `None` is left out. Each round has a seed of its own.
    pub(super) fn job(
        &self,
        task: usize,
        file: &dyn Fn(usize) -> Option<PathBuf>,
        best: &Path,
    ) -> Result<Job, Error> {
        let Task { round, reads, .. } = &self.tasks[task];
        let mut job = self.step(task).job.clone();
        job.rename_inputs(
            &mut |_, path| match reads.iter().find(|read| read.0 == path) {
                Some((_, tasks)) => Ok(tasks.iter().filter_map(|&task| file(task)).collect()),
                None if Reference::is_best(path) => Ok(vec![best.to_path_buf()]),
                None => Ok(vec![path.to_path_buf()]),
            },
        )?;
        if let (Some(seed), Some(round)) = (job.seed_mut(), round) {
            *seed = mix(*seed, u64::from(*round));
        }
        if let Some(out) = file(task) {
            job.set_out(out);
        }
        Ok(job)
    }

    /// The last task that makes a model.
    pub(super) fn last_fit(&self) -> Option<usize> {
        (0..self.tasks.len()).rfind(|&task| self.step(task).job.gives(Role::Model))
    }
}
