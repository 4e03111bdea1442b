//! The labels file on disk.
//!
//! **Invariant:** the file is always whole, and holds every answer that was accepted. It is only
//! ever replaced by a complete new file, by one process at a time, from a fresh reading, so edits
//! by hand are kept too. Guarded by `a_kill_at_any_moment_loses_no_accepted_answer`.

use crate::labels::{EnteredAs, Labels};
use crate::matching::Keys;
use crate::stage::Candidate;
use crate::table::{
    self, Column, Decimal, Layout, Listing, NoteKind, Place, Sheet, Value, remove_leftovers,
    write_atomically,
};
use crate::{Campaign, Error, Options, Outcome, Reading};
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
    /// Under ranges, the table without the rows that this file adds to it.
    table: Option<Sheet>,
}

impl LabelsFile {
    pub(super) fn lock(path: &Path, table: Option<Sheet>) -> Result<Self, Error> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = format!(".{}.lock", real.file_name().unwrap_or_default().display());
        let refuse = |problem: String| {
            table::Error::at(Place::file(path.display()), NoteKind::Unwritable, problem)
        };
        let failed = |reason| refuse(format!("cannot be locked for writing: {reason}"));
        // Windows locks no handle that is open only to append.
        let lock = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(real.with_file_name(name))
            .map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse("another `fewlabel label` is writing to it".into())
                .advise("quit that one")
                .advise("use another file"),
            TryLockError::Error(reason) => failed(reason),
        })?;
        remove_leftovers(path);
        Ok(Self { path: path.into(), _lock: lock, table })
    }

    /// The file as it is now. One that is missing or empty has only the ID's header.
    pub(super) fn read(&self, options: &Options) -> Result<Sheet, Error> {
        if self.path.metadata().map_or_else(
            |error| error.kind() == std::io::ErrorKind::NotFound,
            |file| file.len() == 0,
        ) {
            return Ok(Sheet::new(
                self.path.display().to_string(),
                Vec::from_iter(
                    options
                        .roles
                        .id
                        .iter()
                        .filter(|_| self.table.is_none())
                        .map(|id| Column::new(id, [])),
                ),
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
    /// After an error, the file and the campaign hold the same as before.
    pub(super) fn change(
        &self,
        campaign: &mut Campaign,
        row: usize,
        target: usize,
        old: &Outcome,
        new: &Outcome,
    ) -> Result<(), Error> {
        let before = self.read(&campaign.options)?;
        let mut grid = Grid::new(&before);
        let ranged = self.table.as_ref().map(|_| input_names(campaign));
        let labels =
            Labels::match_up(&before, &campaign.sheet, ranged.as_deref(), &campaign.options)?;
        grid.change(campaign, &labels, row, target, old, new)?;
        self.save(campaign, &before, &grid)
    }

    /// Writes down an invented row, with no result yet.
    pub(super) fn add(&self, campaign: &mut Campaign, invented: Candidate) -> Result<(), Error> {
        let before = self.read(&campaign.options)?;
        let mut grid = Grid::new(&before);
        let names = Vec::from_iter(
            input_names(campaign).into_iter().chain(campaign.inputs.id_name().map(String::from)),
        );
        grid.push(&campaign.sheet_of(&[invented]), 0, &names);
        campaign.targets.iter().for_each(|target| _ = grid.column(&target.name));
        self.save(campaign, &before, &grid)
    }

    fn update(&self, campaign: &mut Campaign, labels: &Sheet) -> Result<(), Error> {
        match &self.table {
            Some(table) => Campaign::new(table.clone(), Some(labels), &campaign.options)
                .map(|fresh| *campaign = fresh),
            None => campaign.set_labels(labels),
        }
    }

    fn save(&self, campaign: &mut Campaign, before: &Sheet, grid: &Grid) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let dialect = before.dialect().unwrap_or_default();
        grid.listing()
            .write_csv(dialect, &mut bytes)
            .map_err(|reason| table::Error::new(before.name(), reason))?;
        // Read back first, so that a file which could not be read again never reaches the disk.
        self.update(
            campaign,
            &Sheet::parse(
                before.name(),
                bytes.clone(),
                &Layout::default(),
                &campaign.options.keys(),
            )?,
        )?;
        write_atomically(&self.path, |out| out.write_all(&bytes)).or_else(|error| {
            self.update(campaign, before)?;
            Err(error.into())
        })
    }
}

/// The file's cells, as they were typed.
struct Grid {
    names: Vec<String>,
    entries: Vec<Vec<String>>,
}

impl Grid {
    fn new(sheet: &Sheet) -> Self {
        let cells = |entry: usize| {
            sheet.columns().iter().map(|column| column.get(entry).to_string()).collect()
        };
        Self {
            names: sheet.columns().iter().map(|column| column.name().into()).collect(),
            entries: (0..sheet.rows()).map(cells).collect(),
        }
    }

    /// The column `name`, which is added if it is missing.
    fn column(&mut self, name: &str) -> usize {
        let exact = self.names.iter().position(|own| own == name);
        exact
            .or_else(|| self.names.iter().position(|own| table::folded(own) == table::folded(name)))
            .unwrap_or_else(|| {
                self.names.push(name.into());
                self.entries.iter_mut().for_each(|cells| cells.push(String::new()));
                self.names.len() - 1
            })
    }

    /// Adds an entry that has the cells `names` of a row of `table`.
    fn push(&mut self, table: &Sheet, row: usize, names: &[String]) {
        self.entries.push(vec![String::new(); self.names.len()]);
        for name in names {
            let column = self.column(name);
            let cell = table
                .position(name)
                .map_or(Value::EMPTY, |position| table.columns()[position].get(row));
            self.entries
                .last_mut()
                .into_iter()
                .for_each(|cells| cells[column] = cell.trimmed().into());
        }
    }

    fn change(
        &mut self,
        campaign: &Campaign,
        labels: &Labels<'_>,
        row: usize,
        target: usize,
        old: &Outcome,
        new: &Outcome,
    ) -> Result<(), Error> {
        let sheet = labels.sheet;
        let keys =
            if let Keys::Id(id) = &labels.keys { vec![id.clone()] } else { input_names(campaign) };
        keys.iter().for_each(|name| _ = self.column(name));
        let columns =
            Vec::from_iter(campaign.targets.iter().map(|target| self.column(&target.name)));
        let stored = labels.target(&campaign.targets[target].name, &campaign.options.spelling)?;
        let outcome = |entry: usize| {
            stored.as_ref().map_or(&Outcome::Open, |stored| stored.results().get(entry))
        };
        let entries = || (0..sheet.rows()).filter(|&entry| labels.rows[entry] == row);
        let latest = entries().rfind(|&entry| *outcome(entry) != Outcome::Open);
        if latest.map_or(&Outcome::Open, outcome) != old {
            let problem = "this cell was changed in the file meanwhile";
            return Err(table::Error::at(Place::file(sheet.name()), NoteKind::Conflict, problem)
                .advise("look at it there")
                .into());
        }

        let entry = latest
            .or(entries().find(|&entry| labels.entered_as[entry] == EnteredAs::Unsaid))
            .unwrap_or_else(|| {
                self.push(&campaign.sheet, row, &keys);
                self.entries.len() - 1
            });

        let delimiter = sheet.dialect().unwrap_or_default().delimiter();
        let has_marks =
            self.entries.iter().any(|cells| cells[columns[target]].contains(['.', ',']));
        let decimal = match &stored {
            Some(stored) if has_marks => stored.decimal(),
            _ if delimiter == ';' => campaign.options.spelling.decimal.or(Some(Decimal::Comma)),
            _ => None,
        };
        let style = Style {
            unit: stored.as_ref().map_or("", |stored| stored.unit()),
            has_comma: decimal == Some(Decimal::Comma),
            is_comma_separated: delimiter == ',',
        };
        self.entries[entry][columns[target]] = style.spell(new);
        // Under ranges, an entry with no result is all the record that there is of its row.
        if campaign.ranges.is_none()
            && self.entries[entry].iter().filter(|cell| !cell.is_empty()).count() <= keys.len()
            && columns.iter().all(|&column| self.entries[entry][column].is_empty())
        {
            self.entries.remove(entry);
        }
        Ok(())
    }

    fn listing(&self) -> Listing<'static> {
        let column = |(column, name): (usize, &String)| {
            Column::new(name, self.entries.iter().map(|cells| Value::Text(&cells[column])))
        };
        Listing::new(self.names.iter().enumerate().map(column).collect())
    }
}

/// How a file writes one target's numbers.
struct Style<'a> {
    unit: &'a str,
    has_comma: bool,
    is_comma_separated: bool,
}

