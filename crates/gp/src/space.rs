//! Views of the inputs, learnt from the pool without any label.

use crate::Error;
use crate::columns;
use crate::priors::Priors;
use crate::spectrum::{Spectra, Treatment};
use crate::view::{Map, View};
use faer::MatRef;
use fewlabel_domain::{Domain, Kind};
use fewlabel_linalg::{Fence, Standardiser, check_matrix, select_rows};
use rayon::prelude::*;
use std::sync::Arc;

/// Rows that are enough to see a column's skew or the pool's main directions.
const SAMPLE_ROWS: usize = 500;
/// The log odds for a straight line, which has no hyperparameters to flatter its left-out errors.
const FOR_A_LINE: f64 = 0.7;
/// Those for a spectrum's standardised channels. Of a dozen treated views, one fits a few labels by chance.
const FOR_CHANNELS: f64 = 2.0;

/// What the unlabelled rows say about the inputs. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Space {
    columns: usize,
    /// The first serves when there are too few labels to choose.
    pub(crate) views: Vec<Arc<View>>,
}

impl Space {
    /// Looks at `pool`, which has one row for each candidate and need not be standardised.
    /// Adjacent one-hot columns are recognised as one categorical input.
    pub fn new(pool: MatRef<'_, f64>) -> Result<Self, Error> {
        Self::of(&columns::guess_domain(pool), pool)
    }

    /// The same, for a pool whose columns are known to be those of `domain`.
    pub fn of(domain: &Domain, pool: MatRef<'_, f64>) -> Result<Self, Error> {
        Error::check_count("columns", domain.width(), pool.ncols())?;
        check_matrix(pool)?;
        let fences = Fence::find_all(pool.subcols(0, domain.typed_width()));
        let fenced = (!fences.is_empty()).then(|| Fence::draw_in(&fences, pool));
        let pool = fenced.as_ref().map_or(pool, |fenced| fenced.as_ref());
        let sample = select_rows(
            pool,
            &Vec::from_iter((0..pool.nrows()).step_by(pool.nrows().div_ceil(SAMPLE_ROWS))),
        );
        let mut views = if domain.has(Kind::Spectrum) {
            spectral_views(domain, sample.as_ref())?
        } else {
            ordinary_views(domain, pool, sample.as_ref())?
        };
        views.iter_mut().for_each(|view| view.fences.clone_from(&fences));
        Ok(Self { columns: pool.ncols(), views: views.into_iter().map(Arc::new).collect() })
    }

    /// The same views, with priors that expect a peak somewhere among the rows.
    #[must_use]
    pub fn for_seeking(&self) -> Self {
        let curved = self.views.iter().filter(|view| view.priors != Priors::LINE);
        let peaked = |view: &Arc<View>| {
            let mut view = View::clone(view);
            view.priors = if view.priors == Priors::FULL { Priors::PEAKED } else { view.priors };
            Arc::new(view)
        };
        Self { columns: self.columns, views: curved.map(peaked).collect() }
    }

    /// An error unless `x` has finite rows like the pool's, or none.
    pub(crate) fn check(&self, x: MatRef<'_, f64>) -> Result<(), Error> {
        Error::check_count("columns", self.columns, x.ncols())?;
        if x.nrows() > 0 { check_matrix(x) } else { Ok(()) }
    }

    /// The views to choose from for labels of the rows `x`. If one of them has a far value, its
    /// label may show that the value is real.
    pub(crate) fn views_for(&self, x: MatRef<'_, f64>) -> Vec<Arc<View>> {
        let crossed = self.views.iter().filter(|view| !Fence::all_hold(&view.fences, x));
        let unfenced = crossed.map(|view| {
            let mut view = View::clone(view);
            view.fences.retain(|&fence| Fence::all_hold(&[fence], x));
            Arc::new(view)
        });
        self.views.iter().cloned().chain(unfenced).collect()
    }
}

fn ordinary_views(
    domain: &Domain,
    pool: MatRef<'_, f64>,
    sample: MatRef<'_, f64>,
) -> Result<Vec<View>, Error> {
    let standardiser = Arc::new(Standardiser::fit(pool)?);
    let plain = Map::Plain(standardiser.clone());
    if domain.has(Kind::Embedding) {
        let curved = View::of_inputs(domain, pool, &standardiser, plain);
        return Ok(vec![curved.clone(), curved.straightened()]);
    }
    let maps = [plain].into_iter().chain(Map::bent(&standardiser, sample)?);
    let mut views =
        Vec::from_iter(maps.map(|map| View::of_inputs(domain, pool, &standardiser, map)));
    let mut straight = straight_views(&standardiser, sample)?;
    if let [line] = &mut straight[..] {
        (line.priors, line.log_odds) = (Priors::LINE, FOR_A_LINE);
    }
    views.extend(straight);
    Ok(views)
}

/// Any whitened views, and last the inputs as they are.
fn straight_views(
    standardiser: &Arc<Standardiser>,
    sample: MatRef<'_, f64>,
) -> Result<Vec<View>, Error> {
    let mut views = View::whitened(standardiser, sample)?;
    let even = vec![(sample.ncols() as f64).sqrt().recip(); sample.ncols()];
    views.push(View::linear(Map::Plain(standardiser.clone()), even, Priors::INSTRUMENT));
    Ok(views)
}

fn spectral_views(domain: &Domain, sample: MatRef<'_, f64>) -> Result<Vec<View>, Error> {
    let views = |treatment| {
        let spectra = Arc::new(Spectra::fit(domain, sample, treatment)?);
        let curved = View::of_spectra(&spectra, 0.5, Priors::FULL);
        let straight =
            [1.0, 0.5].map(|power| View::of_spectra(&spectra, power, Priors::INSTRUMENT));
        Ok([curved].into_iter().chain(straight).collect())
    };
    let all: Vec<Vec<View>> =
        Treatment::ALL.into_par_iter().map(views).collect::<Result<_, Error>>()?;
    let channels = straight_views(&Arc::new(Standardiser::fit(sample)?), sample)?;
    Ok(channels.into_iter().map(|view| view.favoured(FOR_CHANNELS)).chain(all.concat()).collect())
}
