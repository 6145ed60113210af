use super::*;
use crate::Random;
use crate::platform::cpu::Portable;

/// Every kind of layer and every way to share, in nets both narrow and wide.
pub(crate) const ARCHITECTURES: [&[&str]; 8] = [
    &["embeddings 96", "relu", "dense 48", "relu", "value"],
    &[
        "embeddings 32",
        "relu",
        "dense 128 shared",
        "relu",
        "value shared",
    ],
    &["embeddings 32", "value shared"],
    &["embeddings 64", "multiplier", "relu", "value by ply"],
    &[
        "embeddings 96",
        "squared",
        "dense 32 shared",
        "paired",
        "multiplier by stage",
        "value",
    ],
    &[
        "embeddings 64",
        "clipped",
        "skip shared",
        "dense 48 by ply",
        "relu",
        "embeddings 32",
        "dense 16",
        "value",
    ],
    &[
        "embeddings 224",
        "paired",
        "embeddings 32 in 2 phases",
        "clipped",
        "skip by ply",
        "dense 128",
        "relu",
        "value",
    ],
    &[
        "embeddings 32",
        "relu",
        "pooled 64",
        "dense 16",
        "relu",
        "value",
    ],
];

/// With `share` of 1 the numbers are of a trained net's size, and with more they saturate and wrap.
pub(crate) fn random_network(layers: &[&str], dimensions: Dimensions, share: f32) -> Network {
    let architecture = Architecture::new(Layer::parse_all(layers).unwrap(), 64);
    let plan = architecture.plan(dimensions).unwrap();
    let mut random = Random::new(layers.len() as u64, 0);
    let tensor = |spec: &TensorSpec| {
        let most = (spec.scale * share * if spec.bits == 8 { 0.2 } else { 0.6 })
            .min(2f32.powi(spec.bits as i32 - 1) - 1.0);
        let number = |_| Some((f64::from(most) * (2.0 * random.unit() - 1.0)) as i32);
        Numbers::collect(spec.bits, (0..plan.size_of(spec)).map(number)).unwrap()
    };
    Network::new(
        architecture,
        dimensions,
        plan.tensors.iter().map(tensor).collect(),
    )
    .unwrap()
}

/// The definitions of `Op`, to the letter: the score, and the logit of a move with these rows and this region.
pub(crate) fn by_definition(
    network: &Network,
    moment: Moment,
    features: &[(u16, u32, f32)],
    move_rows: &[u32],
    move_region: u16,
) -> (i64, i64) {
    let plan = network.plan();
    let at = |tensor: usize, index: usize| {
        let spec = &plan.tensors[tensor];
        i64::from(
            network.tensors()[tensor]
                .get(plan.dimensions.copy(spec.by, moment) * spec.size() + index),
        )
    };
    let of_region = |embeddings: usize, region: u16, lane: usize| {
        let own = features
            .iter()
            .skip(features.partition_point(|feature| feature.0 < region));
        let terms = own
            .take_while(|feature| feature.0 == region)
            .map(|&(_, row, value)| {
                at(
                    embeddings,
                    row as usize * plan.tensors[embeddings].width() + lane,
                ) * (value * 1024.0) as i64
            });
        ((terms.sum::<i64>() + 512) >> 10).max(0)
    };
    let round =
        |product: i64, bits: u32| ((product + (1 << (bits - 1))) >> bits).clamp(-32768, 32767);
    let affine = |x: &[i64], affine: Affine| -> Vec<i64> {
        let units = plan.tensors[affine.bias].width();
        let most = i64::from(affine.limit);
        let sum = |unit: usize| {
            (0..x.len())
                .map(|i| x[i] * at(affine.weights, i * units + unit))
                .sum::<i64>()
        };
        (0..units)
            .map(|unit| {
                ((sum(unit) + at(affine.bias, unit)) >> affine.shift).clamp(-most - 1, most)
            })
            .collect()
    };
    let mut x = Vec::new();
    let mut total = 0;
    let mut logit = 0;
    for &op in &plan.ops {
        match op {
            Op::Embed {
                embeddings,
                bias,
                shift,
                pooled,
            } => {
                let width = plan.tensors[bias].width();
                for lane in 0..width {
                    let term = |&(_, row, value): &(u16, u32, f32)| {
                        at(embeddings, row as usize * width + lane) * (value * 1024.0) as i64
                    };
                    let sum = |features: &[(u16, u32, f32)]| {
                        (features.iter().map(term).sum::<i64>() + 512) >> 10
                    };
                    let regions = features
                        .chunk_by(|one, other| one.0 == other.0)
                        .map(|region| sum(region).max(0));
                    let sum = if pooled { regions.sum() } else { sum(features) } + at(bias, lane);
                    x.push(sum.clamp(-32768 >> shift, 32767 >> shift) << shift);
                }
            }
            Op::Districts {
                embeddings,
                threshold,
                shift,
            } => {
                for lane in 0..plan.tensors[embeddings].width() {
                    let excess = |district: u16| {
                        let regions = (64 * district..64 * district + 64)
                            .map(|region| of_region(embeddings, region, lane));
                        (regions.sum::<i64>() - i64::from(threshold)).max(0)
                    };
                    x.push((1..10).map(excess).sum::<i64>().min(32767 >> shift) << shift);
                }
            }
            Op::Clamp { low, high } => {
                x = x
                    .iter()
                    .map(|&x| x.clamp(low.into(), high.into()))
                    .collect()
            }
            Op::Scale { factors } => {
                x = (0..x.len())
                    .map(|i| round(x[i] * at(factors, i), WEIGHT_BITS))
                    .collect()
            }
            Op::Product { offset } => {
                x = (offset..x.len())
                    .map(|i| round(x[i] * x[i - offset], ACTIVATION_BITS))
                    .collect()
            }
            Op::Dense(dense) => x = affine(&x, dense),
            Op::Dot { weights } => {
                total += (0..x.len()).map(|i| x[i] * at(weights, i)).sum::<i64>()
            }
            Op::Policy {
                context,
                embeddings,
                bias,
                local,
            } => {
                let units = affine(&x, context);
                let (context, rest) = units.split_at(plan.tensors[embeddings].width());
                let dot = |&row: &u32| {
                    (0..context.len())
                        .map(|i| context[i] * at(embeddings, row as usize * context.len() + i))
                        .sum::<i64>()
                };
                logit = move_rows.iter().map(dot).sum::<i64>() >> POLICY_SHIFT;
                logit += move_rows
                    .iter()
                    .map(|&row| at(bias, row as usize))
                    .sum::<i64>();
                if let Some(local) = local {
                    let products = (0..rest.len())
                        .map(|i| rest[i] * of_region(local.embeddings, move_region, i));
                    logit += products.sum::<i64>() >> local.shift;
                }
            }
            Op::Score { bias, factor } => {
                total = ((total * i64::from(factor)) >> SCORE_SHIFT) + at(bias, 0)
            }
        }
    }
    (total, logit)
}

