mod output;

use super::label::oracle;
use crate::console::{Console, catch_interrupt};
use crate::flags::GameArgs;
use crate::flags::{ReadArgs, Threads, parse_range};
use anyhow::{Result, bail};
use evalsmith_arena::{Entrant, Spec};
use evalsmith_data::{Label, LabelKind};
use evalsmith_engine::{Analysis, Game};
use evalsmith_models::Output;
use evalsmith_toolkit::games::Descriptor;
use evalsmith_toolkit::report::Subject;
use evalsmith_trainer::{Case, CaseFilter, Progress, Reporter, analyse_cases, collect_cases, measure};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The positions behind a report's chart by depth.
const DEPTH_SAMPLE: usize = 300;

/// Measure evaluations against exact scores or deep searches
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evalsmith accuracy reversi --model reversi.esm --model reversi-hand\n  \
    evalsmith accuracy reversi games.txt --empties 40-50 --oracle model=reversi-tables,depth=14")]
pub struct Args {
    #[command(flatten)]
    pub game: GameArgs,
    /// Scored positions, or games to sample positions from [default: a built-in set]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A model to judge; give several to compare them [default: the game's strongest]
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<String>,
    /// A player to judge, such as an outside engine that reports scores
    #[arg(long = "engine", value_name = "SPEC")]
    engines: Vec<Spec>,
    /// Judge searches of this depth in place of static values
    #[arg(long, value_name = "N", default_value_t = 0)]
    depth: u32,
    /// Take the reference from this player's searches [default: the file's scores, or else as for `label`]
    #[arg(long, value_name = "SPEC")]
    oracle: Option<Spec>,
    /// Judge only on positions with so many empty squares, such as 31-50
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    empties: Option<RangeInclusive<usize>>,
    /// Sample at most this many positions [default: 200000 scored ones, or 1000 to search]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Write a row for each position
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with charts of the error, and the worst positions
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Decides the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    read: ReadArgs,
}

/// One judged player's answers.
struct Judged<G: Game> {
    name: String,
    description: String,
    /// Whether the reference is a search with the same weights, which flatters them.
    by_own_search: bool,
    answers: Vec<Analysis<G::Move>>,
}

fn entrants<G: Descriptor>(game: &G, args: &Args, interrupt: &Arc<AtomicBool>) -> Result<Vec<Entrant<G>>> {
    let of_model = |model: &String| {
        let mut spec = Spec::default();
        spec.model = Some(model.clone());
        spec
    };
    let mut specs: Vec<Spec> = args.models.iter().map(of_model).chain(args.engines.iter().cloned()).collect();
    if specs.is_empty() {
        specs.push(Spec::default());
    }
    // Outside engines have no static value to give.
    specs
        .iter_mut()
        .filter(|spec| !spec.is_limited())
        .for_each(|spec| spec.depth = Some(args.depth.max(spec.command.is_some().into())));
    Ok(specs.iter().map(|spec| Entrant::new(game, spec, interrupt)).collect::<Result<_, _>>()?)
}

fn cases<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<Vec<Case<G>>> {
    let mut filter = CaseFilter::default();
    (filter.searched, filter.seed) = (args.oracle.is_some(), args.seed);
    filter.left = args.empties.clone().unwrap_or(filter.left);
    if let Some(most) = args.positions {
        (filter.most_scored, filter.most_searched) = (most as usize, most as usize);
    }
    let inputs = args.read.inputs(&args.inputs, game.accuracy_set(), console)?;
    if inputs.is_empty() {
        bail!("there is no built-in set for {}; give games, such as those of `selfplay`", game.variant());
    }
    Ok(collect_cases(game, &inputs, &args.read.options(), &filter, &|progress| console.progress(progress))?)
}

/// The mean error at each depth from 0, on a sample of the cases. An outside program is not asked.
fn errors_by_depth<G: Descriptor>(
    game: &G,
    cases: &[Case<G>],
    entrant: &Entrant<G>,
    asked: u32,
    report: Reporter,
) -> Result<Vec<(u32, f64)>> {
    let sample: Vec<Case<G>> = cases.iter().step_by(cases.len().div_ceil(DEPTH_SAMPLE)).cloned().collect();
    let error = |depth: u32| {
        let searching = entrant.at_depth(depth);
        Ok((
            depth,
            measure(game, &sample, &analyse_cases(&sample, &searching.description(), &|| searching.analyst(), report)?)
                .mae,
        ))
    };
    (0..=asked.max(G::DEPTHS.selfplay)).filter(|_| entrant.model_name().is_some()).map(error).collect()
}

pub fn run<G: Descriptor>(game: &G, args: &Args, console: &Console) -> Result<()> {
    let report = &|progress: Progress| console.progress(progress);
    args.threads.start_pool()?;
    args.csv.iter().chain(&args.report).try_for_each(|path| Output::check(path))?;
    let mut cases = cases(game, args, console)?;
    let interrupt = catch_interrupt()?;
    let entrants = entrants(game, args, &interrupt)?;
    let oracle = cases
        .iter()
        .any(|case| case.truth.is_none())
        .then(|| oracle(game, args.oracle.as_ref(), None, &interrupt))
        .transpose()?;
    if let Some(oracle) = &oracle {
        let answers = analyse_cases(&cases, &oracle.name(), &|| oracle.analyst(), report)?;
        for (case, answer) in cases.iter_mut().zip(answers) {
            case.chosen = answer.best;
            case.truth = Some(Label {
                kind: if answer.exact { LabelKind::Exact } else { LabelKind::Search },
                score: answer.score,
            });
        }
    }
    let exact = cases.iter().all(|case| case.truth.is_some_and(|truth| truth.kind == LabelKind::Exact));
    let reference = match &oracle {
        Some(oracle) => oracle.description(),
        None if args.inputs.is_empty() && exact => "the exact scores of the built-in set".to_string(),
        None if args.inputs.is_empty() => {
            "the deep searches of the built-in set, made with the shipped model or its forerunner".to_string()
        }
        None if exact => "the exact scores in the file".to_string(),
        None => "the scores in the file, which are estimates of whichever engine made them".to_string(),
    };
    let oracle_model = oracle.as_ref().and_then(Entrant::model_hash).filter(|_| !exact);
    let judge = |entrant: &Entrant<G>| {
        Ok(Judged {
            name: entrant.name(),
            description: entrant.description(),
            by_own_search: oracle_model.is_some() && entrant.model_hash() == oracle_model,
            answers: analyse_cases(&cases, &entrant.name(), &|| entrant.analyst(), report)?,
        })
    };
    let mut judged: Vec<Judged<G>> = entrants.iter().map(judge).collect::<Result<_>>()?;
    for index in 1..judged.len() {
        if judged[..index].iter().any(|earlier| earlier.name == judged[index].name) {
            judged[index].name += &format!(" #{}", index + 1);
        }
    }
    if let Some(path) = &args.csv {
        Output::save(path, &output::csv(game, &cases, &judged)?)?;
    }
    if let Some(path) = &args.report {
        let mut subjects = Vec::new();
        for (one, entrant) in judged.iter().zip(&entrants) {
            let by_depth = errors_by_depth(game, &cases, entrant, args.depth, report)?;
            subjects.push(Subject { name: &one.name, model: entrant.model_name(), answers: &one.answers, by_depth });
        }
        evalsmith_toolkit::report::accuracy(game, &cases, &subjects, &reference).save(path)?;
    }
    output::show(game, &cases, &judged, &reference, console)
}
