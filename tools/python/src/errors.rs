//! The engine's errors as the exceptions of `evalsmith.errors`.

use evalsmith_engine::{Error, ErrorKind};
use pyo3::prelude::*;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

/// An error of ours or of Python's, so that `?` serves for both.
pub enum Failure {
    Own(Error),
    Python(PyErr),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Own(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        let error = match failure {
            Failure::Own(error) => error,
            Failure::Python(error) => return error,
        };
        let class = match error.kind() {
            ErrorKind::Input => "InputError",
            ErrorKind::Usage => "UsageError",
            ErrorKind::Io => "FileError",
            ErrorKind::Conflict => "ConflictError",
            ErrorKind::Program => "ProgramError",
            ErrorKind::Resource => "ResourceError",
            ErrorKind::Cancelled => "Error",
        };
        Python::attach(|py| {
            let raised = py
                .import("evalsmith.errors")
                .and_then(|errors| errors.call_method1(class, (error.to_string(),)));
            raised.map_or_else(|error| error, PyErr::from_value)
        })
    }
}

/// The value of an argument, if it is in its range.
pub fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> std::result::Result<T, Error> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::usage(format!(
        "{name} is {value}; it must be from {} to {}",
        range.start(),
        range.end()
    )))
}

pub fn nodes(nodes: Option<u64>) -> std::result::Result<Option<u64>, Error> {
    nodes
        .map(|nodes| within("nodes", nodes, 1..=u64::MAX))
        .transpose()
}

/// A time in milliseconds, within the command line's limits.
pub fn move_time(time: Option<f64>) -> std::result::Result<Option<Duration>, Error> {
    let parse = |time: f64| evalsmith_arena::parse_time(&time.to_string());
    time.map(parse)
        .transpose()
        .map_err(|error| error.context("time").with_kind(ErrorKind::Usage))
}
