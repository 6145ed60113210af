//! Othello games in GGF, as NBoard's protocol carries them.

use evalsmith_engine::{Clock, Color, Error, Game, Line};
use std::time::Duration;

/// A game that starts at `position`, with so much time for each side.
pub(super) fn write<G: Game>(game: &G, position: &G::Position, time: Option<Duration>) -> String {
    let seconds = time.map(|time| time.as_secs().max(1));
    let clock = seconds
        .map(|seconds| format!("TI[{}:{:02}]", seconds / 60, seconds % 60))
        .unwrap_or_default();
    let size = game.size();
    let board = game.board_text(position).replace('X', "*");
    format!(
        "(;GM[Othello]PC[evalsmith]PB[black]PW[white]RE[?]{clock}TY[{size}]BO[{size} {board}];)"
    )
}

/// A move, with its score and time where they are given.
pub(super) struct Annotated<M> {
    pub(super) played: M,
    pub(super) score: Option<f32>,
    time: Option<Duration>,
}

impl<M: Copy> Annotated<M> {
    /// Reads `F5`, `F5/eval/seconds` or `F5 eval seconds`.
    pub(super) fn parse<G: Game<Move = M>>(game: &G, text: &str) -> Result<Annotated<M>, Error> {
        let mut fields: Vec<&str> = if text.contains('/') {
            text.split('/').map(str::trim).collect()
        } else {
            text.split_whitespace().collect()
        };
        fields.resize(3, "");
        let [played] = game.parse_moves(fields[0])?[..] else {
            return Err(Error::new("expected one move"));
        };
        let score = fields[1]
            .parse()
            .ok()
            .filter(|score: &f32| score.is_finite());
        Ok(Annotated {
            played,
            score,
            time: parse_time(fields[2]),
        })
    }
}

/// `[[hours:]minutes:]seconds`.
fn parse_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| {
        Some(60.0 * sum + part.parse::<f64>().ok()?)
    })?;
    Duration::try_from_secs_f64(seconds.min(1e8)).ok()
}

/// `time/increment/extension`.
fn parse_clock(text: &str) -> Option<Clock> {
    let mut times = text
        .split('/')
        .map(|part| parse_time(part.split(',').next().unwrap_or_default()));
    let remaining = times.next().flatten().filter(|time| !time.is_zero())?;
    Some(Clock {
        remaining,
        increment: times.next().flatten().unwrap_or_default(),
    })
}

/// A game, with Black's and White's clocks.
pub(super) struct TimedGame<G: Game> {
    pub(super) line: Line<G>,
    pub(super) clocks: [Option<Clock>; 2],
}

impl<G: Game> TimedGame<G> {
    pub(super) fn new(game: &G) -> TimedGame<G> {
        TimedGame {
            line: Line::new(game.start()),
            clocks: [None; 2],
        }
    }

    pub(super) fn parse(game: &G, text: &str) -> Result<TimedGame<G>, Error> {
        let body = text
            .trim()
            .strip_prefix("(;")
            .and_then(|text| text.strip_suffix(";)"));
        let mut rest = body.ok_or_else(|| Error::new("a GGF game lies between (; and ;)"))?;
        let mut timed = TimedGame::new(game);
        while !rest.trim().is_empty() {
            let pair = rest
                .split_once('[')
                .and_then(|(key, rest)| Some((key.trim(), rest.split_once(']')?)));
            let (key, (value, after)) = pair.ok_or_else(|| Error::new("expected KEY[value]"))?;
            rest = after;
            match key {
                "BO" => {
                    let size = game.size();
                    let board = value
                        .trim()
                        .strip_prefix(&format!("{size} "))
                        .and_then(|board| game.parse_board(board));
                    timed.line =
                        Line::new(board.ok_or_else(|| {
                            Error::new(format!("the board is not {size}x{size}"))
                        })??);
                }
                "TI" => timed.clocks = [parse_clock(value); 2],
                "TB" => timed.clocks[Color::Black as usize] = parse_clock(value),
                "TW" => timed.clocks[Color::White as usize] = parse_clock(value),
                "B" | "W" => timed.play(game, value)?,
                _ => {}
            }
        }
        Ok(timed)
    }

    /// Plays a move, after a forced pass if that was left out, and charges its time.
    pub(super) fn play(&mut self, game: &G, text: &str) -> Result<(), Error> {
        let Annotated { played, time, .. } = Annotated::parse(game, text)?;
        let mut line = self.line.clone();
        if Some(played) != game.pass() {
            line.pass_if_forced(game);
        }
        let position = *line.end();
        if !line.push(game, played) {
            return Err(Error::new(format!(
                "{} {}",
                game.move_text(played),
                game.objection(&position, played)
            )));
        }
        if let Some(clock) = &mut self.clocks[game.to_move(&position) as usize] {
            clock.remaining =
                clock.remaining.saturating_sub(time.unwrap_or_default()) + clock.increment;
        }
        self.line = line;
        Ok(())
    }
}
