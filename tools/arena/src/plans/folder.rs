//! The files of a run: where each task's is, which tasks are left, and which model is the best.

use super::Round;
use super::schedule::{RoundTasks, Schedule};
use crate::jobs::{Job, Role};
use crate::play::MatchResult;
use evalsmith_engine::{Error, Game, Values};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::Shard;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// A task is done once its file is there.
pub(super) struct Folder<G> {
    game: G,
    pub(super) path: PathBuf,
    pub(super) schedule: Schedule,
    /// Whether each round's model becomes the best whatever its match says, as in a trial.
    pub(super) promotes_all: bool,
    /// The results of the finished matches that have been read, by task.
    results: RefCell<HashMap<usize, MatchResult>>,
    /// Whether the first model to beat is a fitted one.
    is_start_fitted: OnceCell<bool>,
}

pub(super) fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|error| Output::failure(path, &error))
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(|error| Error::io(path.display(), error))
}

/// Whether a model's scores are on the game's scale, which those of a blank or hand-set one are not.
/// An `.npz` has no recipe, and so is told by its weights.
fn is_fitted<G: Game>(game: &G, model: &Model) -> bool {
    let values = &model.weights.values;
    let is_blank = matches!(values, Values::Tables(tables) if tables.stages.iter().flatten().all(|&weight| weight == 0));
    let is_hand_set = Model::shipped(&format!("{}-hand", game.name()))
        .is_ok_and(|hand| hand.weights.values == *values);
    !is_blank && !is_hand_set
}

impl<G: Game> Folder<G> {
    pub(super) fn new(game: &G, path: &Path, schedule: Schedule) -> Folder<G> {
        Folder {
            game: game.clone(),
            path: path.to_path_buf(),
            schedule,
            promotes_all: false,
            results: RefCell::default(),
            is_start_fitted: OnceCell::new(),
        }
    }

    pub(super) fn settings(&self) -> PathBuf {
        self.path.join("settings.toml")
    }

    /// The first model to beat, unless a step makes that.
    pub(super) fn start(&self) -> PathBuf {
        self.path.join("start.esm")
    }

    pub(super) fn best_copy(&self) -> PathBuf {
        self.path.join("best.esm")
    }

    /// The plan's model, once it is finished.
    pub(super) fn model(&self) -> PathBuf {
        self.path.join(format!("{}.esm", self.schedule.plan.name))
    }

    pub(super) fn file(&self, task: usize) -> PathBuf {
        self.path.join(format!(
            "{}.{}",
            self.schedule.name(task),
            self.schedule.step(task).job.extension()
        ))
    }

    pub(super) fn shard_file(&self, task: usize, shard: Shard) -> PathBuf {
        let whole = self.file(task);
        if shard == Shard::WHOLE {
            return whole;
        }
        let name = whole.file_name().unwrap_or_default().display();
        whole.with_file_name(format!("{}-of-{}.{name}", shard.index(), shard.count()))
    }

    /// Whether the task has left anything, finished or not.
    pub(super) fn is_begun(&self, task: usize) -> bool {
        let file = self.file(task);
        file.exists()
            || ["partial", "checkpoint"]
                .iter()
                .any(|ending| file.with_added_extension(ending).exists())
    }

    /// Whether the task is done, or some shard of it is.
    pub(super) fn has_output(&self, task: usize) -> bool {
        let file = self.file(task);
        let ending = format!(".{}", file.file_name().unwrap_or_default().display());
        let mut beside = file
            .parent()
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let is_shard = |name: &str| {
            name.strip_suffix(&ending)
                .is_some_and(|shard| shard.contains("-of-"))
        };
        file.exists() || beside.any(|entry| is_shard(&entry.file_name().to_string_lossy()))
    }

    pub(super) fn is_finished(&self, round: &RoundTasks) -> bool {
        [round.fit]
            .iter()
            .chain(&round.contest)
            .all(|&task| self.file(task).exists())
    }

    /// How a round with a match went, once that is over.
    pub(super) fn round(&self, round: &RoundTasks) -> Result<Option<Round>, Error> {
        let Some(contest) = round.contest.filter(|_| self.is_finished(round)) else {
            return Ok(None);
        };
        let mut results = self.results.borrow_mut();
        let result = match results.get(&contest) {
            Some(result) => result.clone(),
            None => MatchResult::of_archive(&self.file(contest))?,
        };
        results.insert(contest, result.clone());
        Ok(Some(Round {
            number: round.number,
            kept: self.promotes_all || result.score > 0.5,
            result,
        }))
    }

    /// The best model when a task begins, by the rounds before it that are finished.
    pub(super) fn best_before(&self, task: usize) -> Result<PathBuf, Error> {
        let mut best = self.start();
        for round in self
            .schedule
            .rounds
            .iter()
            .take_while(|round| round.tasks.start <= task)
        {
            if let Some(first) = round.begins_with {
                best = self.file(first);
            }
            if task < round.tasks.end || !self.is_finished(round) {
                break;
            }
            if self.round(round)?.is_none_or(|round| round.kept) {
                best = self.file(round.fit);
            }
        }
        Ok(best)
    }

