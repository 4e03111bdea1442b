//! The ways to begin: a file in the folder, a dropped file, an example, or a form for ranges.
//!
//! **Invariant:** a new project gets a name that no file has, so nothing is written over. Guarded by
//! `test_a_dropped_file_overwrites_nothing`.

use super::choices::Choices;
use super::problem::Problem;
use super::project::Project;
use crate::Example;
use crate::table::{Column, Format, Layout, Listing, Sheet, Value, quoted, write_atomically};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

const TABLES: [&str; 8] = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods", "parquet"];
const SETTINGS: &str = "fewlabel.toml";
const RANGES: &str = "ranges.csv";
const RANGE_COLUMNS: [&str; 8] =
    ["name", "min", "max", "step", "levels", "sums_to", "group", "scale"];
const MOST_LISTED: usize = 30;

/// One input's cells, by column.
pub(super) type RangeRow = BTreeMap<String, String>;

/// What a project is opened with.
pub(super) struct Beginning {
    pub(super) stem: PathBuf,
    pub(super) table: Option<PathBuf>,
    pub(super) choices: Choices,
}

impl Beginning {
    pub(super) fn of_table(table: PathBuf) -> Self {
        Self { stem: table.with_extension(""), table: Some(table), choices: Choices::default() }
    }
}

fn is_table(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| TABLES.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The folder's tables and its projects that have only ranges, the latest first.
pub(super) fn files_in(folder: &Path) -> Vec<String> {
    let mut entries = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten());
    entries.sort_by_cached_key(|entry| {
        std::cmp::Reverse(entry.metadata().and_then(|file| file.modified()).ok())
    });
    let shown = |entry: &std::fs::DirEntry| {
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.starts_with(['.', '~']) && !name.ends_with(".labels.csv"))?;
        match name.strip_suffix(RANGES).and_then(|stem| stem.strip_suffix('.')) {
            Some(stem) => Some(stem.to_owned()),
            None => is_table(&entry.path()).then_some(name),
        }
    };
    entries.iter().filter_map(shown).take(MOST_LISTED).collect()
}

pub(super) fn existing(folder: &Path, name: &str) -> Result<Beginning, Problem> {
    let path = folder.join(name);
    if !files_in(folder).iter().any(|own| own == name) {
        return Err(Problem::new(format!(
            "{} is no longer in the folder. Choose another file.",
            quoted(name)
        )));
    }
    Ok(if path.is_file() {
        Beginning::of_table(path)
    } else {
        Beginning { stem: path, table: None, choices: Choices::default() }
    })
}

fn checked(name: &str) -> Result<&str, Problem> {
    let is_allowed = |c: char| !c.is_control() && !"/\\:*?\"<>|".contains(c);
    let name = name.trim();
    let is_fit = !name.is_empty()
        && name.len() <= 150
        && !name.starts_with('.')
        && name.chars().all(is_allowed);
    is_fit.then_some(name).ok_or_else(|| {
        Problem::new("Give it a short name, without / \\ : * ? \" < > | or a dot at the start.")
    })
}

/// `name`, or `name-2` and so on, so that it has no file of a project nor one with this `extension`.
fn free_stem(folder: &Path, name: &str, extension: &str) -> PathBuf {
    let stem = |number: u32| {
        folder.join(if number == 1 { name.into() } else { format!("{name}-{number}") })
    };
    let is_free = |stem: &PathBuf| {
        [extension, SETTINGS, "labels.csv", RANGES]
            .iter()
            .all(|end| stem.with_added_extension(end).symlink_metadata().is_err())
    };
    (1..).map(stem).find(is_free).unwrap_or_default()
}

pub(super) fn copied(folder: &Path, name: &str, bytes: &[u8]) -> Result<Beginning, Problem> {
    let no_table = || {
        Problem::new(
            "That is no table that fewlabel reads. Save it as Excel, ODS, CSV or Parquet, and drop it again.",
        )
    };
    let (stem, extension) = checked(name)?
        .rsplit_once('.')
        .filter(|_| is_table(Path::new(name)))
        .ok_or_else(no_table)?;
    let path = free_stem(folder, stem, extension).with_added_extension(extension);
    let unwritable = |reason| {
        Problem::new(format!("The file could not be copied to {}: {reason}.", folder.display()))
    };
    let mut file = std::fs::File::create_new(&path).map_err(unwritable)?;
    // Half a table would be read as a whole one.
    file.write_all(bytes)
        .and_then(|()| file.sync_all())
        .inspect_err(|_| _ = std::fs::remove_file(&path))
        .map_err(unwritable)?;
    Ok(Beginning::of_table(path))
}

pub(super) fn example(folder: &Path, name: &str) -> Result<Beginning, Problem> {
    let example = Example::new(name, false)?;
    let mut bytes = Vec::new();
    example.listing().write(Format::Csv, &mut bytes).map_err(Problem::new)?;
    let mut beginning = copied(folder, &format!("{name}.csv"), &bytes)?;
    beginning.choices.set("target", [example.target().into()]);
    beginning.choices.set("id", ["id".into()]);
    beginning.choices.set(
        "classes",
        (name == "digits").then(|| format!("{}=0,1,2,3,4,5,6,7,8,9", example.target())),
    );
    Ok(beginning)
}

/// With no `rows`, the ranges are those of the command line, and a project of this name is taken up again.
pub(super) fn of_ranges(
    folder: &Path,
    name: &str,
    rows: Option<&[RangeRow]>,
) -> Result<Beginning, Problem> {
    let mut choices = Choices::default();
    let Some(rows) = rows else {
        return Ok(Beginning { stem: folder.join(checked(name)?), table: None, choices });
    };
    let stem = free_stem(folder, checked(name)?, RANGES);
    let path = stem.with_added_extension(RANGES);
    write_ranges(&path, rows)?;
    choices.set("ranges", [path.display().to_string()]);
    Ok(Beginning { stem, table: None, choices })
}

/// The file that the form wrote. The page edits no other.
pub(super) fn own_ranges_path(project: &Project) -> Option<PathBuf> {
    Some(project.folder.join(&project.name).with_added_extension(RANGES))
        .filter(|path| project.table.is_none() && path.exists())
}

pub(super) fn own_ranges(project: &Project) -> Option<Vec<RangeRow>> {
    let sheet = Sheet::read(&own_ranges_path(project)?, &Layout::default(), &["name"]).ok()?;
    let row = |row: usize| {
        sheet
            .columns()
            .iter()
            .map(|column| (column.name().into(), column.get(row).to_string()))
            .collect()
    };
    Some((0..sheet.rows()).map(row).collect())
}

pub(super) fn write_ranges(path: &Path, rows: &[RangeRow]) -> Result<(), Problem> {
    let column = |name: &str| {
        Column::new(
            name,
            rows.iter().map(|row| Value::Text(row.get(name).map_or("", |cell| cell.trim()))),
        )
    };
    Ok(write_atomically(path, |out| {
        Listing::new(RANGE_COLUMNS.map(column).into()).write(Format::Csv, out)
    })?)
}
