//! `sweep`: the plan that fits each variant on the same games, and plays each against the first.

use super::plan::{Plan, Reference, Step};
use super::record::Record;
use super::{Amount, Request, SweepVariant, Vary};
use crate::jobs::{Contest, Fit, Job, Match, RecipeChoice, SharedLimits, Source, Take, Weight};
use crate::play::{Estimate, MatchResult};
use crate::players::{Spec, parse_time};
use crate::statistics::Pentanomial;
use clap::value_parser;
use evalsmith_data::{Archived, Input};
use evalsmith_engine::{Error, Game};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIME: Duration = Duration::from_millis(10);

/// What to compare, and on which games.
#[derive(Clone, Debug, clap::Args)]
pub struct Sweep {
    /// The games; by default the first recipe's inputs, or else the starter archive.
    #[command(flatten)]
    pub source: Source,
    /// The values to try of a recipe's key, or of recipe, seed or data, a share of the games; may be repeated
    #[arg(long, value_name = "KEY=A,B", required = true)]
    pub vary: Vec<Vary>,
    /// Let the positions of one input count so many times, such as deep.txt=4; may be repeated
    #[arg(long = "weight", value_name = "INPUT=WEIGHT")]
    pub weights: Vec<Weight>,
    /// What the variants have in common.
    #[command(flatten)]
    pub recipe: RecipeChoice,
    /// The games that each variant plays against the first; with 0 none are played
    #[arg(long, value_name = "N", default_value_t = Sweep::GAMES, value_parser = value_parser!(u32).range(..=1 << 28))]
    pub games: u32,
    /// Their milliseconds a move [default: 10]
    #[arg(long, value_name = "MS", value_parser = parse_time)]
    pub time: Option<Duration>,
    /// Or their nodes a move, which repeats exactly but leaves speed out
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// The folder for the models and games [default: GAME-sweep-KEY]
    #[arg(long, value_name = "DIR")]
    pub dir: Option<PathBuf>,
    /// Decides the fits and the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

/// A match of the variant at `index`, which brings its games to `total`.
fn match_name(index: usize, total: u32) -> String {
    format!("match-{}-to-{total}", index + 1)
}

fn reference(step: &str) -> PathBuf {
    format!("@{step}").into()
}

impl Sweep {
    /// The default of `games`.
    pub const GAMES: u32 = 300;

    /// A sweep of a fit's games and recipe.
    pub fn of(fit: &Fit, vary: Vec<Vary>) -> Sweep {
        Sweep {
            source: fit.source.clone(),
            vary,
            weights: fit.weights.clone(),
            recipe: fit.recipe.clone(),
            games: Sweep::GAMES,
            time: None,
            nodes: None,
            dir: None,
            seed: fit.seed,
        }
    }

    /// Where the work goes.
    pub fn folder<G: Game>(&self, game: &G) -> PathBuf {
        let keys: Vec<&str> = self.vary.iter().map(|vary| vary.key.as_str()).collect();
        let usual = || format!("{}-sweep-{}", game.variant(), keys.join("-")).into();
        self.dir.clone().unwrap_or_else(usual)
    }

    /// Where a variant's model goes.
    pub fn model<G: Game>(&self, game: &G, variant: &SweepVariant) -> PathBuf {
        self.folder(game).join(format!("{}.esm", variant.step))
    }

    /// The time a move in the games, unless they are limited by nodes.
    pub fn move_time(&self) -> Option<Duration> {
        self.nodes.is_none().then(|| self.time.unwrap_or(TIME))
    }

    /// The games of all variants, as they are named.
    pub fn inputs<G: Archived>(&self, game: &G, first: &SweepVariant) -> Result<Vec<Input>, Error> {
        let fit = Fit {
            weights: self.weights.clone(),
            ..Fit::new(self.source.clone(), RecipeChoice::default())
        };
        let mut inputs = fit.named_inputs(game, &first.recipe)?;
        for input in &mut inputs {
            if input.path == Path::new("-") {
                return Err(Error::usage(
                    "a sweep reads the games many times, so save standard input to a file first",
                ));
            }
            input.path = Reference::escape(&input.path);
        }
        Ok(inputs)
    }

