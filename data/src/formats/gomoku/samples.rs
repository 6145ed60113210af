//! c-gomoku-cli's training samples: `MOVES,MOVE,RESULT`, where 0, 1 and 2 are a loss, draw and win for the side to move.

use crate::formats::grammar::{Grammar, Layout};
use crate::records::{Cause, LabelKind};
use crate::replay::{Parsed, Rules};
use evalsmith_engine::Error;

pub(super) const GRAMMAR: Grammar = Grammar::new(
    "samples",
    Layout::Lines {
        resembles,
        parse: |context, line| parse(context.rules, line),
    },
);

/// The samples of a game have to stay on one side of the split, and only their first moves show that they belong together.
const SHORTEST_OPENING: usize = 3;

fn fields(line: &str) -> Option<[&str; 3]> {
    let fields = line
        .trim_end_matches([',', ';', '\t'])
        .splitn(4, [',', ';', '\t']);
    fields
        .map(|field| field.trim_matches([' ', '"']))
        .collect::<Vec<_>>()
        .try_into()
        .ok()
}

fn resembles(rules: &Rules, line: &str) -> bool {
    fields(line).is_some_and(|[moves, played, result]| {
        result.parse::<f32>().is_ok()
            && rules.parse_move(played).is_some()
            && rules.parse_moves(moves).is_ok()
    })
}

fn parse(rules: &Rules, line: &str) -> Parsed {
    let expected = || Error::new("expected moves, the next move and a result of 0, 1 or 2");
    let [moves, played, result] = fields(line).ok_or_else(expected)?;
    let result = result
        .parse::<f32>()
        .ok()
        .filter(|result| [0.0, 1.0, 2.0].contains(result))
        .ok_or_else(expected)?;
    let next = rules.parse_move(played).ok_or_else(expected)?;
    let before = rules.start().after(&rules.parse_moves(moves)?)?;
    let board = before.line.board_text(before.line.last());
    let mut entry = rules.set_up(&board).ok_or_else(expected)??;
    if let Some(objection) = entry.line.objection(next) {
        return Err(Cause::IllegalMove.because(format!("the next move ({played}) {objection}")));
    }
    entry.line.push(next);
    let score = (result - 1.0) * rules.max_score as f32;
    if entry
        .line
        .result()
        .is_some_and(|own| (own * entry.line.to_move(0).sign()) as f32 != score)
    {
        return Err(Cause::WrongScore.because(format!(
            "the result is {result}, but the next move ends the game otherwise"
        )));
    }
    entry.set_label(0, LabelKind::Result, score);
    entry.group = Some(before.line.key(SHORTEST_OPENING.min(before.line.last())));
    Ok(entry)
}
