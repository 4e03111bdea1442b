//! How unlike a set of rows another row is, given how their columns move together.

use crate::{Error, Pca, product};
use faer::{Mat, MatRef};

/// The leverage zᵀ(ZᵀZ + λI)⁻¹z of a centred row z, on the centred rows Z. It holds both Hotelling's
/// T², within the rows' main directions, and the residual Q outside them.
#[derive(Clone, Debug)]
pub struct Leverage {
    means: Vec<f64>,
    /// A column for each principal axis.
    axes: Mat<f64>,
    /// For each axis, the share of 1/λ that the rows explain away.
    explained: Vec<f64>,
    penalty: f64,
    left_out: Vec<f64>,
}

impl Leverage {
    /// Fits rows whose columns are on one scale. Directions with less variance than `resolution`
    /// count as having that much.
    pub fn fit(x: MatRef<'_, f64>, resolution: f64) -> Result<Self, Error> {
        let pca = Pca::fit(x, usize::MAX)?;
        let count = x.nrows() as f64;
        // With about as many columns as rows, the weaker half of the directions is noise.
        let noise = if 2 * x.ncols() >= x.nrows() {
            pca.variances()[pca.variances().len() * 2 / 3]
        } else {
            0.0
        };
        let floor = resolution.max(noise);
        let mut leverage = Self {
            means: x.col_iter().map(|column| column.sum() / count).collect(),
            axes: pca.axes().to_owned(),
            explained: pca
                .variances()
                .iter()
                .map(|variance| variance / (variance + floor))
                .collect(),
            penalty: count * floor,
            left_out: Vec::new(),
        };
        leverage.left_out =
            leverage.of(x).iter().map(|own| own / (1.0 - 1.0 / count - own).max(1e-6)).collect();
        Ok(leverage)
    }

    /// Each fitted row's leverage on the others.
    pub fn left_out(&self) -> &[f64] {
        &self.left_out
    }

    /// Each row's leverage.
    pub fn of(&self, x: MatRef<'_, f64>) -> Vec<f64> {
        let shares = self.shares(x);
        let mut sums = vec![0.0; x.nrows()];
        for j in 0..shares.ncols() {
            sums.iter_mut().zip(shares.col_as_slice(j)).for_each(|(sum, share)| *sum += share);
        }
        sums
    }

    /// What each column adds to each row's leverage.
    pub fn shares(&self, x: MatRef<'_, f64>) -> Mat<f64> {
        let centred = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] - self.means[j]);
        let weighted = Mat::from_fn(self.axes.nrows(), self.axes.ncols(), |j, k| {
            self.axes[(j, k)] * self.explained[k]
        });
        let known =
            product(product(centred.as_ref(), self.axes.as_ref()).as_ref(), weighted.transpose());
        Mat::from_fn(x.nrows(), x.ncols(), |i, j| {
            centred[(i, j)] * (centred[(i, j)] - known[(i, j)]) / self.penalty
        })
    }
}

#[test]
fn the_leverage_is_that_of_the_normal_equations() {
    use faer::linalg::solvers::Solve;
    let x = Mat::from_fn(12, 3, |i, j| ((i * (j + 2)) as f64).sin() + i as f64);
    let (means, centred) = crate::dense::centre(x.as_ref());
    let gram = centred.transpose() * &centred + Mat::<f64>::identity(3, 3) * 1.2;
    let row = faer::Col::from_fn(3, |j| [4.0, -1.0, 9.0][j] - means[j]);
    let expected: f64 = row.transpose() * gram.full_piv_lu().solve(&row);
    let found = Leverage::fit(x.as_ref(), 0.1).unwrap().of(faer::mat![[4.0, -1.0, 9.0]].as_ref());
    assert!((found[0] / expected - 1.0).abs() < 1e-9);
}
