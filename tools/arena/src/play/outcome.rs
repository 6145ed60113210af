//! How a game went, and whether it has been played before.

use crate::protocols::Cost;
use evalsmith_data::Record;
use evalsmith_engine::{Color, Error, Game, Line, mix};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
    /// What a judge had against the loser's last response. In some games that is the usual way to lose, so it is no fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) objection: Option<String>,
    /// The engines' names. The first release wrote none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) players: Option<[String; 2]>,
    /// In a tournament, the hashes by which they are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ids: Option<[String; 2]>,
    /// In a tournament, their levels of the ladder, if either has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) levels: Option<[Option<u32>; 2]>,
    /// The new names of players of earlier games, by their keys in a [`Roster`](super::Roster).
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) renamed: BTreeMap<String, String>,
    /// By engine. Stored files hold no times.
    #[serde(skip)]
    pub(crate) usage: [Usage; 2],
}

/// What an engine's turns took, in one game or in many.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) games: u64,
    pub(crate) turns: u64,
    pub(crate) time: Duration,
    pub(crate) slowest: Duration,
    pub(crate) peak_kilobytes: Option<u64>,
    /// The turns that Botzone would have failed for their time, and the slowest of them with its cause.
    pub(crate) late_turns: u64,
    pub(crate) latest: Option<(Duration, String)>,
}

impl Usage {
    pub(super) fn add_turn(&mut self, cost: Cost, too_slow: Option<String>) {
        self.add(&Usage {
            games: 0,
            turns: 1,
            time: cost.time,
            slowest: cost.time,
            peak_kilobytes: cost.peak_kilobytes,
            late_turns: too_slow.is_some().into(),
            latest: too_slow.map(|cause| (cost.charged_time(), cause)),
        });
        self.games = 1;
    }

    pub(crate) fn add(&mut self, other: &Usage) {
        self.games += other.games;
        self.turns += other.turns;
        self.time += other.time;
        self.slowest = self.slowest.max(other.slowest);
        self.peak_kilobytes = self.peak_kilobytes.max(other.peak_kilobytes);
        self.late_turns += other.late_turns;
        self.latest = self.latest.take().max(other.latest.clone());
    }

    pub(crate) fn slowest_milliseconds(&self) -> Option<f64> {
        (self.turns > 0).then_some(1e3 * self.slowest.as_secs_f64())
    }

    pub(crate) fn peak_megabytes(&self) -> Option<f64> {
        self.peak_kilobytes
            .map(|kilobytes| kilobytes as f64 / 1024.0)
    }

    pub(crate) fn milliseconds_a_turn(&self) -> Option<f64> {
        (self.turns > 0).then(|| 1e3 * self.time.as_secs_f64() / self.turns as f64)
    }
}

impl Outcome {
    /// That of a game that is about to begin.
    pub(super) fn between(names: [&str; 2], black: usize) -> Outcome {
        Outcome {
            black,
            players: Some(names.map(str::to_string)),
            ..Outcome::default()
        }
    }

    /// Whether one that was read numbers its engines as it should.
    pub(super) fn is_sound(&self) -> bool {
        self.black < 2 && self.winner < Some(2)
    }

    /// The outcome in a saved game's note.
    pub(crate) fn of(note: &str) -> Result<Outcome, Error> {
        let outcome = serde_json::from_str::<Outcome>(note).ok();
        let outcome = outcome.filter(Outcome::is_sound);
        outcome.ok_or_else(|| Error::new("the game has no outcome"))
    }

    pub(crate) fn to_note(&self) -> String {
        serde_json::to_string(self).expect("an outcome is plain data")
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
        if color == Color::Black {
            self.black
        } else {
            1 - self.black
        }
    }

    /// A hash that two games share if the same engines made the same moves from the same position, to the same end.
    /// It sees through a symmetry of the board, and through another way to the opening's last position.
    pub(crate) fn key<G: Game>(&self, game: &G, record: &Record<G>) -> u64 {
        let opening = opening_length(game, record);
        let start = record.line.positions()[opening];
        let mut own = Line::new(start);
        // A saved game lacks a pass at its end.
        let moves = &record.line.moves()[opening..];
        let end = moves
            .iter()
            .rposition(|&played| Some(played) != game.pass())
            .map_or(0, |last| last + 1);
        for &played in &moves[..end] {
            let is_legal = own.push(game, played);
            debug_assert!(is_legal, "the moves are those of a line");
        }
        mix(
            own.key(game),
            (3 * self.engine_of(game.to_move(&start)) + self.half_points()) as u64,
        )
    }
}

/// The number of a match game's moves that were its opening.
pub(super) fn opening_length<G: Game>(game: &G, record: &Record<G>) -> usize {
    let is_over = |position| game.ply(position) >= record.trusted_from;
    record
        .line
        .positions()
        .iter()
        .position(is_over)
        .unwrap_or(record.line.moves().len())
}

/// What the note of a game from a match or a tournament says. A [`Roster`](super::Roster) names its players.
#[derive(Clone, Debug)]
pub struct GameNote {
    pub(super) outcome: Outcome,
    /// Who won, if anyone did.
    pub winner: Option<Color>,
    /// What the loser did wrong, if it forfeited.
    pub fault: Option<String>,
}

impl GameNote {
    /// `None` for any other note.
    pub fn of(note: &str) -> Option<GameNote> {
        let outcome = Outcome::of(note).ok()?;
        let color_of = |engine| {
            if engine == outcome.black {
                Color::Black
            } else {
                Color::White
            }
        };
        Some(GameNote {
            winner: outcome.winner.map(color_of),
            fault: outcome.fault.clone(),
            outcome,
        })
    }
}
