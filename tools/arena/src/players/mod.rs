//! Who plays: a spec in words, and the entrant that is made from it.

mod analyst;
mod entrant;
mod ladder;
mod names;
mod own;
mod settings;
mod spec;

pub use entrant::Entrant;
pub(crate) use names::{Label, labels};
pub use spec::{Spec, parse_clock, parse_time};
