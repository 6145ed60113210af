//! Drives a UAI engine. Each has a unit of its own for scores, so those are not read.

use super::go;
use crate::games::Playable;
use crate::protocols::player::{Player, Reply, excerpt, fault};
use crate::protocols::program::{Process, Program, Session};
use crate::protocols::served::bounded;
use evalsmith_engine::{Error, Limits, Line};
use std::time::Duration;

pub(crate) struct Client<G> {
    game: G,
    session: Session,
}

fn ask(process: &mut Process, command: &str, answer: &str) -> Result<(), Error> {
    process.send(command);
    process.wait_for(|line| (line.trim() == answer).then_some(()))
}

impl<G: Playable> Client<G> {
    pub(crate) fn new(game: &G, program: &Program) -> Client<G> {
        Client {
            game: game.clone(),
            session: Session::new(program),
        }
    }
}

impl<G: Playable> Player<G> for Client<G> {
    fn new_game(&mut self, _: &Limits) -> Result<(), Error> {
        let is_new = !self.session.is_running();
        let process = self.session.prepare()?;
        if is_new {
            ask(process, "uai", "uaiok")?;
        }
        ask(process, "uainewgame\nisready", "readyok")
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        let game = &self.game;
        let limits = bounded(limits.clone());
        let mut position = format!("position fen {}", game.fen(line.start()));
        if !line.moves().is_empty() {
            position += &format!(" moves {}", game.moves_text(line.moves()));
        }
        let process = self.session.turn(&limits, Duration::ZERO)?;
        process.send(&format!("{position}\n{}", go::write(&limits)));
        let reply = process.wait_for(|line| {
            let words = line.trim().strip_prefix("bestmove")?;
            Some(
                words
                    .split_whitespace()
                    .next()
                    .unwrap_or_default()
                    .to_string(),
            )
        })?;
        let cost = process.cost();
        match game.parse_moves(&reply).as_deref() {
            Ok(&[played]) => Ok(Reply::unscored(Some(played), cost)),
            _ => Err(fault(format!(
                "answered {}, which is no move",
                excerpt(&reply)
            ))),
        }
    }
}
