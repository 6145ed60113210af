//! Collects the positions, finds their reference scores, and asks each player.

use super::{moves, oracle};
use crate::games::{AnyGame, AnyMove};
use evalsmith_arena::{Entrant, Protocol, Spec};
use evalsmith_data::{Archived, Input, Label, LabelKind, ReadOptions};
use evalsmith_engine::{Analysis, CancelToken, Error, Game, Limits};
use evalsmith_trainer::{
    Case, CaseFilter, Files, Progress, Reporter, analyse_cases, collect_cases, measure,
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
    /// Its model, if it is one of ours.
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
        entrant
            .warnings()
            .iter()
            .for_each(|warning| report(Progress::Warning(warning)));
        Ok(entrant)
    };
    plan.players
        .iter()
        .cloned()
        .chain(plan.players.is_empty().then(Spec::default))
        .map(enter)
        .collect()
}

fn cases(
    game: &AnyGame,
    plan: &AccuracyPlan,
    with_moves: bool,
    report: Reporter,
) -> Result<Vec<Case<AnyGame>>, Error> {
    let mut filter = CaseFilter::default();
    filter.searched = plan.oracle.is_some();
    filter.seed = plan.seed;
    filter.left = plan.empties.clone().unwrap_or(filter.left);
    filter.with_moves = with_moves;
    let most = plan.positions.or(with_moves.then_some(MOVE_SAMPLE));
    filter.most_scored = most.unwrap_or(filter.most_scored);
    filter.most_searched = most.unwrap_or(filter.most_searched);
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
    inputs
        .iter_mut()
        .for_each(|input| input.cancel = plan.cancel.clone());
    // That the built-in set leaves positions out is news only to someone who asked for them.
    let is_plain = plan.inputs.is_empty() && plan.empties.is_none();
    collect_cases(game, &inputs, &plan.read, &filter, &|progress| {
        if !(is_plain && matches!(progress, Progress::Warning(_))) {
            report(progress);
        }
    })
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
    let mut cases = cases(game, plan, has_bot, report)?;
    let needs_oracle = cases.iter().any(|case| case.truth.is_none());
    let searcher = (needs_oracle || has_bot)
        .then(|| oracle(game, plan.oracle.as_ref(), None, None, &plan.cancel, report))
        .transpose()?;
    // An oracle that cannot serve is noticed before the players' long searches.
    searcher.as_ref().map(Entrant::analyst).transpose()?;
    let oracle = searcher.as_ref().filter(|_| needs_oracle);
    if let Some(oracle) = &oracle {
        let answers = analyse_cases(&cases, &oracle.name(), &|| oracle.analyst(), report)?;
        for (case, answer) in cases.iter_mut().zip(answers) {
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
    }
    let exact = cases.iter().all(|case| {
        case.truth
            .is_some_and(|truth| truth.kind == LabelKind::Exact)
    });
    let mut reference = match &oracle {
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
    for entrant in &entrants {
        let mut name = entrant.name();
        if judged.iter().any(|earlier| earlier.name == name) {
            name += &format!(" #{}", judged.len() + 1);
        }
        let model = entrant.model_name().map(str::to_string);
        let deepest = plan.depth.max(game.about().depths.selfplay);
        judged.push(Judged {
            answers: match entrant.reports_scores() {
                true => analyse_cases(&cases, &name, &|| entrant.analyst(), report)?,
                false => moves::ask(game, &cases, entrant, report)?,
            },
            by_depth: match model {
                Some(_) if plan.by_depth => {
                    errors_by_depth(game, &cases, entrant, deepest, report)?
                }
                _ => Vec::new(),
            },
            name,
            description: entrant.description(),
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
