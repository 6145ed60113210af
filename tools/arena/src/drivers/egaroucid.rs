//! Drives Egaroucid's console. Its `hint` prints a table with the score whatever flags it was started with.

use super::{Player, Reply, Session};
use crate::process::{Launcher, excerpt};
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Error, Game, Limits, Line};
use std::time::Duration;

pub(crate) struct Driver(Session);

impl Driver {
    pub(crate) fn new(launcher: Launcher) -> Driver {
        Driver(Session::new(launcher))
    }
}

/// Reads `|level|depth@probability%|move|score|time|nodes|speed|`.
fn parse_row(row: &str, empties: usize) -> Option<Reply<Move>> {
    let cells: Vec<&str> = row.strip_prefix('|')?.split('|').map(str::trim).collect();
    let &[_, depth, played, score, ..] = &cells[..] else { return None };
    let &[played] = &Reversi.parse_moves(played).ok()?[..] else { return None };
    let exact =
        depth.strip_suffix("@100%").and_then(|depth| depth.parse().ok()).is_some_and(|depth: usize| depth >= empties);
    Some(Reply { played: Some(played), score: score.parse().ok(), exact })
}

impl Player<Reversi> for Driver {
    fn new_game(&mut self, limits: &Limits, patience: Duration) -> Result<(), Error> {
        if !self.0.is_running() {
            let process = self.0.request(patience)?;
            limits.depth.inspect(|level| process.send(&format!("level {level}")));
        }
        Ok(())
    }

    fn choose(&mut self, line: &Line<Reversi>, _: &Limits, patience: Duration) -> Result<Reply<Move>, Error> {
        let process = self.0.request(patience)?;
        process.send(&format!("setboard {}\nhint 1", Reversi.board_text(line.end()).replace(' ', "")));
        let empties = Reversi.max_ply() - Reversi.ply(line.end());
        let complaint =
            |line: &str| line.starts_with("[ERROR]").then(|| Err(Error::new(format!("said {}", excerpt(line)))));
        process.wait_for(|line| parse_row(line, empties).map(Ok).or_else(|| complaint(line)))?
    }
}
