use super::float::FloatNetwork;
use super::moves::Moves;
use super::parameters::{Parameters, Places};
use super::pass::{Pass, backward, forward};
use super::tensors::quantised;
use crate::fit::loss::softmax;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::network::{Architecture, Dimensions, Initial, Layer, Moment, Op, TensorSpec};
use evalsmith_engine::{
    Decision, Evaluator, Extracted, Features, Game, Lessons, Network, Random, Shape, Values,
    Weights,
};
use std::borrow::Cow;

/// Each kind of layer in a net of its own, and then together.
const NETS: [&str; 12] = [
    "pooled 32, value",
    "embeddings 32, value",
    "embeddings 32, multiplier, value by ply",
    "embeddings 32, relu, value shared",
    "embeddings 32, clipped, value",
    "embeddings 32, squared, value",
    "embeddings 64, paired, value",
    "embeddings 32, dense 16 shared, dense 16 by ply, value",
    "embeddings 32, skip, relu, value",
    "embeddings 32, policy 16, value",
    "embeddings 32, relu, dense 16, relu, value",
    "embeddings 32, multiplier, paired, embeddings 32, clipped, skip by ply, policy 16, dense 16, squared, value",
];

fn architecture(net: &str) -> Architecture {
    Architecture::new(
        Layer::parse_all(&net.split(", ").collect::<Vec<_>>()).unwrap(),
        64,
    )
}

fn noise(random: &mut Random, most: f32) -> f32 {
    most * (2.0 * random.unit() as f32 - 1.0)
}

#[test]
fn every_layers_gradient_matches_finite_differences() {
    const SAMPLES: usize = 3;
    const TO_OUTPUTS: [f32; SAMPLES] = [1.0, -0.5, 2.0];
    let choices = [[0, 1, 1], [2, 1, 3], [4, 4, 0]];
    for net in NETS {
        let dimensions = Dimensions {
            rows: 1,
            move_rows: 5,
            stages: 1,
            plies: 1,
            max_score: 64,
        };
        let (plan, mut random) = (
            architecture(net).plan(dimensions).unwrap(),
            Random::new(1, 0),
        );
        let places = Places::new(&plan);
        let (mut pass, mut moves) = (Pass::new(&plan, &places), Moves::zeros(5, 16, 16));
        pass.resize(SAMPLES);
        // All that the objective depends on, in one list: the parameters, the moves, and the accumulators.
        let mut numbers = Vec::new();
        Parameters::random(&plan, &mut random).at(Moment::default(), &mut numbers);
        numbers.resize(
            places.length
                + moves.bank.values.len()
                + pass
                    .accumulators
                    .iter()
                    .map(|sums| sums.values.len())
                    .sum::<usize>(),
            0.0,
        );
        numbers.iter_mut().enumerate().for_each(|(index, number)| {
            *number += noise(&mut random, if index < places.length { 0.1 } else { 0.7 })
        });
        let objective = |numbers: &[f32], pass: &mut Pass, moves: &mut Moves| {
            let (parameters, rest) = numbers.split_at(places.length);
            pass.parameters = parameters.to_vec();
            let others = moves.bank.values.iter_mut().chain(
                pass.accumulators
                    .iter_mut()
                    .flat_map(|sums| &mut sums.values),
            );
            others
                .zip(rest)
                .for_each(|(place, &number)| *place = number);
            forward(&plan, &places, pass);
            let log_chance = |(sample, context): (usize, &[f32])| {
                let mut chances = choices.map(|rows| {
                    rows.iter()
                        .map(|&row| moves.share(context, row))
                        .sum::<f32>()
                });
                softmax(&mut chances);
                0.5 * chances[sample].ln()
            };
            let policy: f32 = pass
                .context
                .values
                .chunks(16)
                .enumerate()
                .map(log_chance)
                .sum();
            policy
                + pass
                    .output
                    .values
                    .iter()
                    .zip(TO_OUTPUTS)
                    .map(|(output, factor)| factor * output)
                    .sum::<f32>()
        };
        let at_rest = objective(&numbers, &mut pass, &mut moves);
        let mut of_moves = Vec::new();
        for sample in (0..SAMPLES).filter(|_| plan.has_policy()) {
            let mut lessons = Lessons::default();
            lessons.add_decision(sample, &Decision::new(choices.to_vec(), sample));
            moves.differentiate(
                (&lessons, &lessons.decisions[0], 0.5),
                &mut pass.context,
                None,
                &mut moves.room(),
                &mut of_moves,
            );
        }
        pass.output.gradients.copy_from_slice(&TO_OUTPUTS);
        backward(&plan, &places, &mut pass);
        let mut gradients = [
            pass.gradient.clone(),
            moves
                .gradient([(&pass.context.values[..], &of_moves[..])].into_iter())
                .to_vec(),
        ]
        .concat();
        pass.accumulators
            .iter()
            .for_each(|sums| gradients.extend(&sums.gradients));

        for (spec, place) in plan
            .tensors
            .iter()
            .zip(&places.tensors)
            .filter(|pair| !pair.1.is_empty())
        {
            assert!(
                gradients[place.clone()]
                    .iter()
                    .any(|gradient| gradient.abs() > 0.05),
                "{net}: {} is idle",
                spec.name
            );
        }
        for (index, gradient) in gradients.iter().enumerate() {
            let mut slope = |nudge: f32| {
                let mut nudged = numbers.clone();
                nudged[index] += nudge;
                (objective(&nudged, &mut pass, &mut moves) - at_rest) / nudge
            };
            // At a kink only one side has the slope.
            assert!(
                [1e-3, -1e-3]
                    .iter()
                    .any(|&nudge| (slope(nudge) - gradient).abs() < 5e-3),
                "{net}: number {index}: {gradient}"
            );
        }
    }
}

