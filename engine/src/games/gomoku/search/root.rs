//! The iterations, in aspiration windows.

use super::node::{PLY, Search, WIN, is_decided};
use crate::games::gomoku::Point;
use crate::games::gomoku::board::point_of;
use crate::games::gomoku::evaluator::POINT;
use crate::search::deepening::{Iteration, Outcome, Root, RootMove, deepen};
use crate::search::progress::Progress;
use crate::{Analysis, Limits, Scale, Variation};

struct GomokuRoot<'a> {
    search: Search<'a>,
    max_depth: u32,
    /// The iterations in a row that have seen the end of the game.
    decided: u32,
    /// The threat search's forced win, or nothing.
    win: &'a [usize],
}

/// A forced win as the best move.
pub(super) fn won(win: &[usize]) -> Variation<Point> {
    let pv: Vec<Point> = win.iter().copied().map(point_of).collect();
    Variation {
        played: pv[0],
        score: Scale::DECIDED as f32,
        exact: true,
        pv,
    }
}

/// Searches up to `max_depth` plies. If there is a forced `win`, it ranks first, and the others are searched.
pub(super) fn think(
    mut search: Search,
    max_depth: u32,
    win: &[usize],
    limits: &Limits,
    progress: &mut Progress<Point>,
) -> Analysis<Point> {
    let score = search.evaluate();
    let choices = search.choices();
    let is_forced = choices.len() == 1 && limits.is_hurried();
    let proven = win.first().map(|&played| RootMove {
        played,
        score: WIN,
        exact: true,
    });
    let others = choices.into_iter().filter(|cell| win.first() != Some(cell));
    let unsearched = proven.into_iter().chain(others.map(|played| RootMove {
        played,
        score,
        exact: false,
    }));
    let first = Iteration {
        depth: 0,
        moves: unsearched.take(limits.root_moves()).collect(),
    };
    let max_depth = if is_forced {
        max_depth.min(4)
    } else {
        max_depth
    };
    deepen(
        &mut GomokuRoot {
            search,
            max_depth,
            decided: 0,
            win,
        },
        first,
        limits,
        progress,
    )
}

/// Searches the same position for the sake of the table alone (Lazy SMP), until it is stopped. Returns its nodes.
pub(super) fn help(mut search: Search, number: usize, max_depth: u32) -> u64 {
    let mut guess = RootMove {
        played: search.choices()[0],
        score: search.evaluate(),
        exact: false,
    };
    let mut root = GomokuRoot {
        search,
        max_depth,
        decided: 0,
        win: &[],
    };
    // Helpers skip different depths, so that they are not all at the same nodes.
    for depth in
        (1..=max_depth + 1).filter(|&depth| depth as usize % (2 + number / 2) != number % 2)
    {
        match root.search_root(depth, guess, &[]) {
            Outcome::Finished(found) => guess = found,
            Outcome::Stopped(_) => break,
        }
    }
    root.nodes()
}

impl<'a> Root<usize, Point> for GomokuRoot<'a> {
    fn next_depth(&mut self, last: &Iteration<usize>) -> Option<u32> {
        // A few more iterations may find a quicker win or a longer defence.
        self.decided = if last.moves.iter().all(|known| is_decided(known.score)) {
            self.decided + 1
        } else {
            0
        };
        (self.decided <= 3 && last.depth < self.max_depth).then_some(last.depth + 1)
    }

    fn search_root(
        &mut self,
        depth: u32,
        guess: RootMove<usize>,
        ranked: &[RootMove<usize>],
    ) -> Outcome<usize> {
        if guess.exact {
            return Outcome::Finished(guess);
        }
        let search = &mut self.search;
        search.best = guess.played;
        search.excluded = ranked.iter().map(|known| known.played).collect();
        let mut reach = if depth < 5 || is_decided(guess.score) {
            2 * WIN
        } else {
            POINT
        };
        let mut alpha = (guess.score - reach).max(-WIN);
        let mut beta = (guess.score + reach).min(WIN);
        loop {
            let score = search.node(depth as i32 * PLY, alpha, beta, 0, false);
            reach *= 2;
            match score {
                _ if search.counter.stopped => return Outcome::Stopped(search.best),
                _ if score <= alpha && alpha > -WIN => alpha = (score - reach).max(-WIN),
                _ if score >= beta && beta < WIN => beta = (score + reach).min(WIN),
                // Alpha-beta leaves out far points, so what it finds is no proof.
                _ => {
                    return Outcome::Finished(RootMove {
                        played: search.best,
                        score,
                        exact: false,
                    });
                }
            }
        }
    }

    fn variation(
        &mut self,
        RootMove {
            played,
            score,
            exact,
        }: RootMove<usize>,
        depth: u32,
    ) -> Variation<Point> {
        if exact {
            return won(self.win);
        }
        let score = if is_decided(score) {
            (score.signum() * Scale::DECIDED) as f32
        } else {
            score as f32 / POINT as f32
        };
        let pv = self
            .search
            .principal_variation(played, depth)
            .into_iter()
            .map(point_of)
            .collect();
        Variation {
            played: point_of(played),
            score,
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
