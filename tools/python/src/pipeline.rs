//! The long calls. Each takes the object that the package has gathered its arguments in, and gives its result as JSON.

use crate::archive::Source;
use crate::errors::{Result, move_time, nodes, within};
use crate::game::Game;
use crate::job::{self, json, thread_count};
use crate::model::Model;
use evalsmith_arena::{Entrant, Match, Spec};
use evalsmith_engine::{Error, Limits};
use evalsmith_toolkit::accuracy::{AccuracyPlan, judge, oracle};
use evalsmith_toolkit::inputs::{Openings, read_openings};
use evalsmith_toolkit::report;
use evalsmith_toolkit::training::RecipeChoice;
use evalsmith_trainer::{Files, Kind, Labelling, SelfPlay};
use pyo3::prelude::*;
use std::path::PathBuf;

/// What all of them take.
#[derive(FromPyObject)]
pub struct Run<'py> {
    pub game: Game,
    pub seed: u64,
    threads: Option<usize>,
    pub listener: Bound<'py, PyAny>,
}

impl Run<'_> {
    pub fn threads(&self) -> std::result::Result<usize, Error> {
        thread_count(self.threads)
    }
}

/// A spec, and perhaps a model for it whose path may hold any letters.
#[derive(FromPyObject)]
pub struct Player {
    spec: String,
    model: Option<String>,
    name: Option<String>,
}

impl Player {
    fn spec(&self) -> std::result::Result<Spec, Error> {
        let mut spec: Spec = self.spec.parse()?;
        spec.model = self.model.clone().or(spec.model);
        spec.name = spec.name.or(self.name.clone());
        Ok(spec)
    }
}

#[derive(FromPyObject)]
pub struct Recipe {
    recipe: Option<PathBuf>,
    kind: Option<String>,
    start: Option<PathBuf>,
    epochs: Option<u32>,
    settings: Vec<String>,
}

