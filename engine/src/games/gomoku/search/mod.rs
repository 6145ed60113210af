//! The Gomoku search: its settings and its memory.

mod history;
mod node;
mod root;
mod settings;
#[cfg(test)]
mod tests;
mod threats;

use self::history::Memory;
use self::node::Search;
pub(super) use self::settings::PARAMETERS;
use self::settings::Settings;
use self::threats::ThreatSearch;
use super::board::point_of;
use super::{Gomoku, GomokuEvaluator, Point, Position};
use crate::search::parameters::ParameterValues;
use crate::search::progress::{Progress, analyse};
use crate::search::threads::{checked_threads, helpers, with_helpers};
use crate::search::time::{NodeCounter, TimeManager};
use crate::search::transposition::TranspositionTable;
use crate::{Analysis, Error, Limits, SearchOptions, Searcher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const MAX_DEPTH: u32 = 60;
/// The nodes of a threat search that has no other limit.
const SOLVING_NODES: u64 = 10_000_000;
/// The depth that chooses a move when such a search finds no win.
const AFTER_SOLVING: u32 = 8;
/// A game clock is shared out as if so many moves were to come.
const MOVES_TO_GO: u32 = 20;

/// Alpha-beta over ordered candidates, after a search for a win by threats (VCF and VCT). Further threads
/// search the same position, and share the table.
///
/// With no limit it looks for a forced win, and gives up after ten million nodes.
pub struct GomokuSearcher {
    game: Gomoku,
    evaluator: GomokuEvaluator,
    settings: Settings,
    table: TranspositionTable,
    /// One for each thread.
    memories: Vec<Memory>,
}

impl GomokuSearcher {
    pub(super) fn new(
        game: &Gomoku,
        evaluator: &GomokuEvaluator,
        options: &SearchOptions,
    ) -> Result<GomokuSearcher, Error> {
        if evaluator.0.features.game != *game {
            return Err(Error::new(
                "the evaluator was made for another size or rule",
            ));
        }
        // The tables are built now, off the clock.
        super::shapes::Shapes::of(game.rule);
        let values = ParameterValues::new(game, &evaluator.0.parameters, options)?;
        Ok(GomokuSearcher {
            game: *game,
            evaluator: evaluator.clone(),
            settings: Settings::new(&values),
            table: TranspositionTable::new(options.table_megabytes)?,
            memories: (0..checked_threads(options)?)
                .map(|_| Memory::new())
                .collect(),
        })
    }

    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut Progress<Point>,
    ) -> Analysis<Point> {
        let model = &*self.evaluator.0;
        let mut counter = NodeCounter::new(TimeManager::new(limits, MOVES_TO_GO));
        let mut board = model.features.board(position);
        self.table.begin_search();
        let max_nodes = self.threat_nodes(limits);
        let win = ThreatSearch::new(model, &mut board, &self.table, &mut counter, max_nodes)
            .find()
            .unwrap_or_default();
        let analysis = if win.is_empty() || limits.root_moves() > 1 {
            let max_depth = limits.depth.unwrap_or(if limits.is_solving() {
                AFTER_SOLVING
            } else {
                MAX_DEPTH
            });
            let max_depth = max_depth.clamp(1, MAX_DEPTH);
            let settings = &self.settings;
            let table = &self.table;
            let helpers = helpers(self.memories.len(), limits);
            let (own, others) = self
                .memories
                .split_first_mut()
                .expect("there is at least one thread");
            let helped = AtomicU64::new(0);
            let help = |number: usize, memory: &mut Memory, limits: &Limits| {
                let counter = NodeCounter::new(TimeManager::new(limits, MOVES_TO_GO));
                let search = Search::new(
                    model,
                    settings,
                    model.features.board(position),
                    table,
                    memory,
                    counter,
                );
                helped.fetch_add(root::help(search, number, max_depth), Relaxed);
            };
            let search = Search::new(model, settings, board, table, own, counter);
            let found = with_helpers(&mut others[..helpers], help, || {
                root::think(search, max_depth, &win, limits, progress)
            });
            Analysis {
                nodes: found.nodes + helped.into_inner(),
                ..found
            }
        } else {
            Analysis {
                depth: win.len() as u32,
                nodes: counter.nodes,
                ..Analysis::of(vec![root::won(&win)], limits.multi_pv)
            }
        };
        Analysis {
            line: win.into_iter().map(point_of).collect(),
            ..analysis
        }
    }

    /// The nodes for VCF and VCT.
    fn threat_nodes(&self, limits: &Limits) -> u64 {
        if limits.is_solving() {
            return limits.nodes.unwrap_or(SOLVING_NODES);
        }
        // A small search would spend most of its time here.
        let by_depth = limits.depth.map_or(u64::MAX, |depth| 4 << depth.min(32));
        self.settings
            .vct_nodes
            .min(by_depth)
            .min(limits.nodes.unwrap_or(u64::MAX) / 4)
    }

    fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: Progress<Point>,
    ) -> Analysis<Point> {
        let game = self.game;
        let evaluator = self.evaluator.clone();
        analyse(&game, &evaluator, position, limits, progress, |progress| {
            if !game.is_before_the_swap(position) {
                return self.think(position, limits, progress);
            }
            let mut plain = |position: &Position, limits: &Limits| {
                self.think(position, limits, &mut Progress::silent())
            };
            super::swap::think(&game, &evaluator, position, limits, &mut plain)
        })
    }
}

impl Searcher<Gomoku> for GomokuSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<Point> {
        self.analyse(position, limits, Progress::silent())
    }

    fn search_with_progress(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<Point>),
    ) -> Analysis<Point> {
        self.analyse(position, limits, Progress::to(progress))
    }

    fn forget(&mut self) {
        self.table.forget();
        self.memories.fill_with(Memory::new);
    }
}
