//! `evalsmith._native`: the toolkit, as the Python package calls it. Its types are in `evalsmith/_native.pyi`.

mod archive;
mod errors;
mod game;
mod job;
mod model;
mod pipeline;
mod producer;
mod samples;

use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs the command line, and returns its exit status. `program` is how a job script starts it again.
#[pyfunction]
fn main(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| evalsmith::main(&program, arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        archive::{Record, Records, check_source},
        game::{Game, Position},
        main,
        model::{Model, shipped_models},
        pipeline::{accuracy, model_spec, run_job, run_plan, setting_names, sweep, train},
        samples::{Batches, Samples},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn check_cpu(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        evalsmith_engine::instruction_set()
            .map(drop)
            .map_err(|error| pyo3::exceptions::PyImportError::new_err(error.to_string()))
    }
}
