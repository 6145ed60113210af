//! Matches against shell scripts that behave, or misbehave, as real programs do; and our servers, line by line.
#![cfg(unix)]

mod botzone;
mod clients;
mod families;
mod folder;
mod limits;
mod results;
mod resuming;
mod servers;
