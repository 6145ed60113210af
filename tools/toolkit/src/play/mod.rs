//! The play page and its server. The server keeps no games, so tabs cannot disturb each other.

mod api;
mod http;

pub use api::Site;
pub use http::{answer, serve};
