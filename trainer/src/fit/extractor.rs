//! All that a fit knows of a game: features and scores of packed positions, and no rules.

use evalsmith_engine::network::{Dimensions, Moment};
use evalsmith_engine::{Decision, Error, Extracted, Lessons, Scale, SearchOptions, Weights};

/// Records of equal length, each of which begins with a packed position.
pub(crate) type Packed<'a> = std::slice::ChunksExact<'a, u8>;

/// The facts of a game and of its features.
pub(crate) struct Facts {
    pub(crate) variant: String,
    pub(crate) packed_len: usize,
    pub(crate) scale: Scale,
    pub(crate) dimensions: Dimensions,
    pub(crate) stage_by_ply: Vec<usize>,
}

impl Facts {
    pub(crate) fn max_ply(&self) -> usize {
        self.dimensions.plies - 1
    }

    pub(crate) fn max_score(&self) -> f32 {
        self.dimensions.max_score as f32
    }

    pub(crate) fn moment(&self, ply: usize) -> Moment {
        Moment {
            stage: self.stage_by_ply[ply],
            ply,
        }
    }

    /// The plies of a stage.
    pub(crate) fn plies(&self, stage: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.dimensions.plies).filter(move |&ply| self.stage_by_ply[ply] == stage)
    }
}

/// A position may have other bytes after it.
pub(crate) trait Extractor: Send + Sync {
    fn facts(&self) -> &Facts;
    fn ply(&self, position: &[u8]) -> usize;
    /// A hash that all images of the position share.
    fn key(&self, position: &[u8]) -> u64;
    fn extract(&self, positions: Packed, out: &mut Extracted);
    /// The features, and the decisions of the positions that have a `Game::move_code` in `played`.
    fn lessons(&self, positions: Packed, played: &[Option<u32>], out: &mut Lessons);
    /// `played` is a `Game::move_code`.
    fn decisions(&self, position: &[u8], played: u32) -> Vec<Decision>;
    /// The engine with these weights.
    fn engine(&self, weights: &Weights) -> Result<Box<dyn Engine + '_>, Error>;
}

pub(crate) trait Engine: Sync {
    fn evaluate(&self, position: &[u8]) -> f32;
    /// The code and the logit of each choice.
    fn policy(&self, position: &[u8]) -> Vec<(u32, f32)>;
    fn search(&self, options: &SearchOptions) -> Result<Search<'_>, Error>;
}

/// Forgets all earlier searches, and gives a position's score at each depth in turn.
pub(crate) type Search<'a> = Box<dyn FnMut(&[u8], &[u32]) -> Vec<f32> + Send + 'a>;
