//! A net's embeddings as text that is short and quick to read. A row of 32 numbers is put in a class by their sizes,
//! and each class has a Huffman code of its own.

use super::range_coder::base64;
use super::weights::Bulk;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const ROW: usize = 32;
/// Class 0 is a row of zeros.
const CLASSES: usize = 16;
/// The bits of the longest code, by which the decoder indexes its tables.
const LONGEST: u8 = 11;

pub(crate) struct Packed {
    /// For the code of the classes, and then for that of each class but 0: the length of each byte's code, or 0.
    pub(crate) lengths: Vec<u8>,
    pub(crate) text: String,
}

fn class_of(row: &[i16]) -> usize {
    let size: u64 = row
        .iter()
        .map(|number| u64::from(number.unsigned_abs()))
        .sum();
    ((size + 1).pow(2).ilog2() as usize).min(CLASSES - 1)
}

/// Where a code would be too long, the counts are evened out until none is.
fn lengths_of(mut counts: [u64; 256]) -> [u8; 256] {
    loop {
        let mut lengths = [0; 256];
        let used = (0..256).filter(|&byte| counts[byte] > 0);
        let mut trees: BinaryHeap<_> = used
            .map(|byte| Reverse((counts[byte], vec![byte])))
            .collect();
        while let Some(Reverse((mut count, mut bytes))) = trees.pop() {
            if let Some(Reverse(other)) = trees.pop() {
                count += other.0;
                bytes.extend(other.1);
            }
            bytes.iter().for_each(|&byte| lengths[byte] += 1);
            if !trees.is_empty() {
                trees.push(Reverse((count, bytes)));
            }
        }
        if lengths.iter().all(|&length| length <= LONGEST) {
            return lengths;
        }
        counts = counts.map(|count| count.div_ceil(2));
    }
}

/// The canonical codes, with the first bit lowest.
fn codes_of(lengths: &[u8; 256]) -> [u32; 256] {
    let mut codes = [0; 256];
    let mut next = 0u32;
    for length in 1..=LONGEST {
        next *= 2;
        for byte in (0..256).filter(|&byte| lengths[byte] == length) {
            codes[byte] = next.reverse_bits() >> (32 - length);
            next += 1;
        }
    }
    codes
}

/// For numbers of one byte.
pub(crate) fn pack(bulk: &Bulk) -> Packed {
    let symbols = || {
        bulk.numbers.chunks(ROW).flat_map(|row| {
            let class = class_of(row);
            let numbers = row.iter().filter(move |_| class > 0);
            std::iter::once((0, class))
                .chain(numbers.map(move |&number| (class, usize::from(number as u8))))
        })
    };
    let mut counts = [[0; 256]; CLASSES];
    symbols().for_each(|(code, byte)| counts[code][byte] += 1);
    let lengths = counts.map(lengths_of);
    let codes = lengths.each_ref().map(codes_of);
    let mut bytes = Vec::new();
    let mut waiting = 0u32;
    let mut bits = 0;
    for (code, byte) in symbols() {
        waiting |= codes[code][byte] << bits;
        bits += lengths[code][byte];
        while bits >= 8 {
            bytes.push(waiting as u8);
            waiting >>= 8;
            bits -= 8;
        }
    }
    bytes.push(waiting as u8);
    Packed {
        lengths: lengths.concat(),
        text: base64(bytes),
    }
}
