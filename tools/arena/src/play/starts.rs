//! How the pairs of a run start, and who referees them: the game's rules, or a judge.

use super::judged::{Judge, play_judged};
use super::openings::Openings;
use super::played::{Played, Transcript};
use super::referee::{Seat, play_game};
use crate::games::Playable;
use evalsmith_engine::{Error, Line};
use serde_json::Value;

pub(crate) enum Starts<'a, G: Playable> {
    Rules(&'a G, Openings<G>),
    /// With the run's seed.
    Judged(&'a Judge, u64),
}

/// What both games of a pair begin with.
pub(crate) enum Start<'a, G: Playable> {
    Opening(&'a G, Line<G>),
    Initdata(&'a Judge, Value),
}

impl<'a, G: Playable> Starts<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        judge: Option<&'a Judge>,
        listed: &[Line<G>],
        seed: u64,
    ) -> Starts<'a, G> {
        match judge {
            Some(judge) => Starts::Judged(judge, seed),
            None => Starts::Rules(game, Openings::new(game, listed, seed)),
        }
    }

    /// The start of pair number `pair`, from 0.
    pub(crate) fn get(&self, pair: u64) -> Result<Start<'a, G>, Error> {
        Ok(match self {
            Starts::Rules(game, openings) => Start::Opening(game, openings.get(pair)?),
            Starts::Judged(judge, seed) => Start::Initdata(judge, judge.initdata(*seed, pair)),
        })
    }
}

impl<G: Playable> Start<'_, G> {
    /// Plays a game in which engine number `black` is the first player.
    pub(crate) fn play(
        &self,
        seats: &mut [Seat<G>; 2],
        black: usize,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Played<G>, Error> {
        match self {
            Start::Opening(game, line) => play_game(*game, seats, black, line, is_wanted),
            Start::Initdata(judge, initdata) => {
                let (log, outcome) = play_judged(judge, seats, black, initdata, is_wanted)?;
                Ok(Played {
                    transcript: Transcript::Log(log),
                    outcome,
                })
            }
        }
    }
}
