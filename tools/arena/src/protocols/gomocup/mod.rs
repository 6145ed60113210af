//! The protocol of Gomocup, as its managers Piskvork and c-gomoku-cli speak it.

mod client;
mod server;
mod wire;

pub(super) use client::Client;
pub(crate) use client::DEFAULT_TIME;
pub(super) use server::serve;
