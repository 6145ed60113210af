//! Reversi as a [`Game`].

use super::board::Board;
use super::kernel::Kernel;
use super::square::Squares;
use super::{
    Move, Position, Reversi, ReversiEvaluator, ReversiFeatures, ReversiSearcher, Square, notation,
};
use crate::{
    Color, Error, Game, Parameter, Scale, SearchAbilities, SearchOptions, Shape, Weights, mix,
};

const PASS_CODE: u32 = 64;

fn placements(board: Board) -> u64 {
    with_cpu!(cpu => cpu.moves(board))
}

/// Out of line, so that the kernel is compiled here in full, and not in a caller that is less optimised.
#[inline(never)]
fn flips(board: Board, square: Square) -> u64 {
    with_cpu!(cpu => cpu.flips(board, square))
}

impl Game for Reversi {
    type Position = Position;
    type Move = Move;
    type Features = ReversiFeatures;
    type Evaluator = ReversiEvaluator;
    type Searcher = ReversiSearcher;

    fn name(&self) -> &'static str {
        "reversi"
    }

    fn size(&self) -> usize {
        8
    }

    fn start(&self) -> Position {
        Position {
            board: Board {
                mover: 0x0000_0008_1000_0000,
                opponent: 0x0000_0010_0800_0000,
            },
            to_move: Color::Black,
        }
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Color {
        position.to_move
    }

    #[inline]
    fn ply(&self, position: &Position) -> usize {
        self.max_ply()
            .saturating_sub(position.board.empties() as usize)
    }

    #[inline]
    fn max_ply(&self) -> usize {
        60
    }

    fn legal_moves(&self, position: &Position) -> Vec<Move> {
        let squares = placements(position.board);
        let mut moves = Vec::with_capacity(squares.count_ones() as usize);
        moves.extend(Squares(squares).map(Move::Place));
        if squares == 0 && placements(position.board.passed()) != 0 {
            moves.push(Move::Pass);
        }
        moves
    }

    #[inline]
    fn play(&self, position: &Position, played: Move) -> Option<Position> {
        let board = position.board;
        let next = match played {
            Move::Pass => (placements(board) == 0 && placements(board.passed()) != 0)
                .then_some(board.passed()),
            Move::Place(square) => {
                let flips = flips(board, square);
                (flips != 0 && board.empty_squares() & square.bit() != 0)
                    .then_some(board.after(square, flips))
            }
        };
        next.map(|board| Position {
            board,
            to_move: !position.to_move,
        })
    }

    #[inline]
    fn pass(&self) -> Option<Move> {
        Some(Move::Pass)
    }

    fn result(&self, position: &Position) -> Option<i32> {
        let board = position.board;
        (placements(board) == 0 && placements(board.passed()) == 0).then(|| board.final_margin())
    }

    fn max_score(&self) -> i32 {
        64
    }

    #[inline]
    fn scale(&self) -> Scale {
        Scale::Margin
    }

    #[inline]
    fn symmetries(&self) -> usize {
        8
    }

    #[inline]
    fn transform(&self, position: &Position, symmetry: usize) -> Position {
        Position {
            board: position.board.transform(symmetry),
            to_move: position.to_move,
        }
    }

    #[inline]
    fn transform_move(&self, played: Move, symmetry: usize) -> Move {
        match played {
            Move::Place(square) => Move::Place(square.transform(symmetry)),
            Move::Pass => Move::Pass,
        }
    }

    #[inline]
    fn hash(&self, position: &Position) -> u64 {
        mix(position.board.mover, position.board.opponent)
    }

    fn key(&self, position: &Position) -> u64 {
        let mut least = (u64::MAX, u64::MAX);
        for turned in &[position.board, position.board.transform(4)] {
            for mirrored in &[*turned, turned.transform(1)] {
                let flipped = mirrored.transform(2);
                least = least
                    .min((mirrored.mover, mirrored.opponent))
                    .min((flipped.mover, flipped.opponent));
            }
        }
        mix(least.0, least.1)
    }

    #[inline]
    fn packed_len(&self) -> usize {
        17
    }

    #[inline]
    fn pack(&self, position: &Position, out: &mut Vec<u8>) {
        out.extend_from_slice(&position.board.mover.to_le_bytes());
        out.extend_from_slice(&position.board.opponent.to_le_bytes());
        out.push(position.to_move as u8);
    }

    #[inline]
    fn unpack(&self, bytes: &[u8]) -> Option<Position> {
        let (mover, rest) = bytes.split_first_chunk()?;
        let (opponent, rest) = rest.split_first_chunk()?;
        let board = Board {
            mover: u64::from_le_bytes(*mover),
            opponent: u64::from_le_bytes(*opponent),
        };
        let to_move = *[Color::Black, Color::White].get(usize::from(*rest.first()?))?;
        (rest.len() == 1 && board.mover & board.opponent == 0)
            .then_some(Position { board, to_move })
    }

    #[inline]
    fn move_code(&self, played: Move) -> u32 {
        match played {
            Move::Place(square) => square.index() as u32,
            Move::Pass => PASS_CODE,
        }
    }

    #[inline]
    fn move_from_code(&self, code: u32) -> Option<Move> {
        match code {
            0..PASS_CODE => Some(Move::Place(Square::from_index(code))),
            PASS_CODE => Some(Move::Pass),
            _ => None,
        }
    }

    fn move_text(&self, played: Move) -> String {
        match played {
            Move::Place(square) => square.to_string(),
            Move::Pass => "pass".to_string(),
        }
    }

    fn moves_text(&self, moves: &[Move]) -> String {
        moves.iter().map(|&played| self.move_text(played)).collect()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        notation::parse_moves(text)
    }

    fn board_text(&self, position: &Position) -> String {
        notation::board_text(position)
    }

    fn parse_board(&self, text: &str) -> Option<Result<Position, Error>> {
        notation::parse_board(text)
    }

    fn objection(&self, position: &Position, played: Move) -> String {
        let mut legal: Vec<String> = self
            .legal_moves(position)
            .iter()
            .map(|&legal| self.move_text(legal))
            .collect();
        legal.sort();
        let Some(last) = legal.pop() else {
            return "comes after the end of the game".to_string();
        };
        let fault = match played {
            Move::Pass => "is not forced",
            Move::Place(square) if position.board.empty_squares() & square.bit() == 0 => {
                "is on an occupied square"
            }
            Move::Place(_) => "flips no disc",
        };
        let choices = if legal.is_empty() {
            last
        } else {
            format!("{} or {}", legal.join(", "), last)
        };
        format!("{}; {} can play {}", fault, position.to_move, choices)
    }

    fn features(&self, shape: &Shape) -> Result<ReversiFeatures, Error> {
        ReversiFeatures::new(shape)
    }

    fn evaluator(&self, weights: &Weights) -> Result<ReversiEvaluator, Error> {
        ReversiEvaluator::new(weights)
    }

    fn parameters(&self) -> &'static [Parameter] {
        &ReversiSearcher::PARAMETERS
    }

    fn search_abilities(&self) -> SearchAbilities {
        SearchAbilities {
            threads: true,
            exact_within: true,
        }
    }

    fn searcher(
        &self,
        evaluator: &ReversiEvaluator,
        options: &SearchOptions,
    ) -> Result<ReversiSearcher, Error> {
        ReversiSearcher::new(evaluator, options)
    }
}
