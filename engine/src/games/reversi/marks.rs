//! Marked patterns, whose empty squares also say who can play there. That depends on discs far outside the
//! pattern, so their indices are not kept from move to move, but worked out afresh.
//!
//! An index is a number in base 6. An empty square's digit is 1 if the mover can play there, plus 2 if the
//! opponent can. The mover's disc is 4 and the opponent's 5.

use super::Square;
use super::board::Board;
use super::kernel::Kernel;

/// The states of a square.
pub(super) const STATES: usize = 6;
/// The index of 6 squares is the largest that fits in 16 bits.
pub(super) const MAX_SQUARES: usize = 6;
/// Images handled at once.
pub(super) const LANES: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Places([u16; LANES]);

/// The three bits of every square's digit, highest first.
pub(super) type Planes = [u64; 3];

/// Where two successive squares of every image are: in which byte of a plane, and at which bit of that.
/// A place that an image lacks has the byte 128, which a shuffle reads as 0.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Probe {
    pub(super) bytes: [u8; 2 * LANES],
    pub(super) bits: [u8; 2 * LANES],
}

/// Up to `LANES` marked images.
pub(super) struct MarkedBlock {
    pub(super) count: usize,
    first_slots: [u32; LANES],
    /// The squares of all its images. Masking the others keeps the look-ups within a few cache lines.
    cover: u64,
    /// For each row of the board and each set of its squares, the sum of their place values in each image.
    places: Box<[[Places; 256]; 8]>,
    #[cfg(target_arch = "x86_64")]
    pub(super) probes: [Probe; MAX_SQUARES / 2],
}

impl MarkedBlock {
    /// Each image comes with its pattern's first slot.
    pub(super) fn new(images: &[(u32, Vec<Square>)]) -> MarkedBlock {
        let mut block = MarkedBlock {
            count: images.len(),
            first_slots: [0; LANES],
            cover: 0,
            places: Box::new([[Places([0; LANES]); 256]; 8]),
            #[cfg(target_arch = "x86_64")]
            probes: probes(images),
        };
        for (lane, image) in images.iter().enumerate() {
            block.first_slots[lane] = image.0;
            for (place, square) in image.1.iter().enumerate() {
                block.cover |= square.bit();
                let value = STATES.pow(place as u32) as u16;
                for (set, places) in block.places[square.row()].iter_mut().enumerate() {
                    places.0[lane] += value * ((set >> square.column()) & 1) as u16;
                }
            }
        }
        block
    }

    /// The slot of each image, on a board where the mover and the opponent have these moves.
    #[inline(always)]
    pub(super) fn slots<K: Kernel>(
        &self,
        kernel: K,
        board: Board,
        moves: (u64, u64),
    ) -> [u32; LANES] {
        let planes = [
            board.mover | board.opponent,
            moves.1,
            moves.0 | board.opponent,
        ];
        let indices = kernel.marked_indices(self, planes);
        let mut slots = self.first_slots;
        for (slot, &index) in slots.iter_mut().zip(&indices) {
            *slot = slot.wrapping_add(u32::from(index));
        }
        slots
    }

    /// The index of each image, looked up row by row.
    #[inline(always)]
    pub(super) fn indices(&self, planes: Planes) -> [u16; LANES] {
        let mut indices = [0u16; LANES];
        for &plane in &planes {
            let rows = (plane & self.cover).to_le_bytes();
            for index in &mut indices {
                *index = index.wrapping_add(*index);
            }
            for (places, &set) in self.places.iter().zip(&rows) {
                let places = places[usize::from(set)].0;
                for (index, &value) in indices.iter_mut().zip(&places) {
                    *index = index.wrapping_add(value);
                }
            }
        }
        indices
    }
}

#[cfg(target_arch = "x86_64")]
fn probes(images: &[(u32, Vec<Square>)]) -> [Probe; MAX_SQUARES / 2] {
    let blank = Probe {
        bytes: [128; 2 * LANES],
        bits: [1; 2 * LANES],
    };
    let mut probes = [blank; MAX_SQUARES / 2];
    for (lane, image) in images.iter().enumerate() {
        for (place, square) in image.1.iter().enumerate() {
            let probe = &mut probes[place / 2];
            probe.bytes[2 * lane + place % 2] = square.row() as u8;
            probe.bits[2 * lane + place % 2] = 1 << square.column();
        }
    }
    probes
}
