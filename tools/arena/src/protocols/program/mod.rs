//! An outside program: how to start it, what it is made of, and what it has shown of itself.

mod command;
mod files;
mod memory;
mod process;
mod session;

pub(super) use command::BotInput;
pub(crate) use command::Program;
pub(crate) use files::Snapshot;
pub(super) use process::Process;
pub(super) use session::Session;
