//! `train`: a fit, and before it the data that a search meets and good games lack, made by the game's strongest model.

use super::plan::{Plan, Reference, Step};
use super::schedule::Schedule;
use crate::games::Playable;
use crate::jobs::{
    Fit, Job, Labelling, OracleChoice, Outcome, RecipeChoice, SelfPlay, Source, Span,
};
use crate::players::Spec;
use clap::value_parser;
use evalsmith_data::Archived;
use evalsmith_engine::Error;
use evalsmith_trainer::{Claim, Context, Trained, Training};
use std::path::{Path, PathBuf};

/// The plies left from which a game is played perfectly, and from which a single position is solved.
const EXACT_IN_GAMES: u32 = 11;
const EXACT_OFF_PATH: u32 = 9;
/// The names of the steps that make data.
const SELFPLAY: &str = "selfplay";
const OFF_PATH: &str = "off-path";

/// What to fit, and what data to make for it.
#[derive(Clone, Debug, clap::Args)]
pub struct Train {
    /// The fit.
    #[command(flatten)]
    pub fit: Fit,
    /// First play N games that open with random moves, and fit on those too
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub selfplay: Option<u64>,
    /// First label N positions that are a few random moves away from each game, and fit on those too
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    pub off_path: Option<u32>,
}

impl Train {
    /// The plan for the fit that [`Fit::open`] gave.
    fn plan<G: Playable>(&self, game: &G, training: &Training) -> Plan {
        let facts = game.facts();
        // Many shallow labels teach more than a few deep ones.
        let depth = Some(facts.depths.selfplay.div_ceil(2));
        let mut source = Source {
            listed: training.inputs.clone(),
            ..Source::default()
        };
        source.reading.strict = training.read.strict;
        source.reading.keep_going = training.read.keep_going;
        let mut steps = Vec::new();
        if let Some(games) = self.selfplay {
            let games = SelfPlay {
                depth,
                exact: Some(EXACT_IN_GAMES),
                is_exact_optional: true,
                random: Some(Span(2..=facts.usual_plies as usize * 7 / 8)),
                seed: training.seed,
                ..SelfPlay::new(games, PathBuf::new())
            };
            steps.push(Step::kept(SELFPLAY, Job::SelfPlay(games)));
            source.inputs.push("@selfplay".into());
        }
        if self.off_path.is_some() {
            let mut oracle = Spec {
                depth,
                ..Spec::default()
            }
            .or_exact(EXACT_OFF_PATH);
            oracle.options.table_megabytes = 1;
            let labels = Labelling {
                oracle: OracleChoice::of(Some(oracle)),
                off_path: self.off_path,
                seed: training.seed,
                ..Labelling::new(source.clone(), PathBuf::new())
            };
            steps.push(Step::kept(OFF_PATH, Job::Label(labels)));
            source.inputs.push("@off-path".into());
        }
        let from = self.fit.recipe.from.as_deref().map(Reference::escape);
        let recipe = RecipeChoice {
            from,
            ..RecipeChoice::of(training.recipe.clone())
        };
        steps.push(Step::kept(
            "model",
            Job::Fit(Fit {
                source,
                weights: Vec::new(),
                recipe,
                ..self.fit.clone()
            }),
        ));
        Plan::of_steps("model", game.variant(), steps)
    }

    /// The archives that it makes, and keeps beside the model.
    pub fn made_archives<G: Playable>(&self, game: &G) -> Vec<PathBuf> {
        let selfplay = self.selfplay.map(|_| SELFPLAY);
        let steps = selfplay.into_iter().chain(self.off_path.map(|_| OFF_PATH));
        steps
            .map(|step| archive_beside(&self.fit.out(game), step))
            .collect()
    }
}

fn archive_beside(model: &Path, step: &str) -> PathBuf {
    model.with_extension(format!("{step}.txt.gz"))
}

/// Makes the data, fits the model and writes it. The data is kept beside it, as `NAME.selfplay.txt.gz` and
/// `NAME.off-path.txt.gz`. Hold the claim until `page`, an output of the caller's, is written too.
pub fn train<'a, G: Playable + Archived>(
    game: &G,
    settings: &Train,
    page: Option<&Path>,
    context: &Context<'a>,
) -> Result<(Trained, Claim<'a>), Error> {
    let training = settings.fit.open(game, context)?;
    if settings.off_path.is_some()
        && training
            .inputs
            .iter()
            .any(|input| input.path == Path::new("-"))
    {
        return Err(Error::new(
            "--off-path reads the games twice, so save standard input to a file first",
        ));
    }
    let schedule = Schedule::new(&settings.plan(game, &training))?;
    let fit = schedule.tasks.len() - 1;
    let archive = |task: usize| archive_beside(&training.out, &schedule.name(task));
    let files = (0..fit).fold(settings.fit.files(&training), |files, task| {
        files.writes_journal(&archive(task))
    });
    let claim = context.claim_beside(game, files, page)?;

    let file = |task: usize| {
        Some(if task == fit {
            training.out.clone()
        } else {
            archive(task)
        })
    };
    for task in 0..=fit {
        let (count, unit) = match schedule
            .job(task, &file, Path::new(""))?
            .run(game, context)?
        {
            Outcome::Trained(trained) => return Ok((*trained, claim)),
            Outcome::Games(games) => (games, "games"),
            Outcome::Labelled(labelled) => (labelled.positions, "positions"),
            Outcome::Calibrated(_) | Outcome::Played(_) | Outcome::Book(_) => continue,
        };
        context.note(&format!(
            "wrote {}: {count} {unit}",
            archive(task).display()
        ));
    }
    unreachable!("the last task is the fit")
}
