//! The console of the Othello engine Egaroucid. No GUI speaks it, so there is no server.

mod client;

pub(super) use client::Client;
