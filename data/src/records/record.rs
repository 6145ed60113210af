use evalsmith_engine::{Game, Line};

/// Where a label comes from, from the least reliable to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKind {
    /// How the game went on.
    Result,
    /// An engine's estimate.
    Search,
    /// The result of perfect play.
    Exact,
}

/// The score of one position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// Where the score comes from.
    pub kind: LabelKind,
    /// The score.
    pub score: f32,
}

impl Label {
    pub(crate) fn put(self, labels: &mut Vec<Option<Label>>, index: usize) {
        if labels.len() <= index {
            labels.resize(index + 1, None);
        }
        labels[index] = Some(self);
    }
}

/// A game whose every move has been replayed, or a single position.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    /// The moves.
    pub line: Line<G>,
    /// The scores that the file gives, by position of the line. It may be shorter than the line.
    pub labels: Vec<Option<Label>>,
    /// Exact scores of moves in the first position.
    pub move_scores: Vec<(G::Move, f32)>,
    /// The moves before this ply may be random, so what followed says little about those positions.
    pub trusted_from: usize,
    /// Related games share this, and fall on one side of the split. `None` makes the game its own group.
    pub group: Option<u64>,
    /// An illegal move after the line, by which its player lost. That is no verdict on the position.
    pub forfeit: Option<G::Move>,
    /// Free text, such as who played.
    pub note: String,
    /// The names of Black and White, where the file gives them.
    pub players: [String; 2],
    /// Whether it is for validation, if its file has been split already.
    pub validation: Option<bool>,
    /// Whether its file calls its score the reference, as the tables that `accuracy` writes do.
    pub is_reference: bool,
}

impl<G: Game> Record<G> {
    /// A game with no labels, trusted from its start.
    pub fn new(line: Line<G>) -> Record<G> {
        Record {
            line,
            labels: Vec::new(),
            move_scores: Vec::new(),
            trusted_from: 0,
            group: None,
            forfeit: None,
            note: String::new(),
            players: Default::default(),
            validation: None,
            is_reference: false,
        }
    }

    /// The same record for another game type, which has the same rules.
    pub fn map<H: Game>(
        self,
        line: impl FnOnce(Line<G>) -> Line<H>,
        played: impl Fn(G::Move) -> H::Move,
    ) -> Record<H> {
        Record {
            line: line(self.line),
            labels: self.labels,
            move_scores: self
                .move_scores
                .into_iter()
                .map(|(own, score)| (played(own), score))
                .collect(),
            trusted_from: self.trusted_from,
            group: self.group,
            forfeit: self.forfeit.map(played),
            note: self.note,
            players: self.players,
            validation: self.validation,
            is_reference: self.is_reference,
        }
    }

    /// The label of the line's position number `index`.
    pub fn label(&self, index: usize) -> Option<Label> {
        self.labels.get(index).copied().flatten()
    }

    /// Gives the line's position number `index` a label.
    pub fn set_label(&mut self, index: usize, kind: LabelKind, score: f32) {
        Label { kind, score }.put(&mut self.labels, index);
    }

    /// Black's final score, if the game was played to its end or resigned.
    /// The last position of a resigned game has a label of the kind [`LabelKind::Result`].
    pub fn result(&self, game: &G) -> Option<i32> {
        let end = self.line.end();
        let last = self.line.moves().len();
        let resigned = self
            .label(last)
            .filter(|label| label.kind == LabelKind::Result && last > 0);
        let score = game
            .result(end)
            .or(resigned.map(|label| label.score as i32))?;
        Some(score * game.to_move(end).sign())
    }
}

/// What a reader finds.
#[derive(Debug)]
pub enum Event<G: Game> {
    /// A sound record.
    Record(Record<G>),
    /// Something was skipped.
    Warning(String),
}

impl<G: Game> Event<G> {
    /// The same event for another game type.
    pub fn map<H: Game>(self, record: impl FnOnce(Record<G>) -> Record<H>) -> Event<H> {
        match self {
            Event::Record(own) => Event::Record(record(own)),
            Event::Warning(warning) => Event::Warning(warning),
        }
    }
}
