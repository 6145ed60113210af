//! The settings of a training run.

use super::recipe::Recipe;
use evalsmith_data::{Input, ReadOptions};
use evalsmith_engine::CancelToken;
use evalsmith_models::{Model, Output};
use std::path::PathBuf;

/// What to train.
#[derive(Clone, Debug)]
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
    /// Whether to go on from the checkpoint, if there is one. Otherwise that is kept under another name.
    pub resume: bool,
    /// Memory for positions, in MiB. The rest stay on disk; the model comes out the same.
    pub memory_megabytes: usize,
    /// Ends the run early. The checkpoint of its last whole epoch stays.
    pub cancel: CancelToken,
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
            cancel: CancelToken::default(),
        }
    }

    /// The file that holds the run after each epoch, until the model is written.
    pub fn checkpoint(&self) -> PathBuf {
        Output::beside(&self.out, "checkpoint")
    }
}
