//! Drives an NBoard engine, of version 1 or 2.

use super::{Player, Reply, Session};
use crate::ggf;
use crate::process::{Launcher, excerpt};
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Error, Game, Limits, Line};
use std::time::Duration;

pub(crate) struct Driver {
    session: Session,
    pings: u64,
}

impl Driver {
    pub(crate) fn new(launcher: Launcher) -> Driver {
        Driver { session: Session::new(launcher), pings: 0 }
    }
}

/// The first move and the score of a line such as `search F5D6 +0.50 0 14`.
fn parse_thought(line: &str) -> Option<(Move, f32)> {
    let ["search" | "book", moves, score, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    Some((ggf::parse_move(moves.get(..2)?).ok()?.0, score.parse().ok()?))
}

impl Player<Reversi> for Driver {
    fn new_game(&mut self, limits: &Limits, patience: Duration) -> Result<(), Error> {
        let running = self.session.is_running();
        let process = self.session.request(patience)?;
        if !running {
            process.send("nboard 2");
            process.send(&format!("set depth {}", limits.depth.unwrap_or(60)));
        }
        self.pings += 1;
        process.send(&format!("ping {}", self.pings));
        process.wait_for(|line| (line.strip_prefix("pong")?.trim().parse() == Ok(self.pings)).then_some(()))
    }

    fn choose(&mut self, line: &Line<Reversi>, limits: &Limits, patience: Duration) -> Result<Reply<Move>, Error> {
        let process = self.session.request(patience)?;
        // The protocol knows only a game clock, so time by the move becomes time for all the moves left.
        let moves_left = (Reversi.max_ply() - Reversi.ply(line.end())).div_ceil(2) as u32;
        let time = limits.clock.map(|clock| clock.remaining).or(limits.move_time.map(|time| time * moves_left));
        process.send(&format!("set game {}", ggf::write(line.end(), time)));
        process.send("go");
        let mut last_thought = None;
        let reply = process.wait_for(|line| {
            last_thought = parse_thought(line).or(last_thought);
            line.strip_prefix("===").map(|reply| reply.trim().to_string())
        })?;
        let (played, score, _) = ggf::parse_move(&reply)
            .map_err(|_| Error::new(format!("answered {}, which is no move", excerpt(&reply))))?;
        // NTest leaves a score of 0 out of its move.
        let score = score.or(last_thought.filter(|thought| thought.0 == played).map(|thought| thought.1));
        Ok(Reply { played: Some(played), score, exact: false })
    }
}
