//! A model of each target and one of where runs fail, each fitted again only when its own results change.

use crate::{Bounds, Domain, Error, Outcome, Reading, Results};
use faer::{Mat, MatRef};
use fewlabel_gp::{ClassSpace, Design, Gp, GpClassifier, Level, Space, Task};
use fewlabel_linalg::select_rows;
use fewlabel_stats::normal_cdf;
use rayon::prelude::*;
use std::sync::Arc;

/// The candidates' inputs, and what has been learnt about them. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Models {
    x: Arc<Mat<f64>>,
    space: Space,
    /// For each target, as far as the user has said.
    bounds: Vec<Option<Bounds>>,
    fits: Vec<Arc<Fit>>,
    /// The targets that hold classes, and the graphs that they share.
    class_targets: Option<(Vec<usize>, ClassSpace)>,
    class_fits: Vec<Arc<ClassFit>>,
    /// Once a run has failed: 1 for a row that gave results, and −1 for one that did not.
    success: Option<Arc<Fit>>,
    /// Whether the rows are others than those that were fitted.
    is_transferred: bool,
}

/// One model, and what it was fitted to.
#[derive(Debug)]
pub struct Fit {
    /// The row of each reading.
    rows: Vec<usize>,
    readings: Vec<Reading>,
    gp: Gp,
}

/// The model of a target of classes, and what it was fitted to.
#[derive(Debug)]
pub struct ClassFit {
    /// Each label's row and class.
    votes: Vec<(usize, usize)>,
    classifier: GpClassifier,
}

impl Models {
    /// Takes a row for each candidate, in the inputs' own units. Nothing is fitted yet.
    pub fn new(domain: &Domain, x: Arc<Mat<f64>>) -> Result<Self, Error> {
        Ok(Self {
            space: Space::of(domain, Mat::as_ref(&x))?,
            x,
            bounds: Vec::new(),
            fits: Vec::new(),
            class_targets: None,
            class_fits: Vec::new(),
            success: None,
            is_transferred: false,
        })
    }

    /// Says which values each target can have. For the others, that is [assumed](Bounds::assumed_for).
    #[must_use]
    pub fn with_bounds(self, bounds: Vec<Option<Bounds>>) -> Self {
        Self { bounds, fits: Vec::new(), ..self }
    }

    /// Says which targets hold classes. `domain` is the one that the models were made with.
    pub fn with_classes(self, domain: &Domain, targets: Vec<usize>) -> Result<Self, Error> {
        let space = (!targets.is_empty())
            .then(|| ClassSpace::new(&self.space, domain, self.inputs()))
            .transpose()?;
        Ok(Self {
            class_targets: space.map(|space| (targets, space)),
            class_fits: Vec::new(),
            ..self
        })
    }

    /// Uses priors that suit the search for a best row.
    #[must_use]
    pub fn for_seeking(self) -> Self {
        Self { space: self.space.for_seeking(), fits: Vec::new(), success: None, ..self }
    }

    /// The models as they are now, for other candidates. They are never fitted again.
    #[must_use]
    pub fn transferred_to(&self, x: Mat<f64>) -> Self {
        Self { x: x.into(), is_transferred: true, ..self.clone() }
    }

