//! A sequence of legal moves.

use super::game::{Game, illegal_move};
use crate::{Error, mix};

/// Legal moves from a start position, with every pass written.
#[derive(Clone, Debug)]
pub struct Line<G: Game> {
    positions: Vec<G::Position>,
    moves: Vec<G::Move>,
}

impl<G: Game> PartialEq for Line<G> {
    fn eq(&self, other: &Line<G>) -> bool {
        self.start() == other.start() && self.moves == other.moves
    }
}

impl<G: Game> Line<G> {
    /// A line with no moves yet.
    pub fn new(start: G::Position) -> Line<G> {
        Line {
            positions: vec![start],
            moves: Vec::new(),
        }
    }

    /// Plays `moves`, in which forced passes may be left out. An error names the move by its number.
    pub fn replay(game: &G, start: G::Position, moves: &[G::Move]) -> Result<Line<G>, Error> {
        let mut line = Line::new(start);
        line.positions.reserve(moves.len() + 4);
        line.moves.reserve(moves.len() + 4);
        for (index, &played) in moves.iter().enumerate() {
            if line.push(game, played) || (line.pass_if_forced(game) && line.push(game, played)) {
                continue;
            }
            return Err(illegal_move(game, line.end(), played, index + 1));
        }
        Ok(line)
    }

    /// Plays a move if it is legal, and says whether it was.
    #[must_use]
    #[inline(always)]
    pub fn push(&mut self, game: &G, played: G::Move) -> bool {
        let Some(next) = game.play(self.end(), played) else {
            return false;
        };
        self.moves.push(played);
        let steps = self.positions.iter().zip(&self.moves).rev();
        let next = game.after_history(next, steps.map(|(&before, &played)| (before, played)));
        self.positions.push(next);
        true
    }

    /// Passes if the side to move has to, and says whether it did.
    pub fn pass_if_forced(&mut self, game: &G) -> bool {
        game.pass().is_some_and(|pass| self.push(game, pass))
    }

    /// Keeps the first `moves` moves.
    pub fn truncate(&mut self, moves: usize) {
        self.moves.truncate(moves);
        self.positions.truncate(moves + 1);
    }

    /// The first position.
    pub fn start(&self) -> &G::Position {
        &self.positions[0]
    }

    /// The position after the last move.
    pub fn end(&self) -> &G::Position {
        &self.positions[self.moves.len()]
    }

    /// The position before each move, and then the last one.
    pub fn positions(&self) -> &[G::Position] {
        &self.positions
    }

    /// The moves, passes included.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The moves that are not passes.
    pub fn placements(&self, game: &G) -> Vec<G::Move> {
        self.moves
            .iter()
            .copied()
            .filter(|&played| Some(played) != game.pass())
            .collect()
    }

    /// The same line in another game's types, whose rules have to be the same.
    pub fn map<H: Game, P: Fn(G::Position) -> H::Position, M: Fn(G::Move) -> H::Move>(
        &self,
        position: P,
        played: M,
    ) -> Line<H> {
        Line {
            positions: self.positions.iter().copied().map(position).collect(),
            moves: self.moves.iter().copied().map(played).collect(),
        }
    }

    /// A hash that all images of the line share.
    pub fn key(&self, game: &G) -> u64 {
        let image = |symmetry: usize| {
            let start = game.hash(&game.transform(self.start(), symmetry));
            let codes = self
                .moves
                .iter()
                .map(|&played| game.move_code(game.transform_move(played, symmetry)));
            let step = |hash: u64, code: u32| {
                (hash.rotate_left(23) ^ u64::from(code)).wrapping_mul(0x2545_f491_4f6c_dd1d)
            };
            codes.fold(start, step)
        };
        // The least of several hashes leans low, so it is hashed once more.
        mix(
            (0..game.symmetries()).map(image).min().unwrap_or(0),
            self.moves.len() as u64,
        )
    }
}
