use crate::console::Console;
use crate::flags::{GameArgs, ReadArgs, Threads, by_game, check_files, parse_range, parse_share};
use crate::interrupt::{cancel_token, resumable};
use anyhow::Result;
use evalsmith_arena::Spec;
use evalsmith_toolkit::accuracy::oracle;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::{Files, Labelling, OpeningPlan, Progress, Shard};
use serde_json::json;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Instant;

/// Replace the results of games with deep searches and exact solves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith label reversi games.txt --out labelled.txt.gz\n  \
    evalsmith label reversi games.txt --off-path 10 --depth 4 --out off-path.txt.gz\n  \
    evalsmith label reversi --opening 7 --out opening.txt.gz\n  \
    evalsmith label reversi games.txt --oracle 'protocol=nboard,depth=12,cmd=./ntest x' --out labelled.txt.gz"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files, folders, datasets or -
    #[arg(value_name = "INPUT", required_unless_present = "opening")]
    inputs: Vec<PathBuf>,
    /// Where to write the labelled archive; a name that ends in .gz is compressed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Who labels [default: the strongest model, which solves the last 18 moves if its search can]
    #[arg(long, value_name = "SPEC")]
    oracle: Option<Spec>,
    #[arg(long, value_name = "N", help = by_game("The oracle's depth, unless its spec has a limit", |about| about.depths.oracle))]
    depth: Option<u32>,
    /// The oracle's nodes a search, likewise
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Label only the positions with so many empty squares, such as 20-40
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    empties: Option<RangeInclusive<usize>>,
    /// Label only this share of the positions, drawn at random
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share)]
    share: f64,
    /// In place of each game, label N positions that are one to three random moves away from it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    off_path: Option<u32>,
    /// Write those with the moves that lead to them, and not as boards, so that any bot can be shown them
    #[arg(long, requires = "off_path")]
    keep_moves: bool,
    /// Draw N candidates for each of those, and label the one that --model seems most wrong about
    #[arg(long, value_name = "N", requires = "off_path", value_parser = clap::value_parser!(u16).range(1..=1000))]
    candidates: Option<u16>,
    /// The model that chooses among --candidates [default: the game's strongest]
    #[arg(long, value_name = "MODEL", requires = "candidates")]
    model: Option<PathBuf>,
    /// With no input: search every position of this ply, and back the scores up to the start
    #[arg(long, value_name = "PLY", conflicts_with_all = ["inputs", "off_path", "empties", "share", "shard", "seed"])]
    opening: Option<usize>,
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

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let started = Instant::now();
    args.threads.start_pool()?;
    let report = &|progress: Progress| console.progress(progress);
    let mut inputs = args.read.inputs(&args.inputs, console)?;
    let files = Files::default()
        .reads(&inputs)
        .uses(args.oracle.iter().flat_map(Spec::paths))
        .uses(&args.model);
    check_files(game, files.rewrites_journal(&args.out))?;
    let cancel = cancel_token();
    inputs
        .iter_mut()
        .for_each(|input| input.cancel = cancel.clone());
    let oracle = oracle(
        game,
        args.oracle.as_ref(),
        args.depth,
        args.nodes,
        &cancel,
        report,
    )?;
    let (games, positions) = match args.opening {
        Some(plies) => {
            let mut plan = OpeningPlan::new(plies, args.out.clone(), oracle.identity());
            plan.resume = args.resume;
            game.label_opening(&plan, &oracle, report)
                .map(|positions| (positions, positions))
        }
        None => {
            let mut run = Labelling::new(inputs, args.out.clone(), oracle.identity());
            run.older_oracle = Some(oracle.older_identity());
            run.read = args.read.options();
            run.left = args.empties.clone().unwrap_or(run.left);
            run.share = args.share;
            run.seed = args.seed;
            run.off_path = args.off_path.unwrap_or(0);
            run.keep_moves = args.keep_moves;
            if let Some(candidates) = args.candidates {
                run.candidates = Some((game.model(args.model.as_deref())?, candidates.into()));
            }
            run.shard = args.shard;
            run.resume = args.resume;
            game.label(&run, &oracle, report)
        }
    }
    .map_err(resumable)?;
    let seconds = started.elapsed().as_secs_f64();
    let source = match (args.opening, args.off_path) {
        (Some(plies), _) => format!("up to ply {plies}"),
        (_, Some(_)) => "off the games' paths".to_string(),
        _ => format!("of {} games", count(games)),
    };
    let (out, by) = (quoted(&args.out), oracle.description());
    let text = format!(
        "wrote {out}: {} positions {source}, labelled by {by}, in {seconds:.1} s",
        count(positions)
    );
    console.result(
        json!({ "games": games, "positions": positions, "seconds": seconds }),
        text,
    )
}
