//! k-means against a plain `f64` Lloyd, and on awkward data.

use faer::{Mat, mat};
use fewlabel_clustering::{Error, KMeans, Seed};
use rand::RngExt;
use std::collections::HashSet;

fn uniform(rows: usize, columns: usize, seed: u64) -> Mat<f64> {
    let mut rng = Seed::new(seed).rng();
    Mat::from_fn(rows, columns, |_, _| rng.random())
}

fn nearest(x: &Mat<f64>, centres: &Mat<f64>) -> Vec<u32> {
    let distance = |row, centre: u32| (x.row(row) - centres.row(centre as usize)).norm_l2();
    let best = |row| {
        (0..centres.nrows() as u32).min_by(|&a, &b| distance(row, a).total_cmp(&distance(row, b)))
    };
    (0..x.nrows()).map(|row| best(row).unwrap()).collect()
}

#[test]
fn given_centres_follow_the_textbook_algorithm() {
    for (seed, (rows, columns, k)) in
        [(200, 3, 5), (333, 17, 13), (64, 1, 4), (500, 70, 37)].into_iter().enumerate()
    {
        let x = uniform(rows, columns, seed as u64);
        let mut centres = x.subrows(0, k).to_owned();
        let found = KMeans::new(k)
            .max_iterations(6)
            .tolerance(0.0)
            .fit_from(x.as_ref(), centres.as_ref())
            .unwrap();
        for _ in 0..6 {
            let labels = nearest(&x, &centres);
            centres = Mat::from_fn(k, columns, |cell, j| {
                let members = || (0..rows).filter(|&row| labels[row] as usize == cell);
                members().map(|row| x[(row, j)]).sum::<f64>() / members().count() as f64
            });
        }
        let labels = nearest(&x, &centres);
        assert_eq!(found.labels(), labels);
        assert!((found.centres() - &centres).norm_max() < 1e-6);
        let inertia: f64 =
            (0..rows).map(|i| (x.row(i) - centres.row(labels[i] as usize)).squared_norm_l2()).sum();
        assert!((found.inertia() / inertia - 1.0).abs() < 1e-5);
    }
}

#[test]
fn separate_blobs_are_found_at_any_offset_and_scale() {
    let noise = uniform(300, 2, 0);
    for (offset, unit) in [(0.0, 1.0), (1e12, 1.0), (0.0, 1e300), (0.0, 1e-300)] {
        let x = Mat::from_fn(300, 2, |i, j| (noise[(i, j)] + (i % 6 * 10) as f64) * unit + offset);
        let found = KMeans::new(6).starts(3).fit(x.as_ref(), Seed::new(0)).unwrap();
        assert_eq!(found.labels()[..6].iter().collect::<HashSet<_>>().len(), 6);
        assert!((0..300).all(|i| found.labels()[i] == found.labels()[i % 6]));
    }
}

#[test]
fn an_empty_cluster_takes_the_farthest_row() {
    let (x, centres) = (mat![[0.0], [1.0], [10.0]], mat![[0.0], [1000.0]]);
    let found = KMeans::new(2).fit_from(x.as_ref(), centres.as_ref()).unwrap();
    assert_eq!(found.labels(), [0, 0, 1]);
}

#[test]
fn fewer_distinct_rows_than_clusters_leaves_clusters_empty() {
    let x = Mat::from_fn(50, 2, |i, j| (i % 3 * (j + 1)) as f64 * 0.1);
    let found = KMeans::new(7).starts(2).fit(x.as_ref(), Seed::new(0)).unwrap();
    assert_eq!(found.labels().iter().collect::<HashSet<_>>().len(), 3);
    assert!(found.inertia() < 1e-12 && found.iterations() <= 2 && found.centres().is_all_finite());
}

#[test]
fn more_starts_help() {
    let x = uniform(400, 2, 3);
    let inertia =
        |starts| KMeans::new(20).starts(starts).fit(x.as_ref(), Seed::new(0)).unwrap().inertia();
    assert!(inertia(30) < inertia(1));
}

#[test]
fn threads_do_not_change_the_result() {
    let x = uniform(9000, 20, 1);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| KMeans::new(30).starts(3).max_iterations(10).fit(x.as_ref(), Seed::new(0)))
    };
    assert_eq!(on(1).unwrap(), on(3).unwrap());
}

#[test]
fn each_bad_setting_is_refused() {
    let error = |kmeans: KMeans| kmeans.fit(mat![[0.0], [1.0]].as_ref(), Seed::new(0)).unwrap_err();
    assert_eq!(error(KMeans::new(0)), Error::Zero("clusters"));
    assert_eq!(error(KMeans::new(3)), Error::TooFewRows { clusters: 3, rows: 2 });
    assert_eq!(error(KMeans::new(1).starts(0)), Error::Zero("starts"));
    assert_eq!(error(KMeans::new(1).max_iterations(0)), Error::Zero("iterations"));
    assert!(matches!(error(KMeans::new(1).tolerance(f64::NAN)), Error::Tolerance(_)));
    assert!(KMeans::new(1).fit(mat![[f64::NAN]].as_ref(), Seed::new(0)).is_err());
}

#[test]
fn iterations_allocate_nothing() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for columns in [8, 80] {
        let x = uniform(6000, columns, 2);
        let allocations = |iterations| {
            let kmeans = KMeans::new(50).max_iterations(iterations).tolerance(0.0);
            let fit = || {
                assert_eq!(
                    kmeans.fit_from(x.as_ref(), x.subrows(0, 50)).unwrap().iterations(),
                    iterations
                )
            };
            pool.install(|| allocation_counter::measure(fit).count_total)
        };
        allocations(1);
        assert_eq!(allocations(2), allocations(12));
    }
}
