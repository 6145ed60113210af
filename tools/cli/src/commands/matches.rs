use crate::console::{Console, catch_interrupt, usage};
use crate::flags::GameArgs;
use crate::flags::{Threads, read_openings};
use anyhow::{Result, bail};
use evalsmith_arena::{Entrant, Match, MatchResult, Spec, Sprt, Verdict, parse_clock, parse_time, play_match};
use evalsmith_engine::Clock;
use evalsmith_models::Output;
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::text::{decimal, percent};
use evalsmith_trainer::{Progress, Shard};
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_millis(100);
/// A Botzone bot cannot be told its time, and counts on the platform's.
const BOTZONE_TIME: Duration = Duration::from_secs(1);

/// Play pairs of games with colours swapped, and report Elo for the first engine
#[derive(clap::Args)]
#[command(
    after_help = "A SPEC is comma-separated key=value pairs: name, model, depth, exact, time, clock, threads, hash, \
    a search parameter; or for an outside program protocol, timeout and, last, cmd.\n\nExamples:\n  \
    evalsmith match reversi --engine model=new.esm --engine model=old.esm --time 20 --games 2000 --sprt 0,20\n  \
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
    #[command(flatten)]
    limits: LimitArgs,
    /// Start from these lines [default: balanced random ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Stop once the difference is shown to be nearer one of these, with 5% error each way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Save the games, as an archive that `train` reads
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page with the Elo and the test as the games add up
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Play only part I, from 0, of N parts of the pairs
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with = "sprt")]
    shard: Option<Shard>,
    /// Go on from an interrupted match, or extend a saved one
    #[arg(long)]
    resume: bool,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
pub struct LimitArgs {
    /// The depth of an engine whose spec has no limit
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Its milliseconds a move [default: 100, if it has no other limit]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Its milliseconds for a game, and an increment
    #[arg(long, value_name = "MS[+MS]", value_parser = parse_clock)]
    clock: Option<Clock>,
}

impl LimitArgs {
    pub fn applied_to(&self, spec: &Spec) -> Spec {
        use evalsmith_arena::Protocol::{Botzone, BotzoneSimple};
        let mut spec = spec.clone();
        if !spec.is_limited() {
            (spec.depth, spec.time, spec.clock) = (self.depth, self.time, self.clock);
        }
        if !spec.is_limited() {
            spec.time = Some(if matches!(spec.command, Some((Botzone | BotzoneSimple, _))) {
                BOTZONE_TIME
            } else {
                DEFAULT_TIME
            });
        }
        spec
    }
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let [first, second] = &args.engines[..] else { return Err(usage("a match takes --engine exactly twice")) };
    let report = &|progress: Progress| console.progress(progress);
    let mut plan = Match::new(args.games.div_ceil(2).into());
    plan.openings = read_openings(game, args.openings.as_deref(), report)?;
    (plan.sprt, plan.out, plan.resume, plan.seed) = (args.sprt, args.out.clone(), args.resume, args.seed);
    plan.threads = args.threads.count() / first.options.threads.max(second.options.threads).max(1);
    plan.shard = args.shard.unwrap_or(Shard::WHOLE);
    args.report.as_deref().map(Output::check).transpose()?;
    let interrupt = catch_interrupt()?;
    let [first, second] = [first, second].map(|spec| Entrant::new(game, &args.limits.applied_to(spec), &interrupt));
    let entrants = [&first?, &second?];
    let result = play_match(game, entrants, &plan, report)?;

    let names = entrants.map(Entrant::description);
    if let Some(path) = &args.report {
        evalsmith_toolkit::report::contest(&names, &result, args.sprt).save(path)?;
    }
    let mut figures = json!(result);
    (figures["engines"], figures["seed"]) = (json!(names), json!(args.seed));
    console.result(figures, summary(&result, &names, args.sprt, args.seed))?;
    if result.interrupted {
        bail!("interrupted; the same command with --resume goes on from here");
    }
    Ok(())
}

/// The counts, followed by `more`, and the Elo.
pub fn standing(result: &MatchResult, more: &str) -> String {
    let MatchResult { games, wins, draws, losses, elo, elo_low, elo_high, faults, .. } = result;
    format!(
        "games {games}  won {wins}  drawn {draws}  lost {losses}  score {}  faults {faults}{more}\n\
         Elo {elo:+.0}, from {elo_low:+.0} to {elo_high:+.0} (95%)",
        percent(Some(result.score))
    )
}

pub fn summary(result: &MatchResult, [first, second]: &[String; 2], sprt: Option<Sprt>, seed: u64) -> String {
    let [first_pace, second_pace] = result.milliseconds_a_move.map(|pace| decimal(pace, 1));
    let standing = standing(result, &format!("  seed {seed}"));
    let mut text = format!("{first} against {second}\n{standing}\nms a move: {first_pace} against {second_pace}");
    if let (Some(sprt), Some(llr), Some(verdict)) = (sprt, result.llr, result.verdict) {
        let [elo0, elo1] = sprt.hypotheses();
        let verdict = match verdict {
            Verdict::H0 => format!("h0: nearer {elo0} Elo than {elo1}"),
            Verdict::H1 => format!("h1: nearer {elo1} Elo than {elo0}"),
            Verdict::Undecided => "undecided".to_string(),
        };
        text += &format!("\nSPRT {verdict} (LLR {llr:+.2}, bounds +/-{:.2})", Sprt::bound());
    }
    text
}
