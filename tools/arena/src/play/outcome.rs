//! How a game went, and whether it has been played before.

use crate::protocols::Cost;
use evalsmith_data::Record;
use evalsmith_engine::{Color, Error, Game, Line, mix};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How a game went. It is the note of a saved game. The engines are numbered 0 and 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// Which engine had Black.
    pub(crate) black: usize,
    /// `None` for a draw.
    pub(crate) winner: Option<usize>,
    /// What the loser did wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<String>,
    /// By engine. Stored files hold no times.
    #[serde(skip)]
    pub(crate) usage: [Usage; 2],
}

/// What an engine's turns took, in one game or in many.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) games: u64,
    pub(crate) turns: u64,
    pub(crate) time: Duration,
    pub(crate) slowest: Duration,
    pub(crate) peak_kilobytes: Option<u64>,
}

impl Usage {
    pub(super) fn add_turn(&mut self, cost: Cost) {
        self.add(&Usage {
            games: 0,
            turns: 1,
            time: cost.time,
            slowest: cost.time,
            peak_kilobytes: cost.peak_kilobytes,
        });
        self.games = 1;
    }

    pub(super) fn add(&mut self, other: &Usage) {
        self.games += other.games;
        self.turns += other.turns;
        self.time += other.time;
        self.slowest = self.slowest.max(other.slowest);
        self.peak_kilobytes = self.peak_kilobytes.max(other.peak_kilobytes);
    }

    pub(super) fn milliseconds_a_turn(&self) -> Option<f64> {
        (self.turns > 0).then(|| 1e3 * self.time.as_secs_f64() / self.turns as f64)
    }
}

impl Outcome {
    /// The outcome in a saved game's note.
    pub(crate) fn of(note: &str) -> Result<Outcome, Error> {
        let outcome = serde_json::from_str::<Outcome>(note).ok();
        let outcome = outcome.filter(|outcome| outcome.black < 2 && outcome.winner < Some(2));
        outcome.ok_or_else(|| Error::new("the game has no outcome"))
    }

    /// The first engine's points, times 2.
    pub(crate) fn half_points(&self) -> usize {
        self.winner.map_or(1, |winner| 2 - 2 * winner)
    }

    /// The engine that forfeited, and why.
    pub(crate) fn forfeit(&self) -> Option<(usize, &str)> {
        Some((1 - self.winner?, self.fault.as_deref()?))
    }

    pub(super) fn engine_of(&self, color: Color) -> usize {
        if color == Color::Black { self.black } else { 1 - self.black }
    }

    /// A hash that two games share if the same engines made the same moves from the same position, to the same end.
    /// It sees through a symmetry of the board, and through another way to the opening's last position.
    pub(super) fn key<G: Game>(&self, game: &G, record: &Record<G>) -> u64 {
        let opening = opening_length(game, record);
        let start = record.line.positions()[opening];
        let mut own = Line::new(start);
        // A saved game lacks a pass at its end.
        let moves = &record.line.moves()[opening..];
        let end = moves.iter().rposition(|&played| Some(played) != game.pass()).map_or(0, |last| last + 1);
        moves[..end].iter().for_each(|&played| _ = own.push(game, played));
        mix(own.key(game), (3 * self.engine_of(game.to_move(&start)) + self.half_points()) as u64)
    }
}

/// The number of a match game's moves that were its opening.
pub(super) fn opening_length<G: Game>(game: &G, record: &Record<G>) -> usize {
    let is_over = |position| game.ply(position) >= record.trusted_from;
    record.line.positions().iter().position(is_over).unwrap_or(record.line.moves().len())
}
