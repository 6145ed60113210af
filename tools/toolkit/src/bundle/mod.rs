//! Botzone bots, made from the engine's own source. No text of the user's goes into them, only numbers.

mod launcher;
mod plan;

pub use launcher::write_launcher;
pub use plan::Plan;
