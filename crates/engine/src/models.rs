//! A model of each target, fitted again only when its own results change.

use crate::{Domain, Error, Results};
use faer::{Mat, MatRef};
use fewlabel_gp::{Gp, Space};
use fewlabel_linalg::select_rows;
use rayon::prelude::*;
use std::sync::Arc;

/// The candidates' inputs, and what has been learnt about them. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Models {
    x: Arc<Mat<f64>>,
    space: Space,
    fits: Vec<Arc<Fit>>,
}

/// The model of one target, and what it was fitted to.
#[derive(Debug)]
pub struct Fit {
    rows: Vec<usize>,
    labels: Vec<f64>,
    gp: Gp,
}

impl Models {
    /// Takes a row for each candidate, in the inputs' own units. Nothing is fitted yet.
    pub fn new(domain: &Domain, x: Arc<Mat<f64>>) -> Result<Self, Error> {
        Ok(Self { space: Space::of(domain, Mat::as_ref(&x))?, x, fits: Vec::new() })
    }

    /// The candidates' inputs.
    pub fn inputs(&self) -> MatRef<'_, f64> {
        Mat::as_ref(&self.x)
    }

    /// What the candidates say about the inputs.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Fits each target whose results are not those that it was last fitted to.
    pub fn update(&mut self, results: &[Results]) -> Result<(), Error> {
        let fit = |(target, results): (usize, &Results)| {
            Error::check_count("outcomes, one for each row", self.x.nrows(), results.rows())?;
            let labelled =
                results.known().filter_map(|(row, outcome)| Some((row, outcome.value()?)));
            let (rows, labels): (Vec<usize>, Vec<f64>) = labelled.unzip();
            match self.fits.get(target) {
                Some(fit) if fit.rows == rows && fit.labels == labels => Ok(fit.clone()),
                _ => {
                    let gp =
                        Gp::fit(&self.space, select_rows(self.inputs(), &rows).as_ref(), &labels)?;
                    Ok(Arc::new(Fit { rows, labels, gp }))
                }
            }
        };
        self.fits = results.par_iter().enumerate().map(fit).collect::<Result<_, Error>>()?;
        Ok(())
    }

    /// The model of one target.
    ///
    /// # Panics
    /// If the last [update](Self::update) had no such target.
    pub fn fit(&self, target: usize) -> &Arc<Fit> {
        &self.fits[target]
    }
}

impl Fit {
    /// The model.
    pub fn gp(&self) -> &Gp {
        &self.gp
    }
}
