//! Where the inputs are short of positions, beside the built-in games.

use crate::dataset::labels::Scores;
use evalsmith_data::LabelKind;
use evalsmith_engine::{Game, mix};
use serde::Serialize;
use std::collections::HashSet;

/// A side is well ahead from this share of the best score: 13 discs, or a chance of 88%.
const LOPSIDED: f32 = 0.2;
/// The built-in games still help inputs that have so many times their positions. From twice that, none are added.
const PLENTY: f64 = 8.0;
/// A kind of position is not missed at a ply where it is less than this share of the built-in ones.
const RARE: f64 = 0.05;
/// Inputs are narrow if they have less than this part of the built-in games' share of lopsided positions.
const NARROW: f64 = 0.5;
/// A bare result is far noisier than a search's score, and follows its players' mistakes. So that results do not drown
/// the built-in games, those together gain this many times the weight of the results, up to `MAX_WEIGHT` each.
const AGAINST_RESULTS: f64 = 2.0;
const MAX_WEIGHT: f64 = 4.0;
/// Of the inputs' positions, one in so many is remembered. That is enough to count them by.
const INPUT_STRIDE: u64 = 64;
/// Counting stops at so many positions of a kind and a ply, which is far beyond plenty.
const MAX_COUNT: u64 = 1 << 22;

/// Why positions were added to a ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shortage {
    /// The inputs have few distinct positions there.
    Thin,
    /// They have enough, but too few in which the side to move is well ahead, or well behind.
    Narrow,
}

/// What one ply needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Need {
    /// The share of the built-in games' positions to add.
    pub(super) share: f64,
    pub(super) shortage: Shortage,
    /// What each of them counts for.
    pub(super) weight: f32,
}

/// The hashes of one ply's positions.
#[derive(Clone, Default)]
struct Seen {
    all: HashSet<u64>,
    ahead: HashSet<u64>,
    behind: HashSet<u64>,
    /// How many of them came first with a result and no better score.
    results: u64,
}

/// Counts distinct positions by ply.
pub(super) struct Census {
    plies: Vec<Seen>,
    /// A power of two.
    stride: u64,
    lopsided: f32,
}

impl Census {
    pub(super) fn of_inputs<G: Game>(game: &G) -> Census {
        Census {
            stride: INPUT_STRIDE,
            ..Census::exact(game)
        }
    }

    pub(super) fn exact<G: Game>(game: &G) -> Census {
        Census {
            plies: vec![Seen::default(); game.max_ply() + 1],
            stride: 1,
            lopsided: LOPSIDED * game.max_score() as f32,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, ply: usize, hash: u64, scores: Scores) {
        // A game's own hash need not be even in its low bits.
        if mix(hash, 0) & (self.stride - 1) != 0 {
            return;
        }
        let room = (MAX_COUNT / self.stride) as usize;
        let insert = |hashes: &mut HashSet<u64>| hashes.len() < room && hashes.insert(hash);
        let seen = &mut self.plies[ply];
        let is_new = insert(&mut seen.all);
        seen.results += u64::from(is_new && scores.kind == LabelKind::Result);
        if scores.search >= self.lopsided {
            insert(&mut seen.ahead);
        } else if scores.search <= -self.lopsided {
            insert(&mut seen.behind);
        }
    }

    /// The numbers of all positions, of those well ahead, and of those well behind.
    fn counts(&self, ply: usize) -> [f64; 3] {
        let Seen {
            all, ahead, behind, ..
        } = &self.plies[ply];
        [all, ahead, behind].map(|seen| (seen.len() as u64 * self.stride) as f64)
    }

    /// What these inputs need of the `built_in` games, by ply.
    pub(super) fn needs(&self, built_in: &Census) -> Vec<Need> {
        let need = |ply: usize| {
            let own = self.counts(ply);
            let offered = built_in.counts(ply).map(|count| count.max(1.0));
            let ratio = own[0] / offered[0];
            let scarcest = (0..own.len())
                .filter(|&kind| offered[kind] >= RARE * offered[0])
                .map(|kind| own[kind] / offered[kind])
                .fold(ratio, f64::min);
            let is_narrow = ratio >= 2.0 * PLENTY || (ratio >= 1.0 && scarcest < NARROW * ratio);
            let results = (self.plies[ply].results * self.stride) as f64;
            Need {
                share: (2.0 - scarcest / PLENTY).clamp(0.0, 1.0),
                shortage: if is_narrow {
                    Shortage::Narrow
                } else {
                    Shortage::Thin
                },
                weight: (1.0 + AGAINST_RESULTS * results / offered[0]).min(MAX_WEIGHT) as f32,
            }
        };
        (0..self.plies.len()).map(need).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::reversi::Reversi;

    #[test]
    fn few_repeated_close_or_one_sided_positions_are_a_shortage_and_many_varied_ones_are_not() {
        let searched = |score| Scores::single(LabelKind::Search, score);
        let varied = |hash: u64| searched([-30.0, 0.0, 30.0][hash as usize % 3]);
        let mut built_in = Census::exact(&Reversi);
        for ply in 0..5 {
            (0..3000).for_each(|hash| built_in.add(ply, hash, varied(hash)));
        }
        let mut inputs = Census::of_inputs(&Reversi);
        for hash in 0..100_000 {
            inputs.add(0, hash, varied(hash));
            inputs.add(1, hash % 900, varied(hash));
            inputs.add(2, hash, Scores::single(LabelKind::Result, 2.0));
            inputs.add(3, hash, searched(30.0));
        }
        let needs = inputs.needs(&built_in);
        assert_eq!(needs[0].share, 0.0);
        assert_eq!([needs[2].weight, needs[3].weight], [4.0, 1.0]);
        for (ply, shortage) in [
            (1, Shortage::Thin),
            (2, Shortage::Narrow),
            (3, Shortage::Narrow),
            (4, Shortage::Thin),
        ] {
            assert_eq!(needs[ply].share, 1.0, "ply {ply}");
            assert_eq!(needs[ply].shortage, shortage, "ply {ply}");
        }
    }
}
