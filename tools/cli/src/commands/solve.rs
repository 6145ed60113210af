use crate::console::Console;
use crate::flags::{GameArgs, SearchArgs, Threads};
use anyhow::{Context as _, Result};
use evalsmith_arena::Reading;
use evalsmith_arena::Span;
use evalsmith_data::Record;
use evalsmith_engine::{Game, Limits, Line, Searcher};
use evalsmith_toolkit::analysis::{Solution, Solutions};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::inputs::pasted_text;
use evalsmith_toolkit::text::count;
use evalsmith_trainer::Context;
use evalsmith_trainer::read_records;
use std::path::PathBuf;
use std::time::Instant;

/// With more plies left than this, a solve takes hours or far longer.
const HOPELESS: usize = 36;

/// Find the result of perfect play, or in gomoku and ataxx a forced win, with a line for each position
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith solve reversi fforum-40-59.obf --threads 1\n  evalsmith solve gomoku h8 a1 i8 a3 j9 a5 j10 o1"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files of positions, folders or -; or one position, as moves or as a board and the side to move
    #[arg(value_name = "INPUT|POSITION", required = true)]
    inputs: Vec<PathBuf>,
    /// Solve only the positions with so many empty squares, such as 12-20
    #[arg(long, value_name = "RANGE")]
    empties: Option<Span>,
    /// Give up on a position after about this many nodes, on one thread [default: never, or 10 million for gomoku and ataxx]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: Reading,
}

fn problems(game: &AnyGame, args: &Args, context: &Context) -> Result<Vec<Record<AnyGame>>> {
    if let Some(text) = pasted_text(game, &args.inputs) {
        return Ok(vec![Record::new(Line::new(
            game.parse_position(&text)
                .context("this is neither a file nor a position")?,
        ))]);
    }
    let mut records = Vec::new();
    let inputs = args.read.inputs(&args.inputs, context)?;
    read_records(
        game,
        &inputs,
        &args.read.options(),
        context.report,
        &mut |record| {
            records.push(record);
            Ok(())
        },
    )?;
    Ok(records)
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let problems = problems(game, args, context)?;
    let mut searcher = args.search.searcher(game, args.threads.count())?;
    let solves_for_wins = game.about().solves_for_wins;
    let limits = Limits {
        solve: true,
        nodes: args.nodes,
        ..Limits::default()
    };
    let mut solutions = Solutions::default();
    console.say("    #  empties       move  score            nodes    seconds")?;
    for (record, number) in problems.iter().zip(1..) {
        let position = record.line.end();
        let left = game.max_ply() - game.ply(position);
        if args
            .empties
            .as_ref()
            .is_some_and(|Span(range)| !range.contains(&left))
        {
            continue;
        }
        if left > HOPELESS
            && !solves_for_wins
            && args.nodes.is_none()
            && game.result(position).is_none()
        {
            console.note(format!(
                "warning: with {left} empty squares this may never finish; `eval --time` gives an estimate"
            ));
        }
        let started = Instant::now();
        searcher.forget();
        let analysis = searcher.search(position, &limits);
        let solution = Solution::new(game, record, &analysis, started.elapsed().as_secs_f64());
        let remark = match solution.agrees {
            Some(false) => "differs from the file".to_string(),
            _ if !solution.solved && solves_for_wins => "no forced win found".to_string(),
            _ if !solution.solved => "not solved within the nodes".to_string(),
            _ if !analysis.line.is_empty() => {
                format!("forced win: {}", game.moves_text(&analysis.line))
            }
            _ => String::new(),
        };
        let best = solution.best.as_deref().unwrap_or("-");
        let score = solution
            .score
            .map_or("-".to_string(), |score| format!("{score:+}"));
        let nodes = count(solution.nodes);
        let seconds = solution.seconds;
        let row = format!(
            "{number:>5}  {left:>7}  {best:>9}  {score:>5}  {nodes:>15}  {seconds:>9.3}  {remark}"
        );
        console.say(row.trim_end())?;
        solutions.push(solution);
    }
    let Solutions {
        nodes,
        seconds,
        disagreements,
        ..
    } = solutions;
    if disagreements > 0 {
        console.note(format!(
            "warning: {disagreements} results differ from the file's"
        ));
    }
    let speed = nodes as f64 / seconds.max(1e-9) / 1e6;
    let text = format!(
        "total {} nodes in {seconds:.3} s ({speed:.1} M nodes/s)",
        count(nodes)
    );
    console.result(serde_json::to_value(&solutions)?, text)
}
