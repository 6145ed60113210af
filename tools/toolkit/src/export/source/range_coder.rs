//! The weights as short text, by an adaptive binary range coder whose decoder is a few lines.

use super::weights::Bulk;

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The interval from `low` to `high` narrows with each bit, and leading bytes that both share are written out.
struct Encoder {
    low: u32,
    high: u32,
    bytes: Vec<u8>,
}

impl Encoder {
    /// `chance` is that of a 1, out of 65536.
    fn put(&mut self, chance: &mut u16, bit: bool) {
        let middle =
            self.low + ((u64::from(self.high - self.low) * u64::from(*chance)) >> 16) as u32;
        if bit {
            self.high = middle;
            *chance += (u16::MAX - *chance) >> 6;
        } else {
            self.low = middle + 1;
            *chance -= *chance >> 6;
        }
        while (self.low ^ self.high) >> 24 == 0 {
            self.bytes.push((self.low >> 24) as u8);
            self.low <<= 8;
            self.high = (self.high << 8) | 255;
        }
    }
}

pub(crate) fn pack(bulk: &Bulk) -> String {
    let mut encoder = Encoder {
        low: 0,
        high: u32::MAX,
        bytes: Vec::new(),
    };
    let mut lengths = [[1 << 15; 18]; 18];
    let mut digits = [[1 << 15; 18]; 18];
    let mut last_length = 0;
    for change in bulk.changes() {
        let code = 1 + ((change << 1) ^ (change >> 31)) as u32;
        let length = code.ilog2() as usize;
        (0..=length)
            .for_each(|place| encoder.put(&mut lengths[last_length][place], place < length));
        (0..length)
            .rev()
            .for_each(|place| encoder.put(&mut digits[length][place], (code >> place) & 1 == 1));
        last_length = length;
    }
    encoder.bytes.extend(encoder.low.to_be_bytes());
    base64(encoder.bytes)
}

/// Padded with zeros.
pub(super) fn base64(mut bytes: Vec<u8>) -> String {
    bytes.resize(bytes.len().next_multiple_of(3), 0);
    let letters = |three: &[u8]| {
        let word = u32::from_be_bytes([0, three[0], three[1], three[2]]);
        [18, 12, 6, 0].map(|shift| char::from(LETTERS[(word >> shift) as usize & 63]))
    };
    bytes.chunks(3).flat_map(letters).collect()
}
