//! Gives the positions of existing games the scores of deep searches and exact solves.

use super::off_path::{OffPath, Source};
use crate::dataset::inputs::read_entries;
use crate::jobs::{Pool, is_read_by};
use crate::{Analyst, AnalystFactory, Files, Journal, JournalPlan, Progress, Reporter, Shard};
use evalsmith_data::{Archived, Input, LabelKind, ReadOptions, Record};
use evalsmith_engine::{Error, ErrorKind, Game, Line, Random, mix};
use evalsmith_models::Model;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Batches grow or shrink to take about this long, which is what a kill can lose.
const WRITE_EVERY: Duration = Duration::from_secs(2);

/// What to label.
#[derive(Clone, Debug)]
pub struct Labelling {
    /// Archives and datasets.
    pub inputs: Vec<Input>,
    /// The archive to write: the same games, with labels.
    pub out: PathBuf,
    /// Names the analyst and its limits, so that a run is not resumed with another.
    pub oracle: String,
    /// Another spelling of `oracle`, which an earlier release may have left in an unfinished run.
    pub older_oracle: Option<String>,
    /// What to do about bad input, and the token that ends the run early.
    pub read: ReadOptions,
    /// Only positions with so many plies left are labelled.
    pub left: RangeInclusive<usize>,
    /// The share of those that is labelled, drawn by `seed`.
    pub share: f64,
    /// See `share`.
    pub seed: u64,
    /// If it is above 0, the archive gets so many positions off each game's path, and not the game.
    pub off_path: u32,
    /// Whether those come with the moves that lead to them, and not as boards.
    pub keep_moves: bool,
    /// A model, and a number of candidates. Each position off the path is the one that the model seems most wrong about.
    pub candidates: Option<(Model, usize)>,
    /// The part of the games to label.
    pub shard: Shard,
    /// Whether to go on from an unfinished run.
    pub resume: bool,
}

impl Labelling {
    /// A run over all positions.
    pub fn new(inputs: Vec<Input>, out: PathBuf, oracle: String) -> Labelling {
        let read = ReadOptions::default();
        Labelling {
            inputs,
            out,
            oracle,
            older_oracle: None,
            read,
            left: 0..=usize::MAX,
            share: 1.0,
            seed: 1,
            off_path: 0,
            keep_moves: false,
            candidates: None,
            shard: Shard::WHOLE,
            resume: false,
        }
    }
}

