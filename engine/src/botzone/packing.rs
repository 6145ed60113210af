//! Weights small enough for one source file: range asymmetric numeral coding, and base 85.
//! A bundle carries its own copy of this code, so the format may change freely.
//!
//! Botzone may build a bot without optimisation, and then each step of an iterator is a call. So the loops that
//! run for each byte at a bot's start, here and wherever weights are unpacked, keep to `while` and indices.

use crate::eval::sections::{Reader, put, put_bytes};
use crate::{Error, Weights};

const PRECISION: u32 = 13;
const TOTAL: u32 = 1 << PRECISION;
/// A coder's state stays from this up to 65,536 times this.
const FLOOR: u32 = 1 << 16;
const CONTEXTS: usize = 24;
/// Room for the contexts that needs no range check.
const ROOM: usize = CONTEXTS.next_power_of_two();
/// A section shorter than the table of frequencies is stored as it is.
const LEAST_CODED: usize = 256 * CONTEXTS;
/// A section is cut into so many parts, whose coders take turns, so that the processor need not wait for one.
const PARTS: usize = 4;

/// Large weights come in runs, so a byte is coded by a running sum of those before it.
const CONTEXT_OF: [u8; 1024] = {
    let mut contexts = [CONTEXTS as u8 - 1; 1024];
    let mut sum = 0;
    while sum < 8 * (CONTEXTS - 11) {
        contexts[sum] = if sum < 16 {
            sum / 2 + sum / 4
        } else {
            10 + sum / 8
        } as u8;
        sum += 1;
    }
    contexts
};

/// The running sum after one more byte. It stays below 1,024.
macro_rules! run_on {
    ($sum:expr, $byte:expr) => {
        $sum * 3 / 4 + $byte as usize
    };
}

/// Frequencies that sum to `TOTAL`, with every byte that occurs above 0.
fn normalise(counts: &[u64; 256]) -> [u32; 256] {
    let sum = counts.iter().sum::<u64>().max(1);
    let spare = u64::from(TOTAL) - counts.iter().filter(|&&count| count > 0).count() as u64;
    let mut frequencies = counts.map(|count| (count * spare / sum) as u32 + u32::from(count > 0));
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
    let length = bytes.len().div_ceil(PARTS);
    let mut counts = [[0; 256]; CONTEXTS];
    let mut sums = [0; PARTS];
    let mut in_turn = Vec::new();
    for (index, part) in (0..length).flat_map(|index| (0..PARTS).map(move |part| (index, part))) {
        let context = CONTEXT_OF[sums[part]];
        let byte = bytes.get(part * length + index).copied().unwrap_or(0);
        counts[usize::from(context)][usize::from(byte)] += 1;
        sums[part] = run_on!(sums[part], byte);
        in_turn.push((context, byte));
    }
    let frequencies: Vec<[u32; 256]> = counts.iter().map(normalise).collect();
    let starts: Vec<[u32; 256]> = frequencies.iter().map(starts).collect();
    let mut states = [FLOOR; PARTS];
    let mut coded = vec![0, 0];
    for (index, &(context, byte)) in in_turn.iter().enumerate().rev() {
        let state = &mut states[index % PARTS];
        let context = usize::from(context);
        let byte = usize::from(byte);
        let frequency = frequencies[context][byte];
        if *state >> (32 - PRECISION) >= frequency {
            coded.extend_from_slice(&(*state as u16).to_be_bytes());
            *state >>= 16;
        }
        *state = ((*state / frequency) << PRECISION) + *state % frequency + starts[context][byte];
    }
    coded.reverse();
    frequencies
        .iter()
        .flatten()
        .chain(&states)
        .for_each(|&number| put(out, number as i32));
    put_bytes(out, &coded);
}

/// What the coders of a section share.
struct Decoder<'a> {
    /// By context and the low bits of a state.
    byte_at: &'a [u8; ROOM << PRECISION],
    /// By context and byte: its start and its frequency.
    ranges: &'a [(u16, u16); ROOM << 8],
    coded: &'a [u8],
    next: usize,
}

