//! What the page asks of the engine. The server of `play` and the WebAssembly module both answer with this code.
#![allow(missing_docs)]

mod games;
mod losses;
mod requests;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use losses::{compare, is_blunder};
pub use requests::{Evaluators, Host, MOST_FILE, answer};
