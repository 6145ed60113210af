//! What a stone on a point would make: on each line by table look-up, and on all four together.

use super::Rule;
use crate::Color;
use std::sync::OnceLock;

/// What a stone makes on one line. Each is named for the best that further stones can make of it,
/// and the grades of one name differ in the number of ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LineShape {
    Dead,
    BlockedOne,
    OpenOne,
    BlockedTwo,
    OpenTwo,
    WideTwo,
    WidestTwo,
    BlockedThree,
    LooseThree,
    OpenThree,
    WideThree,
    BlockedFour,
    OpenFour,
    Five,
    /// These two are Black's under renju. In a code they count as dead.
    Overline,
    TwoFours,
}

use self::LineShape::*;

pub(super) const LINE_SHAPES: [(LineShape, &str); 14] = [
    (Dead, "dead"),
    (BlockedOne, "blocked one"),
    (OpenOne, "open one"),
    (BlockedTwo, "blocked two"),
    (OpenTwo, "open two"),
    (WideTwo, "wide two"),
    (WidestTwo, "widest two"),
    (BlockedThree, "blocked three"),
    (LooseThree, "loose three"),
    (OpenThree, "open three"),
    (WideThree, "wide three"),
    (BlockedFour, "blocked four"),
    (OpenFour, "open four"),
    (Five, "five"),
];

/// The ways to have four line shapes, in any order.
pub(super) const CODES: usize = 2380;
/// The codes below this have no other stone of the colour on any line.
pub(super) const LONELY_CODES: usize = 15;

/// How strong a threat a stone makes, on all four lines. "Plus" adds an open two or a blocked three.
pub(super) mod threat {
    pub(in crate::games::gomoku) const THREE: u8 = 1;
    pub(in crate::games::gomoku) const THREE_PLUS: u8 = 2;
    pub(in crate::games::gomoku) const DOUBLE_THREE: u8 = 3;
    pub(in crate::games::gomoku) const FOUR: u8 = 4;
    pub(in crate::games::gomoku) const FOUR_PLUS: u8 = 5;
    pub(in crate::games::gomoku) const FOUR_THREE: u8 = 6;
    /// Or two blocked fours.
    pub(in crate::games::gomoku) const OPEN_FOUR: u8 = 7;
    pub(in crate::games::gomoku) const FIVE: u8 = 8;
}

/// The points on each side that decide a line's shape. Exactly-five has to see the sixth stone.
pub(super) fn reach(rule: Rule) -> usize {
    if rule == Rule::Freestyle { 4 } else { 5 }
}

pub(super) struct Shapes {
    /// By the points on both sides, two bits each: Black's line shape, and White's times 16.
    pub(super) lines: Vec<u8>,
    /// For each colour, by four line shapes of four bits each: their code, and their threat times 4096.
    pub(super) points: [&'static [u16; 1 << 16]; 2],
}

impl Shapes {
    pub(super) fn of(rule: Rule) -> &'static Shapes {
        static TABLES: [OnceLock<Shapes>; 3] = [OnceLock::new(), OnceLock::new(), OnceLock::new()];
        static POINTS: [OnceLock<Box<[u16; 1 << 16]>>; 2] = [OnceLock::new(), OnceLock::new()];
        let points = |has_fouls: bool| {
            &**POINTS[usize::from(has_fouls)].get_or_init(|| point_table(has_fouls))
        };
        TABLES[rule as usize].get_or_init(|| Shapes {
            lines: line_table(rule),
            points: [points(rule == Rule::Renju), points(false)],
        })
    }
}

/// Whether Black's four line shapes, of four bits each, are or may be a foul. Only the whole board can tell for sure.
#[inline]
pub(super) fn may_be_foul(lines: u16) -> bool {
    let lines = [
        lines & 15,
        (lines >> 4) & 15,
        (lines >> 8) & 15,
        lines >> 12,
    ];
    let count = |low: LineShape, high: LineShape| {
        lines
            .iter()
            .filter(|&&line| low as u16 <= line && line <= high as u16)
            .count()
    };
    count(Five, Five) == 0
        && (count(Overline, TwoFours) > 0
            || count(BlockedFour, OpenFour) > 1
            || count(OpenThree, WideThree) > 1)
}

/// The line shapes of each code, from the weakest.
pub(super) fn codes() -> impl Iterator<Item = [usize; 4]> {
    let up_to = |most: usize| 0..=most;
    up_to(LINE_SHAPES.len() - 1).flat_map(move |d| {
        up_to(d).flat_map(move |c| up_to(c).flat_map(move |b| up_to(b).map(move |a| [a, b, c, d])))
    })
}

