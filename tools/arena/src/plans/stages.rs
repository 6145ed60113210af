//! A plan as stages for many machines. Each stage waits for the one before, and the shards of one run side by side.

use super::schedule::Schedule;
use super::timing::amounts;
use super::{Request, Run};
use crate::games::Playable;
use evalsmith_data::Archived;
use evalsmith_engine::Error;
use evalsmith_trainer::{Context, Shard, merge};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

/// The name of a stage that only merges the shards of the one before.
const GATHER: &str = "gather";

/// The work of one job, or of one array of jobs.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Its number, which [`run_stage`] takes.
    pub number: usize,
    /// The round of its first task.
    pub round: Option<u32>,
    /// The name of its first step, or `gather`.
    pub name: String,
    /// Whether it is done in shards.
    pub is_shared_out: bool,
    /// The shards that are missing. A stage that is not shared out has just the number 0.
    pub missing: Vec<u64>,
}

struct Layout {
    tasks: Range<usize>,
    is_shared_out: bool,
}

/// The stages depend on the plan alone, so that every process counts them alike. One that is not shared out first
/// merges the shards before it.
fn layout(schedule: &Schedule) -> Vec<Layout> {
    let mut stages: Vec<Layout> = Vec::new();
    for (index, task) in schedule.tasks.iter().enumerate() {
        let is_shared_out = schedule.step(index).job.has_shards();
        if let Some(last) = stages
            .last_mut()
            .filter(|last| last.is_shared_out && is_shared_out)
        {
            // A round's match decides which model the next one plays with.
            let is_same_round = schedule.tasks[last.tasks.start].round == task.round;
            if is_same_round && task.needs().all(|earlier| earlier < last.tasks.start) {
                last.tasks.end += 1;
                continue;
            }
            stages.push(Layout {
                tasks: index..index,
                is_shared_out: false,
            });
        }
        stages.push(Layout {
            tasks: index..index + 1,
            is_shared_out,
        });
    }
    if stages.last().is_some_and(|last| last.is_shared_out) {
        let end = schedule.tasks.len();
        stages.push(Layout {
            tasks: end..end,
            is_shared_out: false,
        });
    }
    stages
}

/// The tasks whose shards a stage merges.
fn gathered_by(stages: &[Layout], number: usize) -> Range<usize> {
    let before = stages[..number]
        .last()
        .filter(|before| before.is_shared_out && !stages[number].is_shared_out);
    before.map_or(0..0, |before| before.tasks.clone())
}

impl<G: Playable + Archived> Run<'_, G> {
    /// The stages that have work left, if those that are shared out have so many shards. It tells the user how much.
    pub fn stages_left(&self, shards: u64) -> Result<Vec<Stage>, Error> {
        let folder = &self.worker.folder;
        let schedule = &folder.schedule;
        let pending = folder.pending()?;
        let left: Vec<usize> = (0..pending.len()).filter(|&task| pending[task]).collect();
        if left.is_empty() {
            self.conclude()?;
            return Ok(Vec::new());
        }
        let scale = self.record.pace.scale(left[0]);
        let cost = schedule.plan.core_hours.map(|hours| {
            format!(
                " The whole plan takes about {:.1} core-hours.",
                hours * scale
            )
        });
        self.context
            .note(&(amounts(&self.worker, &self.record.pace, &left) + &cost.unwrap_or_default()));
        let stages = layout(schedule);
        let stage = |(number, own): (usize, &Layout)| {
            let mut tasks = gathered_by(&stages, number)
                .chain(own.tasks.clone())
                .filter(|&task| pending[task]);
            let missing = if own.is_shared_out {
                let lacks = |shard: &Shard| {
                    tasks
                        .clone()
                        .any(|task| !folder.shard_file(task, *shard).exists())
                };
                Shard::all(shards).filter(lacks).map(Shard::index).collect()
            } else {
                Vec::from_iter(tasks.next().map(|_| 0))
            };
            let first = own.tasks.clone().next();
            Stage {
                number,
                round: schedule.tasks[first.unwrap_or_else(|| own.tasks.start - 1)].round,
                name: first.map_or(GATHER.to_string(), |task| schedule.step(task).name.clone()),
                is_shared_out: own.is_shared_out,
                missing,
            }
        };
        Ok(stages
            .iter()
            .enumerate()
            .map(stage)
            .filter(|stage| !stage.missing.is_empty())
            .collect())
    }

    fn gather(&self, task: usize, shards: u64) -> Result<(), Error> {
        let folder = &self.worker.folder;
        let parts: Vec<PathBuf> = Shard::all(shards)
            .map(|shard| folder.shard_file(task, shard))
            .collect();
        merge(&parts, &folder.file(task))?;
        for part in parts {
            // A shard that stays only takes room.
            let _ = fs::remove_file(part);
        }
        Ok(())
    }
}

/// Does the context's shard of one stage, in a folder that [`Run::open`] has made ready.
pub fn run_stage<G: Playable + Archived>(
    game: &G,
    request: &Request,
    number: usize,
    context: &Context,
) -> Result<(), Error> {
    let schedule = Schedule::new(&request.plan)?;
    let stages = layout(&schedule);
    let stage = stages
        .get(number)
        .ok_or_else(|| Error::usage("there is no such stage"))?;
    // Only a stage that reads archives from outside the plan spends the time to see that they are as they were.
    let with_inputs = !stage.is_shared_out && !stage.tasks.is_empty();
    let run = Run::join(game, request, with_inputs, context)?;
    let folder = &run.worker.folder;
    let pending = folder.pending()?;
    for task in gathered_by(&stages, number) {
        if pending[task] {
            run.gather(task, context.shard.count())?;
        }
        run.settle(task)?;
    }
    let shard = if stage.is_shared_out {
        context.shard
    } else {
        Shard::WHOLE
    };
    for task in stage
        .tasks
        .clone()
        .filter(|&task| pending[task] && !folder.shard_file(task, shard).exists())
    {
        run.worker.run(
            task,
            run.record.pace.scale(task),
            &Context {
                shard,
                ..context.clone()
            },
        )?;
        if !stage.is_shared_out {
            run.settle(task)?;
        }
    }
    if stage.is_shared_out {
        Ok(())
    } else {
        run.conclude()
    }
}