    /// The last model that the plan makes: that of its last fit, or if that is in a round, the best.
    pub(super) fn last_model(&self) -> Result<Option<PathBuf>, Error> {
        let model_of = |fit: usize| match self.schedule.tasks[fit].round {
            Some(_) => self.best_before(usize::MAX),
            None => Ok(self.file(fit)),
        };
        self.schedule.last_fit().map(model_of).transpose()
    }

    /// Fails if the plan's model would take the name of another.
    pub(super) fn check_model_name(&self) -> Result<(), Error> {
        let plan = &self.schedule.plan;
        let earlier_fits = (0..self.schedule.last_fit().unwrap_or(0)).map(|task| self.file(task));
        let mut others = earlier_fits.chain([self.start(), self.best_copy()]);
        if !plan.text.is_empty() && others.any(|other| other == self.model()) {
            let cause = "the plan's model is called after it, and so is another of its models; rename the plan";
            return Err(Error::at(&plan.name, cause));
        }
        Ok(())
    }

    pub(super) fn is_fitted(&self, model: &Path) -> Result<bool, Error> {
        // All but the first model to beat are made by a fit.
        if model != self.start() {
            return Ok(true);
        }
        if let Some(&known) = self.is_start_fitted.get() {
            return Ok(known);
        }
        let found = is_fitted(&self.game, &Model::open(model)?);
        Ok(*self.is_start_fitted.get_or_init(|| found))
    }

    /// Positions off the path have no result to fall back on, so only a fitted `@best` labels them.
    pub(super) fn is_skipped(&self, task: usize) -> Result<bool, Error> {
        let is_off_path =
            matches!(&self.schedule.step(task).job, Job::Label(label) if label.off_path.is_some());
        if !is_off_path || !self.schedule.tasks[task].uses_best {
            return Ok(false);
        }
        let mut earlier = self
            .schedule
            .rounds
            .iter()
            .take_while(|round| round.tasks.end <= task);
        let is_known = earlier.all(|round| self.is_finished(round));
        Ok(is_known && !self.is_fitted(&self.best_before(task)?)?)
    }

    /// For each task, whether it is still to do. An archive that has been removed is made again only if a task that is
    /// still to do reads it.
    pub(super) fn pending(&self) -> Result<Vec<bool>, Error> {
        let tasks = &self.schedule.tasks;
        let mut is_read = vec![false; tasks.len()];
        let mut is_wanted = vec![false; tasks.len()];
        let mut pending = vec![false; tasks.len()];
        for task in (0..tasks.len()).rev() {
            let is_result = !is_read[task] || !self.is_data(task);
            pending[task] = (is_result || is_wanted[task])
                && !self.file(task).exists()
                && !self.is_skipped(task)?;
            for earlier in tasks[task].needs() {
                is_read[earlier] = true;
                is_wanted[earlier] |= pending[task];
            }
        }
        Ok(pending)
    }

    fn is_data(&self, task: usize) -> bool {
        matches!(
            self.schedule.step(task).job,
            Job::SelfPlay(_) | Job::Label(_) | Job::Take(_)
        )
    }

    /// Removes the archives that were made for other tasks, once none that is still to do reads them.
    pub(super) fn remove_spent_data(&self) -> Result<(), Error> {
        let tasks = &self.schedule.tasks;
        let mut is_spent = vec![None; tasks.len()];
        for (task, is_pending) in self.pending()?.into_iter().enumerate() {
            for earlier in tasks[task].needs() {
                *is_spent[earlier].get_or_insert(true) &= !is_pending;
            }
        }
        for task in (0..tasks.len()).filter(|&task| is_spent[task] == Some(true)) {
            if self.is_data(task) && !self.schedule.step(task).keep {
                // One that stays only takes room.
                let _ = fs::remove_file(self.file(task));
            }
        }
        Ok(())
    }

    /// Brings `best.esm` up to date. It is kept only if it is no copy of a model that the folder has anyway.
    pub(super) fn copy_best(&self) -> Result<(), Error> {
        let best = self.best_before(usize::MAX)?;
        if self.schedule.rounds.is_empty() || !best.exists() {
            return Ok(());
        }
        let copy = self.best_copy();
        let bytes = read(&best)?;
        let held = fs::read(&copy).unwrap_or_default();
        if held == bytes {
            return Ok(());
        }
        let has_held = |model: &PathBuf| {
            model
                .metadata()
                .is_ok_and(|found| found.len() == held.len() as u64)
                && read(model).is_ok_and(|own| own == held)
        };
        let fits = (0..self.schedule.tasks.len())
            .filter(|&task| self.schedule.step(task).job.gives(Role::Model));
        let mut models = fits.map(|task| self.file(task)).chain([self.start()]);
        let output = if models.any(|model| has_held(&model)) {
            Output::supersede(&copy)?
        } else {
            Output::create(&copy)?
        };
        output.finish_with(&bytes)
    }
}
