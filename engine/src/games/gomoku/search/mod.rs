//! The Gomoku search: its settings, its memory and its iterations.

mod kill;
mod node;
mod settings;
#[cfg(test)]
mod tests;

use self::kill::Kill;
use self::node::{Memory, PLY, Search, WIN, is_decided};
pub(super) use self::settings::PARAMETERS;
use self::settings::Settings;
use super::board::point_of;
use super::evaluator::POINT;
use super::{Gomoku, GomokuEvaluator, Point, Position};
use crate::search::searcher::analyse;
use crate::search::transposition::Transpositions;
use crate::search::watch::Watch;
use crate::{Analysis, Error, Limits, Parameter, Scale, SearchOptions, Searcher};

const MAX_DEPTH: u32 = 60;
/// The nodes of a kill search that has no other limit.
const SOLVING_NODES: u64 = 10_000_000;
/// The depth that chooses a move when such a search finds no win.
const AFTER_SOLVING: u32 = 8;
/// A game clock is shared out as if so many moves were to come.
const MOVES_TO_GO: u32 = 20;

/// Alpha-beta over ordered candidates, after a kill search by fours and threes. It uses one thread.
///
/// With no limit it looks for a forced win, and gives up after ten million nodes.
pub struct GomokuSearcher {
    game: Gomoku,
    evaluator: GomokuEvaluator,
    settings: Settings,
    table: Transpositions,
    memory: Box<Memory>,
}

impl GomokuSearcher {
    pub(super) fn new(
        game: &Gomoku,
        evaluator: &GomokuEvaluator,
        options: &SearchOptions,
    ) -> Result<GomokuSearcher, Error> {
        if evaluator.0.features.game != *game {
            return Err(Error::new("the evaluator was made for another size or rule"));
        }
        // The tables are built now, off the clock.
        super::shapes::Shapes::of(game.rule);
        let values = Parameter::values(game, evaluator.0.parameters.iter().chain(&options.parameters))?;
        Ok(GomokuSearcher {
            game: *game,
            evaluator: evaluator.clone(),
            settings: Settings::new(&values),
            table: Transpositions::new(options.table_megabytes)?,
            memory: Memory::new(),
        })
    }

    fn think(&mut self, position: &Position, limits: &Limits) -> Analysis<Point> {
        let (model, mut watch) = (&*self.evaluator.0, Watch::new(limits, MOVES_TO_GO));
        let solving = limits.depth.is_none() && !watch.is_timed();
        let mut board = model.features.board(position);
        self.table.begin_search();
        // A shallow search would spend most of its time here.
        let kill_nodes = self.settings.kill.min(limits.depth.map_or(u64::MAX, |depth| 4 << depth.min(32)));
        let most_nodes = if solving { SOLVING_NODES } else { kill_nodes };
        if let Some(line) = Kill::new(model, &mut board, &mut self.table, &mut watch, most_nodes).find() {
            let line: Vec<Point> = line.into_iter().map(point_of).collect();
            let won = Analysis::solved(line.first().copied(), Scale::DECIDED as f32);
            return Analysis { depth: line.len() as u32, nodes: watch.nodes, line, ..won };
        }
        let deepest = limits.depth.unwrap_or(if solving { AFTER_SOLVING } else { MAX_DEPTH }).clamp(1, MAX_DEPTH);
        let mut search = Search::new(model, &self.settings, board, &mut self.table, &mut self.memory, watch);
        let (score, depth) = deepen(&mut search, deepest);
        let score =
            if is_decided(score) { (score.signum() * Scale::DECIDED) as f32 } else { score as f32 / POINT as f32 };
        // Alpha-beta leaves out far points, so what it finds is no proof.
        Analysis { depth, nodes: search.watch.nodes, ..Analysis::new(Some(point_of(search.best)), score) }
    }
}

/// The score and depth of the last finished iteration.
fn deepen(search: &mut Search, deepest: u32) -> (i32, u32) {
    let (mut score, mut reached, mut decided) = (search.evaluate(), 0, 0);
    let only_move = search.choose_at_a_glance() == 1 && search.watch.is_timed();
    for depth in 1..=deepest {
        let mut reach = if depth < 5 || is_decided(score) { 2 * WIN } else { 2 * POINT };
        let (mut alpha, mut beta) = ((score - reach).max(-WIN), (score + reach).min(WIN));
        loop {
            let found = search.node(depth as i32 * PLY, alpha, beta, 0, false);
            if search.watch.stopped {
                return (score, reached);
            }
            reach *= 2;
            match found {
                _ if found <= alpha && alpha > -WIN => alpha = (found - reach).max(-WIN),
                _ if found >= beta && beta < WIN => beta = (found + reach).min(WIN),
                _ => break (score, reached) = (found, depth),
            }
        }
        // A few more iterations may find a quicker win or a longer defence.
        decided = if is_decided(score) { decided + 1 } else { 0 };
        if decided > 3 || (only_move && depth >= 4) || search.watch.is_late() {
            break;
        }
    }
    (score, reached)
}

impl Searcher<Gomoku> for GomokuSearcher {
    fn search(&mut self, position: &Position, limits: &Limits) -> Analysis<Point> {
        analyse(self.game, self.evaluator.clone(), position, limits, || self.think(position, limits))
    }

    fn forget(&mut self) {
        self.table.forget();
        self.memory = Memory::new();
    }
}
