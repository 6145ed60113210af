use super::dense::{Dense, Pass};
use evalsmith_engine::Random;

#[test]
fn gradients_match_finite_differences() {
    let mut random = Random::new(1, 0);
    let dense = Dense::random(32, 16, &mut random);
    let sums: Vec<f32> = (0..3 * 32).map(|_| 2.0 * random.unit() as f32 - 1.0).collect();
    let pulls = [1.0, -0.5, 2.0];
    let objective = |dense: &Dense, sums: &[f32]| {
        let mut pass = Pass::new(dense);
        pass.sums(3).copy_from_slice(sums);
        dense.forward(&mut pass);
        pass.outputs.iter().zip(pulls).map(|(output, pull)| pull * output).sum::<f32>()
    };
    let mut pass = Pass::new(&dense);
    pass.sums(3).copy_from_slice(&sums);
    dense.forward(&mut pass);
    pass.outputs.copy_from_slice(&pulls);
    dense.backward(&mut pass);

    let (parameters, objective_at_rest) = (dense.values.len(), objective(&dense, &sums));
    for (index, gradient) in pass.gradient.values.iter().chain(pass.sum_gradients()).enumerate() {
        let nudged = |step: f32| {
            let (mut dense, mut sums) = (dense.clone(), sums.clone());
            *dense.values.get_mut(index).unwrap_or_else(|| &mut sums[index - parameters]) += step;
            (objective(&dense, &sums) - objective_at_rest) / step
        };
        // At a kink of ReLU only one side has the slope.
        assert!([1e-3, -1e-3].iter().any(|&step| (nudged(step) - gradient).abs() < 5e-3), "number {index}: {gradient}");
    }
}
