//! Labels for the whole opening: every position of one ply is searched, and the scores are backed up to the start.

use crate::jobs::Pool;
use crate::{AnalystFactory, Files, Journal, JournalPlan, Progress, Reporter, Shard};
use evalsmith_data::{LabelKind, Record};
use evalsmith_engine::{Error, Game, Line};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// The most positions of an opening, which are all held in memory.
const MOST_POSITIONS: usize = 1_000_000;
/// Positions that each thread searches between two writes.
const PER_WRITE: usize = 32;

/// Which opening to label.
#[derive(Clone, Debug)]
pub struct OpeningPlan {
    /// The positions after so many moves are searched.
    pub plies: usize,
    /// The archive to write, with a record for each position up to symmetry.
    pub out: PathBuf,
    /// Names the analyst and its limits, so that a run is not resumed with another.
    pub oracle: String,
    /// Whether to go on from an unfinished run.
    pub resume: bool,
}

impl OpeningPlan {
    /// A run from the beginning.
    pub fn new(plies: usize, out: PathBuf, oracle: String) -> OpeningPlan {
        OpeningPlan {
            plies,
            out,
            oracle,
            resume: false,
        }
    }
}

/// Labels every position up to a ply, and returns their number.
pub fn label_opening<G: Game>(
    game: &G,
    plan: &OpeningPlan,
    analyst: AnalystFactory<G>,
    report: Reporter,
) -> Result<u64, Error> {
    Files::default().writes_journal(&plan.out).check()?;
    let levels = levels(game, plan.plies)?;
    let settings = [
        ("by", "label".to_string()),
        ("oracle", plan.oracle.clone()),
        ("opening", plan.plies.to_string()),
        ("shard", Shard::WHOLE.to_string()),
    ];
    let mut scores: HashMap<u64, f32> = HashMap::new();
    let mut take_earlier = |record: Record<G>| {
        scores.extend(
            record
                .label(record.line.moves().len())
                .map(|label| (game.key(record.line.end()), label.score)),
        );
        Ok(())
    };
    let journal_plan = JournalPlan::new(&plan.out, &settings);
    let mut journal = Journal::start(
        game,
        &journal_plan,
        plan.resume.then_some(&mut take_earlier),
        report,
    )?;
    let pool = Pool::new(analyst);
    for (depth, lines) in levels.iter().enumerate().rev() {
        let mut wanted: Vec<&Line<G>> = lines.iter().collect();
        wanted.retain(|line| !scores.contains_key(&game.key(line.end())));
        let is_leaf = depth == plan.plies;
        if is_leaf {
            report(Progress::Task("searching", Some(wanted.len() as u64)));
        }
        for batch in wanted.chunks(PER_WRITE * rayon::current_num_threads()) {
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

/// For each number of moves, a line to every unfinished position that is new up to symmetry.
fn levels<G: Game>(game: &G, plies: usize) -> Result<Vec<Vec<Line<G>>>, Error> {
    let (mut levels, mut total) = (vec![vec![Line::new(game.start())]], 1);
    while levels.len() <= plies {
        let (mut next, mut seen) = (Vec::new(), HashSet::new());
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
