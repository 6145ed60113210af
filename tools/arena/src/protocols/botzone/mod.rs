//! Botzone's JSON and simple interactions. The server's turn loop is in the engine, since a bundled bot needs it too.

mod bot;
mod client;
mod history;
mod judge;
mod judged_bot;
mod server;
mod simple;

pub(crate) use client::{Client, find_interaction};
pub(crate) use judge::{JudgeSession, Ruling};
pub(crate) use judged_bot::{JudgedBot, find_judged_interaction};
pub(super) use server::serve;
