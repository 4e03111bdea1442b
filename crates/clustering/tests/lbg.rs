//! LBG on data whose best codebook is known.

use faer::{Mat, mat};
use fewlabel_clustering::{Error, Seed, lbg};
use rand::RngExt;

fn sorted(codebook: Mat<f64>) -> Vec<f64> {
    let mut values = codebook.col_as_slice(0).to_vec();
    values.sort_by(f64::total_cmp);
    values
}

#[test]
fn a_uniform_line_gets_the_uniform_quantiser() {
    let x = Mat::from_fn(800, 1, |i, _| (i as f64 + 0.5) / 100.0);
    for (i, codeword) in sorted(lbg(x.as_ref(), &[1.0; 800], 8).unwrap()).iter().enumerate() {
        assert!((codeword - (i as f64 + 0.5)).abs() < 1e-5);
    }
}

#[test]
fn a_weight_is_a_repeat() {
    let mut rng = Seed::new(0).rng();
    let x = Mat::<f64>::from_fn(200, 4, |_, _| rng.random());
    let rows: Vec<usize> = (0..200).flat_map(|row| vec![row; 1 + row % 3]).collect();
    let repeated = Mat::from_fn(rows.len(), 4, |i, j| x[(rows[i], j)]);
    let weights: Vec<f64> = (0..200).map(|row| f64::from(1 + row % 3)).collect();
    let expected = lbg(repeated.as_ref(), &vec![1.0; rows.len()], 11).unwrap();
    assert!((lbg(x.as_ref(), &weights, 11).unwrap() - expected).norm_max() < 1e-5);
}

#[test]
fn the_last_split_goes_to_the_widest_cell() {
    let x = mat![[0.0], [1.0], [100.0], [110.0]];
    let found = sorted(lbg(x.as_ref(), &[1.0; 4], 3).unwrap());
    assert!(found.iter().zip([0.5, 100.0, 110.0]).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
}

#[test]
fn a_cell_that_cannot_split_lends_its_codeword() {
    let x = mat![[-100.0], [0.0], [1.0], [10.0], [20.0]];
    let found = sorted(lbg(x.as_ref(), &[1.0; 5], 4).unwrap());
    assert!(found.windows(2).all(|pair| pair[1] - pair[0] > 0.9), "{found:?}");
}

#[test]
fn few_distinct_rows_are_their_own_codebook() {
    let x = mat![[0.1], [0.7], [0.1], [0.3]];
    assert_eq!(sorted(lbg(x.as_ref(), &[1.0; 4], 64).unwrap()), [0.1, 0.3, 0.7]);
}

#[test]
fn bad_input_is_refused() {
    let x = mat![[0.0], [1.0]];
    assert_eq!(lbg(x.as_ref(), &[1.0, 0.0], 1), Err(Error::Weight { row: 1, weight: 0.0 }));
    assert_eq!(lbg(x.as_ref(), &[1.0, 1.0], 0), Err(Error::Zero("codewords")));
    assert!(lbg(x.as_ref(), &[1.0], 1).is_err() && lbg(x.as_ref(), &[1.0, f64::NAN], 1).is_err());
}
