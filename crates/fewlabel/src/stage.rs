//! Listed and invented rows side by side, for the models to judge.

use crate::table::{self, NoteKind, Place};
use crate::{Campaign, Error};
use faer::Mat;
use fewlabel_engine::{Models, Outlook, Point, Results};

const MOST_NUMBERS: usize = 20_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Candidate {
    /// A position in the sheet.
    Listed(usize),
    Invented(Point),
}

/// All rows of which something is known, and then some others.
pub(crate) struct Stage {
    pub(crate) rows: Vec<Candidate>,
    /// For each of the others, its position here. A row that is known in part is here only once.
    pub(crate) others: Vec<usize>,
    pub(crate) results: Vec<Results>,
    /// The values of each known column.
    pub(crate) known: Vec<Vec<f64>>,
    pub(crate) models: Models,
}

impl Campaign {
    /// `results` are the campaign's, perhaps with open rows closed.
    pub(crate) fn stage(
        &self,
        results: &[Results],
        others: impl IntoIterator<Item = Candidate>,
    ) -> Result<Stage, Error> {
        let sample = self.sample()?;
        let models = sample.models(&sample.own(&self.results))?;
        let is_known =
            |row: usize| results.iter().any(|results| *results.get(row) != crate::Outcome::Open);
        let known_rows = Vec::from_iter(self.order.rows().filter(|&row| is_known(row)));
        if known_rows.len() * self.inputs.width() > MOST_NUMBERS {
            return Err(table::Error::at(
                Place::file(self.sheet.name()),
                NoteKind::PastLimit,
                format!(
                    "with goals or ranges, the results times the inputs are past the limit of \
                     {MOST_NUMBERS}"
                ),
            )
            .advise("keep only the better results, or fewer inputs")
            .into());
        }
        let mut rows = Vec::from_iter(known_rows.iter().copied().map(Candidate::Listed));
        let position = |other: Candidate| match other {
            Candidate::Listed(row)
                if let Some(position) = known_rows.iter().position(|&known| known == row) =>
            {
                position
            }
            _ => {
                rows.push(other);
                rows.len() - 1
            }
        };
        let others = others.into_iter().map(position).collect();
        let own = |results: &Results| results.select(&known_rows).resized(rows.len());
        let known = |known: &crate::goals::Known| {
            let value = |row: &Candidate| match row {
                Candidate::Listed(row) => known.values[*row],
                Candidate::Invented(point) => known
                    .formula
                    .as_ref()
                    .map_or(f64::NAN, |formula| formula.at(|input| point[input])),
            };
            rows.iter().map(value).collect()
        };
        Ok(Stage {
            others,
            results: results.iter().map(own).collect(),
            known: self.brief.known.iter().map(known).collect(),
            models: models.transferred_to(self.matrix(&rows)),
            rows,
        })
    }

    pub(crate) fn matrix(&self, rows: &[Candidate]) -> Mat<f64> {
        self.inputs.matrix_of(rows.len(), |input, row| match &rows[row] {
            Candidate::Listed(row) => input.values()[*row],
            Candidate::Invented(point) => {
                point[self.ranges.as_ref().map_or(0, |ranges| ranges.variable(input))]
            }
        })
    }
}

impl Stage {
    pub(crate) fn outlook<'a>(&'a self, campaign: &'a Campaign) -> Result<Outlook<'a>, Error> {
        Ok(Outlook::new(&self.models, &self.results, &campaign.brief.goals, &self.known)?)
    }

    /// The number that a spreadsheet shows beside a listed row.
    pub(crate) fn row_number(&self, campaign: &Campaign, row: usize) -> Option<usize> {
        if let Candidate::Listed(row) = self.rows[row] {
            Some(campaign.sheet.row_number(row))
        } else {
            None
        }
    }
}
