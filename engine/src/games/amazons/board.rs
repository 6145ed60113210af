//! Bitboards of both sizes. Bit 0 is the top left square, and rows follow one another.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A set of squares: `u64` on 8x8 and `u128` on 10x10.
pub(super) trait Squares:
    'static
    + Copy
    + Eq
    + Send
    + Sync
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const SIZE: usize;
    const NONE: Self;
    const ALL: Self;
    /// All but the first column, and all but the last.
    const INSET: [Self; 2];

    fn narrow(bits: u128) -> Self;
    fn len(self) -> i32;
    fn lowest(self) -> u8;
    fn highest(self) -> u8;
    /// By square, the rays towards higher squares and then towards lower ones.
    fn rays() -> &'static [[[Self; 4]; 2]];

    #[inline(always)]
    fn of(square: u8) -> Self {
        Self::narrow(1) << usize::from(square)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    fn each(self) -> Each<Self> {
        Each(self)
    }

    /// These squares and their neighbours. Bits beyond the board may be set.
    #[inline(always)]
    fn spread(self) -> Self {
        let row = self | ((self << 1) & Self::INSET[0]) | ((self >> 1) & Self::INSET[1]);
        row | (row << Self::SIZE) | (row >> Self::SIZE)
    }

    /// The squares of `within` that king moves through it reach from these, which are included.
    fn region(self, within: Self) -> Self {
        let mut region = self;
        loop {
            let grown = region | (region.spread() & within);
            if std::mem::replace(&mut region, grown) == grown {
                return region;
            }
        }
    }

    /// The squares that a queen on `square` reaches, if these are the empty ones.
    #[inline(always)]
    fn reach_from(self, square: u8) -> Self {
        let rays = Self::rays();
        let mut reach = Self::NONE;
        let first = Self::of(0);
        let last = Self::of((Self::SIZE * Self::SIZE - 1) as u8);
        let [ups, downs] = &rays[usize::from(square)];
        for (direction, (&up, &down)) in ups.iter().zip(downs).enumerate() {
            // A corner has no ray beyond it, so it stands in where nothing blocks.
            let above = ((up & !self) | last).lowest();
            let below = ((down & !self) | first).highest();
            reach = reach
                | (up ^ rays[usize::from(above)][0][direction])
                | (down ^ rays[usize::from(below)][1][direction]);
        }
        reach & self
    }
}

pub(super) struct Each<S>(S);

impl<S: Squares> Iterator for Each<S> {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let square = (!self.0.is_empty()).then(|| self.0.lowest())?;
        self.0 = self.0 ^ S::of(square);
        Some(square)
    }
}

const fn ray(size: i32, square: i32, (dx, dy): (i32, i32)) -> u128 {
    let x = square % size + dx;
    let y = square / size + dy;
    if x < 0 || y < 0 || x >= size || y >= size {
        0
    } else {
        (1 << (y * size + x)) | ray(size, y * size + x, (dx, dy))
    }
}

macro_rules! squares {
    ($bits:ty, $size:expr) => {
        impl Squares for $bits {
            const SIZE: usize = $size;
            const NONE: $bits = 0;
            const ALL: $bits = <$bits>::MAX >> (<$bits>::BITS - $size * $size);
            const INSET: [$bits; 2] = {
                let first_column = 1 | ray($size, 0, (0, 1)) as $bits;
                [
                    Self::ALL ^ first_column,
                    Self::ALL ^ (first_column << ($size - 1)),
                ]
            };

            #[inline(always)]
            fn narrow(bits: u128) -> $bits {
                bits as $bits
            }

            #[inline(always)]
            fn len(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn lowest(self) -> u8 {
                self.trailing_zeros() as u8
            }

            #[inline(always)]
            fn highest(self) -> u8 {
                (<$bits>::BITS - 1 - self.leading_zeros()) as u8
            }

            #[inline(always)]
            fn rays() -> &'static [[[$bits; 4]; 2]] {
                static RAYS: [[[$bits; 4]; 2]; $size * $size] = {
                    let mut rays = [[[0; 4]; 2]; $size * $size];
                    let mut index = 0;
                    while index < 4 * $size * $size {
                        let square = index / 4;
                        let (dx, dy) = [(1, 0), (-1, 1), (0, 1), (1, 1)][index % 4];
                        rays[square][0][index % 4] = ray($size, square as i32, (dx, dy)) as $bits;
                        rays[square][1][index % 4] = ray($size, square as i32, (-dx, -dy)) as $bits;
                        index += 1;
                    }
                    rays
                };
                &RAYS
            }
        }
    };
}

squares!(u64, 8);
squares!(u128, 10);

/// The squares that a move leaves, lands on and shoots at.
pub(super) type Steps = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Board<S> {
    pub(super) mover: S,
    pub(super) opponent: S,
    pub(super) empty: S,
}

impl<S: Squares> Board<S> {
    /// The same board in the other type, which must hold it.
    #[inline(always)]
    pub(super) fn cast<T: Squares>(self) -> Board<T> {
        let [mover, opponent, empty] =
            [self.mover, self.opponent, self.empty].map(|bits| T::narrow(bits.into()));
        Board {
            mover,
            opponent,
            empty,
        }
    }

    #[inline(always)]
    pub(super) fn arrows(self) -> usize {
        S::SIZE * S::SIZE - (self.mover | self.opponent | self.empty).len() as usize
    }

    #[inline(always)]
    pub(super) fn can_move(self) -> bool {
        !(self.mover.spread() & self.empty).is_empty()
    }

    #[inline(always)]
    pub(super) fn passed(self) -> Board<S> {
        Board {
            mover: self.opponent,
            opponent: self.mover,
            ..self
        }
    }

    /// Each amazon with each square that it can slide to.
    #[inline(always)]
    pub(super) fn slides(self) -> impl Iterator<Item = (u8, u8)> {
        self.mover
            .each()
            .flat_map(move |from| self.empty.reach_from(from).each().map(move |to| (from, to)))
    }

    /// Where the arrow can go after a slide. The square just left is always among them.
    #[inline(always)]
    pub(super) fn targets(self, from: u8, to: u8) -> S {
        (self.empty | S::of(from)).reach_from(to)
    }

    pub(super) fn moves(self) -> impl Iterator<Item = Steps> {
        self.slides().flat_map(move |(from, to)| {
            self.targets(from, to)
                .each()
                .map(move |arrow| [from, to, arrow])
        })
    }

    /// The board after a legal move, for the other side.
    #[inline(always)]
    pub(super) fn after(self, [from, to, arrow]: Steps) -> Board<S> {
        let slide = S::of(from) | S::of(to);
        Board {
            mover: self.opponent,
            opponent: self.mover ^ slide,
            empty: self.empty ^ slide ^ S::of(arrow),
        }
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        let fold = |hash: u64, squares: &S| {
            let bits: u128 = (*squares).into();
            crate::mix(hash.wrapping_add((bits >> 64) as u64), bits as u64)
        };
        [self.mover, self.opponent, self.empty].iter().fold(0, fold)
    }
}
