//! The numbers that steer the Gomoku search.

use super::node::PLY;
use crate::Parameter;
use crate::games::gomoku::evaluator::POINT;
use crate::platform::arithmetic::log;
use crate::search::parameters::ParameterValues;

/// Described in docs/games/gomoku.md.
pub(in crate::games::gomoku) const PARAMETERS: [Parameter; 10] = [
    Parameter::new("futility", 4.0, 0.0, 100.0),
    Parameter::new("razor", 8.0, 0.0, 100.0).also_called("razoring"),
    Parameter::new("null", 12.0, 0.0, 200.0).also_called("null_move"),
    Parameter::new("reduction", 0.45, 0.0, 3.0),
    Parameter::new("unlikely", 0.9, 0.0, 3.0),
    Parameter::new("breadth", 0.9, 0.1, 20.0),
    Parameter::new("forced", 0.45, -1.0, 0.9),
    Parameter::new("defence", 0.5, 0.0, 1.0),
    Parameter::new("kill", 2000.0, 0.0, 1e7).also_called("vct_nodes"),
    Parameter::new("singular", 0.0, 0.0, 20.0),
];

/// The parameters, in the search's own units.
pub(super) struct Settings {
    pub(super) futility: i32,
    pub(super) razoring: i32,
    pub(super) null_move: i32,
    /// By depth and by the move's place in the order.
    pub(super) reductions: Vec<[i32; 64]>,
    pub(super) unlikely: i32,
    /// By depth, how many moves are searched.
    pub(super) breadth: Vec<usize>,
    pub(super) forced: i32,
    pub(super) defence: i32,
    pub(super) vct_nodes: u64,
    pub(super) singular: i32,
}

impl Settings {
    pub(super) fn new(values: &ParameterValues) -> Settings {
        let scaled = |name: &str, unit: i32| (values.get(name) * f64::from(unit)).round() as i32;
        let factor = values.get("reduction") as f32 * PLY as f32;
        let reduction = |depth: usize, place: usize| {
            (factor * log(depth.max(1) as f32) * log(place.max(1) as f32)) as i32
        };
        Settings {
            futility: scaled("futility", POINT),
            razoring: scaled("razor", POINT),
            null_move: scaled("null", POINT),
            reductions: (0..64)
                .map(|depth| std::array::from_fn(|place| reduction(depth, place)))
                .collect(),
            unlikely: scaled("unlikely", PLY * 16),
            breadth: (0..64)
                .map(f64::from)
                .map(|depth| (values.get("breadth") * (3.0 + depth * depth.sqrt())).ceil() as usize)
                .collect(),
            forced: scaled("forced", PLY),
            defence: scaled("defence", PLY),
            vct_nodes: values.get("kill") as u64,
            singular: scaled("singular", POINT),
        }
    }
}
