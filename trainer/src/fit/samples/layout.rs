//! A sample's bytes: a packed position, and then its label.

use crate::dataset::labels::Scores;
use evalsmith_data::LabelKind;
use evalsmith_engine::Scale;

/// The steps from the worst outcome to the best. With a power of two, a whole margin is kept exactly.
const OUTCOME_STEPS: f32 = 32768.0;
const WEIGHT_SCALE: f32 = 256.0;
/// The bytes of the two outcomes, the weight and the flags.
const TAIL: usize = 7;
const NO_MOVE: u32 = u32::MAX;

/// All that is known of a position. The loss makes a target and a weight of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    /// [`Scores::search`] as an expected outcome, a margin or a chance of winning, since those can be averaged.
    pub(crate) search: f32,
    /// [`Scores::result`] likewise.
    pub(crate) result: f32,
    /// That of its input.
    pub(crate) weight: f32,
    pub(crate) kind: LabelKind,
    pub(crate) validation: bool,
    /// Whether it was added to the user's inputs.
    pub(crate) built_in: bool,
    /// The code of the move that was played, if that is one to learn from.
    pub(crate) played: Option<u32>,
}

impl Label {
    /// That of a training sample of the user's, with the usual weight.
    #[inline]
    pub(crate) fn new(scale: Scale, scores: Scores) -> Label {
        Label {
            search: scale.expectation(scores.search),
            result: scale.expectation(scores.result),
            weight: 1.0,
            kind: scores.kind,
            validation: false,
            built_in: false,
            played: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    packed_len: usize,
    /// The worst outcome.
    worst: f32,
    /// The difference between neighbouring stored outcomes.
    step: f32,
    /// Only a policy head needs the moves, and they take room.
    has_moves: bool,
}

impl Layout {
    pub(super) fn new(packed_len: usize, scale: Scale, max_score: f32, has_moves: bool) -> Layout {
        let worst = scale.expectation(-max_score);
        Layout {
            packed_len,
            worst,
            step: (scale.expectation(max_score) - worst) / OUTCOME_STEPS,
            has_moves,
        }
    }

    #[inline]
    pub(super) fn sample_len(self) -> usize {
        self.packed_len + TAIL + if self.has_moves { size_of::<u32>() } else { 0 }
    }

    #[inline]
    pub(super) fn encode(self, position: &[u8], label: &Label, out: &mut Vec<u8>) {
        let steps = |outcome: f32| ((outcome - self.worst) / self.step + 0.5) as u16;
        let weight = ((label.weight * WEIGHT_SCALE + 0.5) as u16).max(1);
        let mut tail = [0; TAIL];
        tail[0..2].copy_from_slice(&steps(label.search).to_le_bytes());
        tail[2..4].copy_from_slice(&steps(label.result).to_le_bytes());
        tail[4..6].copy_from_slice(&weight.to_le_bytes());
        tail[6] = 4 * label.kind as u8 + 2 * u8::from(label.built_in) + u8::from(label.validation);
        out.extend_from_slice(&position[..self.packed_len]);
        out.extend_from_slice(&tail);
        if self.has_moves {
            out.extend_from_slice(&label.played.unwrap_or(NO_MOVE).to_le_bytes());
        }
    }

    #[inline]
    pub(super) fn label(self, sample: &[u8]) -> Label {
        let (tail, played) = sample[self.packed_len..]
            .split_first_chunk::<TAIL>()
            .expect("a sample has its tail");
        let number = |at: usize| f32::from(u16::from_le_bytes([tail[at], tail[at + 1]]));
        let flags = tail[6];
        Label {
            search: self.worst + number(0) * self.step,
            result: self.worst + number(2) * self.step,
            weight: number(4) / WEIGHT_SCALE,
            kind: [LabelKind::Result, LabelKind::Search, LabelKind::Exact][usize::from(flags / 4)],
            built_in: flags & 2 != 0,
            validation: flags & 1 != 0,
            played: played
                .first_chunk()
                .map(|&code| u32::from_le_bytes(code))
                .filter(|&code| code != NO_MOVE),
        }
    }
}
