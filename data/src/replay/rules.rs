//! What the formats need to know of a game.

use super::entry::{Entry, Parsed};
use super::line::{Code, TypedLine};
use crate::records::{Cause, Skip};
use crate::text::excerpt;
use evalsmith_engine::{Color, Error, Game, Line, Scale};
use std::cell::OnceCell;

/// A game's moves as columns and rows from the top left, as Botzone has them.
pub(crate) struct Coordinates<G: Game> {
    pub(crate) names: fn(&G) -> &'static [&'static str],
    pub(crate) of_move: fn(&G, G::Move) -> Vec<i32>,
    pub(crate) move_at: fn(&G, &[i32]) -> Option<G::Move>,
    pub(crate) is_on_botzone: fn(&G) -> bool,
}

trait AnyGame {
    fn variant(&self) -> String;
    fn first_moves(&self) -> usize;
    fn start(&self) -> Entry;
    fn set_up(&self, board: &str) -> Option<Result<Entry, Error>>;
    fn parse_moves(&self, text: &str) -> Result<Vec<Code>, Error>;
    fn move_text(&self, played: Code) -> Option<String>;
    fn move_at(&self, coordinates: &[i32]) -> Option<Code>;
    fn coordinates(&self, played: Code) -> Vec<i32>;
}

struct TypedGame<G: Game> {
    game: G,
    coordinates: Option<Coordinates<G>>,
}

impl<G: Game> TypedGame<G> {
    fn entry(&self, start: G::Position) -> Entry {
        Entry::new(Box::new(TypedLine {
            game: self.game.clone(),
            line: Line::new(start),
        }))
    }
}

impl<G: Game> AnyGame for TypedGame<G> {
    fn variant(&self) -> String {
        self.game.variant()
    }

    fn first_moves(&self) -> usize {
        self.game.count_moves(&self.game.start())
    }

    fn start(&self) -> Entry {
        self.entry(self.game.start())
    }

    fn set_up(&self, board: &str) -> Option<Result<Entry, Error>> {
        Some(self.game.parse_board(board)?.map(|start| self.entry(start)))
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Code>, Error> {
        Ok(self
            .game
            .parse_moves(text)?
            .iter()
            .map(|&played| self.game.move_code(played))
            .collect())
    }

    fn move_text(&self, played: Code) -> Option<String> {
        self.game
            .move_from_code(played)
            .map(|played| self.game.move_text(played))
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<Code> {
        (self.coordinates.as_ref()?.move_at)(&self.game, coordinates)
            .map(|played| self.game.move_code(played))
    }

    fn coordinates(&self, played: Code) -> Vec<i32> {
        let known = self
            .coordinates
            .as_ref()
            .zip(self.game.move_from_code(played));
        known
            .map(|(coordinates, played)| (coordinates.of_move)(&self.game, played))
            .unwrap_or_default()
    }
}

/// A board that is written as a letter for each cell, a space and the side to move.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    pub(crate) count: usize,
    /// Whether a cell may be `#`, so that a board may open as a comment does.
    pub(crate) has_blocks: bool,
    /// Whether the game also reads a board as a FEN.
    has_fens: bool,
}

/// A game with its size and rule.
pub(crate) struct Rules {
    pub(crate) name: &'static str,
    pub(crate) size: usize,
    pub(crate) max_ply: usize,
    /// The most moves of a game, passes not counted.
    pub(crate) longest_game: usize,
    pub(crate) max_score: i32,
    pub(crate) scale: Scale,
    pub(crate) pass: Option<Code>,
    pub(crate) first_mover: Color,
    pub(crate) coordinate_names: &'static [&'static str],
    pub(crate) is_on_botzone: bool,
    cells: OnceCell<Option<Cells>>,
    game: Box<dyn AnyGame>,
}

impl Rules {
    pub(crate) fn new<G: Game>(game: &G, coordinates: Option<Coordinates<G>>) -> Rules {
        Rules {
            name: game.name(),
            size: game.size(),
            max_ply: game.max_ply(),
            longest_game: game.plies_left(&game.start()),
            max_score: game.max_score(),
            scale: game.scale(),
            pass: game.pass().map(|pass| game.move_code(pass)),
            first_mover: game.to_move(&game.start()),
            coordinate_names: coordinates
                .as_ref()
                .map_or(&[], |coordinates| (coordinates.names)(game)),
            is_on_botzone: coordinates
                .as_ref()
                .is_some_and(|coordinates| (coordinates.is_on_botzone)(game)),
            cells: OnceCell::new(),
            game: Box::new(TypedGame {
                game: game.clone(),
                coordinates,
            }),
        }
    }

