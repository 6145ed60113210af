//! The Amazons search: which of its three methods a position gets, and their memory.

mod alpha_beta;
mod fill;
#[cfg(test)]
mod tests;
mod uct;

use self::alpha_beta::AlphaBeta;
use self::uct::Tree;
use super::board::{Board, Steps};
use super::evaluator::{POINT, Scored, Unpacked};
use super::{Amazons, AmazonsEvaluator, Move, Position};
use crate::search::searcher::analyse;
use crate::search::transposition::Transpositions;
use crate::search::watch::Watch;
use crate::{Analysis, Error, Game, Limits, Parameter, SearchOptions, Searcher};

/// The evaluations of a search of depth 0. Each step of depth doubles them, since a whole ply costs too much.
const LEAST_EFFORT: u64 = 256;

/// UCT early in the game, alpha-beta later, and a filling of the regions once they are sealed. It uses one thread.
///
/// A depth limits the effort, not the plies: a search of depth n makes about 256 * 2^n evaluations.
pub struct AmazonsSearcher {
    evaluator: AmazonsEvaluator,
    /// The share of the game's plies from which alpha-beta takes over.
    switch: f64,
    beam: usize,
    tree: Tree,
    table: Transpositions,
}

/// Evaluates boards, and counts that as the search's nodes.
struct Judge<'a> {
    model: &'a Unpacked,
    watch: Watch,
}

impl<'a> Judge<'a> {
    /// The static value of a move, for the side that makes it.
    #[inline]
    fn after<S: Scored>(&mut self, board: Board<S>, steps: Steps) -> i32 {
        self.watch.count();
        -S::score(self.model, board.after(steps))
    }
}

/// What one of the methods found.
struct Verdict {
    best: Steps,
    score: i32,
    depth: u32,
    exact: bool,
}

impl AmazonsSearcher {
    /// Described in docs/search.md.
    pub(super) const PARAMETERS: [Parameter; 5] = [
        Parameter::new("exploration", 0.032, 0.0, 10.0),
        Parameter::new("widening", 1.06, 0.05, 100.0),
        Parameter::new("minimax", 0.87, 0.0, 1.0),
        Parameter::new("switch", 0.55, 0.0, 1.0),
        Parameter::new("beam", 12.0, 1.0, 4000.0),
    ];

    pub(super) fn new(
        game: &Amazons,
        evaluator: &AmazonsEvaluator,
        options: &SearchOptions,
    ) -> Result<AmazonsSearcher, Error> {
        if evaluator.0.features.game != *game {
            return Err(Error::new("the evaluator was made for another size"));
        }
        let values = Parameter::values(game, evaluator.0.parameters.iter().chain(&options.parameters))?;
        let table_megabytes = options.table_megabytes / 8;
        Ok(AmazonsSearcher {
            evaluator: evaluator.clone(),
            switch: values[3],
            beam: values[4].round() as usize,
            tree: Tree::new(options.table_megabytes - table_megabytes, [values[0], values[1], values[2]])?,
            table: Transpositions::new(table_megabytes)?,
        })
    }

    fn think<S: Scored>(&mut self, board: Board<S>, limits: &Limits) -> Analysis<Move> {
        let game = self.evaluator.0.features.game;
        // The last third of a game is filling, which takes no time.
        let watch = Watch::new(limits, (game.max_ply() * 2 / 3).saturating_sub(board.arrows()) as u32 / 2 + 3);
        let mut judge = Judge { model: &self.evaluator.0, watch };
        let solving = limits.depth.is_none() && !judge.watch.is_timed();
        judge.watch.most_nodes = limits.depth.map_or(u64::MAX, |depth| LEAST_EFFORT << depth.min(40));
        self.table.begin_search();
        let verdict = match fill::fill(board, &mut judge).filter(|verdict| verdict.exact || !solving) {
            Some(verdict) => verdict,
            None if solving || board.arrows() as f64 >= self.switch * game.max_ply() as f64 => {
                AlphaBeta::new(&mut judge, &mut self.table, self.beam).deepen(board)
            }
            None => self.tree.grow(board, &mut judge),
        };
        let Verdict { best, score, depth, exact } = verdict;
        Analysis {
            depth,
            exact,
            nodes: judge.watch.nodes,
            ..Analysis::new(Some(game.move_of(best)), score as f32 / POINT as f32)
        }
    }
}

impl Searcher<Amazons> for AmazonsSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<Move> {
        let game = self.evaluator.0.features.game;
        analyse(
            game,
            self.evaluator.clone(),
            position,
            limits,
            || with_board!(game, position, board => self.think(board, limits)),
        )
    }

    fn forget(&mut self) {
        self.table.forget();
    }
}
