//! Datasets: replayed games, deduplicated and split. A move takes about a byte, where a position would take 20.

use super::labels::labelled_positions;
use crate::dataset::inputs::{Entry, Sink, read_entries};
use crate::jobs::Files;
use crate::{InputReport, Reporter};
use evalsmith_data::{Archived, Input, Label, LabelKind, ReadOptions, Record};
use evalsmith_engine::{Error, Game, Line};
use evalsmith_models::{FileKind, FrameReader, FrameWriter, InputRecord, Output};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::Path;

const GAMES_PER_FRAME: usize = 4096;
const LABEL_KINDS: [LabelKind; 3] = [LabelKind::Search, LabelKind::Exact, LabelKind::Result];

#[derive(Serialize, Deserialize)]
struct StoredGame {
    /// Empty for the usual start.
    start: Vec<u8>,
    moves: Vec<u32>,
    labels: Vec<Option<StoredLabel>>,
    move_scores: Vec<(u32, f32)>,
    trusted_from: usize,
    group: Option<u64>,
    weight: f32,
    validation: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StoredLabel {
    /// Its place in [`LABEL_KINDS`].
    kind: u8,
    score: f32,
}

impl StoredLabel {
    fn of(label: Label) -> StoredLabel {
        StoredLabel {
            kind: LABEL_KINDS
                .iter()
                .position(|&kind| kind == label.kind)
                .unwrap_or(0) as u8,
            score: label.score,
        }
    }

    fn label(self) -> Option<Label> {
        Some(Label {
            kind: *LABEL_KINDS.get(usize::from(self.kind))?,
            score: self.score,
        })
    }
}

/// What a dataset holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DatasetInfo {
    /// The game's [variant](Game::variant).
    pub game: String,
    /// Distinct records.
    pub games: u64,
    /// Positions that have a label, on both sides of the split.
    pub positions: u64,
    /// Records kept for validation.
    pub validation_games: u64,
    /// What it was made from.
    pub inputs: Vec<InputRecord>,
}

fn store<G: Game>(
    game: &G,
    Entry {
        record,
        weight,
        validation,
        ..
    }: Entry<G>,
) -> StoredGame {
    let mut start = Vec::new();
    if *record.line.start() != game.start() {
        game.pack(record.line.start(), &mut start);
    }
    StoredGame {
        start,
        moves: record
            .line
            .moves()
            .iter()
            .map(|&played| game.move_code(played))
            .collect(),
        labels: record
            .labels
            .iter()
            .map(|label| label.map(StoredLabel::of))
            .collect(),
        move_scores: record
            .move_scores
            .iter()
            .map(|&(played, score)| (game.move_code(played), score))
            .collect(),
        trusted_from: record.trusted_from,
        group: record.group,
        weight,
        validation,
    }
}

fn restore<G: Game>(game: &G, stored: &StoredGame) -> Option<Record<G>> {
    let start = if stored.start.is_empty() {
        game.start()
    } else {
        game.unpack(&stored.start)?
    };
    let moves: Vec<G::Move> = stored
        .moves
        .iter()
        .map(|&code| game.move_from_code(code))
        .collect::<Option<_>>()?;
    let mut record = Record::new(Line::replay(game, start, &moves).ok()?);
    let label =
        |stored: &Option<StoredLabel>| stored.map_or(Some(None), |stored| stored.label().map(Some));
    record.labels = stored.labels.iter().map(label).collect::<Option<_>>()?;
    record.move_scores = stored
        .move_scores
        .iter()
        .map(|&(code, score)| Some((game.move_from_code(code)?, score)))
        .collect::<Option<_>>()?;
    record.trusted_from = stored.trusted_from;
    record.group = stored.group;
    let in_range = record
        .labels
        .iter()
        .flatten()
        .all(|label| label.score.abs() <= game.max_score() as f32);
    (in_range && stored.weight > 0.0 && record.labels.len() <= record.line.positions().len())
        .then_some(record)
}

