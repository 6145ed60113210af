//! The positions that an evaluation is judged on.

use crate::jobs::Pool;
use crate::{AnalystFactory, OFF_PATH_NOTE, Progress, Reporter, read_records};
use evalsmith_data::{Archived, Input, Label, LabelKind, ReadOptions};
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
    kept: BTreeMap<u64, (u64, Case<G>)>,
    most: usize,
    sampled: bool,
    /// The fewest and the most plies left, of all positions offered.
    left: Option<(usize, usize)>,
}

impl<G: Game> Sampler<G> {
    fn offer(&mut self, hash: u64, order: u64, left: usize, case: impl FnOnce() -> Case<G>) {
        self.left = Some(self.left.map_or((left, left), |(fewest, most)| {
            (fewest.min(left), most.max(left))
        }));
        if self.kept.len() < self.most
            || self
                .kept
                .last_key_value()
                .is_some_and(|(&last, _)| hash <= last)
        {
            self.kept.entry(hash).or_insert_with(|| (order, case()));
        } else {
            self.sampled = true;
        }
        if self.kept.len() > self.most {
            self.sampled = self.kept.pop_last().is_some();
        }
    }
}

/// The positions that have a score in the inputs or, if none has or `filter` says so, a sample of all.
pub fn collect_cases<G: Archived>(
    game: &G,
    inputs: &[Input],
    options: &ReadOptions,
    filter: &CaseFilter,
    report: Reporter,
) -> Result<Vec<Case<G>>, Error> {
    let [mut scored, mut any] = [filter.most_scored, filter.most_searched].map(|most| Sampler {
        kept: BTreeMap::new(),
        most,
        sampled: false,
        left: None,
    });
    let (mut records, mut order) = (0, 0);
    read_records(game, inputs, options, report, &mut |record| {
        records += 1;
        let moves: Option<Arc<[G::Move]>> =
            (*record.line.start() == game.start()).then(|| record.line.moves().into());
        if filter.with_moves && moves.is_none() {
            return Ok(());
        }
        let result = record.result(game);
        for (index, position) in record.line.positions().iter().enumerate() {
            let over = index == record.line.moves().len() && game.result(position).is_some();
            let left = game.max_ply() - game.ply(position);
            if over || !filter.left.contains(&left) {
                continue;
            }
            order += 1;
            let case = |truth: Option<Label>| {
                let complete = index == 0
                    && record.move_scores.len() == game.legal_moves(position).len().max(2);
                Case {
                    position: *position,
                    record: records,
                    truth,
                    chosen: truth
                        .and(record.line.moves().get(index))
                        .copied()
                        .filter(|_| game.ply(position) >= record.trusted_from),
                    result: result
                        .filter(|_| game.ply(position) >= record.trusted_from)
                        .map(|score| (score * game.to_move(position).sign()) as f32),
                    is_off_path: record.note == OFF_PATH_NOTE,
                    history: moves.clone().map(|moves| (moves, index)),
                    scale: game.scale(),
                    move_scores: if complete {
                        record.move_scores.clone()
                    } else {
                        Vec::new()
                    },
                }
            };
            // How a game ended is no verdict on its positions.
            match record
                .label(index)
                .filter(|label| !filter.searched && label.kind != LabelKind::Result)
            {
                // A file of scored positions is taken line by line, as published figures take it.
                Some(label) => {
                    scored.offer(mix(filter.seed, order), order, left, || case(Some(label)))
                }
                None => any.offer(mix(filter.seed, game.key(position)), order, left, || {
                    case(None)
                }),
            }
        }
        Ok(())
    })?;
    if let (Some((fewest, most)), Some(unscored)) = (scored.left, any.left)
        && (unscored.0 < fewest || unscored.1 > most)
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
    let chosen = if scored.kept.is_empty() { any } else { scored };
    if chosen.sampled {
        report(Progress::Note(&format!(
            "judging on a sample of {} positions",
            chosen.most
        )));
    }
    let mut cases: Vec<(u64, Case<G>)> = chosen.kept.into_values().collect();
    cases.sort_by_key(|case| case.0);
    if cases.is_empty() && filter.with_moves {
        return Err(Error::new(
            "no position is left to judge on. A player that reports no scores cannot be given a board, so give games, or no input",
        ));
    } else if cases.is_empty() {
        return Err(Error::new("no position is left to judge on"));
    }
    Ok(cases.into_iter().map(|case| case.1).collect())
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
