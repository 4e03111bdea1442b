//! Views of the inputs, learnt from the pool without any label.

use crate::Error;
use crate::columns::{self, Bend};
use crate::priors::Priors;
use faer::{Mat, MatRef};
use fewlabel_domain::{Domain, Kind};
use fewlabel_linalg::{Pca, Standardiser, select_rows};
use std::sync::Arc;

/// Rows that are enough to see a column's skew or the pool's main directions.
const SAMPLE_ROWS: usize = 500;
const MOST_COMPONENTS: usize = 100;
/// With more inputs, the labels are too few to learn a curve for each.
const MOST_CURVED_INPUTS: usize = 64;
/// Rows are drawn in to this many standard deviations, where their squares are still exact enough.
const FARTHEST: f64 = 1e6;

/// What the unlabelled rows say about the inputs. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Space {
    columns: usize,
    standardiser: Arc<Standardiser>,
    pub(crate) views: Vec<Arc<View>>,
}

/// One way to turn standardised rows into coordinates whose variances sum to 1.
#[derive(Debug)]
pub(crate) struct View {
    map: Map,
    scales: Vec<f64>,
    /// For each coordinate, the input whose relevance it takes. Empty when all count the same.
    pub(crate) inputs: Vec<usize>,
    /// The coordinates that get a curve of their own.
    pub(crate) curved: Vec<usize>,
    pub(crate) priors: Priors,
}

#[derive(Debug)]
enum Map {
    Plain,
    Bent(Vec<Option<Bend>>, Standardiser),
    Components(Arc<Pca>),
}

/// Rows in the coordinates of one view.
#[derive(Clone, Debug)]
pub(crate) struct Embedded {
    pub(crate) coordinates: Mat<f64>,
    /// [`WAVES`] columns for each curved coordinate.
    pub(crate) waves: Mat<f64>,
}

/// A sine and a cosine at each of three frequencies, an octave apart.
pub(crate) const WAVES: usize = 6;
const LOWEST_FREQUENCY: f64 = 0.7;
/// Of the amplitude, from one octave to the next.
const DECAY: f64 = 0.5;

impl Space {
    /// Looks at `pool`, which has one row for each candidate and need not be standardised.
    /// Adjacent one-hot columns are recognised as one categorical input.
    pub fn new(pool: MatRef<'_, f64>) -> Result<Self, Error> {
        Self::of(&columns::guess_domain(pool), pool)
    }

    /// The same, for a pool whose columns are known to be those of `domain`.
    pub fn of(domain: &Domain, pool: MatRef<'_, f64>) -> Result<Self, Error> {
        Error::check_count("columns", domain.width(), pool.ncols())?;
        let standardiser = Standardiser::fit(pool)?;
        let step = pool.nrows().div_ceil(SAMPLE_ROWS);
        let sample = select_rows(pool, &Vec::from_iter((0..pool.nrows()).step_by(step)));
        let sample = standardiser.apply(sample.as_ref());

        let mut views = vec![View::of_inputs(domain, pool, &standardiser, Map::Plain)];
        let bends: Vec<Option<Bend>> = sample.col_iter().map(Bend::fit).collect();
        if bends.iter().any(Option::is_some) {
            let again = Standardiser::fit(bend(&bends, sample.as_ref()).as_ref())?;
            views.push(View::of_inputs(domain, pool, &standardiser, Map::Bent(bends, again)));
        }
        let even = vec![(pool.ncols() as f64).sqrt().recip(); pool.ncols()];
        let whitened = View::whitened(sample.as_ref())?;
        let priors = if whitened.is_empty() { Priors::LINE } else { Priors::INSTRUMENT };
        views.push(View::linear(Map::Plain, even, priors));
        views.extend(whitened);
        let views = views.into_iter().map(Arc::new).collect();
        Ok(Self { columns: pool.ncols(), standardiser: standardiser.into(), views })
    }

    pub(crate) fn standardise(&self, x: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        Error::check_count("columns", self.columns, x.ncols())?;
        if x.nrows() > 0 {
            fewlabel_linalg::check_matrix(x)?;
        }
        let mut x = self.standardiser.apply(x);
        x.col_iter_mut()
            .flat_map(|column| column.iter_mut())
            .for_each(|value| *value = value.clamp(-FARTHEST, FARTHEST));
        Ok(x)
    }
}

fn bend(bends: &[Option<Bend>], x: MatRef<'_, f64>) -> Mat<f64> {
    Mat::from_fn(x.nrows(), x.ncols(), |i, j| {
        bends[j].map_or(x[(i, j)], |bend| bend.apply(x[(i, j)]))
    })
}

