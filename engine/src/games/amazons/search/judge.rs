//! The evaluation as the searches call it, and the moves that their tree is made of.

use crate::eval::network::Policy;
use crate::games::amazons::Amazons;
use crate::games::amazons::Move;
use crate::games::amazons::board::{Board, Steps};
use crate::games::amazons::evaluator::{Asked, Scored, Unpacked};
use crate::search::time::NodeCounter;
use crate::search::tree::Expansion;

/// Evaluates boards of one size, and counts that as the search's nodes.
pub(super) struct Judge<'a, S> {
    model: &'a Unpacked,
    pub(super) counter: NodeCounter,
    /// The board that the policy was last asked about, with the head's view of it. Slides and arrows share that.
    viewed: Option<(Board<S>, Option<Policy<'a>>)>,
    logits: Vec<(Steps, i32)>,
}

impl<'a, S: Scored> Judge<'a, S> {
    pub(super) fn new(model: &'a Unpacked, counter: NodeCounter) -> Judge<'a, S> {
        Judge {
            model,
            counter,
            viewed: None,
            logits: Vec::new(),
        }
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

pub(super) fn code_of([from, to, arrow]: Steps) -> u32 {
    u32::from_le_bytes([from, to, arrow, 0])
}

pub(super) fn steps_of(code: u32) -> Steps {
    let [from, to, arrow, _] = code.to_le_bytes();
    [from, to, arrow]
}

/// A slide and its arrow are separate steps of the tree. A slide is first judged with its arrow on the square that
/// it left.
impl<'a, S: Scored> Expansion for Judge<'a, S> {
    type Board = Board<S>;
    type Move = Move;

    const KEPT: &'static [usize] = &[24, 12];

    #[inline]
    fn has_policy(&self) -> bool {
        self.model.has_policy()
    }

    fn rank<F: FnMut(u32, i32)>(&mut self, board: &Board<S>, begun: Option<u32>, mut visit: F) {
        let board = *board;
        let begun = begun.map(steps_of);
        if self.has_policy() {
            if self.viewed.as_ref().is_none_or(|viewed| viewed.0 != board) {
                self.viewed = Some((board, S::head(self.model, board)));
            }
            let head = self.viewed.as_ref().and_then(|viewed| viewed.1.as_ref());
            S::logits(self.model, Asked { board, begun, head }, &mut self.logits);
            return self
                .logits
                .iter()
                .for_each(|&(steps, logit)| visit(code_of(steps), logit));
        }
        let judge = |steps: Steps| visit(code_of(steps), self.after(board, steps));
        match begun {
            None => board
                .slides()
                .map(|(from, to)| [from, to, from])
                .for_each(judge),
            Some([from, to, _]) => board
                .targets(from, to)
                .each()
                .map(|arrow| [from, to, arrow])
                .for_each(judge),
        }
    }

    #[inline]
    fn judge(&mut self, board: &Board<S>, step: u32) -> i32 {
        self.after(*board, steps_of(step))
    }

    #[inline]
    fn play(&self, board: &Board<S>, step: u32) -> Board<S> {
        board.after(steps_of(step))
    }

    #[inline]
    fn is_over(&self, board: &Board<S>) -> bool {
        !board.can_move()
    }

    fn to_move(&self, step: u32) -> Move {
        self.game().move_of(steps_of(step))
    }

    #[inline]
    fn counter(&mut self) -> &mut NodeCounter {
        &mut self.counter
    }
}
