//! One way to look at the inputs.

use crate::Error;
use crate::columns::{self, Bend};
use crate::priors::Priors;
use crate::spectrum::Spectra;
use crate::waves::waves;
use faer::{Mat, MatRef};
use fewlabel_domain::{Domain, Kind};
use fewlabel_linalg::{Fence, Pca, Standardiser, product, update_columns};
use std::sync::Arc;

const MOST_COMPONENTS: usize = 100;
const GLANCED_ROWS: usize = 60;
/// With more inputs, the labels are too few to learn a curve for each.
const MOST_CURVED_INPUTS: usize = 64;
/// Rows are drawn in to this many standard deviations, where their squares are still exact enough.
const FARTHEST: f64 = 1e6;

/// Turns rows into coordinates whose variances sum to 1.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pub(crate) fences: Vec<Fence>,
    map: Map,
    scales: Vec<f64>,
    /// For each coordinate, the input whose relevance it takes. Empty when all count the same.
    pub(crate) inputs: Vec<usize>,
    /// The coordinates that get a curve of their own.
    pub(crate) curved: Vec<usize>,
    pub(crate) priors: Priors,
    /// The logarithm of its prior odds against an ordinary view.
    pub(crate) log_odds: f64,
}

/// From rows in the inputs' own units to coordinates, before they are scaled.
#[derive(Clone, Debug)]
pub(crate) enum Map {
    Plain(Arc<Standardiser>),
    Bent { first: Arc<Standardiser>, bends: Vec<Option<Bend>>, second: Standardiser },
    Components(Arc<Standardiser>, Arc<Pca>),
    Spectra(Arc<Spectra>),
}

/// Rows in the coordinates of one view.
#[derive(Clone, Debug)]
pub(crate) struct Embedded {
    pub(crate) coordinates: Mat<f64>,
    /// [`WAVES`](crate::waves::WAVES) columns for each curved coordinate.
    pub(crate) waves: Mat<f64>,
}

impl Map {
    /// `None` if no column of the `sample` is skewed.
    pub(crate) fn bent(
        first: &Arc<Standardiser>,
        sample: MatRef<'_, f64>,
    ) -> Result<Option<Self>, Error> {
        let sample = first.apply(sample);
        let bends: Vec<Option<Bend>> = sample.col_iter().map(Bend::fit).collect();
        if bends.iter().all(Option::is_none) {
            return Ok(None);
        }
        let second = Standardiser::fit(bend(&bends, sample).as_ref())?;
        Ok(Some(Self::Bent { first: first.clone(), bends, second }))
    }

    fn apply(&self, x: MatRef<'_, f64>) -> Mat<f64> {
        let within_reach = |mut x: Mat<f64>| {
            // Only an overflow gives NaN.
            let draw_in = |value: f64| {
                if value.is_nan() { FARTHEST } else { value.clamp(-FARTHEST, FARTHEST) }
            };
            update_columns(&mut x, |_| draw_in);
            x
        };
        match self {
            Self::Plain(standardiser) => within_reach(standardiser.apply(x)),
            Self::Bent { first, bends, second } => {
                second.apply(bend(bends, within_reach(first.apply(x))).as_ref())
            }
            Self::Components(standardiser, pca) => {
                pca.project(within_reach(standardiser.apply(x)).as_ref())
            }
            Self::Spectra(spectra) => within_reach(spectra.coordinates(x)),
        }
    }
}

fn bend(bends: &[Option<Bend>], mut x: Mat<f64>) -> Mat<f64> {
    for (column, bend) in x.col_iter_mut().zip(bends) {
        if let Some(bend) = bend {
            column.iter_mut().for_each(|value| *value = bend.apply(*value));
        }
    }
    x
}

impl View {
    /// Each input has a relevance of its own, and the same share of the variance.
    pub(crate) fn of_inputs(
        domain: &Domain,
        pool: MatRef<'_, f64>,
        standardiser: &Standardiser,
        map: Map,
    ) -> Self {
        let mut view = Self { priors: Priors::FULL, ..Self::linear(map, Vec::new(), Priors::LINE) };
        let count = domain.inputs().len();
        for (input, described) in domain.inputs().iter().enumerate() {
            let columns = described.columns();
            // Undoing the standardising keeps a rare level from lying far from the rest, and an
            // embedding's weak directions weak.
            let deviation = |j| match described.kind() {
                Kind::Category => two_valued_deviation(pool, standardiser, j),
                Kind::Embedding => standardiser.deviation(j),
                _ => 1.0,
            };
            let variance: f64 = columns.clone().map(|j| deviation(j).powi(2)).sum();
            let norm = (variance * count as f64).sqrt().max(f64::MIN_POSITIVE);
            view.scales.extend(columns.clone().map(|j| deviation(j) / norm));
            view.inputs.extend(columns.clone().map(|_| input));
            if count <= MOST_CURVED_INPUTS
                && described.kind() != Kind::Embedding
                && columns::high_rows(pool.col(columns.start)).is_none()
            {
                view.curved.push(columns.start);
            }
        }
        view
    }

    pub(crate) fn linear(map: Map, scales: Vec<f64>, priors: Priors) -> Self {
        Self {
            fences: Vec::new(),
            map,
            scales,
            inputs: Vec::new(),
            curved: Vec::new(),
            priors,
            log_odds: 0.0,
        }
    }

