//! One game between two players.

use crate::drivers::Player;
use crate::{Entrant, Playable};
use evalsmith_data::Record;
use evalsmith_engine::{Color, Error, Limits, Line};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// How a game went. Pairs hold the first engine's figure and then the second's. It is the note of a saved game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// Which engine, 0 or 1, had Black.
    pub(crate) black: usize,
    /// `None` for a draw.
    pub(crate) winner: Option<usize>,
    /// What the loser did wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<String>,
    /// Moves thought about, and the time that they took. Stored files hold no times.
    #[serde(skip)]
    pub(crate) thought: [(u32, Duration); 2],
}

impl Outcome {
    /// The outcome in a saved game's note.
    pub(crate) fn of(note: &str) -> Result<Outcome, Error> {
        let outcome = serde_json::from_str::<Outcome>(note).ok().filter(|outcome| outcome.winner < Some(2));
        outcome.ok_or_else(|| Error::new("the game has no outcome"))
    }

    /// The first engine's points, times 2.
    pub(crate) fn half_points(&self) -> usize {
        self.winner.map_or(1, |winner| 2 - 2 * winner)
    }
}

/// A place for an entrant's player, which is replaced after a fault.
pub(crate) struct Seat<'a, G: Playable> {
    entrant: &'a Entrant<G>,
    player: Option<Box<dyn Player<G>>>,
    limits: Limits,
}

impl<'a, G: Playable> Seat<'a, G> {
    pub(crate) fn new(entrant: &'a Entrant<G>) -> Seat<'a, G> {
        Seat { entrant, player: None, limits: entrant.limits() }
    }

    fn sit_down(&mut self) -> Result<(), Error> {
        self.limits = self.entrant.limits();
        let player = self.player.take().map_or_else(|| self.entrant.player(), Ok)?;
        self.player.insert(player).new_game(&self.limits, self.entrant.start_up_patience())
    }

    /// Adds the player's move to the line, and returns false if it resigns.
    fn take_turn(&mut self, game: &G, line: &mut Line<G>, thought: &mut (u32, Duration)) -> Result<bool, Error> {
        let player = self.player.as_mut().expect("a player sits down before its turn");
        if !player.answers_passes() && line.pass_if_forced(game) {
            return Ok(true);
        }
        let started = Instant::now();
        let reply = player.choose(line, &self.limits, self.entrant.patience(&self.limits));
        let time = started.elapsed();
        *thought = (thought.0 + 1, thought.1 + time);
        if let Some(clock) = &mut self.limits.clock {
            clock.remaining =
                clock.remaining.checked_sub(time).ok_or_else(|| Error::new("lost on time"))? + clock.increment;
        }
        match reply?.played {
            Some(played) if !line.push(game, played) => Err(Error::new(format!(
                "played an illegal move: {} {}",
                game.move_text(played),
                game.objection(line.end(), played)
            ))),
            played => Ok(played.is_some()),
        }
    }
}

/// Plays from `opening` to the end, or to a fault, which loses.
pub(crate) fn play<G: Playable>(
    game: &G,
    seats: &mut [Seat<G>; 2],
    black: usize,
    opening: &Line<G>,
) -> (Record<G>, Outcome) {
    let mut outcome = Outcome { black, ..Outcome::default() };
    let mut line = opening.clone();
    let to_move = |line: &Line<G>| if game.to_move(line.end()) == Color::Black { black } else { 1 - black };
    let mut contest = || {
        for (side, seat) in seats.iter_mut().enumerate() {
            seat.sit_down().map_err(|error| (side, error))?;
        }
        loop {
            let side = to_move(&line);
            if let Some(score) = game.result(line.end()) {
                return Ok((score != 0).then_some(if score > 0 { side } else { 1 - side }));
            }
            if !seats[side].take_turn(game, &mut line, &mut outcome.thought[side]).map_err(|error| (side, error))? {
                return Ok(Some(1 - side));
            }
        }
    };
    match contest() {
        Ok(winner) => outcome.winner = winner,
        Err((side, error)) => {
            (outcome.winner, outcome.fault) = (Some(1 - side), Some(error.to_string()));
            seats[side].player = None;
        }
    }
    let mut record = Record::new(line);
    (record.trusted_from, record.group) = (game.ply(opening.end()), Some(game.key(opening.end())));
    record.note = serde_json::to_string(&outcome).expect("an outcome is plain data");
    (record, outcome)
}
