//! Othello Quest's JSON: `position.startPos` has squares that were played first, and `position.moves` the rest.

use crate::formats::claim::Claim;
use crate::formats::common::json::{Splitter, has_keys};
use crate::formats::grammar::{Grammar, Layout, feed};
use crate::replay::{Parsed, Rules};
use crate::text::{TextLine, excerpt};
use evalsmith_engine::Error;
use serde_json::Value;

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "quest",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| {
            feed(
                &mut Splitter::new(&["position"], &|json| interpret(context.rules, json)),
                lines,
                take,
            )
        },
    },
    claim: |_, head| recognises(head).then(|| Claim::new("reversi", None, None)),
};

fn recognises(head: &[TextLine]) -> bool {
    has_keys(head, &["position", "moves", "m"])
}

fn interpret(rules: &Rules, json: &Value) -> Parsed {
    let position = &json["position"];
    let turns = position["moves"]
        .as_array()
        .ok_or_else(|| Error::new("there is no position with moves"))?;
    let mut moves = rules.parse_moves(position["startPos"].as_str().unwrap_or_default())?;
    let opening = moves.len();
    for turn in turns {
        let text = match turn.get("m") {
            // An ending such as a resignation has a turn of its own. A pass is made by the replay.
            None | Some(Value::Null) if turn.get("s").is_some() => continue,
            Some(Value::String(text)) if text.is_empty() || text == "-" => continue,
            text => text.and_then(Value::as_str).unwrap_or_default(),
        };
        let expected = || {
            Error::new(format!(
                "move {}: expected a square, found {}",
                moves.len() + 1,
                excerpt(text)
            ))
        };
        moves.push(rules.parse_move(text).ok_or_else(expected)?);
    }
    if moves.is_empty() {
        return Err(Error::new("there are no moves").into());
    }
    let mut entry = rules.start().after(&moves)?;
    entry.trusted_from = opening;
    Ok(entry.played_by([0, 1].map(|seat| json["players"][seat]["name"].as_str())))
}
