//! Gomocup's records, as its manager Piskvork saves them: a move on each line, as `x,y,milliseconds`.

use crate::formats::claim::{CARO, Claim, FREESTYLE, RENJU, STANDARD};
use crate::formats::grammar::{Context, Found, Grammar, Layout, Parser, count_stray, feed};
use crate::records::{Cause, Skip};
use crate::replay::{Code, Parsed, Rules};
use crate::text::{TextLine, count_squares, excerpt};
use std::collections::HashSet;

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "psq",
    layout: Layout::Text {
        recognises,
        read: |context, lines, take| {
            feed(
                &mut Psq {
                    rules: context.rules,
                    open: None,
                },
                lines,
                take,
            )
        },
    },
    claim,
};

/// A tournament has few openings, and none is shorter than this. Games are split by these first moves.
const SHORTEST_OPENING: usize = 3;
/// Where no times show an opening's end, it is taken to be as long as nearly all are at most.
const USUAL_OPENING: usize = 13;
/// The lines by which a file is recognised.
const TELLING_LINES: usize = 200;
const LARGEST_BOARD: i32 = 26;

/// The board's size in a header, such as `15x15`.
fn header(line: &str) -> Option<&str> {
    let (word, rest) = line.split_once(' ')?;
    word.eq_ignore_ascii_case("piskvorky")
        .then(|| rest.split(',').next().unwrap_or_default().trim())
}

/// A move's column and row, from 1.
struct Move {
    point: [i32; 2],
    milliseconds: Option<i64>,
}

fn parse_move(line: &str) -> Option<Move> {
    let mut numbers = line
        .split(',')
        .map(|number| number.trim().parse::<i64>().ok());
    let point = [numbers.next()??, numbers.next()??].map(|place| place.clamp(-1, 1000) as i32);
    let milliseconds = numbers.next().map_or(Some(None), |time| time.map(Some))?;
    numbers.next().is_none().then_some(Move {
        point,
        milliseconds,
    })
}

/// Any table of small numbers has such lines, so with no header or extension they have to be distinct points, from the top.
fn recognises(context: &Context, head: &[TextLine]) -> bool {
    let lines = || {
        head.iter()
            .filter(|line| !line.is_comment())
            .take(TELLING_LINES)
    };
    if lines().any(|line| header(&line.text).is_some()) {
        return true;
    }
    let is_on_a_board = |point: &[i32; 2]| {
        point
            .iter()
            .all(|place| (1..=LARGEST_BOARD).contains(place))
    };
    let points = || {
        lines()
            .filter_map(|line| parse_move(&line.text))
            .map(|played| played.point)
            .filter(is_on_a_board)
    };
    if context.path.ends_with(".psq") {
        return 2 * points().count() > lines().count();
    }
    let has_column_names = lines()
        .next()
        .is_some_and(|line| line.text.contains(',') && parse_move(&line.text).is_none());
    !has_column_names && 4 * points().collect::<HashSet<_>>().len() > 3 * lines().count()
}

/// The rule, and any size after it, in the name of a league or of its folder, such as `freestyle15_1`.
fn rule_in(name: &str) -> Option<(&'static str, Option<usize>)> {
    let leagues = [
        (FREESTYLE, FREESTYLE),
        ("fastgame", FREESTYLE),
        (STANDARD, STANDARD),
        (RENJU, RENJU),
        (CARO, CARO),
    ];
    let (rule, after) = leagues
        .into_iter()
        .find_map(|(league, rule)| Some((rule, name.split_once(league)?.1)))?;
    let size = [15, 20]
        .into_iter()
        .find(|size| after.starts_with(&size.to_string()));
    (!after.starts_with(char::is_alphabetic)).then_some((rule, size))
}

/// The league in a game's last line, such as `2,Standard1`.
fn league(line: &str) -> Option<&str> {
    let (result, league) = line.split_once(',')?;
    let league = league.trim();
    (matches!(result.trim(), "0" | "1" | "2") && league.starts_with(char::is_alphabetic))
        .then_some(league)
}

fn rule_of_league(line: &str) -> Option<&'static str> {
    rule_in(&league(line)?.to_lowercase()).map(|(rule, _)| rule)
}

