//! Small real tables to try the commands on.

use crate::Error;
use crate::table::{Column, Layout, Listing, Sheet, Value};
use fewlabel_alr_strategies::Seed;
use fewlabel_datasets::{Store, Table};

/// Each table, and how many of its results are left in.
const EXAMPLES: &[(&str, usize)] =
    &[("concrete", 20), ("autompg", 20), ("airfoil", 20), ("wine-red", 30), ("digits", 600)];

/// A bundled table with an `id` column first and the target last.
#[derive(Clone, Debug)]
pub struct Example {
    columns: Vec<Column>,
    credit: String,
}

impl Example {
    /// The name of one more example, which is a template for a table of ranges.
    pub const RANGES: &str = "ranges";

    /// The examples. The target of `digits` is a class; the others are numbers.
    pub fn names() -> impl Iterator<Item = &'static str> {
        EXAMPLES.iter().map(|example| example.0)
    }

    /// The example `name` with all its results if `full`, else with those of a few random rows.
    pub fn new(name: &str, full: bool) -> Result<Self, Error> {
        if name == Self::RANGES {
            let sheet =
                Sheet::parse(name, crate::ranges::TEMPLATE.into(), &Layout::default(), &[])?;
            let credit = "Give each input a min and a max, or levels. Inputs with a sums_to are the parts of a mixture.";
            return Ok(Self { columns: sheet.columns().to_vec(), credit: credit.into() });
        }
        let unknown = || {
            crate::table::Error::new(
                name,
                format!(
                    "there is no such example; choose from {}",
                    Vec::from_iter(Self::names()).join(", ")
                ),
            )
        };
        let (table, &(_, kept)) = Table::named(name)
            .zip(EXAMPLES.iter().find(|example| example.0 == name))
            .ok_or_else(unknown)?;
        let sheet =
            Sheet::parse(name, table.csv(&Store::from_env())?.into(), &Layout::default(), &[])?;
        let mut columns = vec![Column::of_numbers("id", (1..=sheet.rows()).map(|id| id as f64))];
        columns.extend_from_slice(sheet.columns());
        if !full && let Some(target) = columns.pop() {
            let kept =
                rand::seq::index::sample(&mut Seed::new(0).named(name).rng(), sheet.rows(), kept)
                    .into_vec();
            let cells = target
                .values()
                .enumerate()
                .map(|(row, value)| if kept.contains(&row) { value } else { Value::EMPTY });
            columns.push(Column::new(target.name(), cells));
        }
        Ok(Self {
            columns,
            credit: format!("Source: {}. Licence: {}.", table.credit(), table.licence()),
        })
    }

    /// The name of the target.
    pub fn target(&self) -> &str {
        self.columns.last().map_or("", Column::name)
    }

    /// The table, with its credit as a note.
    pub fn listing(&self) -> Listing<'static> {
        Listing::new(self.columns.clone()).with_notes([&self.credit])
    }
}
