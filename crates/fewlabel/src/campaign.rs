//! A table, read: its inputs, its results, and the models fitted to them.

use crate::bounds;
use crate::cache::Cache;
use crate::encoders::Encoders;
use crate::goals::Brief;
use crate::order::Order;
use crate::predictor::Predictor;
use crate::ranges::Ranges;
use crate::sample::{Aims, Room, Sample};
use crate::table::{self, Column, Inputs, Listing, NoteKind, Place, Sheet, listed, quoted};
use crate::target::TargetColumn;
use crate::wording::{counted, tally};
use crate::{Error, Options, Outcome};
use fewlabel_engine::{Counts, Results, Seed};
use std::sync::Arc;

/// A table of candidates, some of which have been measured.
///
/// Models are fitted when they are first needed, and again only when a result has changed. Every
/// answer is that of a new campaign on a table with the same results. A clone shares the table.
#[derive(Clone, Debug)]
pub struct Campaign {
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) inputs: Inputs,
    pub(crate) encoders: Encoders,
    pub(crate) targets: Vec<TargetColumn>,
    /// For each target: the table's results, with those of the labels file merged in.
    pub(crate) results: Vec<Results>,
    pub(crate) order: Arc<Order>,
    /// The row of each entry of the labels file, unless it is gone and the options allow that.
    pub(crate) entry_rows: Vec<Option<usize>>,
    pub(crate) brief: Brief,
    /// With these, the inputs and the results go on past the sheet, with rows that stand for the space.
    pub(crate) ranges: Option<Arc<Ranges>>,
    pub(crate) options: Options,
    sample: Cache<Sample>,
    predictors: Cache<Vec<Predictor>>,
}

/// What a campaign is made of.
pub(crate) struct Parts {
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) inputs: Inputs,
    pub(crate) encoders: Encoders,
    pub(crate) targets: Vec<TargetColumn>,
    pub(crate) results: Vec<Results>,
    pub(crate) brief: Brief,
    pub(crate) ranges: Option<Arc<Ranges>>,
    pub(crate) options: Options,
}

impl Campaign {
    pub(crate) fn of_parts(parts: Parts) -> Self {
        let Parts { sheet, mut inputs, encoders, targets, results, brief, ranges, options } = parts;
        let order = Order::by_content(
            &sheet,
            &mut inputs,
            options.roles.id.as_deref(),
            Seed::new(options.seed),
        );
        Self {
            sheet,
            inputs,
            encoders,
            targets,
            results,
            order: order.into(),
            entry_rows: Vec::new(),
            brief,
            ranges,
            options,
            sample: Cache::default(),
            predictors: Cache::default(),
        }
    }

    /// Sets what is known of `target` in `row`, a position in the sheet as
    /// [`Listing::sheet_rows`] gives it. Only that target's model is fitted again.
    pub fn record(
        &mut self,
        row: usize,
        target: &str,
        outcome: impl Into<Outcome>,
    ) -> Result<(), Error> {
        let outcome = outcome.into();
        let refuse = |problem: String| {
            Err(table::Error::at(Place::file(self.sheet.name()), NoteKind::Missing, problem).into())
        };
        let Some(target) = self.targets.iter().position(|own| own.name == target) else {
            return refuse(format!("{} is not a target", quoted(target)));
        };
        if row >= self.sheet.rows() {
            return refuse(format!(
                "there is no row {row} among {}, counting from 0",
                self.sheet.rows()
            ));
        }
        let readings = outcome.readings();
        let classes = self.classes(&self.targets[target].name);
        let fits = match (&outcome, classes) {
            (Outcome::Labelled(votes), Some(names)) => {
                !votes.is_empty() && votes.iter().all(|&class| class < names.len())
            }
            (Outcome::Labelled(_), None) | (Outcome::Measured(_), Some(_)) => false,
            _ => true,
        };
        if !fits {
            return refuse(format!(
                "{} has no such kind of result or no such class",
                quoted(&self.targets[target].name)
            ));
        } else if readings.iter().any(|reading| !reading.number().is_finite())
            || outcome == Outcome::Measured(Vec::new())
        {
            return Err(fewlabel_linalg::Error::TargetNotFinite { row }.into());
        }
        let mut results = self.results[target].clone();
        results.set(row, outcome.clone());
        bounds::check(&self.targets[target], &results, &self.sheet)?;
        self.set(row, target, outcome);
        Ok(())
    }

