//! Our engine behind the protocol of Gomocup and its manager Piskvork.

use super::{Served, Setup, bounded};
use crate::process::excerpt;
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::gomoku::{Gomoku, Point, Rule};
use evalsmith_engine::{Clock, Color, Error, Game, Limits, Requests, Searcher};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The time that stands for none.
pub(crate) const NO_LIMIT: u32 = i32::MAX as u32;
/// What the program takes beside its table, in MiB.
const OVERHEAD: usize = 20;
/// The most of a move's time that is left for the answer to arrive.
const SPARE: Duration = Duration::from_millis(40);

/// How long a search may go on after `END`. A script sends that at once, and a manager kills a second later.
const LAST_THOUGHT: Duration = Duration::from_millis(500);

pub(crate) fn point_text(point: Point) -> String {
    let coordinates = Gomoku::default().coordinates(point);
    format!("{},{}", coordinates[0], coordinates[1])
}

pub(crate) fn parse_point(text: &str) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    Point::at(x.trim().parse().ok()?, y.trim().parse().ok()?)
}

struct Engine {
    setup: Setup,
    /// The user's limits, to which the manager's are added.
    limits: Limits,
    game: Gomoku,
    searcher: Box<dyn Searcher<Gomoku>>,
    /// Each stone, and whether it is ours.
    stones: Vec<(Point, bool)>,
    turn_time: Option<Duration>,
    time_left: Option<Duration>,
    has_match_limit: bool,
    /// The user's size of the table, in MiB.
    table_megabytes: usize,
    /// Why the manager's rule, and why its memory limit, cannot be kept. It is told at the next move.
    impossible: [Option<Error>; 2],
}

pub(crate) fn serve(game: &Gomoku, served: Served<Gomoku>, out: &mut dyn Write) -> io::Result<()> {
    let ended = Arc::new(AtomicBool::new(false));
    let stop = Arc::clone(&ended);
    let mut input = Requests::new(served.input, move |line| {
        if line.eq_ignore_ascii_case("END") {
            let stop = Arc::clone(&stop);
            std::thread::spawn(move || {
                std::thread::sleep(LAST_THOUGHT);
                stop.store(true, Ordering::Relaxed);
            });
        }
    });
    let mut engine = Engine {
        table_megabytes: served.setup.options.table_megabytes,
        setup: served.setup,
        limits: served.limits,
        game: *game,
        searcher: served.searcher,
        stones: Vec::new(),
        turn_time: None,
        time_left: None,
        has_match_limit: true,
        impossible: [None, None],
    };
    engine.limits.stop = Some(ended);
    while let Some((line, _)) = input.next_line() {
        let (began, (command, rest)) = (Instant::now(), line.split_once(' ').unwrap_or((&line, "")));
        let point = || parse_point(rest).ok_or_else(|| Error::new(format!("expected x,y, found {}", excerpt(rest))));
        let answer = match command.to_ascii_uppercase().as_str() {
            "END" => break,
            "INFO" => {
                engine.take_info(rest.trim());
                continue;
            }
            "ABOUT" => {
                Ok(format!("name=\"evalsmith\", version=\"{}\", author=\"evalsmith\"", env!("CARGO_PKG_VERSION")))
            }
            "START" => engine.start(rest),
            "RECTSTART" => match rest.split_once(',').filter(|(width, height)| width.trim() == height.trim()) {
                Some((size, _)) => engine.start(size),
                None => Err(Error::new("only square boards are supported")),
            },
            "RESTART" => engine.start(&engine.game.size().to_string()),
            "BEGIN" => engine.answer(engine.stones.clone(), began, out),
            "TURN" => {
                point().and_then(|point| engine.answer([&engine.stones[..], &[(point, false)]].concat(), began, out))
            }
            "BOARD" => read_board(&mut input).and_then(|stones| engine.answer(stones, began, out)),
            "TAKEBACK" => point().and_then(|point| {
                let index = engine.stones.iter().position(|stone| stone.0 == point);
                engine.stones.remove(index.ok_or_else(|| Error::new("there is no stone there"))?);
                Ok("OK".to_string())
            }),
            "SWAP2BOARD" => {
                read_board(&mut input).or(Ok(Vec::new())).map(|_| "UNKNOWN swap2 is not supported".to_string())
            }
            _ => Ok(format!("UNKNOWN command {}", excerpt(command))),
        };
        writeln!(out, "{}", answer.unwrap_or_else(|error| format!("ERROR {error}")))?;
        out.flush()?;
    }
    Ok(())
}

