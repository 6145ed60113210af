//! An entrant as an oracle, which scores positions.

use super::entrant::Entrant;
use crate::games::Playable;
use crate::protocols::{Player, fault};
use evalsmith_engine::{Analysis, Error, Line};
use evalsmith_trainer::Analyst;

impl<G: Playable> Entrant<G> {
    /// A scorer of positions. At depth 0 our own gives the static value, and the move that one ply prefers.
    pub fn analyst(&self) -> Result<Box<dyn Analyst<G>>, Error> {
        if !self.reports_scores() {
            return Err(Error::at(
                self.name(),
                "its protocol reports no scores; use nboard or egaroucid",
            ));
        }
        Ok(Box::new(Oracle {
            entrant: self.clone(),
            player: self.player()?,
        }))
    }

    /// Its move at the end of a game that it is shown afresh. This is all that a player with no scores can be asked.
    pub fn choose(&self, line: &Line<G>) -> Result<G::Move, Error> {
        let game = &self.game;
        let limits = self.limits();
        let ask = || {
            let mut player = self.player()?;
            if let Some(pass) = game
                .pass()
                .filter(|&pass| game.play(line.end(), pass).is_some())
            {
                return Ok(pass);
            }
            player.new_game(&limits)?;
            let played = player
                .choose(line, &limits)?
                .played
                .filter(|&played| game.play(line.end(), played).is_some());
            played.ok_or_else(|| fault("resigned, or played an illegal move"))
        };
        let played = ask();
        self.cancel.check()?;
        played.map_err(|error: Error| {
            let moves = game.moves_text(&line.placements(game));
            Error::new(format!(
                "{} {error}, after the moves {moves:?}",
                self.name()
            ))
            .with_kind(error.kind())
        })
    }
}

struct Oracle<G: Playable> {
    entrant: Entrant<G>,
    player: Box<dyn Player<G>>,
}

impl<G: Playable> Oracle<G> {
    fn consult(&mut self, position: &G::Position) -> Result<Analysis<G::Move>, Error> {
        let game = self.entrant.game.clone();
        if let Some(score) = game.result(position) {
            return Ok(Analysis::solved(None, score as f32));
        }
        let legal = game.legal_moves(position);
        // Engines often play a forced move without looking, and then their score means nothing.
        if let (&[forced], Some(_)) = (&legal[..], self.entrant.program()) {
            let mut analysis = self.consult(
                &game
                    .play(position, forced)
                    .expect("a legal move can be played"),
            )?;
            analysis.best = Some(forced);
            analysis.score = 0.0 - analysis.score;
            return Ok(analysis);
        }
        let limits = self.entrant.limits();
        self.player.new_game(&limits)?;
        let reply = self.player.choose(&Line::new(*position), &limits)?;
        let played = reply.played.filter(|played| legal.contains(played));
        let played = played.ok_or_else(|| fault("played an illegal move"))?;
        let score = reply
            .score
            .filter(|score| score.abs() <= game.max_score() as f32);
        let score = score.ok_or_else(|| fault("reported no score, or one out of range"))?;
        Ok(if reply.exact {
            Analysis::solved(Some(played), score)
        } else {
            Analysis::new(Some(played), score)
        })
    }
}

impl<G: Playable> Analyst<G> for Oracle<G> {
    fn analyse(&mut self, position: &G::Position) -> Result<Analysis<G::Move>, Error> {
        let analysis = self.consult(position);
        // A search that was cut short must not pass for a whole one.
        self.entrant.cancel.check()?;
        analysis.map_err(|error| {
            let board = self.entrant.game.board_text(position);
            Error::new(format!("{} {error}, on {board}", self.entrant.name()))
                .with_kind(error.kind())
        })
    }
}
