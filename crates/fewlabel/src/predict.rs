//! A value, an interval and a measure of trust for every row.

use crate::campaign::row_numbers;
use crate::classes::ClassColumns;
use crate::predictor::Predictor;
use crate::stage::Candidate;
use crate::table::{
    self, Column, Inputs, Listing, Note, NoteKind, Place, Remedy, Sheet, Value, quoted,
};
use crate::target::TargetColumn;
use crate::trust::{Coverage, Doubt};
use crate::{Campaign, Error, Level, Outcome, Reading};
use fewlabel_alr_strategies::Prediction;
use fewlabel_engine::Results;

/// Rows are encoded this many numbers at a time, so that memory does not grow with the table.
const CHUNK_NUMBERS: usize = 1 << 21;

/// One target's columns, while they are filled.
struct Estimates {
    columns: [Column; 3],
    /// The lowest and highest figures that came from the model.
    lowest: f64,
    highest: f64,
}

impl Campaign {
    /// `row`, the table's own columns, `_predicted`, `_low` and `_high` for each target, `trust`,
    /// `trust_reason` and, once a run has failed, `success_chance`. A measured row gets its own value. A
    /// target of classes has `_predicted`, `_confidence` and `_difficulty`.
    pub fn predict(&self, level: Level) -> Result<Listing<'_>, Error> {
        let (columns, notes) = self.predicted_columns(level)?;
        Ok(self
            .prediction_listing(Vec::from_iter(0..self.sheet.rows()), columns, level)
            .with_remarks(notes))
    }

    /// Our own columns for all rows of the sheet, and the reasons to doubt them.
    pub(crate) fn predicted_columns(
        &self,
        level: Level,
    ) -> Result<(Vec<Column>, Vec<Note>), Error> {
        let results = Vec::from_iter(
            self.results.iter().map(|results| results.clone().resized(self.sheet.rows())),
        );
        let (mut columns, notes) = self.predictions(&self.inputs, &results, level)?;
        let with_formulas = (0..self.sheet.rows()).filter(|_| !self.brief.known.is_empty());
        columns.extend(self.formula_columns(&Vec::from_iter(with_formulas.map(Candidate::Listed))));
        Ok((columns, notes))
    }

    /// The `columns` have a cell for each of the `rows`.
    pub(crate) fn prediction_listing(
        &self,
        rows: Vec<usize>,
        columns: Vec<Column>,
        level: Level,
    ) -> Listing<'_> {
        let before = vec![row_numbers(&self.sheet, &rows)];
        self.with_intervals(self.listing(rows, before, columns), level)
    }

    /// The same for the rows of another sheet, whose columns are matched by name.
    pub fn predict_on<'a>(&self, other: &'a Sheet, level: Level) -> Result<Listing<'a>, Error> {
        let inputs = self.encoders.read_like(&self.inputs, other, &self.options)?;
        let rows = Vec::from_iter(0..other.rows());
        let (columns, notes) = self.predictions(
            &inputs,
            &vec![Results::new(other.rows()); self.targets.len()],
            level,
        )?;
        let before = vec![row_numbers(other, &rows)];
        let listing = Listing::around(other, rows, before, columns)
            .with_numbers(&inputs, [])
            .with_about(self.about());
        Ok(self
            .with_intervals(listing, level)
            .with_remarks([self.inputs.remarks(), inputs.remarks(), notes].concat()))
    }

    fn with_intervals<'a>(&self, listing: Listing<'a>, level: Level) -> Listing<'a> {
        let listing =
            listing.with_about([format!("Each interval should hold {level} of new measurements.")]);
        self.targets
            .iter()
            .fold(listing, |listing, target| listing.with_interval(column_names(target)))
    }

    pub(crate) fn check_measured(&self) -> Result<(), Error> {
        if self.results.iter().all(|results| results.counts().measured == 0) {
            let problem = "no row is measured yet, so there is nothing to predict from";
            let advice = if self.all_pending_note().is_some() {
                "all are marked pending, so type in their results, or empty the cells of those that you have not started and run `suggest`"
            } else {
                "start with `suggest`"
            };
            return Err(table::Error::at(
                Place::file(self.sheet.name()),
                NoteKind::Missing,
                problem,
            )
            .advise(advice)
            .into());
        }
        Ok(())
    }

    /// Takes the rows to predict, and their own results.
    fn predictions(
        &self,
        inputs: &Inputs,
        results: &[Results],
        level: Level,
    ) -> Result<(Vec<Column>, Vec<Note>), Error> {
        self.check_measured()?;
        let predictors = self.predictors()?;
        let coverage = Coverage::of(self)?;
        let mut estimates = Vec::from_iter(self.targets.iter().map(Estimates::new));
        let sample = self.sample()?;
        let of_classes = |(target, predictor): (&TargetColumn, &Predictor)| {
            predictor.classes().map(|fit| ClassColumns::new(target, fit, &sample)).transpose()
        };
        let mut classes: Vec<Option<ClassColumns>> =
            self.targets.iter().zip(&*predictors).map(of_classes).collect::<Result<_, _>>()?;
        let [mut trust, mut reasons] = ["trust", "trust_reason"].map(|name| Column::new(name, []));
        let mut chances = Vec::new();
        let most_classes = self
            .targets
            .iter()
            .filter_map(|target| Some(target.classes.as_ref()?.names().len()))
            .max()
            .unwrap_or(0);
        let mut outside = 0;
        for chunk in Vec::from_iter(0..results[0].rows())
            .chunks(CHUNK_NUMBERS / (inputs.width() + most_classes))
        {
            let x = inputs.matrix(chunk);
            let predictions = predictors
                .iter()
                .map(|predictor| predictor.predict(x.as_ref(), level))
                .collect::<Result<Vec<_>, _>>()?;
            for (target, estimates) in estimates.iter_mut().enumerate() {
                if let (Some(columns), Some(fit)) =
                    (&mut classes[target], predictors[target].classes())
                {
                    columns.extend(
                        fit,
                        x.as_ref(),
                        chunk,
                        &results[target],
                        self.options.fitted,
                    )?;
                    continue;
                }
                for (&row, &prediction) in chunk.iter().zip(&predictions[target]) {
                    estimates.push(
                        &predictors[target],
                        prediction,
                        results[target].get(row),
                        self.options.fitted,
                    );
                }
            }
            for (&row, doubt) in chunk.iter().zip(coverage.judge(x.as_ref(), &predictions)) {
                let doubt = if results.iter().all(|results| results.get(row).is_measured()) {
                    Doubt::NONE
                } else {
                    doubt
                };
                outside += usize::from(doubt.is_outside());
                trust.push(Value::Text(doubt.trust()));
                reasons.push(Value::Text(&coverage.reason(doubt)));
            }
            chances.extend(self.success_chances(x.as_ref())?.unwrap_or_default());
        }

        let mut notes = self.cautions(inputs)?;
        notes.extend(
            estimates
                .iter()
                .zip(&self.targets)
                .zip(&*predictors)
                .filter_map(|((own, target), predictor)| own.note(target, predictor)),
        );
        let text = format!(
            "Outside what the results cover: {outside} of {} rows. Do not rely on their predictions; the column trust_reason says why.",
            results[0].rows()
        );
        notes.extend((outside > 0).then(|| Note::new(NoteKind::Caution, text)));
        let chances = (!chances.is_empty()).then(|| Column::of_numbers("success_chance", chances));
        Ok((
            estimates
                .into_iter()
                .zip(classes)
                .flat_map(|(own, classes)| classes.map_or(own.columns, |classes| classes.columns))
                .chain([trust, reasons])
                .chain(chances)
                .collect(),
            notes,
        ))
    }
}