    /// The candidates' inputs.
    pub fn inputs(&self) -> MatRef<'_, f64> {
        Mat::as_ref(&self.x)
    }

    /// What the candidates say about the inputs.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Fits each model whose results are not those that it was last fitted to.
    pub fn update(&mut self, results: &[Results]) -> Result<(), Error> {
        results.iter().try_for_each(|results| {
            Error::check_count("outcomes, one for each row", self.x.nrows(), results.rows())
        })?;
        if self.is_transferred {
            return Ok(());
        }
        let of_target = |(target, results): (usize, &Results)| {
            let (rows, readings): (Vec<usize>, Vec<Reading>) = results.readings().unzip();
            let bounds = self
                .bounds
                .get(target)
                .copied()
                .flatten()
                .unwrap_or_else(|| Bounds::assumed_for(&readings));
            self.refit(self.fits.get(target), rows, readings, Task::Quantity(bounds))
        };
        let fits = || results.par_iter().enumerate().map(of_target).collect::<Result<_, Error>>();
        let (fits, success) = rayon::join(fits, || self.refit_success(results));
        (self.fits, self.success) = (fits?, success?);
        self.class_fits = self.refit_classes(results)?;
        Ok(())
    }

    fn refit_classes(&self, results: &[Results]) -> Result<Vec<Arc<ClassFit>>, Error> {
        let Some((targets, space)) = &self.class_targets else { return Ok(Vec::new()) };
        let refit = |(position, &target): (usize, &usize)| {
            let votes = Vec::from_iter(results.get(target).into_iter().flat_map(Results::votes));
            if let Some(last) = self.class_fits.get(position).filter(|last| last.votes == votes) {
                return Ok(last.clone());
            }
            let (rows, labels): (Vec<usize>, Vec<usize>) = votes.iter().copied().unzip();
            let classifier =
                GpClassifier::fit(space, select_rows(self.inputs(), &rows).as_ref(), &labels)?;
            Ok(Arc::new(ClassFit { votes, classifier }))
        };
        targets.par_iter().enumerate().map(refit).collect()
    }

    fn refit_success(&self, results: &[Results]) -> Result<Option<Arc<Fit>>, Error> {
        let failed = Results::rows_where(results, |outcome| *outcome == Outcome::Failed);
        if failed.is_empty() {
            return Ok(None);
        }
        let tried = Results::rows_where(results, |outcome| {
            outcome.is_measured() || *outcome == Outcome::Failed
        });
        let signs = tried
            .iter()
            .map(|row| Reading::Exact(if failed.binary_search(row).is_ok() { -1.0 } else { 1.0 }))
            .collect();
        self.refit(self.success.as_ref(), tried, signs, Task::Sign).map(Some)
    }

    fn refit(
        &self,
        last: Option<&Arc<Fit>>,
        rows: Vec<usize>,
        readings: Vec<Reading>,
        task: Task,
    ) -> Result<Arc<Fit>, Error> {
        if let Some(last) = last.filter(|last| last.rows == rows && last.readings == readings) {
            return Ok(last.clone());
        }
        let gp = Gp::fit_readings(
            &self.space,
            select_rows(self.inputs(), &rows).as_ref(),
            &readings,
            task,
        )?;
        Ok(Arc::new(Fit { rows, readings, gp }))
    }

    /// The model of one target's numbers. A target of classes has none to learn from.
    ///
    /// # Panics
    /// If the last [update](Self::update) had no such target.
    pub fn fit(&self, target: usize) -> &Arc<Fit> {
        &self.fits[target]
    }

    /// The model of one target, if it holds classes.
    pub fn class_fit(&self, target: usize) -> Option<&Arc<ClassFit>> {
        self.class_fits.get(self.class_targets.as_ref()?.0.iter().position(|&own| own == target)?)
    }

    /// What one target's results in the rows `x` would be worth. See [`Design::new`].
    pub(crate) fn design(
        &self,
        target: usize,
        x: MatRef<'_, f64>,
        reference: usize,
        pool: usize,
    ) -> Result<Design, Error> {
        match self.class_fit(target) {
            Some(fit) => fit.classifier.design(x, reference, pool),
            None => Design::new(self.fit(target).gp(), x, reference, pool),
        }
    }

    /// For each row of `x`, the chance that a run gives results. `None` until one has failed.
    pub fn success_chances(&self, x: MatRef<'_, f64>) -> Result<Option<Vec<f64>>, Error> {
        let Some(success) = &self.success else { return Ok(None) };
        // Laplace's rule of succession, for when every run has failed.
        let untaught = 1.0 / (success.rows.len() as f64 + 2.0);
        let predictions = success.gp.predict(x, Level::default())?;
        let chance = |sign: &fewlabel_gp::Prediction| {
            if sign.deviation.is_finite() {
                normal_cdf(sign.value / sign.deviation.max(1e-9))
            } else {
                untaught
            }
        };
        Ok(Some(predictions.iter().map(chance).collect()))
    }
}

impl Fit {
    /// The model.
    pub fn gp(&self) -> &Gp {
        &self.gp
    }
}

impl ClassFit {
    /// The model.
    pub fn classifier(&self) -> &GpClassifier {
        &self.classifier
    }

    /// The row and the class of each label.
    pub fn votes(&self) -> &[(usize, usize)] {
        &self.votes
    }
}
