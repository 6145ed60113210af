//! Gives the positions of existing games the scores of deep searches and exact solves.

use super::off_path::{OffPath, Trunk};
use super::opening_tree::label_opening;
use super::{OracleChoice, Source, Span, parse_share};
use crate::games::Playable;
use crate::players::Entrant;
use clap::value_parser;
use evalsmith_data::{Archived, Input, LabelKind, Record};
use evalsmith_engine::{Error, ErrorKind, Game, Line, Random, mix};
use evalsmith_models::Model;
use evalsmith_trainer::{
    Analyst, Context, Files, Identity, Journal, JournalPlan, Pool, Progress, Shard, is_read_by,
    read_entries,
};
use serde::Serialize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Batches grow or shrink to take about this long, which is what a kill can lose.
const WRITE_EVERY: Duration = Duration::from_secs(2);

/// What to label.
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(group(clap::ArgGroup::new("judged").multiple(true)))]
pub struct Labelling {
    /// Who labels.
    #[command(flatten)]
    #[serde(flatten)]
    pub oracle: OracleChoice,
    /// The games.
    #[command(flatten)]
    #[serde(flatten)]
    pub source: Source,
    /// Label only the positions with so many empty squares, such as 20-40
    #[arg(long, value_name = "RANGE")]
    pub empties: Option<Span>,
    /// Label only this share of the positions, drawn at random
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share)]
    pub share: f64,
    /// Decides which positions are drawn
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// In place of each game, label N positions that are one to three random moves away from it
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    pub off_path: Option<u32>,
    /// Write those with the moves that lead to them, and not as boards, so that any bot can be shown them
    #[arg(long, requires = "off_path")]
    #[serde(rename = "moves")]
    pub keep_moves: bool,
    /// Draw N candidates for each of those, and label the one that --model seems most wrong about
    #[arg(long, value_name = "N", requires = "off_path", group = "judged", value_parser = value_parser!(u16).range(1..=1000))]
    pub candidates: Option<u16>,
    /// In this share of those, the last move is the one that --model likes best, as at the leaves that decide a search
    #[arg(long, value_name = "SHARE", requires = "off_path", group = "judged", value_parser = parse_share)]
    pub greedy: Option<f64>,
    /// In this share of those, the moves are drawn by the policy of --model, if it has one, and not evenly
    #[arg(long, value_name = "SHARE", requires = "off_path", group = "judged", value_parser = parse_share)]
    pub likely: Option<f64>,
    /// The model of --candidates, --greedy and --likely [default: the game's strongest]
    #[arg(long, value_name = "MODEL", requires = "judged")]
    #[serde(skip)]
    pub model: Option<PathBuf>,
    /// With no input: search every position of this ply, and back the scores up to the start
    #[arg(long, value_name = "PLY", required_unless_present = "inputs")]
    #[arg(conflicts_with_all = ["inputs", "off_path", "empties", "share", "seed"])]
    pub opening: Option<usize>,
    /// Where to write the labelled archive; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: PathBuf,
}

/// What an archive of labels holds.
#[derive(Clone, Debug, Serialize)]
pub struct Labelled {
    /// Its records.
    pub games: u64,
    /// Its labels.
    pub positions: u64,
    /// Who searched them, with what limits.
    pub oracle: String,
}

impl Labelling {
    /// All positions of these games, by the default oracle.
    pub fn new(source: Source, out: PathBuf) -> Labelling {
        Labelling {
            oracle: OracleChoice::default(),
            source,
            empties: None,
            share: 1.0,
            seed: 1,
            off_path: None,
            keep_moves: false,
            candidates: None,
            greedy: None,
            likely: None,
            model: None,
            opening: None,
            out,
        }
    }

    /// The plies that a labelled position may have left.
    fn plies_left<G: Game>(&self, game: &G) -> RangeInclusive<usize> {
        let Span(wanted) = self.empties.clone().unwrap_or(Span(0..=usize::MAX));
        *wanted.start()..=game.max_ply().min(*wanted.end())
    }

    /// Whether the archive replaces an input, which only all of its games may.
    fn is_in_place(&self, inputs: &[Input], shard: Shard) -> Result<bool, Error> {
        let is_in_place = inputs
            .iter()
            .any(|input| is_read_by(&self.out, &input.path, &|_| true));
        let cause = if !is_in_place {
            return Ok(false);
        } else if shard != Shard::WHOLE {
            "a shard has only a part of the games, so it cannot replace its input; choose another name"
        } else if self.off_path.is_some() {
            "positions off the path come without their games, so they cannot replace them; choose another name"
        } else {
            return Ok(true);
        };
        Err(Error::at(self.out.display(), cause).with_kind(ErrorKind::Conflict))
    }

