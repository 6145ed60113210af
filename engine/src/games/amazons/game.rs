//! Amazons as a [`Game`].

use super::board::{Board, Squares};
use super::rules::first_fault;
use super::{Amazons, AmazonsEvaluator, AmazonsFeatures, AmazonsSearcher, Move, Position};
use crate::rules::symmetry::turn;
use crate::{
    Color, Error, Game, Parameter, Scale, SearchAbilities, SearchOptions, Shape, Variant, Weights,
};

impl Game for Amazons {
    type Position = Position;
    type Move = Move;
    type Features = AmazonsFeatures;
    type Evaluator = AmazonsEvaluator;
    type Searcher = AmazonsSearcher;

    fn name(&self) -> &'static str {
        "amazons"
    }

    fn variant(&self) -> String {
        Variant::new(
            self.name(),
            Some(self.size).filter(|&size| size != Amazons::default().size),
            None,
        )
        .to_string()
    }

    /// The hand-set weights are for no size in particular.
    fn takes_models_of(&self, variant: &str) -> bool {
        variant == self.variant() || variant == "amazons-any"
    }

    fn size(&self) -> usize {
        self.size
    }

    fn start(&self) -> Position {
        let last = self.size - 1;
        let inset = self.size / 2 - 2;
        let squares = |rows: [usize; 2]| {
            let places = [
                (inset, rows[0]),
                (last - inset, rows[0]),
                (0, rows[1]),
                (last, rows[1]),
            ];
            places.iter().fold(0, |squares, &(x, y)| {
                squares | (1u128 << (y * self.size + x))
            })
        };
        let black = squares([0, inset]);
        let white = squares([last, last - inset]);
        let board = Board {
            mover: black,
            opponent: white,
            empty: ((1 << (self.size * self.size)) - 1) ^ black ^ white,
        };
        if self.size == 8 {
            Position {
                board,
                to_move: Color::Black,
            }
        } else {
            Position {
                board: board.passed(),
                to_move: Color::White,
            }
        }
    }

    fn to_move(&self, position: &Position) -> Color {
        position.to_move
    }

    fn ply(&self, position: &Position) -> usize {
        with_board!(self, position, board => board.arrows()).min(self.max_ply())
    }

    fn max_ply(&self) -> usize {
        self.size * self.size - 8
    }

    fn legal_moves(&self, position: &Position) -> Vec<Move> {
        with_board!(self, position, board => board.moves().map(|steps| self.move_of(steps)).collect())
    }

    fn count_moves(&self, position: &Position) -> usize {
        with_board!(self, position, board => board.slides().map(|(from, to)| board.targets(from, to).len() as usize).sum())
    }

    fn play(&self, position: &Position, played: Move) -> Option<Position> {
        let steps = self.steps(played)?;
        let is_legal = with_board!(self, position, board => first_fault(board, steps)).is_none();
        is_legal.then(|| Position {
            board: position.board.after(steps),
            to_move: !position.to_move,
        })
    }

    fn result(&self, position: &Position) -> Option<i32> {
        (!with_board!(self, position, board => board.can_move())).then_some(-Scale::DECIDED)
    }

    fn max_score(&self) -> i32 {
        Scale::DECIDED
    }

    fn scale(&self) -> Scale {
        Scale::Odds
    }

    fn symmetries(&self) -> usize {
        8
    }

    fn transform(&self, position: &Position, symmetry: usize) -> Position {
        let image = |squares: u128| {
            let turned = squares
                .each()
                .map(|square| self.place(square))
                .map(|(x, y)| turn(x.into(), y.into(), self.size, symmetry));
            turned.fold(0, |image, (x, y)| image | (1u128 << (y * self.size + x)))
        };
        let Board {
            mover,
            opponent,
            empty,
        } = position.board;
        Position {
            board: Board {
                mover: image(mover),
                opponent: image(opponent),
                empty: image(empty),
            },
            ..*position
        }
    }

    fn transform_move(&self, played: Move, symmetry: usize) -> Move {
        Move(
            played
                .0
                .map(|(x, y)| turn(x.into(), y.into(), self.size, symmetry))
                .map(|(x, y)| (x as u8, y as u8)),
        )
    }

    fn hash(&self, position: &Position) -> u64 {
        position.board.hash()
    }

    fn packed_len(&self) -> usize {
        3 * self.set_len() + 1
    }

    fn pack(&self, position: &Position, out: &mut Vec<u8>) {
        for squares in &[
            position.board.mover,
            position.board.opponent,
            position.board.empty,
        ] {
            out.extend_from_slice(&squares.to_le_bytes()[..self.set_len()]);
        }
        out.push(position.to_move as u8);
    }

    fn unpack(&self, bytes: &[u8]) -> Option<Position> {
        let (&to_move, sets) = bytes
            .split_last()
            .filter(|_| bytes.len() == self.packed_len())?;
        let mut sets = sets.chunks(self.set_len()).map(|set| {
            set.iter()
                .rev()
                .fold(0, |set, &byte| (set << 8) | u128::from(byte))
        });
        self.position(
            sets.next()?,
            sets.next()?,
            sets.next()?,
            *[Color::Black, Color::White].get(usize::from(to_move))?,
        )
    }

    fn move_code(&self, played: Move) -> u32 {
        played
            .0
            .iter()
            .fold(0, |code, &(x, y)| 100 * code + u32::from(10 * y + x))
    }

    fn move_from_code(&self, code: u32) -> Option<Move> {
        let place = |square: u32| ((square % 10) as u8, (square / 10 % 10) as u8);
        (code < 1_000_000).then(|| Move([code / 10_000, code / 100, code].map(place)))
    }

    fn move_text(&self, played: Move) -> String {
        let [from, to, arrow] = played.0.map(|place| self.square_text(place));
        format!("{from}-{to}/{arrow}")
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        self.read_moves(text)
    }

    fn board_text(&self, position: &Position) -> String {
        self.write_board(position)
    }

    fn parse_board(&self, text: &str) -> Option<Result<Position, Error>> {
        self.read_board(text)
    }

    fn objection(&self, position: &Position, played: Move) -> String {
        let [from, to, arrow] = played.0.map(|place| self.square_text(place));
        match self
            .steps(played)
            .and_then(|steps| with_board!(self, position, board => first_fault(board, steps)))
        {
            _ if self.result(position).is_some() => "comes after the end of the game".to_string(),
            Some(0) => format!(
                "starts on {}, where {} has no amazon",
                from, position.to_move
            ),
            Some(1) => format!("has no free line from {from} to {to}"),
            Some(_) => format!("has no free line for the arrow from {to} to {arrow}"),
            None => format!("is off the {0}x{0} board", self.size),
        }
    }

    fn features(&self, shape: &Shape) -> Result<AmazonsFeatures, Error> {
        AmazonsFeatures::new(self, shape)
    }

    fn evaluator(&self, weights: &Weights) -> Result<AmazonsEvaluator, Error> {
        AmazonsEvaluator::new(self, weights)
    }

    fn parameters(&self) -> &'static [Parameter] {
        &AmazonsSearcher::PARAMETERS
    }

    fn search_abilities(&self) -> SearchAbilities {
        SearchAbilities {
            threads: true,
            exact_within: false,
        }
    }

    fn searcher(
        &self,
        evaluator: &AmazonsEvaluator,
        options: &SearchOptions,
    ) -> Result<AmazonsSearcher, Error> {
        AmazonsSearcher::new(self, evaluator, options)
    }
}
