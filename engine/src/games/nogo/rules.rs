//! The stones, and which chains are short of liberties. From those the legal moves take a few shifts.

use crate::{Grid, GridPoint, Stones};

pub(super) const GRID: Grid = Grid::new(9, 9);
/// The last stone has to leave a liberty.
pub(super) const MAX_PLY: usize = 80;

/// The game of NoGo. Its moves are written as in Go, from `a1` at the bottom left to `j9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoGo;

/// The stones and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) stones: Stones,
    /// The stones whose chain has one liberty, and those whose chain has two.
    pub(super) short: [u128; 2],
    pub(super) ply: u8,
}

/// The stones of `color` that are connected to `seed`.
#[inline(always)]
pub(super) fn chain(seed: u128, color: u128) -> u128 {
    let mut chain = seed;
    loop {
        let grown = chain | (GRID.neighbours(chain) & color);
        if grown == chain {
            return chain;
        }
        chain = grown;
    }
}

#[inline(always)]
fn without_lowest(points: u128) -> u128 {
    points & points.wrapping_sub(1)
}

impl Position {
    pub(super) const EMPTY: Position = Position {
        stones: Stones::EMPTY,
        short: [0; 2],
        ply: 0,
    };

    /// The position with these stones, or else a stone that has no liberty.
    pub(super) fn new(stones: Stones) -> Result<Position, GridPoint> {
        let mut position = Position {
            stones,
            short: [0; 2],
            ply: stones.all().count_ones() as u8,
        };
        let captured = position.count_liberties(stones.mover, stones.mover)
            | position.count_liberties(stones.opponent, stones.opponent);
        GridPoint::each(captured).next().map_or(Ok(position), Err)
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u128 {
        GRID.points() & !self.stones.all()
    }

    /// Brings `short` up to date for the chains of `color` that hold any of `seeds`. Returns those with no liberty.
    #[inline(always)]
    fn count_liberties(&mut self, mut seeds: u128, color: u128) -> u128 {
        let mut captured = 0;
        while seeds != 0 {
            let chain = chain(seeds ^ without_lowest(seeds), color);
            let liberties = GRID.neighbours(chain) & self.empty();
            let beyond_one = without_lowest(liberties);
            let chain_if = |holds: bool| if holds { chain } else { 0 };
            self.short[0] = (self.short[0] & !chain) | chain_if(beyond_one == 0);
            self.short[1] = (self.short[1] & !chain)
                | chain_if(beyond_one != 0 && without_lowest(beyond_one) == 0);
            captured |= chain_if(liberties == 0);
            seeds &= !chain;
        }
        captured
    }

    /// The empty points on which a stone would take the last liberty of one of `other`'s chains.
    #[inline(always)]
    pub(super) fn captures(&self, other: u128) -> u128 {
        GRID.neighbours(other & self.short[0]) & self.empty()
    }

    /// The points on which the owner of `own` may play: beside an empty point or a chain with a liberty to spare,
    /// and without capturing.
    #[inline(always)]
    pub(super) fn legal_for(&self, own: u128, other: u128) -> u128 {
        GRID.neighbours(self.empty() | (own & !self.short[0]))
            & self.empty()
            & !self.captures(other)
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u128 {
        self.legal_for(self.stones.mover, self.stones.opponent)
    }

    /// The position after a legal move.
    #[inline]
    pub(super) fn after(&self, point: GridPoint) -> Position {
        let stones = self.stones.after(point);
        let mut next = Position {
            stones,
            short: self.short,
            ply: self.ply + 1,
        };
        next.count_liberties(point.bit(), stones.opponent);
        next.count_liberties(GRID.neighbours(point.bit()) & stones.mover, stones.mover);
        next
    }
}
