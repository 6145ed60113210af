//! Why a record is not used.

use evalsmith_engine::Error;

/// The causes by which skipped records are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Malformed,
    CutOff,
    TooLong,
    IllegalMove,
    WrongScore,
    OtherSize,
    OtherVariant,
    Abandoned,
}

impl Cause {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Cause::Malformed => "malformed",
            Cause::CutOff => "cut off",
            Cause::TooLong => "too long",
            Cause::IllegalMove => "illegal move",
            Cause::WrongScore => "score differs from the moves",
            Cause::OtherSize => "other board size",
            Cause::OtherVariant => "other game or variant",
            Cause::Abandoned => "resigned, agreed or lost on time",
        }
    }

    pub(crate) fn because(self, message: impl ToString) -> Skip {
        Skip {
            cause: self,
            error: Error::new(message.to_string()),
            began_legally: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Skip {
    pub(crate) cause: Cause,
    pub(crate) error: Error,
    /// Whether its first move could be played, which tells a damaged game from one of another kind.
    pub(crate) began_legally: bool,
}

impl From<Error> for Skip {
    fn from(error: Error) -> Skip {
        Skip {
            cause: Cause::Malformed,
            error,
            began_legally: false,
        }
    }
}
