//! Why each row of a batch is worth its label, when the whole table is being learnt.

use crate::classes::likeliest;
use crate::stage::Candidate;
use crate::table::quoted;
use crate::trust::{Coverage, Doubt};
use crate::wording::rounded;
use crate::{Campaign, Error, Level, Strategy};

/// Below this confidence, a class is called unsure.
const UNSURE: f64 = 0.8;

impl Campaign {
    /// A few words for each row, about the first target.
    pub(crate) fn learning_reasons(&self, rows: &[Candidate]) -> Result<Vec<String>, Error> {
        let all = |reason: &str| Ok(vec![reason.into(); rows.len()]);
        if self.options.chosen_strategy() != Strategy::default() {
            return all("picked by the strategy that you chose");
        } else if self.results[0].counts().measured < 3 || rows.is_empty() {
            return all("spreads out the first results");
        }
        let x = self.matrix(rows);
        let predictors = self.predictors()?;
        let predictions = predictors
            .iter()
            .map(|predictor| predictor.predict(x.as_ref(), Level::default()))
            .collect::<Result<Vec<_>, _>>()?;
        let guesses = predictors[0].classes().map(|fit| likeliest(fit, x.as_ref())).transpose()?;
        let coverage = Coverage::of(self)?;
        let target = &self.targets[0];
        let reason = |(row, doubt): (usize, Doubt)| {
            let novelty = coverage.reason(doubt);
            let prediction = predictions[0][row];
            match guesses.as_ref().and_then(|guesses| guesses[row]) {
                Some(guess) if guess.confidence < UNSURE => {
                    format!("unsure: perhaps {}", quoted(target.class_name(guess.class)))
                }
                _ if !novelty.is_empty() => format!("new ground: {novelty}"),
                None if prediction.high.is_finite() => format!(
                    "unsure: {} may be {} to {}",
                    target.name,
                    rounded(prediction.low, 2),
                    rounded(prediction.high, 2)
                ),
                _ => "stands for rows that have no label near them".into(),
            }
        };
        Ok(coverage.judge(x.as_ref(), &predictions).into_iter().enumerate().map(reason).collect())
    }
}
