//! Small linear systems.

use ndarray::{Array2, Axis, s};

/// The inverse of a positive definite matrix, by Gauss-Jordan elimination, which then needs no pivoting.
pub(crate) fn inverse(matrix: &Array2<f64>) -> Array2<f64> {
    let size = matrix.nrows();
    let mut system = ndarray::concatenate![Axis(1), *matrix, Array2::eye(size)];
    for column in 0..size {
        let pivot_row = &system.row(column) / system[[column, column]];
        for mut row in system.rows_mut() {
            let factor = row[column];
            row.scaled_add(-factor, &pivot_row);
        }
        system.row_mut(column).assign(&pivot_row);
    }
    system.slice(s![.., size..]).to_owned()
}
