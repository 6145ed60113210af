//! The protocol of the Othello GUI NBoard.

mod client;
mod ggf;
mod server;

pub(super) use client::Client;
pub(super) use server::serve;
