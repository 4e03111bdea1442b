//! The labels file on disk.
//!
//! **Invariant:** the file is always whole, and holds every answer that was accepted. It is only
//! ever replaced by a complete new file, by one process at a time, from a fresh reading, so edits
//! by hand are kept too. Guarded by `a_kill_at_any_moment_loses_no_accepted_answer`.

use crate::labels::Labels;
use crate::table::{Column, Format, Layout, Listing, Sheet, Value, write_atomically};
use crate::{Campaign, Cell, Error, Options};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// Reads a labels file. `label` writes UTF-8 whatever the table's encoding, so that is tried first.
pub fn read_labels(path: &Path, options: &Options) -> Result<Sheet, Error> {
    let mut layout = Layout::default();
    let plain = Sheet::read(path, &layout, &options.keys());
    layout.encoding = options.layout.encoding;
    Ok(if layout.encoding.is_some() {
        plain.or_else(|_| Sheet::read(path, &layout, &options.keys()))?
    } else {
        plain?
    })
}

/// A labels file that this process alone may write, until it is dropped.
pub(super) struct LabelsFile {
    path: PathBuf,
    /// On a file beside it, since the labels file itself is replaced at each answer.
    _lock: File,
}

impl LabelsFile {
    pub(super) fn lock(path: &Path) -> Result<Self, Error> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = format!(".{}.lock", real.file_name().unwrap_or_default().display());
        let failed = |reason| {
            crate::table::Error::new(
                path.display(),
                format!("cannot be locked for writing: {reason}"),
            )
        };
        let lock = File::options()
            .append(true)
            .create(true)
            .open(real.with_file_name(name))
            .map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.into(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(crate::table::Error::new(
                path.display(),
                "another `fewlabel label` is writing to it; quit that one, or use another file",
            )
            .into()),
            Err(TryLockError::Error(reason)) => Err(failed(reason).into()),
        }
    }

    /// The file as it is now. One that is missing or empty has only the ID's header.
    pub(super) fn read(&self, options: &Options) -> Result<Sheet, Error> {
        if self.path.metadata().map_or_else(
            |error| error.kind() == std::io::ErrorKind::NotFound,
            |file| file.len() == 0,
        ) {
            return Ok(Sheet::new(
                self.path.display().to_string(),
                Vec::from_iter(options.roles.id.iter().map(|id| Column::new(id, []))),
            )?);
        }
        let sheet = read_labels(&self.path, options)?;
        if sheet.header_row() > 1 {
            return Err(crate::table::Error::new(
                sheet.name(),
                "the rows above its header would be lost when it is rewritten; move them elsewhere",
            )
            .into());
        }
        Ok(sheet)
    }

    /// Changes one cell from `old` to `new`, and brings `campaign` up to date with the whole file.
    pub(super) fn change(
        &self,
        campaign: &mut Campaign,
        row: usize,
        target: usize,
        old: Cell,
        new: Cell,
    ) -> Result<(), Error> {
        let sheet = self.read(&campaign.options)?;
        let mut grid =
            Grid::new(campaign, &Labels::match_up(&sheet, &campaign.sheet, &campaign.options)?)?;
        grid.change(campaign, row, target, old, new).ok_or_else(|| {
            crate::table::Error::new(
                sheet.name(),
                "this cell was changed in the file meanwhile; look at it there",
            )
        })?;
        let mut bytes = Vec::new();
        grid.listing()
            .write(Format::Csv, &mut bytes)
            .map_err(|reason| crate::table::Error::new(sheet.name(), reason))?;
        // Read back first, so that a file which could not be read again never reaches the disk.
        let sheet = Sheet::parse(
            sheet.name(),
            bytes.clone(),
            &Layout::default(),
            &campaign.options.keys(),
        )?;
        campaign.set_labels(&sheet)?;
        Ok(write_atomically(&self.path, |out| out.write_all(&bytes))?)
    }
}

/// The file's cells as text, with a column for every target.
struct Grid {
    names: Vec<String>,
    /// Each row's position in the table, and its cells.
    rows: Vec<(usize, Vec<String>)>,
    id: usize,
    targets: Vec<GridTarget>,
}

struct GridTarget {
    column: usize,
    unit: String,
    cells: Vec<Cell>,
}

impl Grid {
    fn new(campaign: &Campaign, labels: &Labels<'_>) -> Result<Self, Error> {
        let columns = labels.sheet.columns();
        let cells =
            |place: usize| columns.iter().map(|column| column.get(place).to_string()).collect();
        let mut grid = Self {
            names: columns.iter().map(|column| column.name().into()).collect(),
            rows: labels.rows.iter().enumerate().map(|(place, &row)| (row, cells(place))).collect(),
            id: campaign.id_column(labels.sheet),
            targets: Vec::new(),
        };
        for name in campaign.targets.iter().map(|target| &target.name) {
            let (column, read) = (
                labels.sheet.position(name).unwrap_or(grid.names.len()),
                labels.target(name, &campaign.options.spelling)?,
            );
            let (unit, cells) = read.map_or((String::new(), Vec::new()), |read| {
                (read.unit().into(), read.cells().to_vec())
            });
            if column == grid.names.len() {
                grid.names.push(name.clone());
                grid.rows.iter_mut().for_each(|(_, cells)| cells.push(String::new()));
            }
            // New answers have decimal points, so the old ones must too.
            for ((_, texts), &cell) in
                grid.rows.iter_mut().zip(&cells).filter(|(_, cell)| cell.value().is_some())
            {
                texts[column] = spelled(cell, &unit);
            }
            grid.targets.push(GridTarget { column, unit, cells });
        }
        Ok(grid)
    }

    /// `None` if the cell does not hold `old`.
    fn change(
        &mut self,
        campaign: &Campaign,
        row: usize,
        target: usize,
        old: Cell,
        new: Cell,
    ) -> Option<()> {
        let place = self.rows.iter().position(|known| known.0 == row).unwrap_or_else(|| {
            let mut cells = vec![String::new(); self.names.len()];
            cells[self.id] = campaign.id_of(row);
            self.rows.push((row, cells));
            self.rows.len() - 1
        });
        let GridTarget { column, unit, cells } = &self.targets[target];
        (cells.get(place).copied().unwrap_or(Cell::Open) == old).then_some(())?;
        self.rows[place].1[*column] = spelled(new, unit);
        if self.rows[place].1.iter().filter(|cell| !cell.is_empty()).count() == 1 {
            self.rows.remove(place);
        }
        Some(())
    }

    fn listing(&self) -> Listing<'static> {
        let column = |(column, name): (usize, &String)| {
            Column::new(name, self.rows.iter().map(|(_, cells)| Value::Text(&cells[column])))
        };
        Listing::new(self.names.iter().enumerate().map(column).collect())
    }
}

fn spelled(cell: Cell, unit: &str) -> String {
    match cell {
        Cell::Measured(number) => format!("{} {unit}", Value::Number(number)).trim_end().into(),
        Cell::Open => String::new(),
        Cell::Pending => "pending".into(),
        _ => "skip".into(),
    }
}

impl Campaign {
    /// The ID's position in a sheet that has been matched to this campaign.
    fn id_column(&self, sheet: &Sheet) -> usize {
        self.options.roles.id.as_ref().and_then(|id| sheet.position(id)).unwrap_or(0)
    }

    pub(super) fn id_of(&self, row: usize) -> String {
        self.sheet.columns()[self.id_column(&self.sheet)].get(row).trimmed().into()
    }
}
