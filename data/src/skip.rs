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

    /// Whether the record is damaged, and not merely of no use.
    pub(crate) fn is_damage(self) -> bool {
        !matches!(self, Cause::OtherSize | Cause::OtherVariant | Cause::Abandoned)
    }

    pub(crate) fn because(self, message: impl ToString) -> Skip {
        Skip { cause: self, error: Error::new(message.to_string()) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Skip {
    pub(crate) cause: Cause,
    pub(crate) error: Error,
}

impl From<Error> for Skip {
    fn from(error: Error) -> Skip {
        Skip { cause: Cause::Malformed, error }
    }
}

/// The start of a user's text, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(20).collect::<String>())
}
