//! A [`Record`] of any game.

use super::line::{AnyLine, Code, TypedLine};
use super::rules::Rules;
use crate::records::{Cause, Label, LabelKind, Record, Skip};
use evalsmith_engine::{Color, Game, Scale};
use std::any::Any;

pub(crate) type Parsed = Result<Entry, Skip>;

/// A side's letter in a board.
pub(crate) fn letter(color: Color) -> char {
    if color == Color::Black { 'X' } else { 'O' }
}

/// A [`Record`] with its game's type erased.
pub(crate) struct Entry {
    pub(crate) line: Box<dyn AnyLine>,
    pub(crate) labels: Vec<Option<Label>>,
    pub(crate) move_scores: Vec<(Code, f32)>,
    pub(crate) trusted_from: usize,
    pub(crate) group: Option<u64>,
    pub(crate) forfeit: Option<Code>,
    pub(crate) note: String,
    pub(crate) players: [String; 2],
    pub(crate) validation: Option<bool>,
    pub(crate) is_reference: bool,
    /// Whether its format says what its scores mean. Otherwise they may be chances.
    pub(crate) is_in_game_units: bool,
}

impl Entry {
    pub(super) fn new(line: Box<dyn AnyLine>) -> Entry {
        Entry {
            line,
            labels: Vec::new(),
            move_scores: Vec::new(),
            trusted_from: 0,
            group: None,
            forfeit: None,
            note: String::new(),
            players: Default::default(),
            validation: None,
            is_reference: false,
            is_in_game_units: false,
        }
    }

    /// Plays the moves from its first position.
    pub(crate) fn after(mut self, moves: &[Code]) -> Parsed {
        match self.line.replay(moves) {
            Ok(()) => Ok(self),
            Err(error) => {
                let began_legally = moves
                    .first()
                    .is_some_and(|&first| self.line.objection(first).is_none());
                Err(Skip {
                    cause: Cause::IllegalMove,
                    error,
                    began_legally,
                })
            }
        }
    }

    /// Plays the moves of a judged game, whose last may be the illegal one that lost it.
    pub(crate) fn after_judged(self, moves: &[Code]) -> Parsed {
        let (&last, earlier) = moves
            .split_last()
            .ok_or_else(|| Cause::Abandoned.because("there are no moves"))?;
        let mut entry = self.after(earlier)?;
        if !entry.line.push(last) {
            if earlier.is_empty() || entry.line.result().is_some() {
                return entry.after(moves);
            }
            entry.forfeit = Some(last);
        }
        Ok(entry)
    }

    /// Names Black and White.
    pub(crate) fn played_by(self, names: [Option<&str>; 2]) -> Entry {
        Entry {
            players: names.map(|name| name.unwrap_or_default().trim().to_string()),
            ..self
        }
    }

    pub(crate) fn set_label(&mut self, index: usize, kind: LabelKind, score: f32) {
        Label { kind, score }.put(&mut self.labels, index);
    }

    /// Gives a resigned game its winner, as a label of its last position; see [`Record::result`].
    /// A resignation tells no margin, so it does nothing in a game that has one.
    pub(crate) fn award(&mut self, rules: &Rules, winner: Color) {
        let last = self.line.last();
        if rules.scale == Scale::Odds && last > 0 && self.line.result().is_none() {
            let score = rules.max_score * winner.sign() * self.line.to_move(last).sign();
            self.set_label(last, LabelKind::Result, score as f32);
            self.is_in_game_units = true;
        }
    }

    /// The pieces that a side has at the end.
    pub(crate) fn count(&self, color: Color) -> i32 {
        let board = self.line.board_text(self.line.last());
        board
            .split(' ')
            .next()
            .unwrap_or_default()
            .matches(letter(color))
            .count() as i32
    }

    /// Black's pieces less White's at the end. Unlike the result, it leaves the empty squares out.
    pub(crate) fn raw_margin(&self) -> i32 {
        self.count(Color::Black) - self.count(Color::White)
    }

    /// Puts the games that share their first `moves` moves in one group.
    pub(crate) fn group_by_opening(&mut self, moves: usize) {
        self.group = (moves <= self.line.last()).then(|| self.line.key(moves));
    }

    /// `game` is the one that it was read for.
    pub(crate) fn into_record<G: Game>(self, game: &G) -> Record<G> {
        let line = (self.line as Box<dyn Any>)
            .downcast::<TypedLine<G>>()
            .expect("it was read for this game")
            .line;
        let scored = |(code, score)| Some((game.move_from_code(code)?, score));
        Record {
            line,
            labels: self.labels,
            move_scores: self.move_scores.into_iter().filter_map(scored).collect(),
            trusted_from: self.trusted_from,
            group: self.group,
            forfeit: self.forfeit.and_then(|code| game.move_from_code(code)),
            note: self.note,
            players: self.players,
            validation: self.validation,
            is_reference: self.is_reference,
        }
    }
}