fn column_names(target: &TargetColumn) -> [String; 3] {
    ["predicted", "low", "high"].map(|part| format!("{}_{part}", target.name))
}

impl Estimates {
    fn new(target: &TargetColumn) -> Self {
        let columns = column_names(target).map(|name| Column::new(name, []));
        Self { columns, lowest: f64::INFINITY, highest: f64::NEG_INFINITY }
    }

    fn push(
        &mut self,
        predictor: &Predictor,
        prediction: Prediction,
        outcome: &Outcome,
        fitted: bool,
    ) {
        let figures = match outcome.value().filter(|_| !fitted) {
            Some(value) => [value; 3],
            None => {
                self.lowest = self.lowest.min(prediction.low);
                self.highest = self.highest.max(prediction.high);
                [prediction.value, prediction.low, prediction.high]
                    .map(|figure| beyond_limit(figure, outcome.readings()))
            }
        };
        for (column, figure) in self.columns.iter_mut().zip(figures) {
            let is_known =
                figure.is_finite() && (outcome.is_measured() || !predictor.readings.is_empty());
            column.push(if is_known { Value::Number(figure) } else { Value::EMPTY });
        }
    }

    /// Says so if an assumed bound changed a figure, or if a bound seems to be missing.
    fn note(&self, target: &TargetColumn, predictor: &Predictor) -> Option<Note> {
        let name = &target.name;
        let keeps_to_100 = predictor.readings.iter().all(|reading| reading.number() <= 100.0);
        let is_percent = target.unit == "%" || name.contains('%');
        let passes_100 =
            is_percent && keeps_to_100 && self.highest > 100.0 && self.highest.is_finite();
        let is_held_at_0 = predictor.bounds.low() == 0.0 && self.lowest == 0.0;
        let held = format!(
            "No result for {} is negative, so its predictions are kept at 0 or above.",
            quoted(name)
        );
        let to_100 =
            Remedy::set("if it cannot pass 100%, say so", "bounds", format!("{name}=0..100"));
        let unbounded =
            Remedy::set("if it can be negative, say so", "bounds", format!("{name}=.."));
        match (is_held_at_0, passes_100) {
            _ if target.bounds.is_some() => None,
            (true, true) => Some(
                Note::new(NoteKind::Assumption, format!("{held} Some go above 100%."))
                    .remedy(to_100)
                    .remedy(unbounded),
            ),
            (true, false) => Some(Note::new(NoteKind::Assumption, held).remedy(unbounded)),
            (false, true) => Some(
                Note::new(
                    NoteKind::Caution,
                    format!("Some predictions for {} go above 100%.", quoted(name)),
                )
                .remedy(to_100),
            ),
            (false, false) => None,
        }
    }
}

/// Keeps a figure on the side of the limit that all of a row's readings are beyond.
fn beyond_limit(figure: f64, readings: &[Reading]) -> f64 {
    match readings.first() {
        Some(first) if !figure.is_finite() || readings.iter().any(|other| other != first) => figure,
        Some(&Reading::Below(limit)) => figure.min(limit),
        Some(&Reading::Above(limit)) => figure.max(limit),
        _ => figure,
    }
}
