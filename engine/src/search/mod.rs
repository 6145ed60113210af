//! What all searches share, and the two searches that serve any game.

mod analysis;
mod book;
pub(crate) mod deepening;
mod limits;
mod options;
mod parameters;
pub(crate) mod progress;
pub(crate) mod time;
pub(crate) mod transposition;
pub(crate) mod tree;

pub use self::analysis::{Analysis, Variation};
pub use self::book::Book;
pub use self::limits::{Clock, Limits};
pub use self::options::{SearchAbilities, SearchOptions};
pub use self::parameters::Parameter;