#[test]
fn a_points_gradient_by_way_of_the_sum_the_districts_and_the_policy_matches_finite_differences() {
    let dimensions = Dimensions {
        rows: 1,
        move_rows: 1,
        stages: 1,
        plies: 1,
        max_score: 64,
    };
    let plan = architecture("local 32, districts, policy 16, dense 16, value")
        .plan(dimensions)
        .unwrap();
    let places = Places::new(&plan);
    let mut random = Random::new(3, 0);
    let mut pass = Pass::new(&plan, &places);
    pass.resize(2);
    Parameters::random(&plan, &mut random).at(Moment::default(), &mut pass.parameters);
    let moves = Moves::zeros(1, 16, 48);
    // The sample and the region of each run. The second sample chooses among its three points.
    let runs = [
        (0, 0),
        (0, 64),
        (0, 65),
        (0, 130),
        (1, 64),
        (1, 66),
        (1, 67),
    ];
    let mut lessons = Lessons::default();
    lessons.add_decision(1, &Decision::new(vec![[0; 3]; 3], 2));
    lessons.points = vec![Some(4), Some(5), Some(6)];
    let objective = |sums: &[f32], pass: &mut Pass| {
        let pool = pass.pools[0].as_mut().unwrap();
        pool.room_for(runs.into_iter()).copy_from_slice(sums);
        pool.forward(&mut pass.accumulators[0], &mut pass.districts);
        forward(&plan, &places, pass);
        let pool = pass.pools[0].as_ref().unwrap();
        let mut chances = [4, 5, 6].map(|run| pool.share(run, &pass.context.values[64..]));
        softmax(&mut chances);
        pass.output.values[0] - 2.0 * pass.output.values[1] + chances[2].ln()
    };
    let sums: Vec<f32> = (0..runs.len() * 32)
        .map(|_| 1.0 + noise(&mut random, 1.5))
        .collect();
    let at_rest = objective(&sums, &mut pass);
    assert!(pass.districts.values.iter().any(|&excess| excess > 0.0));
    moves.differentiate(
        (&lessons, &lessons.decisions[0], 1.0),
        &mut pass.context,
        pass.pools[0].as_mut(),
        &mut moves.room(),
        &mut Vec::new(),
    );
    pass.output.gradients.copy_from_slice(&[1.0, -2.0]);
    backward(&plan, &places, &mut pass);
    for (index, gradient) in pass.sum_gradients(0).clone().into_iter().enumerate() {
        let mut slope = |nudge: f32| {
            let mut nudged = sums.clone();
            nudged[index] += nudge;
            (objective(&nudged, &mut pass) - at_rest) / nudge
        };
        let is_right = [4e-3, -4e-3]
            .iter()
            .any(|&nudge| (slope(nudge) - gradient).abs() < 2e-3);
        assert!(is_right, "number {index}: {gradient}");
    }
}

