//! The positions that an evaluation is judged on.

use crate::jobs::Pool;
use crate::{AnalystFactory, OFF_PATH_NOTE, Progress, Reporter, read_records};
use evalsmith_data::{Archived, Input, Label, LabelKind, ReadOptions, Record};
use evalsmith_engine::{Analysis, Error, Game, Line, Scale, mix};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A position to be judged on.
#[derive(Clone, Debug)]
pub struct Case<G: Game> {
    /// The position.
    pub position: G::Position,
    /// The number of its record. Positions of one game are not independent.
    pub record: u64,
    /// The reference score: the file's, until the caller puts another there.
    pub truth: Option<Label>,
    /// The exact score of every legal move, if the file has them all and there is a choice.
    pub move_scores: Vec<(G::Move, f32)>,
    /// The move that the reference chose, if that is known.
    pub chosen: Option<G::Move>,
    /// How its game ended, for the side to move, if only trusted moves followed.
    pub result: Option<f32>,
    /// Whether random moves have led here from a game.
    pub is_off_path: bool,
    /// The moves of its record, and how many of them lead here, if they begin at the start.
    history: Option<(Arc<[G::Move]>, usize)>,
    pub(crate) scale: Scale,
}

impl<G: Game> Case<G> {
    /// The position `index` of the record `number`. `moves` are the record's, if they begin at the start.
    fn of(
        game: &G,
        record: &Record<G>,
        number: u64,
        index: usize,
        moves: Option<Arc<[G::Move]>>,
        truth: Option<Label>,
    ) -> Case<G> {
        let position = record.line.positions()[index];
        let is_trusted = game.ply(&position) >= record.trusted_from;
        let has_all_moves =
            index == 0 && record.move_scores.len() == game.legal_moves(&position).len().max(2);
        let played = record.line.moves().get(index).copied();
        let result = record.result(game).filter(|_| is_trusted);
        Case {
            position,
            record: number,
            truth,
            move_scores: if has_all_moves {
                record.move_scores.clone()
            } else {
                Vec::new()
            },
            chosen: played.filter(|_| is_trusted && truth.is_some()),
            result: result.map(|score| (score * game.to_move(&position).sign()) as f32),
            is_off_path: record.note == OFF_PATH_NOTE,
            history: moves.map(|moves| (moves, index)),
            scale: game.scale(),
        }
    }

    /// The game so far, for a player that cannot be given a board. `None` if the record has only a board.
    pub fn line(&self, game: &G) -> Option<Line<G>> {
        let (moves, count) = self.history.as_ref()?;
        Line::replay(game, game.start(), &moves[..*count]).ok()
    }
}

/// Which positions to judge on.
#[derive(Clone, Debug)]
pub struct CaseFilter {
    /// Plies left in the game.
    pub left: RangeInclusive<usize>,
    /// The most positions that have a score in the file; more are sampled from.
    pub most_scored: usize,
    /// The most positions where the reference has to be searched for.
    pub most_searched: usize,
    /// Whether the scores in the files are to be ignored.
    pub searched: bool,
    /// Whether only positions that are given by moves from the start will do.
    pub with_moves: bool,
    /// Decides the sample.
    pub seed: u64,
}

impl Default for CaseFilter {
    fn default() -> CaseFilter {
        CaseFilter {
            left: 0..=usize::MAX,
            most_scored: 200_000,
            most_searched: 1000,
            searched: false,
            with_moves: false,
            seed: 1,
        }
    }
}

/// The distinct positions with the least hashes: an even sample, whatever the order of the input.
struct Sampler<G: Game> {
    /// By hash, each case with its place in the input.
    kept: BTreeMap<u64, (u64, Case<G>)>,
    capacity: usize,
    has_dropped: bool,
}

impl<G: Game> Sampler<G> {
    fn new(capacity: usize) -> Sampler<G> {
        Sampler {
            kept: BTreeMap::new(),
            capacity,
            has_dropped: false,
        }
    }

    fn offer(&mut self, hash: u64, order: u64, case: impl FnOnce() -> Case<G>) {
        let is_among_least = self
            .kept
            .last_key_value()
            .is_some_and(|(&last, _)| hash <= last);
        if self.kept.len() < self.capacity || is_among_least {
            self.kept.entry(hash).or_insert_with(|| (order, case()));
        } else {
            self.has_dropped = true;
        }
        if self.kept.len() > self.capacity {
            self.kept.pop_last();
            self.has_dropped = true;
        }
    }
}

/// The fewest and the most plies left in some positions.
#[derive(Clone, Copy)]
struct Span {
    fewest: usize,
    most: usize,
}

fn widen(span: &mut Option<Span>, left: usize) {
    let span = span.get_or_insert(Span {
        fewest: left,
        most: left,
    });
    span.fewest = span.fewest.min(left);
    span.most = span.most.max(left);
}

/// The positions of some inputs, before it is decided whether their estimates are the reference.
pub struct Candidates<G: Game> {
    /// Those that have a score.
    scored: Sampler<G>,
    /// Any, with only the scores that need no check.
    any: Sampler<G>,
    /// Those whose score is an estimate, whatever the filter says.
    estimates: Sampler<G>,
    scored_span: Option<Span>,
    unscored_span: Option<Span>,
    with_moves: bool,
}

