//! Small linear systems.

use ndarray::Array2;
use rayon::prelude::*;

/// The least numbers that a thread is woken for.
const LEAST_WORK: usize = 50_000;

/// The inverse of a positive definite matrix, by Gauss-Jordan elimination, which then needs no pivoting.
pub fn inverse(matrix: &Array2<f64>) -> Array2<f64> {
    let size = matrix.nrows();
    let mut numbers: Vec<f64> = matrix.iter().copied().collect();
    for column in 0..size {
        let mut pivot_row = numbers[column * size..][..size].to_vec();
        let pivot = std::mem::replace(&mut pivot_row[column], 1.0);
        pivot_row.iter_mut().for_each(|number| *number /= pivot);
        let eliminate = |row: &mut [f64]| {
            let factor = std::mem::take(&mut row[column]);
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(number, pivot)| *number -= factor * pivot);
        };
        if numbers.len() < 2 * LEAST_WORK {
            numbers.chunks_exact_mut(size).for_each(eliminate);
        } else {
            numbers
                .par_chunks_exact_mut(size)
                .with_min_len(LEAST_WORK / size)
                .for_each(eliminate);
        }
        numbers[column * size..][..size].copy_from_slice(&pivot_row);
    }
    Array2::from_shape_vec((size, size), numbers).expect("the matrix is square")
}
