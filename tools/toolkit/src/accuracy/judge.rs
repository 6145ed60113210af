//! Collects the positions, finds their reference scores, and asks each player.

use super::{audit, moves};
use crate::games::{AnyGame, AnyMove};
use evalsmith_arena::{Entrant, OracleChoice, Playable, Protocol, Spec, labels};
use evalsmith_data::{Archived, Input, Label, LabelKind, ReadOptions};
use evalsmith_engine::{Analysis, CancelToken, Error, Game, Limits};
use evalsmith_trainer::{
    Candidates, Case, CaseFilter, Context, Files, Progress, Reporter, analyse_cases, measure,
};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

/// The positions behind the errors by depth.
const DEPTH_SAMPLE: usize = 300;
/// The positions that a player with no scores is asked about. A bot takes a second for each.
const MOVE_SAMPLE: usize = 200;

/// What to judge, and on what.
#[derive(Clone, Debug, Default)]
pub struct AccuracyPlan {
    /// Scored positions or games. With none, the game's built-in set.
    pub inputs: Vec<Input>,
    pub read: ReadOptions,
    /// With none, the game's strongest model.
    pub players: Vec<Spec>,
    /// The depth of a player that has no limit of its own.
    pub depth: u32,
    /// Its nodes a move.
    pub nodes: Option<u64>,
    /// Whose searches are the reference, whatever the inputs hold.
    pub oracle: Option<Spec>,
    /// Whether the inputs' estimates are the reference without being checked.
    pub file_scores: bool,
    pub empties: Option<RangeInclusive<usize>>,
    /// The most positions to judge on.
    pub positions: Option<usize>,
    /// Whether to measure our own models at each depth too, on a sample.
    pub by_depth: bool,
    pub seed: u64,
    pub cancel: CancelToken,
}

impl AccuracyPlan {
    /// The files that it reads.
    pub fn files(&self) -> Files {
        Files::default().reads(&self.inputs).uses(
            self.players
                .iter()
                .chain(&self.oracle)
                .flat_map(Spec::paths),
        )
    }
}

/// One player's answers.
pub struct Judged {
    pub name: String,
    pub description: String,
    /// The player as it was given, without the limits of this run.
    pub spec: Spec,
    /// Its model's file or shipped name, if it is one of ours.
    pub model: Option<String>,
    /// Whether the reference is a search with the same weights, which flatters them.
    pub by_own_search: bool,
    pub answers: Vec<Analysis<AnyMove>>,
    /// The mean absolute error by depth of search, if that was asked for.
    pub by_depth: Vec<(u32, f64)>,
}

/// The positions, and what each player made of them.
pub struct Judgement {
    pub game: AnyGame,
    pub cases: Vec<Case<AnyGame>>,
    /// Where the true scores come from, in words.
    pub reference: String,
    pub judged: Vec<Judged>,
    pub warnings: Vec<String>,
}

fn entrants(
    game: &AnyGame,
    plan: &AccuracyPlan,
    report: Reporter,
) -> Result<Vec<Entrant<AnyGame>>, Error> {
    let enter = |mut spec: Spec| {
        // A program that reports no scores is a bot with limits of its own.
        let is_bot = spec
            .command
            .as_ref()
            .is_some_and(|command| !matches!(command.0, Protocol::Nboard | Protocol::Egaroucid));
        if is_bot && plan.depth == 0 && plan.nodes.is_none() {
            spec = spec.or_limits(&Limits::default());
        } else if !spec.is_limited() {
            // Outside engines have no static value to give.
            let depth = plan.depth.max(spec.command.is_some().into());
            spec.depth = Some(depth).filter(|_| plan.depth > 0 || plan.nodes.is_none());
            spec.nodes = plan.nodes;
        }
        let entrant = Entrant::new(game, &spec, plan.cancel.flag())?;
        for warning in entrant.warnings() {
            report(Progress::Warning(&warning));
        }
        Ok(entrant)
    };
    plan.players
        .iter()
        .cloned()
        .chain(plan.players.is_empty().then(Spec::default))
        .map(enter)
        .collect()
}

/// The positions to judge on, and whether estimates in the inputs were set aside.
fn cases(
    game: &AnyGame,
    plan: &AccuracyPlan,
    with_moves: bool,
    report: Reporter,
) -> Result<(Vec<Case<AnyGame>>, bool), Error> {
    let usual = CaseFilter::default();
    let limit = plan.positions.or(with_moves.then_some(MOVE_SAMPLE));
    let filter = CaseFilter {
        left: plan.empties.clone().unwrap_or(usual.left),
        most_scored: limit.unwrap_or(usual.most_scored),
        most_searched: limit.unwrap_or(usual.most_searched),
        searched: plan.oracle.is_some(),
        with_moves,
        seed: plan.seed,
    };
    let mut inputs = if plan.inputs.is_empty() {
        Vec::from_iter(game.accuracy_set())
    } else {
        plan.inputs.clone()
    };
    if inputs.is_empty() {
        let variant = game.variant();
        return Err(Error::new(format!(
            "there is no built-in set for {variant}; give games, such as those of `selfplay`"
        )));
    }
    for input in &mut inputs {
        input.cancel = plan.cancel.clone();
    }
    // That the built-in set leaves positions out is news only to someone who asked for them.
    let is_plain = plan.inputs.is_empty() && plan.empties.is_none();
    let report = &|progress: Progress| {
        if !(is_plain && matches!(progress, Progress::Warning(_))) {
            report(progress);
        }
    };
    let is_trusted = plan.inputs.is_empty() || plan.file_scores;
    let audited = if is_trusted {
        0
    } else {
        audit::sample_size(game)
    };
    let candidates = Candidates::collect(game, &inputs, &plan.read, &filter, audited, report)?;
    if audit::can_trust(game, &candidates.estimates(), &plan.cancel, report)? {
        return Ok((candidates.scored(report)?, false));
    }
    report(Progress::Note(
        "the file's estimates are less accurate than the default oracle, which takes their place; --file-scores keeps them",
    ));
    Ok((candidates.without_estimates(report)?, true))
}

