//! From the results of pairs of games to Elo and the sequential test. Counts in, figures out.

mod gsprt;
mod pentanomial;
mod ratings;
#[cfg(test)]
mod tests;

pub use gsprt::{Sprt, Verdict};
pub(crate) use pentanomial::Pentanomial;
pub(crate) use ratings::Ratings;
