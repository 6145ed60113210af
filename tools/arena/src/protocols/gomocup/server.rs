//! Our engine as a Gomocup brain.

use super::wire::{NO_LIMIT, parse_point, point_text};
use crate::games::Playable;
use crate::protocols::line_ends::CrAsLf;
use crate::protocols::player::{excerpt, letter};
use crate::protocols::served::{Served, Setup, bounded};
use evalsmith_engine::{Clock, Color, Error, Limits, Requests, SearchOptions, Searcher};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What the program takes beside its table, in MiB.
const OVERHEAD: usize = 20;
/// The most of a move's time that is left for the answer to arrive.
const SPARE: Duration = Duration::from_millis(40);
/// How long a search may go on after `END`. A script sends that at once, and a manager kills a second later.
const LAST_THOUGHT: Duration = Duration::from_millis(500);
const MAX_STONES: usize = 1000;

#[derive(Clone, Copy)]
struct Stone<M> {
    point: M,
    is_own: bool,
}

/// The manager's limits.
#[derive(Default)]
struct Told {
    turn_time: Option<Duration>,
    time_left: Option<Duration>,
    has_no_match_limit: bool,
    depth: Option<u32>,
    nodes: Option<u64>,
}

struct Engine<G: Playable> {
    setup: Setup,
    game: G,
    searcher: Box<dyn Searcher<G>>,
    stones: Vec<Stone<G::Move>>,
    /// The user's limits and options, which the manager's can only lower.
    limits: Limits,
    options: SearchOptions,
    told: Told,
    /// Why the manager's rule cannot be kept. It is told at the next move.
    rule_error: Option<Error>,
    /// The same for its memory limit.
    memory_error: Option<Error>,
}

pub(crate) fn serve<G: Playable>(
    game: &G,
    served: Served<G>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let ended = Arc::new(AtomicBool::new(false));
    let stop = Arc::clone(&ended);
    let mut input = Requests::new(CrAsLf(served.input), move |line| {
        if line.eq_ignore_ascii_case("END") {
            let later = Arc::clone(&stop);
            let timer = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(LAST_THOUGHT);
                later.store(true, Ordering::Relaxed);
            });
            stop.fetch_or(timer.is_err(), Ordering::Relaxed);
        }
    });
    let mut engine = Engine {
        options: served.setup.options.clone(),
        setup: served.setup,
        game: game.clone(),
        searcher: served.searcher,
        stones: Vec::new(),
        limits: served.limits,
        told: Told::default(),
        rule_error: None,
        memory_error: None,
    };
    engine.limits.stop = Some(ended);
    while let Some((line, _)) = input.next_line() {
        let began = Instant::now();
        let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let point = parse_point(&engine.game, rest)
            .ok_or_else(|| Error::new(format!("expected x,y, found {}", excerpt(rest))));
        let answer = match command.to_ascii_uppercase().as_str() {
            "END" => break,
            "INFO" => {
                engine.take_info(rest.trim());
                continue;
            }
            "ABOUT" => Ok(format!(
                "name=\"evalsmith\", version=\"{}\", author=\"evalsmith\"",
                env!("CARGO_PKG_VERSION")
            )),
            "START" => engine.start(rest),
            "RECTSTART" => match rest
                .split_once(',')
                .filter(|(width, height)| width.trim() == height.trim())
            {
                Some((size, _)) => engine.start(size),
                None => Err(Error::new("only square boards are supported")),
            },
            "RESTART" => engine.start(&engine.game.size().to_string()),
            "BEGIN" => engine.answer(engine.stones.clone(), began, out),
            "TURN" => point.and_then(|point| {
                engine.answer(
                    [
                        &engine.stones[..],
                        &[Stone {
                            point,
                            is_own: false,
                        }],
                    ]
                    .concat(),
                    began,
                    out,
                )
            }),
            "BOARD" => read_board(&engine.game, &mut input)
                .and_then(|stones| engine.answer(stones, began, out)),
            "TAKEBACK" => point.and_then(|point| {
                let index = engine.stones.iter().position(|stone| stone.point == point);
                engine
                    .stones
                    .remove(index.ok_or_else(|| Error::new("there is no stone there"))?);
                Ok("OK".to_string())
            }),
            "SWAP2BOARD" => {
                drop(read_board(&engine.game, &mut input));
                Ok("UNKNOWN swap2 is not supported".to_string())
            }
            _ => Ok(format!("UNKNOWN command {}", excerpt(command))),
        };
        writeln!(
            out,
            "{}",
            answer.unwrap_or_else(|error| format!("ERROR {error}"))
        )?;
        out.flush()?;
    }
    Ok(())
}