impl<'a> Decoder<'a> {
    #[inline(always)]
    fn byte(&mut self, coder: &mut (u32, usize)) -> u8 {
        let contexts = &CONTEXT_OF;
        let context = contexts[coder.1 & 1023] as usize & (ROOM - 1);
        let low = coder.0 & (TOTAL - 1);
        let byte = self.byte_at[context << PRECISION | low as usize];
        let (start, frequency) = self.ranges[context << 8 | byte as usize];
        let state = frequency as u32 * (coder.0 >> PRECISION) + (low - start as u32);
        // Whether the state needs more bits cannot be predicted, so they are read either way.
        let bits = (self.coded[self.next + 1] as u32) << 8 | self.coded[self.next] as u32;
        self.next += ((state < FLOOR) as usize) << 1;
        *coder = (
            if state < FLOOR {
                state << 16 | bits
            } else {
                state
            },
            run_on!(coder.1, byte),
        );
        byte
    }
}

fn decode(reader: &mut Reader) -> Option<Vec<u8>> {
    let total: usize = reader.number()?;
    if total < LEAST_CODED {
        return reader.bytes().map(<[u8]>::to_vec);
    }
    let mut byte_at = Vec::new();
    let mut ranges = Vec::new();
    for context in 0..CONTEXTS as u32 {
        for byte in 0..=255 {
            let start = (byte_at.len() as u32 - context * TOTAL) as u16;
            let frequency = reader.number::<u16>()?;
            ranges.push((start, frequency));
            byte_at.extend_from_slice(&vec![byte; frequency as usize]);
        }
        (byte_at.len() as u32 == (context + 1) * TOTAL).then_some(())?;
    }
    byte_at.resize(ROOM << PRECISION, 0);
    ranges.resize(ROOM << 8, (0, 0));
    let mut coder = || Some((reader.number::<i32>()? as u32, 0));
    let mut a = coder()?;
    let mut b = coder()?;
    let mut c = coder()?;
    let mut d = coder()?;
    // With some room after the end, the loop need look for it only once a turn.
    let coded = [reader.bytes()?, &[0; 2 * PARTS]].concat();
    let end = coded.len() - 2 * PARTS;
    let length = total.div_ceil(PARTS);
    let mut decoder = Decoder {
        byte_at: byte_at.first_chunk()?,
        ranges: ranges.first_chunk()?,
        coded: &coded,
        next: 0,
    };
    let mut bytes = vec![0; PARTS * length];
    crate::prefer_huge_pages(&mut bytes);
    let out = &mut bytes[..];
    let mut index = 0;
    while index < length && decoder.next < end {
        out[index] = decoder.byte(&mut a);
        out[length + index] = decoder.byte(&mut b);
        out[2 * length + index] = decoder.byte(&mut c);
        out[3 * length + index] = decoder.byte(&mut d);
        index += 1;
    }
    bytes.truncate(total);
    // The encoder began in these states, so damage shows here.
    (index == length && [a.0, b.0, c.0, d.0] == [FLOOR; PARTS]).then_some(bytes)
}

/// The weights, compressed.
pub fn pack(weights: &Weights) -> Vec<u8> {
    let sections = weights.to_sections();
    let mut out = Vec::new();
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
        let word = group
            .iter()
            .rev()
            .fold(0u32, |word, &byte| (word << 8) | u32::from(byte));
        let letters = (0..=group.len() as u32)
            .rev()
            .map(|place| FIRST_LETTER + (word / 85u32.pow(place) % 85) as u8);
        text.extend(letters.map(|letter| char::from(letter + u8::from(letter >= b'\\'))));
    }
    text
}

/// Undoes [`to_text`].
pub fn from_text(text: &str) -> Vec<u8> {
    let letters = text.as_bytes();
    let mut bytes = vec![0; text.len().div_ceil(5) * 4];
    let out = &mut bytes[..];
    let length = letters.len();
    let mut next = 0;
    let mut place = 0;
    while next < length {
        let mut word = 0u64;
        let end = if next + 5 < length { next + 5 } else { length };
        while next < end {
            let letter = letters[next];
            word = word * 85
                + ((letter as u64 + 256 - FIRST_LETTER as u64 - (letter > b'\\') as u64) & 255);
            next += 1;
        }
        out[place] = word as u8;
        out[place + 1] = (word >> 8) as u8;
        out[place + 2] = (word >> 16) as u8;
        out[place + 3] = (word >> 24) as u8;
        place += 4;
    }
    bytes.truncate(length - length.div_ceil(5));
    bytes
}
