//! Which of a spec's settings take hold, so that a result names only those, and only those are enforced.

use super::names::short_paths;
use super::spec::Spec;
use crate::games::Protocol;
use crate::protocols::{GOMOCUP_TIME, Program};
use evalsmith_engine::{Limits, SearchAbilities};
use std::fmt;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

/// One setting of a spec.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Depth,
    Nodes,
    Exact,
    Time,
    Clock,
    Threads,
    Timeout,
}

/// Why a setting does not take hold as it was given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    NoSolver(&'static str),
    NoDepthToReplace,
    OneThread(&'static str),
    NodeLimit,
    NoProgram,
    Botzone,
    NotInProtocol,
    ClockInstead,
    TimeInstead,
    UnderASecond,
    NoTimeSettings,
    /// The engine is told, but need not know the command.
    GomocupExtension,
    /// GTP's whole seconds: it is told this much.
    Rounded(Duration),
}

/// A setting that does not take hold as it was given.
pub(super) struct Caveat {
    setting: Setting,
    text: String,
    reason: Reason,
}

impl Caveat {
    /// Whether the player hears nothing of the setting.
    pub(super) fn is_untold(&self) -> bool {
        !matches!(self.reason, Reason::GomocupExtension | Reason::Rounded(_))
    }

    /// Whether the user gave the setting, and we did not fill it in.
    pub(super) fn was_asked_for(&self, spec: &Spec) -> bool {
        let is_default = (self.setting == Setting::Time && spec.is_time_default)
            || (self.setting == Setting::Exact && spec.is_exact_default);
        !is_default
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let why = match self.reason {
            Reason::Rounded(time) => {
                return write!(
                    out,
                    "it is told {}, since GTP counts whole seconds",
                    time_text(time)
                );
            }
            Reason::NoSolver(game) => &format!("the {game} search has no exact solver"),
            Reason::NoDepthToReplace => "it only takes the place of a depth",
            Reason::OneThread(game) => &format!("the {game} search has one thread"),
            Reason::NodeLimit => "a search to a node limit has one thread",
            Reason::NoProgram => "it is for outside programs",
            Reason::Botzone => "a Botzone bot cannot be told any limit; set it in cmd",
            Reason::NotInProtocol => "its protocol cannot pass it on; set it in cmd",
            Reason::ClockInstead => "the protocol takes a clock or a time a move, not both",
            Reason::TimeInstead => "on a clock it has no level",
            Reason::UnderASecond => "GTP counts whole seconds; set it in cmd",
            Reason::NoTimeSettings => "it knows no time_settings; set it in cmd",
            Reason::GomocupExtension => {
                "it is sent, but is no part of the protocol, and most engines ignore it"
            }
        };
        write!(out, "\"{}\" is not applied: {why}", self.text)
    }
}

fn time_text(time: Duration) -> String {
    format!("{} ms a move", time.as_millis())
}

