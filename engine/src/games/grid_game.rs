//! The short way to a game of stones on a grid.

use crate::botzone::BotzoneGame;
use crate::{
    AlphaBeta, Color, Error, Features, Game, Grid, GridPoint, ModelEvaluator, Parameter, Scale,
};
use crate::{SearchAbilities, SearchOptions, Shape, Stones, Weights};
use std::fmt::Debug;

/// A game in which the sides take turns to put a stone on an empty point of a grid, where it stays, and that is won,
/// lost or drawn. These few rules make it a [`Game`] and a [`BotzoneGame`], with notation, packing, symmetries,
/// the [`ModelEvaluator`] and [`AlphaBeta`].
pub trait GridGame: Clone + Debug + Send + Sync + 'static {
    /// The [`Game::name`].
    const NAME: &'static str;
    /// The board.
    const GRID: Grid;
    /// How many of the symmetries of [`Grid::transform_point`] the rules have: 1, 2, 4 or 8.
    const SYMMETRIES: usize;
    /// What a model sees.
    type Extractor: Features<Self>;

    /// The points on which the mover may play if they are empty. With none of them and no winner, the game is drawn.
    fn playable(&self, stones: &Stones) -> u128;
    /// The side that has won, if one has.
    fn winner(&self, stones: &Stones) -> Option<Color>;
    /// The [`Game::features`].
    fn extractor(&self, shape: &Shape) -> Result<Self::Extractor, Error>;
}

#[inline]
fn legal_points<G: GridGame>(game: &G, stones: &Stones) -> u128 {
    if game.winner(stones).is_some() {
        0
    } else {
        game.playable(stones) & G::GRID.points() & !stones.all()
    }
}

impl<G: GridGame> Game for G {
    type Position = Stones;
    type Move = GridPoint;
    type Features = G::Extractor;
    type Evaluator = ModelEvaluator<G>;
    type Searcher = AlphaBeta<G>;

    fn name(&self) -> &'static str {
        G::NAME
    }

    fn size(&self) -> usize {
        G::GRID.width()
    }

    fn start(&self) -> Stones {
        Stones::EMPTY
    }

    fn to_move(&self, stones: &Stones) -> Color {
        stones.to_move
    }

    fn ply(&self, stones: &Stones) -> usize {
        stones.all().count_ones() as usize
    }

    fn max_ply(&self) -> usize {
        G::GRID.points().count_ones() as usize
    }

    fn legal_moves(&self, stones: &Stones) -> Vec<GridPoint> {
        GridPoint::each(legal_points(self, stones)).collect()
    }

    fn search_moves(&self, stones: &Stones, out: &mut Vec<GridPoint>) {
        out.extend(GridPoint::each(legal_points(self, stones)));
    }

    fn count_moves(&self, stones: &Stones) -> usize {
        legal_points(self, stones).count_ones() as usize
    }

    fn play(&self, stones: &Stones, played: GridPoint) -> Option<Stones> {
        (legal_points(self, stones) & played.bit() != 0).then(|| stones.after(played))
    }

    fn result(&self, stones: &Stones) -> Option<i32> {
        match self.winner(stones) {
            Some(winner) => Some(winner.sign() * stones.to_move.sign() * Scale::DECIDED),
            None => (self.playable(stones) & G::GRID.points() & !stones.all() == 0).then_some(0),
        }
    }

    fn max_score(&self) -> i32 {
        Scale::DECIDED
    }

    fn scale(&self) -> Scale {
        Scale::Odds
    }

    fn symmetries(&self) -> usize {
        G::SYMMETRIES
    }

    fn transform(&self, stones: &Stones, symmetry: usize) -> Stones {
        G::GRID.transform(stones, symmetry)
    }

    fn transform_move(&self, played: GridPoint, symmetry: usize) -> GridPoint {
        G::GRID.transform_point(played, symmetry)
    }

    fn hash(&self, stones: &Stones) -> u64 {
        stones.key()
    }

    fn packed_len(&self) -> usize {
        G::GRID.packed_len()
    }

    fn pack(&self, stones: &Stones, out: &mut Vec<u8>) {
        G::GRID.pack(stones, out);
    }

    fn unpack(&self, bytes: &[u8]) -> Option<Stones> {
        G::GRID.unpack(bytes)
    }

    fn move_code(&self, played: GridPoint) -> u32 {
        played.index() as u32
    }

    fn move_from_code(&self, code: u32) -> Option<GridPoint> {
        G::GRID.point_of_index(code as usize)
    }

    fn move_text(&self, played: GridPoint) -> String {
        G::GRID.point_text(played)
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<GridPoint>, Error> {
        G::GRID.parse_points(text)
    }

    fn board_text(&self, stones: &Stones) -> String {
        G::GRID.board_text(stones)
    }

    fn parse_board(&self, text: &str) -> Option<Result<Stones, Error>> {
        G::GRID.parse_board(text)
    }

    fn objection(&self, stones: &Stones, played: GridPoint) -> String {
        if self.result(stones).is_some() {
            "comes after the end of the game".to_string()
        } else if stones.all() & played.bit() != 0 {
            "is on an occupied point".to_string()
        } else {
            format!(
                "is not allowed; {} can play {}",
                stones.to_move,
                self.moves_text(&self.legal_moves(stones))
            )
        }
    }

    fn features(&self, shape: &Shape) -> Result<G::Extractor, Error> {
        self.extractor(shape)
    }

    fn evaluator(&self, weights: &Weights) -> Result<ModelEvaluator<G>, Error> {
        ModelEvaluator::new(self, weights)
    }

    fn parameters(&self) -> &'static [Parameter] {
        AlphaBeta::<G>::PARAMETERS
    }

    fn search_abilities(&self) -> SearchAbilities {
        SearchAbilities::GENERIC
    }

    fn searcher(
        &self,
        evaluator: &ModelEvaluator<G>,
        options: &SearchOptions,
    ) -> Result<AlphaBeta<G>, Error> {
        AlphaBeta::new(self, evaluator, options)
    }
}

impl<G: GridGame> BotzoneGame for G {
    fn coordinate_names(&self) -> &'static [&'static str] {
        &["x", "y"]
    }

    fn coordinates(&self, played: GridPoint) -> Vec<i32> {
        G::GRID
            .coordinates(played)
            .iter()
            .map(|&place| place as i32)
            .collect()
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<GridPoint> {
        if let [x, y] = *coordinates {
            G::GRID.point(x as usize, y as usize)
        } else {
            None
        }
    }
}
