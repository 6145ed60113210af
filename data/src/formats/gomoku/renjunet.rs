//! RenjuNet's database, in XML: `<rule id name category>` lists the rules, and `<game rule bresult><move>h8 h9</move></game>` the games.

use crate::formats::claim::{Claim, FREESTYLE, RENJU, STANDARD};
use crate::formats::grammar::{Context, Found, Grammar, Layout, Parser, feed, too_long};
use crate::records::Cause;
use crate::replay::{Parsed, Rules};
use crate::text::{MAX_RECORD, TextLine, count_squares, excerpt};
use evalsmith_engine::{Color, Error};
use std::collections::HashMap;
use xmlparser::{ElementEnd, Token, Tokenizer};

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "renjunet",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| feed(&mut Database::new(context.rules), lines, take),
    },
    claim,
};

const SIZE: usize = 15;
const MAX_RULES: usize = 1000;

/// The games come after thousands of players, so the lists before them have to tell.
fn recognises(head: &[TextLine]) -> bool {
    let has = |mark: &str| head.iter().any(|line| line.text.contains(mark));
    (has("<database")
        && ["<rules", "<countries", "<games", "RenjuNet"]
            .into_iter()
            .any(has))
        || (has("<game ") && has("bresult"))
}

/// A database mixes rules. It is taken for the one that most of its first games have, and for renju if none is in sight.
fn claim(context: &Context, head: &[TextLine]) -> Option<Claim> {
    if !recognises(head) {
        return None;
    }
    let mut database = Database::new(context.rules);
    for line in head {
        database.line(line, &mut Vec::new());
    }
    let is_listed = |rule| database.rule_by_id.values().any(|listed| *listed == rule);
    // Of equals, the last is taken.
    let rule = [FREESTYLE, STANDARD, RENJU]
        .into_iter()
        .max_by_key(|&rule| (database.games_by_rule.get(rule), is_listed(rule)));
    Some(Claim::new("gomoku", Some(SIZE), rule).of_some())
}

/// Category 1 is renju, whatever its opening rule is called. Category 2 is Gomoku, which exactly five wins there.
fn rule_of(category: Option<&str>, name: &str) -> &'static str {
    let name = name.to_lowercase().replace(['-', ' '], "");
    match category {
        Some("1") => RENJU,
        _ if name.contains(FREESTYLE) => FREESTYLE,
        Some("2") => STANDARD,
        _ if name.contains(RENJU) => RENJU,
        _ if name.contains("gomoku") => STANDARD,
        _ if name.contains("free") => FREESTYLE,
        _ => RENJU,
    }
}

/// Whether a game's `<info>` says that it was not decided on the board.
fn is_forfeit(info: &str) -> bool {
    let info = info.to_lowercase();
    let words = [
        "time",
        "timeout",
        "overtime",
        "flag",
        "forfeit",
        "forfeited",
        "illegal",
    ];
    info.split(|letter: char| !letter.is_alphabetic())
        .any(|word| words.contains(&word))
}

/// The attributes of an element, and the text of its `<move>` and its `<info>`.
#[derive(Default)]
struct Element<'a> {
    attributes: HashMap<&'a str, &'a str>,
    moves: String,
    info: String,
}

fn parse_element(text: &str) -> Result<Element<'_>, Error> {
    let mut element = Element::default();
    let mut path = Vec::new();
    for token in Tokenizer::from_fragment(text, 0..text.len()) {
        match token.map_err(|_| Error::new("malformed XML"))? {
            Token::ElementStart { local, .. } => path.push(local.as_str()),
            Token::Attribute { local, value, .. } if path.len() == 1 => {
                element
                    .attributes
                    .insert(local.as_str(), value.as_str().trim());
            }
            Token::Text { text } | Token::Cdata { text, .. } if path.last() == Some(&"move") => {
                element.moves.extend([text.as_str(), " "]);
            }
            Token::Text { text } | Token::Cdata { text, .. } if path.last() == Some(&"info") => {
                element.info.push_str(text.as_str());
            }
            Token::ElementEnd {
                end: ElementEnd::Empty,
                ..
            } => drop(path.pop()),
            Token::ElementEnd {
                end: ElementEnd::Close(_, name),
                ..
            } if path.pop() != Some(name.as_str()) => {
                return Err(Error::new(format!("malformed XML at </{}>", name.as_str())));
            }
            _ => {}
        }
    }
    Ok(element)
}

struct Database<'a> {
    rules: &'a Rules,
    rule_by_id: HashMap<String, &'static str>,
    games_by_rule: HashMap<&'static str, u64>,
    open: Option<Open>,
    in_comment: bool,
}

