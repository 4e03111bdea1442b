//! A finished table that plays the laboratory: it knows every result, and tells only when asked.

use fewlabel::table::{Column, Listing, Sheet, Value};
use fewlabel::{Campaign, Error, Options, Outcome};
use fewlabel_seed::Seed;
use rand::seq::SliceRandom;

/// The tables of one goal. Only `concrete` had a part in setting the model's defaults.
pub(super) const LAB_TABLES: &[&str] = &[
    "fullerenes",
    "p3ht",
    "agnp",
    "autoam",
    "concrete",
    "crossed-barrel",
    "direct-arylation",
    "green-concrete",
    "hplc",
    "oer-3496",
    "perovskite",
    "photo-pce10",
];
const POOL_SHARE: f64 = 0.8;

pub(super) struct Lab {
    /// The pool, as rows of the table.
    pub(super) rows: Vec<usize>,
    pub(super) pool: Sheet,
    pub(super) run: usize,
}

/// One campaign in a lab.
pub(super) struct Play<'a> {
    lab: &'a Lab,
    targets: Vec<String>,
    pub(super) campaign: Campaign,
    /// Rows of the pool, in the order asked for.
    pub(super) picks: Vec<usize>,
}

impl Lab {
    /// Draws 80% of the rows, and at most `most`.
    pub(super) fn new(table: &Sheet, run: usize, most: usize) -> Self {
        let mut rows = Vec::from_iter(0..table.rows());
        rows.shuffle(&mut Seed::new(0).named(table.name()).numbered(run as u64).rng());
        rows.truncate(most.min((POOL_SHARE * table.rows() as f64).round() as usize));
        Self { pool: table.select(&rows), rows, run }
    }

    /// The name of the last column.
    pub(super) fn target(&self) -> &str {
        self.pool.columns().last().map_or("", Column::name)
    }

    /// A column of the pool as numbers, with NaN for all else.
    pub(super) fn numbers(&self, name: &str) -> Vec<f64> {
        self.pool.position(name).map_or(Vec::new(), |column| numbers(&self.pool.columns()[column]))
    }

    /// The target's classes, sorted, and each row's.
    pub(super) fn classes(&self) -> (Vec<String>, Vec<usize>) {
        let cells = Vec::from_iter(
            self.pool
                .columns()
                .last()
                .into_iter()
                .flat_map(Column::values)
                .map(|value| value.to_string()),
        );
        let names = Vec::from_iter(std::collections::BTreeSet::from_iter(cells.iter().cloned()));
        let classes = cells.iter().map(|cell| names.partition_point(|name| name < cell)).collect();
        (names, classes)
    }

    /// A campaign with no results. Every column but the targets is an input.
    pub(super) fn start(&self, mut options: Options) -> Result<Play<'_>, Error> {
        let mut sheet = self.pool.clone();
        for target in &options.targets {
            sheet.clear(sheet.find(target, "")?);
        }
        options.roles.inputs = vec!["*".into()];
        options.seed = self.run as u64;
        Ok(Play {
            lab: self,
            campaign: Campaign::new(sheet, None, &options)?,
            targets: options.targets,
            picks: Vec::new(),
        })
    }
}

impl Play<'_> {
    /// Measures what `suggest` gives, `batch` rows at a time, until `labels` have been spent.
    pub(super) fn advance(&mut self, labels: usize, batch: usize) -> Result<(), Error> {
        for _ in (self.picks.len()..labels).step_by(batch) {
            let rows = self.campaign.suggest(batch)?.sheet_rows().to_vec();
            for target in &self.targets {
                let results = self.lab.numbers(target);
                let classes = self.campaign.classes(target).map(|_| self.lab.classes().1);
                for &row in &rows {
                    let outcome = if let Some(classes) = &classes {
                        Outcome::Labelled(vec![classes[row]])
                    } else if results[row].is_nan() {
                        Outcome::Failed
                    } else {
                        Outcome::exact(results[row])
                    };
                    self.campaign.record(row, target, outcome)?;
                }
            }
            self.picks.extend(rows);
        }
        Ok(())
    }

    pub(super) fn open_rows(&self) -> Vec<usize> {
        (0..self.lab.rows.len()).filter(|row| !self.picks.contains(row)).collect()
    }
}

/// One of a result's own columns, as numbers.
pub(super) fn output_numbers(listing: &Listing<'_>, name: &str) -> Vec<f64> {
    listing.own_columns().flatten().find(|column| column.name() == name).map_or(Vec::new(), numbers)
}

fn numbers(column: &Column) -> Vec<f64> {
    let number = |value| match value {
        Value::Number(number) => number,
        Value::Text(text) => text.parse().unwrap_or(f64::NAN),
    };
    column.values().map(number).collect()
}
