//! From a sweep's figures to its verdict. Games decide, and errors decide among those that the games leave.

use super::{Gap, Row};

/// What to do after a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    /// The games have not decided.
    PlayOn,
    /// They have, for this row.
    Use(usize),
}

pub(super) struct Verdict {
    pub(super) text: String,
    pub(super) best: Option<usize>,
    pub(super) next: Next,
}

pub(super) struct Evidence<'a> {
    pub(super) rows: &'a [Row],
    /// One row's error less another's.
    pub(super) gap: &'a dyn Fn(usize, usize) -> Option<Gap>,
    /// How the games were limited, such as "at equal time".
    pub(super) terms: &'a str,
    /// The decimals of an error.
    pub(super) places: usize,
}

/// Whether one row's Elo is above another's by more than their intervals allow.
fn is_stronger(one: &Row, other: &Row) -> Option<bool> {
    let lead = one.elo? - other.elo?;
    let margin = (one.elo? - one.elo_low?).hypot(other.elo_high? - other.elo?);
    Some(lead > margin)
}

impl Evidence<'_> {
    fn is_more_accurate(&self, one: usize, other: usize) -> bool {
        (self.gap)(other, one).is_some_and(Gap::is_positive)
    }

    /// The first of the rows with the least figure.
    fn least(&self, among: &[usize], figure: impl Fn(&Row) -> Option<f64>) -> usize {
        let of = |index: usize| figure(&self.rows[index]).unwrap_or(0.0);
        let least = among.iter().min_by(|&&a, &&b| of(a).total_cmp(&of(b)));
        *least.expect("there is a row to choose")
    }

    fn names(&self, indices: &[usize]) -> String {
        let names: Vec<&str> = indices.iter().map(|&own| &*self.rows[own].name).collect();
        match &names[..] {
            [earlier @ .., last] if !earlier.is_empty() => {
                format!("{} and {last}", earlier.join(", "))
            }
            _ => names.concat(),
        }
    }

    pub(super) fn verdict(&self) -> Verdict {
        let mut verdict = self.choice();
        for sentence in self.on_data(verdict.best.unwrap_or(0)) {
            verdict.text += &format!(" {sentence}");
        }
        verdict
    }

    fn choice(&self) -> Verdict {
        let rows = self.rows;
        let terms = self.terms;
        let all: Vec<usize> = (0..rows.len()).collect();
        let top = self.least(&all, |row| Some(-row.elo?));
        let (weaker, contenders): (Vec<usize>, Vec<usize>) = all.iter().partition(|&&own| {
            rows.iter()
                .any(|row| is_stronger(row, &rows[own]) == Some(true))
        });
        if contenders == [top] {
            return Verdict {
                text: format!("Use {}: it is the strongest {terms}.", rows[top].name),
                best: Some(top),
                next: Next::Use(top),
            };
        }
        let best = self.least(&contenders, |row| row.error);
        let (coarser, level): (Vec<usize>, Vec<usize>) = contenders
            .iter()
            .filter(|&&own| own != best)
            .partition(|&&own| self.is_more_accurate(best, own));
        let has_games = rows[0].elo.is_some();
        if weaker.is_empty() && coarser.is_empty() {
            // A model that is smaller for having had fewer games is no saving.
            let most = rows.iter().map(|row| row.share).fold(0.0, f64::max);
            let bytes = |row: &Row| {
                if row.share == most {
                    row.bytes as f64
                } else {
                    f64::INFINITY
                }
            };
            let smallest = self.least(&all, |row| Some(bytes(row)));
            let by = match (rows[0].error.is_some(), has_games) {
                (true, true) => "by their errors or by these games",
                (true, false) => "by their errors",
                (false, true) => "by these games",
                (false, false) => "with no errors and no games",
            };
            return Verdict {
                text: format!(
                    "The variants cannot be told apart {by}. Keep the smallest, {}, or play more games.",
                    rows[smallest].name
                ),
                best: None,
                next: Next::PlayOn,
            };
        }
        let mut sentences = vec![format!("{} is the best guess.", rows[best].name)];
        if !coarser.is_empty() {
            let games = if has_games {
                format!("the games do not show that it is stronger {terms}")
            } else {
                "only games can show whether it is stronger".to_string()
            };
            let names = self.names(&coarser);
            sentences.push(format!("It is more accurate than {names}, but {games}."));
        }
        if !level.is_empty() {
            sentences.push(format!("It cannot be told from {}.", self.names(&level)));
        }
        if !weaker.is_empty() {
            sentences.push(format!(
                "The games {terms} rule out {}.",
                self.names(&weaker)
            ));
        }
        Verdict {
            text: sentences.join(" "),
            best: Some(best),
            next: Next::PlayOn,
        }
    }

    /// What the last step of a row's learning curve says of more games, and how that compares with the other settings.
    fn on_data(&self, chosen: usize) -> Vec<String> {
        let rows = self.rows;
        let places = self.places;
        let mut curve: Vec<usize> = (0..rows.len())
            .filter(|&own| rows[own].curve() == rows[chosen].curve())
            .collect();
        curve.sort_by(|&a, &b| rows[a].share.total_cmp(&rows[b].share));
        curve.dedup_by_key(|own| rows[*own].share);
        let [.., fewer, more] = curve[..] else {
            return Vec::new();
        };
        let Some(gain) = (self.gap)(fewer, more) else {
            return Vec::new();
        };
        let [from, to] = [fewer, more].map(|own| (1e4 * rows[own].share).round() / 100.0);
        let step = format!("Going from {from}% to {to}% of the games");
        let mut sentences = vec![if gain.is_positive() {
            format!(
                "{step} lowers the error by {:.places$}, so more games will help.",
                gain.mean
            )
        } else {
            format!(
                "{step} does not lower the error measurably, so nothing shows that more games would help."
            )
        }];
        let peers: Vec<usize> = (0..rows.len())
            .filter(|&own| rows[own].share == rows[more].share)
            .collect();
        let finest = self.least(&peers, |row| row.error);
        let coarsest = self.least(&peers, |row| Some(-row.error?));
        if let Some(range) = (self.gap)(coarsest, finest).filter(|_| peers.len() > 1) {
            sentences.push(if range.is_positive() {
                format!(
                    "With {to}%, {} in place of {} lowers it by {:.places$}.",
                    rows[finest].curve(),
                    rows[coarsest].curve(),
                    range.mean
                )
            } else {
                format!("With {to}%, the other settings do not change it measurably.")
            });
        }
        sentences
    }
}
