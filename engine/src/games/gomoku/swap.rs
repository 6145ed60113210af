//! The first moves under the swap rule. White gets the better side of three stones, so Black keeps them level.

use super::rules::SWAP_STONES;
use super::{Gomoku, GomokuEvaluator, Point, Position};
use crate::{Analysis, Color, Evaluator, Game, Limits, Variation};
use std::collections::HashSet;

/// The stones that each round of searches tries. The first are those whose static values are the most level.
const ROUNDS: [usize; 3] = [32, 8, 3];
/// The depth of the last round, if there is no limit.
const USUAL_DEPTH: u32 = 8;
/// An opening move takes this part of a game clock.
const CLOCK_SHARES: u32 = 20;

/// A search that knows no swap.
pub(super) type PlainSearch<'a> = &'a mut dyn FnMut(&Position, &Limits) -> Analysis<Point>;

impl Gomoku {
    /// Whether the swap may still come, and so changes what is best.
    pub(super) fn is_before_the_swap(&self, position: &Position) -> bool {
        self.has_swap && (position.stones < SWAP_STONES || self.may_swap(position))
    }
}

pub(super) fn think(
    game: &Gomoku,
    evaluator: &GomokuEvaluator,
    position: &Position,
    limits: &Limits,
    search: PlainSearch,
) -> Analysis<Point> {
    if position.to_move == Color::Black {
        return most_level(game, evaluator, position, limits, search);
    }
    let plain = search(
        position,
        &Limits {
            multi_pv: limits.root_moves(),
            ..limits.clone()
        },
    );
    let mut variations = plain.variations.clone();
    if plain.score < 0.0 && game.may_swap(position) {
        let pv = Some(Point::SWAP).into_iter().chain(plain.pv).collect();
        variations.insert(
            0,
            Variation {
                played: Point::SWAP,
                score: -plain.score,
                exact: plain.exact,
                pv,
            },
        );
    } else if plain.score < 0.0 {
        // White will take Black's side, so its own stone should do nothing for the other.
        variations = vec![estimate(most_remote(game, position), -plain.score)];
    }
    Analysis {
        depth: plain.depth,
        nodes: plain.nodes,
        ..Analysis::of(variations, limits.multi_pv)
    }
}

fn estimate(played: Point, score: f32) -> Variation<Point> {
    Variation {
        played,
        score,
        exact: false,
        pv: vec![played],
    }
}

/// The free point that is furthest from the stones.
fn most_remote(game: &Gomoku, position: &Position) -> Point {
    let (free, stones): (Vec<Point>, Vec<Point>) = game
        .points()
        .partition(|&point| game.is_free(position, point));
    let distance = |point: &Point| {
        let from = |stone: &Point| point.x.abs_diff(stone.x) + point.y.abs_diff(stone.y);
        stones.iter().map(from).min()
    };
    free.into_iter()
        .max_by_key(distance)
        .expect("the board is nearly empty")
}

/// The limits of one of a round's searches. All rounds get the same time and nodes, and each goes deeper than the last.
fn share(limits: &Limits, round: usize) -> Limits {
    let searches = (ROUNDS.len() * ROUNDS[round]) as u32;
    let by_clock = limits.clock.map(|clock| clock.remaining / CLOCK_SHARES);
    let time = by_clock.into_iter().chain(limits.move_time).min();
    let depth = limits
        .depth
        .or(Some(USUAL_DEPTH).filter(|_| limits.is_solving()));
    let later_rounds = (ROUNDS.len() - round) as u32;
    Limits {
        depth: depth.map(|depth| depth.saturating_sub(later_rounds)),
        move_time: time.map(|time| time / searches),
        nodes: limits.nodes.map(|nodes| nodes / u64::from(searches)),
        clock: None,
        solve: false,
        multi_pv: 0,
        ..limits.clone()
    }
}

fn most_level(
    game: &Gomoku,
    evaluator: &GomokuEvaluator,
    position: &Position,
    limits: &Limits,
    search: PlainSearch,
) -> Analysis<Point> {
    let mut seen = HashSet::new();
    let mut stones = Vec::new();
    for point in game.legal_moves(position) {
        let next = position.after(point, game);
        if seen.insert(game.key(&next)) {
            stones.push((evaluator.evaluate(&next).abs(), point, next));
        }
    }
    let mut nodes = 0;
    let mut depth = 0;
    stones.sort_by(|one, other| one.0.total_cmp(&other.0));
    for (round, &count) in ROUNDS.iter().enumerate() {
        stones.truncate(count);
        for stone in &mut stones {
            let found = search(&stone.2, &share(limits, round));
            stone.0 = found.score.abs();
            nodes += found.nodes;
            depth = found.depth + 1;
        }
        stones.sort_by(|one, other| one.0.total_cmp(&other.0));
    }
    let variations = stones
        .iter()
        .map(|&(lead, point, _)| estimate(point, 0.0 - lead));
    Analysis {
        depth,
        nodes,
        ..Analysis::of(variations.collect(), limits.multi_pv)
    }
}
