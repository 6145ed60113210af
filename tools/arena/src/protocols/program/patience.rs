//! How long a program is waited for.

use super::command::Program;
use evalsmith_engine::Limits;
use std::time::Duration;

/// How long a program may take to start, or to answer when no time limit says so.
const SILENCE: Duration = Duration::from_secs(10);
/// Beyond the time that it is due, a program gets this much for a busy machine.
const MARGIN: Duration = Duration::from_secs(2);
/// The CPU time for a move of an engine that is told no time, and so keeps to a limit that we do not know.
const UNTIMED_WORK: Duration = Duration::from_secs(60);
/// What Botzone allows its slowest languages for a turn. It doubles that for the first.
const BOTZONE_TURN: Duration = Duration::from_secs(6);
/// A program counts as working while it gets one part in so many of a core.
const WORST_SLOWDOWN: u32 = 20;

/// When a program that has not answered counts as hung.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patience {
    /// It is always waited for so long.
    pub(crate) silence: Duration,
    /// After that it is waited for while it works, until it has had this much CPU time.
    work: Duration,
}

impl Patience {
    /// By the wall clock alone.
    pub(crate) fn of(silence: Duration) -> Patience {
        Patience {
            silence,
            work: Duration::ZERO,
        }
    }

    /// Whether it is over for a request that has taken so much wall time and CPU time.
    pub(super) fn is_over(self, elapsed: Duration, cpu_time: Duration) -> bool {
        let is_working = cpu_time < self.work && elapsed < WORST_SLOWDOWN * cpu_time;
        elapsed >= self.silence && !is_working
    }
}

impl Program {
    pub(crate) fn start_up_patience(&self) -> Duration {
        self.timeout.unwrap_or(SILENCE)
    }

    /// The patience for a move of an engine that was told `limits`, and whose protocol allows it `allowed`. With a game
    /// clock alone, one move may take all of that.
    pub(crate) fn patience(&self, limits: &Limits, allowed: Duration) -> Patience {
        let remaining = limits.clock.map(|clock| clock.remaining);
        let due = limits.move_time.map(|time| 2 * time + MARGIN).or(remaining);
        let usual = due.unwrap_or(SILENCE).max(allowed + MARGIN);
        let silence = self.timeout.unwrap_or(usual);
        let mut patience = Patience::of(silence.min(remaining.unwrap_or(Duration::MAX)));
        if due.is_none() && self.timeout.is_none() {
            patience.work = UNTIMED_WORK;
        }
        patience
    }

    /// The patience for a Botzone bot's turn.
    pub(crate) fn botzone_patience(&self, is_first: bool) -> Patience {
        let work = BOTZONE_TURN * if is_first { 2 } else { 1 } + MARGIN;
        let silence = work.max(SILENCE);
        self.timeout
            .map_or(Patience { silence, work }, Patience::of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Protocol;

    #[test]
    fn a_bot_that_a_busy_machine_slows_is_not_hung_but_one_that_sleeps_or_spins_is() {
        let bot = Program::new(Protocol::Botzone, vec!["bot".into()], Default::default());
        let is_hung = |elapsed, cpu_time| {
            bot.botzone_patience(false)
                .is_over(Duration::from_secs(elapsed), Duration::from_secs(cpu_time))
        };
        assert!(!is_hung(9, 0));
        assert!(is_hung(10, 0));
        assert!(!is_hung(30, 5));
        assert!(is_hung(10, 10));
        assert!(is_hung(30, 1));
    }
}
