//! The arithmetic against finite differences, quadrature, refitting and scikit-learn.

use crate::kernel::Kernel;
use crate::labels::Labels;
use crate::mode::Problem;
use crate::posterior::{Moments, Posterior};
use crate::view::Embedded;
use crate::warp::{Transform, Warp};
use crate::{Bounds, Design, Gp, Reading, Space};
use faer::{Col, Mat, MatRef};
use fewlabel_seed::Seed;
use rand::RngExt;

/// A skewed input, a category of three levels, and twelve inputs that move together.
fn table(rows: usize) -> (Mat<f64>, Vec<f64>) {
    let mut rng = Seed::new(2).rng();
    let base = Mat::from_fn(rows, 16, |_, _| rng.random_range(-1.0..1.0f64));
    let x = Mat::from_fn(rows, 16, |i, j| match j {
        0 => (2.0 * base[(i, 0)]).exp(),
        1..4 => f64::from(i % 3 == j - 1),
        _ => base[(i, 1)] + 0.1 * base[(i, j)],
    });
    (x, (0..rows).map(|i| base[(i, 0)] + (3.0 * base[(i, 1)]).sin() + 0.2 * base[(i, 2)]).collect())
}

#[test]
fn gradients_match_finite_differences_in_every_view() {
    let (x, y) = table(30);
    let space = Space::new(x.as_ref()).unwrap();
    assert_eq!(space.views.len(), 5);
    for view in &space.views {
        let rows = view.embed(x.as_ref());
        let mut labels = Labels::exact(y.clone());
        labels.extra_noise[3] = 0.7;
        labels.count = 29.4;
        let problem = Problem { view, rows: &rows, labels: &labels };
        let z = Col::from_fn(problem.prior_mean().nrows(), |i| (i as f64 + 1.0).sin());
        let gradient = problem.gradient_and_jacobian(&z, &problem.evaluate(&z).unwrap().1).0;
        for (i, &slope) in gradient.iter().enumerate() {
            let at = |step: f64| {
                let mut z = z.clone();
                z[i] += step;
                problem.evaluate(&z).unwrap().0
            };
            let difference = (at(1e-4) - at(-1e-4)) / 2e-4;
            assert!(
                (slope - difference).abs() < 1e-4 * (1.0 + slope.abs()),
                "{i}: {slope}, {difference}"
            );
        }
    }
}

#[test]
fn fixed_hyperparameters_give_scikit_learns_predictions() {
    let reference: std::collections::HashMap<String, Vec<f64>> =
        serde_json::from_str(include_str!("../tests/reference.json")).unwrap();
    let matrix = |name: &str, first, count| {
        MatRef::from_row_major_slice(&reference[name], 25, reference[name].len() / 25)
            .subrows(first, count)
            .to_owned()
    };
    let rows = |first, count| Embedded {
        coordinates: matrix("coordinates", first, count),
        waves: matrix("waves", first, count),
    };
    // Of these three inputs, only the second has more than two values, and so waves.
    let space =
        Space::new(Mat::from_fn(6, 3, |i, j| [i % 2, i, i % 2][j] as f64).as_ref()).unwrap();

    let posterior = Posterior::new(
        Kernel::new(
            &space.views[0],
            &[&reference["parameters"][..5], &[0.0], &reference["parameters"][5..]].concat(),
        ),
        &rows(0, 15),
        &Labels::exact(reference["y"].clone()),
    )
    .unwrap();
    for (i, Moments { mean, variance }) in posterior.predict(rows(15, 10)).into_iter().enumerate() {
        assert!((mean - reference["mean"][i]).abs() < 1e-9);
        assert!(((variance / posterior.scale()).sqrt() - reference["deviation"][i]).abs() < 1e-9);
    }
    // Puts back the scale that the loss has profiled out.
    let at_scale_one = posterior.quadratic_form / 2.0
        - 7.5 * (posterior.quadratic_form / 15.0 / std::f64::consts::TAU).ln();
    assert!((posterior.loss() + at_scale_one + reference["log_likelihood"][0]).abs() < 1e-9);
}

/// The best member's kernel, conditioned afresh on the given rows.
fn refit(gp: &Gp, x: &Mat<f64>, rows: &[usize], y: &[f64]) -> (Posterior, Embedded) {
    let embed = |x: MatRef<'_, f64>| gp.members[0].view.embed(x);
    let (kernel, measured) = (
        gp.members[0].posteriors[0].kernel.clone(),
        fewlabel_linalg::select_rows(x.as_ref(), rows),
    );
    (
        Posterior::new(kernel, &embed(measured.as_ref()), &Labels::exact(y[..rows.len()].to_vec()))
            .unwrap(),
        embed(x.as_ref()),
    )
}

