//! The evaluation as the searches call it, and the moves that their tree is made of.

use crate::games::amazons::Amazons;
use crate::games::amazons::Move;
use crate::games::amazons::board::{Board, Steps};
use crate::games::amazons::evaluator::{Scored, Unpacked};
use crate::search::time::NodeCounter;
use crate::search::tree::Expansion;
use std::marker::PhantomData;

/// Evaluates boards of one size, and counts that as the search's nodes.
pub(super) struct Judge<'a, S> {
    model: &'a Unpacked,
    pub(super) counter: NodeCounter,
    size: PhantomData<S>,
}

impl<'a, S: Scored> Judge<'a, S> {
    pub(super) fn new(model: &'a Unpacked, counter: NodeCounter) -> Judge<'a, S> {
        Judge { model, counter, size: PhantomData }
    }

    pub(super) fn game(&self) -> Amazons {
        self.model.features.game
    }

    /// The static value of a move, for the side that makes it.
    #[inline]
    pub(super) fn after(&mut self, board: Board<S>, steps: Steps) -> i32 {
        self.counter.count();
        -S::score(self.model, board.after(steps))
    }
}

/// A slide and its arrow are separate steps of the tree. A slide is first judged with its arrow on the square that
/// it left.
impl<'a, S: Scored> Expansion for Judge<'a, S> {
    type Board = Board<S>;
    type Step = Steps;
    type Move = Move;

    const KEPT: &'static [usize] = &[24, 12];

    fn judge<F: FnMut(Steps, i32)>(&mut self, board: &Board<S>, begun: Option<Steps>, mut visit: F) {
        let board = *board;
        let judge = |steps: Steps| visit(steps, self.after(board, steps));
        match begun {
            None => board.slides().map(|(from, to)| [from, to, from]).for_each(judge),
            Some([from, to, _]) => board.targets(from, to).each().map(|arrow| [from, to, arrow]).for_each(judge),
        }
    }

    #[inline]
    fn tie_break(&self, [from, to, arrow]: Steps) -> u32 {
        u32::from_le_bytes([from, to, arrow, 0])
    }

    #[inline]
    fn play(&self, board: &Board<S>, steps: Steps) -> Board<S> {
        board.after(steps)
    }

    #[inline]
    fn is_over(&self, board: &Board<S>) -> bool {
        !board.can_move()
    }

    fn to_move(&self, steps: Steps) -> Move {
        self.game().move_of(steps)
    }

    #[inline]
    fn counter(&mut self) -> &mut NodeCounter {
        &mut self.counter
    }
}
