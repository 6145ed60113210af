use crate::console::Console;
use crate::flags::{GameArgs, ResumeArg, with_defaults};
use crate::interrupt::resumable;
use anyhow::Result;
use evalsmith_arena::{BookBuilding, Playable, build_book};
use evalsmith_engine::Game;
use evalsmith_toolkit::books::best_line;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use serde_json::json;

/// Build an opening book: grow it by search, take the commonest positions of some games, or learn from lost ones
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith book reversi --grow 2000 --out openings.esb\n  \
    evalsmith book reversi wthor --out openings.esb\n  \
    evalsmith book reversi --from openings.esb --learn match.txt --grow 500 --out better.esb\n  \
    evalsmith bundle reversi --book openings.esb --out bot.rs",
    mut_arg("resume", |flag| flag.help("Go on from an interrupted run with the same oracle")),
    mut_arg("depth", |flag| with_defaults(flag, |game| game.facts().depths.oracle))
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    settings: BookBuilding,
    #[command(flatten)]
    running: ResumeArg,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let context = &args.running.context(context)?;
    let (info, book, by) = build_book(game, &args.settings, context).map_err(resumable)?;
    let start = game.start();
    let score = book.moves(game, &start).first().map(|best| best.1);
    let line = game.moves_text(&best_line(game, &book, &start));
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
