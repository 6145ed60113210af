//! Our engine behind UAI.

use super::go;
use crate::protocols::served::{Served, Setup, bounded};
use evalsmith_engine::{
    Analysis, Error, Game, Limits, Line, Requests, Scale, Searcher, Variation, perft,
};
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const MOST_MEGABYTES: usize = 4096;
const MOST_LINES: usize = 256;
/// Deeper counts of move paths would take hours, and cannot be stopped.
const MOST_PERFT: u32 = 7;
/// A logit is written as 100 `cp`.
const CP_PER_POINT: f32 = 100.0 / Scale::POINTS_PER_LOGIT;

/// What ends each `go` that has arrived and is not answered yet, and whether it has no end of its own.
#[derive(Default)]
struct Stops(Mutex<VecDeque<(Arc<AtomicBool>, bool)>>);

impl Stops {
    fn with<T>(&self, work: impl FnOnce(&mut VecDeque<(Arc<AtomicBool>, bool)>) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `stop` ends the last search before it. `quit` lets a search with a limit finish, so that a script can be piped in.
    fn notice(&self, line: &str) {
        let words = Vec::from_iter(line.split_whitespace());
        self.with(|searches| {
            for (place, (stop, is_infinite)) in searches.iter().enumerate() {
                let is_last = place + 1 == searches.len();
                let ends = match words[..] {
                    ["stop", ..] => is_last,
                    ["quit" | "go", ..] => *is_infinite,
                    _ => false,
                };
                stop.fetch_or(ends, Ordering::Relaxed);
            }
            if words.first() == Some(&"go") {
                searches.push_back((Arc::default(), words.contains(&"infinite")));
            }
        })
    }
}

struct Engine<'a, G: Game> {
    game: &'a G,
    setup: Setup,
    searcher: Box<dyn Searcher<G>>,
    limits: Limits,
    /// `None` after a position that could not be read, so that no search answers for the one before it.
    line: Option<Line<G>>,
    out: &'a mut dyn Write,
    /// The first failure to write.
    written: io::Result<()>,
}

pub(crate) fn serve<G: Game>(game: &G, served: Served<G>, out: &mut dyn Write) -> io::Result<()> {
    let stops = Arc::new(Stops::default());
    let arrivals = Arc::clone(&stops);
    // The end of the input has to end a search too.
    let input = served.input.chain(&b"\nquit\n"[..]);
    let mut input = Requests::new(input, move |line| arrivals.notice(line));
    let mut engine = Engine {
        game,
        setup: served.setup,
        searcher: served.searcher,
        limits: Limits {
            multi_pv: 1,
            ..served.limits
        },
        line: Some(Line::new(game.start())),
        out,
        written: Ok(()),
    };
    while let Some((text, _)) = input.next_line() {
        let words = Vec::from_iter(text.split_whitespace());
        let obeyed = match words[..] {
            ["quit", ..] => break,
            ["go", ref rest @ ..] => {
                let (stop, is_infinite) = stops
                    .with(|searches| searches.front().cloned())
                    .unwrap_or_default();
                engine.go(rest, &stop, is_infinite);
                stops.with(VecDeque::pop_front);
                Ok(())
            }
            _ => engine.obey(&words),
        };
        if let Err(error) = obeyed {
            engine.say(&format!("info string error: {error}"));
        }
        std::mem::replace(&mut engine.written, Ok(()))?;
    }
    Ok(())
}

fn score_text<M>(variation: &Variation<M>) -> String {
    let moves = variation.pv.len().div_ceil(2) as i32;
    match variation.score {
        score if variation.exact && score != 0.0 => {
            format!("mate {}", moves * score.signum() as i32)
        }
        score => format!("cp {}", (CP_PER_POINT * score).round() as i32),
    }
}

