//! The runner: it checks a plan against its folder, and does the tasks that are left.

use super::check::check;
use super::folder::{Folder, make_folder, read};
use super::pace::Pace;
use super::record::{Record, changed};
use super::schedule::Schedule;
use super::timing::Timing;
use super::volume::Volumes;
use super::worker::Worker;
use super::{Amount, Improvement, Plan, RunResult, StepResult, released};
use crate::games::Playable;
use crate::jobs::{Job, Outcome};
use evalsmith_data::Archived;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::{Lock, Model, Output};
use evalsmith_trainer::{Context, Files, Shard, duration_text};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// What to run, and where.
#[derive(Clone, Debug)]
pub struct Request {
    /// The method.
    pub plan: Plan,
    /// Holds all the work.
    pub folder: PathBuf,
    /// How large the run is.
    pub amount: Amount,
    /// Set if the plan is that of `improve`, none of whose settings may change once its folder is made.
    pub improvement: Option<Improvement>,
}

impl Request {
    /// The default folder is called after the plan.
    pub fn new(plan: Plan, folder: Option<PathBuf>, amount: Amount) -> Request {
        let folder = folder.unwrap_or_else(|| format!("{}-run", plan.name).into());
        Request {
            plan,
            folder,
            amount,
            improvement: None,
        }
    }
}

/// A plan that has been checked, in a folder that belongs to it.
pub struct Run<'a, G> {
    pub(super) worker: Worker<'a, G>,
    pub(super) record: Record,
    pub(super) context: Context<'a>,
    amount: Amount,
    started: Instant,
    /// The time of each task that this call has done.
    seconds: HashMap<usize, f64>,
    _lock: Option<Lock>,
}

fn not_of_this_run(path: &Path) -> Error {
    let cause = "it is not of this run, which would take it for its own; choose another --dir";
    Error::at(path.display(), cause).with_kind(ErrorKind::Conflict)
}

