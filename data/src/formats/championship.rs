//! Amazons records of the Chinese computer games championship: a `#[AM]` header, and a numbered line for each two moves.

use super::{Format, Found, Layout, MAX_RECORD, Parser, replay};
use crate::lines::TextLine;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::{Error, Game};

pub(crate) const FORMAT: Format<Amazons> = Format {
    name: "championship",
    layout: Layout::Text {
        recognises: |_, head| head.iter().any(|line| is_header(&line.text)),
        start: |game| Box::new(Championship { game: *game, open: None }),
    },
};

pub(crate) fn is_header(line: &str) -> bool {
    line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("#[AM]"))
}

struct Championship {
    game: Amazons,
    /// The first line of the game in hand, and its moves so far.
    open: Option<(u64, String)>,
}

impl Parser<Amazons> for Championship {
    fn line(&mut self, line: &TextLine, found: &mut Found<Amazons>) {
        let begins_again = line.text.starts_with("1 ") && self.open.as_ref().is_some_and(|open| !open.1.is_empty());
        if is_header(&line.text) || begins_again {
            self.end(found);
            self.open = Some((line.number, String::new()));
        }
        if let Some((_, moves)) = self.open.as_mut().filter(|open| !line.is_comment() && open.1.len() < MAX_RECORD) {
            moves.extend([&line.text, " "]);
        }
    }

    fn end(&mut self, found: &mut Found<Amazons>) {
        let close = |text: &str| match &self.game.parse_moves(text)?[..] {
            [] => Err(Error::new("there are no moves").into()),
            moves => replay(&self.game, self.game.start(), moves),
        };
        found.extend(self.open.take().map(|(line, text)| (line, close(&text))));
    }
}
