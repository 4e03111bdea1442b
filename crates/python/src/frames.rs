//! A frame's columns as a sheet, and a listing as columns.

use crate::calls::{KeywordArguments, bad_value};
use fewlabel::table::{Column, Listing, Value};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub(crate) enum Cells<'py> {
    Double(PyReadonlyArray1<'py, f64>),
    Single(PyReadonlyArray1<'py, f32>),
    Mixed(Vec<Cell>),
}

#[derive(FromPyObject, IntoPyObject)]
pub(crate) enum Cell {
    Text(String),
    Number(f64),
}

/// Each column's name and cells.
pub(crate) type Frame<'py> = Vec<(String, Cells<'py>)>;

pub(crate) fn columns(frame: Frame<'_>) -> PyResult<Vec<Column>> {
    let length = |cell: &Cell| if let Cell::Text(text) = cell { text.len() } else { 0 };
    for (name, cells) in &frame {
        if matches!(cells, Cells::Mixed(cells) if cells.iter().map(length).sum::<usize>() > u32::MAX as usize)
        {
            return Err(bad_value(format!(
                "column \"{name}\" holds over 4 GB of text; leave it out"
            )));
        }
    }
    let column = |(name, cells)| match cells {
        Cells::Double(array) => Column::of_numbers(name, array.as_array().iter().copied()),
        Cells::Single(array) => {
            Column::new(name, array.as_array().iter().map(|&value| Value::from_f32(value)))
        }
        Cells::Mixed(cells) => Column::new(
            name,
            cells.iter().map(|cell| match cell {
                Cell::Text(text) => Value::Text(text),
                Cell::Number(number) => Value::Number(*number),
            }),
        ),
    };
    Ok(frame.into_iter().map(column).collect())
}

/// A result, apart from the cells that the caller already has.
#[derive(IntoPyObject)]
pub(crate) struct Answer {
    /// Each column's name, and its cells if it is one of ours.
    columns: Vec<(String, Option<Own>)>,
    notes: Vec<String>,
    page: Option<String>,
    /// Of a status.
    pub(crate) json: Option<String>,
}

enum Own {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

impl<'py> IntoPyObject<'py> for Own {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Numbers(numbers) => PyArray1::from_vec(py, numbers).into_bound_py_any(py),
            Self::Texts(texts) => texts.into_bound_py_any(py),
        }
    }
}

impl Own {
    fn new(column: &Column) -> Self {
        let number = |value| match value {
            Value::Number(number) => Some(number),
            Value::Text(text) => text.is_empty().then_some(f64::NAN),
        };
        let texts = || Self::Texts(column.values().map(|value| value.to_string()).collect());
        column.values().map(number).collect::<Option<_>>().map_or_else(texts, Self::Numbers)
    }
}

impl Answer {
    pub(crate) fn new(listing: &Listing<'_>, page: Option<String>) -> Self {
        // The caller has no invented rows to take their cells from.
        let copy = |position: usize| {
            Own::new(&Column::new(
                "",
                (0..listing.rows()).filter_map(|row| listing.typed(row).nth(position)),
            ))
        };
        let own = listing.own_columns().enumerate().map(|(position, column)| {
            column.map(Own::new).or_else(|| listing.is_detached().then(|| copy(position)))
        });
        Self {
            columns: listing.names().map(String::from).zip(own).collect(),
            notes: listing.remarks().iter().map(|note| note.worded(&KeywordArguments)).collect(),
            page,
            json: None,
        }
    }
}
