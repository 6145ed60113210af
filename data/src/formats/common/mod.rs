//! The formats that any game can have.

pub(super) mod archive;
pub(super) mod boards;
pub(super) mod botzone;
pub(super) mod botzone_simple;
mod columns;
pub(super) mod json;
mod moves;
pub(super) mod pgn;
pub(super) mod pgn_results;
pub(super) mod properties;
pub(super) mod sgf;
pub(super) mod table;
pub(super) mod transcript;