impl View {
    /// Each input has a relevance of its own, and the same share of the variance.
    fn of_inputs(
        domain: &Domain,
        pool: MatRef<'_, f64>,
        standardiser: &Standardiser,
        map: Map,
    ) -> Self {
        let groups = domain.inputs();
        let (mut scales, mut inputs, mut curved) = (Vec::new(), Vec::new(), Vec::new());
        for (input, described) in groups.iter().enumerate() {
            let group = described.columns();
            // Undoing the standardising of levels keeps a rare one from lying far from the rest.
            let deviation = |j| {
                if described.kind() == Kind::Category {
                    two_valued_deviation(pool, standardiser, j)
                } else {
                    1.0
                }
            };
            let variance: f64 = group.clone().map(|j| deviation(j).powi(2)).sum();
            let norm = (variance * groups.len() as f64).sqrt().max(f64::MIN_POSITIVE);
            scales.extend(group.clone().map(|j| deviation(j) / norm));
            inputs.extend(group.clone().map(|_| input));
            if groups.len() <= MOST_CURVED_INPUTS
                && columns::high_rows(pool.col(group.start)).is_none()
            {
                curved.push(group.start);
            }
        }
        Self { map, scales, inputs, curved, priors: Priors::FULL }
    }

    fn linear(map: Map, scales: Vec<f64>, priors: Priors) -> Self {
        Self { map, scales, inputs: Vec::new(), curved: Vec::new(), priors }
    }

    /// When a few directions hold most of the variance, as in spectra, the target often hides in
    /// the weak ones. These views lift them.
    fn whitened(sample: MatRef<'_, f64>) -> Result<Vec<Self>, Error> {
        let pca = Arc::new(Pca::fit(sample, MOST_COMPONENTS)?);
        let moment =
            |power: f64| pca.variances().iter().map(|variance| variance.powf(power)).sum::<f64>();
        let directions = moment(1.0).powi(2) / moment(2.0);
        let few_directions = directions < sample.ncols().min(sample.nrows()) as f64 / 3.0;
        let view = |power: f64| {
            let floor = 1e-12 * pca.variances()[0];
            let scale =
                |&variance: &f64| (variance.max(floor).powf(power - 1.0) / moment(power)).sqrt();
            let scales = pca.variances().iter().map(scale).collect();
            Self::linear(Map::Components(pca.clone()), scales, Priors::INSTRUMENT)
        };
        Ok(if few_directions { vec![view(0.5), view(0.25)] } else { Vec::new() })
    }

    /// The number of relevances.
    pub(crate) fn relevances(&self) -> usize {
        self.inputs.last().map_or(0, |last| last + 1)
    }

    pub(crate) fn embed(&self, standardised: MatRef<'_, f64>) -> Embedded {
        let mut coordinates = match &self.map {
            Map::Plain => standardised.to_owned(),
            Map::Bent(bends, again) => again.apply(bend(bends, standardised).as_ref()),
            Map::Components(pca) => pca.project(standardised),
        };
        let mut waves = Mat::zeros(coordinates.nrows(), WAVES * self.curved.len());
        let norm = (1.0 + DECAY.powi(2) + DECAY.powi(4)).sqrt();
        for (position, &j) in self.curved.iter().enumerate() {
            for (i, value) in coordinates.col(j).iter().enumerate() {
                // Beyond four deviations, the slowest wave would come round again.
                let (mut sine, mut cosine) = (LOWEST_FREQUENCY * value.clamp(-4.0, 4.0)).sin_cos();
                let mut amplitude = self.scales[j] / norm;
                for wave in (WAVES * position..WAVES * (position + 1)).step_by(2) {
                    (waves[(i, wave)], waves[(i, wave + 1)]) =
                        (amplitude * sine, amplitude * cosine);
                    (sine, cosine) = (2.0 * sine * cosine, 1.0 - 2.0 * sine * sine);
                    amplitude *= DECAY;
                }
            }
        }
        for (column, scale) in coordinates.col_iter_mut().zip(&self.scales) {
            column.iter_mut().for_each(|value| *value *= scale);
        }
        Embedded { coordinates, waves }
    }
}

/// The deviation that a two-valued column would have as 0 and 1.
fn two_valued_deviation(pool: MatRef<'_, f64>, standardiser: &Standardiser, column: usize) -> f64 {
    let first = pool[(0, column)];
    let other = pool.col(column).iter().find(|&&value| value != first);
    other.map_or(0.0, |other| {
        0.5 * standardiser.deviation(column) / (other / 2.0 - first / 2.0).abs()
    })
}
