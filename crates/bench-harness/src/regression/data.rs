//! From a manifest's `[[data]]` entry to standardised numbers.

use crate::Error;
use crate::source::Source;
use faer::Mat;
use fewlabel_alr_strategies::Cell;
use fewlabel_datasets::{Store, Table, sha256};
use fewlabel_engine::{Domain, Kind};
use fewlabel_linalg::{Pca, Standardiser};
use fewlabel_table::{
    Column, Inputs, KeywordTable, Keywords, Layout, Roles, Sheet, Spelling, Target,
};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;
use std::path::Path;
use toml::Spanned;

const MIN_ROWS: usize = 5;

/// A `[[data]]` entry: keys of its own, and the options for reading any table.
#[derive(Debug, clap::Args)]
pub(super) struct DataKeys {
    #[arg(long)]
    pub(super) name: String,
    #[arg(long)]
    path: Option<String>,
    #[arg(long)]
    target: Option<String>,
    #[arg(long)]
    components: Option<NonZeroU16>,
    #[arg(long)]
    credit: Option<String>,
    #[arg(long)]
    pub(super) optional: bool,
    #[command(flatten)]
    roles: Roles,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    spelling: Spelling,
}

impl DataKeys {
    pub(super) fn parse_all(
        entries: &Spanned<Vec<Spanned<KeywordTable>>>,
        source: &Source,
    ) -> Result<Vec<Self>, Error> {
        let mut all = Vec::new();
        let mut names = Vec::new();
        for entry in entries.get_ref() {
            let keywords = Keywords::from_toml(&source.path, &source.text, entry.get_ref())?;
            keywords.check_keys(Keywords::schema::<Self>().get_arguments())?;
            let (key, _) = entry
                .get_ref()
                .get_key_value("name")
                .ok_or_else(|| source.error(entry, "this table needs a `name`"))?;
            let keys: Self = keywords.parse()?;
            keys.check(source, key)?;
            names.push(Spanned::new(key.span(), keys.name.clone()));
            all.push(keys);
        }
        source.check_names(entries, &names)?;
        Ok(all)
    }

    fn check(&self, source: &Source, at: &Spanned<String>) -> Result<(), Error> {
        match (&self.path, &self.target) {
            (Some(_), None) => {
                Err(source.error(at, "a table with a `path` needs a `target` column too"))
            }
            (None, _) if Table::named(&self.name).is_none() => {
                let names = Table::all().iter().map(Table::name).collect::<Vec<_>>().join(", ");
                Err(source.error(
                    at,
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
    pub(super) domain: Domain,
    pub(super) targets: Vec<f64>,
    /// What was left out or filled in.
    pub(super) notes: Vec<String>,
    /// Of the numbers, before standardising, and of the facts.
    pub(super) sha256: String,
}

pub(super) enum Loaded {
    Table(Box<Dataset>),
    /// Why it could not be had, and how to get it.
    Missing(String),
}

pub(super) fn load(keys: &DataKeys, source: &Source, store: &Store) -> Result<Loaded, Error> {
    let name = &keys.name;
    let registered = Table::named(name).filter(|_| keys.path.is_none());
    let path = source.resolve(Path::new(keys.path.as_deref().unwrap_or_default()));
    let keys_of_header = Vec::from_iter(keys.target.as_deref());
    let sheet = match registered.map(|table| table.csv(store)) {
        Some(Ok(text)) => Sheet::parse(name, text.into(), &Layout::default(), &keys_of_header)?,
        Some(Err(error)) => return Ok(Loaded::Missing(error.to_string())),
        None if !path.exists() => {
            return Ok(Loaded::Missing(format!("supply it as {}", path.display())));
        }
        None => Sheet::read(&path, &keys.layout, &keys_of_header)?,
    };
    let (columns, targets) = keys.read(&sheet, registered.is_some())?;
    let inputs = columns.matrix(&Vec::from_iter(0..sheet.rows()));
    let categorical = columns.all().iter().filter(|input| input.is_categorical()).count();
    let numeric = columns.all().len() - categorical;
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
    let mut domain = columns.domain();
    if let Some(components) = keys.components {
        inputs = standardise(project(&inputs, components.get().into())?)?;
        domain = Domain::new(vec![(Kind::Number, 1); inputs.ncols()]);
    }
    let map = Pca::fit(inputs.as_ref(), 2)?
        .places(inputs.as_ref())
        .into_iter()
        .map(|(x, y)| (x as f32, y as f32))
        .collect();
    let facts =
        Facts { name: name.clone(), credit, numeric, categorical, features: inputs.ncols(), map };
    let notes =
        columns.left_out_note().into_iter().chain(columns.notes().map(String::from)).collect();
    Ok(Loaded::Table(Box::new(Dataset {
        facts,
        inputs,
        domain,
        targets,
        notes,
        sha256: sha256(&bytes),
    })))
}

impl DataKeys {
    /// In a `registered` table, the target is last and every other column is an input.
    fn read(&self, sheet: &Sheet, registered: bool) -> Result<(Inputs, Vec<f64>), Error> {
        let mut roles = self.roles.clone();
        if registered && roles.inputs.is_empty() {
            roles.inputs = vec!["*".into()];
        }
        let name =
            self.target.as_deref().or(sheet.columns().last().map(Column::name)).unwrap_or_default();
        let (column, target) = (sheet.find(name, "")?, Target::read(sheet, name, &self.spelling)?);
        let value = |(row, cell): (usize, &Cell)| {
            cell.value().ok_or_else(|| {
                sheet.cell_error(row, column, "is not a number; a study needs every row's result")
            })
        };
        let targets = target.cells().iter().enumerate().map(value).collect::<Result<_, _>>()?;
        Ok((Inputs::read(sheet, &[name], &[], &roles, &self.spelling)?, targets))
    }
}
