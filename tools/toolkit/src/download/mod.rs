//! Finding the files behind an input's name, and fetching those of a public archive.

mod check;
mod client;
mod fetcher;
mod locate;

pub use fetcher::{DEFAULT_TIMEOUT, Fetcher, cache};
pub use locate::locate;
