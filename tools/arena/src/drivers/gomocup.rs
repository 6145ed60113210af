//! Drives a Gomocup engine, as the manager Piskvork does.

use super::{Player, Reply, Session};
use crate::process::{Launcher, Process, excerpt};
use crate::servers::gomocup::{NO_LIMIT, parse_point, point_text};
use evalsmith_engine::gomoku::{Gomoku, Point, Rule};
use evalsmith_engine::{Error, Game, Limits, Line};
use std::time::{Duration, Instant};

/// The protocol knows no depth, so an engine that is given nothing else gets this time a move.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Gomocup's own limit.
const MEMORY: u64 = 350 << 20;
/// Rapfi drops a command that comes just after its move, while it still counts as thinking.
const REST: Duration = Duration::from_millis(5);

pub(crate) struct Driver {
    game: Gomoku,
    session: Session,
    last_move: Option<Instant>,
}

impl Driver {
    pub(crate) fn new(game: &Gomoku, launcher: Launcher) -> Driver {
        Driver { game: *game, session: Session::new(launcher), last_move: None }
    }
}

/// Sends lines, and waits for an answer that `pick` takes. Other lines are the engine's chatter.
fn ask<T>(process: &mut Process, lines: &[String], pick: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
    process.send(&(lines.join("\r\n") + "\r"));
    process.wait_for(|line| match line.split(' ').next().unwrap_or_default().to_ascii_uppercase().as_str() {
        "ERROR" | "UNKNOWN" => Some(Err(Error::new(format!("answered {}", excerpt(line))))),
        _ => pick(line).map(Ok),
    })?
}

impl Player<Gomoku> for Driver {
    /// `RESTART` is optional, so each game gets a new process.
    fn new_game(&mut self, limits: &Limits, patience: Duration) -> Result<(), Error> {
        self.session.end();
        self.last_move = None;
        let process = self.session.request(patience)?;
        ask(process, &[format!("START {}", self.game.size())], |line| line.eq_ignore_ascii_case("OK").then_some(()))?;
        let whole_game = limits.clock.map(|clock| clock.remaining);
        for (key, value) in [
            ("timeout_turn", limits.move_time.or(whole_game).unwrap_or(DEFAULT_TIME).as_millis()),
            ("timeout_match", whole_game.map_or(NO_LIMIT.into(), |time| time.as_millis())),
            ("max_memory", MEMORY.into()),
            ("game_type", 1),
            ("rule", (self.game.rule() == Rule::Standard).into()),
        ] {
            process.send(&format!("INFO {key} {value}\r"));
        }
        Ok(())
    }

    fn choose(&mut self, line: &Line<Gomoku>, limits: &Limits, patience: Duration) -> Result<Reply<Point>, Error> {
        let left = limits.clock.map_or(NO_LIMIT.into(), |clock| clock.remaining.as_millis());
        let mut request = vec![format!("INFO time_left {left}")];
        match line.moves() {
            [] => request.push("BEGIN".to_string()),
            [.., last] if self.last_move.is_some() => request.push(format!("TURN {}", point_text(*last))),
            moves => {
                let stone = |(index, &point): (usize, &Point)| {
                    format!("{},{}", point_text(point), 1 + (moves.len() - index) % 2)
                };
                request.push("BOARD".to_string());
                request.extend(moves.iter().enumerate().map(stone));
                request.push("DONE".to_string());
            }
        }
        std::thread::sleep(self.last_move.map_or(Duration::ZERO, |moved| REST.saturating_sub(moved.elapsed())));
        let point = ask(self.session.request(patience)?, &request, parse_point)?;
        self.last_move = Some(Instant::now());
        Ok(Reply::unscored(Some(point)))
    }
}
