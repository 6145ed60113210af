//! The Smart Game Format.

use super::properties::{Property, Scanner, opens_game, value};
use crate::formats::claim::Claim;
use crate::formats::grammar::{Context, Grammar, Layout, Parser, SgfGame, feed};
use crate::records::{Cause, Skip};
use crate::replay::{Code, Entry, Parsed, Rules, letter};
use crate::text::{TextLine, excerpt};
use evalsmith_engine::{Color, Error};

pub(crate) const GRAMMAR: Grammar = Grammar {
    name: "sgf",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| {
            feed(
                &mut Scanner::new(true, &mut |properties| interpret(context, properties)),
                lines,
                take,
            )
        },
    },
    claim,
};

/// Go's number, which is also the default, and which the programs of other games leave in place.
const GO: u32 = 1;
/// The games of a file that are asked what they are.
const SAMPLE: usize = 20;

fn recognises(head: &[TextLine]) -> bool {
    let opens =
        |line: &TextLine| line.text.starts_with("(;") || line.text == "(" || opens_game(&line.text);
    head.iter().any(opens)
        && head
            .iter()
            .any(|line| line.text.contains('[') && !line.is_comment())
}

/// What one game says that it is. Its `GM` counts if that is a known game which has a board of its size.
fn claim_of(context: &Context, properties: &[Property]) -> Option<Claim> {
    let number = value(properties, "GM")
        .and_then(|number| number.parse::<u32>().ok())
        .filter(|&number| number != GO);
    let size =
        value(properties, "SZ").and_then(|size| size.split(':').next()?.parse::<usize>().ok());
    let has_size = |(rules, game): &&(&Rules, SgfGame)| {
        let [least, most] = game.sizes.unwrap_or([rules.size; 2]);
        size.is_none_or(|size| (least..=most).contains(&size))
    };
    let stated = context
        .sgf_games
        .iter()
        .filter(has_size)
        .find(|(_, game)| number == Some(game.number));
    let own = context
        .sgf_games
        .first()
        .filter(|(rules, _)| context.is_named && rules.name == context.rules.name);
    let (rules, game) = stated.or(own.filter(has_size))?;
    // A game of one size needs no flag for it.
    let size = game
        .sizes
        .and(size.or(game.usual_size.filter(|_| stated.is_some())));
    let rule = value(properties, "RU").and_then(game.rule);
    (stated.is_some() || size.is_some() || rule.is_some())
        .then(|| Claim::new(rules.name, size, rule))
}

fn claim(context: &Context, head: &[TextLine]) -> Option<Claim> {
    if !recognises(head) {
        return None;
    }
    let mut claims = Vec::new();
    let mut note = |properties: &[Property]| {
        claims.push(claim_of(context, properties));
        Err(Cause::Abandoned.because(""))
    };
    let mut scanner = Scanner::new(true, &mut note);
    let mut found = Vec::new();
    for line in head {
        if found.len() < SAMPLE {
            scanner.line(line, &mut found);
        }
    }
    let unfinished = scanner.into_unfinished();
    if claims.is_empty() {
        claims.push(claim_of(context, &unfinished?));
    }
    Claim::of_records(&claims)
}

/// Columns and rows from the top left, written as `fe`.
fn coordinates(text: &str) -> Option<Vec<i32>> {
    text.bytes()
        .map(|letter| {
            letter
                .is_ascii_alphabetic()
                .then(|| i32::from(letter.to_ascii_lowercase() - b'a'))
        })
        .collect()
}

/// A square of a set-up, which Edax writes as `f5`.
fn square(text: &str, size: usize) -> Option<[usize; 2]> {
    let [x, y] = match text.to_ascii_lowercase().as_bytes() {
        [x @ b'a'..=b'z', y @ b'1'..=b'8'] => [x - b'a', y - b'1'],
        [x @ b'a'..=b'z', y @ b'a'..=b'z'] => [x - b'a', y - b'a'],
        _ => return None,
    };
    Some([x, y].map(usize::from)).filter(|square| square.iter().all(|&place| place < size))
}

/// The cells of the root's `AB`, `AW` and `AA`, if it has any. `black` is the colour that SGF calls Black.
fn set_up(size: usize, root: &[Property], black: Color) -> Result<Option<String>, Error> {
    let mut cells = None;
    for Property { key, value } in root {
        let cell = match key.as_str() {
            "AB" => letter(black),
            "AW" => letter(!black),
            "AA" => '#',
            "AE" => '-',
            _ => continue,
        };
        let (first, last) = value
            .trim()
            .split_once(':')
            .unwrap_or((value.trim(), value.trim()));
        let ([left, top], [right, bottom]) =
            square(first, size).zip(square(last, size)).ok_or_else(|| {
                Error::new(format!("{key} has {}, which is no square", excerpt(value)))
            })?;
        let cells = cells.get_or_insert_with(|| vec!['-'; size * size]);
        (top..=bottom).for_each(|y| (left..=right).for_each(|x| cells[y * size + x] = cell));
    }
    Ok(cells.map(String::from_iter))
}

