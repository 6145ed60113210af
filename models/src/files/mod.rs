//! Writing files so that nothing of the user's is lost.

mod lock;
mod output;

#[doc(hidden)]
pub use {lock::Lock, output::Output};
