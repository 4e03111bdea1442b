//! What every strategy must do, and what the RD family must do on pools with a known answer.

use faer::Mat;
use fewlabel_alr_strategies::{
    Budget, Cell, Error, Learner, Level, Model, Pool, Query, Score, Seed, Settings, Share, Strategy,
};
use rand::RngExt;
use std::collections::HashSet;

fn pool(inputs: Mat<f64>) -> Pool<'static> {
    Pool::new(inputs, Settings::default(), Seed::new(0)).unwrap()
}

fn noise(rows: usize, columns: usize) -> Mat<f64> {
    let mut rng = Seed::new(9).rng();
    Mat::from_fn(rows, columns, |_, _| rng.random_range(-1.0..1.0))
}

fn awkward_pools() -> Vec<(&'static str, Pool<'static>)> {
    let x = noise(30, 40);
    vec![
        ("one row", pool(noise(1, 3))),
        ("equal rows", pool(Mat::zeros(9, 2))),
        ("repeated rows", pool(Mat::from_fn(24, 5, |i, j| x[(i % 3, j)]))),
        (
            "a constant column",
            pool(Mat::from_fn(30, 3, |i, j| if j == 1 { 4.0 } else { x[(i, j)] })),
        ),
        ("more columns than rows", pool(noise(12, 40))),
        ("a grid", pool(Mat::from_fn(27, 3, |i, j| (i / 3usize.pow(j as u32) % 3) as f64))),
    ]
}

fn strategies() -> impl Iterator<Item = Strategy> {
    Strategy::names().map(|name| name.parse().unwrap())
}

fn run_to_end(
    strategy: &Strategy,
    pool: &Pool<'_>,
    label: fn(usize) -> f64,
    done: &[usize],
) -> Vec<usize> {
    let mut learner = Learner::new(pool, strategy, 1);
    for &row in done.iter().rev() {
        learner.observe(row, &[Cell::Measured(label(row))]).unwrap();
    }
    [done, &learner.run(usize::MAX, label).unwrap()].concat()
}

#[test]
fn every_strategy_resumes_and_never_repeats() {
    let labels: [fn(usize) -> f64; 3] =
        [|row| (row as f64).sin(), |_| 2.0, |row| 1.7e308 * (row as f64).sin()];
    for (case, pool) in awkward_pools() {
        for (strategy, label) in strategies().flat_map(|s| labels.map(|label| (s.clone(), label))) {
            let whole = run_to_end(&strategy, &pool, label, &[]);
            let mut sorted = whole.clone();
            sorted.sort_unstable();
            assert!(
                sorted.into_iter().eq(0..pool.inputs().nrows()),
                "{strategy} on {case}: each row once"
            );
            let resumed = run_to_end(&strategy, &pool, label, &whole[..whole.len() / 2]);
            assert_eq!(resumed, whole, "{strategy} on {case}: resuming changed the picks");
        }
    }
}

#[test]
fn every_strategy_leaves_twins_for_last_and_skipped_rows_alone() {
    // Rows i, i + 12 and i + 24 have the same inputs.
    let x = noise(12, 4);
    let pool = pool(Mat::from_fn(36, 4, |i, j| x[(i % 12, j)]));
    for strategy in strategies() {
        let mut learner = Learner::new(&pool, &strategy, 1).avoiding_twins();
        for (row, cell) in [Cell::Measured(1.0), Cell::Measured(2.0), Cell::Pending, Cell::Skipped]
            .into_iter()
            .enumerate()
        {
            learner.observe(row, &[cell]).unwrap();
        }
        let batch: Vec<usize> =
            std::iter::from_fn(|| learner.pick().unwrap()).map(|pick| pick.row()).collect();
        assert_eq!(
            batch[..8].iter().map(|row| row % 12).collect::<HashSet<_>>(),
            (4..12).collect(),
            "{strategy}"
        );
        assert_eq!(batch.into_iter().collect::<HashSet<_>>(), (4..36).collect(), "{strategy}");
    }
}

#[test]
fn every_strategy_picks_alike_from_rows_in_any_layout() {
    let distinct = noise(150, 5);
    let x = Mat::from_fn(200, 5, |i, j| distinct[(i % 150, j)]);
    let (transposed, owned) = (x.transpose().to_owned(), pool(x));
    let by_row =
        Pool::borrowing(transposed.transpose(), Settings::default(), Seed::new(0)).unwrap();
    for strategy in strategies() {
        let [first, second] = [&owned, &by_row].map(|pool| {
            let mut learner = Learner::new(pool, &strategy, 1).avoiding_twins();
            learner.observe(0, &[Cell::Pending]).unwrap();
            learner.run(20, |row| (row as f64).sin()).unwrap()
        });
        assert_eq!(first, second, "{strategy}");
    }
}