#[test]
fn leaving_one_out_is_refitting_without_it() {
    let (x, y) = table(15);
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.as_ref(), &y).unwrap();
    let (without, all) = refit(&gp, &x, &Vec::from_iter(0..14), &y);
    let (slow, fast) = (
        without.predict(all.clone())[14],
        refit(&gp, &x, &Vec::from_iter(0..15), &y).0.leave_one_out()[14],
    );
    assert!(
        (slow.mean - fast.mean).abs() < 1e-8 && (slow.variance / fast.variance - 1.0).abs() < 1e-8
    );
}

#[test]
fn a_gain_is_the_fall_in_error_after_refitting() {
    let (x, y) = table(40);
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.subrows(0, 4), &y[..4]).unwrap();
    let mut design = Design::new(&gp, x.subrows(10, 30), 30, 30).unwrap();
    design.commit(3);
    let error = |extra: &[usize]| -> f64 {
        let (posterior, all) =
            refit(&gp, &x, &Vec::from_iter((0..4).chain([13]).chain(extra.iter().copied())), &y);
        let open = posterior
            .predict(all.clone())
            .into_iter()
            .enumerate()
            .skip(10)
            .filter(|(row, _)| !extra.contains(row));
        open.map(|(_, Moments { variance, .. })| {
            variance / posterior.scale()
                * gp.members[0].warp.slope(Moments { mean: 0.0, variance: 1.0 }).powi(2)
        })
        .sum()
    };
    for (z, gain) in design.gains().into_iter().enumerate().filter(|&(z, _)| z != 3) {
        assert!((gain / (error(&[]) - error(&[10 + z])) - 1.0).abs() < 1e-7, "row {z}");
    }
}

fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

/// Midpoints of steps of 0.002 from −6 to 6, each with its share of the standard normal.
fn normal_grid() -> impl Iterator<Item = (f64, f64)> + Clone {
    (-3000..3000)
        .map(|step| (f64::from(step) + 0.5) * 0.002)
        .map(|z| (z, normal_density(z) * 0.002))
}

fn warps() -> Vec<Warp> {
    let labels = [0.2, 0.3, 0.45, 0.6, 1.0];
    Transform::for_labels(&labels)
        .into_iter()
        .map(|transform| Warp::new(transform, &labels, Bounds::NONE))
        .collect()
}

#[test]
fn a_warped_density_times_its_jacobian_integrates_to_one() {
    let left_tailed = [0.1, 0.6, 0.8, 0.85, 0.9];
    let reflected =
        Warp::new(*Transform::for_labels(&left_tailed).last().unwrap(), &left_tailed, Bounds::NONE);
    for warp in warps().into_iter().chain([reflected]) {
        let density = |label: f64| {
            3.0 * normal_density(3.0 * warp.apply(label))
                * warp.log_jacobian([label].into_iter()).exp()
        };
        let total: f64 = (1..40_000)
            .map(|step| density(f64::from(step) * 1e-4) * 1e-4)
            .filter(|part| part.is_finite())
            .sum();
        assert!((total - 1.0).abs() < 1e-4, "{warp:?}: {total}");
    }
}

#[test]
fn the_evidence_is_the_integral_over_the_hyperparameters() {
    let mut rng = Seed::new(5).rng();
    let x = Mat::from_fn(40, 6, |_, _| rng.random_range(-1.0..1.0f64));
    let y = Vec::from_iter(x.row_iter().map(|row| row[0] - row[1] + rng.random_range(-0.7..0.7)));
    let space = Space::new(x.as_ref()).unwrap();
    // The straight line has only two hyperparameters that matter: its variance and the noise.
    let view = space.views.iter().find(|view| view.relevances() == 0).unwrap();
    let problem = Problem { view, rows: &view.embed(x.as_ref()), labels: &Labels::exact(y) };
    let mut integral = 0.0;
    for (linear, noise) in (-50..50).flat_map(|a| (-50..50).map(move |b| (a, b))) {
        let mut z = problem.prior_mean();
        z[crate::priors::LINEAR] = 0.08 * f64::from(linear);
        z[crate::priors::NOISE] = 0.08 * f64::from(noise);
        integral += (-problem.evaluate(&z).unwrap().0).exp() * 0.08 * 0.08 / std::f64::consts::TAU;
    }
    let laplace = problem.mode(problem.prior_mean()).unwrap().log_evidence();
    assert!((laplace - integral.ln()).abs() < 0.2, "{laplace} for {}", integral.ln());
}

