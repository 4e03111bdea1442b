//! The arithmetic against finite differences, refitting and scikit-learn.

use crate::kernel::Kernel;
use crate::mode::Problem;
use crate::posterior::Posterior;
use crate::space::Embedded;
use crate::{Design, Gp, Space};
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
        let rows = view.embed(space.standardise(x.as_ref()).unwrap().as_ref());
        let problem = Problem { view, rows: &rows, y: &y };
        let place = Col::from_fn(problem.prior_mean().nrows(), |i| (i as f64 + 1.0).sin());
        let gradient =
            problem.gradient_and_jacobian(&place, &problem.evaluate(&place).unwrap().1).0;
        for (i, &slope) in gradient.iter().enumerate() {
            let at = |step: f64| {
                let mut place = place.clone();
                place[i] += step;
                problem.evaluate(&place).unwrap().0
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
    let logs: Vec<f64> = reference["parameters"].iter().map(|value| value.ln()).collect();
    let posterior =
        Posterior::new(Kernel::new(&space.views[0], &logs), &rows(0, 15), &reference["y"]).unwrap();
    for (i, (mean, variance)) in posterior.predict(&rows(15, 10)).into_iter().enumerate() {
        assert!((mean - reference["mean"][i]).abs() < 1e-9);
        assert!(((variance / posterior.scale()).sqrt() - reference["deviation"][i]).abs() < 1e-9);
    }
    // Puts back the scale that the loss has profiled out.
    let at_scale_one =
        posterior.misfit / 2.0 - 7.5 * (posterior.misfit / 15.0 / std::f64::consts::TAU).ln();
    assert!((posterior.loss() + at_scale_one + reference["log_likelihood"][0]).abs() < 1e-9);
}

/// The best member's kernel, conditioned afresh on the given rows.
fn refit(gp: &Gp, x: &Mat<f64>, rows: &[usize], y: &[f64]) -> (Posterior, Embedded) {
    let embed =
        |x: MatRef<'_, f64>| gp.members[0].view.embed(gp.space.standardise(x).unwrap().as_ref());
    let (kernel, measured) =
        (gp.members[0].at_mode.kernel.clone(), fewlabel_linalg::select_rows(x.as_ref(), rows));
    (
        Posterior::new(kernel, &embed(measured.as_ref()), &y[..rows.len()]).unwrap(),
        embed(x.as_ref()),
    )
}

#[test]
fn leaving_one_out_is_refitting_without_it() {
    let (x, y) = table(15);
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.as_ref(), &y).unwrap();
    let (without, all) = refit(&gp, &x, &Vec::from_iter(0..14), &y);
    let (slow, fast) = (
        without.predict(&all)[14],
        refit(&gp, &x, &Vec::from_iter(0..15), &y).0.leave_one_out(&y)[14],
    );
    assert!((slow.0 - fast.0).abs() < 1e-8 && (slow.1 / fast.1 - 1.0).abs() < 1e-8);
}

#[test]
fn a_gain_is_the_fall_in_error_after_refitting() {
    let (x, y) = table(40);
    let gp = Gp::fit(&Space::new(x.as_ref()).unwrap(), x.subrows(0, 10), &y[..10]).unwrap();
    let mut design = Design::new(&gp, x.subrows(10, 30), 30, 30).unwrap();
    design.commit(3);
    let error = |extra: &[usize]| -> f64 {
        let (posterior, all) =
            refit(&gp, &x, &Vec::from_iter((0..10).chain([13]).chain(extra.iter().copied())), &y);
        let open = posterior
            .predict(&all)
            .into_iter()
            .enumerate()
            .skip(10)
            .filter(|(row, _)| !extra.contains(row));
        open.map(|(_, (_, variance))| {
            variance / posterior.scale() * gp.members[0].warp.slope(0.0).powi(2)
        })
        .sum()
    };
    for (place, gain) in design.gains().into_iter().enumerate().filter(|&(place, _)| place != 3) {
        assert!((gain / (error(&[]) - error(&[10 + place])) - 1.0).abs() < 1e-7, "row {place}");
    }
}
