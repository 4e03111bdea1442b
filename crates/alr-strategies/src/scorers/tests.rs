//! Each scorer against its definition, written out the slow way.

use super::committee::bootstraps;
use super::*;
use crate::{Cell, Pool, Seed, Settings};
use faer::Mat;
use faer::linalg::solvers::SolveLstsq;

const MEASURED: [usize; 8] = [0, 3, 4, 9, 12, 20, 21, 30];

fn pool() -> Pool<'static> {
    let mut rng = Seed::new(1).rng();
    let inputs = Mat::from_fn(300, 3, |_, _| rng.random_range(-2.0..2.0));
    Pool::new(inputs, Settings::default(), Seed::new(0)).unwrap()
}

/// Within ±1 and reaching it, so that the scorers' scaling of labels changes nothing.
fn label(row: usize) -> f64 {
    (row as f64).cos()
}

fn query<'a>(pool: &'a Pool<'a>) -> Query<'a> {
    Query::new(pool, Seed::new(5), MEASURED.map(|row| (row, Cell::Measured(label(row)))))
}

fn distance(pool: &Pool<'_>, a: usize, b: usize) -> f64 {
    (pool.inputs().row(a) - pool.inputs().row(b)).norm_l2()
}

/// Ridge as least squares, with a column of ones and √λ·I stacked below.
fn predict(pool: &Pool<'_>, training: &[usize], row: usize) -> f64 {
    let n = training.len();
    let design = |row: usize, j: usize| if j == 3 { 1.0 } else { pool.inputs()[(row, j)] };
    let a = Mat::from_fn(n + 3, 4, |i, j| {
        if i < n { design(training[i], j) } else { 0.1 * f64::from(i - n == j) }
    });
    let w = a
        .qr()
        .solve_lstsq(Mat::from_fn(n + 3, 1, |i, _| training.get(i).map_or(0.0, |&row| label(row))));
    (0..4).map(|j| w[(j, 0)] * design(row, j)).sum()
}

fn members(pool: &Pool<'_>, row: usize) -> Vec<f64> {
    let rows = |sample: &Vec<usize>| sample.iter().map(|&i| MEASURED[i]).collect::<Vec<_>>();
    bootstraps(&query(pool)).iter().map(|sample| predict(pool, &rows(sample), row)).collect()
}

#[track_caller]
fn check(scorer: Scorer, definition: impl Fn(&Pool<'_>, usize) -> f64) {
    let (pool, candidates) = (pool(), Vec::from_iter(200..300));
    let scores = scorer.build().unwrap().score(&query(&pool), &candidates).unwrap();
    assert_eq!(scores.len(), 100);
    for (score, row) in scores.iter().zip(candidates) {
        assert!((score / definition(&pool, row) - 1.0).abs() < 1e-8, "row {row}");
    }
}

#[test]
fn gs() {
    check(Scorer::Gs, |pool, row| {
        MEASURED.iter().map(|&m| distance(pool, row, m)).fold(f64::MAX, f64::min)
    });
}

#[test]
fn central() {
    check(Scorer::Central, |pool, row| {
        let mean = faer::Row::<f64>::full(100, 0.01) * pool.inputs().subrows(200, 100);
        1.0 / (1.0 + (pool.inputs().row(row) - mean).norm_l2())
    });
}

#[test]
fn qbc() {
    check(Scorer::Qbc, |pool, row| {
        let members = members(pool, row);
        members.iter().flat_map(|a| members.iter().map(move |b| (a - b).powi(2))).sum::<f64>()
            / 32.0
    });
}

#[test]
fn emcm() {
    check(Scorer::Emcm, |pool, row| {
        let change = |member: &f64| {
            (pool.inputs().row(row) * (member - predict(pool, &MEASURED, row))).norm_l2()
        };
        members(pool, row).iter().map(change).sum::<f64>() / 4.0
    });
}

#[test]
fn igs() {
    check(Scorer::Igs, |pool, row| {
        let product =
            |&m: &usize| distance(pool, row, m) * (predict(pool, &MEASURED, row) - label(m)).abs();
        MEASURED.iter().map(product).fold(f64::MAX, f64::min)
    });
}