/// A line for each of the best moves so far.
fn info<G: Game>(game: &G, analysis: &Analysis<G::Move>, elapsed: Duration) -> String {
    let Analysis { depth, nodes, .. } = analysis;
    let speed = (*nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
    let line = |(variation, number): (&Variation<G::Move>, usize)| {
        format!(
            "info depth {depth} multipv {number} score {} time {} nodes {nodes} nps {speed} pv {}",
            score_text(variation),
            elapsed.as_millis(),
            game.moves_text(&variation.pv)
        )
    };
    Vec::from_iter(analysis.variations.iter().zip(1..).map(line)).join("\n")
}

fn number_up_to<T: std::str::FromStr + PartialOrd + From<u8> + std::fmt::Display>(
    word: &str,
    most: T,
) -> Result<T, Error> {
    let number = word
        .parse()
        .ok()
        .filter(|number| *number >= T::from(1) && *number <= most);
    number.ok_or_else(|| {
        Error::new(format!(
            "expected a number from 1 to {most}, found {word:?}"
        ))
    })
}

impl<G: Game> Engine<'_, G> {
    fn say(&mut self, text: &str) {
        if self.written.is_ok() {
            self.written = writeln!(self.out, "{text}").and_then(|()| self.out.flush());
        }
    }

    fn position(&self) -> Result<G::Position, Error> {
        let line = self
            .line
            .as_ref()
            .ok_or_else(|| Error::new("the last position was refused"))?;
        Ok(*line.end())
    }

    fn obey(&mut self, words: &[&str]) -> Result<(), Error> {
        match *words {
            ["uai", ..] => self.say(&format!(
                "id name evalsmith {}\nid author evalsmith\n\
                 option name Hash type spin default {} min 1 max {MOST_MEGABYTES}\n\
                 option name MultiPV type spin default 1 min 1 max {MOST_LINES}\nuaiok",
                env!("CARGO_PKG_VERSION"),
                self.setup.options.table_megabytes,
            )),
            ["isready", ..] => self.say("readyok"),
            ["uainewgame", ..] => self.searcher.forget(),
            ["setoption", "name", name, "value", value] => self.set_option(name, value)?,
            ["position", ref rest @ ..] => {
                self.line = None;
                self.line = Some(self.read_line(rest)?);
            }
            ["perft", depth] => {
                let paths = perft(
                    self.game,
                    &self.position()?,
                    number_up_to(depth, MOST_PERFT)?,
                );
                self.say(&format!("nodes {paths}"));
            }
            ["stop", ..] | [] => {}
            [command, ..] => return Err(Error::new(format!("cannot obey {command:?}"))),
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        match name.to_ascii_lowercase().as_str() {
            "hash" => {
                self.setup.options.table_megabytes = number_up_to(value, MOST_MEGABYTES)?;
                self.searcher = self.setup.searcher(self.game)?;
            }
            "multipv" => self.limits.multi_pv = number_up_to(value, MOST_LINES)?,
            _ => return Err(Error::new(format!("there is no option {name:?}"))),
        }
        Ok(())
    }

    fn read_line(&self, words: &[&str]) -> Result<Line<G>, Error> {
        let game = self.game;
        let mut parts = words.splitn(2, |&word| word == "moves");
        let start = match parts.next() {
            Some(["startpos"]) => Some(Ok(game.start())),
            Some(["fen", fields @ ..]) => game.parse_board(&fields.join(" ")),
            _ => None,
        };
        let start = start.ok_or_else(|| Error::new("expected startpos, or fen and a FEN"))??;
        let moves = game.parse_moves(&parts.next().unwrap_or_default().join(" "))?;
        Line::replay(game, start, &moves)
    }

    /// A manager waits for `bestmove` whatever happens, so where there is no move it gets the null move.
    fn go(&mut self, words: &[&str], stop: &Arc<AtomicBool>, is_infinite: bool) {
        let best = self
            .search(words, stop, is_infinite)
            .unwrap_or_else(|error| {
                self.say(&format!("info string error: {error}"));
                None
            });
        while is_infinite && !stop.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(5));
        }
        let best = best.map_or("0000".to_string(), |best| self.game.move_text(best));
        self.say(&format!("bestmove {best}"));
    }

    fn search(
        &mut self,
        words: &[&str],
        stop: &Arc<AtomicBool>,
        is_infinite: bool,
    ) -> Result<Option<G::Move>, Error> {
        let game = self.game;
        let position = self.position()?;
        let mut limits = go::read(words, game.to_move(&position), self.limits.clone())?;
        if is_infinite {
            limits.depth = limits.depth.or(Some(u32::MAX));
        }
        limits.hurry_forced_moves = true;
        limits.stop = Some(Arc::clone(stop));
        let started = Instant::now();
        let Engine {
            searcher,
            out,
            written,
            ..
        } = self;
        let mut report = |analysis: &Analysis<G::Move>| {
            if written.is_ok() && !analysis.variations.is_empty() {
                *written = writeln!(out, "{}", info(game, analysis, started.elapsed()))
                    .and_then(|()| out.flush());
            }
        };
        Ok(searcher
            .search_with_progress(&position, &bounded(limits), &mut report)
            .best)
    }
}
