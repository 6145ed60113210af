//! The weights as text that is quick to read. Most do not change from stage to stage, so it lists pairs of a gap and a
//! change. The commonest pairs take one letter, the next two, and the rest are spelt out.

use super::weights::Bulk;
use std::cmp::Reverse;
use std::collections::HashMap;

/// The letters run from `#` to `~`, without the backslash and the question mark, which mean more in a C string.
pub(crate) const LETTERS: usize = 90;
/// The pairs that take one letter. The other letters but the last begin a pair of two.
const SHORT: usize = 72;
const LISTED: usize = SHORT + (LETTERS - 1 - SHORT) * LETTERS;

pub(crate) struct Packed {
    /// The gap and the change of each listed pair.
    pub(crate) pairs: Vec<(usize, i32)>,
    /// No pair is split between two of them.
    pub(crate) strings: Vec<String>,
}

/// The letter of each digit.
pub(crate) fn letters() -> Vec<char> {
    let is_plain = |letter: &char| !"?\\".contains(*letter);
    ('#'..='~').filter(is_plain).collect()
}

pub(crate) fn pack(bulk: &Bulk, longest_string: usize) -> Packed {
    let letters = letters();
    let mut all = Vec::new();
    let mut gap = 0;
    let mut counts = HashMap::<_, usize>::new();
    for change in bulk.changes() {
        if change != 0 || gap + 1 == LETTERS.pow(2) {
            all.push((std::mem::take(&mut gap), change));
        } else {
            gap += 1;
        }
    }
    all.iter()
        .for_each(|&pair| *counts.entry(pair).or_default() += 1);
    let mut pairs: Vec<_> = counts.keys().copied().collect();
    pairs.sort_by_key(|pair| (Reverse(counts[pair]), *pair));
    pairs.resize(LISTED, (0, 0));
    let ranks: HashMap<_, usize> = pairs.iter().copied().zip(0..).collect();
    let mut strings = Vec::new();
    let mut string = String::new();
    for pair @ (gap, change) in all {
        let raised = (change + (1 << 16)) as usize;
        let digits: &[usize] = match ranks.get(&pair) {
            Some(&rank) if rank < SHORT => &[rank],
            Some(&rank) => &[SHORT + (rank - SHORT) / LETTERS, rank - SHORT],
            None => &[
                LETTERS - 1,
                gap / LETTERS,
                gap,
                raised / LETTERS.pow(2),
                raised / LETTERS,
                raised,
            ],
        };
        if string.len() + digits.len() > longest_string {
            strings.push(std::mem::take(&mut string));
        }
        string.extend(digits.iter().map(|digit| letters[digit % LETTERS]));
    }
    strings.push(string);
    Packed { pairs, strings }
}
