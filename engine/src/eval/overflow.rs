//! Finds weights whose sums outgrow the engine's integers. Those would wrap, and each export in a way of its own.
//!
//! No bound from the weights alone will do: it has every feature at its extreme at once, and rules out real nets. So
//! the sums are taken in 64 bits on the positions of some random games, and must have room to spare.

use super::network::{
    ACTIVATION_BITS, Affine, By, FEATURE_ONE, Moment, Network, Op, SCORE_SHIFT, WEIGHT_BITS,
    fixed_value,
};
use crate::{Error, Extracted, Features, Game, Random, Tables, Values, Weights};

const GAMES: u64 = 3;

/// A position to try.
struct Probe {
    /// Its own, and for a game's last position all later ones too, so that every copy of a tensor is tried.
    moments: Vec<Moment>,
    /// The region, row and value of each feature.
    features: Vec<(u16, u32, f32)>,
    /// The rows of its moves, for a policy head.
    moves: Vec<[u32; 3]>,
}

/// Refuses weights whose sums can overflow in this game. The error names the array.
pub fn check_sums<G: Game>(game: &G, weights: &Weights) -> Result<(), Error> {
    let features = game.features(&weights.shape)?;
    weights.check(features.rows())?;
    if let Ok(network) = weights.values.network() {
        network.architecture().check_places(features.has_places())?;
    }
    let has_policy = weights
        .values
        .network()
        .is_ok_and(|net| net.plan().has_policy());
    if has_policy {
        weights.check_moves(features.move_rows())?;
    }
    let probes: Vec<Probe> = (0..GAMES)
        .flat_map(|number| random_game(game, &features, number, has_policy))
        .collect();
    match weights.values {
        Values::Tables(ref tables) => check_tables(tables, &probes),
        Values::Net(ref network) => check_network(network, &probes),
    }
}

fn random_game<G: Game>(
    game: &G,
    features: &G::Features,
    number: u64,
    with_moves: bool,
) -> Vec<Probe> {
    let moment = |ply: usize| Moment {
        stage: features.stage(ply),
        ply,
    };
    let mut random = Random::new(1, number);
    let mut position = game.start();
    let mut extracted = Extracted::default();
    let mut probes = Vec::new();
    while let Some(&played) = random.pick(&game.legal_moves(&position)) {
        features.extract(&[position], &mut extracted);
        let mut moves = Vec::new();
        if with_moves {
            moves.extend(features.choices(&position).iter().map(|choice| choice.1));
            if moves.is_empty() {
                let decisions = features.decisions(&position, played);
                moves.extend(decisions.iter().flat_map(|decision| &decision.rows));
            }
        }
        probes.push(Probe {
            moments: vec![moment(game.ply(&position))],
            features: extracted.in_regions(0).collect(),
            moves,
        });
        position = game.play(&position, played).expect("the move is legal");
    }
    if let Some(last) = probes.last_mut() {
        let later = last.moments[0].ply + 1..game.max_ply();
        last.moments.extend(later.map(moment));
    }
    probes
}

/// Whether a sum has room to grow in the positions that are not tried. An accumulator is bounded by the number of
/// features, of which random positions have nearly the most, so it needs only a quarter more. Others must fit twice.
fn fits(sum: i64, bias: i64, bits: u32) -> bool {
    let room = if bits == i16::BITS { sum / 4 } else { sum };
    (sum + room).abs() + bias.abs() < 1 << (bits - 1)
}

fn overflow(array: &str, sum: i64, bits: u32) -> String {
    let cause = format!("a sum reaches {sum}, and can overflow the engine's {bits} bits");
    format!("the array {array} is too large: {cause}")
}

