//! The steps of a round.

/// A part of a round. Those that search can be done in shards, which the next step merges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Play,
    Gather,
    Label,
    Fit,
    Match,
    Judge,
}

impl Step {
    pub const ALL: [Step; 6] = [
        Step::Play,
        Step::Gather,
        Step::Label,
        Step::Fit,
        Step::Match,
        Step::Judge,
    ];

    pub fn name(self) -> &'static str {
        ["play", "gather", "label", "fit", "match", "judge"][self as usize]
    }

    pub fn is_shared_out(self) -> bool {
        matches!(self, Step::Play | Step::Label | Step::Match)
    }

    /// The file whose being there shows that the step is done.
    pub(super) fn file_name(self) -> &'static str {
        match self {
            Step::Play | Step::Gather => "games.txt.gz",
            Step::Label => "labels.txt.gz",
            Step::Fit => "model.esm",
            Step::Match | Step::Judge => "match.txt",
        }
    }
}
