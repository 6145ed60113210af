//! One game between two players.

use super::outcome::{Outcome, Usage};
use super::played::{Played, Transcript};
use crate::games::Playable;
use crate::players::{Entrant, without_home};
use crate::protocols::{Cost, JudgedBot, Language, Player, fault, is_fault, too_large};
use evalsmith_data::Record;
use evalsmith_engine::{Error, Limits, Line};

use std::time::Instant;

/// A place for an entrant's player, which is replaced after a fault.
pub(crate) struct Seat<'a, G: Playable> {
    pub(super) entrant: &'a Entrant<G>,
    pub(super) name: &'a str,
    player: Option<Box<dyn Player<G>>>,
    /// In its place, under a judge.
    pub(super) bot: Option<JudgedBot>,
    limits: Limits,
    /// Its language, if Botzone's limits are a matter of concern.
    language: Option<Language>,
}

impl<'a, G: Playable> Seat<'a, G> {
    pub(crate) fn new(entrant: &'a Entrant<G>, name: &'a str) -> Seat<'a, G> {
        let language = entrant.is_for_botzone().then(|| entrant.language());
        Seat {
            entrant,
            name,
            player: None,
            bot: None,
            limits: entrant.playing_limits(),
            language,
        }
    }

    fn sit_down(&mut self) -> Result<(), Error> {
        self.limits = self.entrant.playing_limits();
        let player = self
            .player
            .take()
            .map_or_else(|| self.entrant.player(), Ok)?;
        self.player.insert(player).new_game(&self.limits)?;
        // It may just have shown that it cannot be told its time.
        self.limits = self.entrant.limits();
        Ok(())
    }

    /// Counts a turn, and fails with a fault if it took more than the limits that are enforced.
    pub(super) fn charge(
        &self,
        cost: Cost,
        has_answered: bool,
        usage: &mut Usage,
    ) -> Result<(), Error> {
        // The time of a turn that failed includes our own tests of the bot.
        let too_slow = self
            .language
            .filter(|_| has_answered)
            .and_then(|language| language.too_slow(cost, usage.turns == 0));
        usage.add_turn(cost, too_slow.clone());
        match too_large(cost.peak_kilobytes).or(too_slow) {
            Some(cause) if self.entrant.spec.botzone_limits => Err(fault(cause)),
            _ => Ok(()),
        }
    }

    /// Adds the player's move to the line, and returns false if it resigns.
    fn take_turn(
        &mut self,
        game: &G,
        line: &mut Line<G>,
        usage: &mut Usage,
    ) -> Result<bool, Error> {
        let player = self
            .player
            .as_mut()
            .expect("a player sits down before its turn");
        if !player.answers_passes() && line.pass_if_forced(game) {
            return Ok(true);
        }
        let started = Instant::now();
        let reply = player.choose(line, &self.limits);
        // A search that was cut short must not pass for a whole one.
        self.entrant.cancel.check()?;
        let cost = match &reply {
            Ok(reply) => reply.cost,
            Err(error) if is_fault(error) => Cost {
                peak_kilobytes: player.peak_kilobytes(),
                ..Cost::of(started.elapsed())
            },
            Err(error) => return Err(error.clone()),
        };
        self.charge(cost, reply.is_ok(), usage)?;
        if let Some(clock) = &mut self.limits.clock {
            let left = clock
                .remaining
                .checked_sub(cost.time)
                .ok_or_else(|| fault("lost on time"))?;
            clock.remaining = left + clock.increment;
        }
        match reply?.played {
            Some(played) if !line.push(game, played) => {
                let objection = game.objection(line.end(), played);
                Err(fault(format!(
                    "played an illegal move: {} {objection}",
                    game.move_text(played)
                )))
            }
            played => Ok(played.is_some()),
        }
    }

    /// Sorts the result of a step: a fault is the player's own, and any other error ends the match.
    fn judge<T>(&mut self, result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
        match result {
            Err(error) if !is_fault(&error) => Err(error.context(self.name)),
            Err(fault) => {
                self.player = None;
                Ok(Err(fault))
            }
            done => Ok(done),
        }
    }
}

/// Plays from `opening` to the end, or to a fault, which loses. An error is no player's fault, and no game's result.
/// `is_wanted` is asked before each move.
pub(crate) fn play_game<G: Playable>(
    game: &G,
    seats: &mut [Seat<G>; 2],
    black: usize,
    opening: &Line<G>,
    is_wanted: &dyn Fn() -> bool,
) -> Result<Played<G>, Error> {
    let mut outcome = Outcome::between(seats.each_ref().map(|seat| seat.name), black);
    let mut line = opening.clone();
    let [first, second] = seats.each_mut().map(|seat| {
        let ready = seat.sit_down();
        seat.judge(ready)
    });
    let mut forfeit = match (first?, second?) {
        (Err(one), Err(other)) => {
            return Err(fault(format!(
                "neither engine can play: {} {one}; {} {other}",
                seats[0].name, seats[1].name
            )));
        }
        (Err(error), _) => Some((0, error)),
        (_, Err(error)) => Some((1, error)),
        _ => None,
    };
    while forfeit.is_none() {
        let side = outcome.engine_of(game.to_move(line.end()));
        if let Some(score) = game.result(line.end()) {
            outcome.winner = (score != 0).then_some(if score > 0 { side } else { 1 - side });
            break;
        }
        if !is_wanted() {
            return Err(Error::cancelled());
        }
        let turn = seats[side].take_turn(game, &mut line, &mut outcome.usage[side]);
        match seats[side].judge(turn)? {
            Ok(true) => {}
            Ok(false) => {
                outcome.winner = Some(1 - side);
                break;
            }
            Err(error) => forfeit = Some((side, error)),
        }
    }
    if let Some((side, error)) = forfeit {
        outcome.winner = Some(1 - side);
        outcome.fault = Some(without_home(&error.to_string()));
    }
    let mut record = Record::new(line);
    record.trusted_from = game.ply(opening.end());
    record.group = Some(game.key(opening.end()));
    Ok(Played {
        transcript: Transcript::Moves(record),
        outcome,
    })
}
