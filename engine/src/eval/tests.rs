//! Made-up weights, and the arithmetic of docs/numpy.md, for the tests of every game.

use super::network::tests::{ARCHITECTURES, by_definition, random_network};
use super::network::{Architecture, Dimensions, Moment, Numbers};
use crate::*;

pub(crate) fn random_tables<G: Game>(game: &G, shape: Shape, seed: u64) -> Weights {
    let mut random = Random::new(seed, 0);
    let rows = game.features(&shape).unwrap().rows();
    let stages = (0..shape.stages)
        .map(|_| (0..rows).map(|_| random.below(41) as i16 - 20).collect())
        .collect();
    Weights::new(shape, Values::Tables(Tables { steps: 16, stages }))
}

/// A classic net.
pub(crate) fn random_net<G: Game>(game: &G, shape: Shape, width: usize, hidden: usize) -> Weights {
    let mut random = Random::new(width as u64, hidden as u64);
    let architecture = Architecture::classic(width, hidden, 32).unwrap();
    let dimensions = Dimensions::classic(game.features(&shape).unwrap().rows(), shape.stages);
    let plan = architecture.plan(dimensions).unwrap();
    let sizes = [20, 50, 2000, 50_000, 5000, 77];
    let tensors = plan.tensors.iter().zip(sizes).map(|(spec, size)| {
        let number = |_| Some(random.below(2 * size + 1) as i32 - size as i32);
        Numbers::collect(spec.bits, (0..plan.size_of(spec)).map(number)).unwrap()
    });
    let network = Network::new(architecture, dimensions, tensors.collect()).unwrap();
    Weights::new(shape, Values::Net(network))
}

