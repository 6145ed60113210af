//! The part of a fit that is compiled for each game: its entry points, and unpacking its positions.

use super::checkpoint::as_begun;
use super::continuation::starting_weights;
use super::extractor::{Engine, Extractor, Facts, Packed, Search};
use super::fill::{self, Fill};
use super::report::Trained;
use super::run::{self, Sink};
use super::training::Training;
use super::training_set::TrainingSet;
use crate::{Files, Reporter};
use evalsmith_data::Archived;
use evalsmith_engine::{
    Decision, Error, Evaluator, Extracted, Features, Game, Lessons, Limits, SearchOptions,
    Searcher, Weights, check_sums,
};

/// Fits a model and writes it. A run that fails or is cancelled leaves an earlier model as it was.
pub fn train<G: Archived>(
    game: &G,
    training: &Training,
    report: Reporter,
) -> Result<Trained, Error> {
    let (training, fill) = as_begun(training);
    let glue = Glue::new(game, &training)?;
    let parent = starting_weights(game, &training)?;
    let read = |sink: Sink| fill::read(game, &glue.facts, &training, fill, report, sink);
    run::run(
        &glue,
        &training,
        parent.as_deref(),
        &|files: &Files| files.check_for(game),
        &read,
        report,
    )
}

/// Reads the samples that `training` would fit.
pub fn training_set<G: Archived>(
    game: &G,
    training: &Training,
    report: Reporter,
) -> Result<TrainingSet, Error> {
    let glue = Glue::new(game, training)?;
    let fill = Fill::of(&training.recipe);
    let read = |sink: Sink| fill::read(game, &glue.facts, training, fill, report, sink);
    let samples = run::collect(&glue, training, false, &read, report)?.samples;
    Ok(TrainingSet::new(Box::new(glue), samples, training))
}

struct Glue<G: Game> {
    game: G,
    features: G::Features,
    facts: Facts,
}

#[inline]
fn unpack<G: Game>(game: &G, bytes: &[u8]) -> G::Position {
    game.unpack(&bytes[..game.packed_len()])
        .expect("a packed position unpacks")
}

impl<G: Archived> Glue<G> {
    fn new(game: &G, training: &Training) -> Result<Glue<G>, Error> {
        let features = training.recipe.features(game)?;
        let facts = Facts {
            variant: game.variant(),
            packed_len: game.packed_len(),
            scale: game.scale(),
            dimensions: training.recipe.dimensions(game, &features),
            stage_by_ply: (0..=game.max_ply())
                .map(|ply| features.stage(ply))
                .collect(),
        };
        Ok(Glue {
            game: game.clone(),
            features,
            facts,
        })
    }
}

impl<G: Game> Extractor for Glue<G> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn ply(&self, position: &[u8]) -> usize {
        self.game.ply(&unpack(&self.game, position))
    }

    fn key(&self, position: &[u8]) -> u64 {
        self.game.key(&unpack(&self.game, position))
    }

    fn extract(&self, positions: Packed, out: &mut Extracted) {
        self.features.extract(
            &positions
                .map(|position| unpack(&self.game, position))
                .collect::<Vec<_>>(),
            out,
        );
    }

    fn lessons(&self, positions: Packed, played: &[Option<u32>], out: &mut Lessons) {
        let positions: Vec<_> = positions
            .map(|position| unpack(&self.game, position))
            .collect();
        let played: Vec<_> = played
            .iter()
            .map(|&code| self.game.move_from_code(code?))
            .collect();
        self.features.lessons(&positions, &played, out);
    }

    fn decisions(&self, position: &[u8], played: u32) -> Vec<Decision> {
        let position = unpack(&self.game, position);
        let played = self.game.move_from_code(played);
        let mut decisions = played
            .map(|played| self.features.decisions(&position, played))
            .unwrap_or_default();
        decisions.retain(|decision| decision.rows.len() > 1);
        decisions
    }

    fn engine(&self, weights: &Weights) -> Result<Box<dyn Engine + '_>, Error> {
        check_sums(&self.game, weights)?;
        Ok(Box::new(GluedEngine {
            game: &self.game,
            evaluator: self.game.evaluator(weights)?,
        }))
    }
}

struct GluedEngine<'a, G: Game> {
    game: &'a G,
    evaluator: G::Evaluator,
}

impl<G: Game> Engine for GluedEngine<'_, G> {
    fn evaluate(&self, position: &[u8]) -> f32 {
        self.evaluator.evaluate(&unpack(self.game, position))
    }

    fn policy(&self, position: &[u8]) -> Vec<(u32, f32)> {
        let policy = self.evaluator.policy(&unpack(self.game, position));
        policy
            .into_iter()
            .map(|(played, logit)| (self.game.move_code(played), logit))
            .collect()
    }

    fn search(&self, options: &SearchOptions) -> Result<Search<'_>, Error> {
        let mut searcher = self.game.searcher(&self.evaluator, options)?;
        Ok(Box::new(move |position, depths| {
            let position = unpack(self.game, position);
            searcher.forget();
            depths
                .iter()
                .map(|&depth| searcher.search(&position, &Limits::depth(depth)).score)
                .collect()
        }))
    }
}