/// A game's own league counts for more than the folder that it lies in.
fn claim(context: &Context, head: &[TextLine]) -> Option<Claim> {
    if !recognises(context, head) {
        return None;
    }
    let folder = context.path.rsplit(['/', '\\']).take(3).find_map(rule_in);
    let (folder_rule, folder_size) = folder.unzip();
    let mut leagues = head.iter().filter_map(|line| rule_of_league(&line.text));
    let first_league = leagues.next();
    let rule = first_league.or(folder_rule);
    let claims: Vec<_> = head
        .iter()
        .filter_map(|line| header(&line.text)?.split(['x', 'X']).next()?.parse().ok())
        .map(|size| Some(Claim::new("gomoku", Some(size), rule)))
        .collect();
    let claim = Claim::of_records(&claims)
        .unwrap_or_else(|| Claim::new("gomoku", folder_size.flatten(), rule));
    let is_mixed = leagues.any(|other| Some(other) != first_league);
    Some(if is_mixed { claim.of_some() } else { claim })
}

struct Psq<'a> {
    rules: &'a Rules,
    open: Option<Open>,
}

#[derive(Default)]
struct Open {
    line: u64,
    moves: Vec<Code>,
    /// How many of the first moves took no time.
    instant: usize,
    has_times: bool,
    /// The first line that is no move.
    trailer: Option<String>,
    /// Whether the error code or the league has come, after which a move is one of the next game.
    has_code: bool,
    /// The rule of its league.
    rule: Option<&'static str>,
    fault: Option<Skip>,
}

impl Open {
    fn refuse(&mut self, found: &str) {
        let cause = format!(
            "move {}: expected x,y from 1, found {}",
            self.moves.len() + 1,
            excerpt(found)
        );
        self.fault.get_or_insert(Cause::Malformed.because(cause));
    }

    fn close(self, rules: &Rules) -> Parsed {
        Claim::new("gomoku", None, self.rule).check(rules)?;
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        // A last move on a stone is a forfeit, but one off the board shows that the size is wrong.
        if let Some(&last) = self.moves.last()
            && let Some(objection) = rules.start().line.objection(last)
        {
            let cause = format!(
                "move {} ({}) {objection}",
                self.moves.len(),
                rules.move_text(last)
            );
            return Err(Cause::IllegalMove.because(cause));
        }
        let mut entry = rules.start().after_judged(&self.moves)?;
        let is_timed = (SHORTEST_OPENING..self.moves.len()).contains(&self.instant);
        entry.trusted_from = if is_timed {
            self.instant
        } else {
            USUAL_OPENING.min(self.moves.len() / 2)
        };
        entry.group_by_opening(SHORTEST_OPENING);
        Ok(entry)
    }
}

impl Parser for Psq<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        let rules = self.rules;
        let text = line.text.as_str();
        if let Some(size) = header(text) {
            self.end(found);
            let is_other = !size.eq_ignore_ascii_case(&format!("{0}x{0}", rules.size));
            self.open = Some(Open {
                line: line.number,
                fault: is_other.then(|| rules.other_size(size)),
                ..Open::default()
            });
        } else if let Some(played) = parse_move(text) {
            if self.open.as_ref().is_some_and(|open| open.has_code) {
                self.end(found);
            }
            let open = self.open.get_or_insert_with(|| Open {
                line: line.number,
                ..Open::default()
            });
            let point = rules.move_at(&played.point.map(|place| place - 1));
            // A move with no time, after others that have one, has been cut short.
            let is_cut = std::mem::replace(&mut open.has_times, played.milliseconds.is_some())
                && played.milliseconds.is_none();
            match point
                .filter(|_| !is_cut && open.trailer.is_none() && open.moves.len() <= rules.max_ply)
            {
                _ if open.fault.is_some() => {}
                Some(point) => {
                    open.instant += usize::from(
                        open.instant == open.moves.len() && played.milliseconds == Some(0),
                    );
                    open.moves.push(point);
                }
                None => open.refuse(&open.trailer.clone().unwrap_or_else(|| text.to_string())),
            }
        } else if line.is_comment() {
        } else if let Some(open) = self.open.as_mut().filter(|_| league(text).is_some()) {
            open.rule = rule_of_league(text);
            open.has_code = true;
        } else if count_squares(text) >= 8
            || (self.open.is_none() && !text.starts_with(|letter: char| letter.is_ascii_digit()))
        {
            count_stray(text, line, found);
        } else {
            let open = self.open.get_or_insert_with(|| Open {
                line: line.number,
                ..Open::default()
            });
            // The trailer opens with a name or an error code. Anything else is a damaged last move.
            let is_name = text.contains(char::is_alphabetic) && !text.contains(',');
            if open.trailer.is_none() && !is_name && text.parse::<i32>().is_err() {
                open.refuse(text);
            }
            open.has_code |= text == "-1";
            open.trailer.get_or_insert_with(|| text.to_string());
        }
    }

    fn end(&mut self, found: &mut Found) {
        found.extend(
            self.open
                .take()
                .map(|open| (open.line, open.close(self.rules))),
        );
    }
}
