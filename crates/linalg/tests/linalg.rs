//! Checks against closed forms and brute force.

use faer::{Mat, mat};
use fewlabel_linalg::kernel::{Points, Spread};
use fewlabel_linalg::{Codebook, Error, Pca, Penalty, Ridge, Standardiser};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn uniform(rows: usize, columns: usize, seed: u64) -> Mat<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Mat::from_fn(rows, columns, |_, _| rng.random_range(-1.0..1.0))
}

#[test]
fn ridge_zeroes_the_gradient_of_its_objective() {
    for (rows, columns) in [(30, 4), (4, 30), (1, 3), (5, 5)] {
        let (x, y) = (uniform(rows, columns, 1), uniform(rows, 1, 2).col_as_slice(0).to_vec());
        let ridge = Ridge::fit(x.as_ref(), &y, Penalty::try_from(0.3).unwrap()).unwrap();
        let residuals: Vec<f64> =
            ridge.predict(x.as_ref()).iter().zip(&y).map(|(p, y)| y - p).collect();
        assert!(residuals.iter().sum::<f64>().abs() < 1e-10, "the intercept is free");
        for (column, weight) in x.col_iter().zip(ridge.weights()) {
            let pull: f64 = column.iter().zip(&residuals).map(|(x, r)| x * r).sum();
            assert!((pull - 0.3 * weight).abs() < 1e-10);
        }
    }
}

#[test]
fn bad_input_is_refused() {
    for value in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Penalty::try_from(value).is_err(), "{value}");
    }
    let fit = |x: Mat<f64>, y: &[f64]| Ridge::fit(x.as_ref(), y, Penalty::default()).unwrap_err();
    assert_eq!(fit(mat![[1.0, f64::NAN]], &[1.0]), Error::NotFinite { row: 0, column: 1 });
    assert_eq!(fit(mat![[1.0]], &[f64::NAN]), Error::TargetNotFinite { row: 0 });
    assert!(matches!(fit(mat![[1.0]], &[]), Error::Shape { .. }));
    assert!(matches!(fit(Mat::zeros(0, 2), &[]), Error::Empty { .. }));
    let codebook = Codebook::new(mat![[1.0], [2.0]].as_ref()).unwrap();
    let search = codebook.nearest(mat![[0.0], [f64::INFINITY]].as_ref());
    assert_eq!(search, Err(Error::NotFinite { row: 1, column: 0 }));
}

#[test]
fn standardising_survives_constants_and_the_limits_of_f64() {
    let x = mat![[0.1, -1.7e308, 1e-300, 1.0], [0.1, 1.7e308, 3e-300, 5.0]];
    let scaler = Standardiser::fit(x.as_ref()).unwrap();
    let expected = mat![[0.0, -1.0, -1.0, -1.0], [0.0, 1.0, 1.0, 1.0]];
    assert!((scaler.apply(x.as_ref()) - expected).norm_max() < 1e-12);
    assert_eq!((scaler.mean(3), scaler.deviation(3)), (3.0, 2.0));
}

#[test]
fn pca_finds_the_axes_of_a_rotated_cross() {
    let x = mat![[13.0, 4.0], [7.0, -4.0], [9.2, 0.6], [10.8, -0.6]];
    let pca = Pca::fit(x.as_ref(), 5).unwrap();
    assert!((pca.variances()[0] - 12.5).abs() < 1e-12 && (pca.variances()[1] - 0.5).abs() < 1e-12);
    let expected = mat![[5.0, 0.0], [-5.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
    assert!((pca.project(x.as_ref()) - expected).norm_max() < 1e-12);
}

#[test]
fn spread_draws_rows_in_proportion_to_squared_distance() {
    let x = Mat::from_fn(40, 1, |i, _| [0.0, 1.0, 3.0][i.saturating_sub(37)]);
    let spread = Spread::new(&Points::new(x.as_ref()).unwrap(), 0);
    let draws =
        |row| (0..1000).filter(|&i| spread.sample((f64::from(i) + 0.5) / 1e3) == Some(row)).count();
    assert_eq!((draws(38), draws(39)), (100, 900));
}

proptest::proptest! {
    #[test]
    fn the_search_agrees_with_brute_force(
        rows in 1usize..80, columns in 1usize..40, count in 1usize..30, seed: u64,
        (offset, unit) in proptest::sample::select(vec![(0.0, 1.0), (1e9, 1.0), (0.0, 1e100), (0.0, 1e-100)]),
    ) {
        let place = |x: Mat<f64>| Mat::from_fn(x.nrows(), columns, |i, j| x[(i, j)] * unit + offset);
        let (x, words) = (place(uniform(rows, columns, seed)), place(uniform(count, columns, !seed)));
        let found = Codebook::new(words.as_ref()).unwrap().nearest(x.as_ref()).unwrap();
        for (row, found) in x.row_iter().zip(found) {
            let distance = |word| (row - words.row(word)).squared_norm_l2();
            let least = (0..count).map(distance).fold(f64::INFINITY, f64::min);
            let tolerance = 1e-5 * (least + unit * unit);
            assert!(distance(found.index()) - least < tolerance);
            assert!((found.squared_distance() - least).abs() < tolerance);
        }
    }
}

#[test]
fn a_pruned_codebook_finds_the_nearest_codeword() {
    let wave = |i: usize, j: usize| {
        ((i * i % 97 * (1 + j % 5)) as f64).sin() + 0.1 * ((i * j) as f64).cos()
    };
    let all = faer::Mat::from_fn(700, 70, wave);
    let (codewords, x) = all.split_at_row(600);
    let found = Codebook::grouped(codewords, &[299, 301]).unwrap().nearest(x).unwrap();
    for (row, found) in x.row_iter().zip(found.chunks(2)) {
        for (group, found) in [0..299, 299..600].into_iter().zip(found) {
            let least =
                group.map(|i| (row - codewords.row(i)).squared_norm_l2()).fold(f64::MAX, f64::min);
            assert!((found.squared_distance() - least).abs() < 1e-4);
        }
    }
}
