//! Where a match's pairs of games start.

use super::levelling::Leveller;
use crate::games::Playable;
use evalsmith_engine::{Error, Line, Random};

/// The most random moves that make a new opening of one on the game's list, once all of those have been used.
const MORE_PLIES: usize = 4;

/// An endless series of openings. Each follows from the seed and its number alone, so skipping one costs nothing.
pub(crate) struct Openings<G: Playable> {
    game: G,
    seed: u64,
    /// The user's, shuffled.
    listed: Vec<Line<G>>,
    /// The game's own, shuffled.
    built_in: Vec<&'static str>,
    leveller: Leveller<G>,
}

impl<G: Playable> Openings<G> {
    pub(crate) fn new(game: &G, listed: &[Line<G>], seed: u64) -> Openings<G> {
        let mut listed = listed.to_vec();
        let mut built_in: Vec<&str> = game.facts().openings.list.lines().collect();
        Random::new(seed, 0).shuffle(&mut listed);
        Random::new(seed, 0).shuffle(&mut built_in);
        Openings {
            game: game.clone(),
            seed,
            listed,
            built_in,
            leveller: Leveller::new(game),
        }
    }

    /// The opening of pair number `pair`, from 0.
    pub(crate) fn get(&self, pair: u64) -> Result<Line<G>, Error> {
        let game = &self.game;
        let place = |count: usize| pair.checked_rem(count as u64).map(|place| place as usize);
        if let Some(place) = place(self.listed.len()) {
            return Ok(self.listed[place].clone());
        }
        let random = Random::new(self.seed, pair + 1);
        let Some(place) = place(self.built_in.len()) else {
            let start = Line::new(game.start());
            return self
                .leveller
                .continued(&start, game.facts().openings.plies, random);
        };
        let line = Line::replay(game, game.start(), &game.parse_moves(self.built_in[place])?)?;
        if place as u64 == pair {
            Ok(line)
        } else {
            self.leveller.continued(&line, MORE_PLIES, random)
        }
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
        let openings = Openings::new(&Reversi, &[], 7);
        let count = openings.built_in.len() as u64 + 20;
        let keys: HashSet<u64> = (0..count)
            .map(|pair| Reversi.key(openings.get(pair).unwrap().end()))
            .collect();
        assert_eq!((keys.len() as u64, count), (count, 8212));
    }

    #[test]
    fn gomokus_listed_openings_all_differ_and_serve_the_usual_board_without_fouls() {
        let game = Gomoku::default();
        let openings = Openings::new(&game, &[], 7);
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
                .built_in
                .len()
        });
        assert_eq!((count, listed), (671, [671, 0, 0]));
    }

    #[test]
    fn an_opening_follows_from_its_seed_and_number_alone() {
        let game = Gomoku::default();
        let [one, again, other] = [1, 1, 2].map(|seed| Openings::new(&game, &[], seed));
        // If the earlier ones had to be searched first, this would never end.
        let far = 1 << 50;
        let first = one.get(0).unwrap();
        assert_eq!(one.get(far).unwrap(), again.get(far).unwrap());
        assert_eq!(again.get(0).unwrap(), first);
        assert!(first != one.get(1).unwrap());
        assert!(first != other.get(0).unwrap());
    }
}
