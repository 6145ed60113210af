//! Our engine behind NBoard's protocol, version 2.

use super::ggf::TimedGame;
use crate::protocols::served::{Served, bounded};
use evalsmith_engine::{Analysis, Error, Game, Limits, Requests, Searcher};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// The positions of a game to analyse that share the time of one move.
const POSITIONS_A_MOVE: u32 = 10;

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

/// Sends each line at once, and keeps the first failure for the end of the command.
struct Replies<'a> {
    out: &'a mut dyn Write,
    written: io::Result<()>,
}

impl Replies<'_> {
    fn say(&mut self, line: &str) {
        if self.written.is_ok() {
            self.written = writeln!(self.out, "{line}").and_then(|()| self.out.flush());
        }
    }
}

struct Engine<'a, G: Game> {
    game: &'a G,
    searcher: Box<dyn Searcher<G>>,
    limits: Limits,
    played: TimedGame<G>,
    pings: Arc<Pings>,
}

pub(crate) fn serve<G: Game>(game: &G, served: Served<G>, out: &mut dyn Write) -> io::Result<()> {
    let pings = Arc::new(Pings::default());
    let arrivals = Arc::clone(&pings);
    let mut input = Requests::new(served.input, move |line| arrivals.count(line, 1));
    let mut limits = served.limits;
    limits.stop = Some(Arc::clone(&pings.stop));
    let mut engine = Engine {
        game,
        searcher: served.searcher,
        limits,
        played: TimedGame::new(game),
        pings,
    };
    while let Some((text, _)) = input.next_line().filter(|line| line.0 != "quit") {
        engine.pings.count(&text, -1);
        let mut replies = Replies {
            out,
            written: Ok(()),
        };
        // The protocol has no error reply, but the GUI shows a status.
        if let Err(error) = engine.obey(&text, &mut replies) {
            replies.say(&format!("status error: {error}"));
        }
        replies.written?;
    }
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// Moves with nothing between them.
fn moves_text<G: Game>(game: &G, moves: &[G::Move]) -> String {
    let text = |&played: &G::Move| {
        if Some(played) == game.pass() {
            "PA".into()
        } else {
            game.move_text(played)
        }
    };
    moves.iter().map(text).collect::<String>().to_uppercase()
}

/// A line for each of the best moves of one iteration.
fn hints<G: Game>(game: &G, analysis: &Analysis<G::Move>) -> Vec<String> {
    let hint = |pv: &[G::Move], score: f32, exact: bool| {
        let depth = if exact {
            "100%".to_string()
        } else {
            analysis.depth.to_string()
        };
        format!("search {} {score:.2} 0 {depth}", moves_text(game, pv))
    };
    if analysis.variations.is_empty() {
        // A book has only its move.
        return Vec::from_iter(
            analysis
                .best
                .map(|best| hint(&[best], analysis.score, analysis.exact)),
        );
    }
    analysis
        .variations
        .iter()
        .map(|variation| hint(&variation.pv, variation.score, variation.exact))
        .collect()
}

impl<G: Game> Engine<'_, G> {
    fn obey(&mut self, text: &str, replies: &mut Replies) -> Result<(), Error> {
        let number = |word: &str| {
            word.parse::<u32>()
                .map_err(|_| Error::new("expected a whole number"))
        };
        let (command, rest) = first_word(text);
        match (command, first_word(rest)) {
            ("set", ("depth", depth)) => {
                self.limits.depth = Some(number(depth)?.max(1));
                replies.say(&format!("set myname evalsmith{depth}"));
            }
            ("set", ("game", ggf)) => self.played = TimedGame::parse(self.game, ggf)?,
            ("move", _) => self.played.play(self.game, rest)?,
            ("ping", _) => replies.say(&format!("pong {rest}")),
            ("learn", _) => replies.say("learned"),
            ("go", _) => self.go(replies),
            ("hint", _) => self.hint(number(rest)? as usize, replies),
            ("analyze", _) => self.analyze(replies),
            _ => {}
        }
        Ok(())
    }

    fn go(&mut self, replies: &mut Replies) {
        let started = Instant::now();
        let position = self.played.line.end();
        let mut limits = self.limits.clone();
        limits.clock = self.played.clocks[self.game.to_move(position) as usize];
        limits.hurry_forced_moves = true;
        let analysis = self.searcher.search(position, &bounded(limits));
        let seconds = started.elapsed().as_secs_f64();
        let best = analysis
            .best
            .map_or("PA".to_string(), |best| moves_text(self.game, &[best]));
        replies.say(&format!("nodestats {} {seconds:.3}", analysis.nodes));
        replies.say(&format!("=== {best}/{:.2}/{seconds:.3}", analysis.score));
    }

    /// Prints the best moves each time that the search has gone deeper.
    fn hint(&mut self, count: usize, replies: &mut Replies) {
        let mut limits = bounded(self.limits.clone());
        limits.multi_pv = count;
        let mut shown = Vec::new();
        let mut show = |analysis: &Analysis<G::Move>| {
            let hints = hints(self.game, analysis);
            if hints != shown {
                hints.iter().take(count).for_each(|hint| replies.say(hint));
                shown = hints;
            }
        };
        let analysis =
            self.searcher
                .search_with_progress(self.played.line.end(), &limits, &mut show);
        show(&analysis);
        replies.say("status");
    }

    /// From the end backwards, so that each search helps the next. NBoard plots the scores as Black's.
    fn analyze(&mut self, replies: &mut Replies) {
        let mut limits = bounded(self.limits.clone());
        limits.move_time = limits.move_time.map(|time| time / POSITIONS_A_MOVE);
        for (moves, position) in self.played.line.positions().iter().enumerate().rev() {
            let score = self.searcher.search(position, &limits).score;
            // A search that was cut short must not be plotted as a whole one.
            if self.pings.stop.load(Ordering::Relaxed) {
                break;
            }
            // Adding 0 turns -0 into 0.
            replies.say(&format!(
                "analysis {moves} {:.2}",
                score * self.game.to_move(position).sign() as f32 + 0.0
            ));
        }
    }
}
