//! Amazons records of the Chinese computer games championship: a `#[AM]` header, and a numbered line for each two moves.

use crate::formats::claim::Claim;
use crate::formats::grammar::{Found, Grammar, Layout, Parser, count_stray, feed, too_long};
use crate::replay::{Parsed, Rules};
use crate::text::{MAX_RECORD, TextLine, strip_prefix_in_any_case};
use evalsmith_engine::Error;

pub(super) const GRAMMAR: Grammar = Grammar {
    name: "championship",
    layout: Layout::Text {
        recognises: |_, head| recognises(head),
        read: |context, lines, take| {
            feed(
                &mut Championship {
                    rules: context.rules,
                    open: None,
                },
                lines,
                take,
            )
        },
    },
    claim: |_, head| recognises(head).then(|| Claim::new("amazons", Some(10), None)),
};

fn recognises(head: &[TextLine]) -> bool {
    head.iter().any(is_header)
}

fn is_header(line: &TextLine) -> bool {
    strip_prefix_in_any_case(&line.text, "#[AM]").is_some()
}

struct Championship<'a> {
    rules: &'a Rules,
    open: Option<Open>,
}

struct Open {
    line: u64,
    moves: String,
}

impl Open {
    fn close(self, rules: &Rules) -> Parsed {
        if self.moves.len() > MAX_RECORD {
            return Err(too_long("game"));
        }
        // The last mark may be a full-width one, in an encoding that was not named.
        match &rules.parse_moves(self.moves.trim_end_matches(['\u{fffd}', ' ']))?[..] {
            [] => Err(Error::new("there are no moves").into()),
            moves => rules.start().after(moves),
        }
    }
}

impl Parser for Championship<'_> {
    fn line(&mut self, line: &TextLine, found: &mut Found) {
        let is_first = line.text.starts_with("1 ") || line.text.starts_with("1.");
        if is_header(line)
            || (is_first && self.open.as_ref().is_none_or(|open| !open.moves.is_empty()))
        {
            self.end(found);
            self.open = Some(Open {
                line: line.number,
                moves: String::new(),
            });
        }
        match &mut self.open {
            _ if line.is_comment() => {}
            Some(open) if open.moves.len() > MAX_RECORD => {}
            Some(open) => open.moves.extend([&line.text, " "]),
            None => count_stray(&line.text, line, found),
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