    /// When a few directions hold most of the variance, the target often hides in the weak ones.
    /// These views lift them.
    pub(crate) fn whitened(
        standardiser: &Arc<Standardiser>,
        sample: MatRef<'_, f64>,
    ) -> Result<Vec<Self>, Error> {
        let x = standardiser.apply(sample);
        let most_directions = x.ncols().min(x.nrows()) as f64 / 3.0;
        // A glance at a few rows spares a wide table with no main directions the costly decomposition.
        if x.ncols() > x.nrows() && x.nrows() > 2 * GLANCED_ROWS {
            let few = x.subrows(0, GLANCED_ROWS);
            let gram = product(few, few.transpose());
            if gram.diagonal().column_vector().sum().powi(2)
                > 0.9 * GLANCED_ROWS as f64 * gram.squared_norm_l2()
            {
                return Ok(Vec::new());
            }
        }
        let pca = Arc::new(Pca::fit(x.as_ref(), MOST_COMPONENTS)?);
        let variances = pca.variances();
        let directions = variances.iter().sum::<f64>().powi(2)
            / variances.iter().map(|variance| variance * variance).sum::<f64>();
        let are_few = directions < most_directions;
        let view = |power| {
            Self::linear(
                Map::Components(standardiser.clone(), pca.clone()),
                whitening(variances, power),
                Priors::INSTRUMENT,
            )
        };
        Ok(if are_few { vec![view(0.5), view(0.25)] } else { Vec::new() })
    }

    /// The spectra's components, with their variances raised to `power`, beside any other inputs.
    /// The components share one relevance.
    pub(crate) fn of_spectra(spectra: &Arc<Spectra>, power: f64, priors: Priors) -> Self {
        let mut view = Self::linear(
            Map::Spectra(spectra.clone()),
            whitening(spectra.variances(), power),
            priors,
        );
        view.inputs = vec![0; view.scales.len()];
        // Most of a calibration is in the spectrum, so the other inputs together start with a tenth.
        let others = spectra.other_inputs();
        view.scales.extend(others.iter().map(|_| (0.1 / others.len() as f64).sqrt()));
        view.inputs.extend(others.iter().map(|input| input + 1));
        view
    }

    pub(crate) fn favoured(self, log_odds: f64) -> Self {
        Self { log_odds, ..self }
    }

    /// The same coordinates, with no curves.
    pub(crate) fn without_curves(&self) -> Self {
        Self { curved: Vec::new(), ..self.clone() }
    }

    /// The same coordinates, under a straight line.
    pub(crate) fn straightened(&self) -> Self {
        Self { inputs: Vec::new(), priors: Priors::LINE, ..self.without_curves() }
    }

    /// The same with equal ranges for the `columns`, in place of equal deviations. A column that is
    /// nearly always 0 then counts for little. Their total variance in the `sample` stays.
    pub(crate) fn by_range(&self, columns: &[usize], sample: MatRef<'_, f64>) -> Self {
        let x = self.embed(sample).coordinates;
        let share_of_range = |&j: &usize| {
            let range = x.col(j).max().unwrap_or(0.0) - x.col(j).min().unwrap_or(0.0);
            if range > 0.0 { self.scales[j] / range } else { 0.0 }
        };
        let shares = Vec::from_iter(columns.iter().map(share_of_range));
        let typical =
            (shares.iter().map(|share| share * share).sum::<f64>() / shares.len() as f64).sqrt();
        let mut view = self.clone();
        columns
            .iter()
            .zip(shares)
            .for_each(|(&j, share)| view.scales[j] *= share / typical.max(f64::MIN_POSITIVE));
        view
    }

    /// The number of relevances.
    pub(crate) fn relevances(&self) -> usize {
        self.inputs.last().map_or(0, |last| last + 1)
    }

    /// Takes rows in the inputs' own units.
    pub(crate) fn embed(&self, x: MatRef<'_, f64>) -> Embedded {
        let coordinates = if self.fences.is_empty() {
            self.map.apply(x)
        } else {
            self.map.apply(Fence::draw_in(&self.fences, x).as_ref())
        };
        let waves = waves(&coordinates, &self.curved, &self.scales);
        Embedded { coordinates: scaled(coordinates, &self.scales), waves }
    }
}

/// Scales that give components of these variances a share in proportion to the variance's `power`.
fn whitening(variances: &[f64], power: f64) -> Vec<f64> {
    let floor = (1e-12 * variances[0]).max(1e-300);
    let total: f64 = variances.iter().map(|variance| variance.max(floor).powf(power)).sum();
    variances
        .iter()
        .map(|variance| (variance.max(floor).powf(power - 1.0) / total).sqrt())
        .collect()
}

/// The deviation that a two-valued column would have as 0 and 1.
fn two_valued_deviation(pool: MatRef<'_, f64>, standardiser: &Standardiser, column: usize) -> f64 {
    let first = pool[(0, column)];
    let other = pool.col(column).iter().find(|&&value| value != first);
    other.map_or(0.0, |other| {
        0.5 * standardiser.deviation(column) / (other / 2.0 - first / 2.0).abs()
    })
}

/// Each column times its weight, as far as there are `weights`.
pub(crate) fn scaled(mut x: Mat<f64>, weights: &[f64]) -> Mat<f64> {
    if !weights.is_empty() {
        update_columns(&mut x, |j| {
            let weight = weights.get(j).copied().unwrap_or(1.0);
            move |value| value * weight
        });
    }
    x
}
