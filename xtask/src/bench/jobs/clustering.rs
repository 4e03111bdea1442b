//! k-means.

use super::{Job, script};
use crate::bench::contender::{Contender, Measurement};
use crate::bench::{data, matrix_file::Matrix};
use anyhow::{Result, ensure};
use fewlabel_clustering::{KMeans, Seed};
use std::path::Path;

/// Each side stops once it is this close to the inertia of 20 iterations from a start that
/// neither of them uses.
const GOAL: f64 = 1.005;

pub(super) fn jobs() -> Vec<Job> {
    let mnist = |divisor| data::mnist().map(|[x, ..]| x.first_rows(60_000 / divisor));
    vec![
        restarts(),
        Job { grows: false, ..given("kmeans-small", 8.0, 40, |_| data::wine_white(12)) },
        given("kmeans-64", 2.0, 64, mnist),
        given("kmeans-640", 2.0, 640, mnist),
        equal_inertia(given("equal-inertia-64", 1.0, 64, mnist)),
        equal_inertia(given("equal-inertia-640", 1.0, 640, mnist)),
    ]
}

fn write(folder: &Path, x: &Matrix, clusters: usize) -> Result<()> {
    let centres = data::distinct_rows(x, clusters);
    let twenty = KMeans::new(clusters).max_iterations(20).tolerance(0.0);
    let inertia = twenty.fit_from(x.view(), centres.widened().as_ref())?.inertia();
    Matrix { values: vec![(GOAL * inertia) as f32], columns: 1 }.write(folder, "goal")?;
    centres.write(folder, "centres")?;
    x.write(folder, "x")
}

fn restarts() -> Job {
    Job {
        name: "kmeans-restarts".into(),
        target: Some(8.0),
        prepare: Box::new(|folder, _| write(folder, &data::wine_white(11)?, 36)),
        grows: false,
        ours: Contender::Rust(|folder| {
            let x = Matrix::read(folder, "x")?;
            let fit = || Ok(KMeans::new(36).starts(10).fit(x.view(), Seed::new(0))?);
            Measurement::of(fit, |found| Ok(vec![found.inertia()]))
        }),
        peers: vec![
            ("scikit-learn", script("kmeans.py sklearn restarts")),
            ("scikit-learn f64", script("kmeans.py sklearn restarts float64")),
            ("scikit-learn Elkan", script("kmeans.py sklearn restarts elkan")),
        ],
        agree: |ours, peer| inertia_within(1.0, ours, peer),
    }
}

fn given(name: &str, target: f64, clusters: usize, x: fn(usize) -> Result<Matrix>) -> Job {
    Job {
        name: name.into(),
        target: Some(target),
        prepare: Box::new(move |folder, divisor| write(folder, &x(divisor)?, clusters)),
        grows: true,
        ours: script("kmeans.py fewlabel given"),
        peers: vec![
            ("scikit-learn", script("kmeans.py sklearn given")),
            ("scikit-learn Elkan", script("kmeans.py sklearn given elkan")),
            ("faiss", script("kmeans.py faiss given")),
        ],
        agree: |ours, peer| inertia_within(0.1, ours, peer),
    }
}

fn equal_inertia(job: Job) -> Job {
    Job {
        grows: false,
        ours: script("kmeans.py fewlabel goal"),
        peers: vec![
            ("superkmeans", script("kmeans.py superkmeans goal f32")),
            ("superkmeans 8-bit", script("kmeans.py superkmeans goal sq8")),
        ],
        agree: |ours, peer| inertia_within(1.0, ours, peer),
        ..job
    }
}

fn inertia_within(percent: f64, ours: &[f64], peer: &[f64]) -> Result<String> {
    let excess = 100.0 * (ours[0] / peer[0] - 1.0);
    ensure!(excess.abs() <= percent, "our inertia differs by {excess:+.2}%");
    Ok(format!("inertia {excess:+.2}%"))
}
