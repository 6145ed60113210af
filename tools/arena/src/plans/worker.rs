//! Does one task of a plan in its folder.

use super::folder::{Folder, make_folder};
use super::plan::Reference;
use super::schedule::Schedule;
use super::volume::Volumes;
use crate::games::Playable;
use crate::jobs::{Fit, Job, Outcome, RecipeChoice};
use evalsmith_data::Archived;
use evalsmith_engine::{Error, ErrorKind};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::{Context, Progress, Recipe};
use std::path::Path;

pub(super) struct Worker<'a, G> {
    pub(super) game: &'a G,
    pub(super) folder: Folder<G>,
    pub(super) volumes: Volumes,
    /// For each step that trains, its recipe.
    pub(super) recipes: Vec<Option<Recipe>>,
}

impl<G: Playable + Archived> Worker<'_, G> {
    pub(super) fn schedule(&self) -> &Schedule {
        &self.folder.schedule
    }

    fn recipe(&self, task: usize) -> &Recipe {
        self.recipes[self.schedule().tasks[task].step]
            .as_ref()
            .expect("the task is a fit")
    }

    /// The file of the first model to beat, unless the plan has no rounds or a step makes it.
    pub(super) fn start_model(&self) -> Result<Option<Vec<u8>>, Error> {
        let schedule = self.schedule();
        let Some(first) = schedule
            .rounds
            .first()
            .filter(|round| round.begins_with.is_none())
        else {
            return Ok(None);
        };
        let rounds = schedule
            .plan
            .blocks
            .iter()
            .find_map(|block| block.rounds.as_ref());
        match rounds.and_then(|rounds| rounds.best.as_ref()) {
            Some(path) => {
                Model::open(path).and_then(|model| Model::encode(&model.provenance, &model.weights))
            }
            None => self.recipe(first.fit).blank_model(self.game),
        }
        .map(Some)
    }

    /// Gets the folder ready. A kill may have come between a round's match and its `best.esm`.
    pub(super) fn prepare(&self) -> Result<(), Error> {
        if !self.folder.start().exists()
            && let Some(bytes) = self.start_model()?
        {
            Output::save(&self.folder.start(), &bytes)?;
        }
        self.folder.copy_best()
    }

    /// The task's job, as it stands now that the tasks before it are done.
    fn job(&self, task: usize, scale: f64) -> Result<Job, Error> {
        let folder = &self.folder;
        let mut skipped = Vec::new();
        for earlier in self.schedule().tasks[task].needs() {
            skipped.extend(folder.is_skipped(earlier)?.then_some(earlier));
        }
        let best = folder.best_before(task)?;
        let file = |task: usize| (!skipped.contains(&task)).then(|| folder.file(task));
        let mut job = self.schedule().job(task, &file, &best)?;
        self.volumes
            .scale(self.schedule().tasks[task].step, &mut job, scale);
        if let Job::Fit(fit) = &mut job {
            self.adapt(task, fit, &best)?;
        }
        Ok(job)
    }

    /// Suits a fit to the best model so far, which in the first rounds may know nothing or be of another shape.
    fn adapt(&self, task: usize, fit: &mut Fit, best: &Path) -> Result<(), Error> {
        let mut recipe = self.recipe(task).clone();
        let mut from = fit.recipe.from.take();
        let Job::Fit(planned) = &self.schedule().step(task).job else {
            return Ok(());
        };
        let is_from_best = planned
            .recipe
            .from
            .as_deref()
            .is_some_and(Reference::is_best);
        if is_from_best || self.schedule().tasks[task].round.is_some() {
            let is_fitted = self.folder.is_fitted(best)?;
            if !is_fitted {
                recipe.ignore_search_scores();
            }
            if is_from_best
                && !(is_fitted && recipe.mismatch(&Model::open(best)?.weights).is_none())
            {
                from = None;
            }
        }
        fit.recipe = RecipeChoice {
            from,
            ..RecipeChoice::of(recipe)
        };
        Ok(())
    }

    /// Does the context's shard of a task, going on from whatever it has left.
    pub(super) fn run(&self, task: usize, scale: f64, context: &Context) -> Result<Outcome, Error> {
        context.cancel.check()?;
        let out = self.folder.shard_file(task, context.shard);
        make_folder(out.parent().expect("a task's file is in a folder"))?;
        let mut job = self.job(task, scale)?;
        job.set_out(out.clone());
        let name = self.schedule().name(task);
        // The bars and warnings of a step are passed on, and not its chatter.
        let report = &|progress: Progress| match progress {
            Progress::Note(_) | Progress::Epoch(_) => {}
            Progress::Task(doing, steps) => {
                (context.report)(Progress::Task(&format!("{name}: {doing}"), steps))
            }
            Progress::Warning(warning) => context.warn(&format!("{name}: {warning}")),
            other => (context.report)(other),
        };
        let attempt = |resume: bool| {
            job.run(
                self.game,
                &Context {
                    report,
                    resume,
                    ..context.clone()
                },
            )
        };
        let outcome = match attempt(true) {
            // The folder's record allows these settings, so its unfinished work is of others. That is set aside.
            Err(error) if error.kind() == ErrorKind::Conflict && !out.exists() => attempt(false),
            outcome => outcome,
        };
        outcome.map_err(|error| self.schedule().step(task).blame(error))
    }
}
