//! Labelled positions, packed and filed by ply in shuffled blocks that overflow from memory to disk.

mod batch;
mod collector;
mod layout;
mod merge;
mod store;
mod stream;

pub(super) use batch::Batch;
pub(super) use collector::{Collector, Samples};
pub(super) use layout::Label;
pub(super) use merge::Ply;
pub(super) use store::{Block, count};
pub(super) use stream::Stream;
