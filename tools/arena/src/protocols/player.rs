//! Whoever chooses moves: our own search, or a protocol's client.

use evalsmith_engine::{Color, Error, ErrorKind, Game, Limits, Line};
use std::time::Duration;

/// Chooses moves. After an error it is not asked again.
pub(crate) trait Player<G: Game>: Send {
    /// Gets ready for a game, off the clock.
    fn new_game(&mut self, limits: &Limits) -> Result<(), Error>;
    /// The move at the end of `line`, legal or not.
    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error>;
    /// Whether it has to be asked even when it can only pass.
    fn answers_passes(&self) -> bool {
        false
    }
    /// The most memory that its program was seen to hold, after a turn that failed.
    fn peak_kilobytes(&self) -> Option<u64> {
        None
    }
}

/// What a player says on its turn.
pub(crate) struct Reply<M> {
    /// `None` resigns.
    pub(crate) played: Option<M>,
    pub(crate) score: Option<f32>,
    pub(crate) exact: bool,
    pub(crate) cost: Cost,
}

impl<M> Reply<M> {
    pub(crate) fn unscored(played: Option<M>, cost: Cost) -> Reply<M> {
        Reply {
            played,
            score: None,
            exact: false,
            cost,
        }
    }
}

/// What a turn took.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    /// From the request to the move. The client's own waits and checks are left out.
    pub(crate) time: Duration,
    /// What all of a program's threads and processes have used since its last move, where the system tells.
    pub(crate) cpu_time: Option<Duration>,
    /// The most memory that the program was seen to hold.
    pub(crate) peak_kilobytes: Option<u64>,
    /// Whether a Botzone bot had been kept running since its last turn.
    pub(crate) was_running: bool,
}

impl Cost {
    pub(crate) fn of(time: Duration) -> Cost {
        Cost {
            time,
            cpu_time: None,
            peak_kilobytes: None,
            was_running: false,
        }
    }

    /// The time that counts against Botzone's limit.
    pub(crate) fn charged_time(self) -> Duration {
        self.cpu_time.unwrap_or(self.time)
    }
}

/// An error for which a player forfeits its game. One of any other kind is ours, and ends the match.
pub(crate) fn fault(cause: impl Into<String>) -> Error {
    Error::new(cause).with_kind(ErrorKind::Program)
}

pub(crate) fn is_fault(error: &Error) -> bool {
    error.kind() == ErrorKind::Program
}

/// The start of a line, for an error message.
pub(super) fn excerpt(line: &str) -> String {
    format!("{:?}", line.trim().chars().take(120).collect::<String>())
}

/// A colour as a board's text has it.
pub(super) fn letter(color: Color) -> char {
    if color == Color::Black { 'X' } else { 'O' }
}

/// The moves that the side to move may still have to make.
pub(super) fn moves_left<G: Game>(game: &G, position: &G::Position) -> u32 {
    game.plies_left(position).div_ceil(2).max(1) as u32
}

/// The time for the rest of the game, for a protocol that knows no time by the move.
pub(super) fn game_time(limits: &Limits, moves_left: u32) -> Option<Duration> {
    limits
        .clock
        .map(|clock| clock.remaining)
        .or(limits.move_time.map(|time| time * moves_left))
}
