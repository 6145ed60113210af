//! What the arena needs to know of a game beyond its rules, all of it plain data.

mod built_in;
mod dialect;
mod playable;
mod protocol;

pub use dialect::GtpDialect;
pub use playable::{OpeningSource, Playable, Rung};
pub use protocol::Protocol;
