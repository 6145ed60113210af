//! The count of a tournament's games, by pairing.

use super::result::{Meeting, Rated, TournamentResult};
use crate::play::{Outcome, Tally, Usage, objection_text};
use crate::players::Label;
use crate::statistics::{Pentanomial, Ratings};
use evalsmith_engine::Error;
use std::collections::BTreeMap;

/// The level whose rating is 0. It is the best with hand-set weights, so no new model moves it, and few games lie
/// between it and any player.
const ANCHOR_LEVEL: u32 = 3;

/// Counts games. It knows no game's rules.
#[derive(Default)]
pub(crate) struct Table {
    pub(super) players: Vec<Player>,
    /// By the numbers of the two players, in the order in which their games have them.
    pairings: BTreeMap<[usize; 2], Tally>,
}

pub(super) struct Player {
    /// A hash of all that decides its play.
    pub(super) id: String,
    pub(super) label: Label,
    pub(super) level: Option<u32>,
}

impl Table {
    pub(super) fn find(&self, id: &str) -> Option<usize> {
        self.players.iter().position(|player| player.id == id)
    }

    /// The pairing of two players, in whichever order it was begun.
    pub(super) fn pairing(&mut self, [one, other]: [usize; 2]) -> [usize; 2] {
        let pairing = if self.pairings.contains_key(&[other, one]) {
            [other, one]
        } else {
            [one, other]
        };
        let names = || pairing.map(|player| self.players[player].label.name.clone());
        self.pairings
            .entry(pairing)
            .or_insert_with(|| Tally::new(names(), None));
        pairing
    }

    pub(super) fn games_of(&self, pairing: [usize; 2]) -> u64 {
        self.pairings
            .get(&pairing)
            .map_or(0, |tally| tally.result.games)
    }

    /// Adds a game, and returns its fault if it had one.
    pub(super) fn add(
        &mut self,
        pairing: [usize; 2],
        outcome: &Outcome,
        key: u64,
    ) -> Option<String> {
        let names = pairing.map(|player| self.players[player].label.name.clone());
        self.pairings
            .entry(pairing)
            .or_insert_with(|| Tally::new(names.clone(), None))
            .add(outcome, key);
        outcome
            .forfeit()
            .map(|(side, reason)| format!("{}, against {}, {reason}", names[side], names[1 - side]))
    }

    /// Adds a saved game, and any player that it is the first to name.
    pub(crate) fn add_saved(
        &mut self,
        outcome: &Outcome,
        names: &[String; 2],
        key: u64,
    ) -> Result<(), Error> {
        let Some(ids) = &outcome.ids else {
            return Err(Error::new("the game does not say who played it"));
        };
        let pairing = [0, 1].map(|side| {
            self.find(&ids[side]).unwrap_or_else(|| {
                self.players.push(Player {
                    id: ids[side].clone(),
                    label: Label::of_name(names[side].clone()),
                    level: outcome.levels.and_then(|levels| levels[side]),
                });
                self.players.len() - 1
            })
        });
        self.add(pairing, outcome, key);
        Ok(())
    }

    /// Each pairing of a player, with the player's side in it.
    fn tallies(&self, player: usize) -> impl Iterator<Item = (&Tally, usize)> {
        self.pairings.iter().filter_map(move |(pairing, tally)| {
            Some((tally, pairing.iter().position(|&own| own == player)?))
        })
    }

    pub(super) fn usage(&self, player: usize) -> Usage {
        let mut usage = Usage::default();
        self.tallies(player)
            .for_each(|(tally, side)| usage.add(&tally.usage[side]));
        usage
    }

    fn meeting(&self, one: usize, other: usize) -> Option<Meeting> {
        let [own, reversed] = [[one, other], [other, one]]
            .map(|pairing| self.pairings.get(&pairing).map(|tally| &tally.result));
        let own = own.map(|result| Meeting {
            wins: result.wins,
            draws: result.draws,
            losses: result.losses,
        });
        let reversed = reversed.map(|result| Meeting {
            wins: result.losses,
            draws: result.draws,
            losses: result.wins,
        });
        own.or(reversed).filter(|meeting| meeting.games() > 0)
    }

    fn ratings(&self, pairs: fn(&Tally) -> Pentanomial) -> Ratings {
        let results: Vec<_> = self
            .pairings
            .iter()
            .map(|(&pairing, tally)| (pairing, pairs(tally)))
            .collect();
        Ratings::fit(self.players.len(), &results)
    }

    fn total(&self, figure: fn(&Tally) -> u64) -> u64 {
        self.pairings.values().map(figure).sum()
    }

    /// Whether there are so many games, and none was played out.
    pub(crate) fn has_only_forfeits(&self, least: u64) -> bool {
        let games = self.total(|tally| tally.result.games);
        games >= least && self.total(|tally| tally.result.faults) == games
    }

