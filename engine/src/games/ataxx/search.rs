//! The generic alpha-beta, compiled here for Ataxx once, and not in each crate that searches.

use super::rules::{Ataxx, Move, Position};
use crate::{
    AlphaBeta, Analysis, Error, Limits, ModelEvaluator, Parameter, SearchOptions, Searcher,
};

/// Those of [`AlphaBeta`].
pub(super) const PARAMETERS: [Parameter; 13] = [
    Parameter::new("reduction", 0.75, 0.0, 3.0),
    Parameter::new("futility", 3.5, 0.0, 100.0),
    Parameter::new("reverse_futility", 0.5, 0.0, 4.0),
    Parameter::new("futility_depth", 7.0, 0.0, 16.0),
    Parameter::new("breadth", 1.5, 0.0, 20.0),
    Parameter::new("likely_depth", 4.0, 0.0, 64.0),
    Parameter::new("unlikely", 0.4, 0.0, 3.0),
    Parameter::new("aspiration", 0.7, 0.0, 50.0),
    Parameter::new("singular", 0.2, 0.0, 10.0),
    Parameter::new("unexplored_depth", 2.0, 0.0, 16.0),
    Parameter::new("evaluated_depth", 5.0, 1.0, 64.0),
    Parameter::new("value_weight", 0.25, 0.0, 2.0),
    Parameter::new("shortfall", 0.3, 0.0, 2.0),
];
/// The nodes of a search that has no limit.
const SOLVING_NODES: u64 = 10_000_000;

/// Ataxx's search: the generic [`AlphaBeta`]. A game can last hundreds of plies with one square left, so with no limit
/// it looks for a forced win or loss, and gives up after ten million nodes.
pub struct AtaxxSearcher(AlphaBeta<Ataxx>);

impl AtaxxSearcher {
    pub(super) fn new(
        game: &Ataxx,
        evaluator: &ModelEvaluator<Ataxx>,
        options: &SearchOptions,
    ) -> Result<AtaxxSearcher, Error> {
        AlphaBeta::new(game, evaluator, options).map(AtaxxSearcher)
    }
}

fn bounded(limits: &Limits) -> Limits {
    let usual = Some(SOLVING_NODES).filter(|_| limits.is_solving());
    Limits {
        nodes: limits.nodes.or(usual),
        solve: false,
        ..limits.clone()
    }
}

impl Searcher<Ataxx> for AtaxxSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<Move> {
        self.0.search(position, &bounded(limits))
    }

    fn search_with_progress(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<Move>),
    ) -> Analysis<Move> {
        self.0
            .search_with_progress(position, &bounded(limits), progress)
    }

    fn forget(&mut self) {
        self.0.forget();
    }
}
