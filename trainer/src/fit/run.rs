//! A training run: read, fit epoch by epoch, validate, and write the best model.

use super::checkpoint::Checkpoint;
use super::extractor::Extractor;
use super::fill::{Fill, Reading};
use super::learner::{Learner, learner};
use super::ordering::Examples;
use super::problem::Problem;
use super::pruning;
use super::recipe::{Circumstances, Kind};
use super::report::{self, Parent, Trained};
use super::retention::retain;
use super::samples::{Collector, Label, Samples};
use super::training::Training;
use super::validation::{self, Part, Tally};
use crate::{Epoch, Files, InputReport, Progress, Reporter};
use evalsmith_engine::{Error, Weights};
use evalsmith_models::{Lock, Model, Output, Provenance};
use std::path::Path;
use std::time::Instant;

/// Even a model that gives every wipe-out to the loser is no further off, in any game's unit.
const RUNAWAY_ERROR: f64 = 128.0;

/// Takes a position's ply, its packed form and its label.
pub(super) type Sink<'a, 'b> = &'a mut (dyn FnMut(usize, &[u8], &Label) -> Result<(), Error> + 'b);
/// Gives the sink every labelled position of the inputs, and those that are added.
pub(super) type Read<'a> = &'a dyn Fn(Sink) -> Result<Reading, Error>;

/// What the inputs gave.
pub(super) struct Collected {
    pub(super) samples: Samples,
    examples: Examples,
    reading: Reading,
}

pub(super) fn run(
    game: &dyn Extractor,
    training: &Training,
    parent: Option<&Weights>,
    check_files: &dyn Fn(&Files) -> Result<(), Error>,
    read: Read,
    report: Reporter,
) -> Result<Trained, Error> {
    let recipe = &training.recipe;
    let facts = game.facts();
    let path = training.checkpoint();
    let _lock = Lock::take(&training.out)?;
    check_files(
        &Files::default()
            .reads(&training.inputs)
            .writes([&training.out, &path]),
    )?;
    let has_policy =
        recipe.kind() == Kind::Net && recipe.architecture()?.plan(facts.dimensions)?.has_policy();
    let Collected {
        samples,
        examples,
        reading: Reading { inputs, shortages },
    } = collect(game, training, has_policy, read, report)?;
    report(Progress::Task("counting features", None));
    let problem = Problem::new(game, &samples, training)?;

    let provenance = provenance(training, &facts.variant, &inputs);
    let mut checkpoint = Checkpoint::new(recipe, &provenance);
    let from = parent.map(|weights| &weights.values);
    let mut learner = learner(&problem, from)?;
    resume(training, &mut checkpoint, &mut *learner, report)?;
    let only_datasets = inputs.iter().all(|input| input.formats == ["dataset"]);
    let mut warnings = recipe.unapplied(&Circumstances {
        scale: facts.scale,
        is_continued: from.is_some(),
        has_policy,
        only_datasets,
    });
    warnings.extend(report::warnings(&problem, from.is_some()));
    warnings
        .iter()
        .for_each(|warning| report(Progress::Warning(warning)));
    let positions_per_second = fit(&problem, &mut *learner, &mut checkpoint, &path, report)?;

    let rounded = checkpoint
        .epochs
        .last()
        .and_then(|epoch| epoch.validation_error);
    let unrounded = Tally::total(&validation::of_learner(
        &problem,
        &*learner,
        Part::for_epochs(&problem),
    )?)
    .mean();
    let best_epoch = checkpoint.best_epoch();
    let mut weights = checkpoint.best.expect("a run has at least one epoch");
    drop(learner);
    let mut parent_report = None;
    if let Some((parent, model)) = parent.zip(training.from.as_ref()) {
        let mut kept_change = 1.0;
        if Fill::of(recipe) == Fill::AnyPly {
            report(Progress::Task("comparing with the starting model", None));
            (weights, kept_change) = retain(&problem, parent, weights)?;
        }
        let errors = validation::of_engine(&problem, &*game.engine(parent)?, Part::Inputs)?;
        let file_name = Path::new(&model.name).file_name().unwrap_or_default();
        parent_report = Some(Parent {
            name: file_name.to_string_lossy().into_owned(),
            validation_error: Tally::total(&errors).mean(),
            kept_change,
            model: model.clone(),
        });
    }
    let ordering = examples.fit(
        &problem,
        parent.and_then(|parent| parent.ordering.as_deref()),
        report,
    )?;
    weights.ordering = ordering.weights;
    weights.parameters = parent
        .map(|parent| parent.parameters.clone())
        .unwrap_or_default();
    let engine = game.engine(&weights)?;
    let errors = validation::of_engine(&problem, &*engine, Part::Inputs)?;
    let policy_agreement = if has_policy {
        validation::policy_agreement(&problem, &*engine)?
    } else {
        None
    };
    weights.pruning = pruning::fit(&problem, &*engine, checkpoint.epochs.len(), report)?;
    let bytes = Model::encode(&provenance, &weights)?;
    Output::save(&training.out, &bytes)?;
    // A checkpoint that cannot be removed does no harm.
    let _ = std::fs::remove_file(&path);
    let occurrences = |row: usize| problem.occurrences.iter().map(|stage| stage[row]).sum();
    Ok(Trained {
        games: inputs.iter().map(|input| input.games).sum(),
        rejected: inputs.iter().map(|input| input.rejected).sum(),
        positions: problem.positions(),
        opening_positions: samples.plies.iter().map(|ply| ply.built_in).sum(),
        added: report::additions(&problem, &shortages),
        parent: parent_report,
        validation_positions: Tally::total(&errors).count,
        leaked_positions: samples.plies.iter().map(|ply| ply.leaked).sum(),
        validation_error: Tally::total(&errors).mean(),
        training_error: validation::training_error(&problem, &*engine, Part::Inputs)?,
        rounding_cost: rounded
            .zip(unrounded)
            .map(|(rounded, unrounded)| rounded - unrounded),
        move_agreement: ordering.agreement,
        policy_agreement,
        positions_per_second,
        by_stage: report::by_stage(&problem, &errors),
        epochs: checkpoint.epochs,
        best_epoch,
        bytes: bytes.len(),
        inputs,
        warnings,
        occurrences: (0..facts.dimensions.rows).map(occurrences).collect(),
        model: Model::of(
            &training.out.display().to_string(),
            &bytes,
            provenance,
            weights,
        ),
    })
}

