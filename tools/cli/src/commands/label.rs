use crate::console::Console;
use crate::flags::{GameArgs, RunArgs, with_defaults};
use crate::interrupt::resumable;
use anyhow::Result;
use evalsmith_arena::{Labelled, Labelling, Playable, label};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use serde_json::json;
use std::time::Instant;

/// Replace the results of games with deep searches and exact solves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith label reversi games.txt --out labelled.txt.gz\n  \
    evalsmith label reversi games.txt --off-path 10 --depth 4 --out off-path.txt.gz\n  \
    evalsmith label reversi --opening 7 --out opening.txt.gz\n  \
    evalsmith label reversi games.txt --oracle 'protocol=nboard,depth=12,cmd=./ntest x' --out labelled.txt.gz",
    mut_arg("depth", |flag| with_defaults(flag, |game| game.facts().depths.oracle))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    settings: Labelling,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let started = Instant::now();
    let settings = &args.settings;
    let Labelled {
        games,
        positions,
        oracle,
    } = label(game, settings, &args.running.context(context)?).map_err(resumable)?;
    let seconds = started.elapsed().as_secs_f64();
    let source = match (settings.opening, settings.off_path) {
        (Some(plies), _) => format!("up to ply {plies}"),
        (None, Some(_)) => "off the games' paths".to_string(),
        (None, None) => format!("of {} games", count(games)),
    };
    let text = format!(
        "wrote {}: {} positions {source}, labelled by {oracle}, in {seconds:.1} s",
        quoted(&settings.out),
        count(positions)
    );
    console.result(
        json!({ "games": games, "positions": positions, "seconds": seconds }),
        text,
    )
}
