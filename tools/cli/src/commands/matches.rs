use crate::console::{Console, usage};
use crate::flags::{GameArgs, OpeningsArg, Threads, check_files};
use crate::interrupt::cancel_token;
use anyhow::{Result, bail};
use evalsmith_arena::{Entrant, Match, MatchResult, Spec, Sprt, Verdict, parse_clock, parse_time};
use evalsmith_engine::{Clock, Limits};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::report::contest;
use evalsmith_toolkit::text::{decimal, percent};
use evalsmith_trainer::{Files, Progress, Shard};
use std::path::PathBuf;
use std::time::Duration;

/// Play pairs of games with colours swapped, and report Elo for the first engine
#[derive(clap::Args)]
#[command(
    after_help = "A SPEC is comma-separated key=value pairs: name, depth, nodes, time, clock; for our engine model, \
    exact, threads, hash or a search parameter; or level, for a fixed opponent; for an outside program protocol, dir, timeout, language and, last, cmd, \
    which may be a .c or .cpp file.\n\nExamples:\n  \
    evalsmith match reversi --engine model=new.esm --engine model=old.esm --time 20 --games 2000 --sprt 0,20\n  \
    evalsmith match amazons --engine cmd=new.cpp --engine cmd=old.cpp --games 100 --limits botzone\n  \
    evalsmith match reversi --engine time=100 --engine 'protocol=gtp,cmd=gtp-rhino -b 0 -m 6' --games 100"
)]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// A player; give two
    #[arg(long = "engine", value_name = "SPEC", required = true)]
    engines: Vec<Spec>,
    /// The most games to play, rounded up to whole pairs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Stop once the difference is shown to be nearer one of these, with 5% error each way
    #[arg(
        long,
        value_name = "ELO0,ELO1",
        allow_hyphen_values = true,
        conflicts_with = "shard"
    )]
    sprt: Option<Sprt>,
    #[command(flatten)]
    contest: ContestArgs,
}

/// What a match and a tournament share.
#[derive(clap::Args)]
pub struct ContestArgs {
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub openings: OpeningsArg,
    /// Save the games, as an archive that `review` and `train` read
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write a page with the result
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Play only part I, from 0, of N parts of the pairs
    #[arg(long, value_name = "I/N", requires = "out")]
    pub shard: Option<Shard>,
    /// Go on from an interrupted run, or extend a saved one
    #[arg(long)]
    pub resume: bool,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
}

impl ContestArgs {
    pub fn check_files(&self, game: &AnyGame, engines: &[Spec]) -> Result<()> {
        let mut files = Files::default()
            .reads_paths(self.openings.path())
            .writes(&self.report);
        if let Some(out) = &self.out {
            files = files.writes_journal(out);
        }
        check_files(game, files.uses(engines.iter().flat_map(Spec::paths)))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Platform {
    /// 256 MB, and by language 1 to 6 s a turn; twice that for the first
    Botzone,
}

#[derive(clap::Args)]
pub struct LimitArgs {
    /// The depth of an engine whose spec has no limit
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Its nodes a move, a limit that repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Its milliseconds a move [default: 100, if it has no other limit]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Its milliseconds for a game, and an increment
    #[arg(long, value_name = "MS[+MS]", value_parser = parse_clock)]
    clock: Option<Clock>,
    /// A player forfeits a game in which it takes more time or memory than this platform allows
    #[arg(long = "limits", value_name = "PLATFORM")]
    platform: Option<Platform>,
}

impl LimitArgs {
    pub fn applied_to(&self, spec: &Spec) -> Spec {
        let mut limits = Limits::default();
        limits.depth = self.depth;
        limits.nodes = self.nodes;
        limits.move_time = self.time;
        limits.clock = self.clock;
        let mut spec = spec.or_limits(&limits);
        spec.botzone_limits = self.platform.is_some();
        spec
    }
}

pub fn run(game: &AnyGame, args: &Args, console: &Console) -> Result<()> {
    let [first, second] = &args.engines[..] else {
        return Err(usage("a match takes --engine exactly twice"));
    };
    args.contest.check_files(game, &args.engines)?;

    let report = &|progress: Progress| console.progress(progress);
    let mut plan = Match::new(args.games.div_ceil(2).into());
    plan.openings = args.contest.openings.read(game, report)?;
    let cancel = cancel_token();
    let [first, second] = [first, second]
        .map(|spec| Entrant::new(game, &args.contest.limits.applied_to(spec), cancel.flag()));
    let entrants = [&first?, &second?];
    plan.sprt = args.sprt;
    plan.out = args.contest.out.clone();
    plan.resume = args.contest.resume;
    plan.shard = args.contest.shard.unwrap_or(Shard::WHOLE);
    plan.threads = args.contest.threads.count() / entrants[0].threads().max(entrants[1].threads());
    plan.seed = args.contest.seed;
    let result = game.play_match(entrants, &plan, report)?;

    // The result comes first, since with no --out it is all that is left of the games.
    console.result(serde_json::to_value(&result)?, summary(&result))?;
    if let Some(path) = &args.contest.report {
        contest(game, &result, plan.out.as_deref()).save(path)?;
    }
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
