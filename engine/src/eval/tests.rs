//! Made-up weights, and the arithmetic of docs/exports.md, for the tests of every game.

use super::network::tests::{ARCHITECTURES, by_definition, random_network};
use super::network::{Dimensions, Moment};
use crate::*;

pub(crate) fn random_tables<G: Game>(game: &G, shape: Shape, seed: u64) -> Weights {
    let (mut random, rows) = (Random::new(seed, 0), game.features(&shape).unwrap().rows());
    let stages = (0..shape.stages)
        .map(|_| (0..rows).map(|_| random.below(41) as i16 - 20).collect())
        .collect();
    Weights::new(shape, Values::Tables(Tables { steps: 16, stages }))
}

pub(crate) fn random_net<G: Game>(game: &G, shape: Shape, width: usize, hidden: usize) -> Weights {
    let mut random = Random::new(width as u64, hidden as u64);
    let mut numbers = |count: usize, most: i32| -> Vec<i32> {
        (0..count)
            .map(|_| random.below(2 * most as usize + 1) as i32 - most)
            .collect()
    };
    let rows = numbers(game.features(&shape).unwrap().rows() * width, 20)
        .iter()
        .map(|&number| number as i8)
        .collect();
    let narrow = |numbers: Vec<i32>| numbers.iter().map(|&number| number as i16).collect();
    let stage = |_| NetStage {
        sum_bias: narrow(numbers(width, 50)),
        hidden_weights: narrow(numbers(width * hidden, 2000)),
        hidden_bias: numbers(hidden, 50_000),
        output_weights: numbers(hidden, 5000),
        output_bias: 77,
    };
    let stages = (0..shape.stages).map(stage).collect();
    Weights::new(
        shape,
        Values::Net(Net {
            width,
            hidden,
            rows,
            stages,
        }),
    )
}

/// The score from the trainer's features, before its limit, in 128ths.
pub(crate) fn slow_score<G: Game>(
    game: &G,
    weights: &Weights,
    features: &G::Features,
    position: &G::Position,
) -> i64 {
    let (mut batch, mut extracted, place) = (
        vec![game.start(); 70],
        Extracted::default(),
        game.hash(position) as usize % 70,
    );
    batch[place] = *position;
    features.extract(&batch, &mut extracted);
    let stage = features.stage(game.ply(position));
    let sum = |weight: &dyn Fn(usize) -> i64| {
        extracted
            .of(place)
            .map(|(row, value)| weight(row as usize) * (value * 1024.0) as i64)
            .sum::<i64>()
    };
    match &weights.values {
        Values::Tables(tables) => {
            sum(&|row| tables.stages[stage][row].into()) * 128 / i64::from(tables.steps) / 1024
        }
        Values::Net(net) => {
            let layers = &net.stages[stage];
            let input = |lane: usize| {
                ((sum(&|row| net.rows[row * net.width + lane].into()) + 512) >> 10)
                    + i64::from(layers.sum_bias[lane])
            };
            let inputs: Vec<i64> = (0..net.width).map(|lane| input(lane).max(0)).collect();
            let unit = |unit: usize| {
                let weighted = inputs
                    .iter()
                    .zip(layers.hidden_weights[unit..].iter().step_by(net.hidden))
                    .map(|(input, &weight)| input * i64::from(weight));
                ((weighted.sum::<i64>() + i64::from(layers.hidden_bias[unit])).max(0) >> 8)
                    * i64::from(layers.output_weights[unit])
            };
            ((0..net.hidden).map(unit).sum::<i64>() >> 16) + i64::from(layers.output_bias)
        }
        Values::Network(network) => {
            let moment = Moment {
                stage,
                ply: game.ply(position),
            };
            by_definition(
                network,
                moment,
                &extracted.in_regions(place).collect::<Vec<_>>(),
                &[],
            )
            .0
        }
    }
}

pub(crate) fn random_positions<G: Game>(game: &G, seed: u64, games: u64) -> Vec<G::Position> {
    let play = |number| {
        let mut random = Random::new(seed, number);
        std::iter::successors(Some(game.start()), move |position| {
            game.play(position, *random.pick(&game.opening_moves(position))?)
        })
    };
    (0..games).flat_map(play).collect()
}

#[test]
fn the_portable_functions_are_as_near_as_they_claim() {
    for x in (-80..=80).map(|tenths| f64::from(tenths) / 10.0) {
        assert!((arithmetic::exp(x) / x.exp() - 1.0).abs() < 0.01, "{x}");
        assert!(
            (arithmetic::log(x.abs().exp() as f32) - x.abs() as f32).abs() < 0.006,
            "{x}"
        );
    }
}

#[test]
fn odds_and_chances_undo_each_other_and_the_loss_is_least_at_the_truth() {
    for truth in [-60.0, -7.0, 0.0, 11.0] {
        assert!((Scale::Odds.score(Scale::Odds.expectation(truth)) - truth).abs() < 0.01);
        assert!(
            [-1.0, 1.0].iter().all(
                |step| Scale::Odds.error(truth + step, truth) > Scale::Odds.error(truth, truth)
            )
        );
    }
    assert_eq!(
        [Scale::Odds.error(0.0, 100.0), Scale::Odds.score(1.0)],
        [std::f32::consts::LN_2, 100.0]
    );
}

