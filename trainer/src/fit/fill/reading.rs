//! From records to samples: first the inputs', and then those that they are short of.

use super::census::{Census, Need, Shortage};
use super::{Fill, opening, rehearsal};
use crate::dataset::inputs::{Entry, read_entries};
use crate::dataset::labels::{Scores, labelled_positions};
use crate::fit::extractor::Facts;
use crate::fit::run::Sink;
use crate::fit::samples::Label;
use crate::fit::training::Training;
use crate::{InputReport, Progress, Reporter};
use evalsmith_data::{Archived, Input, LabelKind, ReadOptions};
use evalsmith_engine::{Error, Evaluator, Game, Random};

/// The share of the built-in games that is set aside. It is the shipped recipes' too, so that a model which was fitted
/// on those games has not seen these.
const HELD_OUT: f64 = 0.05;

/// What was read.
pub(in crate::fit) struct Reading {
    pub(in crate::fit) inputs: Vec<InputReport>,
    /// For each ply, why positions were added to it, if any were.
    pub(in crate::fit) shortages: Vec<Shortage>,
}

/// Gives `sink` the labelled positions of the inputs, and then as many more as `fill` allows and they need.
pub(in crate::fit) fn read<G: Archived>(
    game: &G,
    facts: &Facts,
    training: &Training,
    fill: Fill,
    report: Reporter,
    sink: Sink,
) -> Result<Reading, Error> {
    let mut reader = Reader {
        game,
        facts,
        training,
        sink,
        packed: Vec::new(),
    };
    let mut census = Census::of_inputs(game);
    let mut samples = vec![0; game.max_ply() + 1];
    let mut take = |entry: Entry<G>| {
        training.cancel.check()?;
        let mut count = 0;
        for (index, position, scores) in reader.positions(&entry) {
            if !entry.validation {
                let ply = game.ply(position);
                samples[ply] += 1;
                census.add(ply, game.hash(position), scores);
            }
            reader.put(position, &reader.label(&entry, index, scores))?;
            count += 1;
        }
        Ok(count)
    };
    let inputs = read_entries(
        game,
        &training.inputs,
        &training.read,
        training.recipe.fit.validation,
        report,
        &mut take,
    )?;
    let mut quotas = opening::quotas(&samples);
    let mut shortages = vec![Shortage::Thin; samples.len()];
    match fill {
        Fill::Nothing => {}
        Fill::Opening => reader.add_opening(quotas)?,
        Fill::AnyPly => {
            report(Progress::Task("adding built-in positions", None));
            for (ply, need) in reader.add_games(&census)?.into_iter().enumerate() {
                shortages[ply] = need.shortage;
                if need.share > 0.0 {
                    quotas[ply] = u64::MAX;
                }
            }
            // A starting model has been asked about the opening too.
            if training.from.is_none() {
                reader.add_opening(quotas)?;
            }
        }
    }
    Ok(Reading { inputs, shortages })
}

struct Reader<'a, 'b, 'c, G: Game> {
    game: &'a G,
    facts: &'a Facts,
    training: &'a Training,
    sink: Sink<'b, 'c>,
    packed: Vec<u8>,
}