fn check_tables(tables: &Tables, probes: &[Probe]) -> Result<(), Error> {
    let factor = i64::from(Weights::SCORE_STEPS) / i64::from(tables.steps);
    for probe in probes {
        for moment in &probe.moments {
            let weights = &tables.stages[moment.stage];
            let term = |&(_, row, value): &(u16, u32, f32)| {
                i64::from(weights[row as usize]) * i64::from(fixed_value(value))
            };
            let sum: i64 = probe.features.iter().map(term).sum();
            let score = sum * factor / i64::from(FEATURE_ONE);
            if !fits(score, 0, i32::BITS) {
                return Err(Error::new(overflow("weights", score, i32::BITS)));
            }
        }
    }
    Ok(())
}

fn check_network(network: &Network, probes: &[Probe]) -> Result<(), Error> {
    let plan = network.plan();
    let is_by_ply = plan.tensors.iter().any(|spec| spec.by == By::Ply);
    // Most rows are rare, so each position is also tried with one feature more, that is as extreme as any.
    let [lowest, highest] = extremes(network);

    for probe in probes {
        let mut moments = probe.moments.clone();
        moments.dedup_by_key(|moment| if is_by_ply { moment.ply } else { moment.stage });
        for moment in moments {
            let pass = Pass { network, moment };
            let sums = pass.sums(&probe.features);
            pass.run(&sums, &[], &probe.moves)?;
            pass.run(&sums, &lowest, &[])?;
            pass.run(&sums, &highest, &[])?;
        }
    }
    Ok(())
}

/// For each number of the accumulator, the least and the greatest that one row adds to it.
fn extremes(network: &Network) -> [Vec<i8>; 2] {
    let mut lowest = Vec::new();
    let mut highest = Vec::new();
    for tensor in network.plan().embeddings() {
        let width = network.plan().tensors[tensor].width();
        let mut lows = vec![0; width];
        let mut highs = vec![0; width];
        for row in network.tensors()[tensor].bytes().chunks_exact(width) {
            for ((low, high), &number) in lows.iter_mut().zip(&mut highs).zip(row) {
                *low = number.min(*low);
                *high = number.max(*high);
            }
        }
        lowest.extend(lows);
        highest.extend(highs);
    }
    [lowest, highest]
}

/// What a position's features come to.
#[derive(Default)]
struct Sums {
    accumulator: Vec<i64>,
    /// For each number of the embeddings that a policy head reads, the most that any region has.
    peaks: Vec<i64>,
}

/// The operations at one moment, in 64 bits.
struct Pass<'a> {
    network: &'a Network,
    moment: Moment,
}

