//! `export` of a book.

use crate::console::{Console, usage};
use anyhow::Result;
use evalsmith_models::BookInfo;
use evalsmith_toolkit::books::{edax_book, listing};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use serde_json::json;
use std::path::Path;

/// `format` is the name that the user gave.
pub fn run(
    source: &Path,
    format: &str,
    out: &Path,
    console: &Console,
    context: &Context,
) -> Result<()> {
    let (info, book) = BookInfo::open(source)?;
    let converted = match format {
        "csv" => listing(&AnyGame::named(&info.game)?, &book),
        "edax" if info.game == "reversi" => edax_book(&book),
        "edax" => {
            return Err(usage(format!(
                "Edax plays reversi, and the book is for {}",
                info.game
            )));
        }
        _ => {
            return Err(usage(
                "a book is written as csv or edax; for a C header, export a model with --book",
            ));
        }
    };
    if converted.positions < info.positions {
        context.warn(&format!(
            "{} of the book's positions are left out, since its moves do not lead there from the start",
            count(info.positions - converted.positions)
        ));
    }
    context.save(out, &converted.bytes)?;
    console.result(
        json!({ "positions": converted.positions, "bytes": converted.bytes.len() }),
        format!(
            "wrote {} ({} positions)",
            quoted(out),
            count(converted.positions)
        ),
    )
}
