//! Drives a GTP engine. Engines differ on written passes, so none is ever sent.

use super::{Player, Reply, Session};
use crate::process::{Launcher, Process, excerpt};
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Error, Game, Limits, Line};
use std::time::Duration;

pub(crate) struct Driver {
    session: Session,
    /// The number of the game's moves that the engine has on its board.
    known: usize,
}

impl Driver {
    pub(crate) fn new(launcher: Launcher) -> Driver {
        Driver { session: Session::new(launcher), known: 0 }
    }
}

/// Whether the command succeeded, and the first line of the reply.
fn ask(process: &mut Process, command: &str) -> Result<(bool, String), Error> {
    process.send(command);
    process.wait_for(|line| Some((line.starts_with('='), line.strip_prefix(['=', '?'])?.trim().to_string())))
}

fn require(process: &mut Process, command: &str) -> Result<String, Error> {
    match ask(process, command)? {
        (true, reply) => Ok(reply),
        (false, reply) => Err(Error::new(format!("refused `{command}` with {}", excerpt(&reply)))),
    }
}

impl Player<Reversi> for Driver {
    fn new_game(&mut self, limits: &Limits, patience: Duration) -> Result<(), Error> {
        let process = self.session.request(patience)?;
        ask(process, "boardsize 8")?;
        require(process, "clear_board")?;
        // GTP counts whole seconds, and an engine need not know time at all.
        if let Some(clock) = limits.clock {
            ask(process, &format!("time_settings {} 0 0", clock.remaining.as_secs().max(1)))?;
        } else if let Some(seconds @ 1..) = limits.move_time.map(|time| time.as_secs()) {
            ask(process, &format!("time_settings 0 {seconds} 1"))?;
        }
        self.known = 0;
        Ok(())
    }

    fn choose(&mut self, line: &Line<Reversi>, limits: &Limits, patience: Duration) -> Result<Reply<Move>, Error> {
        let process = self.session.request(patience)?;
        for (position, &played) in line.positions().iter().zip(line.moves()).skip(self.known) {
            if let Move::Place(square) = played {
                require(process, &format!("play {} {square}", Reversi.to_move(position).name()))?;
            }
        }
        self.known = line.moves().len() + 1;
        let color = Reversi.to_move(line.end()).name();
        if let Some(clock) = limits.clock {
            ask(process, &format!("time_left {color} {} 0", clock.remaining.as_secs()))?;
        }
        let reply = require(process, &format!("genmove {color}"))?;
        match Reversi.parse_moves(&reply).as_deref() {
            Ok(&[played]) => Ok(Reply::unscored(Some(played))),
            _ if reply.eq_ignore_ascii_case("resign") => Ok(Reply::unscored(None)),
            _ => Err(Error::new(format!("answered {}, which is no move", excerpt(&reply)))),
        }
    }
}
