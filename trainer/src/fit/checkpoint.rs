//! A run's progress, and its checkpoint file.

use super::Epoch;
use crate::Recipe;
use evalsmith_engine::{Error, Weights};
use evalsmith_models::{FileKind, FrameReader, FrameWriter, Output, Provenance};
use std::collections::BTreeMap;
use std::path::Path;

pub(super) struct Run {
    /// Everything that decides the result, by name.
    settings: BTreeMap<String, String>,
    pub(super) epochs: Vec<Epoch>,
    /// The weights after the best epoch.
    pub(super) best: Option<Weights>,
}

impl Run {
    pub(super) fn new(recipe: &Recipe, provenance: &Provenance) -> Run {
        let mut settings: BTreeMap<String, String> = recipe.settings().into_iter().collect();
        settings.insert("the seed".into(), provenance.seed.to_string());
        settings.extend(provenance.parent.iter().map(|hash| ("the starting model".into(), format!("{hash:.12}"))));
        for (input, number) in provenance.inputs.iter().zip(1..) {
            settings.insert(format!("input {number}"), format!("{} (sha256 {:.12})", input.name, input.sha256));
            settings.insert(format!("the weight of input {number}"), input.weight.to_string());
            settings.extend(input.trust_from.map(|ply| (format!("trust-from of input {number}"), ply.to_string())));
        }
        Run { settings, epochs: Vec::new(), best: None }
    }

    /// The number of the epoch with the least validation error; of equals, the last.
    pub(super) fn best_epoch(&self) -> u32 {
        let error = |epoch: &&Epoch| epoch.validation_error.unwrap_or(0.0);
        self.epochs.iter().rev().min_by(|a, b| error(a).total_cmp(&error(b))).map_or(0, |epoch| epoch.number)
    }

    pub(super) fn add(&mut self, epoch: Epoch, weights: Weights) {
        self.epochs.push(epoch);
        if self.best_epoch() == epoch.number {
            self.best = Some(weights);
        }
    }

    pub(super) fn save(&self, path: &Path, state: &[Vec<f32>]) -> Result<(), Error> {
        let write = |output: Output| {
            let mut writer = FrameWriter::new(output, FileKind::Checkpoint)?;
            writer.value(&(&self.settings, &self.epochs, state.len()))?;
            writer.weights(self.best.as_ref().expect("a checkpoint follows an epoch"))?;
            for numbers in state {
                writer.bytes(numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
            }
            writer.finish()
        };
        write(Output::create(path)?).map_err(|error| Output::failure(path, &error))?.finish()
    }

    /// Takes up the run in the checkpoint, if it is this one, and returns the learner's state.
    pub(super) fn load(&mut self, path: &Path) -> Result<Vec<Vec<f32>>, Error> {
        let mut reader = FrameReader::open(path, FileKind::Checkpoint)?;
        let (settings, epochs, arrays): (BTreeMap<String, String>, Vec<Epoch>, usize) = reader.value()?;
        let names = settings.keys().chain(self.settings.keys().filter(|name| !settings.contains_key(*name)));
        let change = |name: &String| {
            let [was, is] = [&settings, &self.settings].map(|side| side.get(name).map_or("not given", String::as_str));
            (was != is).then(|| {
                if was.len() + is.len() > 200 {
                    format!("{name} changed")
                } else {
                    format!("{name} was {was} and is now {is}")
                }
            })
        };
        let changes: Vec<String> = names.filter_map(change).collect();
        if !changes.is_empty() {
            return Err(Error::at(
                path.display(),
                format!("cannot resume: {}. Without --resume the run starts afresh", changes.join("; ")),
            ));
        }
        if epochs.is_empty() || epochs.iter().zip(1..).any(|(epoch, number)| epoch.number != number) {
            return Err(reader.damaged("its epochs are out of order"));
        }
        (self.epochs, self.best) = (epochs, Some(reader.weights()?));
        let floats = |bytes: Vec<u8>| bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let state = (0..arrays).map(|_| reader.bytes().map(floats)).collect::<Result<_, _>>()?;
        reader.finish().map(|()| state)
    }
}