#[test]
fn every_layers_integer_form_matches_its_float_form() {
    let classic = Architecture::classic(64, 32, 64);
    let architectures = NETS.map(architecture).into_iter().chain(classic);
    check_integer_forms(&["points", "threats", "regions"], architectures.collect());
    let local = architecture("embeddings 32, local 32, districts, dense 16, relu, value");
    check_integer_forms(&["points", "threats", "lines"], vec![local]);
}

fn check_integer_forms(terms: &[&str], architectures: Vec<Architecture>) {
    let game = Gomoku::default();
    let shape = Shape::new(&[], terms, 1);
    let features = game.features(&shape).unwrap();
    let dimensions = Dimensions {
        rows: features.rows(),
        move_rows: features.move_rows(),
        stages: 1,
        plies: 226,
        max_score: 100,
    };
    for architecture in architectures {
        let (plan, mut random) = (architecture.plan(dimensions).unwrap(), Random::new(2, 0));
        let tensor = |spec: &TensorSpec| {
            let (centre, most) = match spec.initial {
                Initial::Constant(number) => (number, 0.2),
                Initial::Uniform(most) | Initial::Alternating(most) => (0.0, most),
                Initial::Sparse => (0.0, if spec.bits == 8 { 0.04 } else { 0.5 }),
            };
            quantised(
                spec,
                (0..plan.size_of(spec)).map(|_| centre + noise(&mut random, most)),
            )
            .unwrap()
        };
        let network = Network::new(
            architecture.clone(),
            dimensions,
            plan.tensors.iter().map(tensor).collect(),
        )
        .unwrap();
        let evaluator = game
            .evaluator(&Weights::new(shape.clone(), Values::Net(network.clone())))
            .unwrap();
        let (float, layers) = (FloatNetwork::new(Cow::Borrowed(&network)), network.layers());
        let (mut position, mut extracted, mut scores) =
            (game.start(), Extracted::default(), Vec::new());
        while game.ply(&position) < 20 && game.result(&position).is_none() {
            features.extract(&[position], &mut extracted);
            let (moment, seen) = (
                Moment {
                    stage: 0,
                    ply: game.ply(&position),
                },
                extracted.in_regions(0).collect::<Vec<_>>(),
            );
            let (integer, real) = (
                evaluator.evaluate(&position),
                float.score_and_slopes(moment, &seen).0,
            );
            assert!(
                (integer - real).abs() < 0.1,
                "{layers:?}: {integer} for {real}"
            );
            scores.push(integer);
            for op in &plan.ops {
                let Op::Policy {
                    embeddings, bias, ..
                } = *op
                else {
                    continue;
                };
                let context = float.pass(moment, &seen).context.values;
                let number = |tensor: usize, index: usize| {
                    network.tensors()[tensor].get(index) as f32 / plan.tensors[tensor].scale
                };
                let of_row = |row: usize| {
                    (0..16)
                        .map(|lane| context[lane] * number(embeddings, 16 * row + lane))
                        .sum::<f32>()
                        + number(bias, row)
                };
                for (choice, (_, integer)) in features
                    .choices(&position)
                    .iter()
                    .zip(evaluator.policy(&position))
                {
                    let real: f32 = choice.1.iter().map(|&row| of_row(row as usize)).sum();
                    assert!(
                        (integer - real).abs() < 0.03,
                        "{layers:?}: a logit of {integer} for {real}"
                    );
                }
            }
            position = game
                .play(
                    &position,
                    *random.pick(&game.opening_moves(&position)).unwrap(),
                )
                .unwrap();
        }
        assert!(
            scores.iter().any(|score| (score - scores[0]).abs() > 1.0),
            "{layers:?}: the scores hardly vary"
        );
    }
}
