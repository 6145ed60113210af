//! Reads bytes or files, and counts what comes out.

use evalsmith_data::{Archived, Event, Input, ReadOptions, Record, Summary, Wanted, read, survey};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::{Game, Line, Random};

/// Black wins by 64 after these nine moves.
pub const WIPEOUT: &str = "d3c3b3d2e1d6d7e3f4";
pub const START: &str = "---------------------------OX------XO---------------------------";

pub fn gomoku() -> Gomoku {
    Gomoku::default()
}

pub fn standard() -> Gomoku {
    Gomoku::new(15, Rule::Standard).unwrap()
}

pub fn amazons(size: usize) -> Amazons {
    Amazons::new(size).unwrap()
}

pub fn text(bytes: impl AsRef<[u8]>) -> Input {
    Input::built_in("games", bytes.as_ref().to_vec().leak())
}

pub fn variants(input: &Input) -> Vec<String> {
    survey(input, &Wanted::default()).unwrap()
}

#[derive(Debug)]
pub struct Reading<G: Game> {
    game: G,
    pub records: Vec<Record<G>>,
    pub warnings: String,
    pub summary: Summary,
}

pub fn try_reading<G: Archived>(
    game: &G,
    input: &Input,
    strict: bool,
) -> Result<Reading<G>, String> {
    let mut records = Vec::new();
    let mut warnings = String::new();
    let options = ReadOptions {
        strict,
        ..ReadOptions::default()
    };
    let summary = read(game, input, &options, &mut |event| {
        match event {
            Event::Record(record) => records.push(record),
            Event::Warning(warning) => warnings += &(warning + "\n"),
        }
        Ok(())
    });
    match summary {
        Ok(summary) => Ok(Reading {
            game: game.clone(),
            records,
            warnings,
            summary,
        }),
        Err(error) => Err(format!("{warnings}{error}")),
    }
}

#[track_caller]
pub fn reading<G: Archived>(game: &G, input: &Input) -> Reading<G> {
    try_reading(game, input, false).unwrap()
}

#[track_caller]
pub fn refusal<G: Archived>(game: &G, input: &Input) -> String {
    try_reading(game, input, false)
        .map(|found| found.summary)
        .unwrap_err()
}

impl<G: Game> Reading<G> {
    pub fn lines(&self) -> Vec<Line<G>> {
        self.records
            .iter()
            .map(|record| record.line.clone())
            .collect()
    }

    /// Games, moves that are no passes, and rejected records.
    pub fn counts(&self) -> [usize; 3] {
        let moves = self
            .records
            .iter()
            .map(|record| record.line.placements(&self.game).len())
            .sum();
        [self.records.len(), moves, self.summary.rejected as usize]
    }

    /// Black's scores in the finished games.
    pub fn results(&self) -> Vec<i32> {
        self.records
            .iter()
            .filter_map(|record| record.result(&self.game))
            .collect()
    }

    /// Black's wins, White's, and draws.
    pub fn wins(&self) -> [usize; 3] {
        [1, -1, 0].map(|sign| {
            self.results()
                .iter()
                .filter(|result| result.signum() == sign)
                .count()
        })
    }

    pub fn scores(&self) -> Vec<f32> {
        self.records
            .iter()
            .flat_map(|record| record.labels.iter().flatten().map(|label| label.score))
            .collect()
    }
}

pub fn random_games<G: Game>(game: &G, seed: u64, count: u64) -> Vec<Line<G>> {
    let play = |number| {
        let mut random = Random::new(seed, number);
        let mut line = Line::new(game.start());
        while random
            .pick(&game.opening_moves(line.end()))
            .is_some_and(|&played| line.push(game, played))
        {}
        line
    };
    (0..count).map(play).collect()
}
