//! Ataxx as a [`Game`].

use super::board::{ALL, SIZE, Square, spread, transform};
use super::features::AtaxxFeatures;
use super::repeats::Repeats;
use super::rules::{Ataxx, MAX_PLY, Move, Position, Rule};
use super::search::{AtaxxSearcher, PARAMETERS};
use crate::{
    Color, Error, Game, ModelEvaluator, Parameter, Scale, SearchOptions, Shape, Weights, mix,
};

/// With at most so many plies on the clock, a search may reach its end, and so has to tell positions apart by it.
const CLOCK_IN_SIGHT: usize = 40;
/// With so many squares for a new stone, one of them is usually safe.
const ROOMY: u32 = 4;

fn board_hash(position: &Position, symmetry: usize) -> u64 {
    let blocked = position.blocked();
    let image = |stones: u64| transform(stones | blocked, symmetry);
    mix(image(position.mover), image(position.opponent))
}

impl Game for Ataxx {
    type Position = Position;
    type Move = Move;
    type Features = AtaxxFeatures;
    type Evaluator = ModelEvaluator<Ataxx>;
    type Searcher = AtaxxSearcher;

    fn name(&self) -> &'static str {
        "ataxx"
    }

    fn variant(&self) -> String {
        match self.0 {
            Rule::Botzone => "ataxx".to_string(),
            Rule::Standard => "ataxx-standard".to_string(),
        }
    }

    /// The rules differ only in how a game ends, which a search sees for itself.
    fn takes_models_of(&self, variant: &str) -> bool {
        [Rule::Botzone, Rule::Standard]
            .iter()
            .any(|&rule| Ataxx(rule).variant() == variant)
    }

    fn size(&self) -> usize {
        SIZE
    }

    fn start(&self) -> Position {
        Position::START
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Color {
        position.to_move
    }

    #[inline]
    fn ply(&self, position: &Position) -> usize {
        MAX_PLY.saturating_sub(position.empty.count_ones() as usize)
    }

    fn max_ply(&self) -> usize {
        MAX_PLY
    }

    #[inline]
    fn plies_left(&self, position: &Position) -> usize {
        self.most_plies_left(position)
    }

    fn legal_moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.outcome(position).is_none() {
            position.list_moves(ALL, &mut moves);
        }
        moves
    }

    /// All but those that lose by a repeat, unless there is no other.
    #[inline]
    fn search_moves(&self, position: &Position, out: &mut Vec<Move>) {
        if position.repeats.are_near() {
            let legal = self.legal_moves(position);
            let all_repeat = legal.iter().all(|&played| position.repeats.include(played));
            out.extend(
                legal
                    .iter()
                    .filter(|&&played| all_repeat || !position.repeats.include(played)),
            );
        } else if self.outcome(position).is_none() {
            position.list_moves(ALL, out);
        }
    }

    /// A jump that captures nothing is seldom best, unless it is hard to add a stone.
    #[inline]
    fn likely_moves(&self, position: &Position, out: &mut Vec<Move>) {
        let beside = spread(position.mover) & position.empty;
        if beside.count_ones() < ROOMY || position.repeats.are_near() {
            self.search_moves(position, out);
        } else if self.outcome(position).is_none() {
            position.list_moves(spread(position.opponent), out);
        }
    }

    /// Most moves are jumps that capture nothing, and no player makes those while there is a choice.
    fn opening_moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        self.search_moves(position, &mut moves);
        let gains = |played: &Move| !played.is_jump() || played.to.near() & position.opponent != 0;
        if moves.iter().any(gains) {
            moves.retain(gains);
        }
        moves
    }

    #[inline]
    fn play(&self, position: &Position, played: Move) -> Option<Position> {
        let is_legal = position.allows(played) && self.outcome(position).is_none();
        is_legal.then(|| self.after(position, played))
    }

    fn after_history<I: Iterator<Item = (Position, Move)>>(
        &self,
        position: Position,
        steps: I,
    ) -> Position {
        match self.0 {
            Rule::Botzone => Position {
                repeats: Repeats::after(&position, steps),
                ..position
            },
            Rule::Standard => position,
        }
    }

    #[inline]
    fn pass(&self) -> Option<Move> {
        (self.0 == Rule::Standard).then_some(Move::PASS)
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<i32> {
        self.outcome(position)
    }

    fn perft_counts_short_games(&self) -> bool {
        false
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
        Position {
            mover: transform(position.mover, symmetry),
            opponent: transform(position.opponent, symmetry),
            empty: transform(position.empty, symmetry),
            repeats: position.repeats.transform(symmetry),
            ..*position
        }
    }

    fn transform_move(&self, played: Move, symmetry: usize) -> Move {
        if played == Move::PASS {
            return played;
        }
        Move {
            from: played.from.transform(symmetry),
            to: played.to.transform(symmetry),
        }
    }

    #[inline]
    fn hash(&self, position: &Position) -> u64 {
        match self.clock_left(position) {
            left @ 0..=CLOCK_IN_SIGHT => mix(board_hash(position, 0), left as u64),
            _ => board_hash(position, 0),
        }
    }

    fn key(&self, position: &Position) -> u64 {
        (0..8)
            .map(|symmetry| board_hash(position, symmetry))
            .fold(u64::MAX, u64::min)
    }

    fn packed_len(&self) -> usize {
        2 * SIZE + 1
    }

    /// A byte for each row of the mover's stones, then of the opponent's, and the side to move. A blocked square is in both.
    fn pack(&self, position: &Position, out: &mut Vec<u8>) {
        for &stones in &[position.mover, position.opponent] {
            out.extend_from_slice(&(stones | position.blocked()).to_le_bytes()[..SIZE]);
        }
        out.push(position.to_move as u8);
    }

    #[inline]
    fn unpack(&self, bytes: &[u8]) -> Option<Position> {
        let (&to_move, rows) = bytes
            .split_last()
            .filter(|_| bytes.len() == self.packed_len())?;
        let squares = |rows: &[u8]| {
            rows.iter()
                .rev()
                .fold(0, |squares, &row| squares << 8 | u64::from(row))
        };
        let own = squares(&rows[..SIZE]);
        let other = squares(&rows[SIZE..]);
        let to_move = *[Color::Black, Color::White].get(usize::from(to_move))?;
        let is_sound = (own | other) & !ALL == 0 && (own & other == 0 || self.0 == Rule::Standard);
        is_sound.then(|| Position::new(own & !other, other & !own, ALL & !(own | other), to_move))
    }

    #[inline]
    fn move_code(&self, played: Move) -> u32 {
        64 * u32::from(played.from.0) + u32::from(played.to.0)
    }

    #[inline]
    fn move_from_code(&self, code: u32) -> Option<Move> {
        let played = Move {
            from: Square((code / 64 % 64) as u8),
            to: Square((code % 64) as u8),
        };
        let sources = played.to.far() | (played.to.bit() & ALL);
        let is_move = sources & played.from.bit() != 0 || played == Move::PASS;
        (is_move && code < 64 * 64).then_some(played)
    }

    fn move_text(&self, played: Move) -> String {
        played.to_string()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        super::notation::read_moves(text)
    }

    fn board_text(&self, position: &Position) -> String {
        super::notation::write_board(position)
    }

    fn parse_board(&self, text: &str) -> Option<Result<Position, Error>> {
        self.read_board(text)
    }

    fn parse_position(&self, text: &str) -> Result<Position, Error> {
        self.read_position(text)
    }

    fn objection(&self, position: &Position, played: Move) -> String {
        let to = played.to.bit();
        let objection = if self.outcome(position).is_some() {
            "comes after the end of the game"
        } else if played == Move::PASS {
            "is a pass, but there is a move"
        } else if position.blocked() & to != 0 {
            "is on a blocked square"
        } else if position.empty & to == 0 {
            "is on an occupied square"
        } else if !played.is_jump() && spread(position.mover) & to == 0 {
            "is beside no own stone"
        } else {
            "starts from no own stone"
        };
        objection.to_string()
    }

    fn features(&self, shape: &Shape) -> Result<AtaxxFeatures, Error> {
        AtaxxFeatures::new(self, shape)
    }

    fn evaluator(&self, weights: &Weights) -> Result<ModelEvaluator<Ataxx>, Error> {
        ModelEvaluator::new(self, weights)
    }

    fn parameters(&self) -> &'static [Parameter] {
        &PARAMETERS
    }

    fn searcher(
        &self,
        evaluator: &ModelEvaluator<Ataxx>,
        options: &SearchOptions,
    ) -> Result<AtaxxSearcher, Error> {
        AtaxxSearcher::new(self, evaluator, options)
    }
}
