//! What a file says about a column, beyond its cells.

use crate::Error;

#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// A workbook's format for its numbers or dates.
    pub(crate) number_format: Option<String>,
    /// Why its cells are not the true ones. That matters only if the column is used.
    pub(crate) fault: Option<Error>,
    /// Why it can be no input, such as that it holds pictures.
    pub(crate) unusable: Option<&'static str>,
    /// The numbers of the rows whose formulas give a number from empty cells.
    pub(crate) fed_by_blanks: Vec<usize>,
    /// If each cell is a list of numbers: for each position in the list, every row's number.
    pub(crate) elements: Vec<std::sync::Arc<Vec<f64>>>,
    /// Whether those lists were attached to the column, to stand for its cells.
    pub(crate) is_embedded: bool,
}
