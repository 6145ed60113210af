use crate::console::{Console, catch_interrupt};
use crate::flags::GameArgs;
use crate::flags::{ReadArgs, Threads, parse_range, parse_share};
use anyhow::Result;
use evalsmith_arena::{Entrant, Spec};
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{Labelling, Shard, label};
use serde_json::json;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

/// Replace the results of games with deep searches and exact solves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evalsmith label reversi games.txt --out labelled.txt.gz\n  \
    evalsmith label reversi games.txt --oracle 'protocol=nboard,depth=12,cmd=./ntest x' --out labelled.txt.gz")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files, folders, datasets or -
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write the labelled archive; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Who labels [default: the strongest model, with depth=10,exact=18; depth 12 for gomoku, 8 for amazons]
    #[arg(long, value_name = "SPEC")]
    oracle: Option<Spec>,
    /// The oracle's depth, unless its spec has a limit
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Label only the positions with so many empty squares, such as 20-40
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    empties: Option<RangeInclusive<usize>>,
    /// Label only this share of the positions, drawn at random
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share)]
    share: f64,
    /// Label only part I, from 0, of N parts of the games
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Go on from an interrupted run
    #[arg(long)]
    resume: bool,
    /// Decides which positions --share takes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: ReadArgs,
}

/// The oracle, with a deep search's limits if the user gave none.
pub fn oracle<G: Descriptor>(
    game: &G,
    spec: Option<&Spec>,
    depth: Option<u32>,
    interrupt: &Arc<AtomicBool>,
) -> Result<Entrant<G>> {
    let mut spec = spec.cloned().unwrap_or_default();
    if !spec.is_limited() {
        (spec.depth, spec.exact) =
            (depth.or(Some(G::DEPTHS.oracle)), spec.exact.or(spec.command.is_none().then_some(18)));
    }
    Ok(Entrant::new(game, &spec, interrupt)?)
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let oracle = oracle(game, args.oracle.as_ref(), args.depth, &catch_interrupt()?)?;
    let mut run = Labelling::new(args.read.inputs(&args.inputs, None, console)?, args.out.clone(), oracle.identity());
    (run.read, run.left, run.share) = (args.read.options(), args.empties.clone().unwrap_or(run.left), args.share);
    (run.seed, run.shard, run.resume) = (args.seed, args.shard, args.resume);
    let (games, positions) = label(game, &run, &|| oracle.analyst(), &|progress| console.progress(progress))?;
    let seconds = started.elapsed().as_secs_f64();
    let (out, by) = (quoted(&args.out), oracle.description());
    let text = format!(
        "wrote {out}: {} positions of {} games, labelled by {by}, in {seconds:.1} s",
        count(positions),
        count(games)
    );
    console.result(json!({ "games": games, "positions": positions, "seconds": seconds }), text)
}
