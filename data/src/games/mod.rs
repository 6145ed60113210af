//! The games, and the calls that read an input for one of them.

mod archived;
mod calls;
pub mod list;

pub use archived::Archived;
pub use calls::{read, survey};
