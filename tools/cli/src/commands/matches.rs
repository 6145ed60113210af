use crate::console::Console;
use crate::flags::{RefereeArgs, RunArgs};
use anyhow::{Result, bail};
use evalsmith_arena::{Match, MatchResult, Sprt, Verdict, play_refereed_match};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report::{Rerun, contest};
use evalsmith_toolkit::text::{decimal, percent};
use evalsmith_trainer::Context;
use std::path::PathBuf;

/// Play pairs of games with colours swapped, and report Elo for the first engine
#[derive(clap::Args)]
#[command(
    after_help = "A SPEC is comma-separated key=value pairs: name, depth, nodes, time, clock; for our engine model, \
    exact, threads, hash or a search parameter; or level, for a fixed opponent; for an outside program protocol, dir, timeout, language and, last, cmd, \
    which may be a .c or .cpp file.\n\nExamples:\n  \
    evalsmith match reversi --engine model=new.esm --engine model=old.esm --time 20 --games 2000 --sprt 0,20\n  \
    evalsmith match amazons --engine cmd=new.cpp --engine cmd=old.cpp --games 100 --limits botzone\n  \
    evalsmith match --judge judge.cpp --engine cmd=new.cpp --engine cmd=old.cpp --games 100\n  \
    evalsmith match reversi --engine time=100 --engine 'protocol=gtp,cmd=gtp-rhino -b 0 -m 6' --games 100"
)]
pub struct Args {
    #[command(flatten)]
    pub game: RefereeArgs,
    #[command(flatten)]
    settings: Match,
    /// Write a page with the result
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let settings = &args.settings;
    let context = &args.running.context(context)?;
    let _claim = context.claim_beside(
        game,
        settings
            .contest
            .files(&settings.engines)
            .uses(args.game.judge()),
        args.report.as_deref(),
    )?;
    let result = play_refereed_match(game, args.game.judge(), settings, context)?;
    let rerun = Rerun::of_match(args.game.referee(game), settings).in_shard(context.shard);

    // Neither the report nor the result is lost because the other cannot be written.
    let save = |path| contest(&result, &rerun).save(path);
    let saved = args.report.as_deref().map(save).transpose();
    console.result(serde_json::to_value(&result)?, summary(&result))?;
    saved?;
    if result.interrupted {
        bail!("interrupted; the same command with --resume goes on from here");
    }
    Ok(())
}

fn elo_text(elo: f64, low: f64, high: f64) -> String {
    // Adding 0 turns -0 into 0.
    let [elo, low, high] = [elo, low, high].map(|elo| elo.round() + 0.0);
    format!("Elo {elo:+}, from {low:+} to {high:+} (95%)")
}

/// The counts and the Elo.
pub fn standing(result: &MatchResult) -> String {
    let MatchResult {
        games,
        distinct_games,
        wins,
        draws,
        losses,
        faults,
        ..
    } = result;
    let score = percent(Some(result.score));
    let mut text = format!(
        "games {games}  won {wins}  drawn {draws}  lost {losses}  score {score}  faults {faults}"
    );
    text.extend(result.seed.map(|seed| format!("  seed {seed}")));
    text += &format!(
        "\n{}",
        elo_text(result.elo, result.elo_low, result.elo_high)
    );
    text.extend(
        (distinct_games < games).then(|| format!(", with only {distinct_games} distinct games")),
    );
    if *faults > 0 {
        let [first, second] = result.faults_by_engine;
        let sound =
            result
                .without_forfeits
                .map_or("no pair of games is left".to_string(), |sound| {
                    format!(
                        "{} in {} games",
                        elo_text(sound.elo, sound.elo_low, sound.elo_high),
                        sound.games
                    )
                });
        text += &format!("\nforfeits: {first} against {second}; without them, {sound}");
    }
    text
}

pub fn summary(result: &MatchResult) -> String {
    let by_engine = |[first, second]: [Option<f64>; 2], digits| {
        format!(
            "{} against {}",
            decimal(first, digits),
            decimal(second, digits)
        )
    };
    let [first, second] = &result.engines;
    let mut text = format!("{first} against {second}\n{}", standing(result));
    text += &format!("\nms a move: {}", by_engine(result.milliseconds_a_move, 1));
    text += &format!("; slowest {}", by_engine(result.slowest_milliseconds, 1));
    if result.peak_megabytes != [None, None] {
        text += &format!("\npeak MB: {}", by_engine(result.peak_megabytes, 0));
    }
    if let (Some(sprt), Some(llr), Some(verdict)) = (result.sprt, result.llr, result.verdict) {
        let [elo0, elo1] = sprt.hypotheses();
        let verdict = match verdict {
            Verdict::H0 => format!("h0: nearer {elo0} Elo than {elo1}"),
            Verdict::H1 => format!("h1: nearer {elo1} Elo than {elo0}"),
            Verdict::Undecided => "undecided".to_string(),
        };
        text += &format!(
            "\nSPRT {verdict} (LLR {llr:+.2}, bounds +/-{:.2})",
            Sprt::bound()
        );
    }
    text
}