    /// The inputs are only named here. A run that goes on compares their games with its own.
    fn identity<G: Playable>(
        &self,
        oracle: &Entrant<G>,
        game: &G,
        inputs: &[Input],
        judge: Option<&Model>,
    ) -> Identity {
        let trusted = inputs.first().and_then(|input| input.trust_from);
        let candidates = self
            .candidates
            .zip(judge)
            .map(|(count, model)| format!("{count} by {:.12}", model.sha256));
        let by_judge = |share: Option<f64>| {
            let text = |(share, model): (f64, &Model)| format!("{share} by {:.12}", model.sha256);
            share.zip(judge).map(text).unwrap_or_default()
        };
        let names: Vec<String> = inputs.iter().map(Input::name).collect();
        Identity::of("label", self)
            .without(&[
                "depth",
                "nodes",
                "format",
                "encoding",
                "strict",
                "keep-going",
            ])
            .with("oracle", oracle.identity())
            .with("inputs", names.join(", "))
            .with(
                "trust-from",
                trusted.map_or("default".to_string(), |ply| ply.to_string()),
            )
            .with("empties", Span(self.plies_left(game)))
            .with("moves", if self.keep_moves { "kept" } else { "" })
            .with("candidates", candidates.unwrap_or_default())
            .with("greedy", by_judge(self.greedy))
            .with("likely", by_judge(self.likely))
    }
}

/// Labels the distinct games of the inputs, or the whole opening, and writes the archive.
pub fn label<G: Playable + Archived>(
    game: &G,
    settings: &Labelling,
    context: &Context,
) -> Result<Labelled, Error> {
    let inputs = if settings.opening.is_some() {
        Vec::new()
    } else {
        settings.source.open(context)?
    };
    let files = Files::default()
        .reads(&inputs)
        .uses(settings.oracle.paths())
        .uses(&settings.model);
    let _claim = context.claim_for(game, files.rewrites_journal(&settings.out))?;
    let oracle = settings.oracle.open(game, context)?;
    let known_warnings = oracle.warnings();
    let (games, positions) = context.install(|| match settings.opening {
        Some(plies) => {
            label_opening(game, plies, &settings.out, &oracle, context).map(|count| (count, count))
        }
        None => label_games(game, settings, &inputs, &oracle, context),
    })?;
    // A program shows some of what it does not apply only once it has played.
    for warning in oracle
        .warnings()
        .iter()
        .filter(|warning| !known_warnings.contains(warning))
    {
        context.warn(warning);
    }
    Ok(Labelled {
        games,
        positions,
        oracle: oracle.description(),
    })
}

