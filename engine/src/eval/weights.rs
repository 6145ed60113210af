//! Fitted numbers, as the trainer makes them and an evaluator takes them.

use super::network::Network;
use crate::{Error, ErrorModel};

/// Which features a model has. The game gives the names their meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Each pattern as a list of squares, such as `a1 b1 c1`.
    pub patterns: Vec<String>,
    /// Features that are not patterns, such as `mobility`.
    pub terms: Vec<String>,
    /// The number of parts into which a game is cut, each with weights of its own.
    pub stages: usize,
}

impl Shape {
    /// A shape, which [`Game::features`](crate::Game::features) checks.
    pub fn new<T: AsRef<str>>(patterns: &[T], terms: &[T], stages: usize) -> Shape {
        let owned = |names: &[T]| names.iter().map(|name| name.as_ref().to_string()).collect();
        Shape {
            patterns: owned(patterns),
            terms: owned(terms),
            stages,
        }
    }

    /// Which of a game's terms the shape has. Any other is an error.
    pub(crate) fn chosen_terms<const N: usize>(
        &self,
        known: [&str; N],
    ) -> Result<[bool; N], Error> {
        let mut chosen = [false; N];
        for name in &self.terms {
            let Some(index) = known.iter().position(|known| known == name) else {
                return Err(Error::new(format!(
                    "unknown term {:?}; there are {}",
                    name,
                    known.join(", ")
                )));
            };
            if std::mem::replace(&mut chosen[index], true) {
                return Err(Error::new(format!("the term {name} is listed twice")));
            }
        }
        if self.terms.is_empty() && self.patterns.is_empty() {
            return Err(Error::new("there is no pattern and no term"));
        }
        Ok(chosen)
    }
}

/// One number for each row and stage. A position's score is the sum over its rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Tables {
    /// The quantisation scale: the weight that is one point of score. A power of two, up to 128.
    pub steps: u32,
    /// The weights, one list a stage.
    pub stages: Vec<Vec<i16>>,
}

/// The numbers behind an evaluation.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Pattern tables.
    Tables(Tables),
    /// A net.
    Net(Network),
}

impl Values {
    /// The net, unless these are tables.
    pub fn network(&self) -> Result<&Network, Error> {
        match *self {
            Values::Tables(_) => Err(Error::new("the model is tables, not a net")),
            Values::Net(ref network) => Ok(network),
        }
    }
}

/// All that the engine needs from a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// The features.
    pub shape: Shape,
    /// Their weights.
    pub values: Values,
    /// How far shallow searches with these weights stray from deep ones. Without it, nothing is pruned.
    pub pruning: Option<ErrorModel>,
    /// The weights of [`Features::choices`](crate::Features::choices), in a game that has them.
    pub ordering: Option<Vec<i16>>,
    /// Search parameters that were tuned for these weights.
    pub parameters: Vec<(String, f64)>,
}

impl Weights {
    /// One point of score, in the integers that an evaluation gives.
    pub const SCORE_STEPS: i32 = 128;
    /// The quantisation scale of [`Weights::ordering`]: the weight that is one logit.
    pub const ORDERING_STEPS: i32 = 128;

    /// Weights for the value alone.
    pub fn new(shape: Shape, values: Values) -> Weights {
        Weights {
            shape,
            values,
            pruning: None,
            ordering: None,
            parameters: Vec::new(),
        }
    }

    /// `tables` or `net`.
    pub fn kind(&self) -> &'static str {
        match self.values {
            Values::Tables(_) => "tables",
            Values::Net(_) => "net",
        }
    }

    /// Checks that there is a weight for each of `rows` rows in every stage.
    pub fn check(&self, rows: usize) -> Result<(), Error> {
        let stages = self.shape.stages;
        let fits = match self.values {
            Values::Tables(ref tables) => {
                if !tables.steps.is_power_of_two() || tables.steps > 128 {
                    let cause = format!(
                        "the quantisation scale is {}, not a power of two up to 128",
                        tables.steps
                    );
                    return Err(Error::new(cause));
                }
                tables.stages.len() == stages
                    && tables.stages.iter().all(|stage| stage.len() == rows)
            }
            Values::Net(ref network) => {
                let dimensions = network.plan().dimensions;
                dimensions.rows == rows && dimensions.stages == stages
            }
        };
        if !fits {
            return Err(Error::new(format!(
                "the weights do not fit their shape of {rows} rows and {stages} stages"
            )));
        }
        Ok(())
    }

    /// Checks that any weights for ordering, and any policy head, are for so many rows of moves.
    pub(crate) fn check_moves(&self, move_rows: usize) -> Result<(), Error> {
        let of_head = self
            .values
            .network()
            .ok()
            .map(Network::plan)
            .filter(|plan| plan.has_policy())
            .map(|plan| plan.dimensions.move_rows);
        match self
            .ordering
            .iter()
            .map(Vec::len)
            .chain(of_head)
            .find(|&rows| rows != move_rows)
        {
            Some(rows) => Err(Error::new(format!(
                "there are {rows} weights for ordering, not {move_rows}"
            ))),
            None => Ok(()),
        }
    }
}
