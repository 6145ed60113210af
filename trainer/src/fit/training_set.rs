//! The samples of a fit, for a trainer other than ours.

use super::extractor::Extractor;
use super::loss::Loss;
use super::samples::{Block, Samples, Stream, count};
use super::training::Training;
use evalsmith_engine::network::Dimensions;
use evalsmith_engine::{Error, Random, Weights};

/// Blocks that are read at a time, so that a batch has samples of many plies.
const INTERLEAVED: usize = 256;
/// Positions whose features are extracted together, and are still in the cache when they are transposed.
const CHUNK: usize = 256;

/// Labelled positions without duplicates, split into training and validation.
pub struct TrainingSet {
    game: Box<dyn Extractor>,
    samples: Samples,
    loss: Loss,
    seed: u64,
}

/// Some samples, with an item or a run of `width` items for each.
#[derive(Default)]
pub struct FeatureBatch {
    /// The most features of a sample. Shorter lists are padded with values of 0.
    pub width: usize,
    /// The rows of the weights that apply.
    pub rows: Vec<u32>,
    /// What each row's weight is multiplied by.
    pub values: Vec<f32>,
    /// Its stage.
    pub stages: Vec<i64>,
    /// Its ply.
    pub plies: Vec<i64>,
    /// Its score for the side to move.
    pub labels: Vec<f32>,
    /// How much it counts.
    pub weights: Vec<f32>,
}

impl TrainingSet {
    pub(super) fn new(
        game: Box<dyn Extractor>,
        samples: Samples,
        training: &Training,
    ) -> TrainingSet {
        let facts = game.facts();
        TrainingSet {
            loss: Loss::new(&training.recipe, facts.scale, facts.max_score()),
            game,
            samples,
            seed: training.seed,
        }
    }

    /// The numbers of rows, stages and plies.
    pub fn dimensions(&self) -> Dimensions {
        self.game.facts().dimensions
    }

    fn blocks(&self, validation: bool) -> impl Iterator<Item = &Block> {
        self.samples.plies.iter().flat_map(move |ply| {
            if validation {
                &ply.validation
            } else {
                &ply.training
            }
        })
    }

    /// The number of samples on one side of the split.
    pub fn positions(&self, validation: bool) -> u64 {
        count(self.blocks(validation))
    }

    /// Gives `sink` each sample of one side once, in batches of `size`, in an order that `epoch` decides.
    pub fn batches(
        &self,
        validation: bool,
        epoch: u64,
        size: usize,
        sink: &mut dyn FnMut(FeatureBatch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let blocks = self.blocks(validation).collect();
        let mut stream = Stream::new(
            &self.samples,
            blocks,
            INTERLEAVED,
            &mut Random::new(self.seed, epoch),
        );
        let score = |target: f32| self.game.facts().scale.score(target);
        let mut left = stream.samples();
        let mut chunks = Vec::new();
        while left > 0 {
            let count = size.min(left);
            left -= count;
            chunks.resize_with(count.div_ceil(CHUNK), || self.samples.batch());
            for (index, chunk) in chunks.iter_mut().enumerate() {
                stream.fill(CHUNK.min(count - index * CHUNK), chunk)?;
                chunk.extract(&*self.game);
            }
            let width = chunks
                .iter()
                .map(|chunk| chunk.features.rows.len() / chunk.labels.len())
                .max()
                .unwrap_or(0);
            let mut batch = FeatureBatch {
                width,
                ..FeatureBatch::default()
            };
            batch.rows.reserve(count * width);
            batch.values.reserve(count * width);
            for chunk in &chunks {
                let (features, stride) = (&chunk.features, chunk.labels.len());
                for (index, (position, label)) in chunk.positions().zip(&chunk.labels).enumerate() {
                    let (ply, end) = (self.game.ply(position), batch.rows.len() + width);
                    batch.rows.extend(
                        features
                            .rows
                            .chunks_exact(stride)
                            .map(|column| column[index]),
                    );
                    batch.values.extend(
                        features
                            .values
                            .chunks_exact(stride)
                            .map(|column| column[index]),
                    );
                    // Features without values count once, and padding not at all.
                    batch.values.resize(batch.rows.len(), 1.0);
                    batch.values.resize(end, 0.0);
                    batch.rows.resize(end, 0);
                    batch
                        .stages
                        .push(self.game.facts().stage_by_ply[ply] as i64);
                    batch.plies.push(ply as i64);
                    batch.labels.push(score(self.loss.target(label)));
                    batch.weights.push(self.loss.weight(label));
                }
            }
            sink(batch)?;
        }
        Ok(())
    }

    /// The engine's mean error with these weights on the validation samples, if there are any.
    pub fn validation_error(&self, weights: &Weights) -> Result<Option<f64>, Error> {
        let engine = self.game.engine(weights)?;
        let (mut batch, mut total) = (self.samples.batch(), 0.0);
        for block in self.blocks(true) {
            self.samples.read(block, &mut batch)?;
            for (position, label) in batch.positions().zip(&batch.labels) {
                total += f64::from(self.loss.error(engine.evaluate(position), label));
            }
        }
        Ok(Some(self.positions(true))
            .filter(|&count| count > 0)
            .map(|count| total / count as f64))
    }
}
