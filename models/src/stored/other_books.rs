//! Another program's book, as one of ours.

use super::BookInfo;
use crate::InputRecord;
use evalsmith_data::{Event, Input, ReadOptions};
use evalsmith_engine::reversi::{Position, Reversi};
use evalsmith_engine::{Book, Error, Game};
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// If a position's best move in the book is so many discs below its score, the book has only mistakes there.
/// Egaroucid leaves its book at the same point.
const MOST_LOST: f32 = 8.0;

/// The program that wrote the book at `path`, if that is Edax or Egaroucid.
pub(super) fn program(path: &Path) -> Option<&'static str> {
    // Reading a pipe would use it up.
    if !path.is_file() {
        return None;
    }
    let mut start = Vec::new();
    File::open(path)
        .ok()?
        .take(16)
        .read_to_end(&mut start)
        .ok()?;
    evalsmith_data::program_of_book(&start)
}

/// Each key's score, and whether the book has a move there.
type Entries = HashMap<u64, (f32, bool)>;

/// The score of the best move that leads to an entry. Egaroucid stores no position in which a side has to pass, so
/// those are added on the way.
fn best_move(position: &Position, entries: &mut Entries) -> Option<f32> {
    let game = &Reversi;
    let mut best: Option<f32> = None;
    for played in game.legal_moves(position) {
        let next = game.play(position, played)?;
        let passed = game.pass().and_then(|pass| game.play(&next, pass));
        if let Some(&(score, _)) = passed.and_then(|passed| entries.get(&game.key(&passed))) {
            entries.entry(game.key(&next)).or_insert((-score, true));
        }
        if let Some(&(score, _)) = entries.get(&game.key(&next)) {
            best = Some(best.map_or(-score, |best| best.max(-score)));
        }
    }
    best
}

pub(super) fn convert(path: &Path, program: &str) -> Result<(BookInfo, Book), Error> {
    let game = &Reversi;
    let input = Input::new(path);
    let options = ReadOptions {
        strict: true,
        ..ReadOptions::default()
    };
    let mut entries = Entries::new();
    let mut positions = Vec::new();
    let summary = evalsmith_data::read(game, &input, &options, &mut |event| {
        let Event::Record(record) = event else {
            return Ok(());
        };
        positions.push(*record.line.start());
        for (index, position) in record.line.positions().iter().enumerate() {
            let Some(label) = record.label(index) else {
                continue;
            };
            // A position's own score counts for more than that of a leaf that leads to it.
            let entry = entries.entry(game.key(position));
            let entry = entry.or_insert((label.score, false));
            if index == 0 {
                entry.0 = label.score;
            }
        }
        Ok(())
    })?;
    let mut plies = 0;
    for position in &positions {
        let best = best_move(position, &mut entries);
        let entry = entries.entry(game.key(position)).or_default();
        if best.is_some_and(|best| best >= entry.0 - MOST_LOST) {
            entry.1 = true;
            plies = plies.max(game.ply(position) as u64 + 1);
        }
    }
    let info = BookInfo {
        game: game.variant(),
        positions: entries.values().filter(|entry| entry.1).count() as u64,
        plies,
        oracle: program.to_string(),
        inputs: vec![InputRecord {
            name: input.name(),
            sha256: summary.sha256,
            weight: 1.0,
            trust_from: None,
        }],
    };
    let entries = entries.into_iter();
    let book = Book::new(entries.map(|(key, (score, has_move))| (key, score, has_move)));
    Ok((info, book))
}
