//! Where a match's pairs of games start.

use crate::games::Playable;
use evalsmith_engine::{Error, Limits, Line, Random, SearchOptions, Searcher};

/// A random opening ends early once it is one of so many equally likely ones.
const VARIETY: usize = 1 << 26;
/// The random moves that make a new opening of one on the game's list, once all of those have been used.
const MORE_PLIES: usize = 3;
/// The depth of the search that judges a random opening.
const DEPTH: u32 = 6;
/// The lead, as a share of the best possible score, within which an opening is balanced.
const BALANCE: f32 = 0.05;
/// If none of so many is balanced, the most level one is taken.
const CANDIDATES: usize = 24;

/// An endless series of openings. Each follows from the seed and its number alone, so skipping one costs nothing.
pub(crate) struct Openings<G: Playable> {
    game: G,
    seed: u64,
    /// The user's, shuffled.
    listed: Vec<Line<G>>,
    /// The game's own, shuffled.
    built_in: Vec<&'static str>,
    judge: Option<G::Evaluator>,
}

impl<G: Playable> Openings<G> {
    pub(crate) fn new(game: &G, listed: &[Line<G>], seed: u64) -> Result<Openings<G>, Error> {
        let source = game.facts().openings;
        let mut listed = listed.to_vec();
        let mut built_in: Vec<&str> = source.list.lines().collect();
        Random::new(seed, 0).shuffle(&mut listed);
        Random::new(seed, 0).shuffle(&mut built_in);
        let judge = source
            .judge
            .filter(|_| listed.is_empty())
            .map(|weights| game.evaluator(&weights()))
            .transpose()?;
        Ok(Openings {
            game: game.clone(),
            seed,
            listed,
            built_in,
            judge,
        })
    }

    /// The opening of pair number `pair`, from 0.
    pub(crate) fn get(&self, pair: u64) -> Result<Line<G>, Error> {
        let game = &self.game;
        let place = |count: usize| pair.checked_rem(count as u64).map(|place| place as usize);
        if let Some(place) = place(self.listed.len()) {
            return Ok(self.listed[place].clone());
        }
        let Some(place) = place(self.built_in.len()) else {
            return self.most_level(&Line::new(game.start()), game.facts().openings.plies, pair);
        };
        let line = Line::replay(game, game.start(), &game.parse_moves(self.built_in[place])?)?;
        if place as u64 == pair {
            Ok(line)
        } else {
            self.most_level(&line, MORE_PLIES, pair)
        }
    }

    /// A balanced one among random continuations of `stem`.
    fn most_level(&self, stem: &Line<G>, plies: usize, pair: u64) -> Result<Line<G>, Error> {
        let game = &self.game;
        let mut random = Random::new(self.seed, pair + 1);
        let options = SearchOptions {
            table_megabytes: 4,
            ..SearchOptions::default()
        };
        let mut judge = self
            .judge
            .as_ref()
            .map(|evaluator| game.searcher(evaluator, &options))
            .transpose()?;
        let mut best = stem.clone();
        let mut least_lead = f32::INFINITY;
        for _ in 0..CANDIDATES {
            let line = self.random_moves(stem.clone(), plies, &mut random);
            if game.result(line.end()).is_some() {
                continue;
            }
            let lead = judge.as_mut().map_or(0.0, |judge| {
                judge.search(line.end(), &Limits::depth(DEPTH)).score.abs()
            });
            if lead < least_lead {
                least_lead = lead;
                best = line;
            }
            if lead <= BALANCE * game.max_score() as f32 {
                break;
            }
        }
        Ok(best)
    }

    fn random_moves(&self, mut line: Line<G>, plies: usize, random: &mut Random) -> Line<G> {
        let mut variety = 1usize;
        for _ in 0..plies {
            let game = &self.game;
            // A saved game tells where its opening ends by the ply, so each move has to add to that.
            let advances = |&played: &G::Move| {
                let next = game.play(line.end(), played);
                Some(played) == game.pass()
                    || next.is_some_and(|next| game.ply(&next) > game.ply(line.end()))
            };
            let mut moves = game.opening_moves(line.end());
            moves.retain(advances);
            if variety >= VARIETY
                || !random
                    .pick(&moves)
                    .is_some_and(|&played| line.push(&self.game, played))
            {
                break;
            }
            variety = variety.saturating_mul(moves.len());
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Game;
    use evalsmith_engine::gomoku::{Gomoku, Rule};
    use evalsmith_engine::reversi::Reversi;
    use std::collections::HashSet;

    #[test]
    fn reversis_openings_all_differ_and_go_on_past_its_list() {
        let openings = Openings::new(&Reversi, &[], 7).unwrap();
        let count = openings.built_in.len() as u64 + 20;
        let keys: HashSet<u64> = (0..count)
            .map(|pair| Reversi.key(openings.get(pair).unwrap().end()))
            .collect();
        assert_eq!((keys.len() as u64, count), (count, 8212));
    }

    #[test]
    fn gomokus_listed_openings_all_differ_and_serve_the_usual_board_without_fouls() {
        let game = Gomoku::default();
        let openings = Openings::new(&game, &[], 7).unwrap();
        let count = openings.built_in.len();
        let keys: HashSet<u64> = (0..count as u64)
            .map(|pair| game.key(openings.get(pair).unwrap().end()))
            .collect();
        assert_eq!(keys.len(), count);
        let listed = [
            (15, Rule::Standard),
            (15, Rule::Renju),
            (20, Rule::Freestyle),
        ]
        .map(|(size, rule)| {
            Openings::new(&Gomoku::new(size, rule).unwrap(), &[], 7)
                .unwrap()
                .built_in
                .len()
        });
        assert_eq!((count, listed), (671, [671, 0, 0]));
    }

    #[test]
    fn an_opening_follows_from_its_seed_and_number_alone() {
        let game = Gomoku::default();
        let [one, again, other] = [1, 1, 2].map(|seed| Openings::new(&game, &[], seed).unwrap());
        // If the earlier ones had to be searched first, this would never end.
        let far = 1 << 50;
        let first = one.get(0).unwrap();
        assert_eq!(one.get(far).unwrap(), again.get(far).unwrap());
        assert_eq!(again.get(0).unwrap(), first);
        assert!(first != one.get(1).unwrap());
        assert!(first != other.get(0).unwrap());
    }
}
