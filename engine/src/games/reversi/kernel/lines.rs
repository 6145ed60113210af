//! Tables for a line that is gathered into a byte. Gathering is quick on every CPU with AVX-512, but not on all before.

use super::rays::{LINE_FLIPS, RAYS};

/// For a move on one place of a line.
pub(super) struct Place {
    /// By the opponent's discs: on each side, the first place that has none.
    pub(super) stops: [u8; 256],
    /// By such places: those between them and the move.
    pub(super) between: [u8; 256],
    /// By the mover's discs on a full line: the number of flips.
    pub(super) last_flips: [u8; 256],
}

/// The four lines through a square, and its place on each.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lines {
    pub(super) squares: [u64; 4],
    pub(super) places: [&'static Place; 4],
}

const fn place(place: usize) -> Place {
    let mut tables = Place {
        stops: [0; 256],
        between: [0; 256],
        last_flips: LINE_FLIPS[place],
    };
    let below = (1usize << place) - 1;
    let above = 0xfe << place & 0xff;
    let mut byte = 0;
    while byte < 256 {
        tables.stops[byte] = (lowest(above & !byte) | highest(below & !byte)) as u8;
        let up = lowest(above & byte);
        let down = highest(below & byte);
        tables.between[byte] =
            ((up.saturating_sub(1) & above) | ((2 * down).wrapping_neg() & below)) as u8;
        byte += 1;
    }
    tables
}

const fn lowest(bits: usize) -> usize {
    bits & bits.wrapping_neg()
}

const fn highest(bits: usize) -> usize {
    if bits == 0 { 0 } else { 1 << bits.ilog2() }
}

static PLACES: [Place; 8] = [
    place(0),
    place(1),
    place(2),
    place(3),
    place(4),
    place(5),
    place(6),
    place(7),
];

pub(super) static LINES: [Lines; 64] = {
    let mut lines = [Lines {
        squares: [0; 4],
        places: [&PLACES[0]; 4],
    }; 64];
    let mut index = 0;
    while index < 256 {
        let square = index / 4;
        let line = index % 4;
        let up = RAYS[square].up[line];
        let down = RAYS[square].down[line];
        lines[square].squares[line] = up | down | (1 << square);
        lines[square].places[line] = &PLACES[down.count_ones() as usize];
        index += 1;
    }
    lines
};
