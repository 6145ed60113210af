//! One of our books, as labelled positions.

use super::inputs::Sink;
use evalsmith_data::{Input, LabelKind, Record};
use evalsmith_engine::{Error, Game, Line};
use evalsmith_models::{BookTree, open_book};

/// Streams a record for each position that play from the start can reach, and returns the book's hash.
pub(super) fn read<G: Game>(game: &G, input: &Input, sink: Sink<G>) -> Result<String, Error> {
    let book = open_book(game, &input.path)?;
    for node in BookTree::of(game, &book).nodes {
        input.cancel.check()?;
        if game.result(&node.position).is_none() {
            let mut record = Record::new(Line::new(node.position));
            record.set_label(0, LabelKind::Search, node.score);
            sink(record, None)?;
        }
    }
    Ok(evalsmith_models::book_hash(&book))
}
