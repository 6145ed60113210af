//! What the arena needs to know of a game beyond its rules, all of it plain data.

mod built_in;
mod dialect;
mod facts;
mod playable;
mod protocol;

pub use dialect::GtpDialect;
pub use facts::{Depths, Facts, OpeningSource, RoundSize, Rung};
pub use playable::Playable;
pub use protocol::Protocol;
