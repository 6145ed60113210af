//! Copies the first games of some archives, or a share of them, so that a plan can scale how many of them it uses.

use super::{Source, parse_share};
use clap::value_parser;
use evalsmith_data::{Archived, Record};
use evalsmith_engine::{Error, ErrorKind, mix};
use evalsmith_trainer::{Context, Files, Identity, Journal, JournalPlan, read_records};
use serde::Serialize;
use std::path::PathBuf;

/// The games that are written at a time.
const BATCH: usize = 1024;

/// Which games to copy.
#[derive(Clone, Debug, clap::Args, Serialize)]
pub struct Take {
    /// The games, in order.
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
    /// The most games to take [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub games: Option<u64>,
    /// Take only this share of the games, drawn evenly. A larger share has all games of a smaller one
    #[arg(long, value_name = "F", value_parser = parse_share)]
    pub share: Option<f64>,
    /// Leave out their scores
    #[arg(long)]
    pub moves_only: bool,
    /// Leave out the scores and the result before this ply. Many games repeat their first positions, and would outweigh
    /// a deeper label of those
    #[arg(long, value_name = "N")]
    pub from_ply: Option<usize>,
    /// Where to write them; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: PathBuf,
}

fn unlabel_before<G: Archived>(game: &G, record: &mut Record<G>, ply: usize) {
    record.trusted_from = record.trusted_from.max(ply);
    for (label, position) in record.labels.iter_mut().zip(record.line.positions()) {
        if game.ply(position) < ply {
            *label = None;
        }
    }
}

/// Writes the archive, and returns the number of games in it.
pub fn take<G: Archived>(game: &G, settings: &Take, context: &Context) -> Result<u64, Error> {
    let inputs = settings.source.open(context)?;
    let _claim = context.claim_for(
        game,
        Files::default()
            .reads(&inputs)
            .writes_journal(&settings.out),
    )?;
    let identity = Identity::of("take", settings);
    let plan = JournalPlan::new(&settings.out, &identity);
    let mut journal = Journal::start(
        game,
        &plan,
        context.resume.then_some(&mut |_| Ok(())),
        context.report,
    )?;
    let saved = journal.games();
    let mut seen = 0;
    let mut batch = Vec::new();
    let options = settings.source.reading.options();
    let read = read_records(
        game,
        &inputs,
        &options,
        context.report,
        &mut |mut record| {
            if Some(seen) == settings.games {
                // An error is the way to stop reading.
                return Err(Error::cancelled());
            }
            if let Some(share) = settings.share {
                // Related games stay together. The draw is not that of the split, which has the salt 0.
                let key = record.group.unwrap_or_else(|| record.line.key(game));
                if mix(key, 1) as f64 > share * u64::MAX as f64 {
                    return Ok(());
                }
            }
            seen += 1;
            if settings.moves_only {
                record.labels.clear();
            }
            if let Some(ply) = settings.from_ply {
                unlabel_before(game, &mut record, ply);
            }
            if seen > saved {
                batch.push(record);
            }
            if batch.len() == BATCH {
                journal.append(&std::mem::take(&mut batch))?;
            }
            Ok(())
        },
    );
    context.cancel.check()?;
    if let Some(error) = read
        .err()
        .filter(|error| error.kind() != ErrorKind::Cancelled)
    {
        return Err(error);
    }
    journal.append(&batch)?;
    journal.finish()?;
    Ok(seen)
}
