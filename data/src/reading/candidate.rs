//! A game with its formats, as which a file may be read.

use crate::formats::{
    Context, Format, Grammar, Layout, SgfGame, TRANSCRIPT, Taker, check_header,
    is_board_with_a_block, too_long,
};
use crate::replay::Rules;
use crate::text::{Lines, TextLine, is_prose};
use evalsmith_engine::{Error, Game};

/// A line with this many moves is a game, however much text stands around it.
const LONG_GAME: usize = 8;

pub(crate) struct Candidate {
    pub(super) rules: Rules,
    /// The most particular first.
    pub(super) grammars: Vec<Grammar>,
    pub(super) sgf: Option<SgfGame>,
}

impl Candidate {
    pub(crate) fn new<G: Game>(game: &G, formats: Vec<Format<G>>) -> Candidate {
        let grammars = formats
            .iter()
            .map(|format| format.grammar)
            .chain([TRANSCRIPT])
            .collect();
        let sgf = formats.iter().find_map(|format| format.sgf);
        Candidate {
            rules: Rules::new(
                game,
                formats.into_iter().find_map(|format| format.coordinates),
            ),
            grammars,
            sgf,
        }
    }

    /// The names of its formats, for a message.
    pub(super) fn format_names(&self) -> String {
        let mut names: Vec<&str> = self.grammars.iter().map(|grammar| grammar.name).collect();
        names.sort_unstable();
        names.dedup();
        names.join(", ")
    }

    /// The binary format of a file with these first bytes.
    pub(super) fn binary(&self, start: &[u8]) -> Option<&Grammar> {
        self.grammars
            .iter()
            .find(|grammar| matches!(grammar.layout, Layout::Binary { recognises, .. } if recognises(start)))
    }

    /// The first format that knows the file or that most of its lines resemble, or else the one that some bear out.
    pub(super) fn recognise(
        &self,
        context: &Context,
        head: &[TextLine],
        is_manual: bool,
    ) -> Option<&Grammar> {
        let rules = context.rules;
        let lines: Vec<&str> = head
            .iter()
            .filter(|line| !is_comment(rules, line))
            .map(|line| line.text.as_str())
            .collect();
        let mut best: Option<(usize, &Grammar)> = None;
        for grammar in &self.grammars {
            match grammar.layout {
                Layout::Text { recognises, .. } if !is_manual && recognises(context, head) => {
                    return Some(grammar);
                }
                Layout::Lines { resembles, parse } => {
                    let alike: Vec<&str> = lines
                        .iter()
                        .copied()
                        .filter(|line| resembles(rules, line))
                        .collect();
                    if 2 * alike.len() > lines.len() {
                        return Some(grammar);
                    }
                    // One square in a page of words is no sign.
                    let bears_out = |line: &&str| {
                        parse(context, line).is_ok_and(|entry| {
                            4 * alike.len() >= lines.len()
                                || entry.line.ply(entry.line.last()) >= LONG_GAME
                        })
                    };
                    if !is_manual
                        && best.is_none_or(|(votes, _)| alike.len() > votes)
                        && alike.iter().any(bears_out)
                    {
                        best = Some((alike.len(), grammar));
                    }
                }
                _ => {}
            }
        }
        best.map(|(_, grammar)| grammar)
    }
}

pub(super) fn is_comment(rules: &Rules, line: &TextLine) -> bool {
    line.is_comment() && !is_board_with_a_block(rules, &line.text)
}

/// The lines of words before the first record, in a format that has a record on each line.
pub(super) fn titles<'a>(
    rules: &Rules,
    grammar: &Grammar,
    head: &'a [TextLine],
) -> Vec<&'a TextLine> {
    let Layout::Lines { resembles, .. } = grammar.layout else {
        return Vec::new();
    };
    let is_title = |line: &&TextLine| is_prose(&line.text) && !resembles(rules, &line.text);
    head.iter()
        .filter(|line| !is_comment(rules, line))
        .take_while(is_title)
        .collect()
}

/// Reads all the records of a text. `name` is its name in errors.
pub(super) fn read_lines(
    context: &Context,
    grammar: &Grammar,
    name: &str,
    lines: &mut Lines,
    take: Taker,
) -> Result<(), Error> {
    let rules = context.rules;
    match grammar.layout {
        Layout::Lines { parse, .. } => {
            let last_title = titles(rules, grammar, lines.head())
                .last()
                .map_or(0, |line| line.number);
            while let Some(line) = lines.next_line()? {
                if line.too_long {
                    take(line.number, Err(too_long("line")))?;
                } else if is_comment(rules, &line) {
                    check_header(rules, &line.text).map_err(|error| error.context(name))?;
                } else if line.number > last_title {
                    take(line.number, parse(context, &line.text))?;
                }
            }
            Ok(())
        }
        Layout::Text { read, .. } => read(context, lines, take),
        Layout::Binary { .. } => Err(Error::at(
            name,
            format!("it does not open as {} does", grammar.name),
        )),
    }
}
