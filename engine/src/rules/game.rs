//! What the trainer and the arena need to know about a game: its rules, its evaluator and its search.

use super::notation::split_after_board;
use crate::{
    Analysis, Color, Error, Features, Limits, Line, Parameter, Scale, SearchAbilities,
    SearchOptions, Shape, Weights,
};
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
    /// How far the game has come: the moves that have added to the board. Stages and labels go by this. It follows
    /// from the board alone, and a move adds one to it or, as a pass or a jump does, nothing.
    fn ply(&self, position: &Self::Position) -> usize;
    /// The highest [`Game::ply`] there is. What a position lacks of it are its *empties*.
    fn max_ply(&self) -> usize;
    /// The most moves that the game can still last, passes not counted. A game with other moves that add nothing to
    /// [`Game::ply`] needs a rule that ends it, and says so here.
    fn plies_left(&self, position: &Self::Position) -> usize {
        self.max_ply().saturating_sub(self.ply(position))
    }
    /// All legal moves: the pass alone where it is forced, and none once the game is over.
    fn legal_moves(&self, position: &Self::Position) -> Vec<Self::Move>;
    /// Appends the moves that the generic searches choose among: all legal ones, but for any that etiquette forbids.
    /// A game that lists them without [`Game::legal_moves`] saves an allocation at every node.
    fn search_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        out.extend(self.legal_moves(position));
    }
    /// Appends those of [`Game::search_moves`] that are worth a look near the leaves, which must not be none. The others
    /// are searched there only if all of these lose.
    #[inline]
    fn likely_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        self.search_moves(position, out);
    }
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
    /// Applies the rules that look back, as at repeats, to a position that [`Game::play`] has given. A [`Line`] calls it
    /// after each move. `steps` are the earlier positions, each with the move that was made in it, latest first.
    #[inline]
    fn after_history<I: Iterator<Item = (Self::Position, Self::Move)>>(
        &self,
        position: Self::Position,
        _steps: I,
    ) -> Self::Position {
        position
    }
    /// The pass, in a game that has one.
    fn pass(&self) -> Option<Self::Move> {
        None
    }
    /// The final score for the side to move, once the game is over.
    fn result(&self, position: &Self::Position) -> Option<i32>;
    /// Whether [`perft`](crate::perft) counts a game that ends early as a path. Each game has its custom.
    fn perft_counts_short_games(&self) -> bool {
        true
    }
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
        (0..self.symmetries())
            .map(|symmetry| self.hash(&self.transform(position, symmetry)))
            .min()
            .unwrap_or(0)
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
        moves
            .iter()
            .map(|&played| self.move_text(played))
            .collect::<Vec<_>>()
            .join(" ")
    }
    /// Reads a list of moves, legal or not.
    fn parse_moves(&self, text: &str) -> Result<Vec<Self::Move>, Error>;
    /// The board and the side to move, on one line.
    fn board_text(&self, position: &Self::Position) -> String;
    /// Undoes [`Game::board_text`]; `None` if the text is not meant as a board.
    fn parse_board(&self, text: &str) -> Option<Result<Self::Position, Error>>;
    /// Why `played` is illegal here, as words that follow the move.
    fn objection(&self, position: &Self::Position, played: Self::Move) -> String;
    /// Reads a board, a list of moves from the start, or a board and then moves. A forced pass after the last move is made.
    fn parse_position(&self, text: &str) -> Result<Self::Position, Error> {
        read_position(self, text)
    }

    /// The feature extractor for a shape.
    fn features(&self, shape: &Shape) -> Result<Self::Features, Error>;
    /// Checks weights against their shape, and unpacks them for play.
    fn evaluator(&self, weights: &Weights) -> Result<Self::Evaluator, Error>;
    /// The numbers that steer the search.
    fn parameters(&self) -> &'static [Parameter] {
        &[]
    }
    /// Which settings the search applies.
    fn search_abilities(&self) -> SearchAbilities {
        SearchAbilities::default()
    }
    /// A search with its own memory.
    fn searcher(
        &self,
        evaluator: &Self::Evaluator,
        options: &SearchOptions,
    ) -> Result<Self::Searcher, Error>;
}

/// A static evaluation. Clones share their weights.
pub trait Evaluator<G: Game>: Clone + Send + Sync {
    /// The expected score for the side to move; the true one if the game is over.
    fn evaluate(&self, position: &G::Position) -> f32;
    /// What [`Evaluator::evaluate`] gives after each of these moves, or `None` for an illegal one.
    fn evaluate_moves(
        &self,
        game: &G,
        position: &G::Position,
        moves: &[G::Move],
    ) -> Vec<Option<f32>> {
        let evaluate = |&played: &G::Move| Some(self.evaluate(&game.play(position, played)?));
        moves.iter().map(evaluate).collect()
    }
    /// The model's policy: the game's [`Features::choices`], each with a logit whose softmax is its chance of being
    /// played. A game whose moves are made in steps lists all its moves. It is empty if the model has neither a policy head nor weights for ordering.
    fn policy(&self, _position: &G::Position) -> Vec<(G::Move, f32)> {
        Vec::new()
    }
    /// Appends the policy's logit for each of these moves, in [`Weights::ORDERING_STEPS`], if it can do so at the speed
    /// of a search. Otherwise it appends nothing, and the generic search orders moves by their values.
    fn rank_moves(&self, _position: &G::Position, _moves: &[G::Move], _logits: &mut Vec<i32>) {}
    /// The search parameters that were tuned for the model. The generic searches start from them.
    fn search_parameters(&self) -> &[(String, f64)] {
        &[]
    }
}

/// Finds moves. It remembers earlier searches until told to forget them.
pub trait Searcher<G: Game>: Send {
    /// Searches until a limit is reached or the game is solved.
    fn search(&mut self, position: &G::Position, limits: &Limits) -> Analysis<G::Move>;
    /// The same search, which also calls `progress` with its result so far after each iteration, and at least once.
    fn search_with_progress(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<G::Move>),
    ) -> Analysis<G::Move> {
        let analysis = self.search(position, limits);
        progress(&analysis);
        analysis
    }
    /// Makes the next search the same as a new searcher's first.
    fn forget(&mut self);
}

/// What [`Game::parse_position`] does by default.
pub(crate) fn read_position<G: Game>(game: &G, text: &str) -> Result<G::Position, Error> {
    match game.parse_board(text) {
        None => position_after(game, game.start(), text),
        Some(Ok(board)) => Ok(board),
        Some(Err(error)) => {
            let (board, moves) = split_after_board(text);
            let board = game.parse_board(board).and_then(Result::ok).ok_or(error)?;
            position_after(game, board, moves)
        }
    }
}

/// The position after a list of moves, and after any pass that is then forced.
pub(crate) fn position_after<G: Game>(
    game: &G,
    start: G::Position,
    moves: &str,
) -> Result<G::Position, Error> {
    let mut line = Line::replay(game, start, &game.parse_moves(moves)?)?;
    line.pass_if_forced(game);
    Ok(*line.end())
}

/// The error for move `number` of a list, counted from 1.
pub(crate) fn illegal_move<G: Game>(
    game: &G,
    position: &G::Position,
    played: G::Move,
    number: usize,
) -> Error {
    Error::new(format!(
        "move {} ({}) {}",
        number,
        game.move_text(played),
        game.objection(position, played)
    ))
}
