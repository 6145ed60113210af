//! The verdict of `accuracy`.

use crate::text::decimal;
use evalsmith_trainer::Interval;

/// What players are compared by. Less is better in both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    /// The mean error of their scores.
    Error,
    /// What their moves lose, on average.
    Loss,
}

/// A player's figure.
pub(crate) struct Measured<'a> {
    pub(crate) name: &'a str,
    pub(crate) figure: Interval,
    /// Its figure less that of the best player, position by position.
    pub(crate) behind_best: Option<Interval>,
}

/// Who is best. `ranked` goes from the best down, and the figures are in `unit`, to so many places.
pub(crate) fn of_accuracy(
    ranked: &[Measured],
    measure: Measure,
    unit: &str,
    places: usize,
) -> String {
    let figure = |player: &Measured| {
        let mean = decimal(Some(player.figure.mean), places);
        match player.figure.margin {
            Some(margin) => format!("{mean} ± {margin:.places$}"),
            None => mean,
        }
    };
    let (title, verb, each) = match measure {
        Measure::Error => ("is the most accurate", "is off by", "on average"),
        Measure::Loss => ("chooses the best moves", "loses", "a move"),
    };
    let [best, others @ ..] = ranked else {
        return "No player could be measured on these positions.".to_string();
    };
    let name = best.name;
    let own = format!("{name} {verb} {} {each}", figure(best));
    let is_behind = |player: &&Measured| {
        let gap = player.behind_best;
        gap.is_some_and(|gap| gap.margin.is_some_and(|margin| gap.mean > margin))
    };
    let both = |other: &Measured| format!("{own}, and {} {}, in {unit}", other.name, figure(other));
    match (
        others.first(),
        others.iter().find(|player| !is_behind(player)),
    ) {
        (None, _) => format!("{own}, in {unit}."),
        (Some(next), None) => format!("{name} {title}: {}.", both(next).replacen(name, "it", 1)),
        (_, Some(rival)) => format!(
            "These positions do not tell {name} and {} apart: {}.",
            rival.name,
            both(rival)
        ),
    }
}
