//! What each feature adds to a score, for `eval --explain` and the reports.

use evalsmith_engine::{Extracted, Features, Game, Net, Values};

/// A position's stage, and the row and value of each of its features.
pub type Seen = (usize, Vec<(u32, f32)>);

pub fn seen<G: Game>(game: &G, features: &G::Features, position: &G::Position) -> Seen {
    let mut extracted = Extracted::default();
    features.extract(&[*position], &mut extracted);
    (features.stage(game.ply(position)), extracted.of(0).collect())
}

/// The score, and its slope in each number of a row. Tables have rows of one number.
fn score_and_slopes(values: &Values, (stage, features): &Seen) -> (f64, Vec<f64>) {
    let net = match values {
        Values::Net(net) => net,
        Values::Tables(tables) => {
            let sum: f64 = features
                .iter()
                .map(|&(row, value)| f64::from(tables.stages[*stage][row as usize]) * f64::from(value))
                .sum();
            return (sum / f64::from(tables.steps), vec![1.0 / f64::from(tables.steps)]);
        }
        _ => unreachable!("the engine has two kinds of model"),
    };
    let layers = &net.stages[*stage];
    let sum = |lane: usize| {
        let rows = features
            .iter()
            .map(|&(row, value)| f64::from(net.rows[row as usize * net.width + lane]) * f64::from(value));
        (f64::from(layers.sum_bias[lane]) + rows.sum::<f64>()).max(0.0)
    };
    let inputs: Vec<f64> = (0..net.width).map(sum).collect();
    let (mut score, mut slopes) = (f64::from(layers.output_bias) / f64::from(Net::OUTPUT_STEPS), vec![0.0; net.width]);
    for unit in 0..net.hidden {
        let weight =
            |lane: usize| f64::from(layers.hidden_weights[lane * net.hidden + unit]) * f64::from(inputs[lane] > 0.0);
        let hidden =
            f64::from(layers.hidden_bias[unit]) + (0..net.width).map(|lane| inputs[lane] * weight(lane)).sum::<f64>();
        let shift = f64::from(1 << (Net::HIDDEN_SHIFT + Net::OUTPUT_SHIFT)) * f64::from(Net::OUTPUT_STEPS);
        let output = f64::from(hidden > 0.0) * f64::from(layers.output_weights[unit]) / shift;
        score += hidden * output;
        slopes.iter_mut().enumerate().for_each(|(lane, slope)| *slope += weight(lane) * output);
    }
    (score, slopes)
}

/// What each row adds in these positions, which are of one stage. For a net that is its mean slope there.
pub fn row_worths(values: &Values, positions: &[Seen]) -> Vec<f64> {
    let slopes = positions.iter().map(|seen| score_and_slopes(values, seen).1);
    let slopes = slopes
        .reduce(|sums, slopes| sums.iter().zip(slopes).map(|(sum, slope)| sum + slope).collect())
        .unwrap_or_default();
    let worth = |numbers: &mut dyn Iterator<Item = f64>| {
        numbers.zip(&slopes).map(|(number, slope)| number * slope).sum::<f64>() / positions.len() as f64
    };
    match values {
        Values::Tables(tables) => {
            tables.stages[positions[0].0].iter().map(|&weight| worth(&mut [f64::from(weight)].into_iter())).collect()
        }
        Values::Net(net) => {
            net.rows.chunks(net.width).map(|row| worth(&mut row.iter().map(|&number| number.into()))).collect()
        }
        _ => unreachable!("the engine has two kinds of model"),
    }
}

/// The position's features by kind, each with what the score would lose without it.
pub fn parts<G: Game>(features: &G::Features, values: &Values, seen: &Seen) -> Vec<(String, f64)> {
    let kinds: Vec<String> = seen
        .1
        .iter()
        .map(|&(row, _)| features.describe(row as usize).split(':').next().unwrap_or_default().to_string())
        .collect();
    let without = |kind: &String| {
        let others = seen.1.iter().zip(&kinds).filter(|pair| pair.1 != kind).map(|pair| *pair.0).collect();
        (kind.clone(), score_and_slopes(values, seen).0 - score_and_slopes(values, &(seen.0, others)).0)
    };
    kinds
        .iter()
        .enumerate()
        .filter(|(index, kind)| !kinds[..*index].contains(kind))
        .map(|(_, kind)| without(kind))
        .collect()
}
