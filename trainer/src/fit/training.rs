//! A training run: read, fit epoch by epoch, validate, and write the best model.

use super::checkpoint::Run;
use super::learner::{Learner, Problem};
use super::ordering::Examples;
use super::report::{self, Epoch, Trained};
use super::{net, pruning, tables, validation};
use crate::dataset::inputs::read_entries;
use crate::fit::samples::{Collector, Sample, Samples, labelled_positions};
use crate::{InputReport, Kind, Progress, Recipe, Reporter};
use evalsmith_data::{Archived, Input, ReadOptions};
use evalsmith_engine::{Error, Features, Game};
use evalsmith_models::{Model, Output, Provenance};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Even a model that takes every win for a wipe-out loss is no further off, in any game's unit.
const RUNAWAY_ERROR: f64 = 128.0;

/// What to train.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The features and settings.
    pub recipe: Recipe,
    /// Archives and datasets.
    pub inputs: Vec<Input>,
    /// Where the model goes. The checkpoint and any scratch file go beside it.
    pub out: PathBuf,
    /// What to do about bad input.
    pub read: ReadOptions,
    /// Decides the order of the samples, and a net's first weights.
    pub seed: u64,
    /// A model of the same shape to start from.
    pub from: Option<Model>,
    /// Whether to go on from the checkpoint, if there is one.
    pub resume: bool,
    /// Memory for positions, in MiB. The rest stay on disk; the model comes out the same.
    pub memory_megabytes: usize,
}

impl Training {
    /// A run with the default settings.
    pub fn new(recipe: Recipe, inputs: Vec<Input>, out: PathBuf) -> Training {
        Training {
            recipe,
            inputs,
            out,
            read: ReadOptions::default(),
            seed: 1,
            from: None,
            resume: false,
            memory_megabytes: 768,
        }
    }
}

/// Fits a model and writes it. A run that fails leaves an earlier model as it was.
pub fn train<G: Archived>(game: &G, training: &Training, report: Reporter) -> Result<Trained, Error> {
    let recipe = &training.recipe;
    let features = check(game, training)?;
    let mut examples = Examples::new(training.seed);
    let (samples, inputs) = collect(game, training, (features.move_rows() > 0).then_some(&mut examples), report)?;
    report(Progress::Task("counting features", None));
    let problem = Problem::new(&samples, &features, recipe, training.seed)?;
    let mut provenance = Provenance::new(game.variant());
    (provenance.recipe, provenance.seed) = (recipe.to_toml(), training.seed);
    provenance.inputs = inputs.iter().zip(&training.inputs).map(|(found, input)| found.record(input)).collect();
    provenance.parent = training.from.as_ref().map(|model| model.sha256.clone());
    let checkpoint = Output::beside(&training.out, "checkpoint");
    let mut run = Run::new(recipe, &provenance);
    let resumed = training.resume && checkpoint.exists();
    let state = resumed.then(|| run.load(&checkpoint)).transpose()?;
    if training.resume {
        let done = run.epochs.len();
        report(Progress::Note(&if resumed {
            format!("going on after epoch {done}")
        } else {
            "no checkpoint; starting afresh".into()
        }));
    }
    let warnings = report::warnings(&problem, training.from.is_some());
    warnings.iter().for_each(|warning| report(Progress::Warning(warning)));

    let from = training.from.as_ref().map(|model| &model.weights.values);
    let mut learner: Box<dyn Learner> = match recipe.kind() {
        Kind::Tables => Box::new(tables::TableLearner::new(&problem, from)?),
        Kind::Net => Box::new(net::NetLearner::new(&problem, from)?),
    };
    if state.is_some_and(|state| !learner.restore(&state)) {
        return Err(Error::at(checkpoint.display(), "the checkpoint is damaged: it does not fit the recipe"));
    }
    let positions_per_second = fit(&problem, &mut *learner, &mut run, &checkpoint, report)?;

    let rounded = run.epochs.last().and_then(|epoch| epoch.validation_error);
    let unrounded = validation::of_learner(&problem, &*learner)?.mean();
    let best_epoch = run.best_epoch();
    let mut weights = run.best.expect("a run has at least one epoch");
    let parent = training.from.as_ref().map(|model| &model.weights);
    let (ordering, move_agreement) =
        examples.fit(&features, parent.and_then(|parent| parent.ordering.as_deref()), report)?;
    (weights.ordering, weights.parameters) =
        (ordering, parent.map(|parent| parent.parameters.clone()).unwrap_or_default());
    let evaluator = game.evaluator(&weights)?;
    let errors = validation::of_engine(&problem, &evaluator)?;
    weights.pruning = pruning::fit(&samples, &evaluator, &recipe.pruning, report)?;
    let bytes = Model::encode(&provenance, &weights)?;
    Output::save(&training.out, &bytes)?;
    // A checkpoint that cannot be removed does no harm.
    let _ = std::fs::remove_file(&checkpoint);
    Ok(Trained {
        games: inputs.iter().map(|input| input.games).sum(),
        rejected: inputs.iter().map(|input| input.rejected).sum(),
        positions: problem.positions(),
        validation_positions: errors.count(),
        leaked_positions: samples.plies.iter().map(|ply| ply.leaked).sum(),
        validation_error: errors.mean(),
        rounding_cost: rounded.zip(unrounded).map(|(rounded, unrounded)| rounded - unrounded),
        move_agreement,
        positions_per_second,
        by_stage: report::by_stage(&problem, &errors),
        epochs: run.epochs,
        best_epoch,
        bytes: bytes.len(),
        inputs,
        warnings,
        occurrences: (0..features.rows()).map(|row| problem.occurrences.iter().map(|stage| stage[row]).sum()).collect(),
        model: Model::of(&training.out.display().to_string(), &bytes, provenance, weights),
    })
}

