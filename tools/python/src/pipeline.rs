//! The long calls. A job takes its settings by name, and gives its result as JSON.

use crate::archive::Source;
use crate::errors::{Result, nodes, within};
use crate::game::Game;
use crate::job::{Run, json};
use crate::model::Model;
use evalsmith_arena::{
    Amount, BookBuilding, Job, Labelling, Match, Outcome, Plan, Request, SelfPlay, Span, Spec,
    Sweep, Train, Value, settings_from,
};
use evalsmith_engine::Error;
use evalsmith_toolkit::accuracy::{AccuracyPlan, judge};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::plans::compare_with_shipped;
use evalsmith_toolkit::report;
use evalsmith_toolkit::training::Advice;
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;

/// The names of a job's settings.
#[pyfunction]
pub fn setting_names(job: &str) -> Vec<String> {
    match job {
        "selfplay" => evalsmith_arena::setting_names::<SelfPlay>(),
        "label" => evalsmith_arena::setting_names::<Labelling>(),
        "train" => evalsmith_arena::setting_names::<Train>(),
        "sweep" => evalsmith_arena::setting_names::<Sweep>(),
        "match" => evalsmith_arena::setting_names::<Match>(),
        "book" => evalsmith_arena::setting_names::<BookBuilding>(),
        _ => Vec::new(),
    }
}

/// The spec of a model, whose path and name may hold any letters.
#[pyfunction]
pub fn model_spec(model: String, name: Option<String>) -> String {
    let mut spec = Spec::default();
    spec.model = Some(model);
    spec.name = name;
    spec.to_string()
}

/// Does a self-play, a labelling, a match or a book. `page` is a match's report.
#[pyfunction]
pub fn run_job(
    py: Python<'_>,
    run: Run,
    kind: &str,
    settings: Vec<Value>,
    page: Option<PathBuf>,
) -> Result<String> {
    let job = Job::new(kind, &settings)?;
    let players = match &job {
        Job::Match(contest) => &contest.engines[..],
        _ => &[],
    };
    let game = run.game(&job.models(), players)?;
    run.work(py, |context| {
        if let Job::Match(contest) = &job {
            let _claim = context.claim_beside(
                &game,
                contest.contest.files(&contest.engines),
                page.as_deref(),
            )?;
            let result = evalsmith_arena::play_match(&game, contest, context)?;
            if let Some(page) = &page {
                let rerun = report::Rerun::of_match(report::Referee::Game(&game), contest)
                    .in_shard(context.shard);
                report::contest(&result, &rerun).save(page)?;
            }
            return Ok(json(&result));
        }
        Ok(match job.run(&game, context)? {
            Outcome::Games(games) => json(&json!({ "games": games })),
            Outcome::Labelled(labelled) => json(&labelled),
            Outcome::Trained(trained) => json(&trained),
            Outcome::Played(result) => json(&result),
            Outcome::Calibrated(factor) => json(&json!({ "factor": factor })),
            Outcome::Book(positions) => json(&json!({ "positions": positions })),
        })
    })
}

#[pyfunction]
pub fn train(
    py: Python<'_>,
    run: Run,
    settings: Vec<Value>,
    page: Option<PathBuf>,
    is_kept: bool,
) -> Result<(Model, String)> {
    let settings: Train = settings_from(&settings)?;
    let game = run.game(settings.fit.recipe.from.as_slice(), &[])?;
    run.work(py, |context| {
        let (trained, _claim) = evalsmith_arena::train(&game, &settings, page.as_deref(), context)?;
        let mut advice = Advice::of(&game, &settings, &trained);
        // A command cannot name the files of a scratch folder.
        if let Some(advice) = advice
            .as_mut()
            .filter(|_| !is_kept || trained.parent.is_some())
        {
            advice.sweep = None;
        }
        if let Some(page) = &page {
            let benchmark = evalsmith_toolkit::accuracy::benchmark(
                &game,
                &trained.model,
                trained.parent.as_ref(),
            )?;
            let saved = settings.fit.out.as_deref().filter(|_| is_kept);
            report::training(
                &game,
                &trained,
                &trained.model,
                saved,
                benchmark.as_ref(),
                advice.as_ref(),
            )?
            .save(page)?;
        }
        let mut result = json!(trained);
        result["advice"] = json!(advice);
        Ok((
            Model::of(trained.model.clone(), Some(Game(game)))?,
            json(&result),
        ))
    })
}

