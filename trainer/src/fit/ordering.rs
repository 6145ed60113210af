//! Weights for ordering moves: a softmax over each position's choices, fitted to the moves that were played.

use super::learner::quantise;
use crate::{Progress, Reporter};
use evalsmith_engine::{Error, Features, Game, Random, Weights};
use rayon::prelude::*;

/// The most examples that are kept, as an even sample of all.
const MOST: usize = 400_000;
const EPOCHS: usize = 2;
/// Examples whose choices are listed at once.
const BATCH: usize = 4096;
/// The first step of a row, in logits.
const RATE: f32 = 0.25;

/// Positions with the move that was played, and whether each is for validation.
pub(super) struct Examples<G: Game> {
    kept: Vec<(G::Position, G::Move, bool)>,
    seen: usize,
    random: Random,
}

impl<G: Game> Examples<G> {
    pub(super) fn new(seed: u64) -> Examples<G> {
        Examples { kept: Vec::new(), seen: 0, random: Random::new(seed, u64::MAX - 1) }
    }

    pub(super) fn offer(&mut self, position: &G::Position, played: G::Move, validation: bool) {
        self.seen += 1;
        if self.kept.len() < MOST {
            self.kept.push((*position, played, validation));
        } else if let Some(place) = self.kept.get_mut(self.random.below(self.seen)) {
            *place = (*position, played, validation);
        }
    }

    /// The weights, and the share of the validation choices in which they rank the played move first.
    pub(super) fn fit(
        mut self,
        features: &G::Features,
        from: Option<&[i16]>,
        report: Reporter,
    ) -> Result<(Option<Vec<i16>>, Option<f64>), Error> {
        if self.kept.iter().all(|example| example.2) {
            return Ok((from.map(<[i16]>::to_vec), None));
        }
        report(Progress::Task("fitting the move order", Some((EPOCHS * self.kept.len()) as u64)));
        let steps = Weights::ORDERING_STEPS as f32;
        let start = |row: usize| from.map_or(0.0, |from| f32::from(from[row]) / steps);
        let mut softmax = Softmax { weights: (0..features.move_rows()).map(start).collect(), squares: Vec::new() };
        softmax.squares = vec![0.1; softmax.weights.len()];
        let (mut judged, mut agreed) = (0.0, 0.0);
        for epoch in 1..=EPOCHS {
            self.random.shuffle(&mut self.kept);
            // Validation comes last, so that it sees the finished weights.
            self.kept.sort_by_key(|example| example.2);
            for batch in self.kept.chunks(BATCH) {
                let listed: Vec<_> = batch.par_iter().map(|example| features.choices(&example.0)).collect();
                for (choices, &(_, played, validation)) in listed.iter().zip(batch).filter(|pair| pair.0.len() > 1) {
                    let Some(played) = choices.iter().position(|choice| choice.0 == played) else { continue };
                    let chances = softmax.chances(choices);
                    if !validation {
                        softmax.step(choices, &chances, played);
                    } else if epoch == EPOCHS {
                        judged += 1.0;
                        agreed += f64::from(chances.iter().filter(|&&chance| chance >= chances[played]).count() == 1);
                    }
                }
                report(Progress::Steps(batch.len() as u64));
            }
        }
        let rounded = softmax.weights.iter().map(|&weight| quantise(weight, steps)).collect::<Result<_, _>>()?;
        Ok((Some(rounded), (judged > 0.0).then(|| agreed / judged)))
    }
}

/// Weights in logits, with Adagrad's sums of squared gradients.
struct Softmax {
    weights: Vec<f32>,
    squares: Vec<f32>,
}

impl Softmax {
    fn chances<M>(&self, choices: &[(M, [u32; 3])]) -> Vec<f32> {
        let rank = |choice: &(M, [u32; 3])| choice.1.iter().map(|&row| self.weights[row as usize]).sum::<f32>();
        let mut chances: Vec<f32> = choices.iter().map(rank).collect();
        let best = chances.iter().copied().fold(f32::MIN, f32::max);
        chances.iter_mut().for_each(|rank| *rank = (*rank - best).exp());
        let total: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        chances
    }

    fn step<M>(&mut self, choices: &[(M, [u32; 3])], chances: &[f32], played: usize) {
        for (index, (choice, chance)) in choices.iter().zip(chances).enumerate() {
            let pull = f32::from(index == played) - chance;
            for row in choice.1.map(|row| row as usize) {
                self.squares[row] += pull * pull;
                self.weights[row] += RATE * pull / self.squares[row].sqrt();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_come_to_match_how_often_each_move_is_played() {
        let choices = [((), [0, 3, 3]), ((), [1, 3, 3]), ((), [2, 3, 3])];
        let mut softmax = Softmax { weights: vec![0.0; 4], squares: vec![0.1; 4] };
        for played in [0, 1, 0, 0, 2, 0, 1, 0, 0, 1].repeat(500) {
            softmax.step(&choices, &softmax.chances(&choices), played);
        }
        for (chance, share) in softmax.chances(&choices).iter().zip([0.6, 0.3, 0.1]) {
            assert!((chance - share).abs() < 0.02, "{chance} for {share}");
        }
    }
}
