//! The games that Egaroucid's window saves, in JSON: each position is under its number of discs, as two bitboards.

use crate::formats::claim::Claim;
use crate::formats::common::json::{Splitter, has_keys};
use crate::formats::grammar::{Grammar, Layout, feed};
use crate::records::Cause;
use crate::replay::{Parsed, Rules};
use crate::text::TextLine;
use evalsmith_engine::Error;
use serde_json::Value;

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "egaroucid",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| {
            let interpret = |json: &Value| interpret(context.rules, json);
            feed(
                &mut Splitter::new(&["black_player", "black_discs"], &interpret),
                lines,
                take,
            )
        },
    },
    claim: |_, head| recognises(head).then(|| Claim::new("reversi", None, None)),
};

fn recognises(head: &[TextLine]) -> bool {
    has_keys(head, &["board_player", "board_opponent"])
}

/// A board as Egaroucid has it: a1 is the highest bit.
struct Board {
    black: u64,
    white: u64,
    is_blacks_turn: bool,
}

impl Board {
    fn parse(json: &Value) -> Option<Board> {
        let mover = json["board_player"].as_u64()?;
        let opponent = json["board_opponent"].as_u64()?;
        let is_blacks_turn = json["player"].as_u64()? == 0;
        let [black, white] = if is_blacks_turn {
            [mover, opponent]
        } else {
            [opponent, mover]
        };
        (black & white == 0).then_some(Board {
            black,
            white,
            is_blacks_turn,
        })
    }

    fn discs(&self) -> u64 {
        self.black | self.white
    }

    fn cells(&self) -> String {
        let cell = |bit: u32| match (self.black >> bit & 1, self.white >> bit & 1) {
            (1, _) => 'X',
            (_, 1) => 'O',
            _ => '-',
        };
        (0..64).rev().map(cell).collect()
    }
}

fn interpret(rules: &Rules, json: &Value) -> Parsed {
    let mut boards = Vec::new();
    for discs in 0..=64 {
        if let Some(position) = json.get(discs.to_string()) {
            let malformed = || Error::new(format!("the position with {discs} discs is malformed"));
            boards.push(Board::parse(position).ok_or_else(malformed)?);
        }
    }
    let (Some(first), Some(last)) = (boards.first(), boards.last()) else {
        return Err(Error::new("there are no positions").into());
    };
    let mut moves = Vec::new();
    for pair in boards.windows(2) {
        let placed = pair[0].discs() ^ pair[1].discs();
        let square = placed.leading_zeros() as i32;
        let played = rules
            .move_at(&[square % 8, square / 8])
            .filter(|_| placed.count_ones() == 1);
        let missing = || Cause::CutOff.because(format!("move {} is missing", moves.len() + 1));
        moves.push(played.ok_or_else(missing)?);
    }
    let side = if first.is_blacks_turn { 'X' } else { 'O' };
    let start = rules
        .set_up(&format!("{} {side}", first.cells()))
        .ok_or_else(|| Error::new("the first position is no board"))??;
    let entry = start.after(&moves)?;
    if !entry
        .line
        .board_text(entry.line.last())
        .starts_with(&last.cells())
    {
        return Err(Cause::WrongScore.because("the last board is not what the moves give"));
    }
    Ok(entry.played_by(["black_player", "white_player"].map(|key| json[key].as_str())))
}
