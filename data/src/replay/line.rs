//! A [`Line`] of any game.

use evalsmith_engine::{Color, Error, Game, Line};
use std::any::Any;

/// A move, as [`Game::move_code`] has it.
pub(crate) type Code = u32;

/// Positions are numbered as in [`Line::positions`].
pub(crate) trait AnyLine: Any {
    /// The number of moves, passes included, and so the number of the last position.
    fn last(&self) -> usize;
    fn played(&self, index: usize) -> Code;
    fn to_move(&self, index: usize) -> Color;
    fn ply(&self, index: usize) -> usize;
    fn key(&self, index: usize) -> u64;
    fn board_text(&self, index: usize) -> String;
    /// Black's final score, if the game is over.
    fn result(&self) -> Option<i32>;
    /// Why a move cannot come next, if it cannot.
    fn objection(&self, played: Code) -> Option<String>;
    /// Plays a move if it is legal, and says whether it was.
    fn push(&mut self, played: Code) -> bool;
    /// Puts these moves, in which forced passes may be left out, in place of the line's own.
    fn replay(&mut self, moves: &[Code]) -> Result<(), Error>;
}

pub(super) struct TypedLine<G: Game> {
    pub(super) game: G,
    pub(super) line: Line<G>,
}

impl<G: Game> AnyLine for TypedLine<G> {
    fn last(&self) -> usize {
        self.line.moves().len()
    }

    fn played(&self, index: usize) -> Code {
        self.game.move_code(self.line.moves()[index])
    }

    fn to_move(&self, index: usize) -> Color {
        self.game.to_move(&self.line.positions()[index])
    }

    fn ply(&self, index: usize) -> usize {
        self.game.ply(&self.line.positions()[index])
    }

    fn key(&self, index: usize) -> u64 {
        self.game.key(&self.line.positions()[index])
    }

    fn board_text(&self, index: usize) -> String {
        self.game.board_text(&self.line.positions()[index])
    }

    fn result(&self) -> Option<i32> {
        self.game
            .result(self.line.end())
            .map(|score| score * self.game.to_move(self.line.end()).sign())
    }

    fn objection(&self, played: Code) -> Option<String> {
        let Some(played) = self.game.move_from_code(played) else {
            return Some("is no move".to_string());
        };
        self.game
            .play(self.line.end(), played)
            .is_none()
            .then(|| self.game.objection(self.line.end(), played))
    }

    fn push(&mut self, played: Code) -> bool {
        self.game
            .move_from_code(played)
            .is_some_and(|played| self.line.push(&self.game, played))
    }

    fn replay(&mut self, codes: &[Code]) -> Result<(), Error> {
        let mut moves = Vec::with_capacity(codes.len());
        moves.extend(
            codes
                .iter()
                .map_while(|&code| self.game.move_from_code(code)),
        );
        if moves.len() < codes.len() {
            return Err(Error::new(format!(
                "move {} is no move of this game",
                moves.len() + 1
            )));
        }
        self.line = Line::replay(&self.game, *self.line.start(), &moves)?;
        Ok(())
    }
}