/// Finds what is wrong with a run before any time is spent on it.
fn check<G: Game>(game: &G, training: &Training) -> Result<G::Features, Error> {
    let recipe = &training.recipe;
    let features = recipe.features(game)?;
    if let Some(model) = &training.from {
        model.evaluator(game)?;
        if !recipe.continues(&model.weights) {
            let cause = format!(
                "its kind, patterns, terms, stages or sizes are not those of the recipe {}",
                recipe.name.display()
            );
            return Err(Error::at(&model.name, cause));
        }
    }
    Output::check(&training.out)?;
    Ok(features)
}

fn collect<G: Archived>(
    game: &G,
    training: &Training,
    mut examples: Option<&mut Examples<G>>,
    report: Reporter,
) -> Result<(Samples<G>, Vec<InputReport>), Error> {
    let fit = &training.recipe.fit;
    let folder = &Output::scratch_folder(&training.out);
    let mut collector = Collector::new(game, training.memory_megabytes.saturating_mul(1 << 20), folder);
    let inputs = read_entries(game, &training.inputs, &training.read, fit.validation, report, &mut |entry| {
        let mut count = 0;
        for (&position, label) in labelled_positions(game, &entry.record, fit.hindsight as f32) {
            let (weight, validation) = (entry.weight, entry.validation);
            collector.add(&Sample { position, score: label.score, weight, kind: label.kind, validation })?;
            count += 1;
            // A move from a random opening, or in a lost position, is no example to follow.
            let (line, ply) = (&entry.record.line, game.ply(&position));
            if let Some(examples) = &mut examples
                && ply >= entry.record.trusted_from
                && label.score > -0.99 * game.max_score() as f32
                && let Some(index) = line.positions().iter().position(|earlier| *earlier == position)
                && let Some(&played) = line.moves().get(index)
            {
                examples.offer(&position, played, validation);
            }
        }
        Ok(count)
    })?;
    report(Progress::Task("shuffling", Some(game.max_ply() as u64 + 1)));
    Ok((collector.finish(training.seed, &|| report(Progress::Steps(1)))?, inputs))
}

/// Runs the epochs that are left, and returns their speed in positions a second.
fn fit<G: Game>(
    problem: &Problem<G>,
    learner: &mut dyn Learner,
    run: &mut Run,
    checkpoint: &Path,
    report: Reporter,
) -> Result<f64, Error> {
    let settings = &problem.recipe.fit;
    let (mut positions, mut seconds) = (0, 0.0);
    report(Progress::Task(
        "fitting",
        Some(u64::from(settings.epochs.saturating_sub(run.epochs.len() as u32)) * problem.positions()),
    ));
    for number in run.epochs.len() as u32 + 1..=settings.epochs {
        if number - run.best_epoch() > settings.patience {
            report(Progress::Note(&format!(
                "stopping: the validation error has not fallen since epoch {}",
                run.best_epoch()
            )));
            break;
        }
        let failed = |cause: Error| {
            let kept = if number > 1 {
                format!("; {} keeps epoch {}", checkpoint.display(), number - 1)
            } else {
                String::new()
            };
            Error::new(format!("epoch {number}: {cause}; lower the recipe's rate{kept}"))
        };
        let started = Instant::now();
        let training_error = learner.epoch(number - 1, report)? / problem.positions() as f64;
        seconds += started.elapsed().as_secs_f64();
        positions += problem.positions();
        if !training_error.is_finite() {
            return Err(failed(Error::new("the loss is NaN or infinite")));
        }
        let weights = learner.weights().map_err(failed)?;
        // A net's rows saturate, so its loss can stay finite while it runs away.
        if training_error > RUNAWAY_ERROR {
            return Err(failed(Error::new(format!("the training error has run away to {training_error:.0}"))));
        }
        let evaluator = problem.samples.game.evaluator(&weights).map_err(failed)?;
        let validation_error = validation::of_engine(problem, &evaluator)?.mean();
        let epoch = Epoch { number, training_error, validation_error };
        run.add(epoch, weights);
        run.save(checkpoint, &learner.state())?;
        report(Progress::Epoch(&epoch));
    }
    Ok(if positions == 0 { 0.0 } else { positions as f64 / seconds })
}