pub(super) fn collect(
    game: &dyn Extractor,
    training: &Training,
    has_policy: bool,
    read: Read,
    report: Reporter,
) -> Result<Collected, Error> {
    let memory = training.memory_megabytes.saturating_mul(1 << 20);
    let mut collector = Collector::new(
        game.facts(),
        has_policy,
        memory,
        &Output::scratch_folder(&training.out),
    );
    let mut examples = Examples::new(training.seed);
    let reading = read(&mut |ply, position, label| {
        // The move order is judged on the inputs' own games.
        let is_held_out = label.built_in && label.validation;
        if let Some(played) = label.played.filter(|_| !is_held_out) {
            examples.offer(position, played, label.validation);
        }
        collector.add(ply, position, label)
    })?;
    report(Progress::Task(
        "shuffling",
        Some(game.facts().dimensions.plies as u64),
    ));
    let after_ply = || {
        report(Progress::Steps(1));
        training.cancel.check()
    };
    Ok(Collected {
        samples: collector.finish(game, training.seed, &after_ply)?,
        examples,
        reading,
    })
}

fn provenance(training: &Training, variant: &str, inputs: &[InputReport]) -> Provenance {
    let mut provenance = Provenance::new(variant.to_string());
    provenance.recipe = training.recipe.to_toml();
    provenance.seed = training.seed;
    provenance.inputs = inputs
        .iter()
        .zip(&training.inputs)
        .map(|(found, input)| found.record(input))
        .collect();
    provenance.parent = training.from.as_ref().map(|model| model.sha256.clone());
    provenance
}

/// Goes on from an earlier run's checkpoint if asked to, and otherwise keeps that from being overwritten.
fn resume(
    training: &Training,
    checkpoint: &mut Checkpoint,
    learner: &mut dyn Learner,
    report: Reporter,
) -> Result<(), Error> {
    let path = training.checkpoint();
    match (training.resume, path.exists()) {
        (true, true) => {
            if !learner.restore(&checkpoint.load(&path)?) {
                return Err(Error::at(
                    path.display(),
                    "the checkpoint is damaged: it does not fit the recipe",
                ));
            }
            report(Progress::Note(&format!(
                "going on after epoch {}",
                checkpoint.epochs.len()
            )));
        }
        (true, false) => report(Progress::Note("no checkpoint; starting afresh")),
        (false, true) => report(Progress::Warning(&Output::keep_aside(&path)?)),
        (false, false) => {}
    }
    Ok(())
}

/// Runs the epochs that are left, and returns their speed in positions a second.
fn fit(
    problem: &Problem,
    learner: &mut dyn Learner,
    checkpoint: &mut Checkpoint,
    path: &Path,
    report: Reporter,
) -> Result<f64, Error> {
    let settings = &problem.recipe.fit;
    let done = checkpoint.epochs.len() as u32;
    let (mut positions, mut seconds) = (0, 0.0);
    report(Progress::Task(
        "fitting",
        Some(u64::from(settings.epochs.saturating_sub(done)) * problem.epoch_samples()),
    ));
    for number in done + 1..=settings.epochs {
        let best = checkpoint.best_epoch();
        if number - best > settings.patience {
            report(Progress::Note(&format!(
                "stopping: the validation error has not fallen since epoch {best}"
            )));
            break;
        }
        let failed = |cause: Error| {
            let kept = if number > 1 {
                format!("; {} keeps epoch {}", path.display(), number - 1)
            } else {
                String::new()
            };
            Error::new(format!(
                "epoch {number}: {cause}; lower the recipe's learning rate{kept}"
            ))
        };
        let started = Instant::now();
        let training_error = learner.epoch(number - 1, report)? / problem.epoch_samples() as f64;
        seconds += started.elapsed().as_secs_f64();
        positions += problem.epoch_samples();
        if !training_error.is_finite() {
            return Err(failed(Error::new("the loss is NaN or infinite")));
        }
        let weights = learner.weights().map_err(failed)?;
        // A net's embeddings saturate, so its loss can stay finite while it runs away.
        if training_error > RUNAWAY_ERROR {
            return Err(failed(Error::new(format!(
                "the training error has run away to {training_error:.0}"
            ))));
        }
        let engine = problem.game.engine(&weights).map_err(failed)?;
        let errors = validation::of_engine(problem, &*engine, Part::for_epochs(problem))?;
        let validation_error = Tally::total(&errors).mean();
        let comparable = validation::training_error(problem, &*engine, Part::for_epochs(problem))?;
        let epoch = Epoch {
            number,
            training_error: comparable.unwrap_or(training_error),
            validation_error,
        };
        checkpoint.add(epoch, weights);
        checkpoint.save(path, &learner.state())?;
        report(Progress::Epoch(&epoch));
    }
    Ok(if positions == 0 {
        0.0
    } else {
        positions as f64 / seconds
    })
}
