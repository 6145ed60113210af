//! Builds an opening book: the commonest positions of some games, each searched, with the scores backed up.

use crate::dataset::inputs::read_entries;
use crate::jobs::Pool;
use crate::{AnalystFactory, Progress, Reporter};
use evalsmith_data::{Archived, Input, ReadOptions};
use evalsmith_engine::{Book, Error};
use evalsmith_models::BookInfo;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Past this many counted positions, those seen only once are forgotten.
const MOST_COUNTED: usize = 2_000_000;

/// What to put in a book.
#[derive(Clone, Debug)]
pub struct BookPlan {
    /// Archives and datasets.
    pub inputs: Vec<Input>,
    /// What to do about bad input.
    pub read: ReadOptions,
    /// The book has moves for positions before this ply.
    pub plies: usize,
    /// A position has to be in so many distinct games.
    pub least_games: u32,
    /// The most positions to search; the commonest are taken.
    pub most_positions: usize,
}

impl BookPlan {
    /// A book with the default settings.
    pub fn new(inputs: Vec<Input>) -> BookPlan {
        BookPlan {
            inputs,
            read: ReadOptions::default(),
            plies: 20,
            least_games: 2,
            most_positions: 2000,
        }
    }
}

/// Builds the book. Its `oracle` is left for the caller to name.
pub fn build_book<G: Archived>(
    game: &G,
    plan: &BookPlan,
    analyst: AnalystFactory<G>,
    report: Reporter,
) -> Result<(BookInfo, Book), Error> {
    let mut counts: HashMap<u64, (u32, G::Position)> = HashMap::new();
    let mut limit = MOST_COUNTED;
    let reports = read_entries(game, &plan.inputs, &plan.read, 0.0, report, &mut |entry| {
        let positions = entry
            .record
            .line
            .positions()
            .iter()
            .filter(|_| !entry.is_repeat);
        for position in positions.take_while(|position| {
            game.ply(position) < plan.plies && game.result(position).is_none()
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
        .filter(|(_, counted)| counted.0 >= plan.least_games)
        .collect();
    common.sort_by_key(|(key, (games, position))| (Reverse(*games), game.ply(position), *key));
    let mut positions: Vec<G::Position> = common
        .iter()
        .take(plan.most_positions)
        .map(|(_, counted)| counted.1)
        .collect();
    if positions.is_empty() {
        return Err(Error::new(format!(
            "no position is in {} or more of the games",
            plan.least_games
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
    let analyses = Pool::new(analyst).map(&positions, report, |analyst, position| {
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
    let mut info = BookInfo::default();
    (info.game, info.positions, info.plies) = (
        game.variant(),
        positions.len() as u64,
        game.ply(&positions[0]) as u64 + 1,
    );
    info.inputs = reports
        .iter()
        .zip(&plan.inputs)
        .map(|(found, input)| found.record(input))
        .collect();
    Ok((
        info,
        Book::new(
            scores
                .into_iter()
                .map(|(key, (score, is_inner))| (key, score, is_inner)),
        ),
    ))
}
