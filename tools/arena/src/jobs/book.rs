//! Builds an opening book: the commonest positions of some games, each searched, with the scores backed up.

use super::{OracleChoice, Source};
use crate::games::Playable;
use crate::players::Entrant;
use clap::value_parser;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::{Book, Error};
use evalsmith_models::BookInfo;
use evalsmith_trainer::{Context, Files, Pool, Progress, read_entries};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;

/// Past this many counted positions, those seen only once are forgotten.
const MOST_COUNTED: usize = 2_000_000;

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
    /// The moves of the longest line
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..))]
    pub plies: u16,
    /// Take a position only if so many distinct games have it
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub min_games: u32,
    /// Take at most so many positions, the commonest first
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    pub positions: u32,
    /// Who searches them.
    #[command(flatten)]
    #[serde(flatten)]
    pub oracle: OracleChoice,
}

/// Builds the book and writes it. Returns it, with a description of its oracle.
pub fn build_book<G: Playable + Archived>(
    game: &G,
    settings: &BookBuilding,
    context: &Context,
) -> Result<(BookInfo, Book, String), Error> {
    let inputs = settings.source.open(context)?;
    let files = Files::default()
        .reads(&inputs)
        .uses(settings.oracle.paths());
    let _claim = context.claim_for(game, files.writes([&settings.out]))?;
    let oracle = settings.oracle.open(game, context)?;
    let (info, book) = context.install(|| build(game, settings, &inputs, &oracle, context))?;
    info.save(&book, &settings.out)?;
    Ok((info, book, oracle.description()))
}

fn build<G: Playable + Archived>(
    game: &G,
    settings: &BookBuilding,
    inputs: &[Input],
    oracle: &Entrant<G>,
    context: &Context,
) -> Result<(BookInfo, Book), Error> {
    let report = context.report;
    let options = settings.source.reading.options();
    let mut counts: HashMap<u64, (u32, G::Position)> = HashMap::new();
    let mut limit = MOST_COUNTED;
    let reports = read_entries(game, inputs, &options, 0.0, report, &mut |entry| {
        let positions = entry
            .record
            .line
            .positions()
            .iter()
            .filter(|_| !entry.is_repeat);
        for position in positions.take_while(|position| {
            game.ply(position) < settings.plies.into() && game.result(position).is_none()
        }) {
            counts.entry(game.key(position)).or_insert((0, *position)).0 += 1;
        }
        if counts.len() > limit {
            counts.retain(|_, counted| counted.0 > 1);
            limit = limit.max(2 * counts.len());
        }
        Ok(0)
    })?;
    let mut common: Vec<_> = counts
        .into_iter()
        .filter(|(_, counted)| counted.0 >= settings.min_games)
        .collect();
    common.sort_by_key(|(key, (games, position))| (Reverse(*games), game.ply(position), *key));
    let mut positions: Vec<G::Position> = common
        .iter()
        .take(settings.positions as usize)
        .map(|(_, counted)| counted.1)
        .collect();
    if positions.is_empty() {
        return Err(Error::new(format!(
            "no position is in {} or more of the games",
            settings.min_games
        )));
    }
    // Later positions first, so that a move's score is known before it is needed. A pass stays on its ply.
    let must_pass = |position: &G::Position| {
        game.pass()
            .and_then(|pass| game.play(position, pass))
            .is_some()
    };
    positions.sort_by_key(|position| (Reverse(game.ply(position)), must_pass(position)));
    report(Progress::Task("searching", Some(positions.len() as u64)));
    let analyses =
        Pool::new(&|| oracle.analyst()).map(&positions, report, |analyst, position| {
            analyst.analyse(position)
        })?;

    let mut scores: HashMap<u64, (f32, bool)> = HashMap::new();
    for (position, analysis) in positions.iter().zip(analyses) {
        let key_after = |played: G::Move| game.play(position, played).map(|next| game.key(&next));
        // The search's own choice keeps a position sound where the games only have mistakes.
        if let Some(key) = analysis.best.and_then(key_after) {
            scores.entry(key).or_insert((-analysis.score, false));
        }
        let known = game
            .legal_moves(position)
            .into_iter()
            .filter_map(|played| Some(-scores.get(&key_after(played)?)?.0));
        scores.insert(
            game.key(position),
            (known.reduce(f32::max).unwrap_or(analysis.score), true),
        );
    }
    let info = BookInfo {
        game: game.variant(),
        positions: positions.len() as u64,
        plies: game.ply(&positions[0]) as u64 + 1,
        oracle: oracle.identity(),
        inputs: reports
            .iter()
            .zip(inputs)
            .map(|(found, input)| found.record(input))
            .collect(),
    };
    let entries = scores
        .into_iter()
        .map(|(key, (score, is_inner))| (key, score, is_inner));
    Ok((info, Book::new(entries)))
}
