//! Principal components.

use crate::dense::centre;
use crate::{Error, check_matrix, product};
use faer::{Mat, MatRef};

/// The directions of greatest variance. Each is signed so that its largest loading is positive.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Pca {
    means: Vec<f64>,
    /// One axis after another.
    axes: Vec<f64>,
    variances: Vec<f64>,
}

impl Pca {
    /// Finds the leading `components` axes of `x`, or min(rows, columns) if that is fewer.
    pub fn fit(x: MatRef<'_, f64>, components: usize) -> Result<Self, Error> {
        check_matrix(x)?;
        let (means, centred) = centre(x);
        let svd = centred.thin_svd().map_err(|_| Error::IllConditioned)?;
        let (mut axes, mut variances) = (Vec::new(), Vec::new());
        let singular_values = svd.S().column_vector();
        for (axis, singular) in svd.V().col_iter().zip(singular_values.iter()).take(components) {
            let largest =
                axis.iter().fold(0.0f64, |a, &b| if b.abs() > a.abs() + 1e-12 { b } else { a });
            axes.extend(axis.iter().map(|loading| loading * largest.signum()));
            variances.push(singular * singular / x.nrows() as f64);
        }
        Ok(Self { means, axes, variances })
    }

    /// The coordinates of each row along the axes.
    ///
    /// # Panics
    /// If `x` has another number of columns than the matrix that was fitted.
    pub fn project(&self, x: MatRef<'_, f64>) -> Mat<f64> {
        let centred = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] - self.means[j]);
        product(centred.as_ref(), self.axes())
    }

    /// A column for each axis.
    pub fn axes(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.axes, self.means.len(), self.variances.len())
    }

    /// The population variance along each axis, largest first.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }
    /// Each row's place on a map of the first two components. A missing second one is 0.
    pub fn places(&self, x: MatRef<'_, f64>) -> Vec<(f64, f64)> {
        self.project(x)
            .row_iter()
            .map(|row| (row[0], row.iter().nth(1).copied().unwrap_or(0.0)))
            .collect()
    }
}
