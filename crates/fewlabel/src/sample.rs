//! The rows that strategies and models work on.

use crate::Error;
use crate::cache::Cache;
use crate::order::Order;
use crate::table::{Input, Inputs};
use faer::{Mat, MatRef};
use fewlabel_alr_strategies::{Pool, Settings};
use fewlabel_engine::{Bounds, Domain, Models, Outcome, Results, Seed};
use fewlabel_linalg::{Fence, Standardiser};
use std::collections::{HashMap, HashSet};
use std::num::NonZeroU16;
use std::sync::Arc;

/// A wide table gets fewer rows, so that the matrix stays near 130 MB.
const MOST_NUMBERS: usize = 16_000_000;
const MOST_EMBEDDED_NUMBERS: usize = 1_600_000;
const LEAST_OPEN_ROWS: usize = 2000;
/// Twice as many as a model learns from.
const LEAST_KNOWN_ROWS: usize = 4000;
/// Rows × columns × clusters, summed over the k-means starts of one pick.
const CLUSTERING_WORK: usize = 30_000_000;

/// How many open rows a sample takes. The first in the seeded order stand for the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    least: usize,
    most: usize,
}

impl Room {
    pub(crate) const FOR_MODELS: Self = Self { least: 0, most: 20_000 };
    /// The Gaussian process draws a shortlist, but the other strategies score every row.
    pub(crate) const FOR_SCORERS: Self = Self { least: 0, most: 100_000 };

    pub(crate) fn at_least(self, least: usize) -> Self {
        Self { least, ..self }
    }

    pub(crate) fn rows(self, inputs: &Inputs) -> usize {
        let has_embedding = inputs.all().last().is_some_and(Input::is_embedded);
        (if has_embedding { MOST_EMBEDDED_NUMBERS } else { MOST_NUMBERS } / inputs.width())
            .clamp(LEAST_OPEN_ROWS, self.most)
            .max(self.least)
    }
}

/// What the models are for.
#[derive(Debug)]
pub(crate) struct Aims {
    /// For each target.
    pub(crate) bounds: Vec<Option<Bounds>>,
    pub(crate) class_targets: Vec<usize>,
    pub(crate) is_seeking: bool,
}

/// Every row of which something is known, as far as there is room, and open rows.
#[derive(Debug)]
pub(crate) struct Sample {
    /// For each row here, its position in the sheet.
    pub(crate) rows: Vec<usize>,
    positions: HashMap<usize, usize>,
    /// Whether it has room for the whole table, whatever the results.
    is_whole: bool,
    /// The rows that are skipped for all targets.
    skipped: Vec<usize>,
    /// Round the columns that have far values.
    pub(crate) fences: Vec<Fence>,
    pub(crate) aims: Aims,
    x: Arc<Mat<f64>>,
    domain: Domain,
    /// The same rows, standardised.
    pub(crate) pool: Pool<'static>,
    pub(crate) standardiser: Standardiser,
    /// As they were last fitted.
    models: Cache<Models>,
}

impl Sample {
    pub(crate) fn draw(
        inputs: &Inputs,
        order: &Order,
        results: &[Results],
        room: Room,
        seed: Seed,
        aims: Aims,
    ) -> Result<Self, Error> {
        let most_known = (MOST_NUMBERS / inputs.width()).max(LEAST_KNOWN_ROWS);
        let room = room.rows(inputs);
        let mut is_taken = vec![false; results[0].rows()];
        Results::rows_where(results, |_| true).into_iter().for_each(|row| is_taken[row] = true);
        let open = |repeats: bool| {
            let is_taken = &is_taken;
            order
                .with_repeats()
                .filter(move |&(row, is_repeat)| is_repeat == repeats && !is_taken[row])
        };
        // Repeats come last, so that no distinct row is crowded out by them.
        for (row, _) in Vec::from_iter(open(false).chain(open(true)).take(room)) {
            is_taken[row] = true;
        }
        // A skipped row teaches nothing. It stays only to hold back a row that repeats it.
        let skipped = skipped_rows(results);
        if !skipped.is_empty() && skipped.len() < is_taken.len() {
            order
                .unrepeated()
                .filter(|row| skipped.binary_search(row).is_ok())
                .for_each(|row| is_taken[row] = false);
        }
        let mut measured = Results::rows_where(results, Outcome::is_measured);
        if measured.len() > most_known {
            for row in surplus(order, results, most_known) {
                is_taken[row] = false;
            }
            measured.retain(|&row| is_taken[row]);
        }
        let rows = Vec::from_iter(order.rows().filter(|&row| is_taken[row]));
        let x = inputs.matrix(&rows);
        let domain = inputs.domain();
        let fences = Fence::find_all(x.subcols(0, domain.typed_width()));
        let fenced = (!fences.is_empty()).then(|| {
            // A measured row may show that its far value is real.
            let measured = inputs.matrix(&measured);
            let uncrossed = fences
                .iter()
                .copied()
                .filter(|&fence| Fence::all_hold(&[fence], measured.as_ref()));
            Fence::draw_in(&Vec::from_iter(uncrossed), x.as_ref())
        });
        let ordinary = fenced.as_ref().unwrap_or(&x).as_ref();
        let standardiser = Standardiser::fit(ordinary)?;
        let pool = Pool::new(standardiser.apply(ordinary), settings(x.as_ref(), results), seed)?;
        Ok(Self {
            positions: rows.iter().copied().zip(0..).collect(),
            rows,
            is_whole: is_taken.len() <= room.min(most_known),
            skipped,
            fences,
            aims,
            x: x.into(),
            domain,
            pool,
            standardiser,
            models: Cache::default(),
        })
    }

