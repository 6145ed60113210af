//! A sample's bytes: a packed position, and then its label.

use evalsmith_data::LabelKind;

/// The quantisation scale of a score, as a share of the best.
const SCORE_SCALE: f32 = 16384.0;
const WEIGHT_SCALE: f32 = 256.0;
/// The bytes of the score, the weight and the flags.
const TAIL: usize = 5;
const NO_MOVE: u32 = u32::MAX;

/// All that is known of a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub(crate) score: f32,
    pub(crate) weight: f32,
    pub(crate) kind: LabelKind,
    pub(crate) validation: bool,
    /// Whether it is from the built-in opening, and not from the user's inputs.
    pub(crate) built_in: bool,
    /// The code of the move that was played, if that is one to learn from.
    pub(crate) played: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) packed_len: usize,
    pub(super) max_score: f32,
    /// Only a policy head needs the moves, and they take room.
    pub(super) has_moves: bool,
}

impl Layout {
    #[inline]
    pub(super) fn sample_len(self) -> usize {
        self.packed_len + TAIL + if self.has_moves { size_of::<u32>() } else { 0 }
    }

    #[inline]
    pub(super) fn encode(self, position: &[u8], label: &Label, out: &mut Vec<u8>) {
        let score = ((label.score / self.max_score + 1.0) * SCORE_SCALE + 0.5) as u16;
        let weight = ((label.weight * WEIGHT_SCALE + 0.5) as u16).max(1);
        let ([a, b], [c, d]) = (score.to_le_bytes(), weight.to_le_bytes());
        out.extend_from_slice(&position[..self.packed_len]);
        let flags =
            4 * label.kind as u8 + 2 * u8::from(label.built_in) + u8::from(label.validation);
        out.extend_from_slice(&[a, b, c, d, flags]);
        if self.has_moves {
            out.extend_from_slice(&label.played.unwrap_or(NO_MOVE).to_le_bytes());
        }
    }

    #[inline]
    pub(super) fn label(self, sample: &[u8]) -> Label {
        let tail = sample[self.packed_len..].split_first_chunk::<TAIL>();
        let (&[a, b, c, d, flags], played) = tail.expect("a sample has its tail");
        Label {
            score: (f32::from(u16::from_le_bytes([a, b])) / SCORE_SCALE - 1.0) * self.max_score,
            weight: f32::from(u16::from_le_bytes([c, d])) / WEIGHT_SCALE,
            kind: [LabelKind::Result, LabelKind::Search, LabelKind::Exact][usize::from(flags / 4)],
            built_in: flags & 2 != 0,
            validation: flags % 2 == 1,
            played: played
                .first_chunk()
                .map(|&code| u32::from_le_bytes(code))
                .filter(|&code| code != NO_MOVE),
        }
    }
}
