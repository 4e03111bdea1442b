//! Labels that a real campaign can throw up.

use fewlabel_gp::faer::Mat;
use fewlabel_gp::{Belief, Bounds, Design, Gp, Level, Prediction, Reading, Space, Task};
use fewlabel_seed::Seed;
use rand::RngExt;

fn pool(rows: usize) -> (Mat<f64>, Vec<f64>) {
    let mut rng = Seed::new(4).rng();
    let x = Mat::from_fn(rows, 3, |_, _| rng.random_range(-1.0..1.0f64));
    let y = (0..rows)
        .map(|i| 10.0 + (3.0 * x[(i, 0)]).sin() + x[(i, 1)] + rng.random_range(-0.1..0.1))
        .collect();
    (x, y)
}

/// Fits the first rows and predicts all.
fn fit(x: &Mat<f64>, labels: &[f64]) -> (Gp, Vec<Prediction>) {
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.subrows(0, labels.len()), labels).unwrap();
    let predictions = gp.predict(x.as_ref(), Level::default()).unwrap();
    for p in predictions.iter().chain(&gp.leave_one_out(Level::default()).unwrap()) {
        assert!(
            p.value.is_finite() && p.low <= p.value && p.value <= p.high && p.deviation >= 0.0,
            "{p:?}"
        );
    }
    let gains = Design::new(&gp, x.as_ref(), 20, 100).unwrap().gains();
    assert!(gains.iter().all(|gain| gain.is_finite() && *gain >= 0.0));
    (gp, predictions)
}

fn error(predictions: &[Prediction], y: &[f64]) -> f64 {
    fewlabel_stats::rmse(y, &Vec::from_iter(predictions.iter().map(|p| p.value))).unwrap()
}

#[test]
fn without_two_different_labels_it_only_guesses() {
    for (labels, value) in [(&[][..], 0.0), (&[3.0], 3.0), (&[0.0; 9], 0.0), (&[-2.5; 9], -2.5)] {
        assert_eq!(fit(&pool(30).0, labels).1, [Prediction::guess(value); 30]);
    }
}

#[test]
fn two_labels_give_wide_intervals() {
    let predictions = fit(&pool(30).0, &[1.0, 2.0]).1;
    assert!(predictions[0].value < predictions[1].value);
    assert!(predictions.iter().all(|p| p.low < 1.0 && p.high > 2.0 && p.high.is_finite()));
}

#[test]
fn repeated_rows_with_different_labels_are_noise() {
    let x = Mat::from_fn(20, 2, |i, j| ((i % 2) * j) as f64);
    let labels = Vec::from_iter((0..20).map(|i| [-1.0, 9.0, 1.0, 11.0][i % 4]));
    let second = fit(&x, &labels).1[1];
    assert!(
        (second.value - 10.0).abs() < 0.2 && (second.deviation - 1.1).abs() < 0.3,
        "{second:?}"
    );
}

#[test]
fn one_wild_label_changes_little() {
    let (x, y) = pool(200);
    let (gp, clean) = fit(&x, &y[..25]);
    assert!(gp.set_aside().is_empty());
    for slip in [y[7] * 10.0, y[7] / 10.0, -y[7], 1e300, -1.7e308] {
        let mut labels = y[..25].to_vec();
        labels[7] = slip;
        let (gp, predictions) = fit(&x, &labels);
        assert_eq!(gp.set_aside(), [7], "{slip}");
        assert!(error(&predictions, &y) < 1.5 * error(&clean, &y), "{slip}");
    }
}

#[test]
fn a_large_label_that_the_inputs_explain_is_kept() {
    let x = Mat::from_fn(12, 1, |i, _| if i == 11 { 16.0 } else { i as f64 });
    assert!(fit(&x, &Vec::from_iter(x.col(0).iter().map(|x| x.exp()))).0.set_aside().is_empty());
}

#[test]
fn a_repeat_confirms_a_wild_label() {
    let (x, y) = pool(25);
    let x = Mat::from_fn(25, x.ncols(), |i, j| x[(if i == 8 { 7 } else { i }, j)]);
    let with = |repeat: f64| {
        let labels = Vec::from_iter(
            (0..25).map(|i| [y[i], 900.0, repeat][(i == 7) as usize + 2 * (i == 8) as usize]),
        );
        fit(&x, &labels).0.set_aside().to_vec()
    };
    assert_eq!((with(y[7]), with(890.0)), (vec![7], vec![]));
}