const SMALL: Dimensions = Dimensions {
    rows: 50,
    move_rows: 20,
    stages: 3,
    plies: 7,
    max_score: 100,
};

#[test]
fn every_kernel_follows_the_definitions_and_twins_agree_even_where_sums_overflow() {
    let with_policy: &[&str] = &[
        "embeddings 64",
        "paired",
        "policy 32 by ply",
        "dense 16",
        "relu",
        "value",
    ];
    let mut random = Random::new(1, 0);
    let row_of = (0..50).collect::<Vec<u32>>();
    for layers in ARCHITECTURES.iter().chain(Some(&with_policy)) {
        for &share in &[1.0, 100.0] {
            let network = random_network(layers, SMALL, share);
            let inference = Inference::new(&network, &row_of);
            for _ in 0..100 {
                let moment = Moment {
                    stage: random.below(3),
                    ply: random.below(9),
                };
                let slots: Vec<u32> = (0..random.below(70))
                    .map(|_| random.below(50) as u32)
                    .collect();
                let rows = [random.below(20) as u32, random.below(20) as u32, 7];
                let portable = (
                    inference.score(Portable, moment, &slots),
                    inference
                        .policy(Portable, moment, &[], &slots)
                        .map_or(0, |policy| policy.logit(Portable, &rows)),
                );
                with_each_cpu!(cpu => {
                    let logit = inference.policy(cpu, moment, &[], &slots).map_or(0, |policy| policy.logit(cpu, &rows));
                    assert_eq!((inference.score(cpu, moment, &slots), logit), portable, "{layers:?} at {moment:?} on {slots:?}");
                });
                if share == 1.0 {
                    let features: Vec<_> = slots.iter().map(|&slot| (0, slot, 1.0)).collect();
                    assert_eq!(
                        (portable.0.into(), portable.1.into()),
                        by_definition(&network, moment, &features, &rows, 0),
                        "{layers:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_fused_kernel_is_chosen_by_the_operations() {
    let is_fused = |layers: &str| {
        let layers: Vec<&str> = layers.split(", ").collect();
        let architecture = Architecture::new(Layer::parse_all(&layers).unwrap(), 32);
        fused::Fusion::of(&architecture.plan(SMALL).unwrap()).is_some()
    };
    assert!(is_fused("embeddings 64, relu, dense 32, relu, value"));
    assert!(is_fused(
        "embeddings 32, relu, dense 16 shared, relu, value"
    ));
    assert!(!is_fused("embeddings 64, clipped, dense 32, relu, value"));
    assert!(!is_fused(
        "embeddings 64, relu, dense 32, relu, value by ply"
    ));
    assert!(!is_fused("pooled 64, relu, dense 32, relu, value"));
    let classic = Architecture::classic(64, 32, 20).unwrap();
    assert!(fused::Fusion::of(&classic.plan(SMALL).unwrap()).is_some());
}

#[test]
fn the_fused_kernel_saturates_as_the_steps_do() {
    let row_of: Vec<u32> = (0..50).collect();
    let mut random = Random::new(2, 0);
    let network = random_network(ARCHITECTURES[0], SMALL, 1.0);
    let fused = Inference::new(&network, &row_of);
    let steps = Inference::in_steps(&network, &row_of);
    // So many of one row take the accumulator, and then the hidden units, beyond their limits.
    for count in (0..1000).step_by(10) {
        let slots = vec![random.below(50) as u32; count];
        let moment = Moment {
            stage: random.below(3),
            ply: 0,
        };
        let expected = steps.score(Portable, moment, &slots);
        with_each_cpu!(cpu => {
            assert_eq!(fused.score(cpu, moment, &slots), expected, "{count}");
        });
    }
}

#[test]
fn layers_are_spelled_out_in_full_and_read_back() {
    let layers = Layer::parse_all(&[
        "embeddings  64 in 1 phase",
        "multiplier",
        "relu",
        "dense 16",
        "value shared",
    ])
    .unwrap();
    let texts: Vec<String> = layers.iter().map(ToString::to_string).collect();
    assert_eq!(
        texts,
        [
            "embeddings 64 shared",
            "multiplier by ply",
            "relu",
            "dense 16 by stage",
            "value shared"
        ]
    );
    assert_eq!(Layer::parse_all(&texts).unwrap(), layers);
}

#[test]
fn a_bad_layer_is_named_with_its_cause() {
    for &(layers, cause) in &[
        (
            "embeddings 32, rellu, value",
            "layer 2 (\"rellu\"): there is no such kind of layer; there are embeddings",
        ),
        (
            "embeddings, value",
            "layer 1 (\"embeddings\"): embeddings takes a width that is a multiple of 32, up to 256",
        ),
        (
            "embeddings 32, dense 20, value",
            "layer 2 (\"dense 20\"): dense takes a width that is a multiple of 16",
        ),
        (
            "embeddings 32, relu by ply, value",
            "relu takes nothing after its name",
        ),
        (
            "embeddings 32, value by phase",
            "found \"by phase\" where `shared`, `by stage` or `by ply` may stand",
        ),
        (
            "embeddings 32 in 0 phases, value",
            "where `shared` or `in N phases` may stand",
        ),
        (
            "embeddings 32 in 4 phases, value",
            "more phases than stages, of which the recipe has 3",
        ),
        (
            "embeddings 32 by ply, value",
            "embeddings are `shared`, or `in N phases`",
        ),
        (
            "relu, value",
            "layer 1 (\"relu\"): a net begins with `embeddings`",
        ),
        (
            "embeddings 32, relu",
            "layer 2 (\"relu\"): a net ends with `value`",
        ),
        (
            "embeddings 32, value, value",
            "layer 2 (\"value by stage\"): a net ends with `value`, and has only one",
        ),
        (
            "embeddings 32, paired, paired, value",
            "layer 3 (\"paired\"): its input is 16 wide",
        ),
        (
            "embeddings 256, embeddings 256, paired, embeddings 32, value",
            "layer 4 (\"embeddings 32 shared\"): with",
        ),
        (
            "embeddings 32, districts, value",
            "layer 2 (\"districts\"): it comes once, after `local`",
        ),
        (
            "local 32, districts, pooled 32, value",
            "it must come before `districts`",
        ),
        (
            "local 32, local 32, value",
            "a net has at most one such layer",
        ),
        (
            "local 96, policy 48, value",
            "with `local`, it is more than 128 wide",
        ),
        (
            "embeddings 32, policy 16, policy 16, value",
            "layer 3 (\"policy 16 by stage\"): a net has at most one",
        ),
    ] {
        let texts: Vec<&str> = layers.split(", ").collect();
        let error = Layer::parse_all(&texts)
            .and_then(|layers| Architecture::new(layers, 32).plan(SMALL))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{}", error);
    }
}
