//! Archives and datasets as one stream of records, each seen once and given its side of the split.

use super::random_opening::OpeningFinder;
use super::{book, file};
use crate::{Progress, Reporter};
use evalsmith_data::{Archived, Event, Input, ReadOptions, Record};
use evalsmith_engine::{Error, Game, mix};
use evalsmith_models::{FileKind, InputRecord};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

/// What one input gave.
#[derive(Clone, Debug, Default, Serialize)]
pub struct InputReport {
    /// The file's or folder's own name.
    pub name: String,
    /// The formats found in it.
    pub formats: Vec<&'static str>,
    /// The hash of its contents.
    pub sha256: String,
    /// Sound records, duplicates included.
    pub games: u64,
    /// Records that were skipped as bad.
    pub rejected: u64,
    /// Those, by cause.
    pub skipped: BTreeMap<&'static str, u64>,
    /// Files that were passed over as no games, or as those of another game, size or rule.
    pub other_files: u64,
    /// Files that were passed over as bad.
    pub bad_files: u64,
    /// Records of which an image came earlier. They are left out, unless they bring new labels.
    pub duplicates: u64,
    /// Positions that have a label.
    pub positions: u64,
    /// The earliest and the latest move from which a game of it is trusted.
    pub trusted_from: Option<(usize, usize)>,
    /// The length of the random opening that was found from its games, or the longest if they differ.
    pub random_opening: Option<usize>,
}

impl InputReport {
    /// The input as a model or a book records it.
    pub fn record(&self, input: &Input) -> InputRecord {
        InputRecord {
            name: self.name.clone(),
            sha256: self.sha256.clone(),
            weight: input.weight,
            trust_from: input.trust_from,
        }
    }

    /// Refuses an input of which most records are bad. The rest are then likely to be misread, or no fair sample.
    fn require_mostly_sound(self, input: &Input, options: &ReadOptions) -> Result<Self, Error> {
        if self.rejected <= self.games || options.keep_going {
            return Ok(self);
        }
        let causes: Vec<String> = self
            .skipped
            .iter()
            .map(|(cause, count)| format!("{count} {cause}"))
            .collect();
        let cause = format!(
            "{} of its {} records were rejected ({}); check its game, size, rule and format, \
             or give --keep-going to use the other {}",
            self.rejected,
            self.rejected + self.games,
            causes.join("; "),
            self.games
        );
        Err(Error::at(input.path.display(), cause))
    }
}

/// A record on its way to a fit.
pub struct Entry<G: Game> {
    /// The game or position.
    pub record: Record<G>,
    /// How much its positions count.
    pub weight: f32,
    /// Its side of the split.
    pub validation: bool,
    /// Whether its moves came earlier, with other labels.
    pub is_repeat: bool,
}

/// Takes a record, with its weight and its side of the split if it comes from a dataset.
pub(crate) type Sink<'a, G> =
    &'a mut dyn FnMut(Record<G>, Option<(f32, bool)>) -> Result<(), Error>;

fn read_one<G: Archived>(
    game: &G,
    input: &Input,
    options: &ReadOptions,
    report: Reporter,
    sink: Sink<G>,
) -> Result<InputReport, Error> {
    let mut found = InputReport {
        name: input.name(),
        ..InputReport::default()
    };
    report(Progress::Task(&format!("reading {}", found.name), None));
    let mut take = |record: Record<G>, stored: Option<(f32, bool)>| {
        let (earliest, latest) = found.trusted_from.unwrap_or((usize::MAX, 0));
        found.trusted_from = Some((
            earliest.min(record.trusted_from),
            latest.max(record.trusted_from),
        ));
        found.games += 1;
        if found.games.is_multiple_of(1000) {
            report(Progress::Steps(1000));
        }
        sink(record, stored)
    };
    match input.file().and_then(FileKind::of) {
        Some(FileKind::Book) => {
            found.sha256 = book::read(game, input, &mut take)?;
            found.formats = vec!["book"];
        }
        Some(_) => {
            found.sha256 = file::read(game, input, &mut take)?;
            found.formats = vec!["dataset"];
        }
        None => {
            let mut finder = OpeningFinder::new(game);
            let mut take = |record| take(record, None);
            let summary = evalsmith_data::read(game, input, options, &mut |event| match event {
                Event::Record(record) if input.trust_from.is_some() => take(record),
                Event::Record(record) => finder.push(record, &mut take),
                Event::Warning(warning) => {
                    report(Progress::Warning(&warning));
                    Ok(())
                }
            });
            // The records before a fault are sound, and a reader of single games should get them.
            input.cancel.check()?;
            finder.flush(&mut take)?;
            let summary = summary?;
            found = InputReport {
                formats: summary.formats,
                sha256: summary.sha256,
                rejected: summary.rejected,
                skipped: summary.skipped,
                other_files: summary.other_files,
                bad_files: summary.bad_files,
                random_opening: Some(finder.longest).filter(|&moves| moves > 0),
                ..found
            };
        }
    }
    if let Some(moves) = found.random_opening {
        report(Progress::Note(&format!(
            "{}: its games open with up to {moves} random moves, so their results count from there \
             (--trust-from sets another move)",
            found.name
        )));
    }
    Ok(found)
}

