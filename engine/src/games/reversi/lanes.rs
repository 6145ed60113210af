//! A vector of pattern indices.

/// Images handled at once.
pub(super) const LANES: usize = 64;

/// One number for each image of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(super) [i16; LANES]);

impl Lanes {
    pub(super) const ZERO: Lanes = Lanes([0; LANES]);

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Lanes) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(lane, &other)| *lane = lane.wrapping_add(other));
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, other: &Lanes) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(lane, &other)| *lane = lane.wrapping_sub(other));
    }
}
