//! The improvement loop: play, label, fit and match, round after round.
//! Every step leaves a file, and a step whose file is there is not done again.

use crate::{Entrant, Match, MatchResult, Playable, Spec, play_match};
use evalsmith_data::{Archived, Input, read_text};
use evalsmith_engine::{Error, mix};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::{Labelling, Progress, Recipe, Reporter, SelfPlay, Training, label, selfplay, train};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

/// A fit reads the games of so many rounds. Older ones were scored by weaker models.
const WINDOW: u32 = 4;
/// The share of a round's positions that get a deeper search.
const RELABELLED: f64 = 0.02;
/// How much deeper that is, and how much earlier it is exact.
const DEEPER: u32 = 4;
/// With so many plies left, self-play and matches are exact.
const EXACT: u32 = 12;

/// What to improve, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Improvement {
    /// Holds all the work, and the best model so far as `best.esm`.
    pub folder: PathBuf,
    /// The rounds to reach, counting those already in the folder.
    pub rounds: u32,
    /// What each round fits. Its inputs are trained on along with the games.
    pub recipe: Recipe,
    /// The first model to beat; if `None`, one that knows nothing.
    pub from: Option<Model>,
    /// Self-play games a round.
    pub games: u64,
    /// The depth of self-play and matches.
    pub depth: u32,
    /// Pairs of games in each match.
    pub pairs: u64,
    /// Games of a match at a time.
    pub threads: usize,
    /// Decides the games and the fits.
    pub seed: u64,
}

impl Improvement {
    /// A run from nothing, with the default settings.
    pub fn new(folder: PathBuf, rounds: u32, recipe: Recipe) -> Improvement {
        Improvement { folder, rounds, recipe, from: None, games: 20_000, depth: 4, pairs: 200, threads: 1, seed: 1 }
    }

    fn file(&self, round: u32, name: &str) -> PathBuf {
        self.folder.join(format!("round-{round}")).join(name)
    }
}

/// How one round went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// The new model against the best before it.
    pub result: MatchResult,
    /// Whether it won, and so became the best.
    pub kept: bool,
}

/// Runs the rounds that the folder does not hold yet, and returns them all.
pub fn improve<G: Playable + Archived>(game: &G, plan: &Improvement, report: Reporter) -> Result<Vec<Round>, Error> {
    let mut best = begin(game, plan)?;
    let mut rounds = Vec::new();
    for number in 1..=plan.rounds {
        let candidate = make_candidate(game, plan, number, &best, report)?;
        let mut contest = Match::new(plan.pairs);
        (contest.out, contest.resume) = (Some(plan.file(number, "match.txt")), true);
        (contest.threads, contest.seed) = (plan.threads, mix(plan.seed, number.into()));
        let players = [entrant(game, &candidate, plan.depth, EXACT)?, entrant(game, &best, plan.depth, EXACT)?];
        let result = play_match(game, [&players[0], &players[1]], &contest, &|progress| quietly(progress, report))?;
        let kept = result.score > 0.5;
        let verdict = if kept { "kept" } else { "dropped" };
        report(Progress::Note(&format!("round {number}: {:+.0} Elo against the best so far; {verdict}", result.elo)));
        if kept {
            best = candidate;
        }
        // Going over finished rounds again must not put an older model in the best one's place.
        if !plan.file(number + 1, "model.esm").exists() {
            copy(&best, &plan.folder.join("best.esm"))?;
        }
        rounds.push(Round { number, result, kept });
    }
    Ok(rounds)
}

/// Passes on the bars and warnings of a step, and not its chatter.
fn quietly(progress: Progress, report: Reporter) {
    if !matches!(progress, Progress::Note(_) | Progress::Epoch(_)) {
        report(progress);
    }
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    Output::save(to, &fs::read(from).map_err(|error| Error::at(from.display(), error))?)
}

fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|error| Output::failure(path, &error))
}

/// Checks that the folder belongs to this run, and returns the path of the first model to beat.
fn begin<G: Playable>(game: &G, plan: &Improvement) -> Result<PathBuf, Error> {
    let start = match &plan.from {
        Some(model) => model.evaluator(game).and_then(|_| Model::encode(&model.provenance, &model.weights))?,
        None => plan.recipe.blank_model(game)?,
    };
    let from = plan.from.as_ref().map_or("nothing", |model| &model.sha256);
    let Improvement { games, depth, pairs, seed, .. } = plan;
    let settings = format!(
        "# evalsmith improve 1\nfrom = \"{from}\"\ngames = {games}\ndepth = {depth}\npairs = {pairs}\nseed = {seed}\n{}",
        plan.recipe.to_toml()
    );
    make_folder(&plan.folder)?;
    let path = plan.folder.join("settings.toml");
    let earlier = if path.exists() { read_text(&path)? } else { String::new() };
    if let Some((was, is)) = earlier.lines().zip(settings.lines()).find(|(was, is)| was != is) {
        return Err(Error::at(path.display(), format!("the folder was begun with {was}, and this run has {is}")));
    }
    Output::save(&path, settings.as_bytes())?;
    let path = plan.folder.join("start.esm");
    Output::save(&path, &start).map(|()| path)
}

fn entrant<G: Playable>(game: &G, model: &Path, depth: u32, exact: u32) -> Result<Entrant<G>, Error> {
    let model = model.to_str().ok_or_else(|| Error::at(model.display(), "the path is not valid Unicode"))?.to_string();
    Entrant::new(
        game,
        &Spec { model: Some(model), depth: Some(depth), exact: Some(exact), ..Spec::default() },
        &Default::default(),
    )
}

/// Plays, labels and fits, and returns the path of the new model.
fn make_candidate<G: Playable + Archived>(
    game: &G,
    plan: &Improvement,
    round: u32,
    best: &Path,
    report: Reporter,
) -> Result<PathBuf, Error> {
    let report = &|progress: Progress| quietly(progress, report);
    let [games, labels, candidate] = ["games.txt.gz", "labels.txt.gz", "model.esm"].map(|name| plan.file(round, name));
    if candidate.exists() {
        return Ok(candidate);
    }
    make_folder(&plan.file(round, ""))?;
    let (model, seed) = (Model::open(best)?, mix(plan.seed, round.into()));
    if !games.exists() {
        let mut run = SelfPlay::new(plan.games, games.clone());
        (run.depth, run.exact_within, run.seed, run.resume) = (plan.depth, EXACT, seed, true);
        selfplay(game, &model, &run, report)?;
    }
    if !labels.exists() {
        let oracle = entrant(game, best, plan.depth + DEEPER, EXACT + DEEPER)?;
        let mut run = Labelling::new(vec![Input::new(games)], labels, oracle.identity());
        (run.share, run.seed, run.resume) = (RELABELLED, seed, true);
        label(game, &run, &|| oracle.analyst(), report)?;
    }
    let recent = round.saturating_sub(WINDOW) + 1..=round;
    let own = recent.flat_map(|round| ["games.txt.gz", "labels.txt.gz"].map(|name| Input::new(plan.file(round, name))));
    let mut training = Training::new(plan.recipe.clone(), own.chain(plan.recipe.inputs()).collect(), candidate.clone());
    let fitted = !model.provenance.recipe.is_empty();
    if !fitted {
        // The scores of a blank or hand-set model are not on the game's scale.
        training.recipe.ignore_search_scores();
    }
    (training.from, training.seed, training.resume) =
        (Some(model).filter(|model| fitted && plan.recipe.continues(&model.weights)), seed, true);
    train(game, &training, report).map(|_| candidate)
}