    pub(crate) fn variant(&self) -> String {
        self.game.variant()
    }

    /// Whether so few moves are legal that those of another game will hardly pass for a line of this one.
    pub(crate) fn has_few_moves(&self) -> bool {
        4 * self.game.first_moves() < self.size * self.size
    }

    /// `None` if the game writes its boards in a way of its own.
    pub(crate) fn cells(&self) -> Option<Cells> {
        *self.cells.get_or_init(|| {
            let board = self.start().line.board_text(0);
            let (cells, _) = board.split_once(' ')?;
            let has_blocks = self
                .set_up(&board.replacen('-', "#", 1))
                .is_some_and(|board| board.is_ok());
            let empty_rows = vec![self.size.to_string(); self.size].join("/");
            let has_fens = self
                .set_up(&format!("{empty_rows} x"))
                .is_some_and(|board| board.is_ok());
            cells
                .bytes()
                .all(|cell| b"XO-#".contains(&cell))
                .then_some(Cells {
                    count: cells.len(),
                    has_blocks,
                    has_fens,
                })
        })
    }

    pub(crate) fn reads_fens(&self) -> bool {
        self.cells().is_some_and(|cells| cells.has_fens)
    }

    /// The usual start, with no moves yet.
    pub(crate) fn start(&self) -> Entry {
        self.game.start()
    }

    /// A board with no moves yet, or `None` if the text is not meant as one.
    pub(crate) fn set_up(&self, board: &str) -> Option<Result<Entry, Error>> {
        self.game.set_up(board)
    }

    pub(crate) fn parse_moves(&self, text: &str) -> Result<Vec<Code>, Error> {
        self.game.parse_moves(text)
    }

    /// The move, if the text is one and no more.
    pub(crate) fn parse_move(&self, text: &str) -> Option<Code> {
        if let [played] = self.parse_moves(text).ok()?[..] {
            Some(played)
        } else {
            None
        }
    }

    pub(crate) fn move_text(&self, played: Code) -> String {
        self.game.move_text(played).unwrap_or_default()
    }

    pub(crate) fn move_at(&self, coordinates: &[i32]) -> Option<Code> {
        self.game.move_at(coordinates)
    }

    /// A number within the game's range of scores.
    pub(crate) fn parse_score(&self, text: &str) -> Result<f32, Error> {
        let most = self.max_score;
        let score = text
            .trim()
            .parse::<f32>()
            .or_else(|_| text.trim().replace(['−', '–'], "-").parse());
        let score = score.ok().filter(|score| score.abs() <= most as f32);
        score.ok_or_else(|| {
            Error::new(format!(
                "expected a score from -{most} to {most}, found {}",
                excerpt(text)
            ))
        })
    }

    /// Plays moves that each name their side.
    pub(crate) fn replay_colored(&self, start: Entry, moves: &[(Color, Code)]) -> Parsed {
        let is_placement = |played: Code| Some(played) != self.pass;
        // Some writers go on passing after the last disc.
        let count = moves
            .iter()
            .rposition(|&(_, played)| is_placement(played))
            .map_or(0, |last| last + 1);
        let entry = start.after(
            &moves[..count]
                .iter()
                .map(|&(_, played)| played)
                .collect::<Vec<_>>(),
        )?;
        let placed = (0..entry.line.last()).filter(|&index| is_placement(entry.line.played(index)));
        let stated = moves
            .iter()
            .zip(1..)
            .filter(|&(&(_, played), _)| is_placement(played));
        for (index, (&(color, played), number)) in placed.zip(stated) {
            if entry.line.to_move(index) != color {
                let text = self.move_text(played);
                return Err(Cause::IllegalMove.because(format!(
                    "move {number} ({text}) is marked as {color}'s, but it is {}'s turn",
                    !color
                )));
            }
        }
        Ok(entry)
    }

    /// The same game with the rows counted from the other edge, for a game whose moves are single points.
    pub(crate) fn upside_down(&self, entry: Entry) -> Parsed {
        let last = self.size as i32 - 1;
        let image = |index: usize| match self.game.coordinates(entry.line.played(index))[..] {
            [x, y] => self.move_at(&[x, last - y]),
            _ => None,
        };
        let moves: Option<Vec<Code>> = (0..entry.line.last()).map(image).collect();
        match moves {
            Some(moves) => entry.after(&moves),
            None => Ok(entry),
        }
    }

    pub(crate) fn other_size(&self, size: &str) -> Skip {
        Cause::OtherSize.because(format!(
            "the board has size {}, not {}",
            excerpt(size),
            self.size
        ))
    }
}
