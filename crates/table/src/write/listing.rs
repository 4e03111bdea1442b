//! A result: our own columns, round some rows of the user's sheet.

use crate::values::number;
use crate::{Column, Decimal, Inputs, Note, NoteKind, Sheet, Target, Value};
use std::borrow::Cow;
use std::collections::HashSet;

/// A table to write.
#[derive(Clone, Debug)]
pub struct Listing<'a> {
    pub(super) columns: Vec<(String, Source<'a>)>,
    /// For each row, its position in the sheet, if there is one.
    rows: Vec<usize>,
    remarks: Vec<Note>,
    /// The remarks, as the command words them.
    notes: Vec<String>,
    /// How it was made, for a workbook's second sheet.
    pub(super) about: Vec<String>,
    /// The positions of each estimate and of the two ends of its interval.
    pub(super) intervals: Vec<[usize; 3]>,
    /// For each column of the sheet's that was read as dates, the days of its rows here.
    pub(super) days: Vec<(usize, Vec<f64>)>,
}

#[derive(Clone, Debug)]
pub(super) enum Source<'a> {
    Own(Column),
    /// With the decimal mark, if the column was read as numbers.
    Sheet(Cow<'a, Column>, Option<Decimal>),
}

impl<'a> Listing<'a> {
    /// The given columns, as far as the shortest goes.
    pub fn new(columns: Vec<Column>) -> Self {
        let rows =
            (0..columns.iter().map(|column| column.values().len()).min().unwrap_or(0)).collect();
        Self {
            columns: columns.into_iter().map(Source::own).collect(),
            rows,
            remarks: Vec::new(),
            notes: Vec::new(),
            about: Vec::new(),
            intervals: Vec::new(),
            days: Vec::new(),
        }
    }

    /// The `rows` of `sheet` between our own columns, which need a cell for each. A column of the
    /// sheet that has the name of one of ours is renamed.
    pub fn around(
        sheet: &'a Sheet,
        rows: Vec<usize>,
        before: Vec<Column>,
        after: Vec<Column>,
    ) -> Self {
        let ours = HashSet::<&str>::from_iter(before.iter().chain(&after).map(Column::name));
        let mut taken = HashSet::<String>::from_iter(
            sheet.columns.iter().chain(&before).chain(&after).map(|column| column.name.clone()),
        );
        let (mut theirs, mut notes) = (Vec::new(), Vec::new());
        for column in &sheet.columns {
            let mut name = column.name.clone();
            if ours.contains(column.name()) {
                while !taken.insert(name.clone()) {
                    name += "_input";
                }
                notes.push(format!(
                    "The table's column \"{}\" is written as \"{name}\".",
                    column.name
                ));
            }
            theirs.push((name, Source::Sheet(Cow::Borrowed(column), None)));
        }
        let columns = before
            .into_iter()
            .map(Source::own)
            .chain(theirs)
            .chain(after.into_iter().map(Source::own))
            .collect();
        Self {
            columns,
            rows,
            remarks: Vec::new(),
            notes: Vec::new(),
            about: Vec::new(),
            intervals: Vec::new(),
            days: Vec::new(),
        }
        .with_notes(notes)
    }

    /// Lets JSON and XLSX hold the numeric `inputs` and `targets` as numbers. Other text stays text.
    #[must_use]
    pub fn with_numbers<'t>(
        mut self,
        inputs: &Inputs,
        targets: impl IntoIterator<Item = (usize, &'t Target)>,
    ) -> Self {
        let first =
            self.columns.iter().take_while(|(_, source)| matches!(source, Source::Own(_))).count();
        let days = |input: &crate::Input| {
            (
                first + input.column,
                self.rows
                    .iter()
                    .map(|&row| input.values().get(row).copied().unwrap_or(f64::NAN))
                    .collect(),
            )
        };
        self.days = inputs.all().iter().filter(|input| input.is_time()).map(days).collect();
        let marks = inputs.all().iter().map(|input| (input.column, input.mark()));
        for (column, found) in
            marks.chain(targets.into_iter().map(|(column, target)| (column, target.mark)))
        {
            if let Some((_, Source::Sheet(_, mark))) = self.columns.get_mut(first + column) {
                *mark = found;
            }
        }
        self
    }

    /// The same listing with its own copy of the sheet's cells, for rows that no file holds.
    pub fn detached(self) -> Listing<'static> {
        let owned = |(name, source)| match source {
            Source::Own(column) => (name, Source::Own(column)),
            Source::Sheet(column, mark) => {
                (name, Source::Sheet(Cow::Owned(Cow::into_owned(column)), mark))
            }
        };
        let Self { columns, rows, remarks, notes, about, intervals, days } = self;
        Listing {
            columns: columns.into_iter().map(owned).collect(),
            rows,
            remarks,
            notes,
            about,
            intervals,
            days,
        }
    }

    /// Whether it is [detached](Self::detached), so that its [rows](Self::sheet_rows) are not the user's.
    pub fn is_detached(&self) -> bool {
        self.columns.iter().any(|(_, source)| matches!(source, Source::Sheet(Cow::Owned(_), _)))
    }

    /// Says how it was made. A workbook has these lines, and the notes, on a second sheet.
    #[must_use]
    pub fn with_about(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.about.extend(lines);
        self
    }

    /// Says that three of our columns are an estimate and the ends of its interval. A workbook shows
    /// them to the digits that they are worth.
    #[must_use]
    pub fn with_interval(mut self, names: [String; 3]) -> Self {
        if let [Some(value), Some(low), Some(high)] =
            names.map(|name| self.names().position(|own| own == name))
        {
            self.intervals.push([value, low, high]);
        }
        self
    }

    /// Adds remarks for the user.
    #[must_use]
    pub fn with_notes(self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with_remarks(notes.into_iter().map(|text| Note::new(NoteKind::Other, text.into())))
    }

    /// The same, for remarks that are data.
    #[must_use]
    pub fn with_remarks(mut self, remarks: impl IntoIterator<Item = Note>) -> Self {
        for remark in remarks {
            self.notes.push(remark.to_string());
            self.remarks.push(remark);
        }
        self
    }

    /// The [notes](Self::notes) as data.
    pub fn remarks(&self) -> &[Note] {
        &self.remarks
    }

    /// Remarks for the user, which are not part of the table.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The header.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    /// For each column, its cells if it is one of our own.
    pub fn own_columns(&self) -> impl Iterator<Item = Option<&Column>> {
        self.columns
            .iter()
            .map(|(_, source)| if let Source::Own(column) = source { Some(column) } else { None })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Each row's position in the sheet.
    pub fn sheet_rows(&self) -> &[usize] {
        &self.rows
    }

    /// One row, with the user's cells as they were typed.
    pub fn typed(&self, row: usize) -> impl Iterator<Item = Value<'_>> {
        self.columns.iter().map(move |(_, source)| match source {
            Source::Own(column) => column.get(row),
            Source::Sheet(column, _) => column.get(self.rows[row]),
        })
    }

    pub(super) fn parsed(&self, row: usize) -> impl Iterator<Item = Value<'_>> {
        self.typed(row).zip(&self.columns).map(|(value, (_, source))| match (value, source) {
            (Value::Text(text), Source::Sheet(_, Some(mark)))
                if let Some((number, "")) = number::parse(text, *mark)
                    && (number.abs() < 1e15 || text.contains(['e', 'E'])) =>
            {
                Value::Number(number)
            }
            _ => value,
        })
    }
}

impl Source<'_> {
    fn own(column: Column) -> (String, Self) {
        (column.name.clone(), Self::Own(column))
    }
}
