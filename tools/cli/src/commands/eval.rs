use crate::console::Console;
use crate::flags::{BookArg, GameArgs, SearchArgs, Threads};
use anyhow::{Context, Result};
use clap::value_parser;
use evalsmith_arena::parse_time;
use evalsmith_engine::{Analysis, Game, Limits, Searcher, Variation};
use evalsmith_toolkit::analysis::SearchResult;
use evalsmith_toolkit::analysis::explain::Explanation;
use evalsmith_toolkit::books;
use evalsmith_toolkit::games::{AnyGame, AnyMove, AnyPosition};
use evalsmith_toolkit::text::count;
use serde::Serialize;
use std::time::{Duration, Instant};

/// Longer lists of legal moves are only counted, but for `--json`.
const MOST_LISTED: usize = 40;

/// Score one position: statically, or by a search when given a limit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith eval reversi f5d6c3\n  evalsmith eval reversi f5d6c3 --time 1000\n  \
        evalsmith eval reversi f5d6c3 --nodes 1000000 --multi-pv 3",
    mut_arg("book", |arg| arg.help("Give this opening book's moves and scores, if it has the position")),
    mut_arg("threads", |arg| arg.help("Threads to use [default: all cores with --time, and otherwise 1, which repeats exactly]"))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Moves from the start, or a board and the side to move [default: the start]
    #[arg(value_name = "POSITION")]
    position: Vec<String>,
    /// Search this many plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Search about this many nodes, on one thread, which repeats exactly
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// List this many of the best moves, each with its score and line [with no limit: at depth 1]
    #[arg(long, value_name = "N", alias = "multipv", value_parser = value_parser!(u8).range(1..))]
    multi_pv: Option<u8>,
    /// Show the board, the value of each move, and the parts of the score
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    book: BookArg,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    fn limits(&self) -> Limits {
        let is_unlimited = self.time.is_none() && self.nodes.is_none();
        // The static score needs no search, but ranking the moves takes a ply.
        let least_depth = u32::from(self.multi_pv.is_some());
        Limits {
            depth: self.depth.or(is_unlimited.then_some(least_depth)),
            move_time: self.time,
            nodes: self.nodes,
            multi_pv: self.multi_pv.unwrap_or(1).into(),
            ..Limits::default()
        }
    }
}

/// A row for each of the best moves.
fn ranking(game: &AnyGame, variations: &[Variation<AnyMove>]) -> String {
    let width = variations
        .iter()
        .map(|variation| game.move_text(variation.played).len())
        .fold(4, usize::max);
    let row = |variation: &Variation<AnyMove>| {
        let proof = if variation.exact { "exact" } else { "" };
        let played = game.move_text(variation.played);
        let line = game.moves_text(&variation.pv);
        format!(
            "\n{played:<width$}  {:>+7.2} {proof:<5}  {line}",
            variation.score
        )
    };
    format!("{:<width$}    score        line", "move")
        + &variations.iter().map(row).collect::<String>()
}

fn summary(
    game: &AnyGame,
    position: &AnyPosition,
    limits: &Limits,
    analysis: &Analysis<AnyMove>,
    result: &SearchResult,
    in_book: Option<bool>,
) -> String {
    let effort = format!("{} nodes in {:.3} s", count(result.nodes), result.seconds);
    let method = match result.depth {
        _ if result.best.is_none() => "the game is over".to_string(),
        _ if in_book == Some(true) => "from the book".to_string(),
        _ if result.exact => format!("exact; {effort}"),
        0 if limits.depth == Some(0) => "static".to_string(),
        0 => format!("static, as no depth was finished; {effort}"),
        depth => format!("depth {depth}; {effort}"),
    };
    let mut text = format!(
        "score  {} for {} ({method})",
        game.score_text(result.score),
        game.to_move(position)
    );
    let Some(best) = &result.best else {
        return text;
    };
    text += &format!("\nmove   {best}");
    if analysis.pv.len() > 1 && analysis.line.is_empty() {
        text += &format!("\nline   {}", game.moves_text(&analysis.pv));
    }
    if in_book == Some(false) {
        text += "\nbook   has no move here";
    }
    let legal = &result.legal_moves;
    let legal = if legal.len() > MOST_LISTED {
        format!("{} moves", count(legal.len()))
    } else {
        legal.join(" ")
    };
    text += &format!("\nlegal  {legal}");
    if !analysis.line.is_empty() {
        text += &format!("\nwin    {}", game.moves_text(&analysis.line));
    }
    if result.variations.is_some() {
        text += &format!("\n\n{}", ranking(game, &analysis.variations));
    }
    text
}

#[derive(Serialize)]
struct Explained {
    #[serde(flatten)]
    result: SearchResult,
    /// Whether the result is the book's, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    in_book: Option<bool>,
    #[serde(flatten)]
    explanation: Option<Explanation>,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let position = game
        .parse_position(&args.position.join(" "))
        .context("the position")?;
    let limits = args.limits();
    let mut searcher = args.search.searcher(
        game,
        if args.time.is_some() {
            args.threads.count()
        } else {
            args.threads.or(1)
        },
    )?;
    let book = args.book.open(game)?;
    let started = Instant::now();
    let booked = book
        .as_ref()
        .and_then(|book| books::analysis(game, book, &position));
    let in_book = book.map(|_| booked.is_some());
    let analysis = booked.unwrap_or_else(|| searcher.search(&position, &limits));
    let mut result = SearchResult::new(game, &position, &analysis, started.elapsed().as_secs_f64());
    if args.multi_pv.is_some() || in_book == Some(true) {
        result = result.with_variations(game, &analysis);
    }
    let mut text = summary(game, &position, &limits, &analysis, &result, in_book);
    let mut explanation = None;
    if args.explain {
        let model = args.search.model.open(game)?;
        let explanation = explanation.insert(Explanation::new(
            game,
            &position,
            &model,
            &mut searcher,
            &limits,
        )?);
        text = format!("{}\n\n{text}", explanation.text(game, &position));
    }
    console.result(
        serde_json::to_value(Explained {
            result,
            in_book,
            explanation,
        })?,
        text,
    )
}
