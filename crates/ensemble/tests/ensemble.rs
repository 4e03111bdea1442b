//! The classifier against brute force, and the paper's equations against closed forms.

use faer::{Mat, mat};
use fewlabel_ensemble::*;
use proptest::prelude::{prop, prop_assert, proptest};
use rand::RngExt;

/// A 3 x 3 chequerboard, which a few codewords cannot fit.
fn chequers(rows: usize, seed: u64) -> (Mat<f64>, Labels) {
    let mut rng = Seed::new(seed).rng();
    let x = Mat::from_fn(rows, 2, |_, _| rng.random_range(0.0..3.0));
    let classes = x.row_iter().map(|row| (row[0] as usize + row[1] as usize) % 2).collect();
    (x, Labels::new(classes).unwrap())
}

#[test]
fn a_run_is_as_far_as_the_mean_of_its_frames() {
    let (x, labels) = chequers(300, 0);
    let model = Vq::new(7).fit(&Patterns::rows(x.as_ref()).unwrap(), &labels).unwrap();
    let runs = vec![0..1, 5..30, 20..300];
    let found = model.distances(&Patterns::runs(x.as_ref(), runs.clone()).unwrap()).unwrap();
    for (class, codebook) in model.codebooks().enumerate() {
        assert_eq!(codebook.nrows(), 7);
        let nearest = |i| {
            codebook.row_iter().map(|c| (x.row(i) - c).squared_norm_l2()).fold(f64::MAX, f64::min)
        };
        for (pattern, run) in runs.iter().enumerate() {
            let expected = run.clone().map(nearest).sum::<f64>() / run.len() as f64;
            assert!((found[(class, pattern)] - expected).abs() < 1e-6);
        }
    }
}

#[test]
fn the_probability_maps_have_their_closed_forms() {
    let e = std::f64::consts::E;
    for (map, weights) in [
        (ProbabilityMap::default(), [1.0, 1.0 / 16.0, 1.0 / 81.0]),
        (ProbabilityMap::Power(0.5.try_into().unwrap()), [1.0, 0.5f64.sqrt(), 3f64.powf(-0.5)]),
        (ProbabilityMap::Exponential, [e, e.sqrt(), 1.0]),
        (ProbabilityMap::SquaredExponential, [e.powi(4), e, 1.0]),
    ] {
        let (mut values, mut equal) = ([1.0, 2.0, 3.0], [0.0; 2]);
        map.apply(&mut values);
        map.apply(&mut equal);
        assert!(
            values
                .iter()
                .zip(weights)
                .all(|(p, w)| (p - w / weights.iter().sum::<f64>()).abs() < 1e-12)
        );
        assert_eq!(equal, [0.5; 2]);
    }
}

#[test]
fn the_readings_of_the_difficulty_differ_as_stated() {
    let (mut reading, probabilities) = (Difficulty::default(), [0.625, 0.375]);
    reading.threshold = 1.0.try_into().unwrap();
    assert_eq!(reading.of(&probabilities, 1), 0.78125);
    reading.force_mistakes = true;
    reading.root = true;
    assert_eq!(
        (reading.of(&probabilities, 0), reading.of(&probabilities, 1)),
        (0.28125f64.sqrt(), 1.0)
    );
}

proptest! {
    #[test]
    fn every_mistake_is_wholly_difficult(mut values in prop::collection::vec(0.01..9.0, 2..8)) {
        ProbabilityMap::default().apply(&mut values);
        prop_assert!(divergence(&values, 0) <= 2.0);
        prop_assert!(most_probable(&values) == 0 || difficulty(&values, 0) == 1.0);
    }

    #[test]
    fn many_classes_follow_the_formulas(
        distances in prop::collection::vec(0.01..9.0_f64, 20..60),
        class in 0..20_usize,
    ) {
        let total: f64 = distances.iter().map(|distance| distance.powi(-4)).sum();
        let expected = Vec::from_iter(distances.iter().map(|distance| distance.powi(-4) / total));
        let mut values = distances;
        ProbabilityMap::default().apply(&mut values);
        prop_assert!(values.iter().zip(&expected).all(|(p, expected)| (p - expected).abs() < 1e-12));
        let squares: f64 = expected.iter().map(|p| p * p).sum();
        prop_assert!((divergence(&values, class) - (squares - 2.0 * expected[class] + 1.0)).abs() < 1e-12);
    }
}

#[test]
fn boosting_and_glvq_beat_the_codebook_that_they_start_from() {
    let ((x, labels), (test, truth)) = (chequers(2000, 0), chequers(2000, 1));
    let (x, test) = (Patterns::rows(x.as_ref()).unwrap(), Patterns::rows(test.as_ref()).unwrap());
    let accuracy = |model: &dyn Classifier<_>| truth.accuracy(&model.predict(&test).unwrap());
    let (vq, seed) = (Vq::new(8), Seed::new(0));
    let baseline = vq.fit(&x, &labels).unwrap();
    for boosting in [Boosting::default(), Boosting::new(Loss::Mistakes)] {
        assert!(
            accuracy(&boosting.fit(&vq, &x, &labels, seed).unwrap()) > accuracy(&baseline) + 0.01
        );
    }
    let refined = Glvq::default().rate(0.05).refine(&baseline, &x, &labels, seed).unwrap();
    assert!(accuracy(&refined) > accuracy(&baseline) + 0.01);
}

#[test]
fn threads_and_storage_change_nothing() {
    let (x, labels) = chequers(500, 0);
    let x = Patterns::rows(x.as_ref()).unwrap();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Boosting::default().fit(&Vq::new(5), &x, &labels, Seed::new(0)).unwrap())
    };
    let stored: Ensemble<VqClassifier> =
        serde_json::from_str(&serde_json::to_string(&on(1)).unwrap()).unwrap();
    assert_eq!(stored.probabilities(&x), on(3).probabilities(&x));
}

#[test]
fn small_classes_and_small_features_work() {
    for unit in [1.0, 1e-9] {
        let (x, labels) = (mat![[0.0], [1.0], [5.0]] * unit, Labels::new(vec![0, 0, 1]).unwrap());
        let x = Patterns::rows(x.as_ref()).unwrap();
        let ensemble = Boosting::default().fit(&Vq::new(64), &x, &labels, Seed::new(0)).unwrap();
        assert_eq!(ensemble.predict(&x).unwrap(), [0, 0, 1]);
    }
}

#[test]
fn bad_input_is_refused() {
    let (x, labels) = chequers(20, 0);
    assert_eq!(Labels::new(vec![3, 3]).unwrap_err(), Error::OneClass);
    assert_eq!(Labels::new(vec![0, usize::MAX]).unwrap_err(), Error::EmptyClass(1));
    assert!(Patterns::rows(mat![[f64::NAN]].as_ref()).unwrap_err().to_string().contains("NaN"));
    assert!(Patterns::runs(x.as_ref(), vec![0..1, 15..21]).is_err());
    assert!(Vq::new(2).fit(&Patterns::rows(x.subrows(0, 9)).unwrap(), &labels).is_err());
    let x = Patterns::rows(x.as_ref()).unwrap();
    assert!(Vq::new(0).fit(&x, &labels).is_err());
    assert!(Boosting::default().members(0).fit(&Vq::new(2), &x, &labels, Seed::new(0)).is_err());
    let start = Vq::new(2).fit(&x, &labels).unwrap();
    assert!(Glvq::default().rate(f64::NAN).refine(&start, &x, &labels, Seed::new(0)).is_err());
    assert!(Exponent::try_from(0.0).is_err() && Threshold::try_from(f64::NAN).is_err());
}
