//! Tuning by play.

mod knob;
mod model;
mod run;
mod spsa;

pub use knob::Knob;
pub use model::{ModelTuning, TuneResult, tune_model};
pub use run::{Tuned, Tuning, tune};