    /// The classes of `target`, if it holds any. An [`Outcome`] names one by its position here.
    pub fn classes(&self, target: &str) -> Option<&[String]> {
        Some(self.targets.iter().find(|own| own.name == target)?.classes.as_ref()?.names())
    }

    pub(crate) fn set(&mut self, row: usize, target: usize, outcome: Outcome) {
        self.results[target].set(row, outcome);
        self.forget_stale_fits();
    }

    /// Replaces the results that are kept apart from the table. After an error nothing has changed.
    #[cfg(feature = "cli")]
    pub(crate) fn set_labels(&mut self, labels: &Sheet) -> Result<(), Error> {
        let labels = self.match_up(labels)?;
        let mut targets = self.targets.clone();
        let mut all = Vec::new();
        for target in &mut targets {
            if target.classes.is_some() {
                target.read_classes(&self.sheet, Some(&labels), &self.options)?;
            }
            let results = target.results(&self.sheet, Some(&labels), &self.options)?;
            bounds::check(target, &results, &self.sheet)?;
            all.push(results);
        }
        self.brief.name_classes(&targets, &self.options);
        (self.targets, self.results) = (targets, all);
        self.entry_rows = labels.rows;
        self.forget_stale_fits();
        Ok(())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn match_up<'a>(
        &self,
        labels: &'a Sheet,
    ) -> Result<crate::labels::Labels<'a>, Error> {
        let names = Vec::from_iter(self.input_names().into_iter().map(String::from));
        let inputs = if self.ranges.is_some() {
            crate::matching::InputNames::Ranged(&names)
        } else {
            crate::matching::InputNames::Read(&names)
        };
        crate::labels::Labels::match_up(labels, &self.sheet, inputs, &self.options)
    }

    fn forget_stale_fits(&mut self) {
        self.predictors = Cache::default();
        if !self.sample.get().is_some_and(|sample| sample.serves(&self.results)) {
            self.sample = Cache::default();
        }
    }

    /// The rows that the models work on.
    pub(crate) fn sample(&self) -> Result<Arc<Sample>, Error> {
        self.sample.get_or_compute(|| self.draw_sample(Room::FOR_MODELS))
    }

    pub(crate) fn draw_sample(&self, room: Room) -> Result<Sample, Error> {
        let aims = Aims {
            bounds: self.targets.iter().map(|target| target.bounds).collect(),
            class_targets: (0..self.targets.len())
                .filter(|&target| self.targets[target].classes.is_some())
                .collect(),
            is_seeking: !self.brief.goals.is_empty(),
        };
        Sample::draw(&self.inputs, &self.order, &self.results, room, self.seed(), aims)
    }

    /// One for each target.
    pub(crate) fn predictors(&self) -> Result<Arc<Vec<Predictor>>, Error> {
        self.predictors.get_or_compute(|| {
            let sample = self.sample()?;
            Predictor::fit_all(self.options.model, &sample, &sample.own(&self.results))
        })
    }

    /// For each row of `x`, the chance that a run gives results. `None` until one has failed.
    pub(crate) fn success_chances(
        &self,
        x: faer::MatRef<'_, f64>,
    ) -> Result<Option<Vec<f64>>, Error> {
        if self.results.iter().all(|results| results.counts().failed == 0) {
            return Ok(None);
        }
        let sample = self.sample()?;
        Ok(sample.models(&sample.own(&self.results))?.success_chances(x)?)
    }

    /// How the table was read, in a few sentences.
    pub fn reading(&self) -> Vec<String> {
        let target = |(position, target): (usize, &TargetColumn)| {
            let Counts { measured, pending, failed, skipped, open, .. } = self.counts(position);
            format!("Target {}: {}", target.name, tally(measured, pending, failed, skipped, open))
        };
        let targets = self.targets.iter().enumerate().map(target);
        let classes = self.targets.iter().filter_map(|target| {
            Some(format!(
                "Classes of {}: {}.",
                target.name,
                listed(target.classes.as_ref()?.names())
            ))
        });
        let ranges = self
            .ranges
            .iter()
            .map(|ranges| format!("New rows are invented within {}.", ranges.file));
        describe(&self.sheet, &self.inputs)
            .into_iter()
            .chain(targets)
            .chain(classes)
            .chain(self.brief.describe(&self.targets))
            .chain(ranges)
            .collect()
    }

    /// One target's states in the rows of the sheet.
    pub(crate) fn counts(&self, target: usize) -> Counts {
        let mut counts = self.results[target].counts();
        counts.open -= self.inputs.rows() - self.sheet.rows();
        counts
    }

    /// How an answer was made, for a file that may be passed on.
    pub(crate) fn about(&self) -> Vec<String> {
        let method = format!(
            "Strategy: {}. Model: {}. Seed: {}.",
            self.options.chosen_strategy(),
            self.options.model,
            self.options.seed
        );
        let mut lines = self.reading();
        lines[0] = lines[0].replacen(self.sheet.name(), self.sheet.file_name(), 1);
        lines.push(method);
        lines
    }

    /// The names of the input columns, sorted.
    pub fn input_names(&self) -> Vec<&str> {
        sorted_names(&self.inputs)
    }

    pub(crate) fn seed(&self) -> Seed {
        Seed::new(self.options.seed)
    }

    /// Rows of the table between columns of our own.
    pub(crate) fn listing(
        &self,
        rows: Vec<usize>,
        before: Vec<Column>,
        after: Vec<Column>,
    ) -> Listing<'_> {
        self.decorated(Listing::around(&self.sheet, rows, before, after))
    }

    /// Adds what is known of the table's columns, and how the answer was made.
    pub(crate) fn decorated<'a>(&self, listing: Listing<'a>) -> Listing<'a> {
        let targets =
            self.targets.iter().filter_map(|target| Some((target.position?, &target.in_table)));
        listing
            .with_numbers(&self.inputs, targets)
            .with_remarks(self.inputs.remarks())
            .with_about(self.about())
    }
}

