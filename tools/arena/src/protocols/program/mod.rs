//! An outside program: how to start it, what it is made of, and what it has shown of itself.

mod building;
mod command;
mod family;
mod files;
mod limits;
mod patience;
mod process;
mod session;
mod source;

pub(super) use command::BotInput;
pub(crate) use command::Program;
pub(crate) use family::CAN_MEASURE;
pub(crate) use files::{Snapshot, file_name};
pub(crate) use limits::{Language, too_large};
pub(super) use patience::Patience;
pub(super) use process::Process;
pub(super) use session::Session;
pub(crate) use source::is_source;
pub use source::{BotSource, Folded};
