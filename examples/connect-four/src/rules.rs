//! The rules and notation. A column takes a byte of a bitboard, from the bottom up.

use crate::player::{Fours, Search, Table};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Color, Error, Game, Scale, SearchOptions, Shape, Weights, mix};

pub const CELLS: u64 = 0x003f_3f3f_3f3f_3f3f;
/// The steps up, across and along both diagonals.
pub const STEPS: [u32; 4] = [1, 8, 7, 9];

#[derive(Clone, Debug)]
pub struct ConnectFour;

/// The discs of the side to move, and those of the other.
pub type Position = [u64; 2];

impl Game for ConnectFour {
    type Position = Position;
    /// A column, from 0.
    type Move = u8;
    type Features = Fours;
    type Evaluator = Table;
    type Searcher = Search;

    fn name(&self) -> &'static str {
        "connect4"
    }
    fn size(&self) -> usize {
        7
    }
    fn start(&self) -> Position {
        [0, 0]
    }
    fn to_move(&self, position: &Position) -> Color {
        [Color::Black, Color::White][self.ply(position) % 2]
    }
    fn ply(&self, [own, other]: &Position) -> usize {
        (own | other).count_ones() as usize
    }
    fn max_ply(&self) -> usize {
        42
    }
    fn scale(&self) -> Scale {
        Scale::Odds
    }
    fn max_score(&self) -> i32 {
        Scale::DECIDED
    }

    /// The middle comes first, which suits the search.
    fn legal_moves(&self, position: &Position) -> Vec<u8> {
        [3, 2, 4, 1, 5, 0, 6].into_iter().filter(|&column| self.play(position, column).is_some()).collect()
    }

    fn play(&self, position @ &[own, other]: &Position, column: u8) -> Option<Position> {
        let disc = ((own | other) + (1 << (8 * column))) & CELLS & (0xff << (8 * column));
        (disc != 0 && self.result(position).is_none()).then_some([other, own | disc])
    }

    fn result(&self, &[own, other]: &Position) -> Option<i32> {
        let is_lost = STEPS.iter().any(|step| (0..4).fold(CELLS, |run, place| run & other >> (place * step)) != 0);
        if is_lost { Some(-Scale::DECIDED) } else { (own | other == CELLS).then_some(0) }
    }

    fn symmetries(&self) -> usize {
        2
    }
    fn transform(&self, position: &Position, symmetry: usize) -> Position {
        position.map(|discs| if symmetry == 0 { discs } else { discs.swap_bytes() >> 8 })
    }
    fn transform_move(&self, column: u8, symmetry: usize) -> u8 {
        [column, 6 - column][symmetry]
    }
    fn hash(&self, &[own, other]: &Position) -> u64 {
        mix(mix(0, own), other)
    }

    fn packed_len(&self) -> usize {
        16
    }
    fn pack(&self, position: &Position, out: &mut Vec<u8>) {
        out.extend(position.map(u64::to_le_bytes).as_flattened())
    }
    fn unpack(&self, bytes: &[u8]) -> Option<Position> {
        let ([own, other], []) = bytes.as_chunks() else { return None };
        Some([*own, *other].map(u64::from_le_bytes)).filter(|[own, other]| (own | other) & !CELLS == 0)
    }
    fn move_code(&self, column: u8) -> u32 {
        column.into()
    }
    fn move_from_code(&self, code: u32) -> Option<u8> {
        (code < 7).then_some(code as u8)
    }

    fn move_text(&self, column: u8) -> String {
        (column + 1).to_string()
    }
    fn parse_moves(&self, text: &str) -> Result<Vec<u8>, Error> {
        let column = |word: &str| self.move_from_code(word.parse::<u32>().ok()?.checked_sub(1)?);
        let columns = text.split_whitespace().map(column).collect::<Option<_>>();
        columns.ok_or_else(|| Error::new("expected columns from 1 to 7"))
    }
    fn board_text(&self, [own, other]: &Position) -> String {
        format!("{own:x}/{other:x}")
    }
    fn parse_board(&self, text: &str) -> Option<Result<Position, Error>> {
        let (own, other) = text.split_once('/')?;
        let discs = |hex: &str| u64::from_str_radix(hex, 16).ok().filter(|discs| discs & !CELLS == 0);
        Some(discs(own).zip(discs(other)).map(Position::from).ok_or_else(|| Error::new("expected two bitboards")))
    }
    fn objection(&self, position: &Position, _: u8) -> String {
        if self.result(position).is_some() { "comes after the end" } else { "is in a full column" }.to_string()
    }

    fn features(&self, shape: &Shape) -> Result<Fours, Error> {
        Fours::new(shape)
    }
    fn evaluator(&self, weights: &Weights) -> Result<Table, Error> {
        Table::new(weights)
    }
    fn searcher(&self, table: &Table, _: &SearchOptions) -> Result<Search, Error> {
        Ok(Search(table.clone()))
    }
}

impl BotzoneGame for ConnectFour {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["column"]
    }
    fn coordinates(&self, column: u8) -> Vec<i32> {
        vec![column.into()]
    }
    fn move_at(&self, coordinates: &[i32]) -> Option<u8> {
        self.move_from_code(*coordinates.first()? as u32)
    }
}

impl evalsmith_data::Archived for ConnectFour {}
impl evalsmith_arena::Playable for ConnectFour {}
