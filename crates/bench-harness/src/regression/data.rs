//! From a manifest's `[[data]]` entry to standardised numbers.

use crate::Error;
use crate::manifest::Source;
use faer::Mat;
use fewlabel_datasets::{Store, Table, sha256};
use fewlabel_linalg::{Pca, Standardiser};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::num::NonZeroU16;
use std::path::PathBuf;
use toml::Spanned;

const MIN_ROWS: usize = 5;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DataKeys {
    pub(super) name: Spanned<String>,
    path: Option<PathBuf>,
    target: Option<String>,
    #[serde(default)]
    ignore: Vec<String>,
    #[serde(default)]
    categorical: Vec<String>,
    components: Option<NonZeroU16>,
    credit: Option<String>,
    #[serde(default)]
    pub(super) optional: bool,
}

impl DataKeys {
    pub(super) fn check(&self, source: &Source) -> Result<(), Error> {
        match (&self.path, &self.target) {
            (Some(_), None) => {
                Err(source.error(&self.name, "a table with a `path` needs a `target` column too"))
            }
            (None, _) if Table::named(self.name.get_ref()).is_none() => {
                let names = Table::all().iter().map(Table::name).collect::<Vec<_>>().join(", ");
                Err(source.error(
                    &self.name,
                    format!("give this table's `path` and `target`, or choose from {names}"),
                ))
            }
            _ => Ok(()),
        }
    }
}

/// What reports say about a data set.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Facts {
    /// Its name in the manifest.
    pub name: String,
    /// Its source.
    pub credit: String,
    /// The number of numeric input columns.
    pub numeric: usize,
    /// The number of categorical input columns.
    pub categorical: usize,
    /// The number of inputs after encoding.
    pub features: usize,
    /// Each row's place on the first two principal components.
    pub map: Vec<(f32, f32)>,
}

pub(super) struct Dataset {
    pub(super) facts: Facts,
    pub(super) inputs: Mat<f64>,
    pub(super) targets: Vec<f64>,
    /// Of the numbers, before standardising, and of the facts.
    pub(super) sha256: String,
}

pub(super) enum Loaded {
    Table(Box<Dataset>),
    /// Why it could not be had, and how to get it.
    Missing(String),
}

pub(super) fn load(keys: &DataKeys, source: &Source, store: &Store) -> Result<Loaded, Error> {
    let name = keys.name.get_ref();
    let registered = Table::named(name).filter(|_| keys.path.is_none());
    let path = source.resolve(&keys.path.clone().unwrap_or_default());
    let text = match registered.map(|table| table.csv(store)) {
        Some(Ok(text)) => text,
        Some(Err(error)) => return Ok(Loaded::Missing(error.to_string())),
        None if !path.exists() => {
            return Ok(Loaded::Missing(format!("supply it as {}", path.display())));
        }
        None => std::fs::read_to_string(&path).map_err(Error::io(&path))?,
    };
    let Encoded { inputs, targets, numeric, categorical } =
        encode(&text, keys).map_err(|reason| Error::data(name, reason))?;
    if targets.len() < MIN_ROWS || targets.iter().all(|&target| target == targets[0]) {
        return Err(Error::data(
            name,
            format!("a study needs at least {MIN_ROWS} rows, and targets that differ"),
        ));
    }
    let credit =
        keys.credit.clone().or(registered.map(|table| table.credit().into())).unwrap_or_default();
    let numbers = inputs.col_iter().flat_map(|column| column.iter()).chain(&targets);
    let mut bytes: Vec<u8> = numbers.flat_map(|value| value.to_le_bytes()).collect();
    bytes.extend(format!("{numeric} {categorical} {:?} {credit}", keys.components).bytes());

    let standardise =
        |x: Mat<f64>| Standardiser::fit(x.as_ref()).map(|scaler| scaler.apply(x.as_ref()));
    let project = |x: &Mat<f64>, components| {
        Pca::fit(x.as_ref(), components).map(|pca| pca.project(x.as_ref()))
    };
    let mut inputs = standardise(inputs)?;
    if let Some(components) = keys.components {
        inputs = standardise(project(&inputs, components.get().into())?)?;
    }
    let place =
        |row: faer::RowRef<'_, f64>| (row[0] as f32, row.iter().nth(1).map_or(0.0, |&y| y as f32));
    let map = project(&inputs, 2)?.row_iter().map(place).collect();
    let facts =
        Facts { name: name.clone(), credit, numeric, categorical, features: inputs.ncols(), map };
    Ok(Loaded::Table(Box::new(Dataset { facts, inputs, targets, sha256: sha256(&bytes) })))
}

struct Encoded {
    inputs: Mat<f64>,
    targets: Vec<f64>,
    numeric: usize,
    categorical: usize,
}

/// One-hot encodes the text columns, keeping every level.
fn encode(text: &str, keys: &DataKeys) -> Result<Encoded, String> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
    let header: Vec<String> =
        reader.headers().map_err(|error| error.to_string())?.iter().map(String::from).collect();
    let rows: Vec<csv::StringRecord> =
        reader.records().collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    let target = keys.target.as_ref().or(header.last()).ok_or("the file is empty")?;
    if let Some(name) = keys
        .ignore
        .iter()
        .chain(&keys.categorical)
        .chain([target])
        .find(|name| !header.contains(name))
    {
        return Err(format!("there is no column {name:?}; the columns are {}", header.join(", ")));
    }
    let (mut columns, mut targets, mut numeric, mut categorical) =
        (Vec::<Vec<f64>>::new(), Vec::new(), 0, 0);
    for (j, name) in header.iter().enumerate().filter(|(_, name)| !keys.ignore.contains(name)) {
        let numbers: Vec<Option<f64>> = rows
            .iter()
            .map(|row| row[j].parse().ok().filter(|value: &f64| value.is_finite()))
            .collect();
        if name != target
            && (keys.categorical.contains(name) || numbers.iter().all(Option::is_none))
        {
            let levels: BTreeSet<&str> = rows.iter().map(|row| &row[j]).collect();
            columns.extend(
                levels
                    .iter()
                    .map(|&level| rows.iter().map(|row| f64::from(&row[j] == level)).collect()),
            );
            categorical += 1;
        } else if let Some(i) = numbers.iter().position(Option::is_none) {
            return Err(format!(
                "row {}, column {name:?}: {:?} is not a number",
                i + 2,
                &rows[i][j]
            ));
        } else if name == target {
            targets = numbers.into_iter().flatten().collect();
        } else {
            columns.push(numbers.into_iter().flatten().collect());
            numeric += 1;
        }
    }
    Ok(Encoded {
        inputs: Mat::from_fn(rows.len(), columns.len(), |i, j| columns[j][i]),
        targets,
        numeric,
        categorical,
    })
}
