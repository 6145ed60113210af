//! The one name of each player in saved games.
//!
//! Saved games are never rewritten, but a player's name can change: a late entrant may have to be told from it, its
//! file may be renamed, and the releases saved the file's name alone. The first game after such a change records it.

use super::outcome::{GameNote, Outcome};
use std::collections::{BTreeMap, HashMap};

/// The first release saved no names.
const UNNAMED: [&str; 2] = ["first", "second"];

/// Gives the players of saved games their latest names.
#[derive(Default)]
pub struct Roster {
    /// In the order in which they appear.
    players: Vec<Entry>,
    places: HashMap<String, usize>,
}

struct Entry {
    key: String,
    name: String,
    /// In a match, whether it is the first engine or the second. A tournament's players are known by their keys.
    seat: Option<usize>,
    /// Whether it was saved under another name than its opponent.
    is_telling: bool,
    was_renamed: bool,
}

/// The saved names of a game's engines. Two that are the same get numbers.
fn saved_names(outcome: &Outcome) -> [String; 2] {
    match &outcome.players {
        None => UNNAMED.map(String::from),
        Some([one, other]) if one == other && outcome.ids.is_none() => {
            [1, 2].map(|number| format!("{one} #{number}"))
        }
        Some(names) => names.clone(),
    }
}

/// What a game's engines are known by in all their games.
fn keys(outcome: &Outcome) -> [String; 2] {
    let [first, second] = saved_names(outcome);
    let of_match = || [1, 2].map(|number| format!("{number} of {first} against {second}"));
    outcome.ids.clone().unwrap_or_else(of_match)
}

impl Roster {
    /// Takes note of the next game.
    pub fn add(&mut self, note: &GameNote) {
        self.add_outcome(&note.outcome);
    }

    pub(crate) fn add_outcome(&mut self, outcome: &Outcome) {
        for (seat, (key, name)) in keys(outcome)
            .into_iter()
            .zip(saved_names(outcome))
            .enumerate()
        {
            let place = *self.places.entry(key.clone()).or_insert(self.players.len());
            match self.players.get_mut(place) {
                // Of merged shards, those of a release have the shorter names.
                Some(known) if !known.was_renamed && name.len() > known.name.len() => {
                    known.name = name
                }
                Some(_) => {}
                None => self.players.push(Entry {
                    key,
                    name,
                    seat: outcome.ids.is_none().then_some(seat),
                    is_telling: outcome
                        .players
                        .as_ref()
                        .is_some_and(|[one, other]| one != other),
                    was_renamed: false,
                }),
            }
        }
        for (key, name) in &outcome.renamed {
            if let Some(&place) = self.places.get(key) {
                self.players[place].name = name.clone();
                self.players[place].was_renamed = true;
            }
        }
    }

    /// Numbers those players of one tournament that were saved under the same name.
    pub fn number_namesakes(&mut self) {
        let of_tournament = |entry: &Entry| entry.seat.is_none();
        let mut counts: HashMap<String, usize> = HashMap::new();
        for entry in self.players.iter().filter(|entry| of_tournament(entry)) {
            *counts.entry(entry.name.clone()).or_default() += 1;
        }
        for (entry, number) in self.players.iter_mut().zip(1..) {
            if of_tournament(entry) && counts[&entry.name] > 1 {
                entry.name += &format!(" #{number}");
            }
        }
    }

    /// The names of Black and White in a game that has been added.
    pub fn black_and_white(&self, note: &GameNote) -> [String; 2] {
        let mut names = self.names(&note.outcome);
        names.rotate_left(note.outcome.black);
        names
    }

    /// By engine, in a game that has been added.
    pub(crate) fn names(&self, outcome: &Outcome) -> [String; 2] {
        keys(outcome).map(|key| self.players[self.places[&key]].name.clone())
    }

    /// The names of the engines, if the games are those of one match.
    pub(super) fn of_match(&self) -> [String; 2] {
        [0, 1].map(|seat| {
            let own = self.players.iter().filter(|entry| entry.seat == Some(seat));
            let best = own.max_by_key(|entry| (entry.was_renamed, entry.is_telling));
            best.map_or(UNNAMED[seat].to_string(), |entry| entry.name.clone())
        })
    }

    /// What the next game of a match has to record, if its engines now have these names.
    pub(super) fn renames_in_match(&self, names: &[String; 2]) -> BTreeMap<String, String> {
        self.renames(&|entry| Some(names[entry.seat?].clone()))
    }

    /// The same in a tournament. `name_of` gives the present name of the player with an id.
    pub(crate) fn renames_in_tournament(
        &self,
        name_of: &dyn Fn(&str) -> Option<String>,
    ) -> BTreeMap<String, String> {
        self.renames(&|entry| name_of(&entry.key))
    }

    fn renames(&self, name_of: &dyn Fn(&Entry) -> Option<String>) -> BTreeMap<String, String> {
        let rename = |entry: &Entry| {
            let name = name_of(entry).filter(|name| *name != entry.name)?;
            Some((entry.key.clone(), name))
        };
        self.players.iter().filter_map(rename).collect()
    }
}
