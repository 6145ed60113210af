//! Matches against shell scripts that behave, or misbehave, as real programs do; and our servers, line by line.
#![cfg(unix)]

mod botzone;
mod clients;
mod folder;
mod results;
mod resuming;
mod servers;
