//! What each feature adds to a score, for `eval --explain` and the reports.

use evalsmith_engine::network::Moment;
use evalsmith_engine::{Error, Extracted, Features, Game, Tables, Values};
use evalsmith_trainer::FloatNetwork;
use std::borrow::Cow;

/// What a model sees of a position.
pub struct Seen {
    pub moment: Moment,
    /// The region, the row and the value of each feature.
    pub features: Vec<(u16, u32, f32)>,
}

pub fn seen<G: Game>(game: &G, features: &G::Features, position: &G::Position) -> Seen {
    let mut extracted = Extracted::default();
    let ply = game.ply(position);
    features.extract(&[*position], &mut extracted);
    Seen {
        moment: Moment {
            stage: features.stage(ply),
            ply,
        },
        features: extracted.in_regions(0).collect(),
    }
}

/// A model in floating point, in which a small change to the features is not lost to rounding.
pub enum Worths<'a> {
    Tables(&'a Tables),
    Net(FloatNetwork<'a>),
}

impl<'a> Worths<'a> {
    pub fn new(values: &'a Values) -> Result<Worths<'a>, Error> {
        match values {
            Values::Tables(tables) => Ok(Worths::Tables(tables)),
            Values::Net(network) => Ok(Worths::Net(FloatNetwork::new(Cow::Borrowed(network)))),
        }
    }

    fn score(&self, moment: Moment, features: &[(u16, u32, f32)]) -> f64 {
        match self {
            Worths::Tables(tables) => {
                let term = |&(_, row, value): &(u16, u32, f32)| {
                    f64::from(tables.stages[moment.stage][row as usize]) * f64::from(value)
                };
                features.iter().map(term).sum::<f64>() / f64::from(tables.steps)
            }
            Worths::Net(net) => net.score_and_slopes(moment, features).0.into(),
        }
    }

    /// What each row adds in these positions, which are of one stage. For a net that is its mean slope there.
    pub fn of_rows(&self, positions: &[Seen]) -> Vec<f64> {
        let stage = positions[0].moment.stage;
        match self {
            Worths::Tables(tables) => tables.stages[stage]
                .iter()
                .map(|&weight| f64::from(weight) / f64::from(tables.steps))
                .collect(),
            Worths::Net(net) => {
                let slopes = positions
                    .iter()
                    .map(|seen| net.score_and_slopes(seen.moment, &seen.features).1);
                let add = |sums: Vec<f32>, slopes: Vec<f32>| {
                    sums.iter()
                        .zip(slopes)
                        .map(|(sum, slope)| sum + slope)
                        .collect()
                };
                let slopes = slopes.reduce(add).unwrap_or_default();
                let network = net.network();
                let worth = |row: usize| {
                    let terms = network
                        .embedding(stage, row)
                        .zip(&slopes)
                        .map(|(number, slope)| f32::from(number) * slope);
                    f64::from(terms.sum::<f32>()) / positions.len() as f64
                };
                (0..network.plan().dimensions.rows).map(worth).collect()
            }
        }
    }

    /// The position's features by kind, each with what the score would lose without it.
    pub fn of_kinds(&self, seen: &Seen, describe: &dyn Fn(usize) -> String) -> Vec<(String, f64)> {
        let kind = |&(_, row, _): &(u16, u32, f32)| {
            describe(row as usize)
                .split(':')
                .next()
                .unwrap_or_default()
                .to_string()
        };
        let kinds: Vec<String> = seen.features.iter().map(kind).collect();
        let whole = self.score(seen.moment, &seen.features);
        let without = |kind: &String| {
            let others: Vec<_> = seen
                .features
                .iter()
                .zip(&kinds)
                .filter(|pair| pair.1 != kind)
                .map(|pair| *pair.0)
                .collect();
            (kind.clone(), whole - self.score(seen.moment, &others))
        };
        let distinct = kinds
            .iter()
            .enumerate()
            .filter(|(index, kind)| !kinds[..*index].contains(kind));
        distinct.map(|(_, kind)| without(kind)).collect()
    }
}