fn random_layers<G: Game>(game: &G, shape: &Shape, layers: &[&str]) -> Weights {
    let features = game.features(shape).unwrap();
    let (rows, move_rows) = (features.rows(), features.move_rows());
    let dimensions = Dimensions {
        rows,
        move_rows,
        stages: shape.stages,
        plies: game.max_ply() + 1,
        max_score: game.max_score(),
    };
    Weights::new(
        shape.clone(),
        Values::Network(random_network(layers, dimensions, 0.5)),
    )
}

fn check_every_kind_of_model<G: Game>(game: &G, shape: Shape) {
    let features = game.features(&shape).unwrap();
    let mut models = vec![
        random_tables(game, shape.clone(), 1),
        random_net(game, shape.clone(), 96, 32),
    ];
    let possible = ARCHITECTURES
        .iter()
        .filter(|layers| shape.stages > 1 || !layers.concat().contains("phases"));
    models.extend(possible.map(|layers| random_layers(game, &shape, layers)));
    for weights in models {
        assert_eq!(
            Weights::from_sections(&weights.to_sections()).unwrap(),
            weights
        );
        let (own, general) = (
            game.evaluator(&weights).unwrap(),
            ModelEvaluator::new(game, &weights).unwrap(),
        );
        let as_layers = weights
            .values
            .network()
            .map(|network| Values::Network(network.into_owned()));
        let as_layers = Weights::new(shape.clone(), as_layers.unwrap_or(weights.values.clone()));
        for position in random_positions(game, 2, 2) {
            let score = general.evaluate(&position);
            assert_eq!(
                score,
                own.evaluate(&position),
                "{}",
                game.board_text(&position)
            );
            if score.abs() < 63.0 && game.result(&position).is_none() {
                assert_eq!(
                    (score * 128.0) as i64,
                    slow_score(game, &as_layers, &features, &position)
                );
            }
        }
    }
}

#[test]
fn the_one_evaluator_and_the_games_own_follow_the_definitions() {
    check_every_kind_of_model(
        &reversi::Reversi,
        Shape::new(&["a1 b1 b2"], &["mobility"], 6),
    );
    check_every_kind_of_model(
        &gomoku::Gomoku::default(),
        Shape::new(&[], &["points", "threats"], 1),
    );
    let renju = gomoku::Gomoku::new(11, gomoku::Rule::Renju).unwrap();
    check_every_kind_of_model(
        &renju,
        Shape::new(&[], &["points", "stones", "threats", "regions", "white"], 1),
    );
    check_every_kind_of_model(
        &amazons::Amazons::new(8).unwrap(),
        Shape::new(&[], &["queen", "mobility", "amazons"], 4),
    );
}

#[test]
fn the_policy_is_the_heads_or_else_that_of_the_weights_for_ordering() {
    let (game, shape) = (
        gomoku::Gomoku::default(),
        Shape::new(&[], &["points", "threats"], 1),
    );
    let features = game.features(&shape).unwrap();
    let with_head = random_layers(
        &game,
        &shape,
        &["embeddings 64", "clipped", "policy 16", "value"],
    );
    let mut linear = random_tables(&game, shape, 1);
    assert!(
        ModelEvaluator::new(&game, &linear)
            .unwrap()
            .policy(&game.start())
            .is_empty()
    );
    linear.ordering = Some((0..features.move_rows() as i16).collect());
    for weights in &[with_head, linear] {
        let (own, general) = (
            game.evaluator(weights).unwrap(),
            ModelEvaluator::new(&game, weights).unwrap(),
        );
        for position in random_positions(&game, 3, 1) {
            let mut extracted = Extracted::default();
            features.extract(&[position], &mut extracted);
            let (moment, seen) = (
                Moment {
                    stage: 0,
                    ply: game.ply(&position),
                },
                extracted.in_regions(0).collect::<Vec<_>>(),
            );
            let logit = |rows: &[u32]| match weights.values {
                Values::Network(ref network) => {
                    by_definition(network, moment, &seen, rows).1 as f32 / 128.0
                }
                _ => rows.iter().sum::<u32>() as f32 / 128.0,
            };
            let expected: Vec<_> = features
                .choices(&position)
                .iter()
                .map(|choice| (choice.0, logit(&choice.1)))
                .collect();
            assert_eq!(
                (own.policy(&position), general.policy(&position)),
                (expected.clone(), expected)
            );
        }
    }
}

#[test]
fn a_missing_or_misfit_tensor_is_named() {
    let weights = random_layers(
        &reversi::Reversi,
        &Shape::new(&["a1"], &[], 2),
        ARCHITECTURES[1],
    );
    let mut sections = weights.to_sections();
    sections[4].1 = sections[3].1.clone();
    let error = Weights::from_sections(&sections).unwrap_err().to_string();
    assert_eq!(
        error,
        "multiplier2_weights: it has 128 numbers of 16 bits, not 3904 of 16"
    );
    sections.remove(4);
    assert_eq!(
        Weights::from_sections(&sections).unwrap_err().to_string(),
        "there is no tensor multiplier2_weights"
    );
}
