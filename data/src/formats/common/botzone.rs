//! Botzone's JSON: the matches of a pack, one match's log, or what a bot is given for one turn.

use super::json::{Splitter, has_keys};
use crate::formats::grammar::{Context, Grammar, Layout, feed};
use crate::records::Cause;
use crate::replay::{Code, Parsed, Rules};
use evalsmith_engine::Error;
use serde_json::Value;

pub(crate) const GRAMMAR: Grammar = Grammar::new(
    "botzone",
    Layout::Text {
        recognises: |_, head| {
            KEYS.iter().any(|key| has_keys(head, &[key]))
                || has_keys(head, &["output", "0"])
                || has_keys(head, &["0", "response"])
        },
        read: |context, lines, take| {
            feed(
                &mut Splitter::new(&KEYS, &|json| interpret(context, json)),
                lines,
                take,
            )
        },
    },
);

const KEYS: [&str; 3] = ["log", "logs", "requests"];

fn interpret(context: &Context, json: &Value) -> Parsed {
    let rules = context.rules;
    if !rules.is_on_botzone && !context.is_forced {
        return Err(Cause::OtherVariant.because(format!(
            "Botzone plays {}, not {}",
            rules.name,
            rules.variant()
        )));
    }
    match (
        json.get("log").or(json.get("logs")).unwrap_or(json),
        json.get("requests"),
    ) {
        (Value::Array(log), _) => {
            let name = |seat: usize| {
                ["name", "bot"]
                    .iter()
                    .find_map(|key| json["players"][seat][key].as_str())
            };
            Ok(replay_log(rules, log)?.played_by([name(0), name(1)]))
        }
        (_, Some(Value::Array(requests))) => replay_turn(
            rules,
            requests,
            json.get("responses")
                .and_then(Value::as_array)
                .map_or(&[], Vec::as_slice),
        ),
        _ => Err(Error::new("there is no log").into()),
    }
}

/// The judges also take a move as a string that holds JSON.
fn coordinates(rules: &Rules, played: &Value) -> Result<Vec<i32>, Error> {
    let inner = played
        .as_str()
        .and_then(|text| serde_json::from_str::<Value>(text).ok());
    let played = inner.as_ref().unwrap_or(played);
    let coordinate = |name: &&str| {
        let number = played
            .get(name)
            .and_then(Value::as_f64)
            .filter(|number| number.fract() == 0.0);
        number
            .map(|number| number as i32)
            .ok_or_else(|| Error::new(format!("a move needs a whole number {name:?}")))
    };
    rules.coordinate_names.iter().map(coordinate).collect()
}

fn parse_move(rules: &Rules, played: &Value) -> Result<Code, Error> {
    let coordinates = coordinates(rules, played)?;
    rules
        .move_at(&coordinates)
        .ok_or_else(|| Error::new(format!("{coordinates:?} is off the board")))
}

fn replay_log(rules: &Rules, log: &[Value]) -> Parsed {
    let seated = |entry| {
        ["0", "1"]
            .into_iter()
            .zip(0..)
            .find_map(|(key, seat)| Some((seat, Value::get(entry, key)?)))
    };
    let turns: Vec<(usize, &Value)> = log.iter().filter_map(seated).collect();
    let mut moves = Vec::new();
    for (index, &(seat, turn)) in turns.iter().enumerate() {
        let played = match turn.get("response").or(turn.get("content")) {
            _ if turn.get("verdict").is_some_and(|verdict| verdict != "OK") => {
                Err(Error::new("its turn failed"))
            }
            Some(response) => parse_move(rules, response),
            None => Err(Error::new("there is no \"response\"")),
        };
        match played {
            _ if seat != index % 2 => {
                return Err(Error::new(format!("move {} is missing", index + 1)).into());
            }
            Ok(played) => moves.push(played),
            // A turn with no valid move loses the match.
            Err(_) if index + 1 == turns.len() => {}
            Err(error) => return Err(error.context(format!("move {}", index + 1)).into()),
        }
    }
    rules.start().after_judged(&moves)
}

fn replay_turn(rules: &Rules, requests: &[Value], responses: &[Value]) -> Parsed {
    if requests.len() != responses.len() + 1 {
        return Err(
            Error::new("\"requests\" must be a list, one longer than \"responses\"").into(),
        );
    }
    let in_turn = requests
        .iter()
        .enumerate()
        .flat_map(|(turn, request)| Some(request).into_iter().chain(responses.get(turn)));
    // The first player's first request is no move.
    let begins = coordinates(rules, &requests[0])?.first() == Some(&-1);
    let numbered = |(played, number): (&Value, u32)| {
        parse_move(rules, played).map_err(|error| error.context(format!("move {number}")))
    };
    let moves: Vec<Code> = in_turn
        .skip(usize::from(begins))
        .zip(1..)
        .map(numbered)
        .collect::<Result<_, _>>()?;
    rules.start().after(&moves)
}
