//! The Amazons search: which of its three methods a position gets, and their memory.

mod alpha_beta;
mod fill;
mod judge;
#[cfg(test)]
mod tests;

use self::alpha_beta::BeamSearch;
use self::fill::{Verdict, fill};
use self::judge::Judge;
use super::board::Board;
use super::evaluator::{POINT, Scored, WON};
use super::{Amazons, AmazonsEvaluator, Move, Position};
use crate::search::parameters::ParameterValues;
use crate::search::progress::{Progress, analyse};
use crate::search::threads::{checked_threads, helpers, with_helpers};
use crate::search::time::{NodeCounter, TimeManager};
use crate::search::transposition::TranspositionTable;
use crate::search::tree::{Selection, Squash, Tree, effort};
use crate::{Analysis, Error, Game, Limits, Parameter, SearchOptions, Searcher, Variation};

/// MCTS early in the game, alpha-beta later, and a filling of the regions once they are sealed. Further
/// threads grow the same tree, or share the table.
///
/// A depth limits the effort, not the plies: a search of depth n makes about 256 * 2^n evaluations.
pub struct AmazonsSearcher {
    evaluator: AmazonsEvaluator,
    /// The share of the game's plies from which alpha-beta takes over.
    switch: f64,
    beam: usize,
    threads: usize,
    tree: Tree,
    /// The board at the tree's root.
    root: Option<Board<u128>>,
    table: TranspositionTable,
}

impl AmazonsSearcher {
    /// Described in docs/games/amazons.md.
    pub(super) const PARAMETERS: [Parameter; 10] = [
        Parameter::new("exploration", 0.064, 0.0, 10.0),
        Parameter::new("widening", 1.15, 0.05, 100.0),
        Parameter::new("minimax", 0.7, 0.0, 1.0),
        Parameter::new("switch", 0.68, 0.0, 1.0),
        Parameter::new("beam", 12.0, 1.0, 4000.0),
        Parameter::new("slides", 6.0, 1.0, 200.0),
        Parameter::new("arrows", 2.8, 1.0, 100.0),
        Parameter::new("slide_prior", 0.035, 0.0, 1.0),
        Parameter::new("arrow_prior", 0.005, 0.0, 1.0),
        Parameter::new("progressive_bias", 0.025, 0.0, 1.0),
    ];

    pub(super) fn new(
        game: &Amazons,
        evaluator: &AmazonsEvaluator,
        options: &SearchOptions,
    ) -> Result<AmazonsSearcher, Error> {
        if evaluator.0.features.game != *game {
            return Err(Error::new("the evaluator was made for another size"));
        }
        let values = ParameterValues::new(game, &evaluator.0.parameters, options)?;
        let table_megabytes = options.table_megabytes / 8;
        let selection = Selection {
            exploration: values.get("exploration") as f32,
            widening: values.get("widening") as f32,
            minimax: values.get("minimax") as f32,
            judged: [values.get("slides") as f32, values.get("arrows") as f32],
            prior: [
                values.get("slide_prior") as f32,
                values.get("arrow_prior") as f32,
            ],
            progressive_bias: values.get("progressive_bias") as f32,
        };
        Ok(AmazonsSearcher {
            evaluator: evaluator.clone(),
            switch: values.get("switch"),
            beam: values.get("beam").round() as usize,
            tree: Tree::new(
                options.table_megabytes - table_megabytes,
                selection,
                Squash::new(WON, POINT as f32),
            )?,
            root: None,
            threads: checked_threads(options)?,
            table: TranspositionTable::new(table_megabytes)?,
        })
    }

    fn think<S: Scored>(
        &mut self,
        board: Board<S>,
        limits: &Limits,
        progress: &mut Progress<Move>,
    ) -> Analysis<Move> {
        let game = self.evaluator.0.features.game;
        // The last third of a game is filling, which takes no time.
        let moves_to_go = (game.max_ply() * 2 / 3).saturating_sub(board.arrows()) as u32 / 2 + 3;
        let helpers = helpers(self.threads, limits);
        let max_nodes = limits
            .depth
            .map_or(u64::MAX, |depth| effort(depth) / (1 + helpers as u64));
        let counter = NodeCounter::new(TimeManager::new(limits, moves_to_go).within(max_nodes));
        let model = &*self.evaluator.0;
        let helper =
            |limits: &Limits| Judge::new(model, NodeCounter::new(TimeManager::new(limits, 1)));
        let mut judge = Judge::new(model, counter);
        self.table.begin_search();
        match fill(board, limits.is_budgeted(), &mut judge)
            .filter(|verdict| verdict.best.exact || !limits.is_solving())
        {
            Some(Verdict { best, moves }) => {
                let played = game.move_of(best.played);
                let only = Variation {
                    played,
                    score: best.score as f32 / POINT as f32,
                    exact: best.exact,
                    pv: vec![played],
                };
                Analysis {
                    depth: moves,
                    nodes: judge.counter.nodes,
                    ..Analysis::of(vec![only], limits.multi_pv)
                }
            }
            None if limits.is_solving()
                || board.arrows() as f64 >= self.switch * game.max_ply() as f64 =>
            {
                let table = &self.table;
                let beam = self.beam;
                let mut helped = vec![0; helpers];
                let help = |number: usize, nodes: &mut u64, limits: &Limits| {
                    let mut judge = helper(limits);
                    BeamSearch::new(board, &mut judge, table, beam).help(number);
                    *nodes = judge.counter.nodes;
                };
                let found = with_helpers(&mut helped, help, || {
                    BeamSearch::new(board, &mut judge, table, beam).think(limits, progress)
                });
                Analysis {
                    nodes: found.nodes + helped.iter().sum::<u64>(),
                    ..found
                }
            }
            None => {
                let mut others: Vec<_> = (0..helpers).map(|_| helper(&Limits::default())).collect();
                let last = self.root.replace(board.cast()).map(Board::cast);
                self.tree.grow(
                    (&board, last.as_ref()),
                    (&mut judge, &mut others),
                    limits,
                    progress,
                )
            }
        }
    }

    fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: Progress<Move>,
    ) -> Analysis<Move> {
        let game = self.evaluator.0.features.game;
        let evaluator = self.evaluator.clone();
        analyse(
            &game,
            &evaluator,
            position,
            limits,
            progress,
            |progress| with_board!(game, position, board => self.think(board, limits, progress)),
        )
    }
}

impl Searcher<Amazons> for AmazonsSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<Move> {
        self.analyse(position, limits, Progress::silent())
    }

    fn search_with_progress(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<Move>),
    ) -> Analysis<Move> {
        self.analyse(position, limits, Progress::to(progress))
    }

    fn forget(&mut self) {
        self.root = None;
        self.table.forget();
    }
}
