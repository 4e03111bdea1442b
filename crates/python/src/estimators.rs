//! What the scikit-learn estimators call.

use crate::calls::{bad_value, run};
use crate::campaign::parse;
use crate::matrix::{Floats, Matrix, to_array, view, with_view};
use faer::Mat;
use fewlabel_clustering::{KMeans, Seed};
use fewlabel_ensemble::{
    Boosting, Classifier, Difficulty, Labels, Loss, Patterns, ProbabilityMap, Vq, VqClassifier,
};
use fewlabel_gp::{ClassSpace, Space, guess_domain};
use fewlabel_linalg::Codebook;
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

type Indices<'py> = Bound<'py, PyArray1<i32>>;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct KMeansSettings {
    clusters: usize,
    starts: usize,
    max_iterations: usize,
    tolerance: f64,
    seed: u64,
}

/// The centres, the labels, the inertia and the iterations.
#[pyfunction]
pub(crate) fn kmeans<'py>(
    py: Python<'py>,
    x: Floats<'_>,
    centres: Option<PyReadonlyArray2<'_, f64>>,
    settings: KMeansSettings,
) -> PyResult<(Matrix<'py>, Indices<'py>, f64, usize)> {
    let KMeansSettings { clusters, starts, max_iterations, tolerance, seed } = settings;
    let kmeans =
        KMeans::new(clusters).starts(starts).max_iterations(max_iterations).tolerance(tolerance);
    let centres = centres.as_ref().map(view).transpose()?;
    let found = with_view!(
        x,
        run(py, 0, || match centres {
            Some(centres) => Ok(kmeans.fit_from(x, centres)?),
            None => Ok(kmeans.fit(x, Seed::new(seed))?),
        })
    )?;
    let labels = PyArray1::from_iter(py, found.labels().iter().map(|&label| label as i32));
    Ok((to_array(py, found.centres())?, labels, found.inertia(), found.iterations()))
}

/// Each row's nearest centre, and the sum of the squared distances.
#[pyfunction]
pub(crate) fn nearest<'py>(
    py: Python<'py>,
    x: Floats<'_>,
    centres: PyReadonlyArray2<'_, f64>,
) -> PyResult<(Indices<'py>, f64)> {
    let centres = view(&centres)?;
    let found = with_view!(x, run(py, 0, || Ok(Codebook::new(centres)?.nearest(x)?)))?;
    let indices = PyArray1::from_iter(py, found.iter().map(|nearest| nearest.index() as i32));
    Ok((indices, found.iter().map(|nearest| nearest.squared_distance()).sum()))
}

#[pyclass(frozen, module = "fewlabel._native")]
pub(crate) struct Gp(fewlabel_gp::Gp);

#[pymethods]
impl Gp {
    #[new]
    fn new(
        py: Python<'_>,
        pool: PyReadonlyArray2<'_, f64>,
        x: PyReadonlyArray2<'_, f64>,
        y: Vec<f64>,
    ) -> PyResult<Self> {
        let (pool, x) = (view(&pool)?, view(&x)?);
        run(py, 0, || Ok(Self(fewlabel_gp::Gp::fit(&Space::new(pool)?, x, &y)?)))
    }

    /// Four rows: the values, their deviations, and the low and the high ends.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<'_, f64>,
        level: &str,
    ) -> PyResult<Matrix<'py>> {
        let (x, level) = (view(&x)?, parse("level", level)?);
        let all = run(py, 0, || Ok(self.0.predict(x, level)?))?;
        let parts = Mat::from_fn(4, all.len(), |part, i| {
            [all[i].value, all[i].deviation, all[i].low, all[i].high][part]
        });
        to_array(py, parts.as_ref())
    }
}

#[pyclass(frozen, module = "fewlabel._native")]
pub(crate) struct GpClassifier(fewlabel_gp::GpClassifier);

#[pymethods]
impl GpClassifier {
    #[new]
    fn new(
        py: Python<'_>,
        pool: PyReadonlyArray2<'_, f64>,
        x: PyReadonlyArray2<'_, f64>,
        labels: Vec<usize>,
    ) -> PyResult<Self> {
        let (pool, x) = (view(&pool)?, view(&x)?);
        run(py, 0, || {
            let domain = guess_domain(pool);
            let space = ClassSpace::new(&Space::of(&domain, pool)?, &domain, pool)?;
            Ok(Self(fewlabel_gp::GpClassifier::fit(&space, x, &labels)?))
        })
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<'_, f64>,
    ) -> PyResult<Matrix<'py>> {
        let x = view(&x)?;
        to_array(py, run(py, 0, || Ok(self.0.probabilities(x)?))?.transpose())
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct EnsembleSettings {
    codewords: usize,
    members: usize,
    power: f64,
    loss: String,
    seed: u64,
}

#[pyclass(frozen, module = "fewlabel._native")]
pub(crate) struct Ensemble(fewlabel_ensemble::Ensemble<VqClassifier>);

#[pyfunction]
pub(crate) fn train_ensemble(
    py: Python<'_>,
    x: Floats<'_>,
    classes: Vec<usize>,
    settings: EnsembleSettings,
) -> PyResult<Ensemble> {
    let loss = match settings.loss.as_str() {
        "difficulty" => Loss::Difficulty(Difficulty::default()),
        "mistakes" => Loss::Mistakes,
        "none" => Loss::None,
        other => {
            return Err(bad_value(format!(
                "the loss is difficulty, mistakes or none, not '{other}'"
            )));
        }
    };
    let map = ProbabilityMap::Power(settings.power.try_into().map_err(bad_value)?);
    let (base, boosting) =
        (Vq::new(settings.codewords).map(map), Boosting::new(loss).members(settings.members));
    let (labels, seed) = (Labels::new(classes).map_err(bad_value)?, Seed::new(settings.seed));
    with_view!(
        x,
        run(py, 0, || Ok(Ensemble(boosting.fit(&base, &Patterns::rows(x)?, &labels, seed)?)))
    )
}

#[pymethods]
impl Ensemble {
    /// Unpickles.
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        serde_json::from_str(json).map(Self).map_err(bad_value)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(&self.0).map_err(bad_value)?,))
    }

    fn probabilities<'py>(&self, py: Python<'py>, x: Floats<'_>) -> PyResult<Matrix<'py>> {
        let by_column =
            with_view!(x, run(py, 0, || Ok(self.0.probabilities(&Patterns::rows(x)?)?)))?;
        to_array(py, by_column.transpose())
    }
}
