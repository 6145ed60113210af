//! One module for each format: those that any game can have, and then each game's own.

pub(crate) mod amazons;
mod claim;
mod common;
mod format;
pub(crate) mod gomoku;
mod grammar;
pub(crate) mod reversi;

pub(crate) use claim::Claim;
pub(crate) use common::archive::check_header;
pub use common::archive::{
    archive_header, archive_line, archive_origin, parse_archive_line, split_note,
};
pub(crate) use common::boards::is_board_with_a_block;
pub(crate) use common::pgn_results::is_table_of_results;
pub(crate) use common::transcript::GRAMMAR as TRANSCRIPT;
pub use format::Format;
pub(crate) use grammar::{Context, Grammar, Layout, SgfGame, Taker, too_long};
pub use reversi::program_of_book;
