//! The check of a whole plan that comes before any work. It opens all that the plan names, and so gives the record of
//! what the run is.

use super::plan::{Reference, Step};
use super::record::StepRecord;
use super::schedule::Schedule;
use crate::games::Playable;
use crate::jobs::{Calibrate, Encoding, Job, Reading, Role, Source, read_openings};
use crate::players::Entrant;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::Error;
use evalsmith_models::{InputRecord, Model, book_hash, open_book};
use evalsmith_trainer::{Context, Identity, InputReport, Recipe, fingerprint, read_input};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// What the check found.
pub(super) struct Checked {
    pub(super) steps: Vec<StepRecord>,
    /// For each step, the games of the archives that it reads from outside the plan.
    pub(super) outside_games: Vec<u64>,
    /// For each step that trains, its recipe.
    pub(super) recipes: Vec<Option<Recipe>>,
}

struct Checker<'a, G> {
    game: &'a G,
    schedule: &'a Schedule,
    context: &'a Context<'a>,
    reads_archives: bool,
    /// The archives that have been read through.
    archives: HashMap<PathBuf, InputReport>,
    recipes: Vec<Option<Recipe>>,
}

/// Checks every step. Archives take a while to read through, so a task of a run that has been checked goes without.
pub(super) fn check<G: Playable + Archived>(
    game: &G,
    schedule: &Schedule,
    reads_archives: bool,
    context: &Context,
) -> Result<Checked, Error> {
    let mut checker = Checker {
        game,
        schedule,
        context,
        reads_archives,
        archives: HashMap::new(),
        recipes: Vec::new(),
    };
    let steps = &schedule.plan.steps;
    // All that is quick comes first, so that a mistake is not found only after a download.
    let mut identities = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        identities.push(
            checker
                .settings(index, step)
                .map_err(|error| step.blame(error))?,
        );
    }
    let mut checked = Checked {
        steps: Vec::new(),
        outside_games: Vec::new(),
        recipes: checker.recipes.clone(),
    };
    for ((step, settings), recipe) in steps.iter().zip(identities).zip(&checked.recipes) {
        let (inputs, games) = checker
            .outside_inputs(&step.job, recipe.as_ref())
            .map_err(|error| step.blame(error))?;
        let recipe = recipe.as_ref().map(Recipe::to_toml);
        checked.steps.push(StepRecord {
            name: step.name.clone(),
            recipe,
            settings,
            inputs,
        });
        checked.outside_games.push(games);
    }
    Ok(checked)
}

fn is_reference(path: &Path) -> bool {
    matches!(Reference::parse(path), Ok(Some(_)))
}