/// The stones up to `DONE`. All lines are taken even after a bad one, so that none is read as a command.
fn read_board<G: Playable>(game: &G, input: &mut Requests) -> Result<Vec<Stone<G::Move>>, Error> {
    let mut stones = Ok(Vec::new());
    while let Some((line, _)) = input.next_line() {
        let stone = line
            .rsplit_once(',')
            .and_then(|(point, owner)| Some((parse_point(game, point)?, owner.trim())));
        match (&mut stones, stone) {
            _ if line.eq_ignore_ascii_case("DONE") => return stones,
            _ if line.eq_ignore_ascii_case("END") => break,
            (Ok(stones), Some((point, owner @ ("1" | "2")))) if stones.len() < MAX_STONES => stones
                .push(Stone {
                    point,
                    is_own: owner == "1",
                }),
            (Ok(_), _) => {
                stones = Err(Error::new(format!(
                    "expected x,y,1 or x,y,2, found {}",
                    excerpt(&line)
                )))
            }
            _ => {}
        }
    }
    Err(Error::new("the board has no DONE"))
}

/// The position with these stones and our side to move. They come in any order, so only their counts tell our colour.
fn set_up<G: Playable>(game: &G, stones: &[Stone<G::Move>]) -> Result<G::Position, Error> {
    let own_stones = stones.iter().filter(|stone| stone.is_own).count();
    let own = if 2 * own_stones < stones.len() {
        Color::White
    } else {
        Color::Black
    };
    let size = game.size();
    let mut cells = vec!['-'; size * size];
    for stone in stones {
        let refuse = |cause: &str| {
            Err(Error::new(format!(
                "{} {cause}",
                game.move_text(stone.point)
            )))
        };
        let cell = match game.coordinates(stone.point)[..] {
            [x, y] if (x.max(y) as usize) < size => &mut cells[y as usize * size + x as usize],
            _ => return refuse(&format!("is off the {size}x{size} board")),
        };
        if *cell != '-' {
            return refuse("is on an occupied point");
        }
        *cell = letter(if stone.is_own { own } else { !own });
    }
    let board: String = cells.into_iter().chain([' ', letter(own)]).collect();
    game.parse_board(&board)
        .unwrap_or_else(|| Err(Error::new("the game has no such board")))
}

fn lesser<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}

impl<G: Playable> Engine<G> {
    /// Makes a new search if the game or the options are not those of the present one.
    fn change(&mut self, game: G, table_megabytes: usize, threads: usize) -> Result<(), Error> {
        let options = &mut self.setup.options;
        if game.variant() != self.game.variant()
            || table_megabytes != options.table_megabytes
            || threads != options.threads
        {
            // The old table goes first, so that the two are never held at once.
            options.table_megabytes = 0;
            options.threads = threads;
            self.searcher = self.setup.searcher(&game)?;
            self.game = game;
            self.setup.options.table_megabytes = table_megabytes;
            self.searcher = self.setup.searcher(&self.game)?;
        }
        Ok(())
    }

    fn change_game(&mut self, size: usize, rule: u32) -> Result<(), Error> {
        let game = self.game.gomocup_variant(size, rule)?;
        self.change(
            game,
            self.setup.options.table_megabytes,
            self.setup.options.threads,
        )
    }