#[test]
fn units_do_not_matter() {
    let (x, y) = pool(60);
    let plain = fit(&x, &y[..20]).1;
    for unit in [1e-300, 1e300] {
        let scaled = fit(&(&x * unit), &Vec::from_iter(y[..20].iter().map(|y| y * unit))).1;
        assert!(
            plain.iter().zip(scaled).all(|(a, b)| (b.value / unit / a.value - 1.0).abs() < 1e-6)
        );
    }
}

#[test]
fn thousands_of_labels_reach_the_noise() {
    let (x, y) = pool(Gp::MOST_LABELS + 300);
    let noise = 0.1 / 3f64.sqrt();
    let predictions = fit(&x, &y[..Gp::MOST_LABELS + 100]).1;
    assert!(
        error(&predictions[Gp::MOST_LABELS + 100..], &y[Gp::MOST_LABELS + 100..]) < 1.1 * noise
    );
}

#[test]
fn bad_input_is_refused() {
    let x = pool(5).0;
    let space = Space::new(x.as_ref()).unwrap();
    assert!(Gp::fit(&space, x.as_ref(), &[1.0]).is_err());
    assert!(Gp::fit(&space, x.as_ref(), &[f64::NAN; 5]).is_err());
    assert!(Gp::fit(&space, x.subcols(0, 2), &[1.0; 5]).is_err());
    assert!(Space::new(Mat::full(2, 2, f64::INFINITY).as_ref()).is_err());
}

#[test]
fn an_interrupt_is_never_taken_for_a_model_that_would_not_fit() {
    let (x, y) = pool(30);
    let space = Space::new(x.as_ref()).unwrap();
    let interrupt = fewlabel_linalg::Interrupt::default();
    interrupt.raise();
    let threads =
        rayon::ThreadPoolBuilder::new().start_handler(move |_| interrupt.watch_on_this_thread());
    let fitted = threads.build().unwrap().install(|| Gp::fit(&space, x.as_ref(), &y));
    assert_eq!(fitted.err(), Some(fewlabel_gp::Error::Interrupted));
}

#[test]
fn chances_and_excesses_are_those_of_the_draws() {
    use fewlabel_gp::{Belief, Bounds, Side};
    let (x, y) = pool(40);
    let labels = Vec::from_iter(y[..9].iter().map(|y| (y - 10.0).exp()));
    let gp = fit(&x, &labels).0;
    let belief = Belief::new(&gp, x.as_ref()).unwrap();
    let draws = belief.draws(&[20, 30], 40_000, Seed::new(0)).unwrap();
    let mean = |of: &dyn Fn(f64) -> f64| {
        draws.row(0).iter().map(|&value| of(value)).sum::<f64>() / 40_000.0
    };
    let middle = belief.value(20);
    let range = Bounds::new(0.8 * middle, 1.1 * middle).unwrap();
    assert!(
        (belief.chance_within(20, range) - mean(&|value| range.contains(value).into())).abs()
            < 0.01
    );
    for (side, sign) in [(Side::Above, 1.0), (Side::Below, -1.0)] {
        let thresholds =
            Vec::from_iter((0..4000).map(|step| middle * (1.0 + sign * 0.0025 * f64::from(step))));
        let expected = mean(&|value| (sign * (value - middle)).max(0.0));
        assert!(
            (belief.expected_excesses(20, &thresholds, side)[0] / expected - 1.0).abs() < 0.05,
            "{side:?}"
        );
    }
}

#[test]
fn rounding_carries_nothing_past_a_bound() {
    let (x, _) = pool(300);
    for top in [0.3, 0.7, 1.0, 49.0, 100.0] {
        let label = |i| Reading::Exact(top * (0.5 + 2.0 * x[(i, 0)]).clamp(0.0, 1.0));
        let task = Task::Quantity(Bounds::new(0.0, top).unwrap());
        let (space, labels) = (Space::new(x.as_ref()).unwrap(), Vec::from_iter((0..30).map(label)));
        let gp = Gp::fit_readings(&space, x.subrows(0, 30), &labels, task).unwrap();
        let belief = Belief::new(&gp, x.as_ref()).unwrap();
        for (row, p) in gp.predict(x.as_ref(), Level::default()).unwrap().iter().enumerate() {
            let figures = [p.low, p.value, p.high, belief.value(row)];
            assert!(figures.iter().all(|figure| (0.0..=top).contains(figure)), "{figures:?}");
        }
    }
}
