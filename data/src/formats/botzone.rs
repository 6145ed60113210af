//! Botzone's match packs: one match a line, as JSON, with the judge's log.

use super::{Format, Layout, Parsed, replay_to_forfeit};
use evalsmith_engine::Error;
use evalsmith_engine::botzone::{BotzoneGame, Interaction};
use serde_json::Value;

pub(crate) fn format<G: BotzoneGame>() -> Format<G> {
    Format { name: "botzone", layout: Layout::Lines { resembles: |_, line| resembles(line), parse } }
}

pub(crate) fn resembles(line: &str) -> bool {
    line.starts_with('{') && (line.contains("\"log\"") || line.contains("\"logs\""))
}

fn parse<G: BotzoneGame>(game: &G, text: &str) -> Parsed<G> {
    let json: Value = serde_json::from_str(text)
        .map_err(|error| Error::new(format!("malformed JSON at column {}", error.column())))?;
    let log =
        json.get("log").or(json.get("logs")).and_then(Value::as_array).ok_or_else(|| Error::new("there is no log"))?;
    let turns: Vec<&Value> = log.iter().filter_map(|entry| entry.get("0").or(entry.get("1"))).collect();
    let mut moves = Vec::new();
    for (turn, number) in turns.iter().zip(1..) {
        let in_time = turn.get("verdict").is_none_or(|verdict| verdict == "OK");
        match Interaction::Json.read_response(game, &turn.to_string()) {
            Ok(played) if in_time => moves.push(played),
            // A turn with no valid move loses the match.
            _ if number == turns.len() => {}
            failed => {
                return Err(
                    Error::at(format!("move {number}"), failed.err().unwrap_or(Error::new("its turn failed"))).into()
                );
            }
        }
    }
    replay_to_forfeit(game, &moves)
}
