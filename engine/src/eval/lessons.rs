//! What a net learns from, laid out so that a batch allocates nothing.

use super::features::{Decision, Extracted};
use std::ops::Range;

/// The features of several positions, and the decisions that were made in them.
#[derive(Clone, Debug, Default)]
pub struct Lessons {
    /// The number of positions, and their features unless those are in `runs`.
    pub columns: Extracted,
    /// Features that have values or regions, by position and then by region.
    pub runs: Vec<Run>,
    /// The rows and values of all runs.
    pub features: Vec<(u32, f32)>,
    /// By position.
    pub decisions: Vec<ListedDecision>,
    /// The alternatives of all decisions.
    pub alternatives: Vec<[u32; 3]>,
    /// Where [points are regions](crate::Features::has_places), the place in `runs` of each alternative's point, if it has features.
    pub points: Vec<Option<u32>>,
}

/// The features of one position in one region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The position's place in the batch.
    pub position: usize,
    /// As in [`Extracted::regions`].
    pub region: usize,
    /// Its part of [`Lessons::features`].
    pub features: Range<usize>,
}

/// A [`Decision`] among several alternatives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedDecision {
    /// The position's place in the batch.
    pub position: usize,
    /// Its part of [`Lessons::alternatives`].
    pub alternatives: Range<usize>,
    /// The place of the chosen one in that part.
    pub chosen: usize,
}

impl Lessons {
    /// Empties it, for so many positions.
    pub fn clear(&mut self, positions: usize) {
        self.columns.clear(positions);
        self.runs.clear();
        self.features.clear();
        self.decisions.clear();
        self.alternatives.clear();
        self.points.clear();
    }

    /// Makes a run of the features that are in none yet, if there are any.
    #[inline]
    pub fn end_run(&mut self, position: usize, region: usize) {
        let start = self.runs.last().map_or(0, |run| run.features.end);
        if start < self.features.len() {
            self.runs.push(Run {
                position,
                region,
                features: start..self.features.len(),
            });
        }
    }

    /// Makes a decision of the alternatives that are in none yet. They are dropped if there was no choice, or none of
    /// them was chosen.
    pub fn end_decision(&mut self, position: usize, chosen: Option<usize>) {
        let last = self.decisions.last();
        let start = last.map_or(0, |decision| decision.alternatives.end);
        let alternatives = start..self.alternatives.len();
        match chosen {
            Some(chosen) if alternatives.len() > 1 => self.decisions.push(ListedDecision {
                position,
                alternatives,
                chosen,
            }),
            _ => {
                self.alternatives.truncate(start);
                self.points.truncate(start);
            }
        }
    }

    /// Adds a decision, if it was a choice.
    pub fn add_decision(&mut self, position: usize, decision: &Decision) {
        self.alternatives.extend_from_slice(&decision.rows);
        self.end_decision(position, Some(decision.chosen));
    }

    /// Moves the features from `columns` to `runs`, if they have values.
    pub fn list_columns(&mut self) {
        if self.columns.values.is_empty() {
            return;
        }
        let mut columns = std::mem::take(&mut self.columns);
        for position in 0..columns.positions {
            let mut current = 0;
            for (region, row, value) in columns.in_regions(position) {
                if region != current {
                    self.end_run(position, current.into());
                    current = region;
                }
                self.features.push((row, value));
            }
            self.end_run(position, current.into());
        }
        columns.clear(columns.positions);
        self.columns = columns;
    }
}
