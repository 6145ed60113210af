//! The symmetries of a board.

/// The image of column `x` and row `y` under one of a square board's eight symmetries.
pub(crate) fn turn(x: usize, y: usize, size: usize, symmetry: usize) -> (usize, usize) {
    let (x, y) = if symmetry & 4 == 0 { (x, y) } else { (y, x) };
    let mirror = |place: usize, bit: usize| if symmetry & bit == 0 || place >= size { place } else { size - 1 - place };
    (mirror(x, 1), mirror(y, 2))
}
