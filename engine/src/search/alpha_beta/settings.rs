//! The numbers that steer the search. They are described in docs/search.md.

use crate::platform::arithmetic::log;
use crate::search::parameters::ParameterValues;
use crate::{Parameter, Weights};

/// One ply, in the units of a reduction.
pub(super) const PLY: i32 = 128;
/// The most that a move's static value adds to its reduction, or takes from it.
const MOST_BY_VALUE: i32 = 3 * PLY;

/// What prunes is off, since its margins depend on the game.
pub(super) const PARAMETERS: [Parameter; 13] = [
    Parameter::new("reduction", 0.5, 0.0, 3.0),
    Parameter::new("futility", 0.0, 0.0, 100.0),
    Parameter::new("reverse_futility", 1.0, 0.0, 4.0),
    Parameter::new("futility_depth", 3.0, 0.0, 16.0),
    Parameter::new("breadth", 0.0, 0.0, 20.0),
    Parameter::new("likely_depth", 0.0, 0.0, 64.0),
    Parameter::new("unlikely", 0.0, 0.0, 3.0),
    Parameter::new("aspiration", 0.0, 0.0, 50.0),
    Parameter::new("singular", 0.0, 0.0, 10.0),
    Parameter::new("unexplored_depth", 0.0, 0.0, 16.0),
    Parameter::new("evaluated_depth", 4.0, 1.0, 64.0),
    Parameter::new("value_weight", 0.3, 0.0, 2.0),
    Parameter::new("shortfall", 0.0, 0.0, 2.0),
];

/// The parameters, in the search's own units.
pub(super) struct Settings {
    /// By depth and by the move's place in the order.
    reductions: Vec<[i16; 64]>,
    /// By depth, the moves that a node searches.
    breadths: Vec<usize>,
    /// The reduction for a logit that a move ranks below the best.
    unlikely: i32,
    /// The reduction for a unit of score that its static value is below the window.
    shortfall: f32,
    /// The margins for a ply, below and above the window.
    pub(super) futility: i32,
    pub(super) reverse_futility: i32,
    pub(super) futility_depth: u32,
    pub(super) likely_depth: u32,
    pub(super) aspiration: i32,
    pub(super) singular: i32,
    pub(super) unexplored_depth: u32,
    pub(super) evaluated_depth: u32,
    /// What a unit of score adds to a rank.
    pub(super) value_weight: f32,
}

impl Settings {
    /// `point` is one point of the game's score.
    pub(super) fn new(values: &ParameterValues, point: f32) -> Settings {
        let get = |name: &str| values.get(name) as f32;
        let reduction = |depth: usize, place: usize| {
            let plies = get("reduction") * log(depth.max(1) as f32) * log(place as f32 + 1.0);
            (plies * PLY as f32) as i16
        };
        let breadth = |depth: usize| match get("breadth") {
            0.0 => usize::MAX,
            factor => (factor * (3.0 + depth as f32 * (depth as f32).sqrt())).ceil() as usize,
        };
        let depth = |name: &str| get(name).round() as u32;
        Settings {
            reductions: (0..64)
                .map(|depth| std::array::from_fn(|place| reduction(depth, place)))
                .collect(),
            breadths: (0..64).map(breadth).collect(),
            unlikely: (get("unlikely") * PLY as f32) as i32,
            shortfall: get("shortfall") * PLY as f32 / point,
            futility: (get("futility") * point) as i32,
            reverse_futility: (get("futility") * get("reverse_futility") * point) as i32,
            futility_depth: depth("futility_depth"),
            likely_depth: depth("likely_depth"),
            aspiration: (get("aspiration") * point) as i32,
            singular: (get("singular") * point) as i32,
            unexplored_depth: depth("unexplored_depth"),
            evaluated_depth: depth("evaluated_depth"),
            value_weight: get("value_weight") * Weights::ORDERING_STEPS as f32 / point,
        }
    }

    /// The reduction of the move at this place, which the policy ranks so far `behind` the best, and whose static value
    /// is `shortfall` below the window.
    #[inline]
    pub(super) fn reduction(&self, depth: u32, place: usize, behind: i32, shortfall: i32) -> i32 {
        let by_place = self.reductions[depth.min(63) as usize][place.min(63)];
        let by_rank = self.unlikely * behind / Weights::ORDERING_STEPS;
        let by_value =
            ((self.shortfall * shortfall as f32) as i32).clamp(-MOST_BY_VALUE, MOST_BY_VALUE);
        (i32::from(by_place) + by_rank + by_value).max(0)
    }

    /// Whether that move, and with it all later ones, may be left out.
    #[inline]
    pub(super) fn is_late(&self, depth: u32, place: usize, behind: i32) -> bool {
        let is_unlikely =
            self.unlikely * behind / Weights::ORDERING_STEPS > (depth as i32 + 1) * PLY;
        is_unlikely || place >= self.breadths[depth.min(63) as usize]
    }
}
