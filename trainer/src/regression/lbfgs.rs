//! The limited-memory BFGS method (Nocedal), with a preconditioner as its first guess at the inverse Hessian.

use ndarray::Array2;
use std::collections::VecDeque;

/// The steps that are remembered.
const HISTORY: usize = 6;
/// Armijo's rule: a step has to gain this share of what its slope promises.
const SUFFICIENT: f64 = 1e-4;
const MAX_HALVINGS: usize = 40;

type Point = Array2<f64>;

fn dot(one: &Point, other: &Point) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// Moves `point` downhill until a step gains less than `tolerance` as a share of the loss, or for `most_steps`.
pub(super) fn minimise(
    point: &mut Point,
    loss_and_gradient: &dyn Fn(&Point) -> (f64, Point),
    precondition: &dyn Fn(&Point) -> Point,
    (tolerance, most_steps): (f64, usize),
) {
    let (mut loss, mut gradient) = loss_and_gradient(point);
    // Each step, with the change of the gradient and the product of the two.
    let mut history: VecDeque<(Point, Point, f64)> = VecDeque::new();
    let mut scale = 1.0;
    for _ in 0..most_steps {
        let mut direction = -&gradient;
        let mut shares = Vec::new();
        for (step, change, product) in history.iter().rev() {
            shares.push(dot(step, &direction) / product);
            direction.scaled_add(-shares[shares.len() - 1], change);
        }
        let mut direction = precondition(&direction) * scale;
        for ((step, change, product), share) in history.iter().zip(shares.iter().rev()) {
            let correction = share - dot(change, &direction) / product;
            direction.scaled_add(correction, step);
        }
        let slope = dot(&direction, &gradient);
        let attempt = |halvings: usize| {
            let length = 0.5f64.powi(halvings as i32);
            let step = &direction * length;
            let (new_loss, new_gradient) = loss_and_gradient(&(&*point + &step));
            (new_loss <= loss + SUFFICIENT * length * slope).then_some((
                step,
                new_loss,
                new_gradient,
            ))
        };
        let is_worthwhile = -slope > tolerance * loss.abs();
        let Some((step, new_loss, new_gradient)) = (0..MAX_HALVINGS)
            .take_while(|_| is_worthwhile)
            .find_map(attempt)
        else {
            return;
        };
        *point += &step;
        let change = &new_gradient - &gradient;
        let product = dot(&step, &change);
        if product > 0.0 {
            scale = product / dot(&change, &precondition(&change));
            history.push_back((step, change, product));
        }
        if history.len() > HISTORY {
            history.pop_front();
        }
        loss = new_loss;
        gradient = new_gradient;
    }
}