/// Writes the distinct records of the inputs as a dataset, with `validation_share` of them set aside.
///
/// It is an error if no position has a label. Nothing is written then, nor if an input is [cancelled](Input::cancel).
pub fn import<G: Archived>(
    game: &G,
    inputs: &[Input],
    options: &ReadOptions,
    validation_share: f64,
    out: &Path,
    report: Reporter,
) -> Result<(DatasetInfo, Vec<InputReport>), Error> {
    Files::default()
        .reads(inputs)
        .writes([out])
        .check_for(game)?;
    let failed = |error| Output::failure(out, &error);
    let mut writer = FrameWriter::new(Output::create(out)?, FileKind::Dataset).map_err(failed)?;
    let mut info = DatasetInfo {
        game: game.variant(),
        ..DatasetInfo::default()
    };
    writer.value(&info.game).map_err(failed)?;
    let mut frame = Vec::new();
    let reports = std::thread::scope(|scope| {
        // Packing takes a quarter of the time, so another thread does it meanwhile.
        let (full, frames) = std::sync::mpsc::sync_channel::<Vec<StoredGame>>(1);
        let write = || {
            frames
                .into_iter()
                .try_for_each(|frame| writer.value(&frame))
        };
        let packer = std::thread::Builder::new()
            .spawn_scoped(scope, write)
            .map_err(failed)?;
        let reports = read_entries(
            game,
            inputs,
            options,
            validation_share,
            report,
            &mut |entry| {
                let positions = labelled_positions(game, &entry.record, 0.0).count() as u64;
                info.games += u64::from(!entry.is_repeat);
                info.positions += positions;
                info.validation_games += u64::from(entry.validation && !entry.is_repeat);
                frame.push(store(game, entry));
                if frame.len() == GAMES_PER_FRAME {
                    full.send(std::mem::take(&mut frame))
                        .map_err(|_| Error::new("the dataset cannot be written"))?;
                }
                Ok(positions)
            },
        );
        drop(full);
        // If writing failed, that is the cause of any other error.
        packer
            .join()
            .expect("writing does not panic")
            .map_err(failed)?;
        reports
    })?;
    if info.positions == 0 {
        return Err(Error::new(format!(
            "none of the {} records gives a position to train on: each lacks scores, and is unfinished or ends within \
            its untrusted opening; `evalsmith label` adds scores",
            info.games
        )));
    }
    info.inputs = reports
        .iter()
        .zip(inputs)
        .map(|(found, input)| found.record(input))
        .collect();
    // A frame that is not full, even an empty one, is the last.
    writer
        .value(&frame)
        .and_then(|()| writer.value(&info))
        .map_err(failed)?;
    writer.finish().map_err(failed)?.finish()?;
    Ok((info, reports))
}

fn scan(
    path: &Path,
    game: Option<&str>,
    visit: &mut dyn FnMut(&StoredGame) -> Result<(), Error>,
) -> Result<DatasetInfo, Error> {
    let mut reader = FrameReader::open(path, FileKind::Dataset)?;
    let found: String = reader.value()?;
    if let Some(wanted) = game.filter(|&wanted| wanted != found) {
        return Err(Error::at(
            path.display(),
            format!("the dataset is for the game {found:?}, not {wanted}"),
        ));
    }
    loop {
        let frame: Vec<StoredGame> = reader.value()?;
        frame.iter().try_for_each(&mut *visit)?;
        if frame.len() < GAMES_PER_FRAME {
            let info = reader.value()?;
            return reader.finish().map(|()| info);
        }
    }
}

/// Checks a whole dataset, and says what it holds.
pub fn dataset_info(path: &Path) -> Result<DatasetInfo, Error> {
    scan(path, None, &mut |_| Ok(()))
}

/// Streams a dataset's records, and returns the file's hash.
pub(crate) fn read<G: Game>(game: &G, input: &Input, sink: Sink<G>) -> Result<String, Error> {
    let path = &input.path;
    scan(path, Some(&game.variant()), &mut |stored| {
        input.cancel.check()?;
        let mut record = restore(game, stored).ok_or_else(|| {
            Error::at(
                path.display(),
                "the dataset is damaged: a game does not replay",
            )
        })?;
        record.trusted_from = input.trust_from.unwrap_or(record.trusted_from);
        sink(record, Some((stored.weight, stored.validation)))
    })?;
    let mut hash = Sha256::new();
    std::fs::File::open(path)
        .and_then(|mut file| std::io::copy(&mut file, &mut hash))
        .map_err(|error| Error::at(path.display(), error))?;
    Ok(format!("{:x}", hash.finalize()))
}
