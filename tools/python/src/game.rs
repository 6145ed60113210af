//! Games and positions.

use crate::errors::Result;
use evalsmith_engine::{Error, Game as _, Line, Variant};
use evalsmith_toolkit::games::{AnyGame, AnyMove, AnyPosition};
use pyo3::prelude::*;

/// A game with its size and rule, such as ``Game("gomoku", size=20)``. A stored name such as ``"amazons-10"`` works too.
#[pyclass(frozen, eq, hash, from_py_object, module = "evalsmith")]
#[derive(Clone, Copy, PartialEq)]
pub struct Game(pub AnyGame);

impl std::hash::Hash for Game {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.variant().hash(state);
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (name, size = None, rule = None))]
    fn new(name: &str, size: Option<usize>, rule: Option<&str>) -> Result<Game> {
        let variant: Variant = name.parse()?;
        Ok(Game(AnyGame::new(
            &variant.name,
            size.or(variant.size),
            rule.or(variant.rule.as_deref()),
        )?))
    }

    /// The name in commands.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The name with any size or rule that is not the usual one.
    #[getter]
    fn variant(&self) -> String {
        self.0.variant()
    }

    /// The length of a side of the board.
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    /// What a point of score is called.
    #[getter]
    fn unit(&self) -> &'static str {
        self.0.about().unit
    }

    /// The position after some moves, or of a board and the side to move; by default the start.
    #[pyo3(signature = (text = ""))]
    fn position(&self, text: &str) -> Result<Position> {
        Ok(Position {
            game: *self,
            position: self
                .0
                .parse_position(text)
                .map_err(|error| error.context("the position"))?,
        })
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.0.variant())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.variant(),)
    }
}

/// A board and the side to move. It never changes: ``play`` gives a new one.
#[pyclass(frozen, eq, hash, module = "evalsmith")]
pub struct Position {
    /// The game that it is of.
    #[pyo3(get)]
    pub game: Game,
    pub position: AnyPosition,
}

impl Position {
    fn packed(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.game.0.pack(&self.position, &mut bytes);
        bytes
    }
}

/// By the board, since Ataxx's positions also count the plies that led to them.
impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.game == other.game && self.packed() == other.packed()
    }
}

impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.packed().hash(state);
    }
}

pub fn move_texts(game: &AnyGame, moves: &[AnyMove]) -> Vec<String> {
    moves.iter().map(|&played| game.move_text(played)).collect()
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (game, text = ""))]
    fn new(game: Game, text: &str) -> Result<Position> {
        game.position(text)
    }

    /// ``"black"`` or ``"white"``.
    #[getter]
    fn to_move(&self) -> &'static str {
        self.game.0.to_move(&self.position).name()
    }

    /// How many moves lead here, passes not counted.
    #[getter]
    fn ply(&self) -> usize {
        self.game.0.ply(&self.position)
    }

    /// The pass alone where it is forced, and none once the game is over.
    #[getter]
    fn legal_moves(&self) -> Vec<String> {
        let mut moves = move_texts(&self.game.0, &self.game.0.legal_moves(&self.position));
        moves.sort();
        moves
    }

    /// Black's final score once the game is over, and before that ``None``.
    #[getter]
    fn result(&self) -> Option<i32> {
        let game = &self.game.0;
        Some(game.result(&self.position)? * game.to_move(&self.position).sign())
    }

    /// The cells from the top left and the side to move, as every command takes them.
    #[getter]
    fn board(&self) -> String {
        self.game.0.board_text(&self.position)
    }

    /// The position after one or more moves. A forced pass before a move may be left out.
    fn play(&self, moves: &str) -> Result<Position> {
        let game = &self.game.0;
        let line = Line::replay(game, self.position, &game.parse_moves(moves)?)?;
        Ok(Position {
            game: self.game,
            position: *line.end(),
        })
    }

    fn __str__(&self) -> String {
        evalsmith_toolkit::analysis::explain::diagram(&self.game.0, &self.position)
    }

    fn __repr__(&self) -> String {
        format!("Position({}, '{}')", self.game.__repr__(), self.board())
    }

    fn _repr_svg_(&self) -> String {
        evalsmith_toolkit::report::board_svg(&self.game.0, &self.position)
    }

    fn __getnewargs__(&self) -> (Game, String) {
        (self.game, self.board())
    }
}

/// A position as a caller may give it.
#[derive(FromPyObject)]
pub enum Given {
    #[pyo3(annotation = "Position")]
    Position(Py<Position>),
    #[pyo3(annotation = "str")]
    Text(pyo3::pybacked::PyBackedStr),
}

impl Given {
    /// Calls `take` with the position, if it is one of `game`.
    pub fn with<T>(
        &self,
        game: &AnyGame,
        take: impl FnOnce(&AnyPosition) -> T,
    ) -> std::result::Result<T, Error> {
        match self {
            Given::Text(text) => Ok(take(&game.parse_position(text)?)),
            Given::Position(given) if given.get().game.0 == *game => {
                Ok(take(&given.get().position))
            }
            Given::Position(given) => Err(Error::new(format!(
                "it is of {}, not of {}",
                given.get().game.0.variant(),
                game.variant()
            ))),
        }
    }
}
