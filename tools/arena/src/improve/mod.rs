//! The improvement loop: play, label, fit and match, round after round.
//! Every step leaves a file, and a step whose file is there is not done again.

mod settings;
mod step;

pub use step::Step;

use crate::{Entrant, Match, MatchResult, Playable, Spec, play_match};
use evalsmith_data::{Archived, Input};
use evalsmith_engine::{CancelToken, Error, mix};
use evalsmith_models::{Model, Output};
use evalsmith_trainer::{
    Labelling, Progress, Recipe, Reporter, SelfPlay, Shard, Training, label, merge, selfplay, train,
};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

/// The usual [`Improvement::window`].
const WINDOW: u32 = 4;
/// The share of a round's positions that get a deeper search.
const RELABELLED: f64 = 0.02;
/// How much earlier that is exact.
const EARLIER: u32 = 4;
/// With so many plies left, self-play and matches are exact.
const EXACT: u32 = 12;

/// What to improve, and how.
#[derive(Clone, Debug)]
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
    /// How many plies deeper the searches are that label a share of the positions again.
    pub deeper: u32,
    /// A fit reads the games of so many rounds. Older ones were scored by weaker models.
    pub window: u32,
    /// Positions off each game's path that are searched as deep as the games, and fitted with them.
    pub off_path: u32,
    /// Pairs of games in each match.
    pub pairs: u64,
    /// Games of a match at a time.
    pub threads: usize,
    /// Decides the games and the fits.
    pub seed: u64,
    /// Ends the run early. The next one goes on from there.
    pub cancel: CancelToken,
}

/// How one round went.
#[derive(Clone, Debug, Serialize)]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// The new model against the best before it.
    pub result: MatchResult,
    /// Whether it won, and so became the best.
    pub kept: bool,
}

/// Runs the rounds that the folder does not hold yet, and returns them all.
pub fn improve<G: Playable + Archived>(
    game: &G,
    plan: &Improvement,
    report: Reporter,
) -> Result<Vec<Round>, Error> {
    plan.begin(game, report)?;
    for round in 1..=plan.rounds {
        Step::ALL
            .into_iter()
            .try_for_each(|step| plan.take_step(game, round, step, Shard::WHOLE, report))?;
    }
    plan.finished_rounds()
}

impl Improvement {
    /// A run from nothing, with the default settings.
    pub fn new(folder: PathBuf, rounds: u32, recipe: Recipe) -> Improvement {
        Improvement {
            folder,
            rounds,
            recipe,
            from: None,
            games: 20_000,
            depth: 4,
            deeper: 4,
            window: WINDOW,
            off_path: 0,
            pairs: 200,
            threads: 1,
            seed: 1,
            cancel: CancelToken::default(),
        }
    }

    fn file(&self, round: u32, step: Step, shard: Shard) -> PathBuf {
        let folder = self.folder.join(format!("round-{round}"));
        if shard == Shard::WHOLE || !step.is_shared_out() {
            return folder.join(step.file_name());
        }
        folder.join(format!(
            "{}-of-{}.{}",
            shard.index(),
            shard.count(),
            step.file_name()
        ))
    }

    fn off_path_file(&self, round: u32, shard: Shard) -> PathBuf {
        let prefix = if shard == Shard::WHOLE {
            String::new()
        } else {
            format!("{}-of-{}.", shard.index(), shard.count())
        };
        self.folder
            .join(format!("round-{round}/{prefix}off-path.txt.gz"))
    }

    fn whole(&self, round: u32, step: Step) -> PathBuf {
        self.file(round, step, Shard::WHOLE)
    }

    pub fn is_done(&self, round: u32, step: Step, shard: Shard) -> bool {
        // Once a round has its model, its games may have been deleted to make room.
        let is_past = step as u8 <= Step::Fit as u8 && self.whole(round, Step::Fit).exists();
        is_past || self.whole(round, step).exists() || self.file(round, step, shard).exists()
    }