fn point_table(has_fouls: bool) -> Box<[u16; 1 << 16]> {
    let key = |lines: [usize; 4]| lines.iter().fold(0, |key, line| 16 * key + line);
    let mut sorted = vec![0; 1 << 16];
    for (lines, code) in codes().zip(0..) {
        sorted[key(lines)] =
            code | (u16::from(threat_of(lines.map(|line| LINE_SHAPES[line].0))) << 12);
    }
    let mut table = Box::new([0; 1 << 16]);
    for (index, entry) in table.iter_mut().enumerate() {
        let shapes = [
            index & 15,
            (index >> 4) & 15,
            (index >> 8) & 15,
            index >> 12,
        ];
        let mut lines = shapes.map(|shape| {
            if shape > Five as usize {
                Dead as usize
            } else {
                shape
            }
        });
        lines.sort_unstable();
        *entry = sorted[key(lines)];
        // What may be a foul wins nothing for sure, but may have to be reckoned with as a plain four or three.
        if has_fouls && may_be_foul(index as u16) {
            let own = (*entry >> 12) as u8;
            let is_four = own >= threat::FOUR || shapes.contains(&(TwoFours as usize));
            *entry = (*entry & 4095)
                | (u16::from(if is_four {
                    threat::FOUR
                } else {
                    own.min(threat::THREE)
                }) << 12);
        }
    }
    table
}

fn threat_of([_, _, second, best]: [LineShape; 4]) -> u8 {
    match best {
        Five => threat::FIVE,
        OpenFour => threat::OPEN_FOUR,
        BlockedFour if second == BlockedFour => threat::OPEN_FOUR,
        BlockedFour if second >= OpenThree => threat::FOUR_THREE,
        BlockedFour if second >= OpenTwo => threat::FOUR_PLUS,
        BlockedFour => threat::FOUR,
        _ if second >= OpenThree => threat::DOUBLE_THREE,
        _ if best >= OpenThree && second >= OpenTwo => threat::THREE_PLUS,
        _ if best >= OpenThree => threat::THREE,
        _ => 0,
    }
}

/// One side's line shapes, by its stones and the blocked points.
fn side_table(rule: Rule, color: Color) -> Vec<LineShape> {
    let reach = reach(rule) as u32;
    let has_fouls = rule == Rule::Renju && color == Color::Black;
    let points = 2 * reach as usize;
    let mut shapes = vec![Dead; 1 << (2 * points)];
    // More stones give a higher index, so those come first.
    for own in (0..1usize << points).rev() {
        let run =
            (own >> reach).trailing_ones() + 1 + (own << (usize::BITS - reach)).leading_ones();
        for blocked in (0..1usize << points).filter(|blocked| blocked & own == 0) {
            let empty = (0..points).filter(|point| ((own | blocked) >> point) & 1 == 0);
            let next = empty.map(|point| shapes[((own | (1 << point)) << points) | blocked]);
            shapes[(own << points) | blocked] =
                match shape_before(next.filter(|&shape| shape <= Five)) {
                    _ if run == 5 || (run > 5 && !rule.is_exact(color)) => Five,
                    _ if has_fouls && run > 5 => Overline,
                    OpenFour if has_fouls && run < 4 => TwoFours,
                    shape => shape,
                };
        }
    }
    shapes
}

fn line_table(rule: Rule) -> Vec<u8> {
    let points = 2 * reach(rule);
    let of_black = side_table(rule, Color::Black);
    let own = (rule == Rule::Renju).then(|| side_table(rule, Color::White));
    let of_white = own.as_ref().unwrap_or(&of_black);
    let shape = |key: usize| {
        let plane = |bit: usize| {
            (0..points).fold(0, |plane, point| {
                plane | (((key >> (2 * point + bit)) & 1) << point)
            })
        };
        let black = plane(0);
        let white = plane(1);
        // The wall has both bits.
        let index = |own: usize, other: usize| ((own & !other) << points) | other;
        of_black[index(black, white)] as u8 + 16 * of_white[index(white, black)] as u8
    };
    (0..1 << (2 * points)).map(shape).collect()
}

/// The shape from which one more stone makes each of `next`.
fn shape_before<I: Iterator<Item = LineShape> + Clone>(next: I) -> LineShape {
    let best = next.clone().max().unwrap_or(Dead);
    let ways = |least: LineShape| next.clone().filter(|&shape| shape >= least).count();
    match best {
        Five => [BlockedFour, OpenFour][ways(Five).min(2) - 1],
        OpenFour => [OpenThree, WideThree][ways(OpenFour).min(2) - 1],
        BlockedFour => [BlockedThree, LooseThree][usize::from(ways(BlockedFour) > 2)],
        OpenThree | WideThree => [OpenTwo, OpenTwo, WideTwo, WidestTwo][ways(OpenThree).min(4) - 1],
        BlockedThree | LooseThree => BlockedTwo,
        OpenTwo | WideTwo | WidestTwo => OpenOne,
        BlockedTwo => BlockedOne,
        Dead | BlockedOne | OpenOne | Overline | TwoFours => Dead,
    }
}
