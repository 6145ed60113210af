//! Drives a GTP engine.

use crate::games::GtpDialect;
use crate::protocols::player::{Player, Reply, excerpt, fault};
use crate::protocols::program::{Process, Program, Session};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Error, Limits, Line};
use std::time::Duration;

pub(crate) struct Client<G> {
    game: G,
    dialect: GtpDialect,
    session: Session,
    /// The number of the game's moves that the engine has on its board.
    known: usize,
    /// Whether it has taken this game's `time_settings`.
    is_timed: bool,
}

/// The first line of a response.
struct Response {
    succeeded: bool,
    text: String,
}

fn response(process: &mut Process) -> Result<Response, Error> {
    process.wait_for(|line| {
        Some(Response {
            succeeded: line.starts_with('='),
            text: line.strip_prefix(['=', '?'])?.trim().to_string(),
        })
    })
}

fn ask(process: &mut Process, command: &str) -> Result<Response, Error> {
    process.send(command);
    response(process)
}

fn require(process: &mut Process, command: &str) -> Result<String, Error> {
    match ask(process, command)? {
        Response {
            succeeded: true,
            text,
        } => Ok(text),
        Response { text, .. } => Err(fault(format!(
            "refused `{command}` with {}",
            excerpt(&text)
        ))),
    }
}

/// Sends a command that an engine need not know, and says whether it did. Some, such as HaHaNoGo, answer `=` to each
/// word of an unknown command, so its name is asked for afterwards, to mark the end of those answers.
fn offer(process: &mut Process, command: &str) -> Result<bool, Error> {
    let name = ask(process, "name")?.text;
    let mut understood = ask(process, command)?.succeeded;
    process.send("name");
    for _ in command.split(' ') {
        if !response(process)?.text.is_empty() || name.is_empty() {
            break;
        }
        understood = false;
    }
    Ok(understood)
}

/// GTP counts whole seconds, and has no way to say less than one.
fn whole_seconds_a_move(limits: &Limits) -> Option<u64> {
    limits
        .move_time
        .map(|time| time.as_secs())
        .filter(|&seconds| seconds > 0)
}

impl<G: BotzoneGame> Client<G> {
    pub(crate) fn new(game: &G, dialect: GtpDialect, program: &Program) -> Client<G> {
        Client {
            game: game.clone(),
            dialect,
            session: Session::new(program),
            known: 0,
            is_timed: false,
        }
    }
}

impl<G: BotzoneGame> Player<G> for Client<G> {
    fn new_game(&mut self, limits: &Limits) -> Result<(), Error> {
        let process = self.session.prepare()?;
        ask(process, &format!("boardsize {}", self.game.size()))?;
        require(process, "clear_board")?;
        // A time a move is byo-yomi for one stone. Edax takes it from the main time, so that is set to the same,
        // and each move's `time_left` tells any other engine that the main time is over.
        let settings = match (limits.clock, whole_seconds_a_move(limits)) {
            (Some(clock), _) => Some(format!(
                "time_settings {} 0 0",
                clock.remaining.as_secs().max(1)
            )),
            (None, seconds) => {
                seconds.map(|seconds| format!("time_settings {seconds} {seconds} 1"))
            }
        };
        if let Some(settings) = settings {
            self.is_timed = offer(process, &settings)?;
            self.session.program.observed().refuses_time |= !self.is_timed;
            if !self.is_timed && self.session.program.must_take_limits {
                return Err(Error::new(
                    "it knows no time_settings, so it cannot be told the time in its spec; set its limit in cmd",
                ));
            }
        }
        self.known = 0;
        Ok(())
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        let game = &self.game;
        let dialect = self.dialect;
        let process = self.session.prepare()?;
        for (position, &played) in line.positions().iter().zip(line.moves()).skip(self.known) {
            if dialect.sends_passes || Some(played) != game.pass() {
                require(
                    process,
                    &format!(
                        "play {} {}",
                        game.to_move(position).name(),
                        dialect.write(game, played)
                    ),
                )?;
            }
        }
        self.known = line.moves().len() + 1;
        let color = game.to_move(line.end()).name();
        let left = match limits.clock {
            Some(clock) => Some(format!("{} 0", clock.remaining.as_secs())),
            None => whole_seconds_a_move(limits).map(|seconds| format!("{seconds} 1")),
        };
        if let Some(left) = left.filter(|_| self.is_timed) {
            ask(process, &format!("time_left {color} {left}"))?;
        }
        let untimed = Limits::default();
        let told = if self.is_timed { limits } else { &untimed };
        let process = self.session.turn(told, Duration::ZERO)?;
        let reply = require(process, &format!("genmove {color}"))?;
        match dialect.read(game, &reply) {
            None if !reply.eq_ignore_ascii_case("resign") => Err(fault(format!(
                "answered {}, which is no move",
                excerpt(&reply)
            ))),
            played => Ok(Reply::unscored(played, process.cost())),
        }
    }

    fn answers_passes(&self) -> bool {
        self.dialect.sends_passes
    }
}
