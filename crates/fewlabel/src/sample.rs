//! The rows that strategies and models work on.

use crate::campaign::TargetColumn;
use crate::table::Inputs;
use crate::{Campaign, Cell, Error, Model};
use faer::Mat;
use fewlabel_alr_strategies::{Fitted, Pool, Settings};
use fewlabel_linalg::Standardiser;
use std::num::NonZeroU16;

/// Of a larger table, the first open rows in the seeded order stand for the rest.
const MOST_OPEN_ROWS: usize = 20_000;
/// The Gaussian process samples its pool again, but the other strategies score every row.
const MOST_SCORED_ROWS: usize = 100_000;
/// A wide table gets fewer, so that the matrix stays near 130 MB.
const MOST_NUMBERS: usize = 16_000_000;
const LEAST_OPEN_ROWS: usize = 2000;
/// Rows × columns × clusters, summed over the k-means starts of one pick.
const CLUSTERING_WORK: usize = 30_000_000;

/// Every row of which something is known, and open rows, standardised.
pub(crate) struct Sample {
    /// For each row of the pool, its position in the sheet.
    pub(crate) rows: Vec<usize>,
    pub(crate) pool: Pool<'static>,
    standardiser: Standardiser,
}

/// A model of one target, and what it was fitted to.
pub(crate) struct Fit {
    pub(crate) model: Fitted,
    /// Rows of the pool.
    pub(crate) rows: Vec<usize>,
    pub(crate) labels: Vec<f64>,
}

impl Sample {
    pub(crate) fn new(campaign: &Campaign) -> Result<Self, Error> {
        Self::of_size(campaign, 0, MOST_OPEN_ROWS)
    }

    /// Holds at least `wanted` open rows, if the table does.
    pub(crate) fn to_pick_from(campaign: &Campaign, wanted: usize) -> Result<Self, Error> {
        let uses_gp = campaign.options.chosen_strategy().model() == Model::Gp;
        Self::of_size(campaign, wanted, if uses_gp { MOST_OPEN_ROWS } else { MOST_SCORED_ROWS })
    }

    fn of_size(campaign: &Campaign, least: usize, most: usize) -> Result<Self, Error> {
        let width = campaign.inputs.width();
        let room = (MOST_NUMBERS / width).clamp(LEAST_OPEN_ROWS, most).max(least);
        let mut taken = Vec::from_iter(
            (0..campaign.sheet.rows())
                .map(|row| campaign.targets.iter().any(|target| target.cells[row] != Cell::Open)),
        );
        let known = taken.iter().filter(|&&taken| taken).count();
        let open = |repeats: bool| {
            campaign
                .order
                .with_repeats()
                .filter(|&(row, repeat)| repeat == repeats && !taken[row])
                .take(room)
                .collect::<Vec<_>>()
        };
        // Repeats come last, so that no distinct row is crowded out by them.
        [open(false), open(true)]
            .concat()
            .iter()
            .take(room)
            .for_each(|&(row, _)| taken[row] = true);
        let rows = Vec::from_iter(campaign.order.rows().filter(|&row| taken[row]));

        let x = campaign.inputs.matrix(&rows);
        let standardiser = Standardiser::fit(x.as_ref())?;
        let mut settings = Settings::default();
        let affordable = CLUSTERING_WORK / (rows.len() * width * known.max(20));
        settings.kmeans_starts =
            NonZeroU16::new(affordable.min(settings.kmeans_starts.get().into()) as u16)
                .unwrap_or(NonZeroU16::MIN);
        Ok(Self {
            pool: Pool::new(standardiser.apply(x.as_ref()), settings, campaign.seed())?,
            rows,
            standardiser,
        })
    }

    /// Rows of any sheet that has the same inputs, in the pool's units.
    pub(crate) fn encode(&self, inputs: &Inputs, rows: &[usize]) -> Mat<f64> {
        let mut x = self.standardiser.apply(inputs.matrix(rows).as_ref());
        // A value far outside the pool may overflow in the pool's units.
        x.col_iter_mut()
            .flat_map(|column| column.iter_mut())
            .for_each(|value| *value = value.clamp(-1e100, 1e100));
        x
    }

    /// The rows of the pool whose cell for `target` passes `test`.
    pub(crate) fn rows_where(
        &self,
        target: &TargetColumn,
        test: impl Fn(Cell) -> bool,
    ) -> Vec<usize> {
        (0..self.rows.len()).filter(|&place| test(target.cells[self.rows[place]])).collect()
    }

    pub(crate) fn fit(&self, campaign: &Campaign, target: &TargetColumn) -> Result<Fit, Error> {
        let labelled = self
            .rows
            .iter()
            .enumerate()
            .filter_map(|(place, &row)| Some((place, target.cells[row].value()?)));
        let (rows, labels): (Vec<usize>, Vec<f64>) = labelled.unzip();
        Ok(Fit { model: campaign.options.model.fit(&self.pool, &rows, &labels)?, rows, labels })
    }
}

impl Fit {
    /// Whether there are two different labels.
    pub(crate) fn is_informed(&self) -> bool {
        self.labels.iter().any(|&label| label != self.labels[0])
    }
}
