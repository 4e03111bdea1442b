//! Sizes past which input is refused. `docs/tables.md` lists them.

pub(crate) const FILE_BYTES: u64 = 2_000_000_000;
pub(crate) const UNPACKED_BYTES: u64 = 1_000_000_000;
pub(crate) const ROWS: usize = 10_000_000;
pub(crate) const CELLS: usize = 250_000_000;
/// Excel's own limits.
pub(crate) const COLUMNS: usize = 16_384;
pub(crate) const CELL_CHARACTERS: usize = 32_767;
/// Of one categorical input, or of a target of classes.
pub(crate) const LEVELS: usize = 1_000;