impl<G: Playable + Archived> Checker<'_, G> {
    /// The step's settings, with the hash of each file from outside the plan in place of its path.
    fn settings(&mut self, index: usize, step: &Step) -> Result<Identity, Error> {
        self.check_players(&step.job)?;
        let recipe = self.recipe(index, &step.job)?;
        self.recipes.push(recipe);
        let mut job = step.job.clone();
        let mut files = Vec::new();
        job.rename_inputs(&mut |role, path| {
            let Some(name) = self.stand_in(role, path, &step.job)? else {
                return Ok(vec![path.to_path_buf()]);
            };
            files.push(name.clone());
            Ok(vec![name.into()])
        })?;
        let mut identity = job.identity().with("files", files.join(", "));
        match &job {
            Job::Fit(fit) => {
                let of_steps = fit
                    .weights
                    .iter()
                    .filter(|weight| is_reference(&weight.input));
                let weights: Vec<String> = of_steps
                    .map(|own| format!("{}={}", own.input.display(), own.weight))
                    .collect();
                identity = identity.with("weights", weights.join(", "));
            }
            Job::Match(contest) => {
                let players = contest.players()?.map(|spec| spec.to_string());
                identity = identity.with("engines", players.join(" against "));
                if contest.contest.openings.path().is_none()
                    && contest.contest.openings.openings.is_some()
                {
                    identity = identity.with("openings", "none");
                }
            }
            Job::Calibrate(_) => Calibrate::check(self.game)?,
            Job::SelfPlay(_) | Job::Label(_) | Job::Take(_) | Job::Book(_) => {}
        }
        self.with_place(identity, index)
    }

    /// Adds what the step's place in the plan decides: the rounds before it, and those that it is part of.
    fn with_place(&self, mut identity: Identity, index: usize) -> Result<Identity, Error> {
        let plan = &self.schedule.plan;
        let earlier = plan.blocks.iter().filter(|block| block.steps.end <= index);
        let rounds_before: u32 = earlier
            .filter_map(|block| Some(block.rounds.as_ref()?.count))
            .sum();
        identity = identity.with("rounds-before", rounds_before);
        let Some(block) = plan.rounds_of(index) else {
            return Ok(identity);
        };
        let best = block
            .rounds
            .as_ref()
            .and_then(|rounds| rounds.best.as_deref());
        let best = best.map(|path| self.model_stand_in(path)).transpose()?;
        let names: Vec<&str> = plan.steps[block.steps.clone()]
            .iter()
            .map(|step| step.name.as_str())
            .collect();
        Ok(identity
            .with("from", best.unwrap_or_default())
            .with("steps", names.join(", ")))
    }

    fn model_stand_in(&self, path: &Path) -> Result<String, Error> {
        if is_reference(path) {
            return Ok(path.display().to_string());
        }
        let model = Model::open(path)?;
        model.evaluator(self.game)?;
        Ok(format!("{:.12}", model.sha256))
    }

    /// What stands for a file in the record. Archives and recipes have entries of their own.
    fn stand_in(&self, role: Role, path: &Path, job: &Job) -> Result<Option<String>, Error> {
        Ok(match role {
            _ if is_reference(path) => Some(path.display().to_string()),
            Role::Games | Role::Recipe => None,
            Role::Model => Some(self.model_stand_in(path)?),
            Role::Book => Some(format!("{:.12}", book_hash(&open_book(self.game, path)?))),
            Role::Openings => {
                let text = match job {
                    Job::SelfPlay(play) => play.text.clone(),
                    Job::Match(contest) => contest.contest.openings.text.clone(),
                    Job::Label(_)
                    | Job::Take(_)
                    | Job::Fit(_)
                    | Job::Calibrate(_)
                    | Job::Book(_) => Encoding::default(),
                };
                Some(fingerprint(
                    self.game,
                    &read_openings(self.game, Some(path), &text, self.context.report)?,
                ))
            }
        })
    }

    /// Starts each player once. A model that is not made yet is stood in for by the game's own, and such a book by none.
    fn check_players(&self, job: &Job) -> Result<(), Error> {
        let players = match job {
            Job::Match(contest) => contest.players()?.to_vec(),
            Job::Label(label) => vec![label.oracle.spec(self.game)],
            Job::Book(book) => vec![book.oracle.spec(self.game)],
            Job::SelfPlay(_) | Job::Take(_) | Job::Fit(_) | Job::Calibrate(_) => Vec::new(),
        };
        for mut spec in players {
            spec.book.take_if(|book| is_reference(Path::new(book)));
            if spec
                .model
                .as_ref()
                .is_some_and(|model| is_reference(Path::new(model)))
            {
                if evalsmith_models::default_model(self.game).is_none() {
                    continue;
                }
                spec.model = None;
            }
            let entrant = Entrant::new(self.game, &spec, self.context.cancel.flag())?;
            if !matches!(job, Job::Match(_)) {
                entrant.analyst()?;
            }
        }
        Ok(())
    }

    /// The recipe of a step that trains, if it is for this game and can go on from the step's `from`.
    fn recipe(&self, index: usize, job: &Job) -> Result<Option<Recipe>, Error> {
        let Job::Fit(fit) = job else { return Ok(None) };
        let mut choice = fit.recipe.clone();
        let made_parent = choice.from.take_if(|from| is_reference(from));
        if made_parent.is_some() && choice.recipe.is_none() && choice.opened.is_none() {
            return Err(Error::new(
                "give a `recipe`, since the model of `from` is not there yet",
            ));
        }
        let (recipe, parent) = choice.open_for_fit(self.game)?;
        recipe.features(self.game)?;
        if let Some(parent) = parent
            && let Some(cause) = recipe.mismatch(&parent.weights)
        {
            return Err(Error::at(&parent.name, cause));
        }
        let task = self
            .schedule
            .tasks
            .iter()
            .find(|task| task.step == index)
            .expect("each step has a task");
        let parent_task = task
            .reads
            .iter()
            .find(|read| Some(&read.0) == made_parent.as_ref())
            .map(|read| read.1[0]);
        let parent_recipe =
            parent_task.and_then(|task| self.recipes[self.schedule.tasks[task].step].as_ref());
        if let Some(difference) =
            parent_recipe.and_then(|parent| recipe.difference_in_shape(parent))
        {
            return Err(Error::new(format!(
                "it cannot go on from the model of `from`: {difference}"
            )));
        }
        Ok(Some(recipe))
    }

    /// Reads the step's archives from outside the plan through, and returns their records and their number of games.
    fn outside_inputs(
        &mut self,
        job: &Job,
        recipe: Option<&Recipe>,
    ) -> Result<(Vec<InputRecord>, u64), Error> {
        let mut named = match (job, recipe) {
            (Job::Fit(fit), Some(recipe)) => fit.named_inputs(self.game, recipe)?,
            (Job::Label(label), _) if label.opening.is_some() => Vec::new(),
            (Job::Book(book), _) if book.needs_no_inputs() => {
                let lost = book.learn.iter().map(Input::new);
                book.source.named().into_iter().chain(lost).collect()
            }
            _ if job.source().is_some_and(Source::is_empty) => {
                return Err(Error::new("give inputs"));
            }
            _ => job.source().map(Source::named).unwrap_or_default(),
        };
        named.retain(|input| self.reads_archives && !is_reference(&input.path));
        let reading = job
            .source()
            .map(|source| source.reading.clone())
            .unwrap_or_default();
        let mut records = Vec::new();
        let mut games = 0;
        for input in reading.locate(named, self.context)? {
            let found = self.read_through(&input, &reading)?;
            games += found.games;
            records.push(found.record(&input));
        }
        Ok((records, games))
    }

    fn read_through(&mut self, input: &Input, reading: &Reading) -> Result<&InputReport, Error> {
        if !self.archives.contains_key(&input.path) {
            let found = read_input(
                self.game,
                input,
                &reading.options(),
                self.context.report,
                &mut |_| Ok(()),
            )?;
            if found.games == 0 {
                return Err(Error::at(input.path.display(), "it holds no games"));
            }
            self.archives.insert(input.path.clone(), found);
        }
        Ok(&self.archives[&input.path])
    }
}