    /// Whether a sample drawn for `results` would be this one.
    pub(crate) fn serves(&self, results: &[Results]) -> bool {
        self.is_whole
            && self.fences.is_empty()
            && self.skipped == skipped_rows(results)
            && settings(self.inputs(), results) == *self.pool.settings()
    }

    /// The rows' inputs, in their own units.
    pub(crate) fn inputs(&self) -> MatRef<'_, f64> {
        Mat::as_ref(&self.x)
    }

    /// The sheet's `results`, with the rows numbered as they are here.
    pub(crate) fn own(&self, results: &[Results]) -> Vec<Results> {
        let own = |results: &Results| {
            let mut own = Results::new(self.rows.len());
            for (row, outcome) in results.known() {
                self.positions.get(&row).inspect(|&&position| own.set(position, outcome.clone()));
            }
            own
        };
        results.iter().map(own).collect()
    }

    /// The models for results that are numbered as the rows are here.
    pub(crate) fn models(&self, results: &[Results]) -> Result<Models, Error> {
        let mut models = self.latest_models()?;
        models.update(results)?;
        self.models.set(models.clone());
        Ok(models)
    }

    /// The models as they were last fitted, if ever.
    pub(crate) fn latest_models(&self) -> Result<Models, Error> {
        Ok(Models::clone(&*self.models.get_or_compute(|| {
            let models = Models::new(&self.domain, self.x.clone())?
                .with_classes(&self.domain, self.aims.class_targets.clone())?;
            Ok::<_, Error>(
                if self.aims.is_seeking { models.for_seeking() } else { models }
                    .with_bounds(self.aims.bounds.clone()),
            )
        })?))
    }
}

/// Fewer k-means starts on a large table keep a pick quick.
fn settings(x: MatRef<'_, f64>, results: &[Results]) -> Settings {
    let known = Results::rows_where(results, |_| true).len();
    let mut settings = Settings::default();
    let affordable = CLUSTERING_WORK / (x.nrows() * x.ncols() * known.max(20));
    let starts = affordable.min(settings.kmeans_starts.get().into());
    settings.kmeans_starts = NonZeroU16::new(starts as u16).unwrap_or(NonZeroU16::MIN);
    settings
}

/// The measured rows that there is no room for. Each target keeps its share of the room, and each class
/// its first label.
fn surplus(order: &Order, results: &[Results], room: usize) -> Vec<usize> {
    let mut kept = vec![0; results.len()];
    let mut classes = HashSet::new();
    let is_surplus = |&row: &usize| {
        let mut is_measured = false;
        let mut is_needed = false;
        for (target, outcome) in results.iter().map(|results| results.get(row)).enumerate() {
            is_measured |= outcome.is_measured();
            kept[target] += usize::from(outcome.is_measured());
            is_needed |= *outcome == Outcome::Pending
                || outcome.is_measured() && kept[target] <= room / results.len();
            is_needed |= outcome.class().is_some_and(|class| classes.insert((target, class)));
        }
        is_measured && !is_needed
    };
    order.rows().filter(is_surplus).collect()
}

fn skipped_rows(results: &[Results]) -> Vec<usize> {
    let mut rows = Results::rows_where(results, |outcome| *outcome == Outcome::Skipped);
    rows.retain(|&row| results.iter().all(|target| *target.get(row) == Outcome::Skipped));
    rows
}
