//! `improve`: the plan that plays, labels, fits and matches, round after round.

use super::plan::{Block, Plan, Reference, Rounds, Step};
use super::record::Record;
use super::{Amount, Request, Round, Run, released};
use crate::games::Playable;
use crate::jobs::{
    Contest, Fit, Job, Labelling, Match, OracleChoice, RecipeChoice, SelfPlay, Source,
};
use crate::players::Spec;
use evalsmith_data::Archived;
use evalsmith_engine::{Error, Game};
use evalsmith_trainer::{Context, Recipe, Reporter};
use std::path::PathBuf;

/// The share of a round's positions that get a deeper search.
const RELABELLED: f64 = 0.02;
/// With so many plies left, self-play and matches are exact.
const EXACT: u32 = 12;
/// The same for the deeper searches.
const DEEPER_EXACT: u32 = 16;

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
    pub from: Option<PathBuf>,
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
    /// The games of each match.
    pub match_games: u32,
    /// Decides the games and the fits.
    pub seed: u64,
}

/// Runs the rounds that the folder does not hold yet, on all cores, and returns them all.
pub fn improve<G: Playable + Archived>(
    game: &G,
    improvement: &Improvement,
    report: Reporter,
) -> Result<Vec<Round>, Error> {
    let context = Context::new(report);
    let request = improvement.request(game, Amount::AsBefore);
    Ok(Run::open(game, &request, &context)?.finish()?.rounds)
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
            window: 4,
            off_path: 0,
            match_games: 400,
            seed: 1,
        }
    }

    /// The request to run its plan in its folder.
    pub fn request<G: Game>(&self, game: &G, amount: Amount) -> Request {
        let mut improvement = self.clone();
        if let Some(recipe) = self
            .begun_recipe()
            .and_then(|begun| self.recipe.as_begun(&begun))
        {
            improvement.recipe = recipe;
        }
        Request {
            plan: improvement.plan(game),
            folder: self.folder.clone(),
            amount,
            improvement: Some(improvement),
        }
    }

    /// The recipe that the folder was begun with. A folder that cannot be read is reported when the run opens it.
    fn begun_recipe(&self) -> Option<Recipe> {
        let path = self.folder.join("settings.toml");
        let settings = std::fs::read_to_string(&path).ok()?;
        let text = if released::is_released(&settings) {
            released::recipe(&settings)
        } else {
            let steps = Record::parse(&path, &settings).ok()?.steps;
            steps.into_iter().find_map(|step| step.recipe)?
        };
        Recipe::parse(&path, &text).ok()
    }

    fn plan<G: Game>(&self, game: &G) -> Plan {
        let player = |model: &str, depth: u32, exact: u32| {
            Spec {
                model: Some(model.to_string()),
                depth: Some(depth),
                ..Spec::default()
            }
            .or_exact(exact)
        };
        let labelling = |oracle: Spec| Labelling {
            oracle: OracleChoice::of(Some(oracle)),
            seed: self.seed,
            ..Labelling::new(Source::of(["@games"]), PathBuf::new())
        };
        let games = SelfPlay {
            model: Some("@best".into()),
            depth: Some(self.depth),
            exact: Some(EXACT),
            is_exact_optional: true,
            seed: self.seed,
            ..SelfPlay::new(self.games, PathBuf::new())
        };
        let off_path = Labelling {
            off_path: Some(self.off_path),
            ..labelling(player("@best", self.depth, EXACT))
        };
        let labels = Labelling {
            share: RELABELLED,
            ..labelling(player("@best", self.depth + self.deeper, DEEPER_EXACT))
        };
        let contest = Match {
            engines: vec![
                player("@model", self.depth, EXACT),
                player("@best", self.depth, EXACT),
            ],
            games: self.match_games.next_multiple_of(2),
            sprt: None,
            contest: Contest {
                seed: self.seed,
                ..Contest::default()
            },
        };
        let mut steps = vec![
            Step::kept("games", Job::SelfPlay(games)),
            Step::kept("labels", Job::Label(labels)),
        ];
        if self.off_path > 0 {
            steps.push(Step::kept("off-path", Job::Label(off_path)));
        }
        steps.push(Step::kept("model", Job::Fit(self.fit(&steps))));
        steps.push(Step::kept("match", Job::Match(contest)));
        let rounds = Rounds {
            count: self.rounds,
            best: self.from.as_deref().map(Reference::escape),
        };
        Plan {
            name: "best".to_string(),
            game: game.variant(),
            text: String::new(),
            core_hours: None,
            blocks: vec![Block {
                steps: 0..steps.len(),
                rounds: Some(rounds),
            }],
            steps,
        }
    }

    /// The fit on the last rounds of `data`.
    fn fit(&self, data: &[Step]) -> Fit {
        let mut recipe = self.recipe.clone();
        if self.from.is_none() {
            recipe.fit_inputs_alone();
        }
        let recent = data
            .iter()
            .map(|step| format!("@{}:{}", step.name, self.window.max(1)));
        let source = Source {
            listed: recipe.inputs(),
            ..Source::of(recent)
        };
        let recipe = RecipeChoice {
            from: Some("@best".into()),
            ..RecipeChoice::of(recipe)
        };
        Fit {
            seed: self.seed,
            ..Fit::new(source, recipe)
        }
    }
}
