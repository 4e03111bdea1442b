//! The table of ranges: a row for each input.

use crate::Options;
use crate::table::{
    Declared, Error, Layout, NoteKind, Place, Sheet, Target, Value, folded, nearest, parse_number,
    quoted,
};

pub(crate) const TEMPLATE: &str = "\
name,min,max,step,levels,sums_to,scale
resin,20,70,0.5,,100,
filler,0,40,0.5,,100,
solvent,10,35,0.5,,100,
rate,0.01,10,,,,log
oven,,,,120;140;160,,
additive,,,,None;Wax,,
";
const COLUMNS: [&str; 8] = ["name", "min", "max", "step", "levels", "sums_to", "group", "scale"];
const MOST_INPUTS: usize = 200;

pub(super) enum Values {
    Range { low: f64, high: f64, step: Option<f64> },
    Numbers(Vec<f64>),
    Words(Vec<String>),
}

pub(super) struct Entry {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) values: Values,
    pub(super) is_log: bool,
    /// The group and the total of its mixture.
    pub(super) mixture: Option<(String, f64)>,
}

pub(crate) struct RangesFile {
    pub(super) name: String,
    /// In the order of the file.
    pub(super) entries: Vec<Entry>,
}

/// "Sums to" is `sums_to`.
fn as_key(name: &str) -> String {
    folded(name).replace([' ', '-'], "_")
}

impl RangesFile {
    /// `None` if no ranges are given.
    pub(crate) fn read(options: &Options) -> Result<Option<Self>, Error> {
        let mut layout = Layout::default();
        layout.encoding = options.layout.encoding;
        match (&options.goals.ranges_sheet, &options.goals.ranges) {
            (Some(sheet), _) => Self::of(sheet, options).map(Some),
            (None, Some(path)) => {
                Self::of(&Sheet::read(path, &layout, &["name"])?, options).map(Some)
            }
            (None, None) => Ok(None),
        }
    }

    fn of(sheet: &Sheet, options: &Options) -> Result<Self, Error> {
        let names = sheet.find(
            "name",
            "A table of ranges has a row for each input, and `fewlabel example ranges` writes one.",
        )?;
        // A misspelt column would drop a step or a sum in silence.
        for column in
            sheet.columns().iter().filter(|column| !COLUMNS.contains(&&*as_key(column.name())))
        {
            if let Some(meant) =
                nearest(column.name(), COLUMNS).filter(|meant| sheet.position(meant).is_none())
            {
                let problem = format!(
                    "a table of ranges has no such column; did you mean {}?",
                    quoted(meant)
                );
                return Err(Error::at(
                    Place::file(sheet.name()).column(column.name()),
                    NoteKind::Unreadable,
                    problem,
                ));
            }
        }
        if sheet.rows() == 0 || sheet.rows() > MOST_INPUTS {
            return Err(Error::at(
                Place::file(sheet.name()),
                NoteKind::PastLimit,
                format!("it needs from 1 to {MOST_INPUTS} rows, one for each input"),
            ));
        }
        let numbers = |name: &str| {
            let mut columns = sheet.columns().iter();
            let Some(position) = columns.position(|column| as_key(column.name()) == name) else {
                return Ok(Target::open(sheet.rows()));
            };
            let column = &sheet.columns()[position];
            let is_word =
                |cell: Value<'_>| !cell.is_gap() && parse_number(&cell.trimmed()).is_none();
            match column.values().position(is_word) {
                Some(row) => Err(sheet
                    .at_cell(row, position, NoteKind::Unreadable, "is not a number")
                    .advise("write one, or nothing")),
                None => Target::read(sheet, column.name(), &options.spelling),
            }
        };
        let numbers = Error::collect(["min", "max", "step", "sums_to"].map(numbers))?;
        let mut entries: Vec<Entry> = Vec::new();
        for row in 0..sheet.rows() {
            let entry = Entry::read(
                sheet,
                row,
                [0, 1, 2, 3].map(|column| numbers[column].cells()[row].value()),
            )?;
            if entry.name.is_empty()
                || entries.iter().any(|other| folded(&other.name) == folded(&entry.name))
            {
                return Err(sheet
                    .at_cell(row, names, NoteKind::Conflict, "is no name of its own")
                    .advise("give each input one row, with its name"));
            }
            entries.push(entry);
        }
        Ok(Self { name: sheet.name().into(), entries })
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }

