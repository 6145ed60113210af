//! Tables of the lines through each square.

/// The column and row steps of the four lines, towards higher bits: row, column and both diagonals.
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The squares seen from one square along each of the four lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    pub(super) up: [u64; 4],
    pub(super) down: [u64; 4],
}

const fn ray(square: usize, across: i32, along: i32) -> u64 {
    let mut column = square as i32 % 8 + across;
    let mut row = square as i32 / 8 + along;
    let mut squares = 0;
    while column >= 0 && column < 8 && row >= 0 && row < 8 {
        squares |= 1 << (8 * row + column);
        column += across;
        row += along;
    }
    squares
}

pub(super) static RAYS: [Rays; 64] = {
    let mut rays = [Rays {
        up: [0; 4],
        down: [0; 4],
    }; 64];
    let mut index = 0;
    while index < 256 {
        let square = index / 4;
        let line = index % 4;
        rays[square].up[line] = ray(square, STEPS[line].0, STEPS[line].1);
        rays[square].down[line] = ray(square, -STEPS[line].0, -STEPS[line].1);
        index += 1;
    }
    rays
};

/// By place in a line of eight and the mover's discs in it: the discs turned when the line is otherwise full.
pub(super) static LINE_FLIPS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0u32;
    while index < 2048 {
        let place = index / 256;
        let discs = index % 256;
        let above = discs >> (place + 1);
        let below = discs & ((1 << place) - 1);
        let upwards = if above == 0 {
            0
        } else {
            above.trailing_zeros()
        };
        let downwards = if below == 0 {
            0
        } else {
            place - 1 - below.ilog2()
        };
        counts[place as usize][discs as usize] = (upwards + downwards) as u8;
        index += 1;
    }
    counts
};