/// Labels the distinct games of the inputs, and returns the numbers of games and of labels in the archive.
pub fn label<G: Archived>(
    game: &G,
    run: &Labelling,
    analyst: AnalystFactory<G>,
    report: Reporter,
) -> Result<(u64, u64), Error> {
    Files::default()
        .reads(&run.inputs)
        .rewrites_journal(&run.out)
        .check()?;
    let in_place = run
        .inputs
        .iter()
        .any(|input| is_read_by(&run.out, &input.path, &|_| true));
    if in_place && run.shard != Shard::WHOLE {
        let cause = "a shard has only a part of the games, so it cannot replace its input; choose another name";
        return Err(Error::at(run.out.display(), cause).with_kind(ErrorKind::Conflict));
    }
    if in_place && run.off_path > 0 {
        let cause = "positions off the path come without their games, so they cannot replace them; choose another name";
        return Err(Error::at(run.out.display(), cause).with_kind(ErrorKind::Conflict));
    }
    // In a folder, an earlier output has the games of the other files once more.
    let reads_own_output = in_place && run.inputs.iter().any(|input| input.path.is_dir());
    let mut settings = vec![
        ("by", "label".to_string()),
        ("oracle", run.oracle.clone()),
        (
            "inputs",
            run.inputs
                .iter()
                .map(Input::name)
                .collect::<Vec<_>>()
                .join(", "),
        ),
        (
            "trust-from",
            run.inputs
                .first()
                .and_then(|input| input.trust_from)
                .map_or("default".into(), |ply| ply.to_string()),
        ),
        (
            "empties",
            format!(
                "{}-{}",
                run.left.start(),
                game.max_ply().min(*run.left.end())
            ),
        ),
        ("share", run.share.to_string()),
        ("seed", run.seed.to_string()),
    ];
    settings.extend((run.off_path > 0).then(|| ("off-path", run.off_path.to_string())));
    settings.extend(run.keep_moves.then(|| ("moves", "kept".to_string())));
    let candidates = run
        .candidates
        .as_ref()
        .filter(|candidates| run.off_path > 0 && candidates.1 > 1);
    settings.extend(
        candidates.map(|(model, count)| ("candidates", format!("{count} by {:.12}", model.sha256))),
    );
    settings.push(("shard", run.shard.to_string()));
    let judge = candidates
        .map(|(model, count)| Ok::<_, Error>((model.evaluator(game)?, *count)))
        .transpose()?;
    let off_path = OffPath {
        game,
        left: run.left.clone(),
        seed: run.seed,
        keeps_moves: run.keep_moves,
        judge,
    };
    let count_labels = |record: &Record<G>| record.labels.iter().flatten().count() as u64;
    let (mut labels, mut earlier) = (0, Vec::new());
    let mut take_earlier = |record: Record<G>| {
        labels += count_labels(&record);
        earlier.push(
            record
                .group
                .filter(|_| run.off_path > 0)
                .unwrap_or_else(|| identity(game, &record.line)),
        );
        Ok(())
    };
    let is_older =
        |name: &str, was: &str| name == "oracle" && run.older_oracle.as_deref() == Some(was);
    let plan = JournalPlan {
        in_place,
        accepts: &is_older,
        ..JournalPlan::new(&run.out, &settings)
    };
    let mut journal = Journal::start(game, &plan, run.resume.then_some(&mut take_earlier), report)?;
    let changed = Error::at(
        run.out.display(),
        "cannot resume: the inputs hold other games than before",
    )
    .with_kind(ErrorKind::Conflict);
    let mut earlier = earlier.into_iter();
    let pool = Pool::new(analyst);
    let (mut batch, mut batch_size) = (Vec::new(), rayon::current_num_threads());
    let (mut number, mut records) = (0, 0);
    let mut flush = |batch: &mut Vec<(Arc<Source<G>>, u64)>| {
        let labelled = pool.map(
            &std::mem::take(batch),
            report,
            |analyst, (source, copy)| match run.off_path {
                0 => label_record(game, run, &mut **analyst, &source.record),
                _ => off_path.record(source, *copy, &mut **analyst),
            },
        )?;
        labels += labelled.iter().map(count_labels).sum::<u64>();
        journal.append(&labelled)
    };
    // Reading runs at the pace of the labelling, so only the labelling's steps are shown.
    let reading = |progress: Progress| match progress {
        Progress::Task(..) => report(Progress::Task("labelling", None)),
        Progress::Steps(_) => {}
        other => report(other),
    };
    let read = read_entries(game, &run.inputs, &run.read, 0.0, &reading, &mut |entry| {
        if entry.is_repeat && (reads_own_output || run.off_path > 0) {
            return Ok(0);
        }
        let source = Arc::new(off_path.source(entry.record));
        let (copies, identity): (Vec<u64>, u64) = match run.off_path {
            0 => (vec![0], identity(game, &source.record.line)),
            _ if source.forks.is_empty() => (Vec::new(), 0),
            copies => (
                (0..copies.into())
                    .filter(|&copy| is_drawn(run, number, copy))
                    .collect(),
                source.group(),
            ),
        };
        for copy in copies {
            records += 1;
            match run.shard.has(records - 1).then(|| earlier.next()) {
                Some(Some(done)) if done != identity => return Err(changed.clone()),
                Some(None) => batch.push((source.clone(), copy)),
                _ => {}
            }
        }
        number += 1;
        if batch.len() >= batch_size {
            let started = Instant::now();
            flush(&mut batch)?;
            batch_size = if started.elapsed() < WRITE_EVERY {
                2 * batch_size
            } else {
                batch_size / 2
            };
            batch_size = batch_size.clamp(4 * rayon::current_num_threads(), 1 << 14);
        }
        Ok(0)
    });
    let inputs = read?;
    flush(&mut batch)?;
    if earlier.next().is_some() {
        return Err(changed);
    }
    let games = journal.games();
    let hashes: Vec<String> = inputs
        .iter()
        .map(|input| format!("{:.12}", input.sha256))
        .collect();
    journal
        .finish_shard(run.shard, &format!("input-hashes={}", hashes.join(",")))
        .map(|()| (games, labels))
}

/// Whether a position off the path of game `number` is among the share that is labelled.
fn is_drawn(run: &Labelling, number: u64, copy: u64) -> bool {
    Random::new(mix(run.seed, copy), number).unit() < run.share
}

/// A hash of a line that does not depend on whether a last pass is written.
fn identity<G: Game>(game: &G, line: &Line<G>) -> u64 {
    let mut line = line.clone();
    line.pass_if_forced(game);
    line.key(game)
}

fn label_record<G: Game>(
    game: &G,
    run: &Labelling,
    analyst: &mut dyn Analyst<G>,
    original: &Record<G>,
) -> Result<Record<G>, Error> {
    let mut record = original.clone();
    record
        .labels
        .iter_mut()
        .for_each(|label| *label = label.filter(|label| label.kind == LabelKind::Exact));
    // Without a trusted result, a position gets only its own score.
    record.trusted_from = game.max_ply();
    let mut random = Random::new(run.seed, record.line.key(game));
    for (index, position) in original.line.positions().iter().enumerate() {
        let wanted =
            run.left.contains(&(game.max_ply() - game.ply(position))) && random.unit() < run.share;
        if wanted && record.label(index).is_none() && game.result(position).is_none() {
            let analysis = analyst.analyse(position)?;
            record.set_label(
                index,
                if analysis.exact {
                    LabelKind::Exact
                } else {
                    LabelKind::Search
                },
                analysis.score,
            );
        }
    }
    while record.labels.pop_if(|label| label.is_none()).is_some() {}
    Ok(record)
}
