//! What the user says about the rows that they want.

use crate::column_values::Required;
use crate::table::{Sheet, folded};
use crate::{ColumnRange, ColumnValue, Requirement};
use fewlabel_engine::Wish;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

/// Goals, and ranges to invent rows in. With no goal, the whole table is learnt.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Goals {
    /// Seek the row where this is highest; several goals make a trade-off.
    #[arg(long, alias = "maximise", value_name = "COL", help_heading = "Goals")]
    pub maximize: Vec<String>,
    /// Seek the row where this is lowest.
    #[arg(long, alias = "minimise", value_name = "COL", help_heading = "Goals")]
    pub minimize: Vec<String>,
    /// Seek the row that is nearest to this value.
    #[arg(long, value_name = "COL=VALUE", help_heading = "Goals")]
    pub aim: Vec<ColumnValue>,
    /// A specification that a row must meet: a range, of which either end may be left out, or COL=CLASS.
    #[arg(long, value_name = "COL=LO..HI", help_heading = "Goals")]
    pub require: Vec<Requirement>,
    /// A column that is known exactly, as a price is, and is not measured.
    #[arg(long, value_name = "COL", help_heading = "Goals")]
    pub known: Vec<String>,
    /// A known column that is computed from the inputs: "price = 0.04*resin + 0.1*additive\[Wax\]".
    #[arg(
        long,
        value_name = "TEXT",
        help_heading = "Goals",
        help = "A known column that is computed from the inputs: \"price = 0.04*resin + 0.1*additive[Wax]\""
    )]
    pub formula: Vec<String>,
    /// What it costs to measure each row; picks then give the most for the money.
    #[arg(long, value_name = "COL", help_heading = "Goals")]
    pub cost: Option<String>,
    /// An input that has one value in all rows of a batch, such as an oven's temperature.
    #[arg(long, value_name = "COL", help_heading = "Goals")]
    pub same_in_batch: Vec<String>,
    /// A table of ranges to invent new rows in; `fewlabel example ranges` writes one.
    #[arg(long, value_name = "FILE", help_heading = "Ranges")]
    pub ranges: Option<PathBuf>,
    /// The same table, if it is already read.
    #[arg(skip)]
    pub ranges_sheet: Option<Arc<Sheet>>,
    /// A linear rule that invented rows must meet: "resin + 2*filler <= 90".
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Ranges")]
    pub rule: Vec<String>,
    /// The most parts of a mixture that may be other than 0.
    #[arg(long, value_name = "N", help_heading = "Ranges")]
    pub at_most: Option<NonZeroUsize>,
}

impl Goals {
    /// Each goal's option, column and wish. Which class is wanted is settled once the table is read.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&'static str, &str, Wish)> {
        let maximize =
            self.maximize.iter().map(|column| ("maximize", column.as_str(), Wish::Maximize));
        let minimize =
            self.minimize.iter().map(|column| ("minimize", column.as_str(), Wish::Minimize));
        let aim = self.aim.iter().map(|aim| ("aim", aim.column.as_str(), Wish::Aim(aim.value)));
        let require = self.require.iter().map(|requirement| match &requirement.0 {
            Required::Range(range) => {
                ("require", range.column.as_str(), Wish::Require(range.bounds))
            }
            Required::Class { column, .. } => ("require", column.as_str(), Wish::Class(0)),
        });
        maximize.chain(minimize).chain(aim).chain(require)
    }

    pub(crate) fn required_ranges(&self) -> impl Iterator<Item = &ColumnRange> {
        self.require.iter().filter_map(|requirement| {
            if let Required::Range(range) = &requirement.0 { Some(range) } else { None }
        })
    }

    pub(crate) fn required_class(&self, name: &str) -> Option<&str> {
        self.require.iter().find_map(|requirement| match &requirement.0 {
            Required::Class { column, class } if folded(column) == folded(name) => {
                Some(class.as_str())
            }
            _ => None,
        })
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = &str> {
        self.all().map(|goal| goal.1)
    }

    pub(crate) fn has_ranges(&self) -> bool {
        self.ranges.is_some() || self.ranges_sheet.is_some()
    }
}