#[test]
fn a_mixture_has_the_mean_deviation_and_coverage_of_its_parts() {
    let parts = Vec::from_iter(warps().into_iter().zip([(0.5, 0.1), (0.2, -0.1), (0.3, 0.3)]));
    let predictions = Vec::from_iter(parts.iter().map(|&(warp, (weight, mean))| {
        (weight, warp.undo(Moments { mean, variance: 0.09 }, 1.645))
    }));
    let mixture = crate::model::mixture(&predictions, 1.645);
    // Each warp is inverted by bisection, so that only its forward direction is trusted.
    let invert = |warp: Warp, warped: f64| {
        (0..50)
            .fold((0.0, 10.0), |(low, high): (f64, f64), _| match low.midpoint(high) {
                middle if warp.apply(middle) < warped => (middle, high),
                middle => (low, middle),
            })
            .0
    };
    let points = Vec::from_iter(parts.iter().flat_map(|&(warp, (weight, mean))| {
        normal_grid().map(move |(z, share)| (invert(warp, mean + 0.3 * z), weight * share))
    }));
    let expect = |of: &dyn Fn(f64) -> f64| {
        points.iter().map(|&(label, share)| share * of(label)).sum::<f64>()
    };
    assert!((expect(&|label| label) - mixture.value).abs() < 1e-4);
    assert!(
        (expect(&|label| (label - mixture.value).powi(2)).sqrt() - mixture.deviation).abs() < 1e-4
    );
    let tails = [
        expect(&|label| f64::from(label < mixture.low)),
        expect(&|label| f64::from(label > mixture.high)),
    ];
    assert!(tails.iter().all(|tail| (tail - 0.05).abs() < 0.01), "{tails:?}");
}

#[test]
fn a_limit_has_the_posterior_and_the_evidence_of_a_truncated_label() {
    let (x, mut y) = table(14);
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.subrows(0, 4), &y[..4]).unwrap();
    let kernel = &gp.members[0].posteriors[0].kernel;
    let rows = gp.members[0].view.embed(x.subrows(0, 13));
    let probe = gp.members[0].view.embed(x.subrows(12, 1));
    let limit = y[12] + 0.3;
    let readings =
        Vec::from_iter(y[..12].iter().copied().map(Reading::Exact).chain([Reading::Above(limit)]));
    let found =
        crate::censoring::stand_ins(kernel, &rows, &readings, Labels::exact(y[..13].to_vec()))
            .unwrap();
    let approximate = Posterior::new(kernel.clone(), &rows, &found.labels).unwrap();
    let scale = approximate.quadratic_form / found.labels.count;

    // The same by summing over all that the label could have been.
    let (mut evidence, mut mean) = (0.0, 0.0);
    for step in 0..3000 {
        y[12] = limit + 0.002 * (f64::from(step) + 0.5);
        let exact =
            Posterior::new(kernel.clone(), &rows, &Labels::exact(y[..13].to_vec())).unwrap();
        let at_scale = exact.loss()
            + 6.5 * (scale * 13.0 / exact.quadratic_form).ln()
            + exact.quadratic_form / scale / 2.0
            - 6.5;
        evidence += 0.002 * (-at_scale).exp();
        mean += 0.002 * (-at_scale).exp() * exact.predict(probe.clone())[0].mean;
    }
    assert!((approximate.predict(probe.clone())[0].mean - mean / evidence).abs() < 1e-3);
    assert!((found.log_correction - approximate.loss() - evidence.ln()).abs() < 1e-2);
}

#[test]
fn the_quick_means_are_those_of_the_full_covariances() {
    let (x, y) = table(40);
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.subrows(0, 20), &y[..20]).unwrap();
    for member in &gp.members {
        let rows = member.view.embed(x.as_ref());
        for own in &member.posteriors {
            let quick = own.kernel.weighted_sums(&rows, &own.rows, &own.weights);
            let mut pairs = quick.iter().zip(own.predict(rows.clone()));
            assert!(pairs.all(|(quick, full)| (quick - full.mean).abs() < 1e-8));
        }
    }
}

#[test]
fn a_line_through_few_labels_does_not_run_away_under_a_logarithm() {
    let labels = [0.01, 0.02, 0.05, 0.1, 0.3, 1.0];
    let log = Transform::for_labels(&labels)[2];
    let value = |for_each_input| {
        let warp = Warp::new(log, &labels, Bounds::NONE).with_labels_for_each_input(for_each_input);
        warp.undo(Moments { mean: warp.apply(1000.0), variance: 1e-6 }, 1.645)
    };
    // A quarter of the span of two decades is a factor of √10.
    assert!((value(1.1).value - 10f64.sqrt()).abs() < 1e-6 && value(1.1).high > 990.0);
    assert!((value(3.0).value / 1000.0 - 1.0).abs() < 0.01);
}