    /// Gets the folder ready. A kill may have come between a round's match and its `best.esm`.
    pub fn begin<G: Archived>(&self, game: &G, report: Reporter) -> Result<(), Error> {
        self.check_folder(game, true, report)?;
        self.keep_best()
    }

    /// The rounds whose match is over, up to `last`.
    fn rounds_up_to(&self, last: u32) -> Result<Vec<Round>, Error> {
        let round = |number: u32| {
            let result = MatchResult::of_archive(&self.whole(number, Step::Match))?;
            Ok(Round {
                number,
                kept: result.score > 0.5,
                result,
            })
        };
        (1..=last)
            .take_while(|&number| self.whole(number, Step::Match).exists())
            .map(round)
            .collect()
    }

    pub fn finished_rounds(&self) -> Result<Vec<Round>, Error> {
        self.rounds_up_to(self.rounds)
    }

    fn best_after(&self, round: u32) -> Result<PathBuf, Error> {
        let winner = self
            .rounds_up_to(round)?
            .into_iter()
            .rfind(|round| round.kept);
        Ok(winner.map_or(self.folder.join("start.esm"), |round| {
            self.whole(round.number, Step::Fit)
        }))
    }

    fn keep_best(&self) -> Result<(), Error> {
        let best = self.best_after(u32::MAX)?;
        let bytes = fs::read(&best).map_err(|error| Error::at(best.display(), error))?;
        Output::save(&self.folder.join("best.esm"), &bytes)
    }

    /// Does one shard of a step, unless it is done. A step that is not shared out only counts the shards.
    pub fn take_step<G: Playable + Archived>(
        &self,
        game: &G,
        round: u32,
        step: Step,
        shard: Shard,
        report: Reporter,
    ) -> Result<(), Error> {
        if self.is_done(round, step, shard) && step != Step::Judge {
            return Ok(());
        }
        self.cancel.check()?;
        make_folder(&self.folder.join(format!("round-{round}")))?;
        let (best, out) = (self.best_after(round - 1)?, self.file(round, step, shard));
        let seed = mix(self.seed, round.into());
        // The bars and warnings of a step are passed on, and not its chatter.
        let quietly = &|progress: Progress| match progress {
            Progress::Note(_) | Progress::Epoch(_) => {}
            // The user asked for no solver, and need not hear that this game has none.
            Progress::Warning(warning) if warning.contains(&format!("exact from {EXACT}")) => {}
            _ => report(progress),
        };
        match step {
            Step::Play => {
                let mut run = SelfPlay::new(self.games, out);
                (run.depth, run.exact_within, run.seed, run.shard, run.resume) =
                    (self.depth, EXACT, seed, shard, true);
                run.cancel = self.cancel.clone();
                selfplay(game, &Model::open(best)?, &run, quietly).map(drop)
            }
            Step::Gather => self.gather(round, Step::Play, shard.count()),
            Step::Label => {
                self.label_off_path(game, &best, (round, shard), quietly)?;
                let oracle =
                    self.entrant(game, &best, self.depth + self.deeper, EXACT + EARLIER)?;
                let mut run = Labelling::new(
                    vec![Input::new(self.whole(round, Step::Play))],
                    out,
                    oracle.identity(),
                );
                (run.share, run.seed, run.shard, run.resume) = (RELABELLED, seed, shard, true);
                label(game, &run, &|| oracle.analyst(), quietly).map(drop)
            }
            Step::Fit => {
                let parts: Vec<PathBuf> = Shard::all(shard.count())
                    .map(|part| self.off_path_file(round, part))
                    .collect();
                if parts.iter().all(|part| part.exists()) {
                    gather(&parts, &self.off_path_file(round, Shard::WHOLE))?;
                }
                self.gather(round, Step::Label, shard.count())?;
                train(
                    game,
                    &self.training(round, Model::open(best)?, seed),
                    quietly,
                )
                .map(drop)
            }
            Step::Match => {
                let mut contest = Match::new(self.pairs);
                (contest.out, contest.resume, contest.shard) = (Some(out), true, shard);
                (contest.threads, contest.seed) = (self.threads, seed);
                let [new, old] = [self.whole(round, Step::Fit), best]
                    .map(|path| self.entrant(game, &path, self.depth, EXACT));
                play_match(game, [&new?, &old?], &contest, quietly)
                    .and_then(|_| self.cancel.check())
            }
            Step::Judge => {
                self.gather(round, Step::Match, shard.count())?;
                if let Some(Round { result, kept, .. }) = self.rounds_up_to(round)?.last() {
                    let (elo, verdict) = (result.elo, if *kept { "kept" } else { "dropped" });
                    report(Progress::Note(&format!(
                        "round {round}: {elo:+.0} Elo against the best so far; {verdict}"
                    )));
                }
                self.keep_best()
            }
        }
    }

