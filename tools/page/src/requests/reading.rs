//! Games that are pasted or opened, in any format that the commands read.

use super::MOST_FILE;
use crate::games::{Shown, Task, with_game};
use evalsmith_data::{Event, Input, ReadOptions, Record, Wanted, survey};
use evalsmith_engine::{Error, Line};
use serde_json::{Value, json};

/// Of more games than this, the first are listed.
const MOST_GAMES: usize = 500;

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
}

impl Found {
    fn add<G: Shown>(&mut self, game: &G, Record { line, players, .. }: &Record<G>) {
        self.count += 1;
        if self.count <= MOST_GAMES {
            let moves = game.moves_text(&line.placements(game));
            self.games.push(
                json!({ "game": game.variant(), "start": start_text(game, line), "moves": moves, "players": players }),
            );
        }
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

/// A board, or moves from the start, as `eval` takes them.
fn typed<G: Shown>(game: &G, text: &str) -> Option<Result<Line<G>, Error>> {
    match game.parse_board(text) {
        Some(board) => board.ok().map(Line::new).map(Ok),
        None => game
            .parse_moves(text)
            .ok()
            .map(|moves| Line::replay(game, game.start(), &moves)),
    }
}

pub(super) fn read<G: Shown>(game: &G, file: Option<&str>, bytes: &[u8]) -> Result<Value, Error> {
    let name = file.unwrap_or("the text");
    if bytes.len() > MOST_FILE {
        return Err(Error::at(
            name,
            format!("the page opens up to {} MiB", MOST_FILE >> 20),
        ));
    }
    let one_line = str::from_utf8(bytes)
        .ok()
        .map(str::trim)
        .filter(|text| file.is_none() && !text.contains('\n'));
    let mut found = Found::default();
    if let Some(line) = one_line.and_then(|text| typed(game, text)) {
        found.add(game, &Record::new(line?));
    } else {
        let input = Input::bytes(name, bytes.to_vec());
        let as_its_own_game = || {
            with_game(
                survey(&input, &Wanted::default()).ok()?.first()?,
                Reading(&input),
            )
            .ok()
        };
        let as_position = || {
            game.parse_position(one_line.filter(|text| !text.contains(['{', '[', '(']))?)
                .err()
        };
        found = match Reading(&input).run(game) {
            Ok(found) => found,
            Err(error) => match as_position() {
                Some(error) => return Err(error),
                None => as_its_own_game().ok_or(error)?,
            },
        };
    }
    Ok(json!({ "games": found.games, "count": found.count, "warnings": found.warnings }))
}
