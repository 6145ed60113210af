//! A run's progress, and its checkpoint file.

use super::fill::Fill;
use super::recipe::Recipe;
use super::training::Training;
use crate::{Epoch, Identity};
use evalsmith_engine::{Error, ErrorKind, Weights};
use evalsmith_models::{FileKind, FrameReader, FrameWriter, Output, Provenance};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

/// Everything that decides a run's result: the recipe's keys, and other names, each of which has a space.
type Settings = BTreeMap<String, String>;

/// A run as it was begun, and what it adds to its inputs. The checkpoints of releases 6e1ec29 and 190c720 lack the key
/// `fit.built_in`, and go on with the samples that they began with.
pub(super) fn as_begun(training: &Training) -> (Cow<'_, Training>, Fill) {
    let mut training = Cow::Borrowed(training);
    let fill = Fill::of(&training.recipe);
    let stored_settings = || {
        let mut reader = FrameReader::open(&training.checkpoint(), FileKind::Checkpoint).ok()?;
        let (settings, ..): (Settings, Vec<Epoch>, usize) = reader.value().ok()?;
        Some(settings)
    };
    // A checkpoint that cannot be read is reported when it is loaded.
    let Some(settings) = training.resume.then(stored_settings).flatten() else {
        return (training, fill);
    };
    let begun = recipe_in(&settings).ok();
    if let Some(recipe) = begun.and_then(|begun| training.recipe.as_begun(&begun)) {
        training.to_mut().recipe = recipe;
    }
    if fill != Fill::AnyPly || settings.contains_key("fit.built_in") {
        return (training, fill);
    }
    // Those releases took this setting from the starting model, and wrote it only if it was false.
    if training.from.is_some() && settings.contains_key("fit.built_in_opening") {
        training.to_mut().recipe.fit_inputs_alone();
        return (training, Fill::Nothing);
    }
    (training, Fill::Opening)
}

fn recipe_in(settings: &Settings) -> Result<Recipe, Error> {
    let keys = settings.iter().filter(|(name, _)| !name.contains(' '));
    let text: String = keys
        .map(|(key, value)| format!("{key} = {value}\n"))
        .collect();
    Recipe::parse(Path::new("its recipe"), &text)
}

pub(super) struct Checkpoint<'a> {
    recipe: &'a Recipe,
    settings: Settings,
    pub(super) epochs: Vec<Epoch>,
    /// The weights after the best epoch.
    pub(super) best: Option<Weights>,
}

impl<'a> Checkpoint<'a> {
    pub(super) fn new(recipe: &'a Recipe, provenance: &Provenance) -> Checkpoint<'a> {
        let mut settings: Settings = recipe
            .values()
            .into_iter()
            .map(|(key, value)| (key, value.to_string()))
            .collect();
        settings.insert("the seed".into(), provenance.seed.to_string());
        settings.extend(
            provenance
                .parent
                .iter()
                .map(|hash| ("the starting model".into(), format!("{hash:.12}"))),
        );
        for (input, number) in provenance.inputs.iter().zip(1..) {
            settings.insert(
                format!("input {number}"),
                format!("{} (sha256 {:.12})", input.name, input.sha256),
            );
            settings.insert(
                format!("the weight of input {number}"),
                input.weight.to_string(),
            );
            settings.extend(
                input
                    .trust_from
                    .map(|ply| (format!("trust-from of input {number}"), ply.to_string())),
            );
        }
        Checkpoint {
            recipe,
            settings,
            epochs: Vec::new(),
            best: None,
        }
    }

    /// The number of the epoch with the least validation error; of equals, the last.
    pub(super) fn best_epoch(&self) -> u32 {
        let error = |epoch: &&Epoch| epoch.validation_error.unwrap_or(0.0);
        self.epochs
            .iter()
            .rev()
            .min_by(|a, b| error(a).total_cmp(&error(b)))
            .map_or(0, |epoch| epoch.number)
    }

    pub(super) fn add(&mut self, epoch: Epoch, weights: Weights) {
        self.epochs.push(epoch);
        if self.best_epoch() == epoch.number {
            self.best = Some(weights);
        }
    }

    pub(super) fn save(&self, path: &Path, state: &[Vec<f32>]) -> Result<(), Error> {
        let write = |output: Output| {
            let best = self.best.as_ref().expect("a checkpoint follows an epoch");
            let mut writer = FrameWriter::new(output, FileKind::Checkpoint)?;
            writer.value(&(&self.settings, &self.epochs, state.len()))?;
            writer.weights(best)?;
            for numbers in state {
                writer.bytes(
                    numbers
                        .iter()
                        .map(|number| number.to_le_bytes())
                        .collect::<Vec<_>>()
                        .as_flattened(),
                )?;
            }
            writer.finish()
        };
        write(Output::supersede(path)?)
            .map_err(|error| Output::failure(path, &error))?
            .finish()
    }

    /// What is not as in the `stored` settings. Recipes are compared as parsed, so a new key strands no checkpoint.
    fn changes_since(&self, stored: &Settings) -> Result<Vec<String>, Error> {
        let mut changes = recipe_in(stored)?.differences(self.recipe);
        let others = |settings: &Settings| {
            Identity::from_iter(settings.iter().filter(|(name, _)| name.contains(' ')))
        };
        changes.extend(others(&self.settings).changes_since(&others(stored)));
        Ok(changes.iter().map(ToString::to_string).collect())
    }

    /// Resumes the run in the checkpoint, if it is this one, and returns the learner's state.
    pub(super) fn load(&mut self, path: &Path) -> Result<Vec<Vec<f32>>, Error> {
        let mut reader = FrameReader::open(path, FileKind::Checkpoint)?;
        let (settings, epochs, arrays): (Settings, Vec<Epoch>, usize) = reader.value()?;
        let changes = self
            .changes_since(&settings)
            .map_err(|error| reader.damaged(error))?;
        if !changes.is_empty() {
            let cause = format!(
                "cannot resume: {}. Without --resume the run starts afresh",
                changes.join("; ")
            );
            return Err(Error::at(path.display(), cause).with_kind(ErrorKind::Conflict));
        }
        if epochs.is_empty()
            || epochs
                .iter()
                .zip(1..)
                .any(|(epoch, number)| epoch.number != number)
        {
            return Err(reader.damaged("its epochs are out of order"));
        }
        // They are equal by value, and their spelling tells `as_begun` which release began the run.
        self.settings = settings;
        self.epochs = epochs;
        self.best = Some(reader.weights()?);
        let floats = |bytes: Vec<u8>| {
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| f32::from_le_bytes(bytes))
                .collect()
        };
        let state = (0..arrays)
            .map(|_| reader.bytes().map(floats))
            .collect::<Result<_, _>>()?;
        reader.finish().map(|()| state)
    }
}
