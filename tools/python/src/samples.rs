//! Features and labels in batches, for a trainer in Python.

use crate::errors::{Result, within};
use crate::game::Game;
use crate::job::Run;
use crate::model::Model;
use crate::producer::Producer;
use evalsmith_arena::{Fit, Value, settings_from};
use evalsmith_engine::Error;
use evalsmith_trainer::{FeatureBatch, TrainingSet};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use std::sync::Arc;

/// The batches that may wait to be taken.
const AHEAD: usize = 2;
const LARGEST_BATCH: usize = 1 << 20;

#[pyclass(frozen)]
pub struct Samples {
    set: Arc<TrainingSet>,
    game: Game,
}

#[pymethods]
impl Samples {
    /// `settings` are those of a fit. What does not fit in its memory goes to a nameless file beside its `out`.
    #[new]
    fn new(py: Python<'_>, run: Run, settings: Vec<Value>) -> Result<Samples> {
        let settings: Fit = settings_from(&settings)?;
        let game = run.game(&[], &[])?;
        run.work(py, |context| {
            let set = game.training_set(&settings.open(&game, context)?, context.report)?;
            Ok(Samples {
                set: Arc::new(set),
                game: Game(game),
            })
        })
    }

    /// The numbers of rows, stages and plies.
    fn dimensions(&self) -> (usize, usize, usize) {
        let dimensions = self.set.dimensions();
        (dimensions.rows, dimensions.stages, dimensions.plies)
    }

    fn positions(&self, validation: bool) -> u64 {
        self.set.positions(validation)
    }

    fn batches(&self, size: usize, epoch: u64, validation: bool) -> Result<Batches> {
        let (set, size) = (self.set.clone(), within("size", size, 1..=LARGEST_BATCH)?);
        let batches = Producer::spawn(AHEAD, move |_, sender| {
            set.batches(validation, epoch, size, &mut |batch| {
                sender.send(Ok(batch)).map_err(|_| Error::cancelled())
            })
        });
        Ok(Batches(batches?))
    }

    fn validation_error(&self, py: Python<'_>, model: &Model) -> Result<Option<f64>> {
        let model = &model.model;
        Ok(py.detach(|| {
            model
                .evaluator(&self.game.0)
                .and_then(|_| self.set.validation_error(&model.weights))
        })?)
    }
}

#[pyclass(frozen)]
pub struct Batches(Producer<FeatureBatch>);

#[pymethods]
impl Batches {
    fn __iter__(this: Py<Batches>) -> Py<Batches> {
        this
    }

    /// The bytes of the rows, values, stages, plies, labels and weights.
    fn __next__<'py>(&self, py: Python<'py>) -> Result<Option<[Bound<'py, PyByteArray>; 6]>> {
        Ok(self.0.next(py)?.map(|batch| {
            let FeatureBatch {
                rows,
                values,
                stages,
                plies,
                labels,
                weights,
                ..
            } = &batch;
            use bytemuck::cast_slice as bytes;
            [
                bytes(rows),
                bytes(values),
                bytes(stages),
                bytes(plies),
                bytes(labels),
                bytes(weights),
            ]
            .map(|bytes| PyByteArray::new(py, bytes))
        }))
    }
}
