mod archives;

use crate::console::{Console, usage};
use crate::flags::ReadArgs;
use crate::flags::{GameName, VariantArgs};
use anyhow::Result;
use evalsmith_models::{BookInfo, FileKind, InputRecord, Model, shipped_models};
use evalsmith_toolkit::text::count;
use evalsmith_trainer::dataset_info;
use serde_json::json;
use std::path::{Path, PathBuf};

/// Say what files are: archives (summed), a dataset, a model or a book
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evalsmith inspect logbook.gam.gz\n  evalsmith inspect reversi-tables")]
pub struct Args {
    /// Files, folders or -; or one dataset, book, model file or shipped model
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The game of the archives [default: what each file says, or else reversi]
    #[arg(long, ignore_case = true)]
    game: Option<GameName>,
    #[command(flatten)]
    variant: VariantArgs,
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
        [path] if FileKind::of(path) == Some(FileKind::Book) => book(path, console),
        paths if paths.iter().any(|path| is_model(path)) => Err(usage("inspect takes one model at a time")),
        _ => archives::run(args, console),
    }
}

fn fields(lines: &[(&str, String)]) -> String {
    lines
        .iter()
        .filter(|line| !line.1.is_empty())
        .map(|(name, value)| format!("{name:<18}{value}"))
        .collect::<Vec<_>>()
        .join("\n")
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
        "parameters": serde_json::Map::from_iter(weights.parameters.iter().map(|(name, value)| (name.clone(), json!(value)))),
    });
    let text = fields(&[
        ("model", format!("{} for {}", weights.kind(), origin.game)),
        ("bytes", count(model.bytes)),
        ("sha256", model.sha256.clone()),
        ("stages", shape.stages.to_string()),
        ("patterns", shape.patterns.join(&format!("\n{:18}", ""))),
        ("terms", shape.terms.join(", ")),
        ("pruning", if weights.pruning.is_some() { "fitted" } else { "none" }.to_string()),
        (
            "parameters",
            weights.parameters.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", "),
        ),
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

fn book(path: &Path, console: &Console) -> Result<()> {
    let (info, _) = BookInfo::open(path)?;
    let mut result = json!(info);
    result["type"] = json!("book");
    let text = fields(&[
        ("book", format!("for {}", info.game)),
        ("positions", count(info.positions)),
        ("longest line", format!("{} moves", info.plies)),
        ("searched by", info.oracle.clone()),
    ]);
    console.result(result, text + &sources(&info.inputs))
}