impl<'a, G: Archived> Reader<'a, '_, '_, G> {
    fn positions<'e>(
        &self,
        entry: &'e Entry<G>,
    ) -> impl Iterator<Item = (usize, &'e G::Position, Scores)> + use<'e, G>
    where
        'a: 'e,
    {
        labelled_positions(self.game, &entry.record, self.training.recipe.td_lambda())
    }

    /// The label of a record's position number `index`.
    #[inline]
    fn label(&self, entry: &Entry<G>, index: usize, scores: Scores) -> Label {
        let line = &entry.record.line;
        // A move from a random opening, or in a lost position, is no example to follow.
        let is_example = self.facts.dimensions.move_rows > 0
            && self.game.ply(&line.positions()[index]) >= entry.record.trusted_from
            && scores.search.max(scores.result) > -0.99 * self.facts.max_score();
        let played = line.moves().get(index).filter(|_| is_example);
        Label {
            weight: entry.weight,
            validation: entry.validation,
            played: played.map(|&played| self.game.move_code(played)),
            ..Label::new(self.facts.scale, scores)
        }
    }

    #[inline]
    fn put(&mut self, position: &G::Position, label: &Label) -> Result<(), Error> {
        self.packed.clear();
        self.game.pack(position, &mut self.packed);
        (self.sink)(self.game.ply(position), &self.packed, label)
    }

    fn put_built_in(&mut self, position: &G::Position, mut label: Label) -> Result<(), Error> {
        label.built_in = true;
        self.put(position, &label)
    }

    fn entries(&self, mut input: Input, held_out: f64) -> Result<Vec<Entry<G>>, Error> {
        input.cancel = self.training.cancel.clone();
        let mut entries = Vec::new();
        let mut keep = |entry| {
            entries.push(entry);
            Ok(0)
        };
        let options = ReadOptions::default();
        read_entries(self.game, &[input], &options, held_out, &|_| {}, &mut keep)?;
        Ok(entries)
    }

    /// Adds the positions of the built-in opening, up to each ply's quota.
    fn add_opening(&mut self, mut quotas: Vec<u64>) -> Result<(), Error> {
        let Some(input) = self.game.opening_set() else {
            return Ok(());
        };
        for entry in self.entries(input, 0.0)? {
            for (index, position, scores) in self.positions(&entry) {
                let quota = &mut quotas[self.game.ply(position)];
                if *quota > 0 {
                    *quota -= 1;
                    let mut label = self.label(&entry, index, scores);
                    label.played = None;
                    self.put_built_in(position, label)?;
                }
            }
        }
        Ok(())
    }

    /// Adds what the `inputs` need of the built-in games, and returns that by ply. It is empty if there are no such games.
    fn add_games(&mut self, inputs: &Census) -> Result<Vec<Need>, Error> {
        let game = self.game;
        let training = self.training;
        let parent = training.from.as_ref().map(|model| model.evaluator(game));
        let parent = parent.transpose()?;
        let is_input = |starter: &Input| {
            let is_same = |input: &Input| input.is_built_in() && input.path == starter.path;
            training.inputs.iter().any(is_same)
        };
        let games = match (game.starter(), &parent) {
            (Some(starter), None) if is_input(&starter) => return Ok(Vec::new()),
            (Some(starter), _) => self.entries(starter, HELD_OUT)?,
            (None, Some(parent)) => rehearsal::quick_games(game, parent, training.seed),
            (None, None) => return Ok(Vec::new()),
        };
        let mut offered = Census::exact(game);
        for entry in &games {
            for (_, position, scores) in self.positions(entry) {
                offered.add(game.ply(position), game.hash(position), scores);
            }
        }
        let needs = inputs.needs(&offered);
        let mut random = Random::new(training.seed, u64::MAX - 2);
        let shipped = parent.as_ref().and_then(|_| rehearsal::shipped(game));
        if let Some(judge) = shipped.as_ref().or(parent.as_ref()) {
            self.add_probes(judge, &games, &mut random)?;
        }
        let parent = parent.map(|parent| {
            (
                rehearsal::weight(game, &parent, shipped.as_ref(), &games),
                parent,
            )
        });
        for entry in &games {
            training.cancel.check()?;
            let draw = random.unit();
            for (index, position, scores) in self.positions(entry) {
                let mut label = self.label(entry, index, scores);
                let need = needs[game.ply(position)];
                if entry.validation {
                    // A starting model is compared with the new one at every ply.
                    if parent.is_some() || draw < need.share {
                        self.put_built_in(position, label)?;
                    }
                } else if draw < need.share {
                    match &parent {
                        Some((weight, parent)) => {
                            label.weight = *weight;
                            self.rehearse(parent, position, label, &mut random)?;
                        }
                        None => {
                            label.weight = need.weight;
                            self.put_built_in(position, label)?;
                        }
                    }
                }
            }
        }
        Ok(needs)
    }

    /// Sets positions aside that lie off the paths of the held-out games, and together count as much as those games.
    /// That is where a fit on games is likeliest to forget.
    fn add_probes(
        &mut self,
        judge: &G::Evaluator,
        games: &[Entry<G>],
        random: &mut Random,
    ) -> Result<(), Error> {
        let held_out = games.iter().filter(|entry| entry.validation);
        let on_path: Vec<G::Position> = held_out
            .flat_map(|entry| entry.record.line.positions())
            .copied()
            .collect();
        let probes = rehearsal::probes(self.game, judge, &on_path, random)?;
        for (position, score) in &probes {
            let label = Label {
                weight: on_path.len() as f32 / probes.len() as f32,
                validation: true,
                ..Label::new(self.facts.scale, Scores::single(LabelKind::Search, *score))
            };
            self.put_built_in(position, label)?;
        }
        Ok(())
    }

    /// Adds this position or one near it, with the parent's score in place of those of `label`.
    fn rehearse(
        &mut self,
        parent: &G::Evaluator,
        position: &G::Position,
        label: Label,
        random: &mut Random,
    ) -> Result<(), Error> {
        let strayed = rehearsal::stray(self.game, position, random);
        let position = strayed.as_ref().unwrap_or(position);
        let scores = Scores::single(LabelKind::Search, parent.evaluate(position));
        let label = Label {
            weight: label.weight,
            played: label.played.filter(|_| strayed.is_none()),
            ..Label::new(self.facts.scale, scores)
        };
        self.put_built_in(position, label)
    }
}
