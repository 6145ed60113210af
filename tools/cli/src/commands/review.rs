use crate::console::Console;
use crate::flags::{GameArgs, Threads, with_defaults};
use crate::interrupt::cancel_token;
use anyhow::Result;
use evalsmith_arena::Reading;
use evalsmith_arena::{OracleChoice, Playable};
use evalsmith_data::Input;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::inputs::pasted_game;
use evalsmith_toolkit::report;
use evalsmith_toolkit::review::{Review, ReviewPlan, ReviewedGame, review};
use evalsmith_toolkit::text::{count, table};
use evalsmith_trainer::Context;
use evalsmith_trainer::Files;
use std::path::PathBuf;

/// The games whose blunders are printed.
const MOST_SHOWN: usize = 10;

/// Find where games were lost, and what was better
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith review reversi games.txt --player bot.cpp --report review.html\n  \
    evalsmith review reversi f5d6c3d3c4b3\n  evalsmith review amazons botzone-log.json",
mut_arg("depth", |flag| with_defaults(flag, |game| game.facts().depths.oracle))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Files of games, folders or -; or one game, as its moves or as the input of a Botzone turn
    #[arg(value_name = "INPUT|POSITION", required = true)]
    inputs: Vec<PathBuf>,
    /// Review only the moves of this player, or of black or white
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    oracle: OracleChoice,
    /// Review only the first N games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Write a page that steps through the games on a board
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: Reading,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    args.threads.start_pool()?;
    let inputs: Vec<Input> = match pasted_game(game, &args.inputs)? {
        Some(input) => vec![input],
        None => args.read.inputs(&args.inputs, context)?,
    };
    let _claim = context.claim_for(
        game,
        Files::default()
            .reads(&inputs)
            .uses(args.oracle.paths())
            .writes(&args.report),
    )?;
    let plan = ReviewPlan {
        inputs,
        read: args.read.options(),
        player: args.player.clone(),
        oracle: args.oracle.clone(),

        games: args.games.map(|games| games as usize),
        cancel: cancel_token(),
    };
    let review = review(game, &plan, &|progress| console.progress(progress))?;
    console.result(serde_json::to_value(&review)?, summary(game, &review))?;
    Ok(args
        .report
        .as_ref()
        .map_or(Ok(()), |path| report::review(game, &review).save(path))?)
}

fn game_text(game: &AnyGame, reviewed: &ReviewedGame, is_alone: bool) -> String {
    let mut text = reviewed.title();
    if is_alone {
        let row = |own: &evalsmith_toolkit::review::ReviewedMove| {
            let best = if own.loss > 0.0 {
                [own.best.clone(), own.loss_text(game)]
            } else {
                Default::default()
            };
            [
                [
                    own.ply.to_string(),
                    own.played.clone(),
                    format!("{:+.1}", own.score),
                ]
                .to_vec(),
                best.to_vec(),
            ]
            .concat()
        };
        text += &format!(
            "\n\n{}\n",
            table(
                &["ply", "move", "mover's score", "better", "loss"],
                reviewed.moves.iter().map(row)
            )
        );
    }
    for own in &reviewed.moves {
        let Some(blunder) = &own.blunder else {
            continue;
        };
        let is_decisive = Some(own.ply) == reviewed.decisive_ply;
        text += &format!(
            "\n  {}: {}",
            if is_decisive {
                "thrown away"
            } else {
                "blunder"
            },
            own.sentence(game)
        );
        text.extend(
            blunder
                .botzone
                .iter()
                .filter(|_| is_alone || is_decisive)
                .map(|input| format!("\n    {}", input.json)),
        );
    }
    text
}

fn summary(game: &AnyGame, review: &Review) -> String {
    let mut games: Vec<&ReviewedGame> = review.games.iter().collect();
    games.sort_by_key(|reviewed| reviewed.decisive_ply.is_none());
    let mut parts: Vec<String> = games
        .iter()
        .take(MOST_SHOWN)
        .map(|reviewed| game_text(game, reviewed, games.len() == 1))
        .collect();
    parts.extend((games.len() > MOST_SHOWN).then(|| {
        format!(
            "{} more games are in --report and --json.",
            count(games.len() - MOST_SHOWN)
        )
    }));
    let (header, rows) = review.stage_table(game);
    parts.push(table(&header.each_ref().map(String::as_str), rows));
    parts.push(format!(
        "judged by {}\n{}\n{}",
        review.oracle,
        review.worst_stage(),
        review.verdict(game)
    ));
    parts.join("\n\n")
}
