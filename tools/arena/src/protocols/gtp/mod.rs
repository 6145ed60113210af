//! The Go Text Protocol, version 2, in any game's dialect.

mod client;
mod server;

pub(super) use client::Client;
pub(super) use server::serve;
