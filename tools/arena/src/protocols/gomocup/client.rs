//! Drives a Gomocup engine. It forfeits nothing for which Piskvork or c-gomoku-cli would let it play on.

use super::wire::{NO_LIMIT, parse_point, point_text};
use crate::games::Playable;
use crate::protocols::player::{Player, Reply, excerpt, fault, is_fault};
use crate::protocols::program::{Process, Program, Session};
use evalsmith_engine::{Error, Limits, Line};
use std::time::{Duration, Instant};

/// An engine may know no depth, so one that is given no time gets this much a move.
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Gomocup's own limit.
const MEMORY: u128 = 350 << 20;
/// c-gomoku-cli waits so long beyond a move's time.
const TOLERANCE: Duration = Duration::from_secs(3);
/// How long an engine may take to answer `ABOUT`, and how often it is asked again between moves.
const ABOUT_PATIENCE: Duration = Duration::from_secs(3);
const ABOUT_INTERVAL: Duration = Duration::from_millis(20);
/// The engines that are known to take `max_depth`, `max_node` and `thread_num`, which the protocol itself lacks.
const EXTENDED: [&str; 3] = ["rapfi", "yixin", "evalsmith"];

pub(crate) struct Client<G> {
    game: G,
    session: Session,
    has_moved: bool,
    answers_about: bool,
}

fn send(process: &Process, line: &str) {
    process.send(&format!("{line}\r"));
}

/// The first word in capitals, and the rest.
fn split(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest)
}

fn is_complaint(line: &str) -> bool {
    matches!(split(line).0.as_str(), "ERROR" | "UNKNOWN")
}

/// The next line that is more than chatter, if one comes within `wait`.
fn answer_within(process: &mut Process, wait: Duration) -> Result<Option<String>, Error> {
    let asked = Instant::now();
    while let Some(line) = process.line_within(wait.saturating_sub(asked.elapsed()))? {
        if !matches!(split(&line).0.as_str(), "" | "MESSAGE" | "DEBUG") {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// The lower-case name in an answer to `ABOUT`.
fn engine_name(about: &str) -> Option<String> {
    let lower = about.to_lowercase();
    Some(
        lower
            .split_once("name=")?
            .1
            .trim_start_matches('"')
            .to_string(),
    )
}

impl<G: Playable> Client<G> {
    pub(crate) fn new(game: &G, program: &Program) -> Client<G> {
        Client {
            game: game.clone(),
            session: Session::new(program),
            has_moved: false,
            answers_about: false,
        }
    }

    /// Asks who it is. The answer also shows that it has taken its settings, which may take it a while.
    fn greet(&mut self) -> Result<(), Error> {
        if self.session.program.observed().ignores_about {
            return Ok(());
        }
        let process = self.session.untimed()?;
        send(process, "ABOUT");
        let answer = answer_within(process, ABOUT_PATIENCE)?;
        let name = answer.as_deref().and_then(engine_name);
        self.answers_about = name.is_some();
        if let Some(other) = answer.clone().filter(|_| name.is_none()) {
            process.put_back(other);
        }
        let mut observed = self.session.program.observed();
        observed.was_greeted = true;
        observed.ignores_about |= answer.is_none() && !observed.takes_extensions;
        observed.takes_extensions |=
            name.is_some_and(|name| EXTENDED.iter().any(|known| name.starts_with(known)));
        Ok(())
    }

    /// Rapfi prints its move before it stops counting as thinking, and until then drops what it reads, word by word.
    /// It would lose `TURN`, or `INFO` and then take `time_left` for a command. `ABOUT` is one word, and safe to lose.
    fn wait_until_listening(&mut self) -> Result<(), Error> {
        let process = self.session.untimed()?;
        while process.elapsed() < ABOUT_PATIENCE && !process.has_closed() {
            send(process, "ABOUT");
            if answer_within(process, ABOUT_INTERVAL)?.is_some() {
                return Ok(());
            }
        }
        self.answers_about = false;
        Ok(())
    }

    fn request(&self, line: &Line<G>) -> Vec<String> {
        let moves = line.moves();
        let stone = |(index, &point)| {
            format!(
                "{},{}",
                point_text(&self.game, point),
                1 + (moves.len() - index) % 2
            )
        };
        match moves {
            [] => vec!["BEGIN".into()],
            [.., last] if self.has_moved => vec![format!("TURN {}", point_text(&self.game, *last))],
            _ => ["BOARD".into()]
                .into_iter()
                .chain(moves.iter().enumerate().map(stone))
                .chain(["DONE".into()])
                .collect(),
        }
    }
}

impl<G: Playable> Player<G> for Client<G> {
    /// `RESTART` is optional, so each game gets a new process.
    fn new_game(&mut self, limits: &Limits) -> Result<(), Error> {
        self.session.end();
        self.has_moved = false;
        let threads = self.session.program.threads;
        let process = self.session.prepare()?;
        send(process, &format!("START {}", self.game.size()));
        let answer = process.wait_for(|line| {
            (split(line).0 == "OK" || is_complaint(line)).then(|| line.to_string())
        })?;
        if is_complaint(&answer) {
            return Err(fault(format!("answered {}", excerpt(&answer))));
        }
        let whole_game = limits.clock.map(|clock| clock.remaining);
        for (key, value) in [
            (
                "timeout_turn",
                Some(
                    limits
                        .move_time
                        .or(whole_game)
                        .unwrap_or(DEFAULT_TIME)
                        .as_millis(),
                ),
            ),
            (
                "timeout_match",
                Some(whole_game.map_or(NO_LIMIT.into(), |time| time.as_millis())),
            ),
            ("max_memory", Some(MEMORY)),
            ("game_type", Some(1)),
            ("rule", Some(self.game.facts().gomocup_rule.into())),
            ("max_depth", limits.depth.map(u128::from)),
            ("max_node", limits.nodes.map(u128::from)),
            ("thread_num", Some(threads as u128)),
        ] {
            if let Some(value) = value {
                send(process, &format!("INFO {key} {value}"));
            }
        }
        self.greet()
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        if self.has_moved && self.answers_about {
            self.wait_until_listening()?;
        }
        let request = self.request(line).join("\r\n");
        let left = limits
            .clock
            .map_or(NO_LIMIT.into(), |clock| clock.remaining.as_millis());
        let allowed = limits.move_time.unwrap_or(DEFAULT_TIME) + TOLERANCE;
        let process = self.session.turn(limits, allowed)?;
        send(process, &format!("INFO time_left {left}\r\n{request}"));
        // Engines complain of settings that they do not know, and then play.
        let mut complaint = None;
        loop {
            let text = process.line().map_err(|error| match &complaint {
                Some(complaint) if is_fault(&error) => {
                    fault(format!("answered {complaint}, and then {error}"))
                }
                _ => error,
            })?;
            if let Some(point) = parse_point(&self.game, &text) {
                self.has_moved = true;
                return Ok(Reply::unscored(Some(point), process.cost()));
            }
            match split(&text) {
                (word, point) if word == "SUGGEST" => {
                    send(process, &format!("PLAY {}", point.trim()))
                }
                _ if is_complaint(&text) => complaint = Some(excerpt(&text)),
                _ => {}
            }
        }
    }
}
