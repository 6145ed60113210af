//! The moves that renju forbids Black.

use super::position::Rows;

const LINES: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
/// A line is seen so far on each side of the move, which is its bit of this number.
const MIDDLE: i32 = 5;

/// Black's stones and the empty points on one line through a move, which counts as a stone.
#[derive(Clone, Copy)]
struct Line {
    black: u32,
    empty: u32,
}

impl Line {
    fn new(rows: &[Rows; 2], size: i32, (x, y): (i32, i32), (dx, dy): (i32, i32)) -> Line {
        let mut line = Line {
            black: 1 << MIDDLE,
            empty: 0,
        };
        for step in (-MIDDLE..=MIDDLE).filter(|&step| step != 0) {
            let x = x + step * dx;
            let y = y + step * dy;
            if x.min(y) >= 0 && x.max(y) < size {
                let black = (rows[0][y as usize] >> x) & 1;
                let white = (rows[1][y as usize] >> x) & 1;
                line.black |= black << (MIDDLE + step);
                line.empty |= (1 ^ (black | white)) << (MIDDLE + step);
            }
        }
        line
    }

    /// The stones in a row through the move, above it and below it.
    fn run(self) -> (i32, i32) {
        (
            (self.black >> (MIDDLE + 1)).trailing_ones() as i32,
            (self.black << (32 - MIDDLE)).leading_ones() as i32,
        )
    }

    fn length(self) -> i32 {
        self.run().0 + 1 + self.run().1
    }

    /// Each empty point that would lengthen the row, as its steps from the move, with the line after a stone there.
    fn extensions(self) -> impl Iterator<Item = (i32, Line)> {
        let (above, below) = self.run();
        IntoIterator::into_iter([above + 1, -below - 1])
            .filter(|step| step.abs() < MIDDLE)
            .filter_map(move |step| {
                let bit = self.empty & (1 << (MIDDLE + step));
                (bit != 0).then_some((
                    step,
                    Line {
                        black: self.black | bit,
                        empty: self.empty ^ bit,
                    },
                ))
            })
    }

    fn five_points(self) -> usize {
        self.extensions()
            .filter(|extension| extension.1.length() == 5)
            .count()
    }

    fn is_open_four(self) -> bool {
        self.length() == 4 && self.five_points() == 2
    }

    fn fours(self) -> usize {
        self.five_points() - usize::from(self.is_open_four())
    }
}

/// Whether a Black stone on this empty point is an overline, two fours or two threes, and no five.
pub(super) fn is_foul(rows: &[Rows; 2], size: usize, x: usize, y: usize) -> bool {
    verdict(rows, size as i32, (x as i32, y as i32)) == Verdict::Foul
}

#[derive(PartialEq)]
enum Verdict {
    Five,
    Foul,
    Plain,
}

fn verdict(rows: &[Rows; 2], size: i32, (x, y): (i32, i32)) -> Verdict {
    let lines = LINES.map(|way| Line::new(rows, size, (x, y), way));
    if lines.iter().any(|line| line.length() == 5) {
        return Verdict::Five;
    }
    if lines.iter().any(|line| line.length() > 5)
        || lines.iter().map(|line| line.fours()).sum::<usize>() > 1
    {
        return Verdict::Foul;
    }
    let to_open_four = |line: Line| {
        line.extensions()
            .filter(|next| next.1.is_open_four())
            .map(|next| next.0)
    };
    if lines
        .iter()
        .filter(|&&line| to_open_four(line).next().is_some())
        .count()
        < 2
    {
        return Verdict::Plain;
    }
    // A three counts only if the move that would make it an open four is no foul and no five.
    let mut after = *rows;
    after[0][y as usize] |= 1 << x;
    let is_three = |&(&line, &(dx, dy)): &(&Line, &(i32, i32))| {
        to_open_four(line)
            .any(|step| verdict(&after, size, (x + step * dx, y + step * dy)) == Verdict::Plain)
    };
    if lines.iter().zip(&LINES).filter(is_three).count() > 1 {
        Verdict::Foul
    } else {
        Verdict::Plain
    }
}
