//! How far each row has got.

/// How far a row has got, which shows the columns that are filled in only after measuring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Nothing has been done.
    Open,
    /// Pending, or given up.
    Begun,
    /// It has a result.
    Measured,
}
