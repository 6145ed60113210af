//! The generic alpha-beta, compiled here for NoGo once, and not in each crate that searches.

use super::rules::{NoGo, Position};
use crate::{
    AlphaBeta, Analysis, Error, GridPoint, Limits, ModelEvaluator, Parameter, SearchOptions,
    Searcher,
};

/// Described in docs/nogo.md.
pub(super) const PARAMETERS: [Parameter; 2] = [
    Parameter::new("reduction", 0.8, 0.0, 3.0),
    Parameter::new("futility", 6.0, 0.0, 100.0),
];

/// NoGo's search: the generic [`AlphaBeta`].
pub struct NoGoSearcher(AlphaBeta<NoGo>);

impl NoGoSearcher {
    pub(super) fn new(
        evaluator: &ModelEvaluator<NoGo>,
        options: &SearchOptions,
    ) -> Result<NoGoSearcher, Error> {
        AlphaBeta::new(&NoGo, evaluator, options).map(NoGoSearcher)
    }
}

impl Searcher<NoGo> for NoGoSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<GridPoint> {
        self.0.search(position, limits)
    }

    fn search_with_progress(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<GridPoint>),
    ) -> Analysis<GridPoint> {
        self.0.search_with_progress(position, limits, progress)
    }

    fn forget(&mut self) {
        self.0.forget();
    }
}
