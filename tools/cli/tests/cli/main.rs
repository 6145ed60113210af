//! The program as its users run it. Tests that read `../shared/data` are ignored unless asked for.

mod archives;
mod bundles;
#[cfg(unix)]
mod faults;
mod games;
mod measuring;
mod protocols;
mod real_data;
mod sandbox;
mod training;
