//! Going on from a model, which may lack some of the recipe's patterns and terms.

use super::training::Training;
use evalsmith_engine::network::{Dimensions, Numbers};
use evalsmith_engine::{Error, Features, Game, Network, Shape, Tables, Values, Weights};
use std::borrow::Cow;
use std::collections::HashMap;

/// The weights that a fit starts from, in its recipe's shape.
pub(super) fn starting_weights<'a, G: Game>(
    game: &G,
    training: &'a Training,
) -> Result<Option<Cow<'a, Weights>>, Error> {
    let (Some(model), recipe) = (&training.from, &training.recipe) else {
        return Ok(None);
    };
    model.evaluator(game)?;
    if let Some(cause) = recipe.mismatch(&model.weights) {
        return Err(Error::at(&model.name, cause));
    }
    if model.weights.shape == recipe.shape() {
        return Ok(Some(Cow::Borrowed(&model.weights)));
    }
    with_shape(game, &model.weights, recipe.shape()).map(|weights| Some(Cow::Owned(weights)))
}

/// The same evaluation in a shape with more patterns or terms, whose weights are 0.
fn with_shape<G: Game>(game: &G, weights: &Weights, shape: Shape) -> Result<Weights, Error> {
    let (old, new) = (game.features(&weights.shape)?, game.features(&shape)?);
    // A term may move the rows after it, so rows are matched by name.
    let named: HashMap<String, usize> = (0..old.rows())
        .map(|row| (old.describe(row), row))
        .collect();
    let sources: Vec<Option<usize>> = (0..new.rows())
        .map(|row| named.get(&new.describe(row)).copied())
        .collect();
    let values = match &weights.values {
        Values::Tables(tables) => {
            let stage = |old: &Vec<i16>| {
                sources
                    .iter()
                    .map(|source| source.map_or(0, |row| old[row]))
                    .collect()
            };
            Values::Tables(Tables {
                steps: tables.steps,
                stages: tables.stages.iter().map(stage).collect(),
            })
        }
        Values::Net(network) => Values::Net(with_rows(network, &sources)?),
    };
    let mut wider = weights.clone();
    (wider.shape, wider.values) = (shape, values);
    Ok(wider)
}

/// A net whose embeddings are those of these rows, or 0.
fn with_rows(network: &Network, sources: &[Option<usize>]) -> Result<Network, Error> {
    let (plan, mut tensors) = (network.plan(), network.tensors().to_vec());
    for tensor in plan.embeddings() {
        let (spec, old) = (&plan.tensors[tensor], &network.tensors()[tensor]);
        let embedding = |copy: usize, source: Option<usize>| {
            let first = source.map(|row| copy * spec.size() + row * spec.width());
            (0..spec.width()).map(move |lane| Some(first.map_or(0, |first| old.get(first + lane))))
        };
        let copies = 0..plan.dimensions.copies(spec.by);
        let numbers = copies.flat_map(|copy| {
            sources
                .iter()
                .flat_map(move |&source| embedding(copy, source))
        });
        tensors[tensor] =
            Numbers::collect(spec.bits, numbers).expect("the numbers had these bits before");
    }
    Network::new(
        network.architecture().clone(),
        Dimensions {
            rows: sources.len(),
            ..plan.dimensions
        },
        tensors,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::amazons::Amazons;
    use evalsmith_engine::gomoku::Gomoku;
    use evalsmith_engine::nogo::NoGo;
    use evalsmith_engine::reversi::Reversi;
    use evalsmith_engine::{Evaluator, Random};
    use evalsmith_models::Model;

    fn evaluates_alike<G: Game>(game: &G, model: &str, feature: &str) {
        let weights = Model::open(model).unwrap().weights;
        let mut shape = weights.shape.clone();
        let names = if feature.contains(' ') {
            &mut shape.patterns
        } else {
            &mut shape.terms
        };
        assert!(!names.iter().any(|own| own == feature));
        names.push(feature.to_string());
        let wider = with_shape(game, &weights, shape).unwrap();
        let [old, new] = [&weights, &wider].map(|weights| game.evaluator(weights).unwrap());
        let (mut position, mut random) = (game.start(), Random::new(1, 0));
        for _ in 0..30 {
            let moves = game.legal_moves(&position);
            position = game.play(&position, *random.pick(&moves).unwrap()).unwrap();
            assert_eq!(old.evaluate(&position), new.evaluate(&position), "{model}");
        }
    }

    #[test]
    fn a_new_term_or_pattern_changes_no_value() {
        evaluates_alike(&Reversi, "reversi-hand", "marked a1 b1");
        evaluates_alike(&Gomoku::default(), "gomoku", "white");
        evaluates_alike(&Gomoku::default(), "gomoku-hand", "white");
        evaluates_alike(&Reversi, "reversi-hand", "parity");
        evaluates_alike(&Amazons::default(), "amazons-hand", "squares");
        evaluates_alike(&Amazons::default(), "amazons-hand", "blocks");
        evaluates_alike(&NoGo, "nogo-hand", "margin");
        evaluates_alike(&Amazons::default(), "amazons", "confinement");
    }
}
