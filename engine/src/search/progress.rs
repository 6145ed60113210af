//! What happens around every search: finished games, depth 0, and reports on the way.

use super::analysis::Analysis;
use super::limits::Limits;
use crate::{Evaluator, Game};

type Listener<'a, M> = &'a mut dyn FnMut(&Analysis<M>);

/// Whoever is told of a search's results as it deepens.
pub(crate) struct Progress<'a, M> {
    listener: Option<Listener<'a, M>>,
    has_reported: bool,
}

impl<'a, M> Progress<'a, M> {
    pub(crate) fn silent() -> Progress<'a, M> {
        Progress {
            listener: None,
            has_reported: false,
        }
    }

    pub(crate) fn to(listener: &'a mut dyn FnMut(&Analysis<M>)) -> Progress<'a, M> {
        Progress {
            listener: Some(listener),
            has_reported: false,
        }
    }

    /// Calls `analysis` only if somebody listens.
    pub(crate) fn report<F: FnOnce() -> Analysis<M>>(&mut self, analysis: F) {
        if let Some(listener) = self.listener.as_mut() {
            listener(&analysis());
            self.has_reported = true;
        }
    }

    /// Reports the result of a search that has reported nothing.
    pub(crate) fn finish(self, analysis: Analysis<M>) -> Analysis<M> {
        if let (Some(listener), false) = (self.listener, self.has_reported) {
            listener(&analysis);
        }
        analysis
    }
}

/// Whether [`Limits::exact_within`] asks for a solve.
pub(super) fn is_near_the_end<G: Game>(game: &G, position: &G::Position, limits: &Limits) -> bool {
    game.search_abilities().exact_within
        && game.plies_left(position) <= limits.exact_within as usize
}

/// What `think` finds, unless the game is over. At depth 0 the score is the static one, unless the game is solved.
pub(crate) fn analyse<G: Game, F: FnOnce(&mut Progress<G::Move>) -> Analysis<G::Move>>(
    game: &G,
    evaluator: &G::Evaluator,
    position: &G::Position,
    limits: &Limits,
    mut progress: Progress<G::Move>,
    think: F,
) -> Analysis<G::Move> {
    let analysis = match game.result(position) {
        Some(score) => Analysis::solved(None, score as f32),
        None if limits.depth == Some(0) && !is_near_the_end(game, position, limits) => {
            let one_ply = think(&mut Progress::silent());
            Analysis {
                score: evaluator.evaluate(position),
                depth: 0,
                exact: false,
                line: Vec::new(),
                ..one_ply
            }
        }
        None => think(&mut progress),
    };
    progress.finish(analysis)
}
