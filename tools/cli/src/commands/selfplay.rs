use crate::console::Console;
use crate::flags::{GameArgs, RunArgs, with_defaults};
use crate::interrupt::resumable;
use anyhow::Result;
use evalsmith_arena::{Playable, SelfPlay, selfplay};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use serde_json::json;
use std::time::Instant;

/// Write an archive of the engine's games against itself, with its scores as labels
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evalsmith selfplay reversi --games 10000 --out games.txt.gz",
    mut_arg("depth", |flag| with_defaults(flag, |game| game.facts().depths.selfplay))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    settings: SelfPlay,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let started = Instant::now();
    let games =
        selfplay(game, &args.settings, &args.running.context(context)?).map_err(resumable)?;
    let seconds = started.elapsed().as_secs_f64();
    let SelfPlay { out, seed, .. } = &args.settings;
    let text = format!(
        "wrote {}: {} games in {seconds:.1} s, with seed {seed}",
        quoted(out),
        count(games)
    );
    console.result(
        json!({ "games": games, "seconds": seconds, "seed": seed }),
        text,
    )
}
