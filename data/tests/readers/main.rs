//! The readers, through the crate's own interface.

mod cases;
mod containers;
mod decoration;
mod harness;
mod misreads;
mod real_files;
mod round_trips;
mod writers;
