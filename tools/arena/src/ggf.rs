//! Reversi games in GGF, as NBoard's protocol carries them.

use evalsmith_engine::reversi::{Move, Position, Reversi};
use evalsmith_engine::{Clock, Color, Error, Game, Line};
use std::time::Duration;

/// A game that starts at `position`, with so much time for each side.
pub(crate) fn write(position: &Position, time: Option<Duration>) -> String {
    let seconds = time.map(|time| time.as_secs().max(1));
    let clock = seconds.map(|seconds| format!("TI[{}:{:02}]", seconds / 60, seconds % 60)).unwrap_or_default();
    format!(
        "(;GM[Othello]PC[evalsmith]PB[black]PW[white]RE[?]{clock}TY[8]BO[8 {}];)",
        Reversi.board_text(position).replace('X', "*")
    )
}

/// A move as `F5`, `F5/eval/seconds` or `F5 eval seconds`, with its score and time where they are given.
pub(crate) fn parse_move(text: &str) -> Result<(Move, Option<f32>, Option<Duration>), Error> {
    let mut fields: Vec<&str> =
        if text.contains('/') { text.split('/').map(str::trim).collect() } else { text.split_whitespace().collect() };
    fields.resize(3, "");
    match Reversi.parse_moves(fields[0])?[..] {
        [played] => Ok((played, fields[1].parse().ok().filter(|score: &f32| score.is_finite()), parse_time(fields[2]))),
        _ => Err(Error::new("expected one move")),
    }
}

/// `[[hours:]minutes:]seconds`.
fn parse_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?;
    Duration::try_from_secs_f64(seconds.min(1e8)).ok()
}

/// A game, with Black's and White's clocks.
#[derive(Clone)]
pub(crate) struct TimedGame {
    pub(crate) line: Line<Reversi>,
    pub(crate) clocks: [Option<Clock>; 2],
}

impl TimedGame {
    pub(crate) fn parse(text: &str) -> Result<TimedGame, Error> {
        let body = text.trim().strip_prefix("(;").and_then(|text| text.strip_suffix(";)"));
        let mut rest = body.ok_or_else(|| Error::new("a GGF game lies between (; and ;)"))?;
        let mut game = TimedGame { line: Line::new(Reversi.start()), clocks: [None; 2] };
        while !rest.trim().is_empty() {
            let pair = rest.split_once('[').and_then(|(key, rest)| Some((key.trim(), rest.split_once(']')?)));
            let (key, (value, after)) = pair.ok_or_else(|| Error::new("expected KEY[value]"))?;
            rest = after;
            let mut times = value.split('/').map(|part| parse_time(part.split(',').next().unwrap_or_default()));
            let remaining = times.next().flatten().filter(|time| !time.is_zero());
            let clock =
                remaining.map(|remaining| Clock { remaining, increment: times.next().flatten().unwrap_or_default() });
            match key {
                "BO" => {
                    let board = value.trim().strip_prefix("8 ").and_then(|board| Reversi.parse_board(board));
                    game.line = Line::new(board.ok_or_else(|| Error::new("the board is not 8x8"))??);
                }
                "TI" => game.clocks = [clock; 2],
                "TB" => game.clocks[Color::Black as usize] = clock,
                "TW" => game.clocks[Color::White as usize] = clock,
                "B" | "W" => game.play(value)?,
                _ => {}
            }
        }
        Ok(game)
    }

    /// Plays a move, after a forced pass if that was left out, and charges its time.
    pub(crate) fn play(&mut self, text: &str) -> Result<(), Error> {
        let (played, _, time) = parse_move(text)?;
        let mut line = self.line.clone();
        if played != Move::Pass {
            line.pass_if_forced(&Reversi);
        }
        let position = *line.end();
        if !line.push(&Reversi, played) {
            return Err(Error::new(format!("{} {}", Reversi.move_text(played), Reversi.objection(&position, played))));
        }
        if let Some(clock) = &mut self.clocks[Reversi.to_move(&position) as usize] {
            clock.remaining = clock.remaining.saturating_sub(time.unwrap_or_default()) + clock.increment;
        }
        self.line = line;
        Ok(())
    }
}
