//! NBoard's protocol, version 2.

use super::{Served, bounded};
use crate::ggf::TimedGame;
use evalsmith_engine::reversi::{Move, Position, Reversi};
use evalsmith_engine::{Analysis, Error, Game, Limits, Line, Requests, Searcher};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// Stops searches while a `ping` has arrived and is not yet answered.
#[derive(Default)]
struct Pings {
    waiting: Mutex<i64>,
    stop: Arc<AtomicBool>,
}

impl Pings {
    fn count(&self, line: &str, change: i64) {
        if line.split_whitespace().next() == Some("ping") {
            let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            *waiting += change;
            self.stop.store(*waiting > 0, Ordering::Relaxed);
        }
    }
}

struct Engine {
    searcher: Box<dyn Searcher<Reversi>>,
    limits: Limits,
    game: TimedGame,
}

pub(crate) fn serve(served: Served<Reversi>, out: &mut dyn Write) -> io::Result<()> {
    let pings = Arc::new(Pings::default());
    let arrivals = Arc::clone(&pings);
    let mut input = Requests::new(served.input, move |line| arrivals.count(line, 1));
    let game = TimedGame { line: Line::new(Reversi.start()), clocks: [None; 2] };
    let mut engine = Engine { searcher: served.searcher, limits: served.limits, game };
    engine.limits.stop = Some(Arc::clone(&pings.stop));
    while let Some((text, _)) = input.next_line().filter(|line| line.0 != "quit") {
        pings.count(&text, -1);
        // The protocol has no error reply, but the GUI shows a status.
        for reply in engine.obey(&text).unwrap_or_else(|error| vec![format!("status error: {error}")]) {
            writeln!(out, "{reply}")?;
        }
        out.flush()?;
    }
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn move_text(played: Move) -> String {
    if played == Move::Pass { "PA".to_string() } else { Reversi.move_text(played).to_uppercase() }
}

impl Engine {
    fn obey(&mut self, text: &str) -> Result<Vec<String>, Error> {
        let number = |word: &str| word.parse::<u32>().map_err(|_| Error::new("expected a whole number"));
        let (command, rest) = first_word(text);
        match (command, first_word(rest)) {
            ("set", ("depth", depth)) => {
                self.limits.depth = Some(number(depth)?.max(1));
                return Ok(vec![format!("set myname evalsmith{depth}")]);
            }
            ("set", ("game", game)) => self.game = TimedGame::parse(game)?,
            ("move", _) => self.game.play(rest)?,
            ("ping", _) => return Ok(vec![format!("pong {rest}")]),
            ("learn", _) => return Ok(vec!["learned".to_string()]),
            ("go", _) => return self.go(),
            ("hint", _) => return Ok(self.hint(number(rest)? as usize)),
            ("analyze", _) => return Ok(self.analyze()),
            _ => {}
        }
        Ok(Vec::new())
    }

    fn go(&mut self) -> Result<Vec<String>, Error> {
        let (position, mut limits, started) = (*self.game.line.end(), self.limits.clone(), Instant::now());
        limits.clock = self.game.clocks[Reversi.to_move(&position) as usize];
        let analysis = self.searcher.search(&position, &bounded(limits));
        let (best, seconds) = (analysis.best.unwrap_or(Move::Pass), started.elapsed().as_secs_f64());
        Ok(vec![
            format!("nodestats {} {seconds:.3}", analysis.nodes),
            format!("=== {}/{:.2}/{seconds:.3}", move_text(best), analysis.score),
        ])
    }

    /// One of `shares` searches that together keep to the time limit, `plies` below the set depth.
    fn look(&mut self, position: &Position, shares: usize, plies: u32) -> Analysis<Move> {
        let mut limits = bounded(self.limits.clone());
        limits.move_time = limits.move_time.map(|time| time / shares as u32);
        limits.depth = limits.depth.map(|depth| depth.saturating_sub(plies));
        self.searcher.search(position, &limits)
    }

    fn hint(&mut self, count: usize) -> Vec<String> {
        let position = *self.game.line.end();
        let moves = Reversi.legal_moves(&position);
        let mut hints: Vec<(Move, f32, Option<u32>)> = Vec::new();
        if count == 1 {
            let analysis = self.look(&position, 1, 0);
            hints.extend(analysis.best.map(|best| (best, analysis.score, (!analysis.exact).then_some(analysis.depth))));
        } else {
            for (played, next) in moves.iter().filter_map(|&played| Some((played, Reversi.play(&position, played)?))) {
                let reply = self.look(&next, moves.len(), 1);
                hints.push((played, 0.0 - reply.score, (!reply.exact).then_some(reply.depth + 1)));
            }
        }
        hints.sort_by(|a, b| b.1.total_cmp(&a.1));
        let line = |(played, score, depth): (Move, f32, Option<u32>)| {
            format!(
                "search {} {score:.2} 0 {}",
                move_text(played),
                depth.map_or("100%".to_string(), |depth| depth.to_string())
            )
        };
        hints.into_iter().take(count).map(line).chain(["status".to_string()]).collect()
    }

    /// From the end backwards, so that each search helps the next.
    fn analyze(&mut self) -> Vec<String> {
        let positions = self.game.line.positions().to_vec();
        let line = |(moves, position)| format!("analysis {moves} {:.2}", self.look(position, 10, 0).score);
        positions.iter().enumerate().rev().map(line).collect()
    }
}
