//! The symmetries of a board.

/// The image of column `x` and row `y` under one of a square board's eight symmetries.
#[inline]
pub(crate) fn turn(x: usize, y: usize, size: usize, symmetry: usize) -> (usize, usize) {
    turn_rectangle(x, y, [size, size], symmetry)
}

/// The same on a board of any width and height, which has only the first four unless they are equal.
#[inline]
pub(crate) fn turn_rectangle(
    x: usize,
    y: usize,
    [width, height]: [usize; 2],
    symmetry: usize,
) -> (usize, usize) {
    let (x, y) = if symmetry & 4 == 0 { (x, y) } else { (y, x) };
    let mirror = |place: usize, size: usize, bit: usize| {
        if symmetry & bit == 0 || place >= size {
            place
        } else {
            size - 1 - place
        }
    };
    (mirror(x, width, 1), mirror(y, height, 2))
}
