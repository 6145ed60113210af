//! The part of a fit that is compiled for each game: reading its records, and unpacking its positions.

use super::continuation::starting_weights;
use super::extractor::{Engine, Extractor, Facts, Packed, Search};
use super::opening;
use super::report::Trained;
use super::run::{self, Sink};
use super::samples::Label;
use super::training::Training;
use super::training_set::TrainingSet;
use crate::dataset::inputs::{Entry, read_entries};
use crate::dataset::labels::labelled_positions;
use crate::{Files, InputReport, Reporter};
use evalsmith_data::{Archived, ReadOptions};
use evalsmith_engine::{
    Decision, Error, Evaluator, Extracted, Features, Game, Limits, SearchOptions, Searcher, Weights,
};

/// Fits a model and writes it. A run that fails or is cancelled leaves an earlier model as it was.
pub fn train<G: Archived>(
    game: &G,
    training: &Training,
    report: Reporter,
) -> Result<Trained, Error> {
    let glue = Glue::new(game, training)?;
    let parent = starting_weights(game, training)?;
    let read = |sink: Sink| glue.read(training, report, sink);
    run::run(
        &glue,
        training,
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
    let samples = run::collect(
        &glue,
        training,
        false,
        &|sink| glue.read(training, report, sink),
        report,
    )?
    .samples;
    Ok(TrainingSet::new(Box::new(glue), samples, training.seed))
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

    /// Gives `sink` the labelled positions of the inputs, and then those that the opening is short of.
    fn read(
        &self,
        training: &Training,
        report: Reporter,
        sink: Sink,
    ) -> Result<Vec<InputReport>, Error> {
        let mut samples = vec![0; self.game.max_ply() + 1];
        let mut counted = |ply: usize, position: &[u8], label: &Label| {
            samples[ply] += u64::from(!label.validation);
            sink(ply, position, label)
        };
        let mut take = |entry: Entry<G>| self.unroll(&entry, training, &mut counted);
        let validation = training.recipe.fit.validation;
        let inputs = read_entries(
            &self.game,
            &training.inputs,
            &training.read,
            validation,
            report,
            &mut take,
        )?;
        self.read_opening(training, opening::quotas(&samples), sink)
            .map(|()| inputs)
    }

    /// Gives `sink` the positions of the built-in opening, up to each ply's quota.
    fn read_opening(
        &self,
        training: &Training,
        mut quotas: Vec<u64>,
        sink: Sink,
    ) -> Result<(), Error> {
        let Some(input) = self
            .game
            .opening_set()
            .filter(|_| training.recipe.fit.built_in_opening)
        else {
            return Ok(());
        };
        let mut within_quota = |ply: usize, position: &[u8], label: &Label| {
            let Some(left) = quotas[ply].checked_sub(1) else {
                return Ok(());
            };
            quotas[ply] = left;
            sink(
                ply,
                position,
                &Label {
                    built_in: true,
                    played: None,
                    ..*label
                },
            )
        };
        let mut take = |entry: Entry<G>| self.unroll(&entry, training, &mut within_quota);
        read_entries(
            &self.game,
            &[input],
            &ReadOptions::default(),
            0.0,
            &|_| {},
            &mut take,
        )
        .map(drop)
    }

    /// Gives `sink` the labelled positions of a record, and returns their number.
    fn unroll(&self, entry: &Entry<G>, training: &Training, sink: Sink) -> Result<u64, Error> {
        training.cancel.check()?;
        let (game, line) = (&self.game, &entry.record.line);
        let (mut packed, mut count) = (Vec::new(), 0);
        for (position, label) in
            labelled_positions(game, &entry.record, training.recipe.td_lambda())
        {
            let ply = game.ply(position);
            // A move from a random opening, or in a lost position, is no example to follow.
            let is_example = self.facts.dimensions.move_rows > 0
                && ply >= entry.record.trusted_from
                && label.score > -0.99 * self.facts.max_score();
            let index = is_example
                .then(|| {
                    line.positions()
                        .iter()
                        .position(|earlier| earlier == position)
                })
                .flatten();
            let played = index
                .and_then(|index| line.moves().get(index))
                .map(|&played| game.move_code(played));
            packed.clear();
            game.pack(position, &mut packed);
            let (weight, validation) = (entry.weight, entry.validation);
            sink(
                ply,
                &packed,
                &Label {
                    score: label.score,
                    weight,
                    kind: label.kind,
                    validation,
                    built_in: false,
                    played,
                },
            )?;
            count += 1;
        }
        Ok(count)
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

    fn decisions(&self, position: &[u8], played: u32) -> Vec<Decision> {
        let (position, played) = (
            unpack(&self.game, position),
            self.game.move_from_code(played),
        );
        let mut decisions = played
            .map(|played| self.features.decisions(&position, played))
            .unwrap_or_default();
        decisions.retain(|decision| decision.rows.len() > 1);
        decisions
    }

    fn engine(&self, weights: &Weights) -> Result<Box<dyn Engine + '_>, Error> {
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
