//! Which columns are inputs, and their numbers.

mod guesses;
mod input;
mod roles;
pub(crate) mod strays;

use crate::column::folded;
use crate::error::{listed, quoted};
use crate::values::{Kind, Reader};
use crate::{Error, Progress, Sheet, Spelling, limits};
use faer::Mat;
pub use input::Input;
use rayon::prelude::*;
use roles::Role;
pub use roles::Roles;

/// A sheet's input columns, ready to be a matrix.
#[derive(Clone, Debug)]
pub struct Inputs {
    inputs: Vec<Input>,
    /// Each column that was left out, and why.
    left_out: Vec<(String, &'static str)>,
}

impl Inputs {
    /// Reads all columns but the `targets`, the ID, and those that `roles` or a guess leaves out.
    /// `progress` has an entry for each row, or none if no row is open.
    pub fn read(
        sheet: &Sheet,
        targets: &[&str],
        progress: &[Progress],
        roles: &Roles,
        spelling: &Spelling,
    ) -> Result<Self, Error> {
        if sheet.rows() == 0 {
            return Err(Error::new(
                sheet.name(),
                format!(
                    "there are no rows under the header in row {}; add one for each candidate",
                    sheet.header_row()
                ),
            ));
        }
        let (reader, assigned) = (Reader::new(sheet, spelling), roles.assign(sheet, targets)?);
        let exempt = |&column: &usize| {
            matches!(assigned[column], Role::Target | Role::Input { categorical: true, .. })
        };
        strays::check(&reader, &Vec::from_iter((0..assigned.len()).filter(exempt)))?;
        let read = |(column, role): (usize, &Role)| match *role {
            Role::Target => Ok(None),
            Role::LeftOut(reason) => Ok(Some(Err(reason))),
            Role::Input { categorical, named } => {
                read_column(&reader, column, progress, categorical, named).map(Some)
            }
        };
        // Collected whole first, so that the error is the leftmost at any thread count.
        let columns: Vec<_> = assigned.par_iter().enumerate().map(read).collect();
        let mut inputs = Self { inputs: Vec::new(), left_out: Vec::new() };
        for (outcome, column) in columns.into_iter().zip(sheet.columns()) {
            match outcome? {
                Some(Ok(input)) => inputs.inputs.push(input),
                Some(Err(reason)) => inputs.left_out.push((column.name.clone(), reason)),
                None => {}
            }
        }
        if inputs.inputs.is_empty() {
            return Err(Error::new(
                sheet.name(),
                format!(
                    "no column can be an input. {} Add columns that describe each candidate, or name them with --inputs",
                    inputs.left_out_note().unwrap_or_default()
                ),
            ));
        } else if inputs.width() > limits::COLUMNS {
            return Err(Error::past_limit(
                sheet.name(),
                limits::COLUMNS,
                "inputs, counting each level as one",
            ));
        }
        strays::check_no_row_is_bare(&reader, &inputs.inputs)?;
        Ok(inputs)
    }

    /// The same inputs, read from the columns of the same names in another sheet.
    pub fn read_from(&self, other: &Sheet, spelling: &Spelling) -> Result<Self, Error> {
        let reader = Reader::new(other, spelling);
        let column = |input: &Input| {
            other.find(
                input.name(),
                "It is an input; add it, or leave it out of both tables with --ignore.",
            )
        };
        let columns: Vec<usize> = self.inputs.iter().map(column).collect::<Result<_, _>>()?;
        let categorical =
            self.inputs.iter().zip(&columns).filter(|(input, _)| input.is_categorical());
        strays::check(&reader, &Vec::from_iter(categorical.map(|(_, &column)| column)))?;
        let inputs = self
            .inputs
            .iter()
            .zip(columns)
            .map(|(input, column)| input.read_alike(&reader, column))
            .collect::<Result<Vec<_>, _>>()?;
        strays::check_no_row_is_bare(&reader, &inputs)?;
        Ok(Self { inputs, left_out: Vec::new() })
    }

    /// Puts the inputs in the order of their names, so that the sheet's order cannot matter.
    pub fn sort_by_name(&mut self) {
        self.inputs.sort_by_cached_key(|input| (folded(input.name()), input.name().to_owned()));
    }

    /// The inputs, in the order of the matrix's columns.
    pub fn all(&self) -> &[Input] {
        &self.inputs
    }

    /// The number of the matrix's columns.
    pub fn width(&self) -> usize {
        self.inputs.iter().map(Input::width).sum()
    }

    /// The given rows, with one column for each number and one of 0 and 1 for each level.
    pub fn matrix(&self, rows: &[usize]) -> Mat<f64> {
        let mut x = Mat::zeros(rows.len(), self.width());
        let (mut rest, mut parts) = (x.as_mut(), Vec::new());
        for input in &self.inputs {
            let own;
            (own, rest) = rest.split_at_col_mut(input.width());
            parts.push((input, own));
        }
        parts.into_par_iter().for_each(|(input, mut own)| {
            for (i, &row) in rows.iter().enumerate() {
                match input.values()[row] {
                    value if !input.is_categorical() => own[(i, 0)] = value,
                    level if level.is_nan() => {}
                    level => own[(i, level as usize)] = 1.0,
                }
            }
        });
        x
    }

    /// Which columns are used, which are categorical, and which were left out and why.
    pub fn summary(&self) -> Vec<String> {
        let mut inputs = Vec::from_iter(&self.inputs);
        inputs.sort_by_key(|input| input.column);
        let line = |label: &str, categorical: bool| {
            let chosen =
                Vec::from_iter(inputs.iter().filter(|input| input.is_categorical() == categorical));
            (!chosen.is_empty()).then(|| {
                format!("{label} inputs: {}.", listed(chosen.iter().map(|input| input.describe())))
            })
        };
        [line("Numeric", false), line("Categorical", true), self.left_out_note()]
            .into_iter()
            .flatten()
            .collect()
    }

    /// What was done about gaps, spellings and unknown levels.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter_map(|input| input.note.as_deref())
    }

    /// Which columns were left out and why, if any were.
    pub fn left_out_note(&self) -> Option<String> {
        let columns =
            self.left_out.iter().map(|(name, reason)| format!("{} ({reason})", quoted(name)));
        (!self.left_out.is_empty()).then(|| format!("Left out: {}.", listed(columns)))
    }
}

/// The input, or why the column is not one. A column that the user `named` is not second-guessed.
fn read_column(
    reader: &Reader<'_>,
    column: usize,
    progress: &[Progress],
    categorical: bool,
    named: bool,
) -> Result<Result<Input, &'static str>, Error> {
    let (sheet, cells) = (reader.sheet, &reader.sheet.columns[column]);
    if cells.values().all(|value| value.is_gap()) {
        return Ok(Err("empty"));
    }
    if !named
        && let Some(reason) =
            guesses::by_name(sheet, cells).or_else(|| guesses::by_cells(cells, progress))
    {
        return Ok(Err(reason));
    }
    let input = match if categorical { Kind::Text } else { reader.kind(column) } {
        Kind::Text if !named && let Some(reason) = guesses::of_text(cells) => {
            return Ok(Err(reason));
        }
        Kind::Text => Input::categorical(reader, column)?,
        kind => Input::numeric(reader, column, kind)?,
    };
    let is_constant = input.values().iter().all(|&value| value == input.values()[0]);
    Ok(if is_constant && !named { Err("constant") } else { Ok(input) })
}
