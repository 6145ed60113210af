//! Weights for ordering moves: a softmax over each position's choices, fitted to the moves that were played.

use super::learner::quantise;
use super::loss::softmax;
use super::problem::Problem;
use crate::{Progress, Reporter};
use evalsmith_engine::{Error, Random, Weights};
use rayon::prelude::*;

/// The most examples that are kept, as an even sample of all.
const MOST: usize = 400_000;
const EPOCHS: usize = 2;
/// Examples whose choices are listed at once.
const BATCH: usize = 4096;
/// The first step of a row, in logits.
const LEARNING_RATE: f32 = 0.25;

struct Example {
    position: Box<[u8]>,
    played: u32,
    validation: bool,
}

/// Positions with the move that was played, by reservoir sampling.
pub(super) struct Examples {
    kept: Vec<Example>,
    seen: usize,
    random: Random,
}

pub(super) struct Ordering {
    pub(super) weights: Option<Vec<i16>>,
    /// The share of the validation positions in which they rank the played move first.
    pub(super) agreement: Option<f64>,
}

impl Examples {
    pub(super) fn new(seed: u64) -> Examples {
        Examples {
            kept: Vec::new(),
            seen: 0,
            random: Random::new(seed, u64::MAX - 1),
        }
    }

    pub(super) fn offer(&mut self, position: &[u8], played: u32, validation: bool) {
        let example = || Example {
            position: position.into(),
            played,
            validation,
        };
        self.seen += 1;
        if self.kept.len() < MOST {
            self.kept.push(example());
        } else if let Some(place) = self.kept.get_mut(self.random.below(self.seen)) {
            *place = example();
        }
    }

    pub(super) fn fit(
        mut self,
        problem: &Problem,
        from: Option<&[i16]>,
        report: Reporter,
    ) -> Result<Ordering, Error> {
        if self.kept.iter().all(|example| example.validation) {
            return Ok(Ordering {
                weights: from.map(<[i16]>::to_vec),
                agreement: None,
            });
        }
        report(Progress::Task(
            "fitting the move order",
            Some((EPOCHS * self.kept.len()) as u64),
        ));
        let scale = Weights::ORDERING_STEPS as f32;
        let start = |row: usize| from.map_or(0.0, |from| f32::from(from[row]) / scale);
        let mut softmax = Softmax {
            weights: (0..problem.facts.dimensions.move_rows).map(start).collect(),
            squares: Vec::new(),
        };
        softmax.squares = vec![0.1; softmax.weights.len()];
        let (mut judged, mut agreed) = (0.0, 0.0);
        for epoch in 1..=EPOCHS {
            self.random.shuffle(&mut self.kept);
            // Validation comes last, so that it sees the finished weights.
            self.kept.sort_by_key(|example| example.validation);
            for batch in self.kept.chunks(BATCH) {
                problem.cancel.check()?;
                let list =
                    |example: &Example| problem.game.decisions(&example.position, example.played);
                let listed: Vec<_> = batch.par_iter().map(list).collect();
                for (steps, example) in listed.iter().zip(batch).filter(|pair| !pair.0.is_empty()) {
                    if !example.validation {
                        steps.iter().for_each(|step| {
                            softmax.step(&step.rows, &softmax.chances(&step.rows), step.chosen)
                        });
                    } else if epoch == EPOCHS {
                        // A move of several steps, as in Amazons, counts once, as it does for the policy head.
                        judged += 1.0;
                        agreed += f64::from(
                            steps
                                .iter()
                                .all(|step| softmax.puts_first(&step.rows, step.chosen)),
                        );
                    }
                }
                report(Progress::Steps(batch.len() as u64));
            }
        }
        let rounded = softmax
            .weights
            .iter()
            .map(|&weight| quantise(weight, scale))
            .collect::<Result<_, _>>()?;
        Ok(Ordering {
            weights: Some(rounded),
            agreement: (judged > 0.0).then(|| agreed / judged),
        })
    }
}

/// Weights in logits, with Adagrad's sums of squared gradients.
struct Softmax {
    weights: Vec<f32>,
    squares: Vec<f32>,
}

impl Softmax {
    fn chances(&self, choices: &[[u32; 3]]) -> Vec<f32> {
        let logit = |choice: &[u32; 3]| {
            choice
                .iter()
                .map(|&row| self.weights[row as usize])
                .sum::<f32>()
        };
        let mut chances: Vec<f32> = choices.iter().map(logit).collect();
        softmax(&mut chances);
        chances
    }

    fn puts_first(&self, choices: &[[u32; 3]], played: usize) -> bool {
        let chances = self.chances(choices);
        chances
            .iter()
            .filter(|&&chance| chance >= chances[played])
            .count()
            == 1
    }

    fn step(&mut self, choices: &[[u32; 3]], chances: &[f32], played: usize) {
        for (index, (choice, chance)) in choices.iter().zip(chances).enumerate() {
            let gradient = f32::from(index == played) - chance;
            for row in choice.map(|row| row as usize) {
                self.squares[row] += gradient * gradient;
                self.weights[row] += LEARNING_RATE * gradient / self.squares[row].sqrt();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_come_to_match_how_often_each_move_is_played() {
        let choices = [0, 1, 2].map(|code| [code, 3, 3]);
        let mut softmax = Softmax {
            weights: vec![0.0; 4],
            squares: vec![0.1; 4],
        };
        for played in [0, 1, 0, 0, 2, 0, 1, 0, 0, 1].repeat(500) {
            softmax.step(&choices, &softmax.chances(&choices), played);
        }
        for (chance, share) in softmax.chances(&choices).iter().zip([0.6, 0.3, 0.1]) {
            assert!((chance - share).abs() < 0.02, "{chance} for {share}");
        }
    }
}
