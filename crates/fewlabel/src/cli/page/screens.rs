//! The next batch, and the rows that take results.

use super::problem::Problem;
use super::tables::{Query, is_found, to_json};
use crate::stage::Candidate;
use crate::table::{Column, Listing, Sheet, Value};
use crate::{Campaign, Outcome, Reading};
use rayon::prelude::*;
use serde_json::json;
use std::collections::HashMap;

const MOST_IN_A_BATCH: usize = 500;

impl Campaign {
    /// Each row's key, and its results as they stand.
    fn with_keys(&self, listing: &Listing<'_>, rows: &[Candidate]) -> serde_json::Value {
        let results = |row: &Candidate| {
            let row = if let &Candidate::Listed(row) = row { Some(row) } else { None };
            Vec::from_iter((0..self.targets.len()).map(|target| self.shown_result(row, target)))
        };
        let mut table = to_json(listing);
        table["keys"] = json!(self.keys_of(rows));
        table["results"] = json!(Vec::from_iter(rows.iter().map(results)));
        table
    }

    fn batch(&self, count: usize) -> Result<Vec<Candidate>, Problem> {
        if count > MOST_IN_A_BATCH {
            return Err(Problem::new(format!(
                "The page shows at most {MOST_IN_A_BATCH} rows at a time. Ask for fewer."
            )));
        }
        Ok(self.next_rows(count)?)
    }

    pub(super) fn batch_listing(&self, count: usize) -> Result<Listing<'_>, Problem> {
        let rows = self.batch(count)?;
        Ok(self.suggestion(&rows, count, self.reasons(&rows)?)?)
    }

    pub(super) fn batch_screen(&self, count: usize) -> Result<serde_json::Value, Problem> {
        let rows = self.batch(count)?;
        Ok(self.with_keys(&self.suggestion(&rows, count, self.reasons(&rows)?)?, &rows))
    }

    /// The column `why`, which goals have of their own.
    fn reasons(&self, rows: &[Candidate]) -> Result<Option<Column>, Problem> {
        let reasons =
            self.brief.goals.is_empty().then(|| self.learning_reasons(rows)).transpose()?;
        Ok(reasons
            .map(|reasons| Column::new("why", reasons.iter().map(|reason| Value::Text(reason)))))
    }

    /// `waiting` rows lack a result that is under way, and `finished` ones have some.
    pub(super) fn result_rows(&self, query: &Query) -> Vec<usize> {
        let has = |row: usize, test: fn(&Outcome) -> bool| {
            self.results.iter().any(|results| test(results.get(row)))
        };
        let is_waiting = |row: usize| {
            has(row, |outcome| *outcome == Outcome::Pending)
                || self.ranges.is_some() && has(row, Outcome::is_awaited)
        };
        let wanted = query.wanted();
        let is_shown = |&row: &usize| match query.only.as_str() {
            "waiting" => is_waiting(row),
            "finished" => has(row, |outcome| !outcome.is_awaited()),
            _ => true,
        };
        let mut rows: Vec<usize> = (0..self.sheet.rows())
            .into_par_iter()
            .filter(is_shown)
            .filter(|&row| is_found(&self.sheet, row, &wanted))
            .collect();
        // They keep the order of their batch, so that a column pasted from its printout fits.
        if query.only == "waiting" {
            let entries = self.entry_rows.iter().enumerate().rev();
            let first_entries = HashMap::<usize, usize>::from_iter(
                entries.filter_map(|(entry, row)| Some(((*row)?, entry))),
            );
            rows.sort_by_key(|row| first_entries.get(row));
        }
        rows
    }

    /// The `rows` with all their results in place, wherever those are kept.
    pub(super) fn completed(&self, rows: &[usize]) -> Result<Listing<'_>, Problem> {
        let mut columns = self.sheet.select(rows).columns().to_vec();
        for (position, target) in self.targets.iter().enumerate() {
            let mut column = Column::new(&target.name, []);
            for &row in rows {
                match self.results[position].get(row) {
                    Outcome::Pending => column.push(Value::EMPTY),
                    outcome if let &[Reading::Exact(value)] = outcome.readings() => {
                        column.push(Value::Number(value))
                    }
                    _ => column.push(Value::Text(&self.shown_result(Some(row), position))),
                }
            }
            match target.position {
                Some(own) => columns[own] = column,
                None => columns.push(column),
            }
        }
        let sheet = Sheet::new(self.sheet.name(), columns)?;
        let listing = Listing::around(&sheet, (0..rows.len()).collect(), Vec::new(), Vec::new());
        Ok(listing.with_numbers(&self.inputs.select_like(rows, &self.inputs), []).detached())
    }

    fn results_listing(&self, rows: &[usize]) -> Listing<'_> {
        self.listing(
            rows.to_vec(),
            vec![crate::campaign::row_numbers(&self.sheet, rows)],
            Vec::new(),
        )
    }

    pub(super) fn results_screen(&self, query: &Query) -> serde_json::Value {
        let rows = self.result_rows(query);
        let page = query.page_of(&rows);
        let mut table = self.with_keys(
            &self.results_listing(page),
            &Vec::from_iter(page.iter().copied().map(Candidate::Listed)),
        );
        table["total"] = rows.len().into();
        table
    }
}
