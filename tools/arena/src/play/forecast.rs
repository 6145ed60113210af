//! How long some games will take, said before they begin.

use crate::games::Playable;
use crate::players::Entrant;
use evalsmith_engine::Line;
use evalsmith_trainer::{Progress, Reporter, duration_text};
use std::time::Duration;

/// Fewer games are over before a trial turn would be worth its time.
const LEAST_GAMES: u64 = 20;
/// A shorter run needs no notice.
const LONG: Duration = Duration::from_secs(120);

/// The time that an entrant is told, or else that of its second turn in a trial game. A first turn is often longer.
fn time_a_move<G: Playable>(game: &G, entrant: &Entrant<G>) -> Option<Duration> {
    let limits = entrant.playing_limits();
    let by_clock = limits
        .clock
        .map(|clock| 2 * clock.remaining / game.facts().usual_plies + clock.increment);
    let is_cap = limits.depth.is_some() || limits.nodes.is_some();
    let told = limits.move_time.into_iter().chain(by_clock).min();
    if told.is_some() && !is_cap {
        return told;
    }
    let mut player = entrant.player().ok()?;
    let mut line = Line::new(game.start());
    player.new_game(&limits).ok()?;
    let first = player.choose(&line, &limits).ok()?.played?;
    let is_legal =
        line.push(game, first) && line.push(game, *game.opening_moves(line.end()).first()?);
    let reply = player.choose(is_legal.then_some(&line)?, &limits).ok()?;
    Some(reply.cost.time)
}

/// Says how long the games will take, if that is long. Each entrant comes with the number of its games.
pub(crate) fn announce<G: Playable>(
    game: &G,
    entrants: &[(&Entrant<G>, u64)],
    at_a_time: usize,
    report: Reporter,
) {
    let games = entrants.iter().map(|entrant| entrant.1).sum::<u64>() / 2;
    if games < LEAST_GAMES {
        return;
    }
    let seconds = |&(entrant, games): &(&Entrant<G>, u64)| {
        Some(
            time_a_move(game, entrant)?.as_secs_f64() * f64::from(game.facts().usual_plies) / 2.0
                * games as f64,
        )
    };
    let at_a_time = (at_a_time as u64).clamp(1, games / 2);
    let seconds = entrants.iter().filter_map(seconds).sum::<f64>() / at_a_time as f64;
    if seconds >= LONG.as_secs_f64() {
        let time = duration_text(seconds);
        report(Progress::Note(&format!(
            "{games} games, {at_a_time} at a time, will take about {time}"
        )));
    }
}
