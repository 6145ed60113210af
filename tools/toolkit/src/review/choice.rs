//! Which games to review, and whose moves in them.

use super::games::ReviewPlan;
use crate::games::AnyGame;
use evalsmith_arena::{GameNote, Roster};
use evalsmith_data::Record;
use evalsmith_engine::{Color, Error};
use evalsmith_trainer::{Progress, Reporter, read_records};
use std::collections::BTreeSet;

/// The players' names that a refusal lists.
const LISTED_NAMES: usize = 10;

/// A game, and the sides of it to review.
pub(super) struct Chosen {
    pub(super) number: u64,
    pub(super) record: Record<AnyGame>,
    pub(super) note: Option<GameNote>,
    pub(super) sides: Vec<Color>,
}

/// The games that have been taken so far.
struct Choice<'a> {
    plan: &'a ReviewPlan,
    /// Whether the player is known to be spelled as it was given. `-DA` and `-Da` are two players.
    is_case_exact: bool,
    chosen: Vec<Chosen>,
    passed_over: usize,
    names: BTreeSet<String>,
}

impl Choice<'_> {
    fn is_meant(&self, color: Color, name: &str) -> bool {
        match &self.plan.player {
            None => true,
            Some(player) if self.is_case_exact => name == player,
            Some(player) => [name, color.name()]
                .iter()
                .any(|own| own.to_lowercase() == player.to_lowercase()),
        }
    }

    fn offer(&mut self, number: u64, record: Record<AnyGame>, note: Option<GameNote>) {
        let mut sides = Vec::new();
        for (color, name) in [Color::Black, Color::White]
            .into_iter()
            .zip(&record.players)
        {
            if !name.is_empty() && self.names.len() < LISTED_NAMES {
                self.names.insert(name.clone());
            }
            if self.is_meant(color, name) {
                sides.push(color);
            }
        }
        if sides.is_empty() || record.line.moves().is_empty() {
            return;
        }
        let place = self
            .chosen
            .partition_point(|earlier| earlier.number < number);
        self.chosen.insert(
            place,
            Chosen {
                number,
                record,
                note,
                sides,
            },
        );
        if self.plan.games.is_some_and(|most| self.chosen.len() > most) {
            self.chosen.pop();
            self.passed_over += 1;
        }
    }

    fn refusal(&self) -> Error {
        let names = Vec::from_iter(self.names.iter().cloned()).join(", ");
        Error::new(match &self.plan.player {
            Some(player) if names.is_empty() => {
                format!(
                    "no game names its players, so {player:?} is not found; give black or white"
                )
            }
            Some(player) => format!(
                "no game has a player {player:?}; give black, white, or a name such as {names}"
            ),
            None => "there are no moves to review; give a game, or the moves of one".to_string(),
        })
    }
}

pub(super) fn choose(
    game: &AnyGame,
    plan: &ReviewPlan,
    report: Reporter,
) -> Result<Vec<Chosen>, Error> {
    let mut choice = Choice {
        plan,
        is_case_exact: false,
        chosen: Vec::new(),
        passed_over: 0,
        names: BTreeSet::new(),
    };
    let mut roster = Roster::default();
    // A later game of a match or a tournament may rename the players of an earlier one, so these wait for the end.
    let mut of_contests = Vec::new();
    let mut number = 0;
    read_records(game, &plan.inputs, &plan.read, report, &mut |record| {
        number += 1;
        match GameNote::of(&record.note) {
            Some(note) => {
                roster.add(&note);
                of_contests.push((number, record, note));
            }
            None => choice.offer(number, record, None),
        }
        plan.cancel.check()
    })?;
    // In several files, one name is rather that of a bot which was mended between them.
    if plan.inputs.len() == 1 {
        roster.number_namesakes();
    }
    for (_, record, note) in &mut of_contests {
        record.players = roster.black_and_white(note);
        choice.is_case_exact |= record
            .players
            .iter()
            .any(|name| Some(name) == plan.player.as_ref());
    }
    for (number, record, note) in of_contests {
        choice.offer(number, record, Some(note));
    }
    if choice.chosen.is_empty() {
        return Err(choice.refusal());
    }
    if choice.passed_over > 0 {
        let note = format!(
            "reviewing the first {} games, and not {} more",
            choice.chosen.len(),
            choice.passed_over
        );
        report(Progress::Note(&note));
    }
    Ok(choice.chosen)
}
