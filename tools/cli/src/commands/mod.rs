//! One module for each command: its flags, and its `run`.

pub mod accuracy;
pub mod bench;
pub mod book;
pub mod bundle;
mod cluster;
pub mod completions;
pub mod download;
pub mod engine;
pub mod eval;
pub mod export;
pub mod fit;
pub mod import;
pub mod improve;
pub mod inspect;
pub mod label;
pub mod matches;
pub mod merge;
pub mod perft;
pub mod play;
pub mod recipe;
pub mod review;
pub mod run;
pub mod selfplay;
pub mod solve;
pub mod tournament;
pub mod train;
pub mod tune;
