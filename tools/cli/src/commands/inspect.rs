use crate::console::Console;
use crate::flags::{GameName, VariantArgs};
use anyhow::Result;
use evalsmith_arena::Reading;
use evalsmith_data::Wanted;
use evalsmith_engine::Error;
use evalsmith_models::{BookInfo, InputRecord};
use evalsmith_toolkit::inspect::{
    ArchiveCounts, Inspection, ModelFacts, count_archives, inspect_stored, is_model,
};
use evalsmith_toolkit::text::{count, span};
use evalsmith_trainer::Context;
use evalsmith_trainer::DatasetInfo;
use std::path::PathBuf;

/// Say what files are: archives (summed), a dataset, a model or a book
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith inspect logbook.gam.gz\n  evalsmith inspect reversi-tables"
)]
pub struct Args {
    /// Archives, folders or -; or one dataset, book or model, as a file or by its shipped name
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The game of the archives [default: what each file says or its moves show]
    #[arg(long, ignore_case = true)]
    game: Option<GameName>,
    #[command(flatten)]
    variant: VariantArgs,
    #[command(flatten)]
    read: Reading,
}

pub fn run(args: &Args, console: &Console, context: &Context) -> Result<()> {
    let stored = match &args.inputs[..] {
        [path] => inspect_stored(path)?,
        paths if paths.iter().any(|path| is_model(path)) => {
            Err(Error::usage("inspect takes one model at a time"))?
        }
        _ => None,
    };
    let inspection =
        stored.map_or_else(|| count_inputs(args, context).map(Inspection::Archives), Ok)?;
    let text = match &inspection {
        Inspection::Archives(counts) => archives(counts),
        Inspection::Model(facts) => model(facts),
        Inspection::Dataset(info) => dataset(info),
        Inspection::Book(info) => book(info),
    };
    console.result(serde_json::to_value(inspection)?, text)
}

fn count_inputs(args: &Args, context: &Context) -> Result<ArchiveCounts> {
    let inputs = args.read.inputs(&args.inputs, context)?;
    let game = args.game.map(|game| game.0.name.to_string());
    let wanted = Wanted {
        game,
        size: args.variant.size,
        rule: args.variant.rule.clone(),
    };
    Ok(count_archives(
        &inputs,
        &wanted,
        &args.read.options(),
        context.report,
    )?)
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
    inputs
        .iter()
        .map(|input| {
            format!(
                "\n{:<18}{} (sha256 {:.16})",
                "input", input.name, input.sha256
            )
        })
        .collect()
}

fn archives(counts: &ArchiveCounts) -> String {
    let some = |number: u64| {
        if number > 0 {
            count(number)
        } else {
            String::new()
        }
    };
    let causes: String = counts
        .skipped
        .iter()
        .map(|(cause, number)| format!("\n  {:<16}{cause}", count(*number)))
        .collect();
    fields(&[
        (
            "game",
            Vec::from_iter(counts.variants.iter().cloned()).join(", "),
        ),
        (
            "format",
            Vec::from_iter(counts.formats.iter().copied()).join(", "),
        ),
        ("games", count(counts.games)),
        (
            "distinct",
            format!(
                "{} up to symmetry, {} as written",
                count(counts.distinct),
                count(counts.distinct_as_written)
            ),
        ),
        ("rejected", count(counts.rejected) + &causes),
        ("bad files", some(counts.bad_files)),
        ("files passed over", some(counts.other_files)),
        ("unfinished", count(counts.unfinished)),
        ("  on a foul", some(counts.forfeits)),
        ("moves", count(counts.moves)),
        ("games with a pass", some(counts.games_with_pass)),
        ("scored positions", count(counts.scored_positions)),
        ("Black wins", count(counts.black_wins)),
        ("White wins", count(counts.white_wins)),
        ("draws", count(counts.draws)),
        (
            "mean score",
            counts
                .mean_score
                .map(|mean| format!("{mean:.2} (Black's, in discs)"))
                .unwrap_or_default(),
        ),
        (
            "trusted from move",
            counts.trusted_from.map_or("-".to_string(), span),
        ),
    ])
}

/// The first and the last comment of a plan, which sum it up and give its scale.
fn plan_summary(plan: &str) -> String {
    let comments = [plan.lines().next(), plan.lines().last()]
        .into_iter()
        .flatten();
    comments
        .filter_map(|line| line.strip_prefix("# "))
        .collect::<Vec<_>>()
        .join(&format!("\n{:18}", ""))
}

fn model(facts: &ModelFacts) -> String {
    let parameters: Vec<String> = facts
        .parameters
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    fields(&[
        ("model", format!("{} for {}", facts.kind, facts.game)),
        ("bytes", count(facts.bytes)),
        ("sha256", facts.sha256.clone()),
        ("stages", facts.stages.to_string()),
        ("patterns", facts.patterns.join(&format!("\n{:18}", ""))),
        ("terms", facts.terms.join(", ")),
        (
            "pruning",
            if facts.pruning { "fitted" } else { "none" }.to_string(),
        ),
        ("parameters", parameters.join(", ")),
        ("seed", facts.seed.to_string()),
        (
            "plan",
            plan_summary(facts.plan.as_deref().unwrap_or_default()),
        ),
    ]) + &sources(&facts.inputs)
}

fn dataset(info: &DatasetInfo) -> String {
    fields(&[
        ("dataset", format!("for {}", info.game)),
        ("games", count(info.games)),
        ("for validation", count(info.validation_games)),
        ("positions", count(info.positions)),
    ]) + &sources(&info.inputs)
}

fn book(info: &BookInfo) -> String {
    fields(&[
        ("book", format!("for {}", info.game)),
        ("positions", count(info.positions)),
        ("longest line", format!("{} moves", info.plies)),
        ("searched by", info.oracle.clone()),
    ]) + &sources(&info.inputs)
}