    /// The request to run its plan in its folder.
    pub fn request<G: Archived>(&self, game: &G) -> Result<Request, Error> {
        let variants = self.variants(game)?;
        let inputs = self.inputs(game, &variants[0])?;
        let folder = self.folder(game);
        let mut steps = Vec::new();
        for variant in &variants {
            let fit = self.fit(variant, &inputs, &mut steps);
            steps.push(Step::kept(&variant.step, Job::Fit(fit)));
        }
        let mut played = 0;
        for total in self.totals(&folder) {
            for (index, variant) in variants.iter().enumerate().skip(1) {
                let contest = self.contest([variant, &variants[0]], played..total);
                steps.push(Step::kept(&match_name(index, total), Job::Match(contest)));
            }
            played = total;
        }
        let plan = Plan::of_steps("sweep", game.variant(), steps);
        Ok(Request::new(plan, Some(folder), Amount::AsBefore))
    }

    fn source_of(&self, listed: Vec<Input>) -> Source {
        Source {
            inputs: Vec::new(),
            listed,
            reading: self.source.reading.clone(),
        }
    }

    /// A variant's fit. Any steps that take its share of the games are added, unless they are there.
    fn fit(&self, variant: &SweepVariant, inputs: &[Input], steps: &mut Vec<Step>) -> Fit {
        let recipe = RecipeChoice {
            from: self.recipe.from.as_deref().map(Reference::escape),
            ..RecipeChoice::of(variant.recipe.clone())
        };
        let mut fit = Fit::new(Source::default(), recipe);
        fit.seed = variant.seed;
        if !self.varies(Vary::DATA) {
            fit.source = self.source_of(inputs.to_vec());
            return fit;
        }
        // An archive has no weights, so each weight needs one of its own.
        let groups = inputs.chunk_by(|one, next| one.weight == next.weight);
        for (group, number) in groups.zip(1..) {
            let name = format!("data-{}-{number}", variant.share).replace('.', "_");
            if !steps.iter().any(|step| step.name == name) {
                let take = Take {
                    source: self.source_of(group.to_vec()),
                    games: None,
                    share: Some(variant.share),
                    moves_only: false,
                    from_ply: None,
                    out: PathBuf::new(),
                };
                let mut step = Step::kept(&name, Job::Take(take));
                step.keep = false;
                steps.push(step);
            }
            fit.source.inputs.push(reference(&name));
            fit.weights.push(Weight {
                input: reference(&name),
                weight: group[0].weight,
            });
        }
        fit
    }

    fn contest(&self, players: [&SweepVariant; 2], games: std::ops::Range<u32>) -> Match {
        let player = |variant: &SweepVariant| Spec {
            model: Some(format!("@{}", variant.step)),
            ..Spec::default()
        };
        let limits = SharedLimits {
            nodes: self.nodes,
            time: self.move_time(),
            ..SharedLimits::default()
        };
        Match {
            engines: players.map(player).into(),
            games: games.end - games.start,
            sprt: None,
            contest: Contest {
                limits,
                seed: self.seed.wrapping_add(games.start.into()),
                ..Contest::default()
            },
        }
    }

    /// The games that a variant has after each of its matches. A finished step cannot change, so a folder that is asked
    /// for more games keeps its matches and gets further ones.
    fn totals(&self, folder: &Path) -> Vec<u32> {
        let wanted = self.games.next_multiple_of(2);
        let path = folder.join("settings.toml");
        // A record that cannot be read is refused when the run is opened.
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let steps = Record::parse(&path, &text).map_or(Vec::new(), |record| record.steps);
        let mut totals: Vec<u32> = Vec::new();
        for step in steps {
            let total = step
                .name
                .rsplit('-')
                .next()
                .and_then(|end| end.parse().ok());
            let is_done = folder.join(format!("{}.txt", step.name)).exists();
            totals.extend(
                total.filter(|&total| {
                    step.name == match_name(1, total) && (total < wanted || is_done)
                }),
            );
        }
        if wanted > totals.last().copied().unwrap_or(0) {
            totals.push(wanted);
        }
        totals
    }

    /// Once the plan is done: how the variant at `index`, from 1 on, did against the first. `None` with no games.
    pub fn strength<G: Game>(&self, game: &G, index: usize) -> Result<Option<Estimate>, Error> {
        let folder = self.folder(game);
        let mut pairs = Pentanomial::default();
        for total in self.totals(&folder) {
            let path = folder.join(format!("{}.txt", match_name(index, total)));
            let result = MatchResult::of_archive(&path)?;
            for (sum, count) in pairs.0.iter_mut().zip(result.distinct_pairs) {
                *sum += count;
            }
        }
        let elo = pairs.elo();
        Ok((pairs.count() > 0).then(|| Estimate {
            games: 2 * pairs.count(),
            score: pairs.score(),
            elo: elo.estimate,
            elo_low: elo.low,
            elo_high: elo.high,
        }))
    }
}
