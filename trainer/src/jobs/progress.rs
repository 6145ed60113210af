use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

/// News from long work. The libraries print nothing themselves.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// A task begins, with so many steps if that is known.
    Task(&'a str, Option<u64>),
    /// So many more steps of it are done.
    Steps(u64),
    /// How the task stands, in place of its name.
    Status(&'a str),
    /// Something worth knowing.
    Note(&'a str),
    /// Something was skipped, or may not be what the user wants.
    Warning(&'a str),
    /// A pass over the data has ended.
    Epoch(&'a Epoch),
    /// These files are going to be written.
    Outputs(&'a [PathBuf]),
    /// Says where a file is kept, now that an output has taken its name.
    Kept(&'a str),
}

/// Takes the news, from any thread.
pub type Reporter<'a> = &'a (dyn Fn(Progress) + Sync);

/// One pass over the data. Errors are mean absolute ones for margins, and log losses for odds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Epoch {
    /// From 1.
    pub number: u32,
    /// The error after it on training positions, measured as `validation_error` is. With no validation positions it
    /// is the error met during the pass.
    pub training_error: f64,
    /// The error after it, of the rounded weights in the engine.
    pub validation_error: Option<f64>,
}

impl fmt::Display for Epoch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let validation = self
            .validation_error
            .map_or("-".to_string(), |error| format!("{error:.3}"));
        write!(
            f,
            "epoch {:>2}: training error {:.3}, validation error {validation}",
            self.number, self.training_error
        )
    }
}

/// A time that is still to come, in round figures.
pub fn duration_text(seconds: f64) -> String {
    match seconds / 60.0 {
        minutes if minutes < 1.5 => format!("{:.0} seconds", seconds.max(2.0)),
        minutes if minutes < 100.0 => format!("{:.0} minutes", minutes),
        minutes if minutes < 600.0 => format!("{:.1} hours", minutes / 60.0),
        minutes if minutes < 6000.0 => format!("{:.0} hours", minutes / 60.0),
        minutes => format!("{:.0} days", minutes / 1440.0),
    }
}
