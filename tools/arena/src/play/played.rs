//! A game that has ended.

use super::judged::Log;
use super::outcome::{Outcome, opening_length};
use crate::games::Playable;
use evalsmith_data::Record;
use evalsmith_engine::Line;
use std::collections::BTreeMap;

pub(crate) enum Transcript<G: Playable> {
    Moves(Record<G>),
    /// Of a game under a judge.
    Log(Log),
}

pub(crate) struct Played<G: Playable> {
    pub(crate) transcript: Transcript<G>,
    pub(crate) outcome: Outcome,
}

impl<G: Playable> Played<G> {
    /// Has its outcome record the new names that no game has recorded yet.
    pub(crate) fn record_renames(&mut self, unrecorded: &mut BTreeMap<String, String>) {
        self.outcome.renamed = std::mem::take(unrecorded);
    }

    /// A hash that it shares with any game that repeats it.
    pub(crate) fn key(&self, game: &G) -> u64 {
        match &self.transcript {
            Transcript::Moves(record) => self.outcome.key(game, record),
            Transcript::Log(log) => log.key(&self.outcome),
        }
    }

    /// The moves that it began with. A game under a judge has none.
    pub(super) fn into_opening(self, game: &G) -> Option<Line<G>> {
        let Transcript::Moves(mut record) = self.transcript else {
            return None;
        };
        record.line.truncate(opening_length(game, &record));
        Some(record.line)
    }
}
