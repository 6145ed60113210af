//! One type for all the games of the list, so that a command is compiled once.
//!
//! Each of `AnyGame`'s types is an enum with a variant for each game. A search or a fit goes on in the game's own
//! code, so the dispatch is paid once for each move of a game, and never in an inner loop.

use evalsmith_engine::Game;

/// A game of the list, and how its values go in and out of the enums.
/// Taking out the value of another game is a bug of ours, and panics.
pub trait Member: Game {
    fn any(&self) -> super::AnyGame;
    fn any_position(&self, position: Self::Position) -> super::AnyPosition;
    fn own_position<'a>(&self, position: &'a super::AnyPosition) -> &'a Self::Position;
    fn any_move(&self, played: Self::Move) -> super::AnyMove;
    fn own_move(&self, played: super::AnyMove) -> Self::Move;
    fn any_evaluator(&self, evaluator: Self::Evaluator) -> super::AnyEvaluator;
    fn own_evaluator<'a>(&self, evaluator: &'a super::AnyEvaluator) -> &'a Self::Evaluator;
}

macro_rules! define_any_game {
    ([$($game:ident)*]) => {
        /// A game of the list, with its size and rule.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AnyGame {
            $($game($game),)*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AnyPosition {
            $($game(<$game as evalsmith_engine::Game>::Position),)*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AnyMove {
            $($game(<$game as evalsmith_engine::Game>::Move),)*
        }

        #[derive(Clone)]
        pub enum AnyEvaluator {
            $($game($game, <$game as evalsmith_engine::Game>::Evaluator),)*
        }

        type Maker = fn(Option<usize>, Option<&str>) -> Result<AnyGame, evalsmith_engine::Error>;

        /// The facts of each game, and how to make it for a size and a rule.
        static GAMES: &[(&About, Maker)] = &[$(($game::ABOUT, |size, rule| $game::with(size, rule).map(AnyGame::$game)),)*];

        $(impl dispatch::Member for $game {
            fn any(&self) -> AnyGame {
                AnyGame::$game(*self)
            }

            fn any_position(&self, position: Self::Position) -> AnyPosition {
                AnyPosition::$game(position)
            }

            fn own_position<'a>(&self, position: &'a AnyPosition) -> &'a Self::Position {
                let AnyPosition::$game(own) = position else { unreachable!("the position is of another game") };
                own
            }

            fn any_move(&self, played: Self::Move) -> AnyMove {
                AnyMove::$game(played)
            }

            fn own_move(&self, played: AnyMove) -> Self::Move {
                let AnyMove::$game(own) = played else { unreachable!("the move is of another game") };
                own
            }

            fn any_evaluator(&self, evaluator: Self::Evaluator) -> AnyEvaluator {
                AnyEvaluator::$game(*self, evaluator)
            }

            fn own_evaluator<'a>(&self, evaluator: &'a AnyEvaluator) -> &'a Self::Evaluator {
                let AnyEvaluator::$game(_, own) = evaluator else { unreachable!("the evaluator is of another game") };
                own
            }
        })*
    };
}

macro_rules! match_game {
    ([$($game:ident)*] $kind:ident, $any:expr, $fields:tt => $body:expr) => {
        match $any {
            $($crate::games::$kind::$game $fields => $body,)*
        }
    };
}

/// Evaluates `$body` with `$game` bound to the game in `$any`, an `&AnyGame`. The body is compiled for every game.
macro_rules! dispatch {
    ($any:expr, $game:ident => $body:expr) => {
        evalsmith_data::with_games!(match_game, AnyGame, $any, ($game) => $body)
    };
}
