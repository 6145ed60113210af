//! The iterations, and the lines that they leave in the table.

use super::node::{HashMove, MAX_DEPTH, Node, Search};
use crate::search::deepening::{Iteration, Outcome, Root, RootMove, deepen};
use crate::search::progress::Progress;
use crate::search::transposition::Bound;
use crate::{Analysis, Game, Limits, Variation, mix};

/// With one move to choose from, a search on a budget goes only so deep, for the sake of a score.
const FORCED_DEPTH: u32 = 4;
/// From this depth, the score is expected near that of the last iteration.
const ASPIRATION_DEPTH: u32 = 2;

struct AnyRoot<'a, G: Game> {
    search: Search<'a, G>,
    position: &'a G::Position,
    max_depth: u32,
    /// From this depth the search goes straight to `max_depth`.
    last_step: u32,
}

pub(super) fn think<'a, G: Game>(
    mut search: Search<'a, G>,
    position: &'a G::Position,
    limits: &Limits,
    progress: &mut Progress<G::Move>,
) -> Analysis<G::Move> {
    let scoring = search.scoring;
    let mut listed = Vec::new();
    scoring.game.search_moves(position, &mut listed);
    let left = scoring.plies_left(position).min(MAX_DEPTH);
    // The static values of the moves are the first iteration, unless a pass is among them, which uses no depth.
    let first_depth = u32::from(
        !listed
            .iter()
            .any(|&played| Some(played) == scoring.game.pass()),
    );
    let hash = scoring.game.hash(position);
    // Where positions can repeat, keeping to one proof is what brings the win nearer.
    let winning = search
        .table
        .probe(hash)
        .filter(|entry| i32::from(entry.score) == scoring.won)
        .and_then(|entry| scoring.game.move_from_code(entry.best));
    let mut judge = |&played: &G::Move| {
        let score = if Some(played) == winning {
            scoring.won
        } else {
            -search.evaluate(&scoring.play(position, played))
        };
        RootMove {
            played,
            score,
            exact: score.abs() == scoring.won || first_depth == left,
        }
    };
    let mut moves: Vec<_> = listed.iter().map(&mut judge).collect();
    // Ties go by lot, so that a model that knows nothing plays all over the board, and its games teach something.
    moves.sort_by_cached_key(|known| {
        (
            -known.score,
            mix(hash, scoring.game.move_code(known.played).into()),
        )
    });
    moves.truncate(limits.root_moves());

    let is_solved = scoring.is_solved(position, limits);
    let max_depth = match limits.depth {
        _ if is_solved => left,
        _ if listed.len() == 1 && limits.is_hurried() => left.min(FORCED_DEPTH),
        depth => depth.unwrap_or(left).clamp(1, left),
    };
    // Before a solve, shallow iterations only serve to order the moves.
    let last_step = if is_solved && !limits.is_budgeted() {
        (left / 3).max(1)
    } else {
        max_depth
    };
    deepen(
        &mut AnyRoot {
            search,
            position,
            max_depth,
            last_step,
        },
        Iteration {
            depth: first_depth,
            moves,
        },
        limits,
        progress,
    )
}

impl<'a, G: Game> Root<G::Move, G::Move> for AnyRoot<'a, G> {
    fn next_depth(&mut self, last: &Iteration<G::Move>) -> Option<u32> {
        let next = if last.depth >= self.last_step {
            self.max_depth
        } else {
            last.depth + 1
        };
        (last.depth < self.max_depth).then_some(next)
    }

    fn search_root(
        &mut self,
        depth: u32,
        guess: RootMove<G::Move>,
        ranked: &[RootMove<G::Move>],
    ) -> Outcome<G::Move> {
        let search = &mut self.search;
        let position = self.position;
        let won = search.scoring.won;
        search.excluded = ranked.iter().map(|known| known.played).collect();
        search.root_depth = depth;
        let aspires = search.settings.aspiration > 0 && depth >= ASPIRATION_DEPTH && !guess.exact;
        let mut margin = if aspires {
            search.settings.aspiration
        } else {
            2 * won
        };
        let mut alpha = (guess.score - margin).max(-won);
        let mut beta = (guess.score + margin).min(won);
        // If all moves lose, the guess stays: it took the deepest search to refute.
        let mut played = guess.played;
        let score = loop {
            let node = Node {
                position,
                depth,
                ply: 0,
                last_move: u32::MAX,
                alpha,
                beta,
            };
            let best = search.try_moves(node, HashMove::First(played, 0));
            played = best.played.unwrap_or(played);
            if search.counter.stopped {
                return Outcome::Stopped(played);
            }
            margin *= 2;
            if best.score <= alpha && best.score > -won {
                alpha = (best.score - margin).max(-won);
            } else if best.score >= beta && best.score < won {
                beta = (best.score + margin).min(won);
            } else {
                break best.score;
            }
        };
        if score == won && ranked.is_empty() {
            let hash = search.scoring.game.hash(position);
            search.store(hash, Some(played), score, depth, Bound::Exact);
        }
        let exact = score.abs() == won || depth == search.scoring.plies_left(position);
        Outcome::Finished(RootMove {
            played,
            score,
            exact,
        })
    }

    fn variation(
        &mut self,
        RootMove {
            played,
            score,
            exact,
        }: RootMove<G::Move>,
        depth: u32,
    ) -> Variation<G::Move> {
        let Search {
            scoring, ref table, ..
        } = self.search;
        let game = &scoring.game;
        let mut pv = vec![played];
        let mut position = scoring.play(self.position, played);
        let uses_depth = |played: G::Move| u32::from(Some(played) != game.pass());
        let mut length = uses_depth(played);
        let most = if exact { MAX_DEPTH } else { depth };
        while length < most {
            let entry = table
                .probe(game.hash(&position))
                .filter(|entry| entry.bound != Bound::Upper);
            // In a position that is proven to be lost, one move is as good as another.
            let any_move = || game.legal_moves(&position).first().copied();
            let expected =
                entry.and_then(|entry| game.move_from_code(entry.best).or_else(any_move));
            let Some((played, next)) =
                expected.and_then(|played| Some((played, game.play(&position, played)?)))
            else {
                break;
            };
            pv.push(played);
            length += uses_depth(played);
            position = next;
        }
        Variation {
            played,
            score: score as f32 / scoring.point,
            exact,
            pv,
        }
    }

    fn is_late(&self) -> bool {
        self.search.counter.is_late()
    }

    fn nodes(&self) -> u64 {
        self.search.counter.nodes
    }
}