/// Gives the oracle's score and move to each case that has no score.
fn ask_oracle(
    cases: &mut [Case<AnyGame>],
    oracle: &Entrant<AnyGame>,
    report: Reporter,
) -> Result<(), Error> {
    let is_open = |case: &Case<AnyGame>| case.truth.is_none();
    let open: Vec<_> = cases.iter().filter(|case| is_open(case)).cloned().collect();
    let answers = analyse_cases(&open, &oracle.name(), &|| oracle.analyst(), report)?;
    for (case, answer) in cases.iter_mut().filter(|case| is_open(case)).zip(answers) {
        let kind = if answer.exact {
            LabelKind::Exact
        } else {
            LabelKind::Search
        };
        case.chosen = answer.best;
        case.truth = Some(Label {
            kind,
            score: answer.score,
        });
    }
    Ok(())
}

/// The mean error at each depth from 0, on a sample of the cases.
fn errors_by_depth(
    game: &AnyGame,
    cases: &[Case<AnyGame>],
    entrant: &Entrant<AnyGame>,
    deepest: u32,
    report: Reporter,
) -> Result<Vec<(u32, f64)>, Error> {
    let sample: Vec<_> = cases
        .iter()
        .step_by(cases.len().div_ceil(DEPTH_SAMPLE))
        .cloned()
        .collect();
    let error = |depth: u32| {
        let searching = entrant.at_depth(depth);
        let answers = analyse_cases(
            &sample,
            &searching.description(),
            &|| searching.analyst(),
            report,
        )?;
        Ok((depth, measure(game, &sample, &answers).mae))
    };
    (0..=deepest).map(error).collect()
}

/// Judges the players of `plan`, on the threads of the current pool.
pub fn judge(game: &AnyGame, plan: &AccuracyPlan, report: Reporter) -> Result<Judgement, Error> {
    let warnings = Mutex::new(Vec::new());
    let report = &|progress: Progress| {
        if let Progress::Warning(warning) = progress {
            warnings
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(warning.to_string());
        }
        report(progress);
    };
    let entrants = entrants(game, plan, report)?;
    let has_bot = entrants.iter().any(|entrant| !entrant.reports_scores());
    let (mut cases, has_set_aside) = cases(game, plan, has_bot, report)?;
    let needs_oracle = cases.iter().any(|case| case.truth.is_none());
    let context = Context {
        cancel: plan.cancel.clone(),
        ..Context::new(report)
    };
    let searcher = (needs_oracle || has_bot)
        .then(|| OracleChoice::of(plan.oracle.clone()).open(game, &context))
        .transpose()?;
    // An oracle that cannot serve is noticed before the players' long searches.
    searcher.as_ref().map(Entrant::analyst).transpose()?;
    let oracle = searcher.as_ref().filter(|_| needs_oracle);
    if let Some(oracle) = &oracle {
        ask_oracle(&mut cases, oracle, report)?;
    }
    let labels = labels(&Vec::from_iter(&entrants));
    let exact = cases.iter().all(|case| {
        case.truth
            .is_some_and(|truth| truth.kind == LabelKind::Exact)
    });
    let mut reference = match &oracle {
        Some(oracle) if has_set_aside => format!("{}, in place of the file's less accurate estimates", oracle.description()),
        Some(oracle) => oracle.description(),
        None if plan.inputs.is_empty() && exact => "the exact scores of the built-in set".to_string(),
        None if plan.inputs.is_empty() => {
            "the built-in set: exact scores late in the game, and elsewhere deep searches by the shipped model or its forerunner".to_string()
        }
        None if exact => "the exact scores in the file".to_string(),
        None => "the scores in the file, which are estimates of whichever engine made them".to_string(),
    };
    let oracle_model = oracle.and_then(Entrant::model_hash).filter(|_| !exact);
    let mut judged: Vec<Judged> = Vec::new();
    for (index, (entrant, label)) in entrants.iter().zip(labels).enumerate() {
        let name = label.name;
        let model = entrant.model_name().map(str::to_string);
        let mut spec = plan.players.get(index).cloned().unwrap_or_default();
        if spec.level.is_none() {
            spec.model = model.clone();
        }
        let deepest = plan.depth.max(game.facts().depths.selfplay);
        let answers = if entrant.reports_scores() {
            analyse_cases(&cases, &name, &|| entrant.analyst(), report)?
        } else {
            moves::ask(game, &cases, entrant, report)?
        };
        let by_depth = if plan.by_depth && model.is_some() {
            errors_by_depth(game, &cases, entrant, deepest, report)?
        } else {
            Vec::new()
        };
        judged.push(Judged {
            answers,
            by_depth,
            name,
            description: label.description,
            spec,
            model,
            by_own_search: oracle_model.is_some() && entrant.model_hash() == oracle_model,
        });
    }
    if let Some(searcher) = searcher.as_ref().filter(|_| has_bot) {
        moves::score(game, &mut cases, &judged, searcher, report)?;
        reference += &format!("; for what moves lose, {}", searcher.description());
    }
    let warnings = warnings
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    Ok(Judgement {
        game: *game,
        cases,
        reference,
        judged,
        warnings,
    })
}
