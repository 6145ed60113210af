//! An outside program: how to start it, what it is made of, and what it has shown of itself.

mod building;
mod command;
mod files;
mod limits;
mod memory;
mod process;
mod session;
mod source;

pub(super) use command::BotInput;
pub(crate) use command::Program;
pub(crate) use files::Snapshot;
pub(crate) use limits::{Language, too_large};
pub(super) use process::Process;
pub(super) use session::Session;
pub(crate) use source::is_source;
