//! The verdict of `tournament`.

use super::{Finding, listed};
use evalsmith_arena::Rated;

/// Ratings that are nearer than this are printed alike.
const TIE: f64 = 0.5;
/// Of more players than this, only the best are placed among the levels.
const MOST_PLACED: usize = 4;

/// Who is the best of the players with these ranks, of whom there are at least two. `among` says who they are.
fn best_of(players: &[Rated], ranks: &[usize], among: &str) -> Finding {
    let leader = &players[ranks[0]];
    let name = &leader.name;
    let rival = ranks[1..].iter().find(|&&rank| !leader.leads[rank]);
    let next = &players[*rival.unwrap_or(&ranks[1])];
    let lead = leader.elo - next.elo;
    let is_sweep = leader.score == 1.0 || next.score == 0.0;
    let text = match rival {
        None if is_sweep => format!("{name} is the strongest{among}, ahead of {}.", next.name),
        None => format!(
            "{name} is the strongest{among}, {lead:.0} Elo above {}.",
            next.name
        ),
        Some(_) if lead < TIE => format!("{name} and {} tie for the lead{among}.", next.name),
        Some(_) => format!(
            "{name} has the best rating{among}, but these games do not show that it is stronger than {}.",
            next.name
        ),
    };
    Finding {
        text,
        is_decided: rival.is_none(),
    }
}

/// Where the player of a rank stands among the levels. Levels too may finish out of their order.
fn placing(players: &[Rated], rank: usize) -> Finding {
    let player = &players[rank];
    let mut beaten = Vec::new();
    let mut stronger = Vec::new();
    let mut unclear = Vec::new();
    for (other, rung) in players.iter().enumerate() {
        match rung.level {
            Some(level) if player.leads[other] => beaten.push(level),
            Some(level) if rung.leads[rank] => stronger.push(level),
            Some(level) => unclear.push(level),
            None => {}
        }
    }
    unclear.sort();
    unclear.dedup();
    let mut claims = Vec::new();
    claims.extend(
        beaten
            .iter()
            .max()
            .map(|level| format!("above level {level}")),
    );
    claims.extend(
        stronger
            .iter()
            .min()
            .map(|level| format!("below level {level}")),
    );
    // A player may be as strong as one level, and then no number of games tells them apart.
    let is_decided = !claims.is_empty() && unclear.len() <= 1;
    if !unclear.is_empty() {
        let noun = if unclear.len() == 1 {
            "level"
        } else {
            "levels"
        };
        let numbers = Vec::from_iter(unclear.iter().map(u32::to_string));
        claims.push(format!(
            "not shown to differ from {noun} {}",
            listed(&numbers)
        ));
    }
    Finding {
        text: format!("{} is {}.", player.name, listed(&claims)),
        is_decided,
    }
}

/// Who is best, and where each player stands on the ladder. `players` go from the strongest down.
pub fn of_tournament(players: &[Rated]) -> Finding {
    if players.len() < 2 || players.iter().all(|player| player.games == 0) {
        return Finding {
            text: "No game has been played.".to_string(),
            is_decided: false,
        };
    }
    let all = Vec::from_iter(0..players.len());
    let own = Vec::from_iter(
        all.iter()
            .copied()
            .filter(|&rank| players[rank].level.is_none()),
    );
    if own.is_empty() || own == all {
        return best_of(players, &all, "");
    }
    let mut findings = Vec::new();
    if own.len() > 1 {
        findings.push(best_of(players, &own, " of your players"));
    }
    findings.extend(
        own.iter()
            .take(MOST_PLACED)
            .map(|&rank| placing(players, rank)),
    );
    let is_decided = findings[0].is_decided;
    findings.push(best_of(players, &all, " of all"));
    let sentences = Vec::from_iter(findings.into_iter().map(|finding| finding.text));
    Finding {
        text: sentences.join(" "),
        is_decided,
    }
}
