//! Writing files so that nothing of the user's is lost.

mod copies;
mod lock;
mod output;

pub use {copies::Earlier, lock::Lock, output::Output};
