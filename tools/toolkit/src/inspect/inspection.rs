//! The answer for each kind of file.

use super::archives::ArchiveCounts;
use evalsmith_engine::Error;
use evalsmith_models::{BookInfo, FileKind, InputRecord, Model, Named, is_book};
use evalsmith_trainer::{DatasetInfo, dataset_info};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Inspection {
    Archives(ArchiveCounts),
    Model(ModelFacts),
    Dataset(DatasetInfo),
    Book(BookInfo),
}

#[derive(Serialize)]
pub struct ModelFacts {
    pub game: String,
    pub kind: &'static str,
    pub sha256: String,
    pub bytes: usize,
    pub stages: usize,
    pub patterns: Vec<String>,
    pub terms: Vec<String>,
    /// Whether it has an error model for pruning.
    pub pruning: bool,
    pub seed: u64,
    pub recipe: String,
    pub inputs: Vec<InputRecord>,
    /// The hash of the model that its training began from.
    pub parent: Option<String>,
    /// The plan that made it.
    pub plan: Option<String>,
    pub parameters: BTreeMap<String, f64>,
}

impl ModelFacts {
    pub fn of(model: Model) -> ModelFacts {
        let Model {
            provenance,
            weights,
            sha256,
            bytes,
            ..
        } = model;
        ModelFacts {
            game: provenance.game,
            kind: weights.kind(),
            sha256,
            bytes,
            stages: weights.shape.stages,
            patterns: weights.shape.patterns.clone(),
            terms: weights.shape.terms.clone(),
            pruning: weights.pruning.is_some(),
            seed: provenance.seed,
            plan: provenance.plan,
            recipe: provenance.recipe,
            inputs: provenance.inputs,
            parent: provenance.parent,
            parameters: weights.parameters.iter().cloned().collect(),
        }
    }
}

/// Whether a path names a model. A damaged one has to be refused as a model, so its extension counts too.
pub fn is_model(path: &Path) -> bool {
    let has_extension = path
        .extension()
        .is_some_and(|found| found == "esm" || found == "npz");
    !matches!(Named::model(path), Ok(Named::File(_)))
        || FileKind::of(path).map_or(has_extension, |kind| kind == FileKind::Model)
}

/// What a model, a dataset or a book holds. Anything else may be an archive.
pub fn inspect_stored(path: &Path) -> Result<Option<Inspection>, Error> {
    Ok(match FileKind::of(path) {
        _ if is_book(path) => Some(Inspection::Book(BookInfo::open(path)?.0)),
        _ if is_model(path) => Some(Inspection::Model(ModelFacts::of(Model::open(path)?))),
        Some(FileKind::Dataset) => Some(Inspection::Dataset(dataset_info(path)?)),
        Some(FileKind::Model | FileKind::Checkpoint | FileKind::Book) | None => None,
    })
}
