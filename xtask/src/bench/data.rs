//! What the jobs run on.

use super::matrix_file::Matrix;
use anyhow::{Context, Result};
use faer::MatRef;
use fewlabel_clustering::Seed;
use fewlabel_datasets::{Store, Table};
use fewlabel_features::Idx;
use fewlabel_linalg::Standardiser;
use rand::RngExt;
use std::collections::HashSet;

pub(super) fn csv(name: &str) -> Result<String> {
    Ok(Table::named(name).context("no such table")?.csv(&Store::from_env())?.to_string())
}

/// The first `columns` columns, standardised.
pub(super) fn wine_white(columns: usize) -> Result<Matrix> {
    let csv = csv("wine-white")?;
    let cells = csv.lines().skip(1).flat_map(|line| line.split(','));
    let values: Vec<f64> = cells.map(str::parse).collect::<Result<_, _>>()?;
    let x = MatRef::from_row_major_slice(&values, values.len() / 12, 12).subcols(0, columns);
    Ok(Matrix::of(Standardiser::fit(x)?.apply(x).as_ref()))
}

/// The training features and classes, then those for testing.
pub(super) fn mnist() -> Result<[Matrix; 4]> {
    let images = |bytes: &[u8]| {
        let (values, columns) = Idx::read(bytes)?.low_band()?;
        anyhow::Ok(Matrix { values, columns })
    };
    let classes = |bytes: &[u8]| {
        let values = Idx::read(bytes)?.labels()?.iter().map(|&class| class.into()).collect();
        anyhow::Ok(Matrix { values, columns: 1 })
    };
    let files = fewlabel_datasets::mnist(&Store::from_env())?;
    Ok([images(&files[0])?, classes(&files[1])?, images(&files[2])?, classes(&files[3])?])
}

/// `count` different rows of `x`, at random.
pub(super) fn distinct_rows(x: &Matrix, count: usize) -> Matrix {
    let (mut rng, mut seen) = (Seed::new(0).rng(), HashSet::new());
    let draws = std::iter::repeat_with(|| rng.random_range(0..x.view().nrows()));
    let rows = draws.map(|row| &x.values[row * x.columns..][..x.columns]);
    let fresh =
        rows.filter(|row| seen.insert(Vec::from_iter(row.iter().map(|value| value.to_bits()))));
    Matrix { values: fresh.take(count).flatten().copied().collect(), columns: x.columns }
}

/// Bell-shaped inputs of variance 1, and last a noisy, curved target.
pub(super) fn generated(rows: usize, inputs: usize) -> Matrix {
    let mut rng = Seed::new(0).rng();
    let mut bell = || (0..3).map(|_| rng.random_range(-1.0..1.0)).sum::<f32>();
    let mut values = Vec::with_capacity(rows * (inputs + 1));
    for _ in 0..rows {
        let x = Vec::from_iter((0..inputs).map(|_| bell()));
        let target = x[0] + (2.0 * x[1]).sin() + 0.5 * x[2] * x[3] + 0.1 * bell();
        values.extend(x.into_iter().chain([target]));
    }
    Matrix { values, columns: inputs + 1 }
}