/// The score from the trainer's features, before its limit, in 128ths.
pub(crate) fn slow_score<G: Game>(
    game: &G,
    weights: &Weights,
    features: &G::Features,
    position: &G::Position,
) -> i64 {
    let mut batch = vec![game.start(); 70];
    let mut extracted = Extracted::default();
    let place = game.hash(position) as usize % 70;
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
        Values::Net(network) => {
            let moment = Moment {
                stage,
                ply: game.ply(position),
            };
            by_definition(
                network,
                moment,
                &extracted.in_regions(place).collect::<Vec<_>>(),
                &[],
                0,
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

pub(crate) fn random_layers<G: Game>(game: &G, shape: &Shape, layers: &[&str]) -> Weights {
    let features = game.features(shape).unwrap();
    let rows = features.rows();
    let move_rows = features.move_rows();
    let dimensions = Dimensions {
        rows,
        move_rows,
        stages: shape.stages,
        plies: game.max_ply() + 1,
        max_score: game.max_score(),
    };
    Weights::new(
        shape.clone(),
        Values::Net(random_network(layers, dimensions, 0.5)),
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
    if features.has_places() {
        let layers = [
            "embeddings 32",
            "local 64",
            "relu",
            "districts",
            "dense 16",
            "value",
        ];
        models.push(random_layers(game, &shape, &layers));
    }
    for weights in models {
        assert_eq!(
            Weights::from_sections(&weights.to_sections()).unwrap(),
            weights
        );
        let own = game.evaluator(&weights).unwrap();
        let general = ModelEvaluator::new(game, &weights).unwrap();
        assert_eq!(check_sums(game, &weights), Ok(()));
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
                    slow_score(game, &weights, &features, &position)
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
        &gomoku::Gomoku::new(7, gomoku::Rule::Renju).unwrap(),
        Shape::new(&[], &["points", "threats", "lines", "white"], 1),
    );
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
    let game = gomoku::Gomoku::default();
    let shape = Shape::new(&[], &["points", "threats"], 1);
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
        let own = game.evaluator(weights).unwrap();
        let general = ModelEvaluator::new(&game, weights).unwrap();
        for position in random_positions(&game, 3, 1) {
            let mut extracted = Extracted::default();
            features.extract(&[position], &mut extracted);
            let moment = Moment {
                stage: 0,
                ply: game.ply(&position),
            };
            let seen = extracted.in_regions(0).collect::<Vec<_>>();
            let logit = |rows: &[u32]| match weights.values {
                Values::Net(ref network) => {
                    by_definition(network, moment, &seen, rows, 0).1 as f32 / 128.0
                }
                Values::Tables(_) => rows.iter().sum::<u32>() as f32 / 128.0,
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
        ARCHITECTURES[3],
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

/// The weights with each named tensor filled with one number.
fn filled(weights: &Weights, fills: &[(&str, i32)]) -> Weights {
    let network = weights.values.network().unwrap();
    let plan = network.plan();
    let mut tensors = network.tensors().to_vec();
    for &(name, number) in fills {
        let tensor = plan
            .tensors
            .iter()
            .position(|spec| spec.name == name)
            .unwrap();
        let numbers = tensors[tensor].iter().map(|_| Some(number));
        tensors[tensor] = Numbers::collect(plan.tensors[tensor].bits, numbers).unwrap();
    }
    let network = Network::new(network.architecture().clone(), plan.dimensions, tensors);
    Weights::new(weights.shape.clone(), Values::Net(network.unwrap()))
}

fn assert_blamed<G: Game>(game: &G, weights: &Weights, array: &str) {
    let error = check_sums(game, weights).unwrap_err().to_string();
    let start = format!("the array {array} is too large");
    assert!(error.starts_with(&start), "{}", error);
}

#[test]
fn every_sum_of_a_net_that_overflows_is_refused_by_its_array() {
    let game = gomoku::Gomoku::default();
    let shape = Shape::new(&[], &["points", "stones", "threats", "regions"], 1);
    let layers = [
        "embeddings 32",
        "relu",
        "pooled 32",
        "skip",
        "policy 16",
        "dense 16 by ply",
        "relu",
        "value",
    ];
    let weights = random_layers(&game, &shape, &layers);
    assert_eq!(check_sums(&game, &weights), Ok(()));
    let short = i32::from(i16::MAX);
    let large_inputs = ("embeddings1_bias", 4000);
    // The last of each list is the one to blame.
    for fills in [
        &[("embeddings1_weights", 127)][..],
        &[("embeddings1_weights", -128)],
        &[("embeddings1_bias", short)],
        &[("pooled3_weights", 127)],
        &[large_inputs, ("skip4_weights", short)],
        &[large_inputs, ("policy5_weights", short)],
        &[("policy5_bias", 1 << 28), ("policy5_moves", short)],
        &[large_inputs, ("dense6_weights", -short)],
        &[("dense6_bias", i32::MAX)],
        &[("dense6_bias", 1 << 28), ("value8_weights", short)],
        &[("value8_bias", i32::MIN)],
    ] {
        assert_blamed(&game, &filled(&weights, fills), fills[fills.len() - 1].0);
    }
    let large_bias = filled(&weights, &[("value8_bias", 1 << 30)]);
    assert_eq!(check_sums(&game, &large_bias), Ok(()));

    let classic = random_net(&game, shape, 32, 16);
    for fills in [
        &[("sum_bias", short)][..],
        &[("sum_bias", 4000), ("hidden_weights", short)],
        &[("hidden_bias", 1 << 30), ("output_weights", i32::MAX)],
        &[("output_bias", i32::MAX)],
    ] {
        assert_blamed(&game, &filled(&classic, fills), fills[fills.len() - 1].0);
    }
}

#[test]
fn tables_whose_sum_overflows_are_refused() {
    let game = gomoku::Gomoku::new(20, gomoku::Rule::Freestyle).unwrap();
    let shape = Shape::new(&[], &["points", "stones"], 1);
    let tables = Tables {
        steps: 1,
        stages: vec![vec![i16::MAX; game.features(&shape).unwrap().rows()]],
    };
    assert_blamed(
        &game,
        &Weights::new(shape, Values::Tables(tables)),
        "weights",
    );
}

#[test]
fn columns_become_runs_by_position_and_region_without_their_padding() {
    let mut lessons = crate::Lessons::default();
    lessons.clear(3);
    let columns = &mut lessons.columns;
    columns.set_in_regions(0, &[(0, 7, 1.0), (2, 8, 2.0), (2, 9, 3.0)]);
    columns.set_in_regions(2, &[(1, 5, 4.0)]);
    lessons.list_columns();
    let run = |run: &crate::Run| (run.position, run.region, run.features.clone());
    let runs: Vec<_> = lessons.runs.iter().map(run).collect();
    assert_eq!(runs, [(0, 0, 0..1), (0, 2, 1..3), (2, 1, 3..4)]);
    assert_eq!(lessons.features, [(7, 1.0), (8, 2.0), (9, 3.0), (5, 4.0)]);
    assert_eq!(lessons.columns.positions, 3);
    assert!(lessons.columns.rows.is_empty());
}