/// The stones up to `DONE`. All lines are taken even after a bad one, so that none is read as a command.
fn read_board(input: &mut Requests) -> Result<Vec<(Point, bool)>, Error> {
    let mut stones = Ok(Vec::new());
    while let Some((line, _)) = input.next_line() {
        let stone = line.rsplit_once(',').and_then(|(point, owner)| Some((parse_point(point)?, owner.trim())));
        match (&mut stones, stone) {
            _ if line.eq_ignore_ascii_case("DONE") => return stones,
            _ if line.eq_ignore_ascii_case("END") => break,
            (Ok(stones), Some((point, owner @ ("1" | "2")))) if stones.len() < 1000 => {
                stones.push((point, owner == "1"))
            }
            (Ok(_), _) => stones = Err(Error::new(format!("expected x,y,1 or x,y,2, found {}", excerpt(&line)))),
            _ => {}
        }
    }
    Err(Error::new("the board has no DONE"))
}

impl Engine {
    fn set_up(&mut self, game: Gomoku, table_megabytes: usize) -> Result<(), Error> {
        if (game, table_megabytes) != (self.game, self.setup.options.table_megabytes) {
            // The old table goes first, so that the two are never held at once.
            self.setup.options.table_megabytes = 0;
            self.searcher = self.setup.searcher(&game)?;
            self.setup.options.table_megabytes = table_megabytes;
            (self.searcher, self.game) = (self.setup.searcher(&game)?, game);
        }
        Ok(())
    }

    fn start(&mut self, size: &str) -> Result<String, Error> {
        let size = size.trim().parse().map_err(|_| Error::new(format!("expected a size, found {}", excerpt(size))))?;
        self.set_up(Gomoku::new(size, self.game.rule())?, self.setup.options.table_megabytes)?;
        self.stones.clear();
        self.searcher.forget();
        Ok("OK".to_string())
    }

    fn take_info(&mut self, text: &str) {
        let Some((key, Ok(value))) = text.split_once(' ').map(|(key, value)| (key, value.trim().parse::<i64>())) else {
            return;
        };
        let time = (value < NO_LIMIT.into()).then(|| Duration::from_millis(value.max(0) as u64));
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.turn_time = time,
            "timeout_match" => (self.has_match_limit, self.time_left) = (value != 0, time),
            "time_left" => self.time_left = time,
            "rule" => {
                let rule = if value & 1 == 1 { Rule::Standard } else { Rule::Freestyle };
                let unsupported = [(4, "renju"), (8, "caro"), (2, "the continuous game")]
                    .into_iter()
                    .find(|other| value & other.0 != 0);
                self.impossible[0] = match unsupported {
                    Some((_, name)) => Some(Error::new(format!("{name} is not supported"))),
                    None => Gomoku::new(self.game.size(), rule)
                        .and_then(|game| self.set_up(game, self.setup.options.table_megabytes))
                        .err(),
                };
            }
            "max_memory" => {
                let room = if value <= 0 { Some(usize::MAX) } else { ((value >> 20) as usize).checked_sub(OVERHEAD) };
                let room = room.ok_or_else(|| Error::new(format!("the engine needs {OVERHEAD} MiB of memory")));
                self.impossible[1] = room.and_then(|room| self.set_up(self.game, room.min(self.table_megabytes))).err();
            }
            _ => {}
        }
    }

    /// Our move on a board with these stones. After an error the board stays as it was.
    fn answer(&mut self, stones: Vec<(Point, bool)>, began: Instant, out: &mut dyn Write) -> Result<String, Error> {
        self.impossible.iter().flatten().next().cloned().map_or(Ok(()), Err)?;
        let own =
            if 2 * stones.iter().filter(|stone| stone.1).count() < stones.len() { Color::White } else { Color::Black };
        let colored: Vec<_> = stones.iter().map(|&(point, is_own)| (point, if is_own { own } else { !own })).collect();
        let position = self.game.set_up(&colored, own)?;
        let mut limits = self.limits.clone();
        let turn_time = self.turn_time.map(|time| time - (time / 10).min(SPARE));
        limits.move_time =
            limits.move_time.into_iter().chain(turn_time).min().map(|time| time.saturating_sub(began.elapsed()));
        limits.clock = self
            .time_left
            .filter(|_| self.has_match_limit)
            .map(|remaining| Clock { remaining, increment: Duration::ZERO });
        let analysis = self.searcher.search(&position, &bounded(limits));
        let best = analysis.best.ok_or_else(|| Error::new("the game is over"))?;
        self.stones = [&stones[..], &[(best, true)]].concat();
        self.time_left = self.time_left.map(|left| left.saturating_sub(began.elapsed()));
        // A failure to write shows again with the move.
        let _ = writeln!(out, "MESSAGE score {:+.1} depth {} nodes {}", analysis.score, analysis.depth, analysis.nodes);
        Ok(point_text(best))
    }
}
