//! Botzone's JSON and simple interactions. The server's turn loop is in the engine, since a bundled bot needs it too.

mod bot;
mod client;
mod history;
mod server;

pub(crate) use client::{Client, find_interaction};
pub(super) use server::serve;