impl<'a, G: Playable + Archived> Run<'a, G> {
    /// Checks the whole plan, and makes its folder or checks that the folder belongs to it.
    pub fn open(
        game: &'a G,
        request: &Request,
        context: &Context<'a>,
    ) -> Result<Run<'a, G>, Error> {
        let mut run = Run::checked(game, request, true, context)?;
        let settings = run.worker.folder.settings();
        run.match_folder(request)?;
        make_folder(&request.folder)?;
        run._lock = Some(Lock::take(&settings)?);
        run.record.save(&settings)?;
        run.worker.prepare()?;
        Ok(run)
    }

    /// The same for one of many processes that work in a folder which [`Run::open`] has made ready.
    pub(super) fn join(
        game: &'a G,
        request: &Request,
        with_inputs: bool,
        context: &Context<'a>,
    ) -> Result<Run<'a, G>, Error> {
        let mut run = Run::checked(game, request, with_inputs, context)?;
        let path = run.worker.folder.settings();
        let earlier = Record::parse(&path, &String::from_utf8_lossy(&read(&path)?))?;
        earlier.compare(&path, &run.record, usize::MAX, with_inputs)?;
        run.record = earlier;
        Ok(run)
    }

    fn checked(
        game: &'a G,
        request: &Request,
        with_inputs: bool,
        context: &Context<'a>,
    ) -> Result<Run<'a, G>, Error> {
        let started = Instant::now();
        let folder = Folder::new(game, &request.folder, Schedule::new(&request.plan)?);
        folder.check_model_name()?;
        let checked = check(game, &folder.schedule, with_inputs, context)?;
        let volumes = Volumes::new(game, &folder.schedule, checked.outside_games)?;
        Ok(Run {
            worker: Worker {
                game,
                folder,
                volumes,
                recipes: checked.recipes,
            },
            record: Record::new(game.variant(), Pace::at(1.0), checked.steps),
            context: Context {
                shard: Shard::WHOLE,
                ..context.clone()
            },
            amount: request.amount,
            started,
            seconds: HashMap::new(),
            _lock: None,
        })
    }

    /// Fails unless all that is done in the folder is of this run, and takes over its scale.
    fn match_folder(&mut self, request: &Request) -> Result<(), Error> {
        let folder = &self.worker.folder;
        let schedule = &folder.schedule;
        let path = folder.settings();
        let tasks = 0..schedule.tasks.len();
        let mut known: Vec<String> = Vec::new();
        if path.exists() {
            let text = String::from_utf8_lossy(&read(&path)?).into_owned();
            if released::is_released(&text) {
                let inputs: Vec<_> = self
                    .record
                    .steps
                    .iter()
                    .flat_map(|step| step.inputs.clone())
                    .collect();
                return released::compare(
                    self.worker.game,
                    &path,
                    &text,
                    request.improvement.as_ref(),
                    &inputs,
                );
            }
            let earlier = Record::parse(&path, &text)?;
            let done = tasks.clone().filter(|&task| folder.has_output(task));
            let done_steps = done
                .map(|task| schedule.tasks[task].step + 1)
                .max()
                .unwrap_or(0);
            // Steps that have made nothing yet may still be changed, as after a fit that failed.
            let fixed = if request.improvement.is_some() {
                usize::MAX
            } else {
                done_steps
            };
            earlier.compare(&path, &self.record, fixed, true)?;
            if fixed > 0 {
                self.record.pace = earlier.pace;
            }
            known = earlier.steps.into_iter().map(|step| step.name).collect();
        } else if let Some(start) = self.worker.start_model()? {
            let is_other = |path: &PathBuf| std::fs::read(path).is_ok_and(|held| held != start);
            if let Some(taken) = [folder.start(), folder.best_copy()]
                .into_iter()
                .find(is_other)
            {
                return Err(not_of_this_run(&taken));
            }
        }
        if let Some(task) = tasks
            .clone()
            .find(|&task| !known.contains(&schedule.step(task).name) && folder.is_begun(task))
        {
            return Err(not_of_this_run(&folder.file(task)));
        }
        if let Amount::Scale(scale) = request.amount {
            let earlier = self.record.pace.scale(0);
            if earlier == scale {
                return Ok(());
            }
            if tasks.into_iter().any(|task| folder.has_output(task)) {
                return Err(changed(
                    &path,
                    &format!("scale = {earlier}"),
                    &format!("scale = {scale}"),
                ));
            }
            self.record.pace = Pace::at(scale);
        }
        Ok(())
    }

    /// Does the tasks that are left, on this machine.
    pub fn finish(mut self) -> Result<RunResult, Error> {
        let mut timing = Timing::begin(
            &self.worker,
            &mut self.record.pace,
            self.amount,
            self.started,
            &self.context,
        )?;
        let pending = self.worker.folder.pending()?;
        for task in (0..pending.len()).filter(|&task| pending[task]) {
            if self.worker.folder.is_skipped(task)? {
                continue;
            }
            if !timing.has_time_for(&self.worker, &self.record.pace, task) {
                break;
            }
            self.record.save(&self.worker.folder.settings())?;
            let started = Instant::now();
            let outcome = self
                .worker
                .run(task, self.record.pace.scale(task), &self.context)?;
            let seconds = started.elapsed().as_secs_f64();
            self.seconds.insert(task, seconds);
            let left = timing.after(&self.worker, &mut self.record.pace, task, seconds)?;
            self.record.save(&self.worker.folder.settings())?;
            self.tell(task, &outcome, left);
            self.settle(task)?;
        }
        self.conclude()?;
        self.result()
    }

    fn tell(&self, task: usize, outcome: &Outcome, left: Option<f64>) {
        let made = match outcome {
            Outcome::Games(games) => format!("{games} games"),
            Outcome::Labelled(labelled) => format!("{} labels", labelled.positions),
            Outcome::Trained(trained) => format!("a fit on {} positions", trained.positions),
            Outcome::Calibrated(factor) => format!("its scores scaled by {factor:.2}"),
            Outcome::Played(result) => format!("{:+.0} Elo in {} games", result.elo, result.games),
            Outcome::Book(positions) => format!("a book of {positions} positions"),
        };
        let schedule = self.worker.schedule();
        let place = match self.amount {
            Amount::HoursOfRounds { .. } => String::new(),
            _ => format!("[{}/{}] ", task + 1, schedule.tasks.len()),
        };
        let left = left
            .map(|left| format!("; about {} to go", duration_text(left)))
            .unwrap_or_default();
        self.context.note(&format!(
            "{place}{}: {made}, in {:.1} s{left}",
            schedule.name(task),
            self.seconds[&task]
        ));
    }

    /// What follows a finished task: the verdict on its round, and the removal of data that is spent.
    pub(super) fn settle(&self, task: usize) -> Result<(), Error> {
        let folder = &self.worker.folder;
        if let Some(round) = folder
            .schedule
            .rounds
            .iter()
            .find(|round| round.contest == Some(task))
            && let Some(round) = folder.round(round)?
        {
            let verdict = if round.kept { "kept" } else { "dropped" };
            let elo = round.result.elo;
            self.context.note(&format!(
                "round {}: {elo:+.0} Elo against the best so far; {verdict}",
                round.number
            ));
        }
        folder.copy_best()?;
        folder.remove_spent_data()
    }

    /// Once all is done, writes the plan's model under the plan's name, with the plan in it.
    pub(super) fn conclude(&self) -> Result<(), Error> {
        let folder = &self.worker.folder;
        let plan = &folder.schedule.plan;
        if plan.text.is_empty() || folder.pending()?.contains(&true) {
            return Ok(());
        }
        folder.remove_spent_data()?;
        let Some(last) = folder.last_model()? else {
            return Ok(());
        };
        let mut model = Model::open(&last)?;
        let scale = self.record.pace.describe(&folder.schedule);
        model.provenance.plan = Some(format!("{}\n# scale: {scale}\n", plan.text.trim_end()));
        let out = folder.model();
        let _claim = self.context.claim(Files::default().writes([&out]))?;
        let output = if last == out {
            Output::supersede(&out)?
        } else {
            Output::create(&out)?
        };
        output.finish_with(&Model::encode(&model.provenance, &model.weights)?)
    }

    /// How the run stands.
    pub fn result(&self) -> Result<RunResult, Error> {
        let folder = &self.worker.folder;
        let schedule = &folder.schedule;
        let mut steps = Vec::new();
        let pending = folder.pending()?;
        for (task, &is_pending) in pending.iter().enumerate() {
            if !is_pending && !folder.is_skipped(task)? {
                steps.push(StepResult {
                    name: schedule.name(task),
                    job: schedule.step(task).job.kind(),
                    scale: self.record.pace.scale(task),
                    seconds: self.seconds.get(&task).copied(),
                });
            }
        }
        let finished = schedule
            .rounds
            .iter()
            .take_while(|round| folder.is_finished(round));
        let last_book =
            (0..pending.len()).rfind(|&task| matches!(schedule.step(task).job, Job::Book(_)));
        Ok(RunResult {
            book: last_book
                .filter(|&task| !pending[task])
                .map(|task| folder.file(task)),
            model: (schedule.last_fit().is_some() && !pending.contains(&true))
                .then(|| folder.model()),
            steps,
            rounds: finished
                .filter_map(|round| folder.round(round).transpose())
                .collect::<Result<_, _>>()?,
            scale: self.record.pace.scale(0),
            core_hours: self.started.elapsed().as_secs_f64() * self.context.threads as f64 / 3600.0,
        })
    }
}