/// Returns the numbers of games and of labels in the archive.
fn label_games<G: Playable + Archived>(
    game: &G,
    settings: &Labelling,
    inputs: &[Input],
    oracle: &Entrant<G>,
    context: &Context,
) -> Result<(u64, u64), Error> {
    let in_place = settings.is_in_place(inputs, context.shard)?;
    let is_off_path = settings.off_path.is_some();
    let candidates = settings.candidates.map_or(1, usize::from);
    let judge = (candidates > 1 || settings.greedy.or(settings.likely).is_some())
        .then(|| Model::open_or_default(game, settings.model.as_deref()))
        .transpose()?;
    let evaluator = judge
        .as_ref()
        .map(|model| model.evaluator(game))
        .transpose()?;
    let off_path = OffPath {
        game,
        left: settings.plies_left(game),
        seed: settings.seed,
        keeps_moves: settings.keep_moves,
        judge: evaluator,
        candidates,
        greedy: settings.greedy.unwrap_or(0.0),
        likely: settings.likely.unwrap_or(0.0),
    };

    let mut labels = 0;
    // The keys of the saved records, folded into one hash, so that going on takes no more memory than starting.
    let mut saved_keys = 0;
    let mut recall = |record: Record<G>| {
        labels += count_labels(&record);
        let group = record.group.filter(|_| is_off_path);
        saved_keys = mix(
            saved_keys,
            group.unwrap_or_else(|| line_key(game, &record.line)),
        );
        Ok(())
    };
    let identity = settings
        .identity(oracle, game, inputs, judge.as_ref())
        .with("shard", context.shard);
    let is_older =
        |name: &str, was: &str| name == "oracle" && oracle.identity_by_file_names() == was;
    let plan = JournalPlan {
        in_place,
        accepts: &is_older,
        ..JournalPlan::new(&settings.out, &identity)
    };
    let mut journal = Journal::start(
        game,
        &plan,
        context.resume.then_some(&mut recall),
        context.report,
    )?;
    let mut to_pass = journal.games();
    let mut passed_keys = 0;
    let changed = Error::at(
        settings.out.display(),
        "cannot resume: the inputs hold other games than before",
    )
    .with_kind(ErrorKind::Conflict);

    let spawn = || oracle.analyst();
    let pool = Pool::new(&spawn);
    let mut flush = |batch: &mut Vec<(Arc<Trunk<G>>, u64)>| {
        let labelled = pool.map(
            &std::mem::take(batch),
            context.report,
            |analyst, (trunk, copy)| {
                if is_off_path {
                    off_path.record(trunk, *copy, &mut **analyst)
                } else {
                    label_record(game, settings, &mut **analyst, &trunk.record)
                }
            },
        )?;
        labels += labelled.iter().map(count_labels).sum::<u64>();
        journal.append(&labelled)
    };
    // Reading runs at the pace of the labelling, so only the labelling's steps are shown.
    let reading = |progress: Progress| match progress {
        Progress::Task(..) => (context.report)(Progress::Task("labelling", None)),
        Progress::Steps(_) => {}
        other => (context.report)(other),
    };
    // In a folder, an earlier output has the games of the other files once more.
    let reads_own_output = in_place && inputs.iter().any(|input| input.path.is_dir());
    let mut batch = Vec::new();
    let mut batch_size = context.threads;
    let mut games = 0;
    let mut records = 0;
    let options = settings.source.reading.options();
    let read = read_entries(game, inputs, &options, 0.0, &reading, &mut |entry| {
        if entry.is_repeat && (reads_own_output || is_off_path) {
            return Ok(0);
        }
        let trunk = Arc::new(off_path.trunk(entry.record));
        let key = if is_off_path {
            trunk.group()
        } else {
            line_key(game, &trunk.record.line)
        };
        for copy in copies(settings, &trunk, games) {
            records += 1;
            if !context.shard.has(records - 1) {
                continue;
            }
            if to_pass == 0 {
                batch.push((trunk.clone(), copy));
                continue;
            }
            to_pass -= 1;
            passed_keys = mix(passed_keys, key);
            if to_pass == 0 && passed_keys != saved_keys {
                return Err(changed.clone());
            }
        }
        games += 1;
        if batch.len() >= batch_size {
            let started = Instant::now();
            flush(&mut batch)?;
            batch_size = if started.elapsed() < WRITE_EVERY {
                2 * batch_size
            } else {
                batch_size / 2
            };
            batch_size = batch_size.min(1 << 14).max(4 * context.threads);
        }
        Ok(0)
    })?;
    flush(&mut batch)?;
    if to_pass > 0 {
        return Err(changed);
    }
    let games = journal.games();
    let hashes: Vec<String> = read
        .iter()
        .map(|input| format!("{:.12}", input.sha256))
        .collect();
    journal.finish_shard(context.shard, &format!("input-hashes={}", hashes.join(",")))?;
    Ok((games, labels))
}

fn count_labels<G: Game>(record: &Record<G>) -> u64 {
    record.labels.iter().flatten().count() as u64
}

/// The numbers of the records that game `number` gives: itself, or the share of the positions off its path.
fn copies<G: Game>(settings: &Labelling, trunk: &Trunk<G>, number: u64) -> Vec<u64> {
    let is_drawn =
        |&copy: &u64| Random::new(mix(settings.seed, copy), number).unit() < settings.share;
    match settings.off_path {
        None => vec![0],
        Some(_) if trunk.forks.is_empty() => Vec::new(),
        Some(count) => (0..count.into()).filter(is_drawn).collect(),
    }
}

/// A hash of a line that does not depend on whether a last pass is written.
fn line_key<G: Game>(game: &G, line: &Line<G>) -> u64 {
    let mut line = line.clone();
    line.pass_if_forced(game);
    line.key(game)
}

fn label_record<G: Game>(
    game: &G,
    settings: &Labelling,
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
    let left = settings.plies_left(game);
    let mut random = Random::new(settings.seed, record.line.key(game));
    for (index, position) in original.line.positions().iter().enumerate() {
        let wanted =
            left.contains(&(game.max_ply() - game.ply(position))) && random.unit() < settings.share;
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
