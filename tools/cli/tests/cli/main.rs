//! The program as its users run it. Tests that read `../shared/data` are ignored unless asked for.

mod archives;
mod bundles;
mod downloads;
mod exports;
#[cfg(unix)]
mod faults;
mod fixtures;
mod formats;
mod games;
#[cfg(unix)]
mod limits;
mod manual;
mod measuring;
mod other_games;
mod pages;
mod protocols;
mod real_data;
mod sandbox;
mod shards;
mod training;