impl<G: Archived> Candidates<G> {
    /// Reads the inputs, once. `estimates` is the size of the sample that [`Candidates::estimates`] gives.
    pub fn collect(
        game: &G,
        inputs: &[Input],
        options: &ReadOptions,
        filter: &CaseFilter,
        estimates: usize,
        report: Reporter,
    ) -> Result<Candidates<G>, Error> {
        let mut found = Candidates {
            scored: Sampler::new(filter.most_scored),
            any: Sampler::new(filter.most_searched),
            estimates: Sampler::new(estimates),
            scored_span: None,
            unscored_span: None,
            with_moves: filter.with_moves,
        };
        let mut number = 0;
        let mut order = 0;
        read_records(game, inputs, options, report, &mut |record| {
            number += 1;
            found.add(game, filter, &record, number, &mut order);
            Ok(())
        })?;
        Ok(found)
    }

    /// `order` counts the positions that have passed the filter.
    fn add(
        &mut self,
        game: &G,
        filter: &CaseFilter,
        record: &Record<G>,
        number: u64,
        order: &mut u64,
    ) {
        let line = &record.line;
        let moves: Option<Arc<[G::Move]>> =
            (*line.start() == game.start()).then(|| line.moves().into());
        if filter.with_moves && moves.is_none() {
            return;
        }
        let playable = line.positions().len() - usize::from(game.result(line.end()).is_some());
        for (index, position) in line.positions()[..playable].iter().enumerate() {
            let case = |truth| Case::of(game, record, number, index, moves.clone(), truth);
            // How a game ended is no verdict on its positions.
            let label = record
                .label(index)
                .filter(|label| !filter.searched && label.kind != LabelKind::Result);
            let certain =
                label.filter(|label| label.kind == LabelKind::Exact || record.is_reference);
            let key = game.key(position);
            if label.is_some() && certain.is_none() {
                // With no seed, so that a file always gets the same verdict.
                self.estimates.offer(mix(0, key), 0, || case(label));
            }
            let left = game.max_ply() - game.ply(position);
            if !filter.left.contains(&left) {
                continue;
            }
            *order += 1;
            self.any
                .offer(mix(filter.seed, key), *order, || case(certain));
            if label.is_some() {
                // A file of scored positions is taken line by line, as published figures take it.
                self.scored
                    .offer(mix(filter.seed, *order), *order, || case(label));
                widen(&mut self.scored_span, left);
            } else {
                widen(&mut self.unscored_span, left);
            }
        }
    }

    /// A sample of the positions whose scores are estimates, by which to check them.
    pub fn estimates(&self) -> Vec<Case<G>> {
        self.estimates
            .kept
            .values()
            .map(|(_, case)| case.clone())
            .collect()
    }

    /// The positions that have a score or, if none has, a sample of all.
    pub fn scored(self, report: Reporter) -> Result<Vec<Case<G>>, Error> {
        let Some(Span { fewest, most }) = self.scored_span else {
            return self.without_estimates(report);
        };
        if self
            .unscored_span
            .is_some_and(|unscored| unscored.fewest < fewest || unscored.most > most)
        {
            let range = if fewest == most {
                most.to_string()
            } else {
                format!("{fewest} to {most}")
            };
            report(Progress::Warning(&format!(
                "only positions with {range} empties are judged, since the input has no score for the others; \
                 with --oracle, such as --oracle depth=10, searches give the reference at every stage"
            )));
        }
        in_order(self.scored, self.with_moves, report)
    }

    /// A sample of all positions. Those that had an estimate have no score.
    pub fn without_estimates(self, report: Reporter) -> Result<Vec<Case<G>>, Error> {
        in_order(self.any, self.with_moves, report)
    }
}

fn in_order<G: Game>(
    sample: Sampler<G>,
    with_moves: bool,
    report: Reporter,
) -> Result<Vec<Case<G>>, Error> {
    if sample.has_dropped {
        report(Progress::Note(&format!(
            "judging on a sample of {} positions",
            sample.capacity
        )));
    }
    let mut cases: Vec<(u64, Case<G>)> = sample.kept.into_values().collect();
    cases.sort_by_key(|(order, _)| *order);
    if cases.is_empty() && with_moves {
        return Err(Error::new(
            "no position is left to judge on. A player that reports no scores cannot be given a board, so give games, or no input",
        ));
    } else if cases.is_empty() {
        return Err(Error::new("no position is left to judge on"));
    }
    Ok(cases.into_iter().map(|(_, case)| case).collect())
}

/// The positions that have a score in the inputs or, if none has or `filter` says so, a sample of all.
pub fn collect_cases<G: Archived>(
    game: &G,
    inputs: &[Input],
    options: &ReadOptions,
    filter: &CaseFilter,
    report: Reporter,
) -> Result<Vec<Case<G>>, Error> {
    Candidates::collect(game, inputs, options, filter, 0, report)?.scored(report)
}

/// Asks an analyst about every case, on all threads.
pub fn analyse_cases<G: Game>(
    cases: &[Case<G>],
    name: &str,
    analyst: AnalystFactory<G>,
    report: Reporter,
) -> Result<Vec<Analysis<G::Move>>, Error> {
    report(Progress::Task(
        &format!("asking {name}"),
        Some(cases.len() as u64),
    ));
    Pool::new(analyst).map(cases, report, |analyst, case| {
        analyst.analyse(&case.position)
    })
}
