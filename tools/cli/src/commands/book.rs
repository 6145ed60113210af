use crate::console::Console;
use crate::flags::{GameArgs, Threads, with_defaults};
use anyhow::Result;
use evalsmith_arena::{BookBuilding, Playable, build_book};
use evalsmith_engine::Game;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use serde_json::json;

/// Build an opening book from the commonest positions of some games, each checked by a search
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evalsmith book reversi wthor --out openings.esb\n  \
    evalsmith bundle reversi --book openings.esb --out bot.rs",
    mut_arg("depth", |flag| with_defaults(flag, |game| game.facts().depths.oracle))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    settings: BookBuilding,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let (info, book, by) = build_book(game, &args.settings, &args.threads.context(context)?)?;
    let mut position = game.start();
    let mut line = Vec::new();
    let score = book.moves(game, &position).first().map(|best| best.1);
    while let Some(&(played, _)) = book.moves(game, &position).first() {
        position = game
            .play(&position, played)
            .expect("a book gives legal moves");
        line.push(played);
    }
    let line = game.moves_text(&line);
    let mut text = format!(
        "wrote {}: {} positions, up to move {}, searched by {by}",
        quoted(&args.settings.out),
        count(info.positions),
        info.plies
    );
    text.extend(
        score.map(|score| format!("\nbest line ({score:+.2} {}): {line}", game.about().unit)),
    );
    console.result(
        json!({ "positions": info.positions, "plies": info.plies, "score": score, "line": line }),
        text,
    )
}