#[test]
fn every_strategy_returns_to_rows_that_lack_one_target() {
    let pool = pool(noise(10, 2));
    for strategy in strategies() {
        let mut learner = Learner::new(&pool, &strategy, 2).avoiding_twins();
        for row in 0..10 {
            let second = if row == 7 { Cell::Open } else { Cell::Measured(-(row as f64)) };
            learner.observe(row, &[Cell::Measured(row as f64), second]).unwrap();
        }
        assert_eq!(learner.pick().unwrap().map(|pick| pick.row()), Some(7), "{strategy}");
        assert_eq!(learner.pick().unwrap(), None, "{strategy}");
    }
}

#[test]
fn random_starts_are_shared() {
    let pool = pool(noise(200, 5));
    let first = |name: &str| {
        Learner::new(&pool, &name.parse().unwrap(), 1).run(5, |row| row as f64).unwrap()
    };
    for name in ["qbc", "emcm", "gs", "e2", "e3"] {
        assert_eq!(first(name), first("bl"));
    }
}

/// Blobs of the given sizes, far apart on a line. The first row of each is its centre.
fn blobs(sizes: &[usize]) -> Pool<'static> {
    let blob = |(blob, &size): (usize, &usize)| {
        (0..size).map(move |i| {
            blob as f64 * 100.0
                + i.div_ceil(2) as f64 / size as f64 * if i % 2 == 0 { 1.0 } else { -1.0 }
        })
    };
    let values: Vec<f64> = sizes.iter().enumerate().flat_map(blob).collect();
    pool(Mat::from_fn(values.len(), 3, |i, j| if j == 0 { values[i] } else { 0.0 }))
}

#[test]
fn rd_takes_the_centre_of_the_largest_free_cluster() {
    let rd = "rd".parse().unwrap();
    assert_eq!(Learner::new(&blobs(&[11, 31, 21]), &rd, 1).run(3, |_| 0.0).unwrap(), [11, 42, 0]);
    let pool = blobs(&[11, 31, 21, 15]);
    let mut learner = Learner::new(&pool, &rd, 1);
    [12, 13, 45].into_iter().for_each(|row| learner.observe(row, &[Cell::Pending]).unwrap());
    assert_eq!(learner.pick().unwrap().unwrap().row(), 63);
}

#[test]
fn a_pool_too_big_to_cluster_whole_still_has_its_blobs_found() {
    let pool = blobs(&[9001, 13_001, 11_001]);
    let rows = Learner::new(&pool, &"rd".parse().unwrap(), 1).run(3, |_| 0.0).unwrap();
    assert_eq!(rows, [9001, 22_002, 0]);
}

#[test]
fn eemcm_drops_an_outlier_that_emcm_takes() {
    let pool = blobs(&[31, 31, 1]);
    let takes_it = |name: &str| {
        let rows = Learner::new(&pool, &name.parse().unwrap(), 1).run(20, |row| (row as f64).sin());
        rows.unwrap().contains(&62)
    };
    assert!(takes_it("emcm") && !takes_it("eemcm"));
}

#[test]
fn a_scorer_of_ones_own_decides_after_the_start() {
    struct Last;
    impl Score for Last {
        fn score(&mut self, _: &Query<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
            Ok(rows.iter().map(|&row| row as f64).collect())
        }
    }
    let pool = pool(noise(50, 1));
    let mut learner = Learner::new(&pool, &"bl".parse().unwrap(), 1).with_scorer(|| Last);
    learner.observe(0, &[Cell::Pending]).unwrap();
    assert_eq!(learner.run(2, |_| 0.0).unwrap(), [49, 48]);
}

#[test]
fn bad_input_is_refused() {
    let pool = pool(noise(3, 1));
    let mut learner = Learner::new(&pool, &"gs".parse().unwrap(), 1);
    assert_eq!(learner.observe(3, &[Cell::Pending]), Err(Error::NoSuchRow { row: 3, rows: 3 }));
    assert!(
        learner.observe(0, &[Cell::Measured(f64::NAN)]).is_err()
            && learner.observe(0, &[]).is_err()
    );
    assert!("rd-foo".parse::<Strategy>().unwrap_err().to_string().contains("rd-emcm"));
    assert!(Share::try_from(f64::NAN).is_err() && Share::try_from(1.5).is_err());
    assert!(Budget::new(Share::try_from(0.1).unwrap(), 9, 8).is_err());
}

