//! What a move loses, by an oracle's searches.

use crate::games::{AnyGame, AnyMove, AnyPosition};
use evalsmith_arena::Entrant;
use evalsmith_engine::{Analysis, Error, Game};
use evalsmith_trainer::Analyst;
use std::collections::HashMap;

/// An oracle that searches each position once.
pub struct Judge {
    game: AnyGame,
    analyst: Box<dyn Analyst<AnyGame>>,
    known: HashMap<u64, Analysis<AnyMove>>,
}

impl Judge {
    pub fn new(game: &AnyGame, oracle: &Entrant<AnyGame>) -> Result<Judge, Error> {
        Ok(Judge {
            game: *game,
            analyst: oracle.analyst()?,
            known: HashMap::new(),
        })
    }

    pub fn analyse(&mut self, position: &AnyPosition) -> Result<Analysis<AnyMove>, Error> {
        let hash = self.game.hash(position);
        if let Some(known) = self.known.get(&hash) {
            return Ok(known.clone());
        }
        let analysis = self.analyst.analyse(position)?;
        Ok(self.known.entry(hash).or_insert(analysis).clone())
    }

    /// The best move and the played one, each with its score.
    pub fn compare(
        &mut self,
        position: &AnyPosition,
        played: AnyMove,
    ) -> Result<[(AnyMove, f32); 2], Error> {
        let game = self.game;
        evalsmith_page::compare(&game, position, played, |own| self.analyse(own))
    }

    /// `first`, and then the oracle's moves for both sides.
    pub fn line(
        &mut self,
        position: &AnyPosition,
        first: AnyMove,
        plies: usize,
    ) -> Result<Vec<AnyMove>, Error> {
        let mut line = Vec::new();
        let mut position = *position;
        let mut next = Some(first);
        while let Some(played) = next.take() {
            line.push(played);
            position = self
                .game
                .play(&position, played)
                .expect("an oracle's move is legal");
            if line.len() < plies {
                next = self.analyse(&position)?.best;
            }
        }
        Ok(line)
    }
}
