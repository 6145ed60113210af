//! Our engine behind GTP, with what the Quarry GUI adds.

use crate::games::GtpDialect;
use crate::protocols::served::{Served, bounded};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{Clock, Color, Limits, Line, Requests, Scale, Searcher};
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

struct Engine<'a, G: BotzoneGame> {
    game: &'a G,
    dialect: GtpDialect,
    searcher: Box<dyn Searcher<G>>,
    limits: Limits,
    line: Line<G>,
    /// The length of the line before each command that added to it, which may have added a pass too.
    undone: Vec<usize>,
    settings: Time,
    left: [Time; 2],
}

pub(crate) fn serve<G: BotzoneGame>(
    game: &G,
    dialect: GtpDialect,
    served: Served<G>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut input = Requests::new(served.input, |_| {});
    let settings = Time::default();
    let mut engine = Engine {
        game,
        dialect,
        searcher: served.searcher,
        limits: served.limits,
        line: Line::new(game.start()),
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

impl<G: BotzoneGame> Engine<'_, G> {
    fn obey(&mut self, command: &[&str]) -> Result<String, &'static str> {
        match *command {
            ["protocol_version"] => return Ok("2".into()),
            ["name"] => return Ok("evalsmith".into()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            ["list_games"] => return Ok(self.dialect.name.into()),
            ["showboard"] => return Ok(self.picture()),
            ["final_score"] => return self.final_score(),
            [name @ ("genmove" | "reg_genmove"), side] => {
                return self.choose(color(side)?, name == "genmove");
            }
            ["quit"] => {}
            ["set_game", ref name @ ..] if self.is_called(&name.join(" ")) => {}
            ["set_game", ..] => return Err("unsupported game"),
            ["komi", komi] => drop(komi.parse::<f64>().map_err(|_| SYNTAX)?),
            ["boardsize", size] if number(size)? as usize != self.game.size() => {
                return Err("unacceptable size");
            }
            ["boardsize", _] | ["clear_board"] => {
                self.line = Line::new(self.game.start());
                self.left = [self.settings; 2];
                self.undone.clear();
                self.searcher.forget();
            }
            ["play", side, played] => {
                let unreadable = if played == "pass" {
                    "illegal move"
                } else {
                    SYNTAX
                };
                let played = self.dialect.read(self.game, played).ok_or(unreadable)?;
                let mut line = self.line_for(color(side)?).ok_or("illegal move")?;
                line.push(self.game, played)
                    .then(|| self.go_on(line))
                    .ok_or("illegal move")?;
            }
            ["undo"] => self.line.truncate(self.undone.pop().ok_or("cannot undo")?),
            ["time_settings", main, overtime, moves] => {
                let main = seconds(main)?;
                let overtime = seconds(overtime)?;
                let moves = number(moves)?;
                // Overtime for no moves is how GTP says that there is no limit.
                let limited = if overtime.is_zero() {
                    !main.is_zero()
                } else {
                    moves > 0
                };
                self.settings = Time {
                    main: limited.then_some(main),
                    overtime: overtime.checked_div(moves).filter(|time| !time.is_zero()),
                };
                self.left = [self.settings; 2];
            }
            ["time_left", side, time, moves] => {
                self.left[color(side)? as usize] = match (seconds(time)?, number(moves)?) {
                    (time, 0) => Time {
                        main: Some(time),
                        ..self.settings
                    },
                    (time, moves) => Time {
                        main: Some(Duration::ZERO),
                        overtime: Some(time / moves),
                    },
                };
            }
            [name, ..] if COMMANDS.contains(&name) => return Err(SYNTAX),
            _ => return Err("unknown command"),
        }
        Ok(String::new())
    }

    fn is_called(&self, name: &str) -> bool {
        [self.dialect.name, self.game.name()]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
    }

    fn go_on(&mut self, line: Line<G>) {
        self.undone.push(self.line.moves().len());
        self.line = line;
    }

    /// The game with `side` to move, if need be after a forced pass that was left out.
    fn line_for(&self, side: Color) -> Option<Line<G>> {
        let mut line = self.line.clone();
        (self.game.to_move(line.end()) == side || line.pass_if_forced(self.game)).then_some(line)
    }

    fn choose(&mut self, side: Color, play: bool) -> Result<String, &'static str> {
        if self.game.result(self.line.end()).is_some() {
            return Ok(if self.game.pass().is_some() {
                "pass"
            } else {
                "resign"
            }
            .into());
        }
        let mut line = self.line_for(side).ok_or("wrong color")?;
        let mut limits = self.limits.clone();
        limits.hurry_forced_moves = true;
        let time = &mut self.left[side as usize];
        match (time.main, time.overtime) {
            (main, Some(overtime)) if main.is_none_or(|main| main < 10 * overtime) => {
                limits.move_time = Some(
                    limits
                        .move_time
                        .unwrap_or(Duration::MAX)
                        .min(overtime * 9 / 10),
                );
            }
            (main, _) => {
                limits.clock = main.map(|remaining| Clock {
                    remaining,
                    increment: Duration::ZERO,
                })
            }
        }
        let started = std::time::Instant::now();
        let best = self
            .searcher
            .search(line.end(), &bounded(limits))
            .best
            .ok_or("cannot move")?;
        if play && line.push(self.game, best) {
            time.main = time.main.map(|main| main.saturating_sub(started.elapsed()));
            self.go_on(line);
        }
        Ok(self.dialect.write(self.game, best))
    }

    fn final_score(&self) -> Result<String, &'static str> {
        let end = self.line.end();
        let for_black =
            self.game.result(end).ok_or("cannot score")? * self.game.to_move(end).sign();
        // A game that is only won or lost has no margin.
        let margin = if self.game.scale() == Scale::Odds {
            1
        } else {
            for_black.abs()
        };
        Ok(match for_black {
            0 => "0".to_string(),
            1.. => format!("B+{margin}"),
            _ => format!("W+{margin}"),
        })
    }

    fn picture(&self) -> String {
        let size = self.game.size();
        let board = self.game.board_text(self.line.end());
        let cells: Vec<String> = board
            .chars()
            .take_while(|&cell| cell != ' ')
            .map(String::from)
            .collect();
        let heading = format!("{} to move", self.game.to_move(self.line.end()));
        if cells.len() != size * size {
            return format!("{heading}\n{board}");
        }
        let width = size.to_string().len();
        let letters: Vec<String> = self
            .dialect
            .letters
            .chars()
            .take(size)
            .map(String::from)
            .collect();
        let row = |(cells, row): (&[String], i32)| {
            format!(
                "\n{:>width$} {}",
                self.dialect.row_number(size, row),
                cells.join(" ")
            )
        };
        let rows: String = cells.chunks(size).zip(0..).map(row).collect();
        format!("{heading}\n{:width$} {}{rows}", "", letters.join(" "))
    }
}
