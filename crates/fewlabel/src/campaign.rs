//! A table, read: its inputs, and the state of each target's cells.

use crate::labels::Labels;
use crate::order::Order;
use crate::table::{Column, Input, Inputs, Listing, Progress, Sheet, Target};
use crate::wording::counted;
use crate::{Cell, Error, Options};
use fewlabel_alr_strategies::Seed;

/// A table of candidates, some of which have been measured.
///
/// It stores nothing else, so there is no state that could disagree with the user's sheet.
#[derive(Clone, Debug)]
pub struct Campaign {
    pub(crate) sheet: Sheet,
    pub(crate) inputs: Inputs,
    pub(crate) targets: Vec<TargetColumn>,
    pub(crate) order: Order,
    pub(crate) options: Options,
}

#[derive(Clone, Debug)]
pub(crate) struct TargetColumn {
    /// As the table spells it.
    pub(crate) name: String,
    pub(crate) position: Option<usize>,
    pub(crate) in_table: Target,
    /// The table's cells, with those of the labels file merged in.
    pub(crate) cells: Vec<Cell>,
    pub(crate) unit: String,
}

impl Campaign {
    /// Reads `sheet`, and any results that are kept apart from it in `labels`.
    pub fn new(sheet: Sheet, labels: Option<&Sheet>, options: &Options) -> Result<Self, Error> {
        let labels = labels.map(|labels| Labels::match_up(labels, &sheet, options)).transpose()?;
        let mut targets: Vec<TargetColumn> = Vec::new();
        for name in &options.targets {
            let target = TargetColumn::read(&sheet, labels.as_ref(), name, options)?;
            if targets.iter().any(|other| other.name == target.name) {
                return Err(Error::at(
                    "--target",
                    format!("\"{name}\" is given twice; give it once"),
                ));
            }
            targets.push(target);
        }
        if targets.is_empty() {
            return Err(Error::at("--target", "name the column that you measure"));
        }
        targets.iter_mut().try_for_each(|target| target.merge(&sheet, labels.as_ref(), options))?;
        let progress = |row: usize| match targets.iter().map(|target| target.cells[row]) {
            cells if cells.clone().any(|cell| cell.value().is_some()) => Progress::Measured,
            cells if cells.clone().all(|cell| cell == Cell::Open) => Progress::Open,
            _ => Progress::Begun,
        };
        let progress = Vec::from_iter((0..sheet.rows()).map(progress));
        let mut inputs = Inputs::read(
            &sheet,
            &options.keys()[..targets.len()],
            &progress,
            &options.roles,
            &options.spelling,
        )?;
        inputs.sort_by_name();
        let order =
            Order::new(&sheet, &inputs, options.roles.id.as_deref(), Seed::new(options.seed));
        Ok(Self { sheet, inputs, targets, order, options: options.clone() })
    }

    /// How the table was read, in a few sentences.
    pub fn reading(&self) -> Vec<String> {
        let target = |target: &TargetColumn| {
            let [measured, pending, skipped, open] = target.counts();
            format!(
                "Target {}: {measured} measured, {pending} pending, {skipped} skipped, {open} open.",
                target.name
            )
        };
        describe(&self.sheet, &self.inputs)
            .into_iter()
            .chain(self.targets.iter().map(target))
            .collect()
    }

    /// The names of the input columns.
    pub fn input_names(&self) -> Vec<&str> {
        self.inputs.all().iter().map(|input| input.name()).collect()
    }

    /// Warns of inputs that have one value in all measured rows, and others in `predicted`.
    pub(crate) fn untried_note(&self, target: &TargetColumn, predicted: &Inputs) -> Option<String> {
        let measured = Vec::from_iter(
            (0..self.sheet.rows()).filter(|&row| target.cells[row].value().is_some()),
        );
        let is_untried = |(own, other): &(&Input, &Input)| {
            let only = own.values()[measured[0]];
            measured.iter().all(|&row| own.values()[row] == only)
                && other.values().iter().any(|&value| value != only)
        };
        let pairs = self.inputs.all().iter().zip(predicted.all()).filter(|_| measured.len() > 2);
        let names = Vec::from_iter(
            pairs.filter(is_untried).map(|(input, _)| format!("\"{}\"", input.name())),
        );
        let others =
            if names.len() > 5 { format!(" and {} more", names.len() - 5) } else { String::new() };
        (!names.is_empty()).then(|| {
            format!(
                "All results for \"{}\" have one value of {}{others}, so errors at other values may be much larger than stated.",
                target.name,
                names[..names.len().min(5)].join(", ")
            )
        })
    }

    pub(crate) fn seed(&self) -> Seed {
        Seed::new(self.options.seed)
    }

    /// A row's cell for each target.
    pub(crate) fn cells(&self, row: usize) -> Vec<Cell> {
        self.targets.iter().map(|target| target.cells[row]).collect()
    }

    /// Rows of the table between columns of our own.
    pub(crate) fn listing(
        &self,
        rows: Vec<usize>,
        before: Vec<Column>,
        after: Vec<Column>,
    ) -> Listing<'_> {
        let targets =
            self.targets.iter().filter_map(|target| Some((target.position?, &target.in_table)));
        Listing::around(&self.sheet, rows, before, after)
            .with_numbers(&self.inputs, targets)
            .with_notes(self.inputs.notes())
    }
}

impl TargetColumn {
    fn read(
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        name: &str,
        options: &Options,
    ) -> Result<Self, Error> {
        let may_be_missing =
            options.new_target || labels.is_some_and(|labels| labels.column(name).is_some());
        let position =
            match sheet.find(name, "If nothing has been measured yet, pass --new-target.") {
                Err(_) if may_be_missing => None,
                found => Some(found?),
            };
        let in_table = position.map_or(Ok(Target::open(sheet.rows())), |_| {
            Target::read(sheet, name, &options.spelling)
        })?;
        let name = position.map_or(name.trim(), |position| sheet.columns()[position].name()).into();
        Ok(Self { name, position, in_table, cells: Vec::new(), unit: String::new() })
    }

    /// Sets the cells to those of the table and of `labels` together.
    pub(crate) fn merge(
        &mut self,
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        options: &Options,
    ) -> Result<(), Error> {
        (self.cells, self.unit) = (self.in_table.cells().to_vec(), self.in_table.unit().into());
        labels.map_or(Ok(()), |labels| labels.merge_into(self, sheet, &options.spelling))
    }

    /// How many cells are measured, pending, skipped and open.
    pub(crate) fn counts(&self) -> [usize; 4] {
        let mut counts = [0; 4];
        self.cells.iter().for_each(|&cell| counts[precedence(cell)] += 1);
        let [open, pending, skipped, measured] = counts;
        [measured, pending, skipped, open]
    }
}

/// Of two states of one cell, the later one in a measurement's life holds.
pub(crate) fn precedence(cell: Cell) -> usize {
    match cell {
        Cell::Open => 0,
        Cell::Pending => 1,
        Cell::Measured(_) => 3,
        _ => 2,
    }
}

pub(crate) fn describe(sheet: &Sheet, inputs: &Inputs) -> Vec<String> {
    let size = format!(
        "Read {}: {} under the header in row {}.",
        sheet.name(),
        counted(sheet.rows(), "row"),
        sheet.header_row()
    );
    [size].into_iter().chain(inputs.summary()).collect()
}

/// The column `row`: the numbers that a spreadsheet shows beside `rows`.
pub(crate) fn row_numbers(sheet: &Sheet, rows: &[usize]) -> Column {
    Column::of_numbers("row", rows.iter().map(|&row| sheet.row_number(row) as f64))
}
