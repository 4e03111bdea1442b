//! The model's errors on a second table, which it has not seen.

use super::provenance::checksum;
use super::summary::{Status, Validation, ValidationSample};
use crate::table::{self, ClassList, Note, NoteKind, Place, Sheet, Target, quoted};
use crate::trust::Coverage;
use crate::{Campaign, ClassValidation, Error, Level, Outcome};
use fewlabel_engine::Results;
use fewlabel_stats::{correlation, mean, rmse, standard_deviation};
use std::collections::HashSet;

/// With fewer samples, the figures are mostly chance.
const FEW_SAMPLES: usize = 20;

impl Campaign {
    /// The status, with each target's [`Validation`] on the measured rows of `test`.
    pub fn status_on(&self, test: &Sheet) -> Result<Status, Error> {
        self.check_measured()?;
        let inputs = self.encoders.read_like(&self.inputs, test, &self.options)?;
        let results: Vec<Results> = (0..self.targets.len())
            .map(|target| self.results_in(test, target))
            .collect::<Result<_, _>>()?;
        let rows = Results::rows_where(&results, |outcome| {
            outcome.value().is_some() || outcome.class().is_some()
        });
        if rows.is_empty() {
            let problem = format!(
                "no row has a value for {}, so there is nothing to compare with",
                quoted(&self.targets[0].name)
            );
            return Err(table::Error::at(Place::file(test.name()), NoteKind::Missing, problem)
                .advise("give a table that is measured")
                .into());
        }
        let x = inputs.matrix(&rows);
        let predictors = self.predictors()?;
        let predictions = predictors
            .iter()
            .map(|predictor| predictor.predict(x.as_ref(), Level::default()))
            .collect::<Result<Vec<_>, _>>()?;
        let doubts = Coverage::of(self)?.judge(x.as_ref(), &predictions);
        let id = self.inputs.id_name().and_then(|id| test.position(id));

        let mut status = self.status()?;
        for (target, own) in status
            .targets
            .iter_mut()
            .enumerate()
            .filter(|(target, _)| !predictors[*target].readings.is_empty())
        {
            let sample = |(position, &row): (usize, &usize)| {
                Some(ValidationSample {
                    row: test.row_number(row),
                    id: id.map_or(String::new(), |id| test.columns()[id].get(row).trimmed().into()),
                    measured: results[target].get(row).value()?,
                    prediction: predictions[target][position],
                    trust: doubts[position].trust(),
                })
            };
            let samples = Vec::from_iter(rows.iter().enumerate().filter_map(sample));
            own.validation =
                (!samples.is_empty()).then(|| Validation::new(test, samples)).transpose()?;
        }

        for (target, own) in status.targets.iter_mut().enumerate() {
            let Some(classes) = &mut own.classes else { continue };
            let guesses = rows.iter().zip(predictors[target].values(x.as_ref())?);
            let hits = Vec::from_iter(guesses.filter_map(|(&row, guess)| {
                Some(f64::from(results[target].get(row).class()? as f64 == guess))
            }));
            classes.validation = mean(&hits).ok().map(|accuracy| ClassValidation {
                rows: hits.len(),
                accuracy,
                table: test.file_name().into(),
            });
        }
        let bits = |x: &faer::Mat<f64>| {
            Vec::from_iter(
                x.row_iter().map(|row| Vec::from_iter(row.iter().map(|value| value.to_bits()))),
            )
        };
        let known = HashSet::<Vec<u64>>::from_iter(bits(
            &self.inputs.matrix(&Results::rows_where(&self.results, Outcome::is_measured)),
        ));
        let seen = bits(&x).iter().filter(|row| known.contains(*row)).count();
        let seen = (seen > 0).then(|| {
            format!(
                "{seen} of the {} rows of {} have the inputs of a row that the model learnt from, \
                 so the validation flatters it.",
                rows.len(),
                test.file_name()
            )
        });
        let few = (rows.len() < FEW_SAMPLES).then(|| {
            format!(
                "The validation rests on only {}; {FEW_SAMPLES} or more give steadier figures.",
                crate::wording::counted(rows.len(), "row")
            )
        });
        let cautions =
            [seen, few].into_iter().flatten().map(|text| Note::new(NoteKind::Caution, text));
        for note in inputs.remarks().into_iter().chain(cautions) {
            status.notes.push(note.to_string());
            status.remarks.push(note);
        }
        Ok(status)
    }

    /// With several targets, the second table may lack some.
    fn results_in(&self, test: &Sheet, target: usize) -> Result<Results, Error> {
        let own = &self.targets[target];
        if test.position(&own.name).is_none()
            && self.targets.iter().any(|other| test.position(&other.name).is_some())
        {
            return Ok(Results::new(test.rows()));
        }
        if let Some(mut classes) = own.classes.clone() {
            // The second table may have classes that the first has not come across.
            for name in ClassList::seen(&[test], &own.name, &self.options.spelling)?.names() {
                classes.expect(name);
            }
            return Ok(classes.read(test, &own.name)?.results().clone());
        }
        let found = Target::read_outcomes(test, &own.name, &self.options.spelling)?;
        if found.unit() != own.unit
            && (!found.unit().is_empty() && !own.unit.is_empty()
                || [found.unit(), &own.unit].contains(&"%"))
        {
            let problem = format!(
                "its unit is {} here and {} in the first table",
                quoted(found.unit()),
                quoted(&own.unit)
            );
            return Err(table::Error::at(
                Place::file(test.name()).column(&own.name),
                NoteKind::Conflict,
                problem,
            )
            .advise("write both alike")
            .into());
        }
        Ok(found.results().clone())
    }
}

impl Validation {
    fn new(test: &Sheet, samples: Vec<ValidationSample>) -> Result<Self, Error> {
        let measured = Vec::from_iter(samples.iter().map(|sample| sample.measured));
        let predicted = Vec::from_iter(samples.iter().map(|sample| sample.prediction.value));
        let error = rmse(&measured, &predicted)?;
        let spread = rmse(&measured, &vec![mean(&measured)?; measured.len()])?;
        let slope = correlation(&predicted, &measured)? * standard_deviation(&measured)?
            / standard_deviation(&predicted)?;
        let covered = samples.iter().filter(|sample| {
            (sample.prediction.low..=sample.prediction.high).contains(&sample.measured)
        });
        Ok(Self {
            rows: samples.len(),
            rmse: error,
            bias: mean(&predicted)? - mean(&measured)?,
            slope: Some(slope).filter(|slope| slope.is_finite()),
            r2: (spread > 0.0).then(|| 1.0 - (error / spread).powi(2)),
            coverage: covered.count() as f64 / samples.len() as f64,
            table: test.file_name().into(),
            checksum: checksum(test),
            samples,
        })
    }
}
