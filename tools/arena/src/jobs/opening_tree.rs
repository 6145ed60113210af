//! Labels for the whole opening: every position of one ply is searched, and the scores are backed up to the start.

use crate::games::Playable;
use crate::players::Entrant;
use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{Error, Game, Line};
use evalsmith_trainer::{Context, Identity, Journal, JournalPlan, Pool, Progress, Shard};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The most positions of an opening, which are all held in memory.
const MOST_POSITIONS: usize = 1_000_000;
/// Positions that each thread searches between two writes.
const PER_WRITE: usize = 32;

/// Labels every position up to a ply, and returns their number. The archive has a record for each, up to symmetry.
pub(super) fn label_opening<G: Playable>(
    game: &G,
    plies: usize,
    out: &Path,
    oracle: &Entrant<G>,
    context: &Context,
) -> Result<u64, Error> {
    if context.shard != Shard::WHOLE {
        return Err(Error::usage(
            "an opening is labelled whole, so --opening takes no --shard",
        ));
    }
    let report = context.report;
    let levels = levels(game, plies)?;
    let identity = Identity::default()
        .with("by", "label")
        .with("oracle", oracle.identity())
        .with("opening", plies)
        .with("shard", Shard::WHOLE);
    let mut scores: HashMap<u64, f32> = HashMap::new();
    let mut take_earlier = |record: Record<G>| {
        scores.extend(
            record
                .label(record.line.moves().len())
                .map(|label| (game.key(record.line.end()), label.score)),
        );
        Ok(())
    };
    let journal_plan = JournalPlan::new(out, &identity);
    let mut journal = Journal::start(
        game,
        &journal_plan,
        context.resume.then_some(&mut take_earlier),
        report,
    )?;
    let spawn = || oracle.analyst();
    let pool = Pool::new(&spawn);
    for (depth, lines) in levels.iter().enumerate().rev() {
        let mut wanted: Vec<&Line<G>> = lines.iter().collect();
        wanted.retain(|line| !scores.contains_key(&game.key(line.end())));
        let is_leaf = depth == plies;
        if is_leaf {
            report(Progress::Task("searching", Some(wanted.len() as u64)));
        }
        for batch in wanted.chunks(PER_WRITE * context.threads) {
            let found = if is_leaf {
                pool.map(batch, report, |analyst, line| {
                    Ok(analyst.analyse(line.end())?.score)
                })?
            } else {
                batch
                    .iter()
                    .map(|line| backed_up(game, line.end(), &scores))
                    .collect()
            };
            let record = |(line, score): (&&Line<G>, f32)| {
                // As the archive has it, so that a resumed run backs up the same numbers.
                let score = (score * 100.0).round() / 100.0;
                scores.insert(game.key(line.end()), score);
                let mut record = Record::new((*line).clone());
                record.trusted_from = game.max_ply();
                record.set_label(line.moves().len(), LabelKind::Search, score);
                record
            };
            journal.append(&batch.iter().zip(found).map(record).collect::<Vec<_>>())?;
        }
    }
    let positions = journal.games();
    journal.finish().map(|()| positions)
}

/// The negamax value of a position whose successors all have scores, or are the end of a game.
fn backed_up<G: Game>(game: &G, position: &G::Position, scores: &HashMap<u64, f32>) -> f32 {
    let value = |next: G::Position| match game.result(&next) {
        Some(result) => Some(-result as f32),
        None => scores.get(&game.key(&next)).map(|score| -score),
    };
    let values = game
        .opening_moves(position)
        .into_iter()
        .filter_map(|played| value(game.play(position, played)?));
    values.reduce(f32::max).unwrap_or(0.0)
}

/// The number of positions after each number of moves up to `plies`.
pub(crate) fn positions_by_ply<G: Game>(game: &G, plies: usize) -> Result<Vec<usize>, Error> {
    Ok(levels(game, plies)?.iter().map(Vec::len).collect())
}

/// For each number of moves, a line to every unfinished position that is new up to symmetry.
fn levels<G: Game>(game: &G, plies: usize) -> Result<Vec<Vec<Line<G>>>, Error> {
    let mut levels = vec![vec![Line::new(game.start())]];
    let mut total = 1;
    while levels.len() <= plies {
        let mut next = Vec::new();
        let mut seen = HashSet::new();
        for line in &levels[levels.len() - 1] {
            for played in game.opening_moves(line.end()) {
                let is_new = |position: G::Position| {
                    game.result(&position).is_none() && seen.insert(game.key(&position))
                };
                if game.play(line.end(), played).is_some_and(is_new) {
                    let mut longer = line.clone();
                    assert!(longer.push(game, played), "the move has just been played");
                    next.push(longer);
                }
            }
            if total + next.len() > MOST_POSITIONS {
                let most = levels.len() - 1;
                let cause = format!(
                    "{} has over {MOST_POSITIONS} positions up to ply {plies}",
                    game.variant()
                );
                return Err(Error::usage(format!("{cause}; the most is ply {most}")));
            }
        }
        total += next.len();
        levels.push(next);
    }
    Ok(levels)
}
