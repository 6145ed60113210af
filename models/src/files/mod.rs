//! Writing files so that nothing of the user's is lost.

mod output;

#[doc(hidden)]
pub use output::Output;
