//! Alpha-beta for any game.

mod node;
mod ordering;
mod ranking;
mod root;
mod settings;

use self::node::Search;
use self::ordering::History;
use self::settings::Settings;
use super::cache::EvaluationCache;
use super::generic::Scoring;
use super::progress::{Progress, analyse};
use super::transposition::TranspositionTable;
use crate::{Analysis, Error, Game, Limits, Parameter, SearchOptions, Searcher};

/// Principal variation search for any game, with iterative deepening, aspiration windows, a transposition table, the
/// history heuristic, countermoves, late move reductions and pruning, futility pruning and singular extensions. It orders moves by the
/// policy where the game has [their rows](crate::Features::rows_of_moves), and otherwise by their values and by killer
/// moves. It uses one thread, and what it marks exact is proven.
///
/// A game names it as its [`Game::Searcher`], returns `AlphaBeta::new(self, evaluator, options)` from
/// [`Game::searcher`], and [`SearchAbilities::GENERIC`](crate::SearchAbilities::GENERIC) from
/// [`Game::search_abilities`].
pub struct AlphaBeta<G: Game> {
    scoring: Scoring<G>,
    settings: Settings,
    table: TranspositionTable,
    history: History<G::Move>,
    values: EvaluationCache,
}

impl<G: Game> AlphaBeta<G> {
    /// What steers the search. Users can set and tune those that [`Game::parameters`] lists, with any default.
    /// The manual's page on the search describes each.
    pub const PARAMETERS: &'static [Parameter] = &settings::PARAMETERS;

    /// A searcher with its own memory.
    pub fn new(
        game: &G,
        evaluator: &G::Evaluator,
        options: &SearchOptions,
    ) -> Result<AlphaBeta<G>, Error> {
        let scoring = Scoring::new(game, evaluator);
        let values = scoring.settings(Self::PARAMETERS, options)?;
        Ok(AlphaBeta {
            settings: Settings::new(&values, scoring.point),
            scoring,
            table: TranspositionTable::new(options.table_megabytes)?,
            history: History::new(),
            values: EvaluationCache::new(),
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
            &mut self.values,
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
        self.values = EvaluationCache::new();
    }
}
