//! Games that are pasted or opened, in any format that the commands read.

use super::MOST_FILE;
use super::typed::typed_line;
use crate::games::{Shown, Task, with_game};
use evalsmith_data::{Event, Input, ReadOptions, Record, Wanted, survey};
use evalsmith_engine::{Error, Line};
use serde_json::{Value, json};

/// Of more games than this, the first are listed.
const MOST_GAMES: usize = 500;
/// With so few first moves, a piece from the middle of a game is seldom legal from the start.
const FEW_MOVES: usize = 8;
/// What the tags, properties and objects of a record open with. A list of moves has none.
const RECORD_MARKS: [char; 4] = ['{', '[', '(', '<'];

/// The board that a line begins from, or nothing for the usual one.
pub(super) fn start_text<G: Shown>(game: &G, line: &Line<G>) -> String {
    if *line.start() == game.start() {
        String::new()
    } else {
        game.board_text(line.start())
    }
}

#[derive(Default)]
struct Found {
    games: Vec<Value>,
    count: usize,
    warnings: Vec<String>,
    /// The first move of the first game.
    first_move: Option<String>,
    /// Whether the games are hardly the lines of one game that was wrapped.
    stand_alone: bool,
}

impl Found {
    fn add<G: Shown>(&mut self, game: &G, Record { line, players, .. }: &Record<G>) {
        self.count += 1;
        let first_move = line.moves().first().map(|&played| game.move_text(played));
        if self.count == 1 {
            self.stand_alone = game.result(line.end()).is_some()
                || *line.start() != game.start()
                || game.count_moves(line.start()) <= FEW_MOVES;
            self.first_move = first_move;
        } else {
            self.stand_alone |= first_move == self.first_move;
        }
        if self.count <= MOST_GAMES {
            let moves = game.moves_text(&line.placements(game));
            self.games.push(
                json!({ "game": game.variant(), "start": start_text(game, line), "moves": moves, "players": players }),
            );
        }
    }

    fn of_line<G: Shown>(game: &G, line: Line<G>) -> Found {
        let mut found = Found::default();
        found.add(game, &Record::new(line));
        found
    }

    fn is_list_of_games(&self) -> bool {
        self.count > self.warnings.len().max(1) && self.stand_alone
    }
}

struct Reading<'a>(&'a Input);

impl Task for Reading<'_> {
    type Output = Found;

    fn run<G: Shown>(self, game: &G) -> Result<Found, Error> {
        let mut found = Found::default();
        let read = game.read_input(self.0, &ReadOptions::default(), &mut |event| {
            match event {
                Event::Record(record) => found.add(game, &record),
                Event::Warning(warning) => found.warnings.push(warning),
            }
            Ok(())
        });
        // That there are no games says less than why the first was skipped.
        match (read, found.warnings.first()) {
            (Err(_), Some(warning)) if found.count == 0 => Err(Error::new(warning.clone())),
            (read, _) => read.map(|_| found),
        }
    }
}

/// Whether a line may say which game a text is for.
fn is_heading(line: &str) -> bool {
    let has_tag = line.contains(['[', '<']) && !line.contains('{');
    has_tag || line.starts_with('#') || line.starts_with("Piskvor")
}

/// The game that a text names. Its moves are left out, since a faulty game of Reversi is a sound one of Gomoku.
fn named_game(name: &str, bytes: &[u8]) -> Option<String> {
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    let is_binary = bytes.contains(&0) && !is_utf16;
    let mut telling = bytes.to_vec();
    if !is_binary {
        let text = String::from_utf8_lossy(bytes).replace(['\0', '\u{feff}', '\u{fffd}'], "");
        let headings = Vec::from_iter(text.lines().filter(|line| is_heading(line)));
        telling = headings.join("\n").into_bytes();
    }
    let variants = survey(&Input::bytes(name, telling), &Wanted::default());
    variants.ok()?.into_iter().next()
}

/// The games of a file, under the rules of the game in play unless it names another.
fn records<G: Shown>(game: &G, name: &str, bytes: &[u8]) -> Result<Found, Error> {
    let input = Input::bytes(name, bytes.to_vec());
    let as_named = || with_game(&named_game(name, bytes)?, Reading(&input)).ok();
    Reading(&input)
        .run(game)
        .or_else(|error| as_named().ok_or(error))
}

/// A text is one position, as for `eval`, or else what the commands find in a file that holds it.
fn games_in<G: Shown>(game: &G, file: Option<&str>, bytes: &[u8]) -> Result<Found, Error> {
    let records = || records(game, file.unwrap_or("the text"), bytes);
    let Ok(text) = str::from_utf8(bytes) else {
        return records();
    };
    let text = text.trim_start_matches('\u{feff}').trim();
    let typed = match typed_line(game, text) {
        Ok(line) if file.is_none() => return Ok(Found::of_line(game, line)),
        typed => typed,
    };
    // Each line of a wrapped list of moves may pass for a game, and the first alone must not pass for the whole.
    let may_be_wrapped = file.is_none() && game.parse_moves(text).is_ok();
    let is_whole = |found: &Found| {
        let is_sound = found.warnings.is_empty() && (found.count == 1 || !may_be_wrapped);
        is_sound || found.is_list_of_games()
    };
    let is_record = file.is_some() || text.starts_with('#') || text.starts_with(RECORD_MARKS);
    match (records(), typed) {
        (Ok(found), _) if is_whole(&found) => Ok(found),
        (_, Ok(line)) => Ok(Found::of_line(game, line)),
        (found, Err(_)) if is_record => found,
        (_, Err(error)) => Err(error),
    }
}

pub(super) fn read<G: Shown>(game: &G, file: Option<&str>, bytes: &[u8]) -> Result<Value, Error> {
    if bytes.len() > MOST_FILE {
        let cause = format!("the page opens up to {} MiB", MOST_FILE >> 20);
        return Err(Error::at(file.unwrap_or("the text"), cause));
    }
    let found = games_in(game, file, bytes)?;
    Ok(json!({ "games": found.games, "count": found.count, "warnings": found.warnings }))
}
