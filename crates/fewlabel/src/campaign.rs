//! A table, read: its inputs, its results, and the models fitted to them.

use crate::bounds;
use crate::cache::Cache;
use crate::labels::Labels;
use crate::options::given_twice;
use crate::order::Order;
use crate::predictor::Predictor;
use crate::sample::{Room, Sample};
use crate::table::{self, Column, Inputs, Listing, NoteKind, Place, Progress, Sheet, quoted};
use crate::target::TargetColumn;
use crate::wording::counted;
use crate::{Error, Options, Outcome};
use fewlabel_engine::{Results, Seed};
use std::sync::Arc;

/// A table of candidates, some of which have been measured.
///
/// Models are fitted when they are first needed, and again only when a result has changed. Every
/// answer is that of a new campaign on a table with the same results.
#[derive(Clone, Debug)]
pub struct Campaign {
    pub(crate) sheet: Sheet,
    pub(crate) inputs: Inputs,
    pub(crate) targets: Vec<TargetColumn>,
    /// For each target: the table's results, with those of the labels file merged in.
    pub(crate) results: Vec<Results>,
    pub(crate) order: Order,
    pub(crate) options: Options,
    sample: Cache<Sample>,
    predictors: Cache<Vec<Predictor>>,
}

impl Campaign {
    /// Reads `sheet`, and any results that are kept apart from it in `labels`.
    pub fn new(sheet: Sheet, labels: Option<&Sheet>, options: &Options) -> Result<Self, Error> {
        options.check_targets()?;
        let labels = labels.map(|labels| Labels::match_up(labels, &sheet, options)).transpose()?;
        let targets = options
            .targets
            .iter()
            .map(|name| TargetColumn::read(&sheet, labels.as_ref(), name, options));
        let mut targets = table::Error::collect(targets)
            .map_err(|error| with_bad_inputs(error, &sheet, options))?;
        for (position, target) in targets.iter().enumerate() {
            if targets[..position].iter().any(|other| other.name == target.name) {
                return Err(given_twice("target", &target.name).into());
            }
        }
        let results =
            targets.iter_mut().map(|target| target.results(&sheet, labels.as_ref(), options));
        let results: Vec<Results> = results.collect::<Result<_, _>>()?;
        bounds::assign(&mut targets, &options.bounds)?;
        for (target, results) in targets.iter().zip(&results) {
            bounds::check(target, results, &sheet)?;
        }
        let names = Vec::from_iter(targets.iter().map(|target| target.name.as_str()));
        let inputs = Inputs::read(
            &sheet,
            &names,
            &progress(sheet.rows(), &results),
            &options.roles,
            &options.spelling,
        )?;
        Ok(Self::of_parts(sheet, inputs, targets, results, options.clone()))
    }

    pub(crate) fn of_parts(
        sheet: Sheet,
        mut inputs: Inputs,
        targets: Vec<TargetColumn>,
        results: Vec<Results>,
        options: Options,
    ) -> Self {
        let order = Order::by_content(
            &sheet,
            &mut inputs,
            options.roles.id.as_deref(),
            Seed::new(options.seed),
        );
        Self {
            sheet,
            inputs,
            targets,
            results,
            order,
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
        if readings.iter().any(|reading| !reading.number().is_finite())
            || outcome.is_measured() && readings.is_empty()
        {
            return Err(fewlabel_linalg::Error::TargetNotFinite { row }.into());
        }
        let mut results = self.results[target].clone();
        results.set(row, outcome.clone());
        bounds::check(&self.targets[target], &results, &self.sheet)?;
        self.set(row, target, outcome);
        Ok(())
    }

    pub(crate) fn set(&mut self, row: usize, target: usize, outcome: Outcome) {
        self.results[target].set(row, outcome);
        self.forget_stale_fits();
    }

    /// Replaces the results that are kept apart from the table. After an error nothing has changed.
    #[cfg(feature = "cli")]
    pub(crate) fn set_labels(&mut self, labels: &Sheet) -> Result<(), Error> {
        let labels = Labels::match_up(labels, &self.sheet, &self.options)?;
        let results = self
            .targets
            .iter_mut()
            .map(|target| target.results(&self.sheet, Some(&labels), &self.options));
        let results: Vec<Results> = results.collect::<Result<_, _>>()?;
        for (target, results) in self.targets.iter().zip(&results) {
            bounds::check(target, results, &self.sheet)?;
        }
        self.results = results;
        self.forget_stale_fits();
        Ok(())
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
        Sample::draw(&self.inputs, &self.order, &self.results, room, self.seed()).map(|sample| {
            sample.with_bounds(self.targets.iter().map(|target| target.bounds).collect())
        })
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
        let target = |(target, results): (&TargetColumn, &Results)| {
            let counts = results.counts();
            format!(
                "Target {}: {} measured, {} pending, {} skipped, {} open.",
                target.name,
                counts.measured,
                counts.pending,
                counts.skipped + counts.failed,
                counts.open
            )
        };
        let targets = self.targets.iter().zip(&self.results).map(target);
        describe(&self.sheet, &self.inputs).into_iter().chain(targets).collect()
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
        let targets =
            self.targets.iter().filter_map(|target| Some((target.position?, &target.in_table)));
        Listing::around(&self.sheet, rows, before, after)
            .with_numbers(&self.inputs, targets)
            .with_remarks(self.inputs.remarks())
            .with_about(self.about())
    }
}

/// Adds the inputs' bad cells to those of the targets, so that one run reports all.
fn with_bad_inputs(error: table::Error, sheet: &Sheet, options: &Options) -> table::Error {
    let names = Vec::from_iter(options.targets.iter().map(String::as_str));
    let columns = Vec::from_iter(names.iter().filter_map(|name| sheet.position(name)));
    let of_row = |row| {
        if columns.iter().all(|&column| sheet.columns()[column].get(row).is_empty()) {
            Progress::Open
        } else {
            Progress::Measured
        }
    };
    let inputs = Inputs::read(
        sheet,
        &names,
        &Vec::from_iter((0..sheet.rows()).map(of_row)),
        &options.roles,
        &options.spelling,
    );
    inputs.err().into_iter().fold(error, table::Error::and)
}

fn progress(rows: usize, results: &[Results]) -> Vec<Progress> {
    let mut progress = vec![Progress::Open; rows];
    Results::rows_where(results, |_| true)
        .into_iter()
        .for_each(|row| progress[row] = Progress::Begun);
    Results::rows_where(results, Outcome::is_measured)
        .into_iter()
        .for_each(|row| progress[row] = Progress::Measured);
    progress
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
