//! What the trainer and the arena need to know about a game.

use crate::{Color, Error, Features, Parameter, Scale, SearchOptions, Searcher, Shape, Weights, mix};
use std::fmt::Debug;

/// The rules, notation, features and search of a two-player game. Scores are for the side to move.
pub trait Game: Clone + Debug + Send + Sync + 'static {
    /// The board and the side to move.
    type Position: Copy + Eq + Debug + Send + Sync;
    /// A move; a pass is one too.
    type Move: Copy + Eq + Debug + Send + Sync;
    /// See [`Game::features`].
    type Features: Features<Self>;
    /// See [`Game::evaluator`].
    type Evaluator: Evaluator<Self>;
    /// See [`Game::searcher`].
    type Searcher: Searcher<Self>;

    /// The name in commands. It has no `-` in it.
    fn name(&self) -> &'static str;
    /// The name in stored files: the game's, and after a `-` any size or rule that is not the usual one.
    fn variant(&self) -> String {
        self.name().to_string()
    }
    /// Whether weights that were fitted for this [`Game::variant`] hold here.
    fn takes_models_of(&self, variant: &str) -> bool {
        variant == self.variant()
    }
    /// The length of a side of the board.
    fn size(&self) -> usize;
    /// The position before the first move.
    fn start(&self) -> Self::Position;
    /// Whose turn it is.
    fn to_move(&self, position: &Self::Position) -> Color;
    /// How many moves lead to this position, passes not counted. At most [`Game::max_ply`].
    fn ply(&self, position: &Self::Position) -> usize;
    /// The ply of the longest game's last position.
    fn max_ply(&self) -> usize;
    /// All legal moves: the pass alone where it is forced, and none once the game is over.
    fn legal_moves(&self, position: &Self::Position) -> Vec<Self::Move>;
    /// The number of legal moves.
    fn count_moves(&self, position: &Self::Position) -> usize {
        self.legal_moves(position).len()
    }
    /// The legal moves that a random opening draws from.
    fn opening_moves(&self, position: &Self::Position) -> Vec<Self::Move> {
        self.legal_moves(position)
    }
    /// The position after `played`, or `None` if the move is illegal.
    fn play(&self, position: &Self::Position, played: Self::Move) -> Option<Self::Position>;
    /// The pass, in a game that has one.
    fn pass(&self) -> Option<Self::Move> {
        None
    }
    /// The final score for the side to move, once the game is over.
    fn result(&self, position: &Self::Position) -> Option<i32>;
    /// The best score there is.
    fn max_score(&self) -> i32;
    /// What scores mean.
    fn scale(&self) -> Scale;

    /// The number of symmetries of the board. Number 0 changes nothing.
    fn symmetries(&self) -> usize;
    /// The image of a position.
    fn transform(&self, position: &Self::Position, symmetry: usize) -> Self::Position;
    /// The image of a move.
    fn transform_move(&self, played: Self::Move, symmetry: usize) -> Self::Move;
    /// A hash of the position as it stands, seen by the side to move.
    fn hash(&self, position: &Self::Position) -> u64;
    /// A hash that all images of a position share.
    fn key(&self, position: &Self::Position) -> u64 {
        (0..self.symmetries()).map(|symmetry| self.hash(&self.transform(position, symmetry))).min().unwrap_or(0)
    }

    /// The length of a packed position.
    fn packed_len(&self) -> usize;
    /// Appends the position's stored form.
    fn pack(&self, position: &Self::Position, out: &mut Vec<u8>);
    /// Undoes [`Game::pack`]; `None` if the bytes are no position.
    fn unpack(&self, bytes: &[u8]) -> Option<Self::Position>;
    /// The move's stored form.
    fn move_code(&self, played: Self::Move) -> u32;
    /// Undoes [`Game::move_code`].
    fn move_from_code(&self, code: u32) -> Option<Self::Move>;

    /// The move as people write it.
    fn move_text(&self, played: Self::Move) -> String;
    /// A list of moves as people write it.
    fn moves_text(&self, moves: &[Self::Move]) -> String {
        moves.iter().map(|&played| self.move_text(played)).collect::<Vec<_>>().join(" ")
    }
    /// Reads a list of moves, legal or not.
    fn parse_moves(&self, text: &str) -> Result<Vec<Self::Move>, Error>;
    /// The board and the side to move, on one line.
    fn board_text(&self, position: &Self::Position) -> String;
    /// Undoes [`Game::board_text`]; `None` if the text is not meant as a board.
    fn parse_board(&self, text: &str) -> Option<Result<Self::Position, Error>>;
    /// Why `played` is illegal here, as words that follow the move.
    fn objection(&self, position: &Self::Position, played: Self::Move) -> String;
    /// Reads a board, or a list of moves from the start. A forced pass after the last move is made.
    fn parse_position(&self, text: &str) -> Result<Self::Position, Error> {
        if let Some(board) = self.parse_board(text) {
            return board;
        }
        let mut line = Line::replay(self, self.start(), &self.parse_moves(text)?)?;
        line.pass_if_forced(self);
        Ok(*line.end())
    }

    /// The feature extractor for a shape.
    fn features(&self, shape: &Shape) -> Result<Self::Features, Error>;
    /// Checks weights against their shape, and unpacks them for play.
    fn evaluator(&self, weights: &Weights) -> Result<Self::Evaluator, Error>;
    /// The numbers that steer the search.
    fn parameters(&self) -> &'static [Parameter] {
        &[]
    }
    /// A search with its own memory.
    fn searcher(&self, evaluator: &Self::Evaluator, options: &SearchOptions) -> Result<Self::Searcher, Error>;
}

/// A static evaluation. Clones share their weights.
pub trait Evaluator<G: Game>: Clone + Send + Sync {
    /// The expected score for the side to move; the true one if the game is over.
    fn evaluate(&self, position: &G::Position) -> f32;
}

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
        Line { positions: vec![start], moves: Vec::new() }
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
            let objection = game.objection(line.end(), played);
            return Err(Error::new(format!("move {} ({}) {}", index + 1, game.move_text(played), objection)));
        }
        Ok(line)
    }

    /// Plays a move if it is legal, and says whether it was.
    #[must_use]
    pub fn push(&mut self, game: &G, played: G::Move) -> bool {
        let Some(next) = game.play(self.end(), played) else { return false };
        self.positions.push(next);
        self.moves.push(played);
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
        self.moves.iter().copied().filter(|&played| Some(played) != game.pass()).collect()
    }

    /// A hash that all images of the line share.
    pub fn key(&self, game: &G) -> u64 {
        let image = |symmetry: usize| {
            let start = game.hash(&game.transform(self.start(), symmetry));
            let codes = self.moves.iter().map(|&played| game.move_code(game.transform_move(played, symmetry)));
            let step =
                |hash: u64, code: u32| (hash.rotate_left(23) ^ u64::from(code)).wrapping_mul(0x2545_f491_4f6c_dd1d);
            codes.fold(start, step)
        };
        // The least of several hashes leans low, so it is hashed once more.
        mix((0..game.symmetries()).map(image).min().unwrap_or(0), self.moves.len() as u64)
    }
}

/// Counts the move paths of `depth` plies. A pass uses a ply, and a game that ends early is one path.
pub fn perft<G: Game>(game: &G, position: &G::Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    if depth == 1 {
        return game.count_moves(position).max(1) as u64;
    }
    let children = game.legal_moves(position).into_iter().filter_map(|played| game.play(position, played));
    children.map(|next| perft(game, &next, depth - 1)).sum::<u64>().max(1)
}
