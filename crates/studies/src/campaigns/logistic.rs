//! Logistic regression with scikit-learn's default penalty, as a rival.

use fewlabel_linalg::faer::{Col, Mat, MatRef, Scale};
use fewlabel_linalg::product;

const STEPS: usize = 250;

/// A column of class probabilities for each of the rows `all`, from the `labels` of the rows `x`. The
/// classes are numbered from 0 without a gap.
pub(super) fn probabilities(
    x: MatRef<'_, f64>,
    labels: &[usize],
    all: MatRef<'_, f64>,
) -> Mat<f64> {
    let classes = labels.iter().max().map_or(1, |last| last + 1);
    let with_ones = |x: MatRef<'_, f64>| {
        Mat::from_fn(x.ncols() + 1, x.nrows(), |j, i| if j == 0 { 1.0 } else { x[(i, j - 1)] })
    };
    let x = with_ones(x);
    // For two classes, scikit-learn penalises one vector of weights, which is the difference of ours.
    let penalty = if classes == 2 { 2.0 } else { 1.0 };
    let curvature = largest_eigenvalue(&x) / 2.0 + penalty;
    let mut weights = Mat::<f64>::zeros(classes, x.nrows());
    let mut ahead = weights.clone();
    // Nesterov's accelerated gradient descent.
    for step in 0..STEPS {
        let mut residuals = softmax(product(ahead.as_ref(), x.as_ref()));
        labels.iter().enumerate().for_each(|(row, &label)| residuals[(label, row)] -= 1.0);
        let gradient = product(residuals.as_ref(), x.transpose());
        let next = Mat::from_fn(classes, x.nrows(), |class, j| {
            let shrinkage = if j == 0 { 0.0 } else { penalty * ahead[(class, j)] };
            ahead[(class, j)] - (gradient[(class, j)] + shrinkage) / curvature
        });
        ahead = &next + Scale(step as f64 / (step + 3) as f64) * (&next - &weights);
        weights = next;
    }
    softmax(product(weights.as_ref(), with_ones(all).as_ref()))
}

/// Of x·xᵀ, by the power method, with a margin.
fn largest_eigenvalue(x: &Mat<f64>) -> f64 {
    let step =
        |vector: Col<f64>, _| x * (x.transpose() * (Scale(vector.norm_l2().recip()) * vector));
    1.1 * (0..30).fold(Col::ones(x.nrows()), step).norm_l2()
}

fn softmax(mut scores: Mat<f64>) -> Mat<f64> {
    for row in 0..scores.ncols() {
        let scores = scores.col_as_slice_mut(row);
        let top = scores.iter().copied().fold(f64::MIN, f64::max);
        scores.iter_mut().for_each(|score| *score = (*score - top).exp());
        let total: f64 = scores.iter().sum();
        scores.iter_mut().for_each(|odds| *odds /= total);
    }
    scores
}

#[test]
fn the_probabilities_are_scikit_learns() {
    let x = Mat::from_fn(6, 2, |i, j| ((i * (j + 2)) % 5) as f64 - 2.0);
    for (labels, expected) in [([0, 1, 1, 0, 1, 0], 0.9355), ([0, 1, 2, 0, 1, 2], 0.3656)] {
        assert!((probabilities(x.as_ref(), &labels, x.as_ref())[(1, 2)] - expected).abs() < 1e-3);
    }
}
