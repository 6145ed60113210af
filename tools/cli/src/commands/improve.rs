use super::cluster::{PlaceArgs, jobs_text};
use crate::console::Console;
use crate::flags::{GameArgs, by_game};
use anyhow::Result;
use clap::value_parser;
use evalsmith_arena::{Amount, Improvement, Playable, RecipeChoice, Round};
use evalsmith_engine::Game;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{percent, quoted, table};
use evalsmith_trainer::Context;
use serde_json::json;
use std::ffi::OsString;
use std::path::PathBuf;

/// With `--hours`, the run ends long before this round.
const MOST_TIMED_ROUNDS: u32 = 2000;

/// Play, label, fit and match, round after round, and keep each model that wins
#[derive(clap::Args)]
#[command(
    after_help = "Without --from it starts from nothing. Run it again to go on where it was.\n\n\
    Examples:\n  evalsmith improve gomoku --from gomoku --hours 8\n  \
    evalsmith improve reversi --dir work --rounds 5 --games 1000000 --slurm --shards 64 --partition cpu"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// The folder for the games and models [default: GAME-improve]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// The rounds to reach, counting those already in the folder
    #[arg(long, value_name = "N", required_unless_present = "hours", value_parser = value_parser!(u32).range(1..=100_000))]
    rounds: Option<u32>,
    /// Or the hours to reach. Without --games, rounds are made small enough for several to fit
    #[arg(long, value_name = "H", conflicts_with_all = ["rounds", "slurm"])]
    hours: Option<f64>,
    #[command(flatten)]
    recipe: RecipeChoice,
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[arg(help = by_game("Self-play games a round", |game| game.facts().rounds.games))]
    games: Option<u64>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    #[arg(help = by_game("The depth of self-play and matches", |game| game.facts().depths.improve))]
    depth: Option<u32>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=10_000))]
    #[arg(help = by_game("Positions to label off each game's path", |game| game.facts().rounds.off_path))]
    off_path: Option<u32>,
    /// Games in each round's match
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..=1 << 30))]
    match_games: u32,
    /// Decides the games and the fits
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    place: PlaceArgs,
}

impl Args {
    fn improvement(&self, game: &AnyGame) -> Result<Improvement> {
        let facts = game.facts();
        Ok(Improvement {
            folder: self
                .dir
                .clone()
                .unwrap_or_else(|| format!("{}-improve", game.variant()).into()),
            rounds: self.rounds.unwrap_or(MOST_TIMED_ROUNDS),
            recipe: self.recipe.open(game)?.0,
            from: self.recipe.from.clone(),
            games: self.games.unwrap_or(facts.rounds.games),
            depth: self.depth.unwrap_or(facts.depths.improve),
            deeper: facts.rounds.deeper,
            window: facts.rounds.window,
            off_path: self.off_path.unwrap_or(facts.rounds.off_path),
            match_games: self.match_games,
            seed: self.seed,
        })
    }
}

/// `command` is the command line that a job script runs again.
pub fn run(
    game: &AnyGame,
    args: &Args,
    command: Vec<OsString>,
    console: &Console,
    context: &Context,
) -> Result<()> {
    let may_shrink = args.games.is_none();
    let amount = match Amount::of(None, args.hours)? {
        Amount::Hours(hours) => Amount::HoursOfRounds { hours, may_shrink },
        amount => amount,
    };
    let request = args.improvement(game)?.request(game, amount);
    let Some((result, jobs)) =
        args.place
            .run(game, &request, command, &args.place.context(context)?)?
    else {
        return Ok(());
    };
    let best = request.folder.join("best.esm");
    let mut parts = Vec::from_iter(rounds_table(&result.rounds));
    if jobs.is_empty() {
        parts.push(format!("the best model is {}", quoted(&best)));
    } else {
        parts.push(format!(
            "{}\nThe best model so far is {}.",
            jobs_text(&request.folder, &jobs),
            quoted(&best)
        ));
    }
    console.result(
        json!({ "rounds": result.rounds, "best": best.to_string_lossy(), "jobs": jobs }),
        parts.join("\n\n"),
    )
}

/// `None` if there are no rounds.
pub fn rounds_table(rounds: &[Round]) -> Option<String> {
    let row = |Round {
                   number,
                   result,
                   kept,
               }: &Round| {
        [
            number.to_string(),
            result.games.to_string(),
            percent(Some(result.score)),
            format!(
                "{:+.0} ({:+.0} to {:+.0})",
                result.elo, result.elo_low, result.elo_high
            ),
            if *kept { "yes" } else { "no" }.to_string(),
        ]
    };
    let header = ["round", "games", "score", "Elo (95%)", "kept"];
    (!rounds.is_empty()).then(|| table(&header, rounds.iter().map(row)))
}