impl Recipe {
    pub fn choice(&self) -> std::result::Result<RecipeChoice, Error> {
        let kind = |name: &str| match name {
            "tables" => Ok(Kind::Tables),
            "net" => Ok(Kind::Net),
            _ => Err(Error::usage(format!(
                "kind is {name:?}; it must be \"tables\" or \"net\""
            ))),
        };
        Ok(RecipeChoice {
            recipe: self.recipe.clone(),
            kind: self.kind.as_deref().map(kind).transpose()?,
            from: self.start.clone(),
            epochs: self
                .epochs
                .map(|epochs| within("epochs", epochs, 1..=1_000_000))
                .transpose()?,
            set: self.settings.clone(),
        })
    }
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn train(
    py: Python<'_>,
    run: Run,
    source: Source,
    recipe: Recipe,
    out: PathBuf,
    page: Option<PathBuf>,
    resume: bool,
    memory: usize,
) -> Result<(Model, String)> {
    let Run { game, seed, .. } = run;
    job::run(py, run.threads()?, Some(&run.listener), |cancel, report| {
        let choice = recipe.choice()?;
        let mut training = choice.training(&game.0, &source.cancelled_by(cancel), out, report)?;
        training.seed = seed;
        training.resume = resume;
        training.memory_megabytes = memory;
        let files = Files::default()
            .reads(&training.inputs)
            .uses(choice.paths());
        files
            .writes([&training.out, &training.checkpoint()])
            .writes(&page)
            .check_for(&game.0)?;
        let trained = game.0.train(&training, report)?;
        if let Some(page) = &page {
            let benchmark = evalsmith_toolkit::accuracy::benchmark(&game.0, &trained.model)?;
            report::training(&game.0, &trained, &trained.model, benchmark.as_ref())?.save(page)?;
        }
        Ok((
            Model::of(trained.model.clone(), Some(game))?,
            json(&trained),
        ))
    })
}

#[derive(FromPyObject)]
pub struct AccuracyOptions {
    players: Vec<Player>,
    oracle: Option<Player>,
    depth: u32,
    nodes: Option<u64>,
    empties: Option<(usize, usize)>,
    positions: Option<usize>,
    csv: Option<PathBuf>,
    report: Option<PathBuf>,
}

#[pyfunction]
pub fn accuracy(
    py: Python<'_>,
    run: Run,
    source: Source,
    options: AccuracyOptions,
) -> Result<String> {
    let Run {
        game: Game(game),
        seed,
        ..
    } = run;
    job::run(py, run.threads()?, Some(&run.listener), |cancel, report| {
        let source = source.cancelled_by(cancel);
        let plan = AccuracyPlan {
            inputs: source.inputs(Vec::new(), report)?,
            read: source.options(),
            players: options
                .players
                .iter()
                .map(Player::spec)
                .collect::<std::result::Result<_, _>>()?,
            depth: options.depth,
            nodes: nodes(options.nodes)?,
            oracle: options.oracle.as_ref().map(Player::spec).transpose()?,
            empties: options
                .empties
                .map(|(one, other)| one.min(other)..=one.max(other)),
            positions: options
                .positions
                .map(|most| within("positions", most, 1..=usize::MAX))
                .transpose()?,
            by_depth: options.report.is_some(),
            seed,
            cancel: cancel.clone(),
        };
        plan.files()
            .writes(options.csv.iter().chain(&options.report))
            .check_for(&game)?;
        let judgement = judge(&game, &plan, report)?;
        options
            .csv
            .iter()
            .try_for_each(|path| judgement.save_csv(path))?;
        options
            .report
            .iter()
            .try_for_each(|path| report::accuracy(&judgement).save(path))?;
        Ok(json(&judgement.figures()))
    })
}

#[derive(FromPyObject)]
pub struct MatchOptions {
    players: [Player; 2],
    games: u32,
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<f64>,
    openings: Option<PathBuf>,
    sprt: Option<(f64, f64)>,
    out: Option<PathBuf>,
    report: Option<PathBuf>,
    resume: bool,
}

#[pyfunction]
pub fn play_match(py: Python<'_>, run: Run, options: MatchOptions) -> Result<String> {
    let (
        Run {
            game: Game(game),
            seed,
            ..
        },
        threads,
    ) = (&run, run.threads()?);
    job::run(py, 1, Some(&run.listener), |cancel, report| {
        let mut limits = Limits::default();
        limits.depth = options.depth;
        limits.nodes = nodes(options.nodes)?;
        limits.move_time = move_time(options.time)?;
        let [first, second] = options.players.each_ref().map(Player::spec);
        let specs = [first?.or_limits(&limits), second?.or_limits(&limits)];
        let openings = Openings::named(options.openings.as_deref());
        let files = Files::default()
            .uses(specs.iter().flat_map(Spec::paths))
            .reads_paths(openings.path());
        options
            .out
            .iter()
            .fold(files.writes(&options.report), |files, out| {
                files.writes_journal(out)
            })
            .check()?;
        let mut plan = Match::new(
            within("games", options.games, 1..=u32::MAX)?
                .div_ceil(2)
                .into(),
        );
        plan.openings = openings.read(game, None, report)?;
        let [first, second] = specs.map(|spec| Entrant::new(game, &spec, cancel.flag()));
        let entrants = [&first?, &second?];
        plan.sprt = options
            .sprt
            .map(|(low, high)| format!("{low},{high}").parse())
            .transpose()?;
        plan.out = options.out.clone();
        plan.resume = options.resume;
        plan.threads = threads / entrants[0].threads().max(entrants[1].threads());
        plan.seed = *seed;
        let result = game.play_match(entrants, &plan, report)?;
        options.report.iter().try_for_each(|path| {
            report::contest(game, &result, options.out.as_deref()).save(path)
        })?;
        Ok(json(&result))
    })
}

#[derive(FromPyObject)]
pub struct SelfPlayOptions {
    model: Option<PathBuf>,
    games: u64,
    out: PathBuf,
    depth: Option<u32>,
    nodes: Option<u64>,
    exact: Option<u32>,
    until: Option<usize>,
    openings: Option<PathBuf>,
    resume: bool,
}

#[pyfunction]
pub fn selfplay(py: Python<'_>, run: Run, options: SelfPlayOptions) -> Result<u64> {
    let Run {
        game: Game(game),
        seed,
        ..
    } = run;
    job::run(py, run.threads()?, Some(&run.listener), |cancel, report| {
        Files::default()
            .reads_paths(&options.openings)
            .uses(&options.model)
            .writes_journal(&options.out)
            .check_for(&game)?;
        let mut plan = SelfPlay::new(within("games", options.games, 1..=u64::MAX)?, options.out);
        plan.depth = game.selfplay_depth(options.depth, options.nodes);
        plan.nodes = nodes(options.nodes)?;
        plan.exact_within = options.exact.unwrap_or(plan.exact_within);
        plan.until = options.until;
        plan.openings = read_openings(&game, options.openings.as_deref(), None, report)?;
        plan.seed = seed;
        plan.resume = options.resume;
        plan.cancel = cancel.clone();
        game.selfplay(&game.model(options.model.as_deref())?, &plan, report)
    })
}

#[derive(FromPyObject)]
pub struct LabelOptions {
    out: PathBuf,
    oracle: Option<Player>,
    depth: Option<u32>,
    nodes: Option<u64>,
    empties: Option<(usize, usize)>,
    share: f64,
    resume: bool,
}

#[pyfunction]
pub fn label(
    py: Python<'_>,
    run: Run,
    source: Source,
    options: LabelOptions,
) -> Result<(u64, u64)> {
    let Run {
        game: Game(game),
        seed,
        ..
    } = run;
    job::run(py, run.threads()?, Some(&run.listener), |cancel, report| {
        let spec = options.oracle.as_ref().map(Player::spec).transpose()?;
        let source = source.cancelled_by(cancel);
        let inputs = source.inputs(Vec::new(), report)?;
        let files = Files::default()
            .reads(&inputs)
            .uses(spec.iter().flat_map(Spec::paths));
        files.rewrites_journal(&options.out).check_for(&game)?;
        let oracle = oracle(
            &game,
            spec.as_ref(),
            options.depth,
            nodes(options.nodes)?,
            cancel,
            report,
        )?;
        let mut plan = Labelling::new(inputs, options.out, oracle.identity());
        plan.older_oracle = Some(oracle.older_identity());
        plan.read = source.options();
        plan.left = options
            .empties
            .map_or(plan.left, |(one, other)| one.min(other)..=one.max(other));
        plan.share = within("share", options.share, 0.0..=1.0)?;
        plan.seed = seed;
        plan.resume = options.resume;
        game.label(&plan, &oracle, report)
    })
}
