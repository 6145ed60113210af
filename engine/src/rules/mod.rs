//! What a game is.

pub(crate) mod color;
mod conformance; // not bundled
pub(crate) mod game;
mod grid;
mod line;
pub(crate) mod notation;
mod perft;
pub(crate) mod scale;
pub(crate) mod symmetry;
mod variant;

pub use self::color::Color;
pub use self::conformance::check_conformance; // not bundled
pub use self::game::{Evaluator, Game, Searcher};
pub use self::grid::{Grid, GridPoint, Stones};
pub use self::line::Line;
pub use self::perft::perft;
pub use self::scale::Scale;
pub use self::variant::Variant;