/// A `<game>`, or the start tag of a `<rule>`. Each is parsed alone, so that damage costs only itself.
struct Open {
    line: u64,
    is_game: bool,
    text: String,
}

impl Database<'_> {
    fn new(rules: &Rules) -> Database<'_> {
        Database {
            rules,
            rule_by_id: HashMap::new(),
            games_by_rule: HashMap::new(),
            open: None,
            in_comment: false,
        }
    }

    fn add_rule(&mut self, text: &str) {
        let Ok(rule) = parse_element(text) else {
            return;
        };
        let attribute = |name: &str| rule.attributes.get(name).copied();
        if let Some(id) = attribute("id")
            && self.rule_by_id.len() < MAX_RULES
        {
            let rule = rule_of(attribute("category"), attribute("name").unwrap_or_default());
            self.rule_by_id.insert(id.to_string(), rule);
        }
    }

    fn parse_game(&mut self, text: &str) -> Parsed {
        let game = parse_element(text)?;
        let id = game.attributes.get("rule").copied().unwrap_or_default();
        let rule = self
            .rule_by_id
            .get(id)
            .ok_or_else(|| Error::new(format!("its rule {} is not listed", excerpt(id))))?;
        *self.games_by_rule.entry(rule).or_default() += 1;
        Claim::new("gomoku", Some(SIZE), Some(rule)).check(self.rules)?;
        let moves = self.rules.parse_moves(&game.moves)?;
        if moves.is_empty() {
            return Err(Cause::Abandoned.because("there are no moves"));
        }
        let entry = self.rules.start().after(&moves)?;
        let stated = game
            .attributes
            .get("bresult")
            .and_then(|points| points.parse::<f32>().ok());
        if let (Some(points), Some(result)) = (stated, entry.line.result())
            && 2.0 * points - 1.0 != result.signum() as f32
        {
            return Err(Cause::WrongScore.because(format!(
                "Black's result is {points}, but the moves do not give that"
            )));
        }
        let mut entry = self.rules.upside_down(entry)?;
        // People resign long before a five is on the board.
        match stated.filter(|_| !is_forfeit(&game.info)) {
            Some(1.0) => entry.award(self.rules, Color::Black),
            Some(0.0) => entry.award(self.rules, Color::White),
            _ => {}
        }
        Ok(entry)
    }

    /// Takes the text from one `<` to the next.
    fn piece(&mut self, piece: &str, line: &TextLine, found: &mut Found) {
        if self.in_comment || piece.starts_with("<!--") {
            self.in_comment = !piece.contains("-->");
            return;
        }
        let name = piece
            .strip_prefix('<')
            .and_then(|tag| tag.split([' ', '\t', '>']).next());
        let is_rule_whole = self.open.as_ref().is_some_and(|open| !open.is_game) && name.is_some();
        if is_rule_whole || matches!(name, Some("game" | "rule" | "/games")) {
            self.end(found);
        }
        if let Some(name @ ("game" | "rule")) = name {
            self.open = Some(Open {
                line: line.number,
                is_game: name == "game",
                text: String::new(),
            });
        }
        match &mut self.open {
            Some(open) if open.text.len() <= MAX_RECORD => open.text.extend([piece, " "]),
            None if name == Some("move") || (name.is_none() && count_squares(piece) >= 8) => {
                found.push((
                    line.number,
                    Err(Cause::CutOff.because("the start of the game is missing")),
                ));
            }
            _ => {}
        }
        let is_empty = name == Some("game") && piece.trim_end().ends_with("/>");
        if let Some(open) = self
            .open
            .take_if(|open| open.is_game && (is_empty || name == Some("/game")))
        {
            let parsed = if open.text.len() > MAX_RECORD {
                Err(too_long("game"))
            } else {
                self.parse_game(&open.text)
            };
            found.push((open.line, parsed));
        }
    }
}

impl Parser for Database<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        let mut start = 0;
        for end in line
            .text
            .match_indices('<')
            .map(|(index, _)| index)
            .chain([line.text.len()])
        {
            if start < end && !(line.is_comment() && self.open.is_none() && !self.in_comment) {
                self.piece(&line.text[start..end], line, found);
            }
            start = end;
        }
    }

    fn end(&mut self, found: &mut Found) {
        match self.open.take() {
            Some(open) if open.is_game => {
                found.push((open.line, Err(Cause::CutOff.because("the game has no end"))))
            }
            Some(open) => self.add_rule(open.text.split_inclusive('>').next().unwrap_or_default()),
            None => {}
        }
    }
}
