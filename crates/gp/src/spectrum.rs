//! Spectra as chemometricians treat them.
//!
//! Scatter multiplies a spectrum and adds a baseline, and both differ from sample to sample. See
//! Rinnan, van den Berg and Engelsen, "Review of the most common pre-processing techniques for
//! near-infrared spectra" (2009).

use crate::Error;
use faer::{Mat, MatRef};
use fewlabel_domain::{Domain, Kind};
use fewlabel_linalg::{Pca, Standardiser};
use std::ops::Range;

const MOST_COMPONENTS: usize = 40;
/// Rows that are enough to see those components.
const FITTED_ROWS: usize = 150;
/// Longer spectra are averaged down to about this many channels, which also smooths them.
const MOST_CHANNELS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Treatment {
    None,
    /// The standard normal variate: centred, and divided by its own deviation.
    Normalised,
    /// The same after taking out a quadratic baseline.
    Detrended,
    /// The same for the first derivative.
    Derivative,
}

impl Treatment {
    pub(crate) const ALL: [Self; 4] =
        [Self::Normalised, Self::None, Self::Detrended, Self::Derivative];

    fn apply(self, spectrum: &[f64]) -> Vec<f64> {
        let bins = spectrum.chunks(spectrum.len().div_ceil(MOST_CHANNELS));
        let mut values = Vec::from_iter(bins.map(|bin| bin.iter().sum::<f64>() / bin.len() as f64));
        match self {
            Self::None => return values,
            Self::Normalised => {}
            Self::Detrended => remove_line_and_parabola(&mut values),
            // Savitzky and Golay's filter of five points, up to a factor.
            Self::Derivative if values.len() > 5 => {
                values = values.windows(5).map(|v| 2.0 * (v[4] - v[0]) + v[3] - v[1]).collect()
            }
            Self::Derivative => {}
        }
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let norm = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
        values.iter().map(|value| if norm > 0.0 { (value - mean) / norm } else { 0.0 }).collect()
    }
}

/// Projects out the two polynomials, which are orthogonal to each other and to a constant.
fn remove_line_and_parabola(values: &mut [f64]) {
    let count = values.len() as f64;
    let line = |i: usize| i as f64 - (count - 1.0) / 2.0;
    let parabola = |i: usize| line(i).powi(2) - (count * count - 1.0) / 12.0;
    for shape in [&line as &dyn Fn(usize) -> f64, &parabola] {
        let norm: f64 = (0..values.len()).map(|i| shape(i).powi(2)).sum();
        let along = values.iter().enumerate().map(|(i, value)| value * shape(i)).sum::<f64>()
            / norm.max(f64::MIN_POSITIVE);
        values.iter_mut().enumerate().for_each(|(i, value)| *value -= along * shape(i));
    }
}

/// The principal components of treated spectra, and then the other inputs, standardised.
#[derive(Debug)]
pub(crate) struct Spectra {
    treatment: Treatment,
    /// Each spectrum's columns, and the factor that gives it a variance of 1 once it is treated.
    blocks: Vec<(Range<usize>, f64)>,
    pca: Pca,
    other_columns: Vec<usize>,
    /// For each of those columns, its input, counting only those that are no spectrum.
    other_inputs: Vec<usize>,
    standardiser: Standardiser,
}

impl Spectra {
    pub(crate) fn fit(
        domain: &Domain,
        sample: MatRef<'_, f64>,
        treatment: Treatment,
    ) -> Result<Self, Error> {
        let (spectra, others): (Vec<_>, Vec<_>) =
            domain.inputs().iter().partition(|input| input.kind() == Kind::Spectrum);
        let few = fewlabel_linalg::select_rows(
            sample,
            &Vec::from_iter((0..sample.nrows()).step_by(sample.nrows().div_ceil(FITTED_ROWS))),
        );
        let mut blocks = Vec::new();
        for columns in spectra.iter().map(|input| input.columns()) {
            // In units of the largest value, squares cannot overflow.
            let unit = few.subcols(columns.start, columns.len()).norm_max().max(1e-300);
            let alone = treated(treatment, &[(columns.clone(), unit.recip())], few.as_ref());
            let spread = Standardiser::fit(alone.as_ref())?;
            let deviation =
                (0..alone.ncols()).fold(1e-150, |total: f64, j| total.hypot(spread.deviation(j)));
            blocks.push((columns, (unit * deviation).recip()));
        }
        let pca = Pca::fit(
            treated(treatment, &blocks, few.as_ref()).as_ref(),
            MOST_COMPONENTS.min(few.nrows().max(2) - 1),
        )?;
        let (other_columns, other_inputs) = others
            .iter()
            .enumerate()
            .flat_map(|(position, input)| input.columns().map(move |column| (column, position)))
            .unzip();
        Ok(Self {
            treatment,
            blocks,
            pca,
            other_columns,
            other_inputs,
            standardiser: Standardiser::fit(sample)?,
        })
    }

    pub(crate) fn variances(&self) -> &[f64] {
        self.pca.variances()
    }

    pub(crate) fn other_inputs(&self) -> &[usize] {
        &self.other_inputs
    }

    pub(crate) fn coordinates(&self, x: MatRef<'_, f64>) -> Mat<f64> {
        let mut coordinates = Mat::zeros(x.nrows(), self.variances().len());
        if x.nrows() > 0 {
            coordinates = self.pca.project(treated(self.treatment, &self.blocks, x).as_ref());
        }
        for &j in &self.other_columns {
            let deviation = self.standardiser.deviation(j);
            let standardised = |i| {
                if deviation > 0.0 {
                    (x[(i, j)] - self.standardiser.mean(j)) / deviation
                } else {
                    0.0
                }
            };
            coordinates.push_col(faer::Col::from_fn(x.nrows(), standardised).as_ref());
        }
        coordinates
    }
}

/// The treated spectra side by side, for at least one row.
fn treated(treatment: Treatment, blocks: &[(Range<usize>, f64)], x: MatRef<'_, f64>) -> Mat<f64> {
    let mut values = Vec::new();
    for row in x.row_iter() {
        for (columns, factor) in blocks {
            let spectrum =
                Vec::from_iter(row.subcols(columns.start, columns.len()).iter().copied());
            values.extend(treatment.apply(&spectrum).iter().map(|value| value * factor));
        }
    }
    MatRef::from_row_major_slice(&values, x.nrows(), values.len() / x.nrows()).to_owned()
}

#[test]
fn each_treatment_removes_the_scatter_that_it_is_for() {
    let spectrum = |gain: f64, [offset, slope, bow]: [f64; 3]| {
        Vec::from_iter(
            (0..100)
                .map(f64::from)
                .map(|i| gain * (i / 7.0).sin() + offset + slope * i + bow * i * i),
        )
    };
    let removes = |treatment: Treatment, baseline| {
        let [clean, scattered] = [spectrum(1.0, [0.0; 3]), spectrum(1.7, baseline)]
            .map(|values| treatment.apply(&values));
        clean.iter().zip(scattered).all(|(a, b)| (a - b).abs() < 1e-10)
    };
    let baselines = [[0.3, 0.0, 0.0], [0.3, 0.01, 0.0], [0.3, 0.01, 1e-4]];
    let removed = Treatment::ALL.map(|treatment| {
        baselines.iter().filter(|&&baseline| removes(treatment, baseline)).count()
    });
    assert_eq!(removed, [1, 0, 3, 2]);
}
