//! The jobs: their data, contenders and targets.

use super::contender::{Contender, Measurement};
use super::matrix_file::{read, write};
use anyhow::{Context, Result, ensure};
use faer::Mat;
use fewlabel_clustering::{KMeans, Seed};
use fewlabel_datasets::{Store, Table};
use fewlabel_linalg::Standardiser;
use std::path::Path;

pub(super) struct Job {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    /// The least ratio of the fastest peer's time to ours.
    pub(super) target: f64,
    pub(super) prepare: fn(&Path) -> Result<()>,
    pub(super) ours: Contender,
    pub(super) peers: &'static [(&'static str, Contender)],
    /// Takes our answer and a peer's, and says how close they are or fails.
    pub(super) agree: fn(&[f64], &[f64]) -> Result<String>,
}

pub(super) const JOBS: &[Job] = &[Job {
    name: "kmeans-restarts",
    title: "k-means, wine-white, k = 36, ten starts",
    target: 8.0,
    prepare: |folder| write(folder, "x", wine_white()?.subcols(0, 11)),
    ours: Contender::Rust(|folder| {
        let x = read(folder, "x")?;
        Measurement::of(
            || Ok(KMeans::new(36).starts(10).fit(x.as_ref(), Seed::new(0))?),
            |found| vec![found.inertia()],
        )
    }),
    peers: &[
        ("scikit-learn f32", Contender::Script(&["kmeans_restarts.py", "float32"])),
        ("scikit-learn f64", Contender::Script(&["kmeans_restarts.py", "float64"])),
    ],
    agree: inertia_within_a_percent,
}];

/// All twelve columns, standardised.
fn wine_white() -> Result<Mat<f64>> {
    let csv =
        Table::named("wine-white").context("wine-white is bundled")?.csv(&Store::from_env())?;
    let cells = csv.lines().skip(1).flat_map(|line| line.split(','));
    let values: Vec<f64> = cells.map(str::parse).collect::<Result<_, _>>()?;
    let x = faer::MatRef::from_row_major_slice(&values, values.len() / 12, 12);
    Ok(Standardiser::fit(x)?.apply(x))
}

fn inertia_within_a_percent(ours: &[f64], peer: &[f64]) -> Result<String> {
    let excess = 100.0 * (ours[0] / peer[0] - 1.0);
    ensure!(excess <= 1.0, "our inertia is {excess:.2}% higher");
    Ok(format!("inertia {excess:+.2}%"))
}
