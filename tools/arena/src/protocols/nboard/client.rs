//! Drives an NBoard engine, of version 1 or 2.

use super::ggf::{self, Annotated};
use crate::protocols::player::{Player, Reply, excerpt, fault, game_time, moves_left};
use crate::protocols::program::{Program, Session};
use evalsmith_engine::{Error, Game, Limits, Line};
use std::time::Duration;

/// The depth that leaves an engine limited by its time alone.
const UNLIMITED_DEPTH: u32 = 60;
/// How often a `ping` is repeated. One that comes before the search has begun does not stop it.
const PING_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct Client<G> {
    game: G,
    session: Session,
    pings: u64,
    /// Edax reads no clock, but a `ping` makes it play its best move so far. Others may answer that with no move.
    is_edax: bool,
}

fn names_edax(line: &str) -> bool {
    line.starts_with("set myname Edax") || line.starts_with("status Edax")
}

/// The first move and the score of a line such as `search F5D6 +0.50 0 14`.
fn parse_thought<G: Game>(game: &G, line: &str) -> Option<(G::Move, f32)> {
    let ["search" | "book", moves, score, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    Some((
        Annotated::parse(game, moves.get(..2)?).ok()?.played,
        score.parse().ok()?,
    ))
}

/// The time for this move, where we have to keep it for the engine.
fn budget(limits: &Limits, moves_left: u32) -> Option<Duration> {
    // Its last moves are solved at once, so they need no share.
    let shares = moves_left.saturating_sub(6).max(4);
    let by_clock = limits
        .clock
        .map(|clock| (clock.remaining / shares + clock.increment).min(clock.remaining / 2));
    by_clock.into_iter().chain(limits.move_time).min()
}

impl<G: Game> Client<G> {
    pub(crate) fn new(game: &G, program: &Program) -> Client<G> {
        Client {
            game: game.clone(),
            session: Session::new(program),
            pings: 0,
            is_edax: false,
        }
    }
}

impl<G: Game> Player<G> for Client<G> {
    fn new_game(&mut self, limits: &Limits) -> Result<(), Error> {
        let is_new = !self.session.is_running();
        let is_timed = (limits.move_time.is_some() || limits.clock.is_some())
            && !self.session.program.keeps_own_limits;
        let process = self.session.prepare()?;
        if is_new {
            process.send("nboard 2");
            if let Some(depth) = limits.depth.or(is_timed.then_some(UNLIMITED_DEPTH)) {
                process.send(&format!("set depth {depth}"));
            }
        }
        self.pings += 1;
        process.send(&format!("ping {}", self.pings));
        process.wait_for(|line| {
            self.is_edax |= names_edax(line);
            (line.strip_prefix("pong")?.trim().parse() == Ok(self.pings)).then_some(())
        })
    }

    fn choose(&mut self, line: &Line<G>, limits: &Limits) -> Result<Reply<G::Move>, Error> {
        let game = &self.game;
        let moves_left = moves_left(game, line.end());
        let time = game_time(limits, moves_left);
        let process = self.session.turn(limits, time.unwrap_or_default())?;
        process.send(&format!(
            "set game {}\ngo",
            ggf::write(game, line.end(), time)
        ));
        let mut stop_at = budget(limits, moves_left);
        let mut last_thought = None;
        let reply = loop {
            let text = match stop_at.filter(|_| self.is_edax && !process.has_closed()) {
                Some(stop_at) => process.line_within(stop_at.saturating_sub(process.elapsed()))?,
                None => Some(process.line()?),
            };
            let Some(text) = text else {
                self.pings += 1;
                process.send(&format!("ping {}", self.pings));
                stop_at = Some(process.elapsed() + PING_INTERVAL);
                continue;
            };
            self.is_edax |= names_edax(&text);
            last_thought = parse_thought(game, &text).or(last_thought);
            if let Some(reply) = text.strip_prefix("===") {
                break reply.trim().to_string();
            }
        };
        let cost = process.cost();
        let Annotated { played, score, .. } = Annotated::parse(game, &reply)
            .map_err(|_| fault(format!("answered {}, which is no move", excerpt(&reply))))?;
        // NTest leaves a score of 0 out of its move.
        let score = score.or(last_thought
            .filter(|thought| thought.0 == played)
            .map(|thought| thought.1));
        Ok(Reply {
            played: Some(played),
            score,
            exact: false,
            cost,
        })
    }
}
