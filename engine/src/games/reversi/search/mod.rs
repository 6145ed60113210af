//! The Reversi search: its settings, its memory and its threads.

mod endgame;
mod entry;
mod last_squares;
mod leaves;
mod node;
mod ordering;
mod probcut;
mod proven;
mod root;
mod solved;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod variation;
mod worker;

use self::probcut::Margins;
use self::split::{Pool, SHARED_DEPTH, SHARED_EMPTIES, StopGuard};
use self::table::Table;
use self::worker::{Memory, Shared, Worker};
use super::board::Board;
use super::kernel::Kernel;
use super::{Move, Position, Reversi, ReversiEvaluator};
use crate::search::parameters::ParameterValues;
use crate::search::progress::Progress;
use crate::search::threads::checked_threads;
use crate::search::time::TimeManager;
use crate::{
    Analysis, Error, ErrorKind, Evaluator, Game, Limits, Parameter, SearchOptions, Searcher,
    Variation,
};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Acquire;

/// Alpha-beta with Multi-ProbCut and an exact endgame.
///
/// Its one parameter, `probcut`, is how many standard deviations a shallow score must lie outside the
/// window to prune; 0 prunes nothing. An exact solve is exact at any setting.
pub struct ReversiSearcher {
    evaluator: ReversiEvaluator,
    table: Table,
    margins: Margins,
    /// One for each thread.
    memories: Vec<Memory>,
}

impl ReversiSearcher {
    pub(super) const PARAMETERS: [Parameter; 1] = [Parameter::new("probcut", 1.2, 0.0, 10.0)];

    pub(super) fn new(
        evaluator: &ReversiEvaluator,
        options: &SearchOptions,
    ) -> Result<ReversiSearcher, Error> {
        let confidence =
            ParameterValues::new(&Reversi, &evaluator.0.parameters, options)?.get("probcut");
        let threads = checked_threads(options)?;
        let too_large = || {
            Error::new(format!(
                "there is no memory for a table of {} MiB",
                options.table_megabytes
            ))
            .with_kind(ErrorKind::Resource)
        };
        Ok(ReversiSearcher {
            evaluator: evaluator.clone(),
            table: Table::new(options.table_megabytes).ok_or_else(too_large)?,
            margins: Margins::new(evaluator.0.pruning.as_ref(), confidence),
            memories: (0..threads).map(|_| Memory::new()).collect(),
        })
    }

    /// Searches a board on which the mover has a move.
    pub(super) fn search_with<K: Kernel>(
        &mut self,
        kernel: K,
        board: Board,
        limits: &Limits,
        progress: &mut Progress<Move>,
    ) -> Analysis<Move> {
        let empties = board.empties();
        // The last dozen squares take no time to speak of.
        let time = TimeManager::new(limits, empties.saturating_sub(14) / 2 + 1);
        let depth = limits
            .depth
            .filter(|_| empties > limits.exact_within)
            .map_or(empties, |depth| depth.clamp(1, empties));
        let parallel = self.memories.len() > 1
            && limits.nodes.is_none()
            && depth
                > if depth == empties {
                    SHARED_EMPTIES
                } else {
                    SHARED_DEPTH
                };
        self.table.begin_search();
        let shared = &Shared {
            evaluator: &self.evaluator.0,
            table: &self.table,
            margins: &self.margins,
            pool: parallel.then(Pool::default),
            time,
            stopped: AtomicBool::new(false),
        };
        self.memories
            .iter_mut()
            .for_each(|memory| memory.solver.nodes = 0);
        let (own, others) = self
            .memories
            .split_first_mut()
            .expect("there is at least one thread");
        let mut lead =
            move || Worker::new(kernel, shared, own).deepen(board, depth, limits, progress);
        let Some(pool) = shared.pool.as_ref() else {
            return lead();
        };
        let analysis = std::thread::scope(|scope| {
            let _guard = StopGuard(pool);
            for memory in others {
                let help = move || {
                    Worker::new(kernel, shared, memory)
                        .help_until(pool, None, &|| pool.finished.load(Acquire))
                };
                // A thread that cannot be had only slows the search down.
                drop(std::thread::Builder::new().spawn_scoped(scope, help));
            }
            lead()
        });
        Analysis {
            nodes: self.memories.iter().map(|memory| memory.solver.nodes).sum(),
            ..analysis
        }
    }

    /// Searches a position in which the game goes on.
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut Progress<Move>,
    ) -> Analysis<Move> {
        let Some(passed) = Reversi.play(position, Move::Pass) else {
            return with_cpu!(cpu => self.search_with(cpu, position.board, limits, progress));
        };
        let limits = &Limits {
            multi_pv: limits.multi_pv.min(1),
            ..limits.clone()
        };
        let mut pass_on = |reply: &Analysis<Move>| progress.report(|| before_pass(reply, limits));
        before_pass(
            &self.think(&passed, limits, &mut Progress::to(&mut pass_on)),
            limits,
        )
    }

    fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut progress: Progress<Move>,
    ) -> Analysis<Move> {
        let analysis = match Reversi.result(position) {
            Some(margin) => Analysis::solved(None, margin as f32),
            None if limits.depth == Some(0) && position.board.empties() > limits.exact_within => {
                let one_ply = self.think(position, limits, &mut Progress::silent());
                Analysis {
                    score: self.evaluator.evaluate(position),
                    depth: 0,
                    exact: false,
                    ..one_ply
                }
            }
            None => self.think(position, limits, &mut progress),
        };
        progress.finish(analysis)
    }
}

/// The analysis of a forced pass, from that of the position after it.
fn before_pass(reply: &Analysis<Move>, limits: &Limits) -> Analysis<Move> {
    let pv = [&[Move::Pass], &reply.pv[..]].concat();
    let pass = Variation {
        played: Move::Pass,
        score: 0.0 - reply.score,
        exact: reply.exact,
        pv,
    };
    Analysis {
        depth: reply.depth,
        nodes: reply.nodes,
        ..Analysis::of(vec![pass], limits.multi_pv)
    }
}

impl Searcher<Reversi> for ReversiSearcher {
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
        self.table.forget();
        self.memories.iter_mut().for_each(Memory::forget);
    }
}
