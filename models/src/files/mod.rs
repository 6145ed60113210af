//! Writing files so that nothing of the user's is lost.

mod lock;
mod output;

pub use {lock::Lock, output::Output};