impl Style<'_> {
    fn spell(&self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Measured(readings) => {
                Vec::from_iter(readings.iter().map(|&reading| self.spell_reading(reading)))
                    .join("; ")
            }
            Outcome::Open => String::new(),
            Outcome::Pending => "pending".into(),
            Outcome::Failed => "failed".into(),
            _ => "skip".into(),
        }
    }

    fn spell_reading(&self, reading: Reading) -> String {
        let mut number = Value::Number(reading.number()).to_string();
        // Three decimals could be taken for a group of thousands.
        if (self.has_comma || !self.is_comma_separated)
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

/// In the order of the table.
fn input_names(campaign: &Campaign) -> Vec<String> {
    let inputs = campaign.input_names();
    campaign
        .sheet
        .columns()
        .iter()
        .map(Column::name)
        .filter(|name| inputs.contains(name))
        .map(String::from)
        .collect()
}

impl Campaign {
    pub(super) fn id(&self, row: usize) -> Option<String> {
        Some(
            self.sheet.columns()[self.sheet.position(self.options.roles.id.as_ref()?)?]
                .get(row)
                .trimmed()
                .into(),
        )
    }

    /// A row's ID, or else its number.
    pub(super) fn id_of(&self, row: usize) -> String {
        self.id(row).unwrap_or_else(|| format!("row {}", self.sheet.row_number(row)))
    }
}
