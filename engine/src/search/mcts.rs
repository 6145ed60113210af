//! Monte Carlo tree search for any game.

use super::alpha_beta::AlphaBeta;
use super::generic::Scoring;
use super::progress::{Progress, analyse};
use super::time::NodeCounter;
use super::tree::{Expansion, Selection, Squash, Tree, effort};
use crate::{Analysis, Error, Game, Limits, Parameter, SearchOptions, Searcher};

/// Monte Carlo tree search for any game: UCT with the evaluation in place of playouts, progressive widening, and a
/// solver for proven wins and losses. The tree is kept from move to move. A full one drops its least visited branches and grows on. It uses one thread.
///
/// A depth limits the effort, not the plies: a search of depth n makes about 256 * 2^n evaluations. Exact solves are
/// left to [`AlphaBeta`], which has an eighth of the memory. A game takes it up as it does that search.
pub struct Mcts<G: Game> {
    scoring: Scoring<G>,
    tree: Tree,
    /// The position at the tree's root.
    root: Option<G::Position>,
    /// The share of the game's plies from which alpha-beta takes over.
    switch: f64,
    alpha_beta: AlphaBeta<G>,
}

/// A game as the tree sees it.
struct Judge<'a, G: Game> {
    scoring: &'a Scoring<G>,
    counter: NodeCounter,
    listed: Vec<G::Move>,
}

impl<'a, G: Game> Expansion for Judge<'a, G> {
    type Board = G::Position;
    type Move = G::Move;

    const KEPT: &'static [usize] = &[32];

    fn has_policy(&self) -> bool {
        false
    }

    fn rank<F: FnMut(u32, i32)>(
        &mut self,
        position: &G::Position,
        _begun: Option<u32>,
        mut visit: F,
    ) {
        self.listed.clear();
        self.scoring.game.search_moves(position, &mut self.listed);
        for index in 0..self.listed.len() {
            let code = self.scoring.game.move_code(self.listed[index]);
            visit(code, self.judge(position, code));
        }
    }

    fn judge(&mut self, position: &G::Position, code: u32) -> i32 {
        self.counter.count();
        -self.scoring.evaluate(&self.play(position, code))
    }

    fn play(&self, position: &G::Position, code: u32) -> G::Position {
        self.scoring.play(position, self.to_move(code))
    }

    fn is_over(&self, position: &G::Position) -> bool {
        self.scoring.game.result(position).is_some()
    }

    fn to_move(&self, code: u32) -> G::Move {
        self.scoring
            .game
            .move_from_code(code)
            .expect("`move_from_code` undoes `move_code`")
    }

    fn counter(&mut self) -> &mut NodeCounter {
        &mut self.counter
    }
}

impl<G: Game> Mcts<G> {
    /// What steers the search. Users can set and tune those that [`Game::parameters`] lists, with any default.
    ///
    /// `exploration` is the UCT constant. `widening` is the children in play, times the square root of the visits.
    /// `minimax` is the share of a node's worth that is its minimax value; the rest is its mean. `switch` is the share
    /// of the game's plies from which alpha-beta takes over.
    pub const PARAMETERS: &'static [Parameter] = &[
        Parameter::new("exploration", 0.1, 0.0, 10.0),
        Parameter::new("widening", 1.0, 0.05, 100.0),
        Parameter::new("minimax", 0.5, 0.0, 1.0),
        Parameter::new("switch", 1.0, 0.0, 1.0),
    ];

    /// A searcher with its own memory.
    pub fn new(
        game: &G,
        evaluator: &G::Evaluator,
        options: &SearchOptions,
    ) -> Result<Mcts<G>, Error> {
        let scoring = Scoring::new(game, evaluator);
        let values = scoring.settings(Self::PARAMETERS, options)?;
        let selection = Selection {
            exploration: values.get("exploration") as f32,
            widening: values.get("widening") as f32,
            minimax: values.get("minimax") as f32,
            judged: [0.0; 2],
            prior: [0.0; 2],
            progressive_bias: 0.0,
        };
        let table_megabytes = options.table_megabytes / 8;
        Ok(Mcts {
            tree: Tree::new(
                options.table_megabytes - table_megabytes,
                selection,
                Squash::new(scoring.won, scoring.point),
            )?,
            root: None,
            switch: values.get("switch"),
            alpha_beta: AlphaBeta::new(
                game,
                evaluator,
                &SearchOptions {
                    table_megabytes,
                    ..options.clone()
                },
            )?,
            scoring,
        })
    }

    fn think(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: &mut Progress<G::Move>,
    ) -> Analysis<G::Move> {
        let scoring = &self.scoring;
        if scoring.is_solved(position, limits) {
            return self.alpha_beta.think(position, limits, progress);
        }
        let nodes = limits
            .depth
            .map(effort)
            .into_iter()
            .chain(limits.nodes)
            .min();
        let limits = &Limits {
            depth: None,
            nodes,
            ..limits.clone()
        };
        if scoring.game.ply(position) as f64 >= self.switch * scoring.game.max_ply() as f64 {
            return self.alpha_beta.think(position, limits, progress);
        }
        let mut judge = Judge {
            scoring,
            counter: scoring.counter(position, limits),
            listed: Vec::new(),
        };
        let last = self.root.replace(*position);
        self.tree.grow(
            (position, last.as_ref()),
            (&mut judge, &mut []),
            limits,
            progress,
        )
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

impl<G: Game> Searcher<G> for Mcts<G> {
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
        self.root = None;
        self.alpha_beta.forget();
    }
}
