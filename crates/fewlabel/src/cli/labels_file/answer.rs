//! One typed result, and how a labels file spells it and its row.

use super::grid::{Entry, Grid};
use crate::labels::Labels;
use crate::stage::Candidate;
use crate::table::{Decimal, Value, quoted};
use crate::target::TargetColumn;
use crate::{Campaign, Error, Options, Outcome, Reading};

/// A class goes by its name, since a new class shifts the positions of the others.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::cli) enum Answer {
    Outcome(Outcome),
    Class(String),
}

impl TargetColumn {
    /// Unless the classes were listed, any word is one.
    pub(in crate::cli) fn parse_answer(&self, text: &str, options: &Options) -> Option<Answer> {
        let text = text.trim();
        let Some(classes) = &self.classes else {
            return self.in_table.parse_outcome(text, &options.spelling).map(Answer::Outcome);
        };
        match classes.outcome(text) {
            Some(outcome) => Some(self.answer_of(&outcome)),
            None => classes.could_add(text).then(|| Answer::Class(text.into())),
        }
    }

    /// What to tell the user, if only a comma keeps `text` from being an answer.
    pub(in crate::cli) fn unclear_comma(&self, text: &str, options: &Options) -> Option<String> {
        self.parse_answer(&text.replace(',', ""), options).filter(|_| self.classes.is_none())?;
        Some(format!(
            "The comma in {} is not clear. Write decimals with a point, and no mark between \
             thousands.",
            quoted(text)
        ))
    }

    pub(in crate::cli) fn answer_of(&self, outcome: &Outcome) -> Answer {
        outcome.class().map_or_else(
            || Answer::Outcome(outcome.clone()),
            |class| Answer::Class(self.class_name(class).into()),
        )
    }
}

/// How one target's numbers are written.
#[derive(Default)]
pub(in crate::cli) struct Style {
    unit: String,
    has_comma: bool,
    /// Whether three decimals could be taken for a group of thousands.
    is_unsure_of_marks: bool,
}

impl Style {
    /// That of the file's other cells of this `target`.
    pub(in crate::cli) fn of(
        target: &TargetColumn,
        labels: &Labels<'_>,
        grid: &mut Grid,
        options: &Options,
    ) -> Result<Self, Error> {
        let stored = target.read_in(labels, options)?;
        let column = grid.column(&target.name);
        let delimiter = grid.dialect.delimiter();
        let decimal = match &stored {
            Some(stored) if grid.entries.iter().any(|cells| cells[column].contains(['.', ','])) => {
                stored.decimal()
            }
            _ if delimiter == ';' => options.spelling.decimal.or(Some(Decimal::Comma)),
            _ => None,
        };
        let has_comma = decimal == Some(Decimal::Comma);
        Ok(Self {
            unit: stored.map_or(String::new(), |stored| stored.unit().into()),
            has_comma,
            is_unsure_of_marks: has_comma || delimiter != ',',
        })
    }

    pub(in crate::cli) fn spell(&self, answer: &Answer) -> String {
        match answer {
            Answer::Class(name) => name.clone(),
            Answer::Outcome(Outcome::Measured(readings)) => {
                Vec::from_iter(readings.iter().map(|&reading| self.spell_reading(reading)))
                    .join("; ")
            }
            Answer::Outcome(Outcome::Open) => String::new(),
            Answer::Outcome(Outcome::Pending) => "pending".into(),
            Answer::Outcome(Outcome::Failed) => "failed".into(),
            Answer::Outcome(_) => "skip".into(),
        }
    }

    fn spell_reading(&self, reading: Reading) -> String {
        let mut number = Value::Number(reading.number()).to_string();
        if self.is_unsure_of_marks
            && number
                .split_once('.')
                .is_some_and(|(_, decimals)| decimals.len() == 3 && !decimals.contains('e'))
        {
            number.push('0');
        }
        let sign = match reading {
            Reading::Exact(_) => "",
            Reading::Below(_) => "<",
            Reading::Above(_) => ">",
        };
        format!(
            "{sign}{} {}",
            if self.has_comma { number.replace('.', ",") } else { number },
            self.unit
        )
        .trim_end()
        .into()
    }
}

impl Campaign {
    /// The cells by which an entry names a row: its ID, or else all but the targets, so that the roles of
    /// the columns can change. Under ranges they are the inputs' values, with any ID.
    pub(in crate::cli) fn key_of(&self, row: &Candidate) -> Entry {
        self.keys_of(std::slice::from_ref(row)).concat()
    }

    pub(in crate::cli) fn keys_of(&self, rows: &[Candidate]) -> Vec<Entry> {
        let sheet = self.sheet_of(rows);
        let id = self.inputs.id_name().and_then(|name| self.sheet.position(name));
        let cell = |index: usize, position: usize| {
            let column = &sheet.columns()[position];
            let text = || column.get(index).trimmed().into();
            let text = match (&self.ranges, &rows[index]) {
                (None, _) if self.options.roles.id.is_some() => {
                    (id == Some(position)).then(text)?
                }
                (None, _) => self
                    .targets
                    .iter()
                    .all(|target| target.position != Some(position))
                    .then(text)?,
                _ if id == Some(position) => text(),
                (_, row) => match (
                    self.inputs.all().iter().find(|input| input.position() == position)?,
                    row,
                ) {
                    (input, &Candidate::Listed(row)) if !input.is_categorical() => {
                        Value::Number(input.values()[row]).to_string()
                    }
                    _ => text(),
                },
            };
            Some((column.name().into(), text))
        };
        (0..rows.len())
            .map(|index| {
                (0..sheet.columns().len()).filter_map(|position| cell(index, position)).collect()
            })
            .collect()
    }
}