/// A move in SGF's letters or, as Edax and Little Golem write it, in the game's own notation.
fn parse_move(rules: &Rules, text: &str) -> Option<Code> {
    if rules.pass.is_some() && ["", "tt", "pa", "ps", "pass"].contains(&text) {
        return rules.pass;
    }
    coordinates(text).map_or_else(
        || rules.parse_move(text),
        |coordinates| rules.move_at(&coordinates),
    )
}

fn interpret(context: &Context, properties: &[Property]) -> Parsed {
    let rules = context.rules;
    let as_named = Context {
        is_named: true,
        ..*context
    };
    if let Some(claim) = claim_of(&as_named, properties) {
        claim.check(rules)?;
    }
    if let Some(size) = value(properties, "SZ")
        .filter(|size| size.split(':').any(|side| side.parse() != Ok(rules.size)))
    {
        return Err(rules.other_size(size));
    } else if value(properties, "BO").is_some() {
        return Err(Cause::OtherVariant.because("it is a game in GGF, not SGF"));
    }
    let is_move = |property: &Property| matches!(property.key.as_str(), "B" | "W");
    let (root, rest) = properties.split_at(
        properties
            .iter()
            .position(is_move)
            .unwrap_or(properties.len()),
    );
    // Where White begins, SGF's Black stands on White's squares. Little Golem calls the sides by their true colours.
    let has_true_colors = rest
        .first()
        .is_some_and(|first| first.key == "W" && coordinates(first.value.trim()).is_none());
    let black = if has_true_colors {
        Color::Black
    } else {
        rules.first_mover
    };
    let color = |key: &str| {
        if key.eq_ignore_ascii_case("B") || key == "1" {
            black
        } else {
            !black
        }
    };
    let mut moves = Vec::new();
    let mut opening = 0;
    let mut resigner = None;
    for Property { key, value } in rest {
        let text = value.trim().to_ascii_lowercase();
        match key.as_str() {
            "AB" | "AW" | "AE" | "AA" => {
                return Err(Cause::OtherVariant.because("the board is set up again after a move"));
            }
            "B" | "W" if text == "resign" => {
                resigner = Some(color(key));
                break;
            }
            "B" | "W" => {
                let malformed = || {
                    format!(
                        "move {}: {} is no move on this board",
                        moves.len() + 1,
                        excerpt(&text)
                    )
                };
                moves.push((
                    color(key),
                    parse_move(rules, &text).ok_or_else(|| Error::new(malformed()))?,
                ));
            }
            // c-gomoku-cli's mark on a move that no engine chose.
            "C" if text == "opening move" => opening = moves.len(),
            _ => {}
        }
    }
    let to_move = value(properties, "PL")
        .map(color)
        .or(moves.first().map(|first| first.0))
        .unwrap_or(black);
    let board =
        set_up(rules.size, root, black)?.map(|cells| format!("{cells} {}", letter(to_move)));
    let start = board.and_then(|board| rules.set_up(&board)).transpose()?;
    if moves.is_empty() && start.is_none() {
        return Err(Error::new("there are no moves").into());
    }
    let mut entry = rules.replay_colored(start.unwrap_or_else(|| rules.start()), &moves)?;
    if opening > 0 {
        entry.trusted_from = opening;
        entry.group_by_opening(opening);
    }
    let mut players = ["PB", "PW"].map(|key| value(properties, key));
    players.rotate_left(usize::from(black != Color::Black));
    let stated = value(properties, "RE").unwrap_or_default();
    check_winner(&entry, stated, &color)?;
    let winner = winner_by_resignation(stated).map(color);
    if let Some(winner) = winner.or(resigner.map(|resigner| !resigner)) {
        entry.award(rules, winner);
    }
    Ok(entry.played_by(players))
}

/// The side that `B+R` or `W+Resign` names. A win on time or by a fault says nothing of the position.
fn winner_by_resignation(stated: &str) -> Option<&str> {
    let (winner, cause) = stated.split_once('+')?;
    let winner = winner.trim();
    let cause = cause.trim().to_lowercase();
    let is_side = ["B", "W"]
        .iter()
        .any(|side| side.eq_ignore_ascii_case(winner));
    (is_side && (cause == "r" || cause.starts_with("res"))).then_some(winner)
}

/// Only a margin claims that the board decided; `B+R` and `B+T` do not.
fn check_winner(entry: &Entry, stated: &str, color: &dyn Fn(&str) -> Color) -> Result<(), Skip> {
    if let (Some((winner, margin)), Some(result)) = (stated.split_once('+'), entry.line.result())
        && margin.parse::<f32>().is_ok_and(|margin| margin > 0.0)
        && result * color(winner).sign() <= 0
    {
        let cause = format!(
            "the file's winner is {}, but the moves do not give that",
            excerpt(winner)
        );
        return Err(Cause::WrongScore.because(cause));
    }
    Ok(())
}
