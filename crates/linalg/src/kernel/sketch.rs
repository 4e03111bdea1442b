//! Short stand-ins for wide rows, whose distances never exceed the true ones.
//!
//! A row's sketch is its coordinates along a few main directions, and then the length of what
//! they leave out. By Cauchy and Schwarz, two sketches have at least the dot product of their rows.

use super::{BLOCK, Centres, Lanes, scores_in_block};
use faer::Mat;
use pulp::{Arch, Simd, WithSimd};

/// With fewer columns or centres, ruling centres out saves less than it costs.
const FEWEST_COLUMNS: usize = 64;
pub(crate) const FEWEST_CENTRES: usize = 48;
const SAMPLE_ROWS: usize = 512;
/// The directions must hold this share of the sample's variance, or the bounds are too loose.
const LEAST_SHARE: f64 = 0.6;

/// The main directions of some data.
#[derive(Clone, Debug)]
pub(crate) struct Sketcher {
    /// Orthonormal, negated and without norms, so that their scores are coordinates.
    directions: Centres,
    /// A bound on all rounding in a sketch, as a share of the squared norm.
    pub(super) rounding: f32,
}

impl Sketcher {
    /// Takes centred rows, one after another. `None` if they have no short sketch.
    pub(crate) fn new(rows: &[f32], columns: usize) -> Option<Self> {
        let (count, width) = (rows.len() / columns, (columns / 32 * 8).min(64));
        if columns < FEWEST_COLUMNS || count < width {
            return None;
        }
        let size = count.min(SAMPLE_ROWS);
        let sample =
            Mat::from_fn(size, columns, |i, j| f64::from(rows[i * count / size * columns + j]));
        // Subspace iteration. A rough answer only loosens the bounds.
        let mut basis = Mat::from_fn(columns, width, |j, i| sample[(i * size / width, j)]);
        for _ in 0..3 {
            basis = (sample.transpose() * (&sample * &basis)).qr().compute_thin_Q();
        }
        let is_tight =
            (&sample * &basis).squared_norm_l2() > LEAST_SHARE * sample.squared_norm_l2();
        is_tight.then(|| {
            let values =
                basis.col_iter().flat_map(|direction| direction.iter().map(|&value| -value as f32));
            Self {
                directions: Centres::new(values.collect(), columns).without_norms(),
                rounding: 2.0 * f32::EPSILON * columns as f32 * (width as f32).sqrt(),
            }
        })
    }

    /// The columns of a sketch.
    pub(crate) fn columns(&self) -> usize {
        self.directions.count() + 1
    }

    /// Sketches a block of rows into `out`, which has [`Self::columns`] places.
    #[inline(always)]
    pub(crate) fn sketch<S: Simd>(&self, simd: S, block: &[Lanes], out: &mut [Lanes]) {
        let (coordinates, rest) = out.split_at_mut(self.directions.count());
        scores_in_block(simd, block, &self.directions, coordinates, &mut []);
        let (whole, seen) = (Lanes::squared_norms(block), Lanes::squared_norms(coordinates));
        for (lane, rest) in rest[0].0.iter_mut().enumerate() {
            // Erring on the long side keeps the bound.
            *rest = (whole.0[lane] * (1.0 + self.rounding) - seen.0[lane]).max(0.0).sqrt();
        }
    }

    /// The sketches of consecutive blocks.
    pub(crate) fn sketch_all(&self, blocks: &[Lanes], out: &mut [Lanes]) {
        Arch::new().dispatch(SketchAll { sketcher: self, blocks, out });
    }

    /// The sketches of `centres`, as centres.
    pub(super) fn of_centres(&self, centres: &Centres) -> Centres {
        let (columns, width) = (centres.row(0).len(), self.columns());
        let (mut block, mut sketch) = (vec![Lanes::ZERO; columns], vec![Lanes::ZERO; width]);
        let mut rows = Vec::with_capacity(centres.count() * width);
        for chunk in centres.rows().chunks(BLOCK * columns) {
            Lanes::transpose(chunk, &mut block);
            self.sketch_all(&block, &mut sketch);
            rows.extend(
                (0..chunk.len() / columns)
                    .flat_map(|lane| sketch.iter().map(move |lanes| lanes.0[lane])),
            );
        }
        Centres::new(rows, width)
    }
}

struct SketchAll<'a> {
    sketcher: &'a Sketcher,
    blocks: &'a [Lanes],
    out: &'a mut [Lanes],
}

impl WithSimd for SketchAll<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let blocks = self.blocks.chunks_exact(self.sketcher.directions.row(0).len());
        for (block, out) in blocks.zip(self.out.chunks_exact_mut(self.sketcher.columns())) {
            self.sketcher.sketch(simd, block, out);
        }
    }
}
