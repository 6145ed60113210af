//! Weights small enough for one source file: range asymmetric numeral coding, and base 85.
//! A bundle carries its own copy of this code, so the format may change freely.

use crate::eval::sections::{Reader, put, put_bytes};
use crate::{Error, Weights};

const PRECISION: u32 = 14;
const TOTAL: u32 = 1 << PRECISION;
/// The coder's state stays from this up to 256 times this.
const FLOOR: u32 = 1 << 23;
const CONTEXTS: usize = 24;
/// A section shorter than the table of frequencies is stored as it is.
const LEAST_CODED: usize = 256 * CONTEXTS;

/// Large weights come in runs, so a byte is coded by the size of the three before it.
#[inline]
fn context(before: &[u8]) -> usize {
    let sum: usize = before.iter().rev().take(3).map(|&byte| usize::from(byte)).sum();
    if sum < 8 { sum } else { (7 + sum / 8).min(CONTEXTS - 1) }
}

/// Frequencies that sum to `TOTAL`, with every byte that occurs above 0.
fn normalise(counts: &[u64; 256]) -> [u32; 256] {
    let sum = counts.iter().sum::<u64>().max(1);
    let mut frequencies = counts.map(|count| (count * u64::from(TOTAL - 256) / sum) as u32 + u32::from(count > 0));
    let commonest = (0..256).max_by_key(|&byte| counts[byte]).unwrap_or(0);
    frequencies[commonest] += TOTAL - frequencies.iter().sum::<u32>();
    frequencies
}

fn starts(frequencies: &[u32; 256]) -> [u32; 256] {
    let mut sum = 0;
    frequencies.map(|frequency| {
        sum += frequency;
        sum - frequency
    })
}

fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    put(out, bytes.len() as i32);
    if bytes.len() < LEAST_CODED {
        return put_bytes(out, bytes);
    }
    let mut counts = [[0; 256]; CONTEXTS];
    for (index, &byte) in bytes.iter().enumerate() {
        counts[context(&bytes[..index])][usize::from(byte)] += 1;
    }
    let frequencies: Vec<[u32; 256]> = counts.iter().map(normalise).collect();
    let starts: Vec<[u32; 256]> = frequencies.iter().map(starts).collect();
    let (mut state, mut coded) = (FLOOR, Vec::new());
    for (index, &byte) in bytes.iter().enumerate().rev() {
        let (context, byte) = (context(&bytes[..index]), usize::from(byte));
        let frequency = frequencies[context][byte];
        while state >= (FLOOR >> PRECISION << 8) * frequency {
            coded.push(state as u8);
            state >>= 8;
        }
        state = ((state / frequency) << PRECISION) + state % frequency + starts[context][byte];
    }
    coded.extend_from_slice(&state.to_le_bytes());
    coded.reverse();
    frequencies.iter().flatten().for_each(|&frequency| put(out, frequency as i32));
    put_bytes(out, &coded);
}

fn decode(reader: &mut Reader) -> Option<Vec<u8>> {
    let length: usize = reader.number()?;
    if length < LEAST_CODED {
        return reader.bytes().map(<[u8]>::to_vec);
    }
    let mut models = Vec::new();
    for _ in 0..CONTEXTS {
        let (mut frequencies, mut byte_at) = ([0; 256], Vec::new());
        for (byte, frequency) in frequencies.iter_mut().enumerate() {
            *frequency = u32::from(reader.number::<u16>()?);
            byte_at.resize(byte_at.len() + *frequency as usize, byte as u8);
        }
        models.push((frequencies, starts(&frequencies), byte_at));
    }
    let mut coded = reader.bytes()?.iter();
    let (mut state, mut bytes) = (0, Vec::with_capacity(length));
    loop {
        while state < FLOOR {
            state = (state << 8) | u32::from(*coded.next()?);
        }
        if bytes.len() == length {
            // The encoder began in this state, so damage shows here.
            return (state == FLOOR).then_some(bytes);
        }
        let model = &models[context(&bytes)];
        let byte = *model.2.get((state % TOTAL) as usize)?;
        state = model.0[usize::from(byte)]
            .wrapping_mul(state >> PRECISION)
            .wrapping_add(state % TOTAL - model.1[usize::from(byte)]);
        bytes.push(byte);
    }
}

/// The weights, compressed.
pub fn pack(weights: &Weights) -> Vec<u8> {
    let (sections, mut out) = (weights.to_sections(), Vec::new());
    put(&mut out, sections.len() as i32);
    for section in &sections {
        put_bytes(&mut out, section.0.as_bytes());
        encode(&section.1, &mut out);
    }
    out
}

/// Undoes [`pack`].
pub fn unpack(packed: &[u8]) -> Result<Weights, Error> {
    let sections = Reader(packed).several(|reader| Some((reader.text()?, decode(reader)?)));
    Weights::from_sections(&sections.ok_or_else(|| Error::new("the bot's weights are damaged"))?)
}

/// The 85 letters from `#` on, less the backslash. None needs escaping in a string literal.
const FIRST_LETTER: u8 = b'#';

/// Five letters for every four bytes. A shorter last group has one letter more than it has bytes.
pub fn to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() / 4 * 5 + 5);
    for group in bytes.chunks(4) {
        let word = group.iter().rev().fold(0u32, |word, &byte| (word << 8) | u32::from(byte));
        let letters = (0..=group.len() as u32).rev().map(|place| FIRST_LETTER + (word / 85u32.pow(place) % 85) as u8);
        text.extend(letters.map(|letter| char::from(letter + u8::from(letter >= b'\\'))));
    }
    text
}

/// Undoes [`to_text`].
pub fn from_text(text: &str) -> Vec<u8> {
    let digit = |letter: u8| u32::from((letter - u8::from(letter > b'\\')).wrapping_sub(FIRST_LETTER));
    let word =
        |group: &[u8]| group.iter().fold(0u32, |word, &letter| word.wrapping_mul(85).wrapping_add(digit(letter)));
    let mut bytes: Vec<u8> = text.as_bytes().chunks(5).flat_map(|group| word(group).to_le_bytes()).collect();
    bytes.truncate(text.len() - text.len().div_ceil(5));
    bytes
}
