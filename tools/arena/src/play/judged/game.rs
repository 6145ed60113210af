//! One game under a judge.

use super::judge::Judge;
use super::log::Log;
use crate::games::Playable;
use crate::play::outcome::{Outcome, Usage};
use crate::play::referee::Seat;
use crate::players::without_home;
use crate::protocols::{Cost, JudgedBot, Ruling, fault, is_fault, too_large};
use evalsmith_engine::Error;
use serde_json::{Value, json};
use std::cmp::Ordering;
use std::time::Instant;

/// A game of more steps is one that its judge will never end.
const MOST_STEPS: usize = 5000;
/// The keys under which the platform's judges tell the viewer why a game ended.
const REASON_KEYS: [&str; 3] = ["err", "error", "loseReason"];
/// The words with which they say that a response broke the rules.
const OBJECTIONS: [&str; 4] = ["INVALID", "ILLEGAL", "CIRCULAR", "COULDNOT"];

/// A player's entry in the log, and what it did wrong.
type Turn = (Value, Option<Error>);

fn take_turn<G: Playable>(
    seat: &mut Seat<G>,
    request: &Value,
    usage: &mut Usage,
) -> Result<Turn, Error> {
    let bot = seat.bot.as_mut().expect("a bot sits down before its turn");
    let started = Instant::now();
    let response = bot.respond(request);
    let cost = match &response {
        Ok(response) => response.cost,
        Err(error) if is_fault(error) => Cost {
            peak_kilobytes: bot.peak_kilobytes(),
            ..Cost::of(started.elapsed())
        },
        Err(error) => return Err(error.clone().context(seat.name)),
    };
    let failed = |verdict: &str, error: Error| (json!({ "verdict": verdict }), Some(error));
    let is_too_large = too_large(cost.peak_kilobytes).is_some();
    Ok(
        match (seat.charge(cost, response.is_ok(), usage), response) {
            (Err(error), _) => failed(if is_too_large { "MLE" } else { "TLE" }, error),
            (_, Err(error)) => failed("RE", error),
            (_, Ok(response)) => {
                let mut entry = json!({ "verdict": "OK", "response": response.value });
                if let Some(debug) = response.debug {
                    entry["debug"] = debug;
                }
                (entry, None)
            }
        },
    )
}

/// What the judge's last output has against the response of the player that lost.
fn objection(output: &Value, loser: usize) -> Option<String> {
    let text_of = |key: &str| {
        let reason = &output["display"][key];
        let own = [reason, &reason[loser], &reason[loser.to_string()]];
        own.into_iter().find_map(Value::as_str)
    };
    let is_objection = |text: &&str| {
        OBJECTIONS
            .iter()
            .any(|word| text.to_uppercase().contains(word))
    };
    let text = REASON_KEYS
        .into_iter()
        .filter_map(text_of)
        .find(is_objection)?;
    Some(text.chars().take(80).collect())
}

/// Gives a game the judge's result. `faults` are those of the last step, by player.
fn conclude(
    outcome: &mut Outcome,
    points: [f64; 2],
    output: &Value,
    mut faults: [Option<Error>; 2],
) {
    let winner = match points[0].partial_cmp(&points[1]) {
        Some(Ordering::Greater) => 0,
        Some(Ordering::Less) => 1,
        _ => return,
    };
    outcome.winner = Some(winner ^ outcome.black);
    match faults[1 - winner].take() {
        Some(error) => outcome.fault = Some(without_home(&error.to_string())),
        None => outcome.objection = objection(output, 1 - winner),
    }
}

/// Plays until the judge ends the game. A turn that fails is shown to the judge, as on the platform, and is a
/// forfeit if the judge then has that player lose. Engine number `black` is player 0.
pub(crate) fn play_judged<G: Playable>(
    judge: &Judge,
    seats: &mut [Seat<G>; 2],
    black: usize,
    initdata: &Value,
    is_wanted: &dyn Fn() -> bool,
) -> Result<(Log, Outcome), Error> {
    let mut outcome = Outcome::between(seats.each_ref().map(|seat| seat.name), black);
    for seat in seats.iter_mut() {
        let program = seat.entrant.program();
        let program = program
            .ok_or_else(|| Error::at(seat.name, "only a Botzone bot can play under a judge"))?;
        seat.bot
            .get_or_insert_with(|| JudgedBot::new(program))
            .new_game();
    }
    let mut session = judge.session();
    let mut log = Log {
        scores: Value::Null,
        initdata: initdata.clone(),
        entries: Vec::new(),
    };
    let mut faults = [None, None];
    for step in 0..MOST_STEPS {
        if !is_wanted() {
            return Err(Error::cancelled());
        }
        let in_context = |error: Error| {
            let after = log
                .entries
                .last()
                .map(|last| format!("after {:.200}", last.to_string()));
            judge.failure(error.context(after.unwrap_or("at the start".to_string())))
        };
        let output = session
            .step(&log.entries, &log.initdata)
            .map_err(in_context)?;
        let ruling = Ruling::of(&output).map_err(in_context)?;
        if let Some(own) = output.get("initdata").filter(|_| step == 0) {
            log.initdata = own.clone();
        }
        log.entries
            .push(json!({ "verdict": "OK", "output": output }));
        let requests = match ruling {
            Ruling::Request(requests) => requests,
            Ruling::Finish(points) => {
                log.scores = json!([output["content"]["0"], output["content"]["1"]]);
                conclude(&mut outcome, points, &output, faults);
                return Ok((log, outcome));
            }
        };
        let mut responses = json!({});
        faults = [None, None];
        for (player, request) in requests.iter().enumerate() {
            let Some(request) = request else { continue };
            let engine = player ^ black;
            (responses[player.to_string()], faults[player]) =
                take_turn(&mut seats[engine], request, &mut outcome.usage[engine])?;
        }
        // Two broken bots would draw every game.
        if let (0, [Some(one), Some(other)]) = (step, &faults) {
            let names = [seats[black].name, seats[1 - black].name];
            return Err(fault(format!(
                "neither engine can play: {} {one}; {} {other}",
                names[0], names[1]
            )));
        }
        log.entries.push(responses);
    }
    Err(judge.failure(Error::new(format!(
        "has not ended a game after {MOST_STEPS} steps"
    ))))
}