    fn start(&mut self, size: &str) -> Result<String, Error> {
        let size = size
            .trim()
            .parse()
            .map_err(|_| Error::new(format!("expected a size, found {}", excerpt(size))))?;
        self.change_game(size, self.game.facts().gomocup_rule)?;
        self.stones.clear();
        self.searcher.forget();
        Ok("OK".to_string())
    }

    fn take_info(&mut self, text: &str) {
        let Some((key, Ok(value))) = text
            .split_once(' ')
            .map(|(key, value)| (key, value.trim().parse::<i64>()))
        else {
            return;
        };
        let time = (value < NO_LIMIT.into()).then(|| Duration::from_millis(value.max(0) as u64));
        // As a count, 0 stands for no limit.
        let count = u64::try_from(value).ok().filter(|&count| count > 0);
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.told.turn_time = time,
            "timeout_match" => {
                self.told.has_no_match_limit = value == 0;
                self.told.time_left = time;
            }
            "time_left" => self.told.time_left = time,
            "max_depth" => self.told.depth = count.and_then(|depth| depth.try_into().ok()),
            "max_node" => self.told.nodes = count,
            "rule" => self.rule_error = self.change_game(self.game.size(), value as u32).err(),
            "max_memory" => {
                let room = count.map_or(Some(usize::MAX), |bytes| {
                    ((bytes >> 20) as usize).checked_sub(OVERHEAD)
                });
                let room = room.ok_or_else(|| {
                    Error::new(format!("the engine needs {OVERHEAD} MiB of memory"))
                });
                let table = room.map(|room| room.min(self.options.table_megabytes));
                self.memory_error = table
                    .and_then(|table| {
                        self.change(self.game.clone(), table, self.setup.options.threads)
                    })
                    .err();
            }
            "thread_num" if self.game.search_abilities().threads => {
                let threads = count.map_or(self.options.threads, |count| {
                    self.options.threads.min(count as usize)
                });
                let changed = self.change(
                    self.game.clone(),
                    self.setup.options.table_megabytes,
                    threads,
                );
                self.memory_error = changed.err().or(self.memory_error.take());
            }
            _ => {}
        }
    }

    fn limits(&self, began: Instant) -> Limits {
        let mut limits = self.limits.clone();
        let turn_time = self
            .told
            .turn_time
            .map(|time| time - (time / 10).min(SPARE));
        limits.move_time =
            lesser(limits.move_time, turn_time).map(|time| time.saturating_sub(began.elapsed()));
        limits.depth = lesser(limits.depth, self.told.depth);
        limits.nodes = lesser(limits.nodes, self.told.nodes);
        let time_left = self
            .told
            .time_left
            .filter(|_| !self.told.has_no_match_limit);
        limits.clock = time_left.map(|remaining| Clock {
            remaining,
            increment: Duration::ZERO,
        });
        limits.hurry_forced_moves = true;
        bounded(limits)
    }

    /// Our move on a board with these stones. After an error the board stays as it was.
    fn answer(
        &mut self,
        mut stones: Vec<Stone<G::Move>>,
        began: Instant,
        out: &mut dyn Write,
    ) -> Result<String, Error> {
        if let Some(error) = self.rule_error.as_ref().or(self.memory_error.as_ref()) {
            return Err(error.clone());
        }
        let position = set_up(&self.game, &stones)?;
        let analysis = self.searcher.search(&position, &self.limits(began));
        let point = analysis
            .best
            .ok_or_else(|| Error::new("the game is over"))?;
        stones.push(Stone {
            point,
            is_own: true,
        });
        self.stones = stones;
        self.told.time_left = self
            .told
            .time_left
            .map(|left| left.saturating_sub(began.elapsed()));
        // A failure to write shows again with the move.
        let _ = writeln!(
            out,
            "MESSAGE score {:+.1} depth {} nodes {}",
            analysis.score, analysis.depth, analysis.nodes
        );
        Ok(point_text(&self.game, point))
    }
}