impl<'a> Pass<'a> {
    fn numbers(&self, tensor: usize) -> impl Iterator<Item = i64> + 'a {
        let numbers = &self.network.tensors()[tensor];
        self.network
            .place(tensor, self.moment)
            .map(move |index| numbers.get(index).into())
    }

    fn shorts(&self, tensor: usize) -> &'a [i16] {
        &self.network.tensors()[tensor].shorts()[self.network.place(tensor, self.moment)]
    }

    /// Checks a sum with its bias, each beside its tensor. The larger of the two gets the blame.
    fn check(&self, sum: (i64, usize), bias: (i64, usize), bits: u32) -> Result<(), Error> {
        if fits(sum.0, bias.0, bits) {
            return Ok(());
        }
        let tensors = &self.network.plan().tensors;
        let is_bias = bias.0.abs() > sum.0.abs();
        let blamed = if is_bias { bias.1 } else { sum.1 };
        let mut cause = overflow(&tensors[blamed].name, sum.0 + bias.0, bits);
        if !is_bias && blamed > 0 && bits == i32::BITS {
            let earlier: Vec<&str> = tensors[..blamed].iter().map(|spec| &*spec.name).collect();
            cause += &format!("; or else one before it is ({})", earlier.join(", "));
        }
        Err(Error::new(cause))
    }

    /// Each region with its sums. Unless the embeddings are pooled, all features are in one.
    fn regions(&self, tensor: usize, features: &[(u16, u32, f32)]) -> Vec<(u16, Vec<i64>)> {
        let plan = self.network.plan();
        let width = plan.tensors[tensor].width();
        let is_pooled = plan.is_pooled(tensor);
        let floor = if is_pooled { 0 } else { i64::MIN };
        let table =
            &self.network.tensors()[tensor].bytes()[self.network.place(tensor, self.moment)];
        let sum_up = |region: &[(u16, u32, f32)]| {
            let mut sums = vec![i64::from(FEATURE_ONE / 2); width];
            for &(_, row, value) in region {
                let value = i64::from(fixed_value(value));
                for (sum, &number) in sums.iter_mut().zip(&table[row as usize * width..]) {
                    *sum = add_product(*sum, number.into(), value);
                }
            }
            for sum in &mut sums {
                *sum >>= FEATURE_ONE.ilog2();
                // A region that wraps below 0 would pass its ReLU, so its size is kept for the check.
                let is_safe = fits(*sum, 0, i16::BITS);
                *sum = if is_safe { floor.max(*sum) } else { sum.abs() };
            }
            (region[0].0, sums)
        };
        features
            .chunk_by(|one, other| !is_pooled || one.0 == other.0)
            .map(sum_up)
            .collect()
    }

    fn sums(&self, features: &[(u16, u32, f32)]) -> Sums {
        let plan = self.network.plan();
        let mut sums = Sums::default();
        let mut of_districts = Vec::new();
        for tensor in plan.embeddings() {
            let lanes = || 0..plan.tensors[tensor].width();
            let regions = self.regions(tensor, features);
            let total = |regions: &[(u16, Vec<i64>)], lane: usize| -> i64 {
                regions.iter().map(|region| region.1[lane]).sum()
            };
            sums.accumulator
                .extend(lanes().map(|lane| total(&regions, lane)));
            if plan.read_by_policy() == Some(tensor) {
                let peak = |lane: usize| regions.iter().map(|region| region.1[lane]).max();
                sums.peaks.extend(lanes().filter_map(peak));
            }
            if let Some((_, threshold)) = plan.districts().filter(|own| own.0 == tensor) {
                let district = |region: &(u16, Vec<i64>)| region.0 / Extracted::DISTRICT;
                let excess = |lane: usize| -> i64 {
                    regions
                        .chunk_by(|one, other| district(one) == district(other))
                        .filter(|regions| district(&regions[0]) > 0)
                        .map(|regions| (total(regions, lane) - i64::from(threshold)).max(0))
                        .sum()
                };
                of_districts.extend(lanes().map(excess));
            }
        }
        sums.accumulator.extend(of_districts);
        sums
    }

    fn affine(&self, affine: Affine, vector: &[i64]) -> Result<Vec<i64>, Error> {
        let units = self.network.plan().tensors[affine.bias].width();
        let mut sums = vec![0; units];
        let lines = self.shorts(affine.weights).chunks_exact(units);
        for (&input, weights) in vector.iter().zip(lines).filter(|pair| *pair.0 != 0) {
            for (sum, &weight) in sums.iter_mut().zip(weights) {
                *sum = add_product(*sum, input, weight.into());
            }
        }
        let limit = i64::from(affine.limit);
        for (sum, bias) in sums.iter_mut().zip(self.numbers(affine.bias)) {
            self.check((*sum, affine.weights), (bias, affine.bias), i32::BITS)?;
            *sum = ((*sum + bias) >> affine.shift).clamp(-limit - 1, limit);
        }
        Ok(sums)
    }

    fn policy(&self, context: &[i64], embeddings: usize, moves: &[[u32; 3]]) -> Result<(), Error> {
        let table = self.shorts(embeddings);
        let product = |&row: &u32| {
            let embedding = table[row as usize * context.len()..].iter();
            dot(context, embedding.map(|&number| number.into()))
        };
        moves.iter().try_for_each(|rows| {
            let sum = rows.iter().map(product).sum();
            self.check((sum, embeddings), (0, embeddings), i32::BITS)
        })
    }

    /// Checks every sum above the accumulator, to which `extra` is added.
    fn run(&self, of_features: &Sums, extra: &[i8], moves: &[[u32; 3]]) -> Result<(), Error> {
        let plan = self.network.plan();
        let mut sums = of_features
            .accumulator
            .iter()
            .zip(extra.iter().chain(std::iter::repeat(&0)))
            .map(|(&sum, &extra)| sum + i64::from(extra));
        let mut vector = Vec::new();
        let mut total = 0;
        let mut last_weights = 0;
        for &op in &plan.ops {
            match op {
                Op::Embed {
                    embeddings,
                    bias,
                    shift,
                    ..
                } => {
                    for (own_bias, sum) in self.numbers(bias).zip(&mut sums) {
                        self.check((sum, embeddings), (own_bias, bias), i16::BITS)?;
                        let limit = i64::from(i16::MAX >> shift);
                        vector.push((sum + own_bias).clamp(-limit - 1, limit) << shift);
                    }
                }
                // These are no larger than the sums of their embeddings, which have been checked.
                Op::Districts { shift, .. } => {
                    let limit = i64::from(i16::MAX >> shift);
                    vector.extend(sums.by_ref().map(|sum| sum.min(limit) << shift));
                }
                Op::Clamp { low, high } => {
                    for number in &mut vector {
                        *number = (*number).clamp(low.into(), high.into());
                    }
                }
                Op::Scale { factors } => {
                    for (number, factor) in vector.iter_mut().zip(self.numbers(factors)) {
                        *number = rounded(*number * factor, WEIGHT_BITS);
                    }
                }
                Op::Product { offset } => {
                    let pairs = vector.iter().zip(&vector[offset..]);
                    vector = pairs
                        .map(|(one, other)| rounded(one * other, ACTIVATION_BITS))
                        .collect();
                }
                Op::Dense(affine) => vector = self.affine(affine, &vector)?,
                Op::Dot { weights } => {
                    total += dot(&vector, self.numbers(weights));
                    last_weights = weights;
                    // Weights of 32 bits have a total of 64, which they cannot fill.
                    if plan.tensors[weights].bits < i32::BITS {
                        self.check((total, weights), (0, weights), i32::BITS)?;
                    }
                }
                Op::Policy {
                    context,
                    embeddings,
                    ..
                } => {
                    let units = self.affine(context, &vector)?;
                    let (of_rows, of_point) = units.split_at(plan.tensors[embeddings].width());
                    self.policy(of_rows, embeddings, moves)?;
                    let products = of_point.iter().zip(&of_features.peaks);
                    let most = products.map(|(unit, peak)| unit.abs() * peak).sum();
                    self.check((most, context.weights), (0, context.weights), i32::BITS)?;
                }
                Op::Score { bias, factor } => {
                    let score = (total * i64::from(factor)) >> SCORE_SHIFT;
                    let own_bias = self.numbers(bias).sum();
                    self.check((score, last_weights), (own_bias, bias), i32::BITS)?;
                }
            }
        }
        Ok(())
    }
}

/// It never wraps. Saying that it may lets a build with overflow checks vectorise the loops.
#[inline]
fn add_product(sum: i64, one: i64, other: i64) -> i64 {
    sum.wrapping_add(one.wrapping_mul(other))
}

fn dot<I: Iterator<Item = i64>>(vector: &[i64], weights: I) -> i64 {
    let pairs = vector.iter().zip(weights);
    pairs.map(|(number, weight)| number * weight).sum()
}

/// Rounded to the nearest by so many bits, and saturated to 16.
fn rounded(product: i64, bits: u32) -> i64 {
    ((product + (1 << (bits - 1))) >> bits).clamp(i16::MIN.into(), i16::MAX.into())
}
