//! The page of `tune`.

use super::command::{Command, Referee};
use super::contest::{YARDSTICK, add_match};
use super::rerun::Step;
use super::verdicts::{self, Gain};

use crate::html::chart::Chart;
use crate::html::page::Page;
use evalsmith_arena::{Knob, OpeningChoice, SharedLimits, Spec, TuneResult};
use std::path::Path;
use std::slice;

/// What `tune` was given.
pub struct TuneSettings<'a> {
    pub referee: Referee<'a>,
    pub engine: &'a Spec,
    pub knobs: &'a [Knob],
    pub opponent: Option<&'a Spec>,
    pub games: u32,
    pub match_games: Option<u32>,
    pub limits: &'a SharedLimits,
    pub openings: &'a OpeningChoice,
    pub out: Option<&'a Path>,
    pub seed: u64,
}

/// A parameter as `--param` takes it. A decimal point is what allows it fractions.
fn knob_text(knob: &Knob, start: f64) -> String {
    let Knob {
        name, low, high, ..
    } = knob;
    if knob.is_whole {
        format!("{name}={start}:{low}:{high}")
    } else {
        format!("{name}={start:?}:{low:?}:{high:?}")
    }
}

impl TuneSettings<'_> {
    /// The same run from these values, with so many times the games.
    fn again(&self, starts: &[f64], times: u32) -> Command {
        let mut command = Command::with_players("tune", self.referee, slice::from_ref(self.engine));
        for (knob, &start) in self.knobs.iter().zip(starts) {
            command = command.flag("--param", knob_text(knob, start));
        }
        command
            .player("--opponent", self.opponent)
            .limits(self.limits)
            .openings(self.openings)
            .seed(self.seed)
            .flag("--games", self.games.saturating_mul(times))
            .optional(
                "--match-games",
                self.match_games.map(|games| games.saturating_mul(times)),
            )
            .path("--out", self.out)
    }

    /// What to do with the values.
    pub fn next_step(&self, result: &TuneResult) -> Step {
        let first_values = Vec::from_iter(self.knobs.iter().map(|knob| knob.start));
        match (Gain::of(&result.last_match), &result.out) {
            (Gain::Stronger, Some(out)) => {
                // The model now holds the parameters, and one in the spec would override it.
                let mut tuned = self.engine.clone();
                tuned.model = Some(out.clone());
                tuned.options.parameters.clear();
                let command =
                    Command::with_players("tournament", self.referee, &[tuned]).limits(self.limits);
                Step {
                    text: "Use the tuned model. Place it among the fixed opponents:",
                    command: command.word("--ladder").flag("--games", 10),
                }
            }
            (Gain::Stronger, None) => Step {
                text: "Put the tuned values into your program. If they still drift at the end, tune on from them:",
                command: self.again(&result.tuned.values, 1),
            },
            (Gain::Weaker | Gain::Unknown, _) => Step {
                text: "Keep the first values. Tuning on few games is noisy, so try four times as many:",
                command: self.again(&first_values, 4),
            },
        }
    }
}

pub fn tuning(result: &TuneResult, settings: &TuneSettings) -> Page {
    let tuned = &result.tuned;
    let knobs = settings.knobs;
    let mut page = Page::new(&format!("Tuning {}", result.engine));
    page.verdict(&verdicts::of_tuning(&result.last_match))
        .text(YARDSTICK);
    settings.next_step(result).add_to(&mut page);
    for warning in &tuned.warnings {
        page.advice(warning);
    }
    let row = |(knob, value): (&Knob, &f64)| {
        [
            knob.name.clone(),
            knob.start.to_string(),
            value.to_string(),
            format!("{} to {}", knob.low, knob.high),
        ]
    };
    page.table(
        &["parameter", "start", "tuned", "range"],
        knobs.iter().zip(&tuned.values).map(row),
    );
    let games = tuned.path.last().map_or(0.0, |last| last.0 as f64);
    let path = |(index, knob): (usize, &Knob)| {
        Chart::new("games played", "value")
            .guide([(0.0, tuned.values[index]), (games, tuned.values[index])])
            .line(
                &knob.name,
                tuned
                    .path
                    .iter()
                    .map(|(games, values)| (*games as f64, values[index])),
            )
            .draw("The grey line is the tuned value: the mean of the last third.")
    };
    page.section("The parameters' paths")
        .gallery("charts", knobs.iter().enumerate().map(path));
    add_match(page.section("The last match"), &result.last_match);
    page
}
