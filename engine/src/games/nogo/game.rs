//! NoGo as a [`Game`].

use super::features::NoGoFeatures;
use super::rules::{GRID, MAX_PLY, NoGo, Position};
use super::search::{NoGoSearcher, PARAMETERS};
use crate::botzone::BotzoneGame;
use crate::{
    Color, Error, Game, GridPoint, ModelEvaluator, Parameter, Scale, SearchAbilities, SearchOptions,
};
use crate::{Shape, Weights};

const CENTRE: u128 = 1 << (4 * GRID.stride() + 4);

/// The legal points, but for the centre as the first move. Botzone's judge allows that, and course rules do not.
#[inline]
fn accepted(position: &Position) -> u128 {
    position.legal() & if position.ply == 0 { !CENTRE } else { !0 }
}

impl Game for NoGo {
    type Position = Position;
    type Move = GridPoint;
    type Features = NoGoFeatures;
    type Evaluator = ModelEvaluator<NoGo>;
    type Searcher = NoGoSearcher;

    fn name(&self) -> &'static str {
        "nogo"
    }

    fn size(&self) -> usize {
        GRID.width()
    }

    fn start(&self) -> Position {
        Position::EMPTY
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Color {
        position.stones.to_move
    }

    #[inline]
    fn ply(&self, position: &Position) -> usize {
        position.ply.into()
    }

    #[inline]
    fn max_ply(&self) -> usize {
        MAX_PLY
    }

    fn legal_moves(&self, position: &Position) -> Vec<GridPoint> {
        GridPoint::each(position.legal()).collect()
    }

    #[inline]
    fn search_moves(&self, position: &Position, out: &mut Vec<GridPoint>) {
        out.extend(GridPoint::each(accepted(position)));
    }

    fn count_moves(&self, position: &Position) -> usize {
        position.legal().count_ones() as usize
    }

    fn opening_moves(&self, position: &Position) -> Vec<GridPoint> {
        GridPoint::each(accepted(position)).collect()
    }

    #[inline]
    fn play(&self, position: &Position, played: GridPoint) -> Option<Position> {
        (position.legal() & played.bit() != 0).then(|| position.after(played))
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<i32> {
        (position.legal() == 0).then_some(-Scale::DECIDED)
    }

    #[inline]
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
        Position::new(GRID.transform(&position.stones, symmetry))
            .expect("an image has the same liberties")
    }

    fn transform_move(&self, played: GridPoint, symmetry: usize) -> GridPoint {
        GRID.transform_point(played, symmetry)
    }

    #[inline]
    fn hash(&self, position: &Position) -> u64 {
        position.stones.key()
    }

    fn key(&self, position: &Position) -> u64 {
        (0..self.symmetries())
            .map(|symmetry| GRID.transform(&position.stones, symmetry).key())
            .fold(u64::MAX, u64::min)
    }

    fn packed_len(&self) -> usize {
        GRID.packed_len()
    }

    fn pack(&self, position: &Position, out: &mut Vec<u8>) {
        GRID.pack(&position.stones, out);
    }

    fn unpack(&self, bytes: &[u8]) -> Option<Position> {
        Position::new(GRID.unpack(bytes)?).ok()
    }

    #[inline]
    fn move_code(&self, played: GridPoint) -> u32 {
        played.index() as u32
    }

    #[inline]
    fn move_from_code(&self, code: u32) -> Option<GridPoint> {
        GRID.point_of_index(code as usize)
    }

    fn move_text(&self, played: GridPoint) -> String {
        GRID.point_text(played)
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<GridPoint>, Error> {
        GRID.parse_points(text)
    }

    fn board_text(&self, position: &Position) -> String {
        GRID.board_text(&position.stones)
    }

    fn parse_board(&self, text: &str) -> Option<Result<Position, Error>> {
        let captured = |stone| {
            Error::new(format!(
                "the stone on {} has no liberty",
                GRID.point_text(stone)
            ))
        };
        Some(
            GRID.parse_board(text)?
                .and_then(|stones| Position::new(stones).map_err(captured)),
        )
    }

    fn objection(&self, position: &Position, played: GridPoint) -> String {
        let objection = match played.bit() {
            _ if position.legal() == 0 => "comes after the end of the game",
            bit if position.empty() & bit == 0 => "is on an occupied point",
            bit if position.captures(position.stones.opponent) & bit != 0 => "would capture",
            _ => "would leave its own chain no liberty",
        };
        objection.to_string()
    }

    fn features(&self, shape: &Shape) -> Result<NoGoFeatures, Error> {
        NoGoFeatures::new(shape)
    }

    fn evaluator(&self, weights: &Weights) -> Result<ModelEvaluator<NoGo>, Error> {
        ModelEvaluator::new(self, weights)
    }

    fn parameters(&self) -> &'static [Parameter] {
        &PARAMETERS
    }

    fn search_abilities(&self) -> SearchAbilities {
        SearchAbilities::GENERIC
    }

    fn searcher(
        &self,
        evaluator: &ModelEvaluator<NoGo>,
        options: &SearchOptions,
    ) -> Result<NoGoSearcher, Error> {
        NoGoSearcher::new(evaluator, options)
    }
}

impl BotzoneGame for NoGo {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x", "y"]
    }

    fn coordinates(&self, played: GridPoint) -> Vec<i32> {
        GRID.coordinates(played)
            .iter()
            .map(|&place| place as i32)
            .collect()
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<GridPoint> {
        if let [x, y] = *coordinates {
            GRID.point(x as usize, y as usize)
        } else {
            None
        }
    }
}
