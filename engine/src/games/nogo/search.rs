//! The generic searches, compiled here for NoGo once, and not in each crate that searches.

use super::rules::{NoGo, Position};
use crate::search::parameters::ParameterValues;
use crate::{
    AlphaBeta, Analysis, Error, Evaluator, GridPoint, Limits, Mcts, ModelEvaluator, Parameter,
    SearchOptions, Searcher,
};

/// Those of [`AlphaBeta`] and of [`Mcts`].
pub(super) const PARAMETERS: [Parameter; 16] = [
    Parameter::new("reduction", 0.9, 0.0, 3.0),
    Parameter::new("futility", 3.0, 0.0, 100.0),
    Parameter::new("reverse_futility", 0.6, 0.0, 4.0),
    Parameter::new("futility_depth", 6.0, 0.0, 16.0),
    Parameter::new("breadth", 1.2, 0.0, 20.0),
    Parameter::new("unlikely", 0.5, 0.0, 3.0),
    Parameter::new("evaluated_depth", 5.0, 1.0, 64.0),
    Parameter::new("value_weight", 0.3, 0.0, 2.0),
    Parameter::new("shortfall", 0.3, 0.0, 2.0),
    Parameter::new("aspiration", 0.7, 0.0, 50.0),
    Parameter::new("singular", 0.2, 0.0, 10.0),
    Parameter::new("unexplored_depth", 3.0, 0.0, 16.0),
    Parameter::new("exploration", 0.1, 0.0, 10.0),
    Parameter::new("widening", 1.0, 0.05, 100.0),
    Parameter::new("minimax", 0.5, 0.0, 1.0),
    Parameter::new("switch", 0.0, 0.0, 1.0),
];

/// NoGo's search: the generic [`Mcts`] up to the share `switch` of the game, and then the generic [`AlphaBeta`].
pub struct NoGoSearcher(Box<dyn Searcher<NoGo>>);

impl NoGoSearcher {
    pub(super) fn new(
        evaluator: &ModelEvaluator<NoGo>,
        options: &SearchOptions,
    ) -> Result<NoGoSearcher, Error> {
        let values = ParameterValues::new(&NoGo, evaluator.search_parameters(), options)?;
        Ok(NoGoSearcher(if values.get("switch") > 0.0 {
            Box::new(Mcts::new(&NoGo, evaluator, options)?)
        } else {
            Box::new(AlphaBeta::new(&NoGo, evaluator, options)?)
        }))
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