pub(crate) fn sorted_names(inputs: &Inputs) -> Vec<&str> {
    let mut names = Vec::from_iter(inputs.all().iter().map(|input| input.column_name()));
    names.sort_by_cached_key(|&name| (name.to_lowercase(), name));
    names.dedup();
    names
}

pub(crate) fn describe(sheet: &Sheet, inputs: &Inputs) -> Vec<String> {
    let size = format!(
        "Read {}: {} under the header in row {}.",
        sheet.name(),
        counted(sheet.rows(), "row"),
        sheet.header_row()
    );
    let size = if sheet.rows() == 0 { "No row has been tried yet.".into() } else { size };
    [size].into_iter().chain(inputs.summary()).collect()
}

/// The column `row`: the numbers that a spreadsheet shows beside `rows`.
pub(crate) fn row_numbers(sheet: &Sheet, rows: &[usize]) -> Column {
    Column::of_numbers("row", rows.iter().map(|&row| sheet.row_number(row) as f64))
}

#[test]
fn models_are_fitted_once_and_a_result_refits_only_its_own_target() {
    let text = "a,y,z\n1.5,1,5\n2.5,3,4\n4,2,2\n5,,\n7,,\n";
    let sheet = Sheet::parse("t", text.into(), &Default::default(), &[]).unwrap();
    let mut campaign = Campaign::new(sheet, None, &Options::new(["y", "z"])).unwrap();
    let models = |campaign: &Campaign| {
        let sample = campaign.sample().unwrap();
        sample.models(&sample.own(&campaign.results)).unwrap()
    };
    let before = models(&campaign);
    campaign.status_page().unwrap();
    campaign.predict(Default::default()).unwrap();
    campaign.record(3, "z", Outcome::exact(1.0)).unwrap();
    let after = models(&campaign);
    assert_eq!(
        [0, 1].map(|target| Arc::ptr_eq(before.fit(target), after.fit(target))),
        [true, false]
    );
    assert!(
        campaign.record(5, "z", Outcome::Pending).is_err()
            && campaign.record(0, "a", Outcome::Pending).is_err()
    );
    assert!(campaign.record(0, "y", Outcome::exact(f64::NAN)).is_err());
}