    /// The player whose rating is 0: the usual level if it has played, or else the lowest that has.
    fn anchor(&self) -> Option<usize> {
        let has_played = |player: usize| {
            self.tallies(player)
                .any(|(tally, _)| tally.result.distinct_pairs != [0; 5])
        };
        let levels = (0..self.players.len())
            .filter(|&player| has_played(player))
            .filter_map(|player| Some((self.players[player].level?, player)));
        let anchor = levels.min_by_key(|&(level, _)| (level != ANCHOR_LEVEL, level));
        anchor.map(|(_, player)| player)
    }

    /// What a judge has had against each player.
    fn objections(&self) -> Vec<String> {
        let mut totals = BTreeMap::new();
        for (pairing, tally) in &self.pairings {
            for ((side, objection), games) in &tally.objections {
                *totals.entry((pairing[*side], objection)).or_default() += games;
            }
        }
        let text = |((player, objection), games): ((usize, &String), u64)| {
            objection_text(&self.players[player].label.name, objection, games)
        };
        totals.into_iter().map(text).collect()
    }

    fn has_sound_pairs(&self, player: usize) -> bool {
        self.tallies(player)
            .any(|(tally, _)| tally.sound_pairs.count() > 0)
    }

    pub(crate) fn result(&self) -> TournamentResult {
        let anchor = self.anchor();
        let rating = |ratings: &Ratings, player: usize| match anchor {
            Some(anchor) => ratings.lead(player, anchor),
            None => ratings.elo(player),
        };
        let faults = self.total(|tally| tally.result.faults);
        let ratings = self.ratings(|tally| Pentanomial(tally.result.distinct_pairs));
        let sound = (faults > 0).then(|| self.ratings(|tally| tally.sound_pairs));
        let mut order: Vec<usize> = (0..self.players.len()).collect();
        order.sort_by(|&one, &other| {
            ratings
                .elo(other)
                .estimate
                .total_cmp(&ratings.elo(one).estimate)
        });
        let rated = |(rank, &player): (usize, &usize)| {
            let Player { label, level, .. } = &self.players[player];
            let elo = rating(&ratings, player);
            let usage = self.usage(player);
            let against: Vec<Option<Meeting>> = order
                .iter()
                .map(|&other| self.meeting(player, other))
                .collect();
            let games: u64 = against
                .iter()
                .flatten()
                .map(|meeting| meeting.games())
                .sum();
            let has_sound_pairs = [player]
                .into_iter()
                .chain(anchor)
                .all(|own| self.has_sound_pairs(own));
            let leads = Vec::from_iter(
                order
                    .iter()
                    .map(|&other| ratings.lead(player, other).low > 0.0),
            );
            Rated {
                name: label.name.clone(),
                description: label.description.clone(),
                level: *level,
                elo: elo.estimate,
                elo_low: elo.low,
                elo_high: elo.high,
                elo_without_forfeits: sound
                    .as_ref()
                    .filter(|_| has_sound_pairs)
                    .map(|sound| rating(sound, player).estimate),
                leads_next: leads.get(rank + 1).copied(),
                leads,
                games,
                score: against
                    .iter()
                    .flatten()
                    .map(|meeting| meeting.points())
                    .sum::<f64>()
                    / games.max(1) as f64,
                faults: self
                    .tallies(player)
                    .map(|(tally, side)| tally.result.faults_by_engine[side])
                    .sum(),
                milliseconds_a_move: usage.milliseconds_a_turn(),
                slowest_milliseconds: usage.slowest_milliseconds(),
                peak_megabytes: usage.peak_megabytes(),
                against,
            }
        };
        let mut result = TournamentResult {
            games: self.total(|tally| tally.result.games),
            distinct_games: self.total(|tally| tally.result.distinct_games),
            faults,
            players: order.iter().enumerate().map(rated).collect(),
            anchor: anchor.and_then(|anchor| self.players[anchor].level),
            ..TournamentResult::default()
        };
        result.warnings = warnings(&result);
        result.warnings.extend(self.objections());
        result
    }
}

fn warnings(result: &TournamentResult) -> Vec<String> {
    let TournamentResult {
        games,
        distinct_games,
        ..
    } = result;
    let mut warnings = Vec::from_iter((distinct_games < games).then(|| {
        format!("only {distinct_games} of the {games} games are distinct. A repeated game is no new evidence, and is left out of the ratings")
    }));
    for Rated {
        name,
        games,
        faults,
        score,
        ..
    } in &result.players
    {
        if *faults > 0 {
            warnings.push(format!(
                "{name} forfeited {faults} of its {games} games, which count as its losses"
            ));
        } else if *games > 0 && (*score == 0.0 || *score == 1.0) {
            let verb = if *score == 0.0 { "lost" } else { "won" };
            warnings
                .push(format!("{name} {verb} all its games, so its true rating may be much further from the others"));
        }
    }
    warnings
}