/// Streams every record of one archive or dataset, duplicates included.
pub fn read_input<G: Archived>(
    game: &G,
    input: &Input,
    options: &ReadOptions,
    report: Reporter,
    sink: &mut dyn FnMut(Record<G>) -> Result<(), Error>,
) -> Result<InputReport, Error> {
    read_one(game, input, options, report, &mut |record, _| sink(record))
}

fn require_games(reports: Vec<InputReport>) -> Result<Vec<InputReport>, Error> {
    if reports.iter().all(|input| input.games == 0) {
        Err(Error::new("the inputs hold no games"))
    } else {
        Ok(reports)
    }
}

/// Streams every record of the archives and datasets, duplicates included. It is an error if there is none, or if
/// most records of an input are bad.
pub fn read_records<G: Archived>(
    game: &G,
    inputs: &[Input],
    options: &ReadOptions,
    report: Reporter,
    sink: &mut dyn FnMut(Record<G>) -> Result<(), Error>,
) -> Result<Vec<InputReport>, Error> {
    let reports = inputs.iter().map(|input| {
        read_input(game, input, options, report, sink)?.require_mostly_sound(input, options)
    });
    require_games(reports.collect::<Result<_, _>>()?)
}

/// The keys of the records so far, in at most 150 MB. A repeat of a later record passes for a new one. It still has
/// its side of the split, and a fit merges its positions.
struct SeenKeys {
    keys: HashSet<u64>,
    limit: usize,
}

impl SeenKeys {
    const LIMIT: usize = 14_000_000;

    fn new(limit: usize) -> SeenKeys {
        SeenKeys {
            keys: HashSet::new(),
            limit,
        }
    }

    /// Whether the key is new.
    fn insert(&mut self, key: u64) -> bool {
        if self.keys.len() < self.limit {
            self.keys.insert(key)
        } else {
            !self.keys.contains(&key)
        }
    }
}

/// Streams the distinct records. `sink` returns how many positions it took from one.
pub fn read_entries<G: Archived>(
    game: &G,
    inputs: &[Input],
    options: &ReadOptions,
    validation_share: f64,
    report: Reporter,
    sink: &mut dyn FnMut(Entry<G>) -> Result<u64, Error>,
) -> Result<Vec<InputReport>, Error> {
    let mut seen = SeenKeys::new(SeenKeys::LIMIT);
    let mut reports = Vec::new();
    for input in inputs {
        let mut duplicates = 0;
        let mut positions = 0;
        let found = read_one(game, input, options, report, &mut |record, stored| {
            let key = record.line.key(game);
            // The same moves with other labels are new knowledge; their positions are merged later.
            let labels = record
                .labels
                .iter()
                .map(|label| label.map_or(0, |label| 1 + u64::from(label.score.to_bits())));
            let is_repeat = !seen.insert(key);
            let has_new_labels = !record.labels.is_empty() && seen.insert(labels.fold(key, mix));
            duplicates += u64::from(is_repeat);
            if is_repeat && !has_new_labels {
                return Ok(());
            }
            let drawn =
                (mix(record.group.unwrap_or(key), 0) as f64) < validation_share * u64::MAX as f64;
            let (weight, validation) = stored.unwrap_or((1.0, record.validation.unwrap_or(drawn)));
            positions += sink(Entry {
                record,
                weight: weight * input.weight,
                validation,
                is_repeat,
            })?;
            Ok(())
        })?;
        reports.push(InputReport {
            duplicates,
            positions,
            ..found.require_mostly_sound(input, options)?
        });
    }
    require_games(reports)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_set_of_keys_stops_growing_and_drops_no_new_record() {
        let mut seen = SeenKeys::new(100);
        assert!((0..1000).all(|key| seen.insert(key)));
        assert!(!seen.insert(99));
        assert_eq!(seen.keys.len(), 100);
    }
}