fn distance(x: &Mat<f64>, a: usize, b: usize) -> f64 {
    (x.row(a) - x.row(b)).squared_norm_l2()
}

#[test]
fn kennard_stone_starts_with_the_farthest_pair() {
    let x = noise(80, 3);
    let pairs = (0..80).flat_map(|a| (a..80).map(move |b| [a, b]));
    let farthest =
        pairs.max_by(|p, q| distance(&x, p[0], p[1]).total_cmp(&distance(&x, q[0], q[1])));
    let picks = Learner::new(&pool(x), &"kennard-stone".parse().unwrap(), 1).run(2, |_| 0.0);
    assert_eq!(picks.unwrap(), farthest.unwrap());
}

#[test]
fn lcmd_takes_the_farthest_row_of_the_largest_cell() {
    let x = noise(80, 3);
    let picks =
        Learner::new(&pool(x.clone()), &"lcmd".parse().unwrap(), 1).run(12, |_| 0.0).unwrap();
    for step in 1..12 {
        let cell = |row| {
            picks[..step]
                .iter()
                .map(|&pick| (distance(&x, row, pick), pick))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap()
        };
        let size = |row| {
            (0..80)
                .map(cell)
                .filter(|other| other.1 == cell(row).1)
                .map(|other| other.0)
                .sum::<f64>()
        };
        let best = (0..80)
            .max_by(|&a, &b| size(a).total_cmp(&size(b)).then(cell(a).0.total_cmp(&cell(b).0)));
        assert_eq!(Some(picks[step]), best);
    }
}

#[test]
fn a_batch_is_the_same_whether_or_not_its_start_was_pending_before() {
    let pool = pool(noise(2000, 3));
    for strategy in strategies() {
        let batch = |pending: &[usize]| {
            let mut learner = Learner::new(&pool, &strategy, 1).avoiding_twins();
            (0..8).for_each(|row| {
                learner.observe(row, &[Cell::Measured((row as f64).sin())]).unwrap()
            });
            (20..30)
                .chain(pending.iter().copied())
                .for_each(|row| learner.observe(row, &[Cell::Pending]).unwrap());
            Vec::from_iter((pending.len()..4).map(|_| learner.pick().unwrap().unwrap().row()))
        };
        let whole = batch(&[]);
        assert_eq!(batch(&whole[..2]), whole[2..], "{strategy}");
    }
}

#[test]
fn ridge_leaves_one_out_as_refitting_does() {
    for columns in [3, 20] {
        let (pool, labels) =
            (pool(noise(12, columns)), Vec::from_iter((0..12).map(|row| f64::from(row).sin())));
        let fit = |count: usize| {
            Model::Ridge.fit(&pool, &Vec::from_iter(0..count), &labels[..count]).unwrap()
        };
        let refitted = fit(11).values(pool.inputs()).unwrap()[11];
        assert!(
            (fit(12).leave_one_out(Level::default()).unwrap()[11].value - refitted).abs() < 1e-8
        );
    }
}

#[test]
fn both_models_cover_a_linear_target_as_often_as_they_say() {
    let (x, mut rng) = (noise(3000, 3), Seed::new(3).rng());
    let y =
        Vec::from_iter((0..3000).map(|i| {
            x[(i, 0)] - x[(i, 1)] + (0..6).map(|_| rng.random_range(-0.2..0.2)).sum::<f64>()
        }));
    let pool = pool(x);
    for model in [Model::Ridge, Model::Gp] {
        let covered = |first: usize| {
            let fitted = model
                .fit(&pool, &Vec::from_iter(first..first + 25), &y[first..first + 25])
                .unwrap();
            let predictions =
                fitted.predict(pool.inputs().subrows(2500, 500), Level::default()).unwrap();
            predictions.iter().zip(&y[2500..]).filter(|(p, y)| (p.low..=p.high).contains(y)).count()
        };
        let share = (0..1000).step_by(25).map(covered).sum::<usize>() as f64 / 20_000.0;
        // The Gaussian process allows for targets that are less kind than this one.
        let most = if model == Model::Gp { 0.96 } else { 0.94 };
        assert!((0.87..most).contains(&share), "{model}: {share}");
    }
}
