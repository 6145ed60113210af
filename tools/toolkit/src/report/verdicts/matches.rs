//! The verdicts of `match` and `tune`.

use super::Finding;
use crate::text::signed;
use evalsmith_arena::{MatchResult, Verdict};

/// What a match's interval shows of its first engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gain {
    Stronger,
    Weaker,
    Unknown,
}

impl Gain {
    pub(crate) fn of(result: &MatchResult) -> Gain {
        match () {
            () if result.elo_low > 0.0 => Gain::Stronger,
            () if result.elo_high < 0.0 => Gain::Weaker,
            () => Gain::Unknown,
        }
    }
}

fn forfeits(result: &MatchResult) -> &'static str {
    if result.faults > 0 {
        ", counting forfeits"
    } else {
        ""
    }
}

/// The size of a lead that has been shown. Of a clean sweep only the least is known.
fn margin(result: &MatchResult) -> String {
    let is_sweep = result.wins == result.games || result.losses == result.games;
    let size = if is_sweep {
        format!(
            "at least {:.0}",
            result.elo_low.abs().min(result.elo_high.abs())
        )
    } else {
        format!("about {:.0}", result.elo.abs())
    };
    format!("by {size} Elo{}", forfeits(result))
}

/// Who is stronger. A match that was run as a test is judged by that.
pub fn of_match(result: &MatchResult) -> Finding {
    let [first, second] = &result.engines;
    let gain = Gain::of(result);
    let by_interval = match gain {
        Gain::Stronger => format!("{first} is stronger than {second}, {}.", margin(result)),
        Gain::Weaker => format!("{second} is stronger than {first}, {}.", margin(result)),
        Gain::Unknown => {
            format!("These games do not show which of {first} and {second} is stronger.")
        }
    };
    let Some((sprt, verdict)) = result.sprt.zip(result.verdict) else {
        return Finding {
            text: by_interval,
            is_decided: gain != Gain::Unknown,
        };
    };
    let [low, high] = sprt.hypotheses();
    let decided = |outcome: &str, near: f64, far: f64| {
        format!(
            "{first} {outcome} the SPRT: its lead over {second} is nearer {near} Elo than {far}{}. These games put it at {}.",
            forfeits(result),
            signed(result.elo)
        )
    };
    let text = match verdict {
        Verdict::H1 => decided("passes", high, low),
        Verdict::H0 => decided("fails", low, high),
        Verdict::Undecided => {
            format!("{by_interval} The SPRT of {low} against {high} Elo needs more games.")
        }
    };
    Finding {
        text,
        is_decided: verdict != Verdict::Undecided,
    }
}

/// Whether the tuned values are better, by their match against the first ones.
pub fn of_tuning(last_match: &MatchResult) -> String {
    let shown = |word: &str| {
        format!(
            "The tuned values are {word} than the first ones, {}.",
            margin(last_match)
        )
    };
    match Gain::of(last_match) {
        Gain::Stronger => shown("stronger"),
        Gain::Weaker => shown("weaker"),
        Gain::Unknown => {
            "The last match does not show that the tuned values are stronger than the first ones."
                .to_string()
        }
    }
}