    /// Labels positions off the paths of a round's games, once a fitted model is there to score them.
    fn label_off_path<G: Playable + Archived>(
        &self,
        game: &G,
        best: &Path,
        (round, shard): (u32, Shard),
        report: Reporter,
    ) -> Result<(), Error> {
        let out = self.off_path_file(round, shard);
        if self.off_path == 0 || out.exists() || Model::open(best)?.provenance.recipe.is_empty() {
            return Ok(());
        }
        let oracle = self.entrant(game, best, self.depth, EXACT)?;
        let mut run = Labelling::new(
            vec![Input::new(self.whole(round, Step::Play))],
            out,
            oracle.identity(),
        );
        (run.off_path, run.seed, run.shard, run.resume) =
            (self.off_path, mix(self.seed, round.into()), shard, true);
        label(game, &run, &|| oracle.analyst(), report).map(drop)
    }

    fn gather(&self, round: u32, step: Step, shards: u64) -> Result<(), Error> {
        let parts: Vec<PathBuf> = Shard::all(shards)
            .map(|shard| self.file(round, step, shard))
            .collect();
        gather(&parts, &self.whole(round, step))
    }

    fn training(&self, round: u32, best: Model, seed: u64) -> Training {
        let recent = round.saturating_sub(self.window.max(1)) + 1..=round;
        let own = recent
            .clone()
            .flat_map(|round| [Step::Play, Step::Label].map(|step| self.whole(round, step)));
        let off_path = recent
            .map(|round| self.off_path_file(round, Shard::WHOLE))
            .filter(|path| path.exists());
        let inputs = own
            .chain(off_path)
            .map(Input::new)
            .chain(self.recipe.inputs())
            .map(|input| self.cancellable(input))
            .collect();
        let mut training = Training::new(self.recipe.clone(), inputs, self.whole(round, Step::Fit));
        training.cancel = self.cancel.clone();
        let fitted = !best.provenance.recipe.is_empty();
        if !fitted {
            // The scores of a blank or hand-set model are not on the game's scale.
            training.recipe.ignore_search_scores();
        }
        if self.from.is_none() {
            training.recipe.leave_out_built_in_opening();
        }
        (training.from, training.seed, training.resume) = (
            Some(best).filter(|best| fitted && self.recipe.continues(&best.weights)),
            seed,
            true,
        );
        training
    }

    fn cancellable(&self, mut input: Input) -> Input {
        input.cancel = self.cancel.clone();
        input
    }

    fn entrant<G: Playable>(
        &self,
        game: &G,
        model: &Path,
        depth: u32,
        exact: u32,
    ) -> Result<Entrant<G>, Error> {
        let model = model
            .to_str()
            .ok_or_else(|| Error::at(model.display(), "the path is not valid Unicode"))?;
        let spec = Spec {
            model: Some(model.to_string()),
            depth: Some(depth),
            exact: Some(exact),
            ..Spec::default()
        };
        Entrant::new(game, &spec, self.cancel.flag())
    }
}

/// Merges shards, unless that has been done, and removes them.
fn gather(parts: &[PathBuf], whole: &Path) -> Result<(), Error> {
    if whole.exists() {
        return Ok(());
    }
    merge(parts, whole)?;
    // A shard that stays only takes room.
    parts.iter().for_each(|part| drop(fs::remove_file(part)));
    Ok(())
}

fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|error| Output::failure(path, &error))
}
