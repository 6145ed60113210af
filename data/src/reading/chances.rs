//! Files whose scores are chances of winning, which must not pass for the game's own scores.

use crate::records::{Cause, LabelKind};
use crate::replay::{Entry, Parsed, Rules};
use evalsmith_engine::Scale;

/// A lead of this share of the best margin is about one logit: four discs in Reversi.
const MARGIN_PER_LOGIT: f32 = 4.0 / 64.0;
/// A sure win tells no margin, so it is read as this chance.
const SUREST: f32 = 0.99;
/// So many records decide, however long the file.
const SAMPLE: usize = 5000;
/// Fewer scores than this may all be small by accident.
const LEAST_SCORES: usize = 8;
/// Scores with a fraction tell sooner.
const LEAST_FRACTIONS: usize = 3;
/// Before this ply, positions that are all within a point of even may be a list of balanced openings.
const OPENING: usize = 16;

/// How a file writes a chance of winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chances {
    /// From 0 to 1.
    Plain,
    /// From -1 to 1.
    Signed,
}

impl Chances {
    pub(super) const ALL: [Chances; 2] = [Chances::Plain, Chances::Signed];

    /// The `--format` that reads them, in a file of any layout.
    pub(super) fn format(self) -> &'static str {
        match self {
            Chances::Plain => "chances",
            Chances::Signed => "signed-chances",
        }
    }

    fn loss(self) -> f32 {
        match self {
            Chances::Plain => 0.0,
            Chances::Signed => -1.0,
        }
    }

    /// Why a file is refused. `format` is the one that it was read in.
    pub(super) fn refusal(self, rules: &Rules, format: &str) -> String {
        let unit = match rules.scale {
            Scale::Margin => "margins",
            Scale::Odds => "points",
        };
        format!(
            "every score lies from {} to 1, so they seem to be chances of winning and not {unit}; \
             --format {} converts them, and --format {format} takes them as they are",
            self.loss(),
            self.format()
        )
    }

    /// Turns an entry's chances into the game's scores.
    pub(super) fn convert(self, rules: &Rules, mut entry: Entry) -> Parsed {
        if entry.is_in_game_units {
            return Ok(entry);
        }
        let loss = self.loss();
        // Scores of moves count as exact, which a chance is not.
        entry.move_scores.clear();
        for label in entry.labels.iter_mut().flatten() {
            if !(loss..=1.0).contains(&label.score) {
                let found = label.score;
                return Err(Cause::Malformed
                    .because(format!("expected a chance from {loss} to 1, found {found}")));
            }
            let chance = (label.score - loss) / (1.0 - loss);
            label.kind = label.kind.min(LabelKind::Search);
            label.score = match rules.scale {
                Scale::Odds => Scale::Odds.score(chance),
                Scale::Margin => {
                    let chance = chance.clamp(1.0 - SUREST, SUREST);
                    MARGIN_PER_LOGIT * rules.max_score as f32 * (chance / (1.0 - chance)).ln()
                }
            };
        }
        Ok(entry)
    }
}

/// Holds a file's records back for as long as all their scores could be chances.
#[derive(Default)]
pub(super) struct Quarantine {
    held: Vec<Entry>,
    scores: Vec<f32>,
    latest_ply: usize,
    /// Set once the scores are known to be the game's own.
    is_lifted: bool,
}

impl Quarantine {
    /// Takes a record, unless it can be handed on after those that [`Quarantine::release`] gives.
    pub(super) fn hold(&mut self, entry: Entry) -> Option<Entry> {
        if self.is_lifted {
            return Some(entry);
        }
        if !entry.is_in_game_units {
            for (index, label) in entry.labels.iter().enumerate() {
                if let Some(label) = label {
                    self.is_lifted |= label.score.abs() > 1.0;
                    self.scores.push(label.score);
                    self.latest_ply = self.latest_ply.max(entry.line.ply(index));
                }
            }
        }
        if self.is_lifted || self.scores.is_empty() {
            return Some(entry);
        }
        self.held.push(entry);
        None
    }

    /// Whether enough is held to decide.
    pub(super) fn is_full(&self) -> bool {
        self.held.len() >= SAMPLE
    }

    /// The records that were held, or the kind of chances that their scores are.
    pub(super) fn release(&mut self) -> Result<Vec<Entry>, Chances> {
        if self.held.is_empty() {
            return Ok(Vec::new());
        }
        let held = std::mem::take(&mut self.held);
        if !self.is_lifted
            && let Some(chances) = self.chances()
        {
            return Err(chances);
        }
        self.is_lifted = true;
        Ok(held)
    }

    fn chances(&self) -> Option<Chances> {
        let scores = || self.scores.iter();
        let fractions = scores().filter(|score| score.fract() != 0.0).count();
        let are_many = self.scores.len() >= LEAST_SCORES && scores().any(|&score| score != 0.0);
        if !are_many && fractions < LEAST_FRACTIONS {
            None
        } else if scores().all(|&score| score >= 0.0) {
            Some(Chances::Plain)
        } else {
            (self.latest_ply >= OPENING).then_some(Chances::Signed)
        }
    }
}
