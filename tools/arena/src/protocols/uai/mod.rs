//! The Universal Ataxx Interface, which is chess's UCI under another name.

mod client;
mod go;
mod server;

pub(super) use client::Client;
pub(super) use server::serve;
