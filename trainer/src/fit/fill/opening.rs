//! The first plies have so few distinct positions that a fit would hardly notice them, and many archives have none.
//! So built-in positions fill them, and their samples are repeated.

use crate::fit::samples::{Ply, count};

/// Before this ply the built-in positions always join, since games' results say little so early.
const FIRST_PLIES: usize = 7;
/// They join a later ply if the inputs give it less than this share of the usual number.
const SPARSE: f64 = 0.25;

/// The mean of the counts that are not 0.
fn usual(counts: impl Iterator<Item = u64> + Clone) -> f64 {
    counts.clone().sum::<u64>() as f64 / counts.filter(|&count| count > 0).count().max(1) as f64
}

/// For each ply, the most built-in positions to add, given the training samples that the inputs have for it.
pub(super) fn quotas(samples: &[u64]) -> Vec<u64> {
    let usual = usual(samples.iter().copied());
    // Late plies are sparse because games end, and need no opening.
    let first_full = samples
        .iter()
        .position(|&count| count as f64 >= SPARSE * usual)
        .unwrap_or(0);
    (0..samples.len())
        .map(|ply| {
            if ply < FIRST_PLIES.max(first_full) {
                usual as u64
            } else {
                0
            }
        })
        .collect()
}

/// For each ply, how often an epoch takes its samples: in the opening, until they are `share` of the usual number.
pub(in crate::fit) fn repeats(plies: &[Ply], share: f64) -> Vec<usize> {
    let least = (share * usual(plies.iter().map(|ply| count(&ply.training)))) as u64;
    let first_full = plies
        .iter()
        .position(|ply| count(&ply.training) >= least)
        .unwrap_or(0);
    let repeats = |(number, ply): (usize, &Ply)| {
        let distinct = count(&ply.training).max(1);
        // The result of one game is mostly noise, so results are repeated only as often as their positions occurred.
        let wanted = if 2 * ply.searched >= distinct {
            least
        } else {
            least.min(ply.occurrences)
        };
        if number < first_full {
            (wanted / distinct).max(1) as usize
        } else {
            1
        }
    };
    plies.iter().enumerate().map(repeats).collect()
}

#[test]
fn only_the_first_plies_and_those_before_the_inputs_begin_are_filled() {
    let mut samples = [0; 30];
    samples[12..20].fill(1000);
    assert_eq!(quotas(&samples), [vec![1000; 12], vec![0; 18]].concat());
    assert_eq!(quotas(&[500; 10]), [vec![500; 7], vec![0; 3]].concat());
    assert_eq!(quotas(&[0; 10]), [0; 10]);
}