/// The settings that decide play, each as a result names it. Saved matches hold this text.
fn given(spec: &Spec) -> Vec<(Setting, String)> {
    let depth = spec.depth.map(|depth| match depth {
        0 => "static".to_string(),
        _ => format!("depth {depth}"),
    });
    let nodes = spec.nodes.map(|nodes| match nodes {
        1 => "1 node".to_string(),
        _ => format!("{nodes} nodes"),
    });
    let exact = spec.exact.map(|exact| format!("exact from {exact}"));
    let clock = spec.clock.map(|clock| {
        format!(
            "clock {}+{} ms",
            clock.remaining.as_millis(),
            clock.increment.as_millis()
        )
    });
    let threads = (spec.options.threads > 1).then(|| format!("{} threads", spec.options.threads));
    let all = [
        (Setting::Depth, depth),
        (Setting::Nodes, nodes),
        (Setting::Exact, exact),
        (Setting::Time, spec.time.map(time_text)),
        (Setting::Clock, clock),
        (Setting::Threads, threads),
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
    let texts = given(spec).into_iter().map(|(_, text)| text);
    texts.chain(parameters(spec)).collect::<Vec<_>>().join(", ")
}

/// A spec's settings, sorted by whether they take hold.
pub(super) struct Settings {
    pub(super) applied: Vec<String>,
    pub(super) caveats: Vec<Caveat>,
    /// The limits that the player is told. No other sets a timeout, or loses it a game.
    pub(super) told: Limits,
    /// The threads that one of its searches uses.
    pub(super) threads: usize,
}

impl Settings {
    fn sort(spec: &Spec, objection: &dyn Fn(Setting) -> Option<Reason>) -> Settings {
        let mut settings = Settings {
            applied: Vec::new(),
            caveats: Vec::new(),
            told: spec.limits(),
            threads: spec.options.threads.max(1),
        };
        for (setting, text) in given(spec) {
            match objection(setting) {
                None => settings.applied.push(text),
                Some(reason) => settings.add(Caveat {
                    setting,
                    text,
                    reason,
                }),
            }
        }
        settings
    }

    fn add(&mut self, caveat: Caveat) {
        if let Reason::Rounded(time) = caveat.reason {
            self.applied.push(time_text(time));
            self.told.move_time = Some(time);
        } else if caveat.is_untold() {
            match caveat.setting {
                Setting::Depth => self.told.depth = None,
                Setting::Nodes => self.told.nodes = None,
                Setting::Time => self.told.move_time = None,
                Setting::Clock => self.told.clock = None,
                Setting::Threads => self.threads = 1,
                // Our search knows by itself where these do not apply.
                Setting::Exact | Setting::Timeout => {}
            }
        }
        self.caveats.push(caveat);
    }

    pub(super) fn of_own(spec: &Spec, game: &'static str, abilities: SearchAbilities) -> Settings {
        let objection = |setting| match setting {
            Setting::Exact if !abilities.exact_within => Some(Reason::NoSolver(game)),
            Setting::Exact => spec.depth.is_none().then_some(Reason::NoDepthToReplace),
            Setting::Threads if !abilities.threads => Some(Reason::OneThread(game)),
            Setting::Threads => spec.nodes.map(|_| Reason::NodeLimit),
            Setting::Depth | Setting::Nodes | Setting::Time | Setting::Clock | Setting::Timeout => {
                None
            }
        };
        let mut settings = Settings::sort(spec, &objection);
        settings.applied.extend(parameters(spec));
        if let Some(book) = &spec.book {
            settings
                .applied
                .push(format!("book {}", short_paths(&[book]).concat()));
        }
        if spec.timeout.is_some() {
            settings.add(Caveat {
                setting: Setting::Timeout,
                text: "timeout".into(),
                reason: Reason::NoProgram,
            });
        }
        settings
    }

    pub(super) fn of_outside(spec: &Spec, program: &Program) -> Settings {
        let observed = program.observed();
        let objection = |setting| match program.protocol {
            Protocol::Botzone | Protocol::BotzoneSimple => Some(Reason::Botzone),
            Protocol::Gtp => gtp_objection(spec, setting, observed.refuses_time),
            Protocol::Nboard => nboard_objection(spec, setting),
            Protocol::Egaroucid => egaroucid_objection(spec, setting),
            Protocol::Uai if setting == Setting::Nodes => None,
            Protocol::Uai => nboard_objection(spec, setting),
            Protocol::Gomocup if matches!(setting, Setting::Time | Setting::Clock) => None,
            Protocol::Gomocup => (!observed.takes_extensions).then_some(Reason::GomocupExtension),
        };
        let mut settings = Settings::sort(spec, &objection);
        if program.protocol == Protocol::Gomocup {
            // What it takes is not known until it has said who it is.
            if !observed.was_greeted {
                settings.caveats.clear();
            }
            if spec.time.is_none() && spec.clock.is_none() {
                settings.applied.push(time_text(GOMOCUP_TIME));
            }
        }
        settings
    }
}

fn gtp_objection(spec: &Spec, setting: Setting, refuses_time: bool) -> Option<Reason> {
    let clock = spec.clock.map(|clock| clock.remaining);
    let time = match setting {
        Setting::Time if clock >= Some(SECOND) => return Some(Reason::ClockInstead),
        Setting::Time => spec.time?,
        Setting::Clock => clock?,
        Setting::Depth | Setting::Nodes | Setting::Exact | Setting::Threads | Setting::Timeout => {
            return Some(Reason::NotInProtocol);
        }
    };
    if time < SECOND {
        Some(Reason::UnderASecond)
    } else if refuses_time {
        Some(Reason::NoTimeSettings)
    } else if setting == Setting::Time && time.subsec_millis() > 0 {
        Some(Reason::Rounded(Duration::from_secs(time.as_secs())))
    } else {
        None
    }
}

fn nboard_objection(spec: &Spec, setting: Setting) -> Option<Reason> {
    match setting {
        Setting::Depth | Setting::Clock => None,
        Setting::Time => spec.clock.map(|_| Reason::ClockInstead),
        Setting::Nodes | Setting::Exact | Setting::Threads | Setting::Timeout => {
            Some(Reason::NotInProtocol)
        }
    }
}

/// As NBoard, but it has a level or a clock. With no limit from the user it keeps to the level of its command.
fn egaroucid_objection(spec: &Spec, setting: Setting) -> Option<Reason> {
    let is_timed = spec.time.is_some() || spec.clock.is_some();
    if setting == Setting::Depth && is_timed {
        Some(Reason::TimeInstead)
    } else if setting == Setting::Time && spec.is_time_default {
        Some(Reason::NotInProtocol)
    } else {
        nboard_objection(spec, setting)
    }
}
