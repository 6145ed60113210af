//! Where a match's pairs of games start.

use evalsmith_engine::{Error, Game, Limits, Line, Random, SearchOptions, Searcher};
use evalsmith_models::{Model, default_model};
use std::collections::HashSet;

/// An opening has this many moves, or fewer once it is one of `VARIETY` equally likely ones.
const PLIES: usize = 8;
const VARIETY: usize = 1 << 26;
const DEPTH: u32 = 6;
/// The most that a side may be ahead, as a share of the best possible score.
const BALANCE: f32 = 0.05;
/// After so many failures in a row, the balanced openings have run out and may repeat.
const ATTEMPTS: usize = 2000;

/// An endless, repeatable series of openings.
pub(crate) struct Openings<G: Game> {
    game: G,
    random: Random,
    /// The user's, shuffled, and how many have been used.
    listed: (Vec<Line<G>>, usize),
    /// Judges random openings where none are listed.
    judge: Option<G::Searcher>,
    seen: HashSet<u64>,
}

impl<G: Game> Openings<G> {
    pub(crate) fn new(game: &G, listed: &[Line<G>], seed: u64) -> Result<Openings<G>, Error> {
        let (mut random, mut listed) = (Random::new(seed, 0), listed.to_vec());
        random.shuffle(&mut listed);
        let judge = |name| game.searcher(&Model::open(name)?.evaluator(game)?, &SearchOptions::default());
        let judge = default_model(game).filter(|_| listed.is_empty()).map(judge).transpose()?;
        Ok(Openings { game: game.clone(), random, listed: (listed, 0), judge, seen: HashSet::new() })
    }

    pub(crate) fn draw(&mut self) -> Line<G> {
        let (game, (listed, used)) = (&self.game, &mut self.listed);
        if !listed.is_empty() {
            *used += 1;
            return listed[(*used - 1) % listed.len()].clone();
        }
        let mut attempts = 0;
        loop {
            let (mut line, mut variety) = (Line::new(game.start()), 1usize);
            while line.moves().len() < PLIES && variety < VARIETY {
                let moves = game.opening_moves(line.end());
                if !self.random.pick(&moves).is_some_and(|&played| line.push(game, played)) {
                    break;
                }
                variety = variety.saturating_mul(moves.len());
            }
            let balanced = |judge: &mut G::Searcher| {
                judge.forget();
                judge.search(line.end(), &Limits::depth(DEPTH)).score.abs() <= BALANCE * game.max_score() as f32
            };
            attempts += 1;
            if attempts % ATTEMPTS == 0 {
                self.seen.clear();
            }
            let fresh = game.result(line.end()).is_none() && self.seen.insert(game.key(line.end()));
            if fresh && (attempts > 2 * ATTEMPTS || self.judge.as_mut().is_none_or(balanced)) {
                return line;
            }
        }
    }
}
