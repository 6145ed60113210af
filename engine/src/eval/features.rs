//! What a model sees of a position.

use crate::{Game, Lessons};

/// Turns a position into a stage and the rows of the weights that apply to it.
pub trait Features<G: Game>: Send + Sync {
    /// The number of rows.
    fn rows(&self) -> usize;
    /// The stage of a position with this [`Game::ply`]. It never falls as the game goes on.
    fn stage(&self, ply: usize) -> usize;
    /// Replaces the contents of `out` with the features of these positions.
    fn extract(&self, positions: &[G::Position], out: &mut Extracted);
    /// A row in words: its kind, such as a pattern or a term, and after a colon which of that kind it is.
    fn describe(&self, row: usize) -> String {
        format!("row {row}")
    }
    /// Whether each point is a region of its own, within a [district](Extracted::DISTRICT), as the layer `local` needs.
    fn has_places(&self) -> bool {
        false
    }
    /// The number of weights for ordering moves, in a game that fits them.
    fn move_rows(&self) -> usize {
        0
    }
    /// The moves that a search would choose among, each with the rows whose weights add up to its rank.
    fn choices(&self, _position: &G::Position) -> Vec<(G::Move, [u32; 3])> {
        Vec::new()
    }
    /// Appends the rows of each of these legal moves, as [`Features::choices`] has them. A game that does so lets the
    /// generic search order, reduce and prune by the policy.
    fn rows_of_moves(&self, _position: &G::Position, _moves: &[G::Move], _out: &mut Vec<[u32; 3]>) {
    }
    /// What the policy learns from a move that was played. By default that is one decision, among the choices.
    /// A game whose moves are made in steps has one for each step.
    fn decisions(&self, position: &G::Position, played: G::Move) -> Vec<Decision> {
        let choices = self.choices(position);
        let chosen = choices.iter().position(|choice| choice.0 == played);
        chosen
            .map(|chosen| Decision::new(choices.iter().map(|choice| choice.1).collect(), chosen))
            .into_iter()
            .collect()
    }
    /// Replaces the contents of `out` with what [`Features::extract`] gives for these positions, and
    /// [`Features::decisions`] for those that have a move in `played`. A game whose two share work may do it once here.
    fn lessons(&self, positions: &[G::Position], played: &[Option<G::Move>], out: &mut Lessons) {
        out.clear(positions.len());
        self.extract(positions, &mut out.columns);
        out.list_columns();
        for (index, (position, played)) in positions.iter().zip(played).enumerate() {
            if let Some(played) = *played {
                for decision in self.decisions(position, played) {
                    out.add_decision(index, &decision);
                }
            }
        }
    }
}

/// One of several alternatives that a player chose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// For each alternative, the rows whose weights add up to its rank.
    pub rows: Vec<[u32; 3]>,
    /// Its place among those.
    pub chosen: usize,
}

impl Decision {
    /// The decision for `rows[chosen]`.
    pub fn new(rows: Vec<[u32; 3]>, chosen: usize) -> Decision {
        Decision { rows, chosen }
    }
}

/// The features of several positions, in columns: the first of every position, then the second, and so on.
/// In that order many positions go through a vector unit at once.
#[derive(Clone, Debug, Default)]
pub struct Extracted {
    /// The length of a column.
    pub positions: usize,
    /// The row of each feature.
    pub rows: Vec<u32>,
    /// What each row's weight is multiplied by. If it is empty, they all count once.
    pub values: Vec<f32>,
    /// The part of the board that each feature belongs to, for a `pooled` layer. If it is empty, all are in region 0.
    pub regions: Vec<u16>,
}

impl Extracted {
    /// Each run of so many regions is a district, but for the first, which is for features that have no place.
    pub const DISTRICT: u16 = 64;

    /// Makes room for so many positions, which [`Extracted::set`] then fills in.
    pub fn clear(&mut self, positions: usize) {
        self.positions = positions;
        self.rows.clear();
        self.values.clear();
        self.regions.clear();
    }

    /// Gives position number `index` its rows and values. Short lists are padded with values of 0.
    pub fn set<I: IntoIterator<Item = (u32, f32)>>(&mut self, index: usize, features: I) {
        for (column, (row, value)) in features.into_iter().enumerate() {
            if self.rows.len() == column * self.positions {
                self.rows.resize((column + 1) * self.positions, 0);
                self.values.resize(self.rows.len(), 0.0);
            }
            self.rows[column * self.positions + index] = row;
            self.values[column * self.positions + index] = value;
        }
    }

    /// The same, with each feature's region before its row. A position's features must be in the order of their regions.
    pub fn set_in_regions(&mut self, index: usize, features: &[(u16, u32, f32)]) {
        self.set(index, features.iter().map(|&(_, row, value)| (row, value)));
        self.regions.resize(self.rows.len(), 0);
        for (column, feature) in features.iter().enumerate() {
            self.regions[column * self.positions + index] = feature.0;
        }
    }

    /// The regions, rows and values of position number `index`.
    pub fn in_regions(&self, index: usize) -> impl Iterator<Item = (u16, u32, f32)> + '_ {
        let feature = move |place: usize| {
            (
                self.regions.get(place).copied().unwrap_or(0),
                self.rows[place],
                self.values.get(place).copied().unwrap_or(1.0),
            )
        };
        (index..self.rows.len())
            .step_by(self.positions)
            .map(feature)
            .filter(|feature| feature.2 != 0.0)
    }

    /// The rows and values of position number `index`.
    pub fn of(&self, index: usize) -> impl Iterator<Item = (u32, f32)> + '_ {
        self.in_regions(index).map(|(_, row, value)| (row, value))
    }
}
