//! Puts a status together.

use super::assessment::Assessment;
use super::dependence::Dependence;
use super::forecast::{self, HORIZONS};
use super::summary::{Status, TargetStatus};
use super::{advice, diagnosis};
use crate::table::Note;
use crate::{Campaign, Error, classes};
use rayon::prelude::*;

impl Campaign {
    /// For each target: the expected error, what more labels would do to it, and advice.
    pub fn status(&self) -> Result<Status, Error> {
        let sample = self.sample()?;
        let results = sample.own(&self.results);
        let predictors = self.predictors()?;
        let error_left = if predictors.iter().any(|predictor| predictor.classes().is_none()) {
            forecast::error_left(&sample, &results, self.seed())?
        } else {
            vec![Vec::new(); results.len()]
        };
        let dependence = Dependence::find(self.inputs.all(), sample.inputs())?;
        let status = |target: usize| {
            let assessment = Assessment {
                campaign: self,
                sample: &sample,
                target,
                results: &results[target],
                predictor: &predictors[target],
            };
            status_of(&assessment, &error_left[target], &dependence)
        };
        let targets: Vec<TargetStatus> =
            (0..self.targets.len()).into_par_iter().map(status).collect::<Result<_, _>>()?;
        let mut remarks = [self.inputs.remarks(), self.cell_cautions()?].concat();
        remarks.extend(
            (0..self.targets.len()).filter_map(|target| self.untried_note(target, &self.inputs)),
        );
        if targets.iter().any(|target| !target.inputs.is_empty()) {
            remarks.extend(dependence.notes());
        }
        Ok(Status {
            rows: self.sheet.rows(),
            goal: self.goal_status()?,
            targets,
            notes: remarks.iter().map(Note::to_string).collect(),
            remarks,
        })
    }
}

fn status_of(
    assessment: &Assessment<'_>,
    error_left: &[f64],
    dependence: &Dependence<'_>,
) -> Result<TargetStatus, Error> {
    let column = &assessment.campaign.targets[assessment.target];
    let counts = assessment.campaign.results[assessment.target].counts();
    let errors = assessment.errors()?;
    let step = |(labels, &share)| Some(advice::forecast(errors?, counts, labels, share));
    let forecast = Vec::from_iter(HORIZONS.into_iter().zip(error_left).filter_map(step));
    let assess = |fit| {
        classes::assess(
            column,
            fit,
            assessment.results,
            assessment.sample,
            &assessment.campaign.sheet,
            &assessment.campaign.results[assessment.target],
        )
    };
    let classes = assessment.predictor.classes().map(assess).transpose()?;
    let (verdict, mut advice) = match &classes {
        Some(status) => classes::advise(status, counts),
        None => advice::advise(counts, &column.unit, errors, &forecast),
    };
    let can_diagnose = errors.is_some() && counts.measured >= diagnosis::FEWEST_LABELS;
    let (inputs, effects) =
        if can_diagnose { assessment.influences(dependence)? } else { Default::default() };
    let mut suspects = if errors.is_some() { assessment.suspects()? } else { Vec::new() };
    suspects.retain(|suspect| can_diagnose || suspect.set_aside);
    if let Some(suspect) = suspects.iter().find(|suspect| suspect.set_aside) {
        advice += &format!(" This assumes that row {} is a typing error.", suspect.row);
    }
    Ok(TargetStatus {
        name: column.name.clone(),
        unit: column.unit.clone(),
        measured: counts.measured,
        pending: counts.pending,
        skipped: counts.skipped + counts.failed,
        open: assessment.campaign.counts(assessment.target).open,
        rmse: errors.map(|errors| errors.model),
        mean_guess_rmse: errors.map(|errors| errors.mean_guess),
        forecast,
        verdict,
        advice,
        inputs,
        suspects,
        failed: counts.failed,
        rmse_low: errors.map(|errors| errors.model / advice::error_factor(errors, counts)),
        rmse_high: errors.map(|errors| errors.model * advice::error_factor(errors, counts)),
        relative_error: errors.and_then(|errors| errors.relative),
        repeatability: assessment.repeatability(),
        effects,
        validation: None,
        classes,
        is_under_ranges: assessment.campaign.ranges.is_some(),
    })
}