    /// Sorted by name, so that the order of the file cannot matter.
    pub(super) fn sorted(&self) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(&self.entries);
        entries.sort_by_cached_key(|entry| folded(&entry.name));
        entries
    }

    /// In the order of [`Self::sorted`].
    pub(crate) fn declared(&self) -> Vec<Declared> {
        let levels = |entry: &Entry| {
            if let Values::Words(words) = &entry.values { words.clone() } else { Vec::new() }
        };
        self.sorted()
            .into_iter()
            .map(|entry| Declared {
                name: entry.name.clone(),
                levels: levels(entry),
                is_log: entry.is_log,
            })
            .collect()
    }
}

impl Entry {
    fn read(
        sheet: &Sheet,
        row: usize,
        [low, high, step, total]: [Option<f64>; 4],
    ) -> Result<Self, Error> {
        let text = |name: &str| {
            sheet
                .position(name)
                .map_or(String::new(), |column| sheet.columns()[column].get(row).trimmed().into())
        };
        let name = text("name");
        let place = Place::file(sheet.name()).row(sheet.row_number(row));
        let refuse = |problem: &str, advice: &str| {
            Err(Error::at(
                place.clone(),
                NoteKind::Conflict,
                format!("{} {problem}", quoted(&name)),
            )
            .advise(advice))
        };
        let is_log = match folded(&text("scale")).as_str() {
            "" | "linear" | "lin" => false,
            "log" | "log10" | "logarithmic" => true,
            other => {
                return refuse(&format!("has the scale {}", quoted(other)), "write log or nothing");
            }
        };
        let levels = text("levels");
        let words =
            Vec::from_iter(levels.split(';').map(str::trim).filter(|word| !word.is_empty()));
        let values = match (low, high, &words[..]) {
            (Some(low), Some(high), []) if low > high => {
                return refuse(
                    &format!(
                        "has a reversed range: its min {} is above its max {}",
                        Value::Number(low),
                        Value::Number(high)
                    ),
                    "swap them",
                );
            }
            (Some(low), Some(high), [])
                if step.is_some_and(|step| {
                    step <= 0.0
                        || (high - low) / step > 1e9
                        || low < high && step > 1.000001 * (high - low)
                }) =>
            {
                return refuse(
                    "has a step that does not fit its range",
                    "give a step above 0 and within the range, or none",
                );
            }
            (Some(low), Some(high), []) if (high - low).is_finite() => {
                Values::Range { low, high, step }
            }
            (None, None, [only]) if only.contains([',', '|']) => {
                return refuse("has what looks like several levels in one", "put ; between them");
            }
            (None, None, [_, ..]) if step.is_none() => {
                let number = |word: &&str| {
                    parse_number(word)
                        .filter(|_| word.ends_with(|c: char| c.is_ascii_digit()))
                        .map(|number| word.replace(',', ".").parse().unwrap_or(number))
                };
                words.iter().map(number).collect::<Option<_>>().map_or_else(
                    || Values::Words(words.iter().map(|&word| word.into()).collect()),
                    Values::Numbers,
                )
            }
            _ => {
                return refuse(
                    "has neither just a range nor just levels",
                    "give it a min and a max, or else levels with ; between them",
                );
            }
        };
        let least = match &values {
            Values::Range { low, .. } => Some(*low),
            Values::Numbers(numbers) => numbers.iter().copied().reduce(f64::min),
            Values::Words(_) => None,
        };
        if is_log && least.is_none_or(|least| least <= 0.0) {
            return refuse(
                "has a log scale, which needs numbers above 0",
                "raise its min, or leave the scale out",
            );
        } else if total.is_some() && least.is_none_or(|least| least < 0.0) {
            return refuse(
                "is a part of a mixture, which needs amounts from 0 up",
                "change its values, or leave sums_to out",
            );
        }
        Ok(Self {
            mixture: total.map(|total| (folded(&text("group")), total)),
            name,
            place,
            values,
            is_log,
        })
    }
}
