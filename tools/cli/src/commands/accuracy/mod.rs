mod output;

use crate::console::Console;
use crate::flags::{GameArgs, Threads};
use crate::interrupt::cancel_token;
use anyhow::Result;
use evalsmith_arena::Reading;
use evalsmith_arena::Span;
use evalsmith_arena::Spec;
use evalsmith_toolkit::accuracy::{AccuracyPlan, judge};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report;
use evalsmith_trainer::Context;
use serde_json::json;
use std::path::PathBuf;

/// Measure evaluations against exact scores or deep searches
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith accuracy reversi --model reversi.esm --model reversi-hand\n  \
    evalsmith accuracy reversi games.txt --empties 40-50 --oracle model=reversi-tables,depth=14"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Scored positions, or games to sample positions from [default: a built-in set]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A model to judge; give several to compare them [default: the game's strongest]
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<String>,
    /// A player to judge, such as an outside engine, or a bot that reports only its moves
    #[arg(long = "engine", value_name = "SPEC")]
    engines: Vec<Spec>,
    /// Judge searches of this depth in place of static values
    #[arg(long, value_name = "N", default_value_t = 0)]
    depth: u32,
    /// Judge searches of so many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Take the reference from this player's searches [default: the file's scores if they are as good, or else as for `label`]
    #[arg(long, value_name = "SPEC")]
    oracle: Option<Spec>,
    /// Take the file's estimates as the reference without checking them
    #[arg(long, conflicts_with = "oracle")]
    file_scores: bool,
    /// Judge only on positions with so many empty squares, such as 31-50
    #[arg(long, value_name = "RANGE")]
    empties: Option<Span>,
    /// Sample at most this many positions [default: 200000 scored ones, or 1000 to search]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Write a row for each position
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with charts of the error, and the worst positions
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Decides the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: Reading,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    args.threads.start_pool()?;
    let of_model = |model: &String| {
        let mut spec = Spec::default();
        spec.model = Some(model.clone());
        spec
    };
    let plan = AccuracyPlan {
        inputs: args.read.inputs(&args.inputs, context)?,
        read: args.read.options(),
        players: args
            .models
            .iter()
            .map(of_model)
            .chain(args.engines.iter().cloned())
            .collect(),
        depth: args.depth,
        nodes: args.nodes,
        oracle: args.oracle.clone(),
        file_scores: args.file_scores,
        empties: args.empties.clone().map(|span| span.0),
        positions: args.positions.map(|most| most as usize),
        by_depth: args.report.is_some(),
        seed: args.seed,
        cancel: cancel_token(),
    };
    let _claim = context.claim_for(
        game,
        plan.files().writes(args.csv.iter().chain(&args.report)),
    )?;
    let judgement = judge(game, &plan, &|progress| console.progress(progress))?;
    if let Some(path) = &args.csv {
        judgement.save_csv(path)?;
    }
    if let Some(path) = &args.report {
        report::accuracy(&judgement).save(path)?;
    }
    let figures = judgement.figures();
    console.result(json!(figures), output::text(game, &figures))
}
