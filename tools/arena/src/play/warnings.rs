//! The reasons to doubt a result.

use super::outcome::Usage;
use super::tally::Tally;
use crate::games::Playable;
use crate::players::{Entrant, Spec};
use crate::protocols::{CAN_MEASURE, Snapshot, too_large};
use evalsmith_trainer::{Progress, Reporter};
use std::time::Duration;

/// A side uses far less than its time below this share of it. Solved endgames and forced moves take up to half.
const FAR_LESS: f64 = 0.2;
/// It uses far more above this multiple of it, and some milliseconds for pipes and a busy machine.
const FAR_MORE: f64 = 1.5;
const OVERHEAD_MILLISECONDS: f64 = 10.0;

/// Warnings, each of which is reported once when it is found, and kept for the result.
pub(crate) struct Warnings<'a> {
    report: Reporter<'a>,
    pub(crate) all: Vec<String>,
}

impl<'a> Warnings<'a> {
    pub(crate) fn new(report: Reporter<'a>) -> Warnings<'a> {
        Warnings {
            report,
            all: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if !self.all.contains(&warning) {
                (self.report)(Progress::Warning(&warning));
                self.all.push(warning);
            }
        }
    }

    /// Warns of a side whose use of time was far from what it was given, or that Botzone would have failed.
    pub(crate) fn add_usage<G: Playable>(
        &mut self,
        name: &str,
        entrant: &Entrant<G>,
        usage: &Usage,
    ) {
        self.add(of_time(name, &entrant.spec, entrant.expected_time(), usage));
        if !entrant.is_for_botzone() {
            return;
        }
        self.add(unmeasured(name, entrant.program().is_some()));
        let Usage {
            late_turns, turns, ..
        } = usage;
        self.add(
            too_large(usage.peak_kilobytes)
                .map(|cause| format!("{name} would fail on Botzone: it {cause}")),
        );
        let late = |(_, cause): &(Duration, String)| {
            format!("{name} would fail on Botzone in {late_turns} of its {turns} turns: it {cause}")
        };
        self.add(usage.latest.as_ref().map(late));
    }

    /// Warns of a program that was rebuilt or edited while it played.
    pub(crate) fn add_changes(&mut self, name: &str, files: &Snapshot) {
        let warning = |file| {
            format!(
                "{name}: {file} was changed during the run, so the games may be of two versions"
            )
        };
        self.add(files.changed().map(warning));
    }
}

/// What could not be checked of Botzone's limits.
fn unmeasured(name: &str, is_program: bool) -> Option<String> {
    let reason = match (is_program, CAN_MEASURE) {
        (true, true) => return None,
        (true, false) => "only Linux tells more",
        (false, _) => "it runs inside evalsmith; to check a bot, play the one that `bundle` makes",
    };
    Some(format!(
        "{name}: its memory was not checked against Botzone's limit, and its time was by the wall clock, since {reason}"
    ))
}

/// What the games themselves give cause for.
pub(super) fn of_games(tally: &Tally) -> Vec<String> {
    let result = &tally.result;
    let mut warnings = Vec::new();
    if result.distinct_games < result.games {
        let pairs: u64 = result.distinct_pairs.iter().sum();
        warnings.push(format!(
            "only {} of the {} games are distinct. A repeated game is no new evidence, so the Elo and its interval rest \
             on {pairs} of the {} pairs; more openings would give more",
            result.distinct_games,
            result.games,
            result.games / 2
        ));
    }
    for (name, faults) in tally
        .names
        .iter()
        .zip(result.faults_by_engine)
        .filter(|(_, faults)| *faults > 0)
    {
        warnings.push(format!(
            "{name} forfeited {faults} of the {} games, which count as its losses",
            result.games
        ));
    }
    for ((engine, objection), games) in &tally.objections {
        warnings.push(objection_text(&tally.names[*engine], objection, *games));
    }
    warnings
}

pub(crate) fn objection_text(name: &str, objection: &str, games: u64) -> String {
    format!("{name} lost {games} of its games by a response that the judge called {objection:?}")
}

/// Whether a side's use of time was far from what it was given. `time` is its time a move.
fn of_time(name: &str, spec: &Spec, time: Option<Duration>, usage: &Usage) -> Option<String> {
    let mean = usage.milliseconds_a_turn()?;
    let milliseconds = |time: Duration| 1e3 * time.as_secs_f64();
    let by_move = time.map(milliseconds);
    let by_clock = spec.clock.map(|clock| {
        milliseconds(clock.remaining) * usage.games as f64 / usage.turns as f64
            + milliseconds(clock.increment)
    });
    let given = by_move.into_iter().chain(by_clock).reduce(f64::min)?;
    // Beside a depth or a node limit, time is only a cap.
    let is_cap = spec.depth.is_some() || spec.nodes.is_some();
    let verdict = match mean {
        _ if mean > FAR_MORE * given + OVERHEAD_MILLISECONDS => "more",
        _ if mean < FAR_LESS * given && !is_cap => "less",
        _ => return None,
    };
    Some(format!(
        "{name} took {mean:.1} ms a move, far {verdict} than its time of {given:.0} ms"
    ))
}
