//! Which of a spec's settings take hold, so that a result names only those.

use super::spec::Spec;
use crate::games::Protocol;
use crate::protocols::{GOMOCUP_TIME, Program};
use evalsmith_engine::SearchAbilities;
use std::time::Duration;

/// One setting of a spec.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Depth,
    Nodes,
    Exact,
    Time,
    Clock,
    Threads,
}

fn time_text(time: Duration) -> String {
    format!("{} ms a move", time.as_millis())
}

/// The settings that are given, each as a result names it. Saved matches hold this text.
fn given(spec: &Spec) -> Vec<(Setting, String)> {
    let Spec {
        depth,
        nodes,
        exact,
        time,
        clock,
        options,
        ..
    } = spec;
    let clock = clock.map(|clock| {
        format!(
            "clock {}+{} ms",
            clock.remaining.as_millis(),
            clock.increment.as_millis()
        )
    });
    let all = [
        (
            Setting::Depth,
            depth.map(|depth| {
                if depth == 0 {
                    "static".into()
                } else {
                    format!("depth {depth}")
                }
            }),
        ),
        (
            Setting::Nodes,
            nodes.map(|nodes| format!("{nodes} node{}", if nodes == 1 { "" } else { "s" })),
        ),
        (
            Setting::Exact,
            exact.map(|exact| format!("exact from {exact}")),
        ),
        (Setting::Time, time.map(time_text)),
        (Setting::Clock, clock),
        (
            Setting::Threads,
            (options.threads > 1).then(|| format!("{} threads", options.threads)),
        ),
    ];
    all.into_iter()
        .filter_map(|(setting, text)| Some((setting, text?)))
        .collect()
}

fn parameters(spec: &Spec) -> impl Iterator<Item = String> {
    spec.options
        .parameters
        .iter()
        .map(|(name, value)| format!("{name} {value}"))
}

/// All the settings, applied or not.
pub(super) fn all_text(spec: &Spec) -> String {
    given(spec)
        .into_iter()
        .map(|(_, text)| text)
        .chain(parameters(spec))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A spec's settings, sorted by whether they take hold.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) applied: Vec<String>,
    /// A sentence on each one that does not, or not as it was given.
    pub(super) doubts: Vec<String>,
    /// The time a move that the player is told.
    pub(super) told_time: Option<Duration>,
    /// The threads that one of its searches uses.
    pub(super) threads: usize,
}

impl Settings {
    /// `objection` says why a setting does not take hold.
    fn sort(spec: &Spec, objection: &dyn Fn(Setting) -> Option<String>) -> Settings {
        let mut settings = Settings::default();
        for (setting, text) in given(spec) {
            match objection(setting) {
                None => settings.applied.push(text),
                Some(_) if setting == Setting::Time && spec.is_time_default => {}
                Some(reason) => settings
                    .doubts
                    .push(format!("\"{text}\" is not applied: {reason}")),
            }
        }
        settings.told_time = spec.time.filter(|_| objection(Setting::Time).is_none());
        settings.threads = objection(Setting::Threads).map_or(spec.options.threads.max(1), |_| 1);
        settings
    }

    pub(super) fn of_own(spec: &Spec, game: &str, abilities: SearchAbilities) -> Settings {
        let objection = |setting| match setting {
            Setting::Exact if !abilities.exact_within => {
                Some(format!("the {game} search has no exact solver"))
            }
            Setting::Exact if spec.depth.is_none() => {
                Some("it only takes the place of a depth".into())
            }
            Setting::Threads if !abilities.threads => {
                Some(format!("the {game} search has one thread"))
            }
            Setting::Threads if spec.nodes.is_some() => {
                Some("a search to a node limit has one thread".into())
            }
            _ => None,
        };
        let mut settings = Settings::sort(spec, &objection);
        settings.applied.extend(parameters(spec));
        settings.doubts.extend(
            spec.timeout
                .map(|_| "timeout is not applied: it is for outside programs".into()),
        );
        settings
    }

    pub(super) fn of_outside(spec: &Spec, program: &Program) -> Settings {
        let protocol = program.protocol;
        let observed = program.observed();
        let objection = |setting| {
            let reason = match (protocol, setting) {
                // The referee keeps the clock, whether or not the program knows of it.
                (_, Setting::Clock) | (Protocol::Gomocup, Setting::Time) => return None,
                (Protocol::Gomocup, _) if observed.takes_extensions => return None,
                (Protocol::Gomocup, _) => {
                    "it is sent, but is no part of the protocol, and most engines ignore it"
                }
                (Protocol::Botzone | Protocol::BotzoneSimple, _) => {
                    "a Botzone bot cannot be told any limit; set it in cmd"
                }
                (_, Setting::Time) if spec.clock.is_some() => {
                    "the protocol takes a clock or a time a move, not both"
                }
                (Protocol::Gtp, Setting::Time) if spec.time < Some(Duration::from_secs(1)) => {
                    "GTP counts whole seconds; set it in cmd"
                }
                (Protocol::Gtp, Setting::Time) if observed.refuses_time => {
                    "it knows no time_settings; set it in cmd"
                }
                (Protocol::Egaroucid, Setting::Time) if spec.is_time_default => {
                    "it keeps to its level"
                }
                (Protocol::Egaroucid, Setting::Depth)
                    if spec.time.is_some() || spec.clock.is_some() =>
                {
                    "on a clock it has no level"
                }
                (Protocol::Nboard | Protocol::Egaroucid, Setting::Depth) | (_, Setting::Time) => {
                    return None;
                }
                _ => "its protocol cannot pass it on; set it in cmd",
            };
            Some(reason.to_string())
        };
        let mut settings = Settings::sort(spec, &objection);
        // The threads may be taken although the engine is not known to.
        settings.threads = spec.options.threads.max(1);
        // What it takes is not known until it has said who it is.
        if protocol == Protocol::Gomocup && !observed.was_greeted {
            settings.doubts.clear();
        }
        if spec.clock.is_some() && (protocol.is_botzone() || observed.refuses_time) {
            settings
                .doubts
                .push("it cannot be told its clock, and loses if it overruns it".into());
        }
        match (protocol, settings.told_time) {
            (Protocol::Gtp, Some(time)) if time.subsec_millis() > 0 => {
                let whole = Duration::from_secs(time.as_secs());
                settings.applied.retain(|text| *text != time_text(time));
                settings.applied.push(time_text(whole));
                settings.doubts.push(format!(
                    "it is told {}, since GTP counts whole seconds",
                    time_text(whole)
                ));
                settings.told_time = Some(whole);
            }
            (Protocol::Gomocup, None) if spec.clock.is_none() => {
                settings.applied.push(time_text(GOMOCUP_TIME))
            }
            _ => {}
        }
        settings
    }
}
