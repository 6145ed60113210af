//! Playing on after a solve. The score is then known, so all that is left to find is a move that keeps it.

use super::node::Node;
use super::ordering::MoveList;
use super::worker::Worker;
use crate::games::reversi::Square;
use crate::games::reversi::board::Board;
use crate::games::reversi::kernel::Kernel;
use crate::search::deepening::RootMove;

impl<'a, K: Kernel> Worker<'a, K> {
    /// Notes the exact score of a move, for the search of the board that it leads to.
    pub(super) fn remember(&mut self, board: Board, solved: RootMove<Square>) {
        let next = self.after(board, solved.played);
        self.memory.proven = Some(if self.moves(next) == 0 {
            (next.passed(), solved.score)
        } else {
            (next, -solved.score)
        });
    }

    /// A perfect move, if the last solve led to `board` and the search is not stopped.
    pub(super) fn play_on(&mut self, board: Board) -> Option<RootMove<Square>> {
        let (_, score) = self.memory.proven.filter(|proven| proven.0 == board)?;
        let played = self.kernel.run(
            #[inline(always)]
            || self.move_reaching(board, score),
        )?;
        let solved = RootMove {
            played,
            score,
            exact: true,
        };
        self.remember(board, solved);
        Some(solved)
    }

    /// A move that reaches the board's exact `score`.
    #[inline(always)]
    fn move_reaching(&mut self, board: Board, score: i32) -> Option<Square> {
        self.enter(board);
        let node = Node {
            board,
            depth: board.empties(),
            alpha: score - 1,
            beta: score,
        };
        let table = self.shared.table;
        let in_table = table
            .probe(table.place(board))
            .and_then(|entry| entry.best());
        let stored = self.memory.solver.cache.get(board).best.or(in_table);
        let mut left = self.kernel.moves(board);
        let hash_move = left & stored.map_or(0, Square::bit);
        let mut list = MoveList::new();
        for group in [hash_move, left ^ hash_move] {
            self.rank(node, group, &mut list);
            while let Some((square, _)) = list.take_cheapest() {
                left ^= square.bit();
                // Some move has to reach it, so the last needs no search.
                let reaches = left == 0 || self.try_move(node, square, true) >= score;
                if self.halted() {
                    return None;
                }
                if reaches {
                    return Some(square);
                }
            }
        }
        None
    }
}
