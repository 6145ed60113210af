//! Builds an opening book: from the commonest positions of some games, from lost games, and by search alone.

mod common;
mod draft;
mod growth;
mod learning;
mod searches;
#[cfg(test)]
mod tests;

use super::{OracleChoice, Source};
use crate::games::Playable;
use clap::value_parser;
use draft::Draft;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::{Book, Error};
use evalsmith_models::{BookInfo, InputRecord, Lock};
use evalsmith_trainer::{Context, Files, InputReport, Pool};
use searches::{SavedSearches, Searches};
use serde::Serialize;
use std::path::PathBuf;

/// What to put in a book.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct BookBuilding {
    /// The games.
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
    /// Where to write the book
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: PathBuf,
    /// Start from this book: one of ours, or Edax's or Egaroucid's
    #[arg(long, value_name = "BOOK")]
    #[serde(skip)]
    pub from: Option<PathBuf>,
    /// The moves of the longest line, but for those of lost games
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..))]
    pub plies: u16,
    /// Take a position of the inputs only if so many distinct games have it
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub min_games: u32,
    /// Take at most so many positions of the inputs, the commonest first
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    pub positions: u32,
    /// Add the games of this archive that the book would lose again, each as far as it takes to see the loss; may be repeated
    #[arg(long, value_name = "INPUT")]
    #[serde(skip)]
    pub learn: Vec<PathBuf>,
    /// Then add N positions by search, along the lines that matter most
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub grow: Option<u32>,
    /// Grow a line so many plies less for each disc that it gives away; more gives a narrower, deeper book [default: 1]
    #[arg(long, value_name = "F", requires = "grow", value_parser = parse_drop_out)]
    pub drop_out: Option<f32>,
    /// Grow every move of the first N plies, good or bad, for games that start from random openings
    #[arg(long, value_name = "N", requires = "grow")]
    pub wide: Option<u16>,
    /// Who searches them.
    #[command(flatten)]
    #[serde(flatten)]
    pub oracle: OracleChoice,
}

fn parse_drop_out(text: &str) -> Result<f32, Error> {
    let weight = text.parse().ok().filter(|own| (0.0..=100.0).contains(own));
    weight.ok_or_else(|| Error::new("expected a number from 0 to 100"))
}

impl BookBuilding {
    /// Whether it makes a book even if it has no inputs.
    pub(crate) fn needs_no_inputs(&self) -> bool {
        self.grow.is_some() || self.from.is_some() || !self.learn.is_empty()
    }
}

fn records(reports: &[InputReport], inputs: &[Input]) -> Vec<InputRecord> {
    let pairs = reports.iter().zip(inputs);
    pairs.map(|(found, input)| found.record(input)).collect()
}

/// Builds the book and writes it. Returns it, with a description of its oracle.
///
/// Its searches are kept in `OUT.partial` until then. The book does not depend on the threads, or on interruptions.
pub fn build_book<G: Playable + Archived>(
    game: &G,
    settings: &BookBuilding,
    context: &Context,
) -> Result<(BookInfo, Book, String), Error> {
    if settings.source.is_empty() && !settings.needs_no_inputs() {
        return Err(Error::usage("give an INPUT of games, or --grow N"));
    }
    let reading = &settings.source.reading;
    let games = reading.locate(settings.source.named(), context)?;
    let lost = reading.inputs(&settings.learn, context)?;
    let files = Files::default()
        .reads(&games)
        .reads(&lost)
        .uses(&settings.from)
        .uses(settings.oracle.paths());
    let _claim = context.claim_for(game, files.writes_journal(&settings.out))?;
    let _lock = Lock::take(&settings.out)?;
    let oracle = settings.oracle.open(game, context)?;
    if oracle.spec.book.is_some() {
        return Err(Error::usage(
            "the oracle of a book takes no book=; give that as --from",
        ));
    }
    // An oracle that gives no scores is refused before anything is read or written.
    oracle.ranker()?;
    let (mut info, earlier) = match &settings.from {
        Some(path) => BookInfo::open_for(game, path)?,
        None => Default::default(),
    };

    let mut common = Vec::new();
    if !games.is_empty() {
        let (positions, reports) = common::positions(game, settings, &games, context)?;
        info.inputs.extend(records(&reports, &games));
        common = positions;
    }
    let mut losses = Vec::new();
    if !lost.is_empty() {
        let (found, reports) = learning::losses(game, &earlier, &lost, reading, context)?;
        info.inputs.extend(records(&reports, &lost));
        losses = found;
    }

    let saved = SavedSearches::open(&settings.out, &game.variant(), &oracle.identity(), context)?;
    let spawn = || oracle.ranker();
    let searches = Searches::new(Pool::new(&spawn), saved, context);
    let mut draft = Draft::new(game, &earlier, &searches);
    context.install(|| {
        draft.add_roots(&common)?;
        learning::learn(&mut draft, losses)?;
        growth::grow(&mut draft, settings)
    })?;

    let (book, plies) = draft.finish();
    info.game = game.variant();
    info.positions = book.entries().filter(|entry| entry.2).count() as u64;
    info.plies = info.plies.max(plies);
    if info.positions == 0 {
        return Err(Error::new("the book would have no position"));
    }
    let earlier_oracle = info.oracle.clone();
    if searches.count() > 0 && !info.oracle.ends_with(&oracle.identity()) {
        let joint = if info.oracle.is_empty() {
            ""
        } else {
            ", then "
        };
        info.oracle = format!("{}{joint}{}", info.oracle, oracle.identity());
    }
    info.save(&book, &settings.out)?;
    let by = match searches.count() {
        0 => earlier_oracle,
        _ => oracle.description(),
    };
    searches.discard();
    Ok((info, book, by))
}
