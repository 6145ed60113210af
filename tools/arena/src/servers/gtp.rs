//! GTP version 2, with what the Quarry GUI adds.

use super::{Served, bounded};
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Clock, Color, Game, Limits, Line, Requests, Searcher};
use std::io::{self, Write};
use std::time::Duration;

const COMMANDS: [&str; 19] = [
    "boardsize",
    "clear_board",
    "final_score",
    "genmove",
    "known_command",
    "komi",
    "list_commands",
    "list_games",
    "name",
    "play",
    "protocol_version",
    "quit",
    "reg_genmove",
    "set_game",
    "showboard",
    "time_left",
    "time_settings",
    "undo",
    "version",
];
const SYNTAX: &str = "syntax error";

/// One side's time: for the game, and for each move once that has run out.
#[derive(Clone, Copy, Default)]
struct Time {
    main: Option<Duration>,
    overtime: Option<Duration>,
}

struct Engine {
    searcher: Box<dyn Searcher<Reversi>>,
    limits: Limits,
    line: Line<Reversi>,
    /// The length of the line before each command that added to it, which may have added a pass too.
    undone: Vec<usize>,
    settings: Time,
    left: [Time; 2],
}

pub(crate) fn serve(served: Served<Reversi>, out: &mut dyn Write) -> io::Result<()> {
    let mut input = Requests::new(served.input, |_| {});
    let (line, settings) = (Line::new(Reversi.start()), Time::default());
    let mut engine = Engine {
        searcher: served.searcher,
        limits: served.limits,
        line,
        undone: Vec::new(),
        settings,
        left: [settings; 2],
    };
    while let Some((text, _)) = input.next_line() {
        let text = text.split('#').next().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();
        let (id, command) = match &words[..] {
            [] => continue,
            [id, command @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, command),
            command => ("", command),
        };
        match engine.obey(command) {
            Ok(reply) => write!(out, "={id} {reply}\n\n")?,
            Err(reason) => write!(out, "?{id} {reason}\n\n")?,
        }
        out.flush()?;
        if command == ["quit"] {
            break;
        }
    }
    Ok(())
}

fn color(word: &str) -> Result<Color, &'static str> {
    match word {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(SYNTAX),
    }
}

fn number(word: &str) -> Result<u32, &'static str> {
    word.parse().map_err(|_| SYNTAX)
}

fn seconds(word: &str) -> Result<Duration, &'static str> {
    number(word).map(|seconds| Duration::from_secs(seconds.into()))
}

impl Engine {
    fn obey(&mut self, command: &[&str]) -> Result<String, &'static str> {
        match *command {
            ["protocol_version"] => return Ok("2".into()),
            ["name"] => return Ok("evalsmith".into()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            ["list_games"] => return Ok("Othello".into()),
            ["showboard"] => return Ok(self.picture()),
            ["final_score"] => return self.final_score(),
            [name @ ("genmove" | "reg_genmove"), side] => return self.choose(color(side)?, name == "genmove"),
            ["quit"] | ["set_game", "othello" | "reversi"] => {}
            ["set_game", ..] => return Err("unsupported game"),
            ["komi", komi] => drop(komi.parse::<f64>().map_err(|_| SYNTAX)?),
            ["boardsize", size] if number(size)? != 8 => return Err("unacceptable size"),
            ["boardsize", _] | ["clear_board"] => {
                (self.line, self.left) = (Line::new(Reversi.start()), [self.settings; 2]);
                self.undone.clear();
                self.searcher.forget();
            }
            ["play", side, played] => {
                let &[played] = &Reversi.parse_moves(played).map_err(|_| SYNTAX)?[..] else { return Err(SYNTAX) };
                let mut line = self.line_for(color(side)?).ok_or("illegal move")?;
                line.push(&Reversi, played).then(|| self.go_on(line)).ok_or("illegal move")?;
            }
            ["undo"] => self.line.truncate(self.undone.pop().ok_or("cannot undo")?),
            ["time_settings", main, overtime, moves] => {
                let (main, overtime, moves) = (seconds(main)?, seconds(overtime)?, number(moves)?);
                // Overtime for no moves is how GTP says that there is no limit.
                let limited = if overtime.is_zero() { !main.is_zero() } else { moves > 0 };
                self.settings = Time {
                    main: limited.then_some(main),
                    overtime: overtime.checked_div(moves).filter(|time| !time.is_zero()),
                };
                self.left = [self.settings; 2];
            }
            ["time_left", side, time, moves] => {
                self.left[color(side)? as usize] = match (seconds(time)?, number(moves)?) {
                    (time, 0) => Time { main: Some(time), ..self.settings },
                    (time, moves) => Time { main: Some(Duration::ZERO), overtime: Some(time / moves) },
                };
            }
            [name, ..] if COMMANDS.contains(&name) => return Err(SYNTAX),
            _ => return Err("unknown command"),
        }
        Ok(String::new())
    }

    fn go_on(&mut self, line: Line<Reversi>) {
        self.undone.push(self.line.moves().len());
        self.line = line;
    }

    /// The game with `side` to move, if need be after a forced pass that was left out.
    fn line_for(&self, side: Color) -> Option<Line<Reversi>> {
        let mut line = self.line.clone();
        (Reversi.to_move(line.end()) == side || line.pass_if_forced(&Reversi)).then_some(line)
    }

    fn choose(&mut self, side: Color, play: bool) -> Result<String, &'static str> {
        if Reversi.result(self.line.end()).is_some() {
            return Ok("pass".into());
        }
        let mut line = self.line_for(side).ok_or("wrong color")?;
        let (mut limits, time) = (self.limits.clone(), &mut self.left[side as usize]);
        match (time.main, time.overtime) {
            (main, Some(overtime)) if main.is_none_or(|main| main < 10 * overtime) => {
                limits.move_time = Some(limits.move_time.unwrap_or(Duration::MAX).min(overtime * 9 / 10));
            }
            (main, _) => limits.clock = main.map(|remaining| Clock { remaining, increment: Duration::ZERO }),
        }
        let started = std::time::Instant::now();
        let best = self.searcher.search(line.end(), &bounded(limits)).best.unwrap_or(Move::Pass);
        if play && line.push(&Reversi, best) {
            time.main = time.main.map(|main| main.saturating_sub(started.elapsed()));
            self.go_on(line);
        }
        Ok(Reversi.move_text(best))
    }

    fn final_score(&self) -> Result<String, &'static str> {
        let end = self.line.end();
        Ok(match Reversi.result(end).ok_or("cannot score")? * Reversi.to_move(end).sign() {
            0 => "0".to_string(),
            margin => format!("{}+{}", if margin > 0 { 'B' } else { 'W' }, margin.abs()),
        })
    }

    fn picture(&self) -> String {
        let cells: Vec<String> = Reversi.board_text(self.line.end()).chars().take(64).map(String::from).collect();
        let rows: String =
            cells.chunks(8).zip(1..).map(|(row, number)| format!("\n{number} {}", row.join(" "))).collect();
        format!("{} to move\n  a b c d e f g h{rows}", Reversi.to_move(self.line.end()))
    }
}