#[pyfunction]
pub fn sweep(
    py: Python<'_>,
    run: Run,
    settings: Vec<Value>,
    page: Option<PathBuf>,
) -> Result<String> {
    let settings: Sweep = settings_from(&settings)?;
    let game = run.game(settings.recipe.from.as_slice(), &[])?;
    run.work(py, |context| {
        let request = settings.request(&game)?;
        let files = evalsmith_toolkit::sweep::files(&game, &settings)?;
        let _claim = context.claim_beside(&game, files, page.as_deref())?;
        evalsmith_arena::Run::open(&game, &request, context)?.finish()?;
        let result = evalsmith_toolkit::sweep::conclude(&game, &settings, context)?;
        if let Some(page) = &page {
            report::sweep(&result).save(page)?;
        }
        Ok(json(&result))
    })
}

#[pyfunction]
pub fn run_plan(
    py: Python<'_>,
    run: Run,
    plan: PathBuf,
    folder: Option<PathBuf>,
    scale: Option<f64>,
    hours: Option<f64>,
) -> Result<String> {
    let plan = Plan::open(plan)?;
    let game = AnyGame::named(&plan.game)?;
    let request = Request::new(plan, folder, Amount::of(scale, hours)?);
    run.work(py, |context| {
        let result = evalsmith_arena::Run::open(&game, &request, context)?.finish()?;
        let comparison = compare_with_shipped(&game, &request.plan, &result, context)?;
        Ok(json(&json!({
            "model": result.model.as_ref().map(|model| model.to_string_lossy()),
            "book": result.book.as_ref().map(|book| book.to_string_lossy()),
            "steps": result.steps,
            "scale": result.scale,
            "core_hours": result.core_hours,
            "comparison": comparison,
        })))
    })
}

#[derive(FromPyObject)]
pub struct AccuracyOptions {
    players: Vec<String>,
    oracle: Option<String>,
    depth: u32,
    nodes: Option<u64>,
    empties: Option<(usize, usize)>,
    positions: Option<usize>,
    csv: Option<PathBuf>,
    report: Option<PathBuf>,
    seed: u64,
    file_scores: bool,
}

#[pyfunction]
pub fn accuracy(
    py: Python<'_>,
    run: Run,
    source: Source,
    options: AccuracyOptions,
) -> Result<String> {
    let players: Vec<Spec> = options
        .players
        .iter()
        .map(|text| text.parse())
        .collect::<std::result::Result<_, Error>>()?;
    let oracle: Option<Spec> = options
        .oracle
        .as_ref()
        .map(|text| text.parse())
        .transpose()?;
    let models: Vec<PathBuf> = players
        .iter()
        .chain(&oracle)
        .filter_map(|spec| Some(spec.model.as_ref()?.into()))
        .collect();
    let game = run.game(&models, &players)?;
    run.work(py, |context| {
        let reading = source.reading();
        let plan = AccuracyPlan {
            inputs: reading.inputs(&source.paths, context)?,
            read: reading.options(),
            players,
            depth: options.depth,
            nodes: nodes(options.nodes)?,
            oracle,
            empties: options
                .empties
                .map(|(one, other)| Span::between(one, other).0),
            positions: options
                .positions
                .map(|most| within("positions", most, 1..=usize::MAX))
                .transpose()?,
            by_depth: options.report.is_some(),
            seed: options.seed,
            file_scores: options.file_scores,
            cancel: context.cancel.clone(),
        };
        let _claim = context.claim_for(
            &game,
            plan.files()
                .writes(options.csv.iter().chain(&options.report)),
        )?;
        let judgement = judge(&game, &plan, context.report)?;
        if let Some(path) = &options.csv {
            judgement.save_csv(path)?;
        }
        if let Some(path) = &options.report {
            report::accuracy(&judgement).save(path)?;
        }
        Ok(json(&judgement.figures()))
    })
}
