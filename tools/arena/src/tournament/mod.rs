//! Tournaments: matches among any number of players, and ratings from all their games.

mod result;
mod run;
mod table;

pub use result::{Meeting, Rated, TournamentResult};
pub use run::{Tournament, play_tournament};
pub(crate) use table::Table;
