//! The choice of rows and the statistics, on plain arrays.

use crate::calls::{bad_value, run};
use crate::campaign::parse;
use crate::matrix::view;
use fewlabel_alr_strategies::{Cell, Learner, Pool, Seed, Settings};
use fewlabel_linalg::Standardiser;
use fewlabel_stats::Alternative;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    count: String,
    strategy: String,
    seed: String,
    standardise: bool,
    targets: usize,
    /// Rows with a label for some target, and NaN for the others.
    measured: Vec<(usize, Vec<f64>)>,
    pending: Vec<usize>,
    skipped: Vec<usize>,
}

#[pyfunction]
pub(crate) fn next_rows(
    py: Python<'_>,
    x: PyReadonlyArray2<'_, f64>,
    request: Request,
) -> PyResult<Vec<usize>> {
    let (x, count, strategy) =
        (view(&x)?, parse("n", &request.count)?, parse("strategy", &request.strategy)?);
    let seed = Seed::new(parse("seed", &request.seed)?);
    run(py, 0, || {
        let pool = if request.standardise {
            Pool::new(Standardiser::fit(x)?.apply(x), Settings::default(), seed)?
        } else {
            Pool::borrowing(x, Settings::default(), seed)?
        };
        let mut learner = Learner::new(&pool, &strategy, request.targets).avoiding_twins();
        let unmeasured =
            |row: &usize| match (request.pending.contains(row), request.skipped.contains(row)) {
                (_, true) => Cell::Skipped,
                (true, _) => Cell::Pending,
                _ => Cell::Open,
            };
        for row in request.pending.iter().chain(&request.skipped) {
            learner.observe(*row, &vec![unmeasured(row); request.targets])?;
        }
        for (row, labels) in &request.measured {
            let cell =
                |&label: &f64| if label.is_nan() { unmeasured(row) } else { Cell::Measured(label) };
            learner.observe(*row, &Vec::from_iter(labels.iter().map(cell)))?;
        }
        let picks = std::iter::from_fn(|| learner.pick().transpose()).take(count);
        picks.map(|pick| Ok(pick?.row())).collect()
    })
}

#[pyfunction]
pub(crate) fn dunn(
    groups: Vec<Vec<f64>>,
    alternative: &str,
) -> PyResult<Vec<(usize, usize, f64, f64)>> {
    let alternative = match alternative {
        "two-sided" => Alternative::TwoSided,
        "less" => Alternative::Less,
        "greater" => Alternative::Greater,
        "observed" => Alternative::Observed,
        other => {
            return Err(bad_value(format!(
                "the alternative is two-sided, less, greater or observed, not '{other}'"
            )));
        }
    };
    let pairs = fewlabel_stats::dunn(&groups, alternative).map_err(bad_value)?;
    Ok(pairs.iter().map(|pair| (pair.groups.0, pair.groups.1, pair.z, pair.p)).collect())
}

#[pyfunction]
pub(crate) fn benjamini_hochberg(p: Vec<f64>) -> PyResult<Vec<f64>> {
    fewlabel_stats::benjamini_hochberg(&p).map_err(bad_value)
}
