//! Alpha-beta for any game.

mod node;
mod ordering;
mod root;

use self::node::{Search, Settings};
use self::ordering::History;
use super::generic::Scoring;
use super::progress::{Progress, analyse};
use super::transposition::TranspositionTable;
use crate::{Analysis, Error, Game, Limits, Parameter, SearchOptions, Searcher};

/// Principal variation search for any game, with iterative deepening, a transposition table, killer moves, the history
/// heuristic, late move reductions and futility pruning. It uses one thread, and what it marks exact is proven.
///
/// A game names it as its [`Game::Searcher`], returns `AlphaBeta::new(self, evaluator, options)` from
/// [`Game::searcher`], and [`SearchAbilities::GENERIC`](crate::SearchAbilities::GENERIC) from
/// [`Game::search_abilities`].
pub struct AlphaBeta<G: Game> {
    scoring: Scoring<G>,
    settings: Settings,
    table: TranspositionTable,
    history: History<G::Move>,
}

impl<G: Game> AlphaBeta<G> {
    /// What steers the search. Users can set and tune those that [`Game::parameters`] lists, with any default.
    ///
    /// `reduction` is the plies less for a late move, times the logarithms of the depth and of its place.
    /// `futility` is the points a ply outside the window at which a node is not searched; 0 prunes nothing.
    pub const PARAMETERS: &'static [Parameter] = &[
        Parameter::new("reduction", 0.5, 0.0, 3.0),
        Parameter::new("futility", 0.0, 0.0, 100.0),
    ];

    /// A searcher with its own memory.
    pub fn new(
        game: &G,
        evaluator: &G::Evaluator,
        options: &SearchOptions,
    ) -> Result<AlphaBeta<G>, Error> {
        let scoring = Scoring::new(game, evaluator);
        let values = scoring.settings(Self::PARAMETERS, options)?;
        Ok(AlphaBeta {
            settings: Settings::new(
                values.get("reduction") as f32,
                (values.get("futility") as f32 * scoring.point) as i32,
            ),
            scoring,
            table: TranspositionTable::new(options.table_megabytes)?,
            history: History::new(),
        })
    }

    /// Searches a position in which the game goes on.
    pub(super) fn think(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: &mut Progress<G::Move>,
    ) -> Analysis<G::Move> {
        self.table.begin_search();
        let counter = self.scoring.counter(position, limits);
        let search = Search::new(
            &self.scoring,
            &self.settings,
            &mut self.table,
            &mut self.history,
            counter,
        );
        root::think(search, position, limits, progress)
    }

    fn analyse(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: Progress<G::Move>,
    ) -> Analysis<G::Move> {
        let Scoring {
            game, evaluator, ..
        } = self.scoring.clone();
        analyse(&game, &evaluator, position, limits, progress, |progress| {
            self.think(position, limits, progress)
        })
    }
}

impl<G: Game> Searcher<G> for AlphaBeta<G> {
    fn search(&mut self, position: &G::Position, limits: &Limits) -> Analysis<G::Move> {
        self.analyse(position, limits, Progress::silent())
    }

    fn search_with_progress(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<G::Move>),
    ) -> Analysis<G::Move> {
        self.analyse(position, limits, Progress::to(progress))
    }

    fn forget(&mut self) {
        self.table.forget();
        self.history = History::new();
    }
}
