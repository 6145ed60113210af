use crate::console::{Console, usage};
use crate::games::Listed;
use crate::options::ReadArgs;
use crate::table::{count, decimal, span};
use anyhow::Result;
use evalsmith_data::Record;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Game, mix};
use evalsmith_models::{FileKind, InputRecord, Model, shipped_models};
use evalsmith_trainer::{dataset_info, read_records};
use serde::Serialize;
use serde_json::json;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Say what files are: archives (summed), a dataset or a model
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evalsmith inspect logbook.gam.gz\n  evalsmith inspect reversi-tables")]
pub struct Args {
    /// Files, folders or -; or one dataset, model file or shipped model
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    // A damaged model has to be refused as a model, so its extension counts too.
    let is_model = |path: &Path| {
        let shipped = shipped_models().iter().any(|name| Path::new(name) == path);
        shipped
            || FileKind::of(path)
                .map_or(path.extension().is_some_and(|found| found == "esm"), |kind| kind == FileKind::Model)
    };
    match &args.inputs[..] {
        [path] if is_model(path) => model(&Model::open(path)?, console),
        [path] if FileKind::of(path) == Some(FileKind::Dataset) => dataset(path, console),
        paths if paths.iter().any(|path| is_model(path)) => Err(usage("inspect takes one model at a time")),
        _ => archives(&Reversi, args, console),
    }
}

fn fields(lines: &[(&str, String)]) -> String {
    lines.iter().map(|(name, value)| format!("{name:<18}{value}")).collect::<Vec<_>>().join("\n")
}

fn sources(inputs: &[InputRecord]) -> String {
    inputs.iter().map(|input| format!("\n{:<18}{} (sha256 {:.16})", "input", input.name, input.sha256)).collect()
}

fn model(model: &Model, console: &Console) -> Result<()> {
    let (origin, weights, shape) = (&model.provenance, &model.weights, &model.weights.shape);
    let result = json!({
        "type": "model", "game": origin.game, "kind": weights.kind(), "sha256": model.sha256, "bytes": model.bytes,
        "stages": shape.stages, "patterns": shape.patterns, "terms": shape.terms, "pruning": weights.pruning.is_some(),
        "seed": origin.seed, "recipe": origin.recipe, "inputs": origin.inputs, "parent": origin.parent,
    });
    let text = fields(&[
        ("model", format!("{} for {}", weights.kind(), origin.game)),
        ("bytes", count(model.bytes)),
        ("sha256", model.sha256.clone()),
        ("stages", shape.stages.to_string()),
        ("patterns", shape.patterns.join(&format!("\n{:18}", ""))),
        ("terms", shape.terms.join(", ")),
        ("pruning", if weights.pruning.is_some() { "fitted" } else { "none" }.to_string()),
        ("seed", origin.seed.to_string()),
    ]);
    console.result(result, text + &sources(&origin.inputs))
}

fn dataset(path: &Path, console: &Console) -> Result<()> {
    let info = dataset_info(path)?;
    let mut result = json!(info);
    result["type"] = json!("dataset");
    let text = fields(&[
        ("dataset", format!("for {}", info.game)),
        ("games", count(info.games)),
        ("for validation", count(info.validation_games)),
        ("positions", count(info.positions)),
    ]);
    console.result(result, text + &sources(&info.inputs))
}

#[derive(Default, Serialize)]
struct Counts {
    games: u64,
    distinct: u64,
    /// Without merging symmetric games.
    distinct_as_written: u64,
    rejected: u64,
    unfinished: u64,
    moves: u64,
    games_with_pass: u64,
    scored_positions: u64,
    black_wins: u64,
    white_wins: u64,
    draws: u64,
    mean_score: Option<f64>,
    #[serde(skip)]
    total_score: i64,
    #[serde(skip)]
    keys: HashSet<u64>,
    #[serde(skip)]
    hashes: HashSet<u64>,
}

impl Counts {
    fn add<G: Game>(&mut self, game: &G, record: &Record<G>) {
        let placements = record.line.placements(game).len();
        self.games += 1;
        self.distinct += u64::from(self.keys.insert(record.line.key(game)));
        let hash = record.line.positions().iter().map(|position| game.hash(position)).fold(0, mix);
        self.distinct_as_written += u64::from(self.hashes.insert(hash));
        self.moves += placements as u64;
        self.games_with_pass += u64::from(placements < record.line.moves().len());
        self.scored_positions += record.labels.iter().flatten().count() as u64;
        match record.result(game) {
            None => self.unfinished += 1,
            Some(0) => self.draws += 1,
            Some(1..) => self.black_wins += 1,
            Some(_) => self.white_wins += 1,
        }
        self.total_score += i64::from(record.result(game).unwrap_or(0));
        let finished = self.games - self.unfinished;
        self.mean_score = (finished > 0).then(|| self.total_score as f64 / finished as f64);
    }
}

fn archives<G: Listed>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let mut counts = Counts::default();
    let inputs = args.read.inputs(&args.inputs, None)?;
    let reports =
        read_records(game, &inputs, &args.read.options(), &|progress| console.progress(progress), &mut |record| {
            counts.add(game, &record);
            Ok(())
        })?;
    counts.rejected = reports.iter().map(|input| input.rejected).sum();
    let mut formats: Vec<&str> = reports.iter().flat_map(|input| input.formats.clone()).collect();
    formats.sort_unstable();
    formats.dedup();
    let trusted = reports.iter().filter_map(|input| input.trusted_from).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let mut result = json!(counts);
    (result["type"], result["formats"], result["trusted_from"]) = (json!("archives"), json!(formats), json!(trusted));
    result["bad_files"] = json!(reports.iter().map(|input| input.bad_files).sum::<u64>());
    let text = fields(&[
        ("format", formats.join(", ")),
        ("games", count(counts.games)),
        (
            "distinct",
            format!("{} up to symmetry, {} as written", count(counts.distinct), count(counts.distinct_as_written)),
        ),
        ("rejected", count(counts.rejected)),
        ("unfinished", count(counts.unfinished)),
        ("moves", count(counts.moves)),
        ("games with a pass", count(counts.games_with_pass)),
        ("scored positions", count(counts.scored_positions)),
        ("Black wins", count(counts.black_wins)),
        ("White wins", count(counts.white_wins)),
        ("draws", count(counts.draws)),
        ("mean score", format!("{} (Black's, in {})", decimal(counts.mean_score, 2), G::UNIT)),
        ("trusted from move", trusted.map_or("-".to_string(), span)),
    ]);
    console.result(result, text)
}
