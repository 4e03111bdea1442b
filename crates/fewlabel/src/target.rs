//! A column that the user measures.

use crate::labels::Labels;
use crate::table::{Remedy, Sheet, Target};
use crate::{Error, Options};
use fewlabel_engine::{Bounds, Results};

#[derive(Clone, Debug)]
pub(crate) struct TargetColumn {
    /// As the table spells it.
    pub(crate) name: String,
    pub(crate) position: Option<usize>,
    pub(crate) in_table: Target,
    /// That of the table, or else that of the labels file.
    pub(crate) unit: String,
    /// If the user gave any.
    pub(crate) bounds: Option<Bounds>,
}

impl TargetColumn {
    pub(crate) fn read(
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        name: &str,
        options: &Options,
    ) -> Result<Self, crate::table::Error> {
        let may_be_missing =
            options.new_target || labels.is_some_and(|labels| labels.column(name).is_some());
        let remedy = Remedy::option("if nothing has been measured yet, say so", "new_target");
        let position = match sheet.find(name, "") {
            Err(_) if may_be_missing => None,
            found => Some(found.map_err(|error| error.remedy(remedy))?),
        };
        let in_table = match position {
            Some(_) => Target::read_outcomes(sheet, name, &options.spelling)?,
            None => Target::open(sheet.rows()),
        };
        let name = position.map_or(name.trim(), |position| sheet.columns()[position].name()).into();
        Ok(Self { name, position, unit: in_table.unit().into(), in_table, bounds: None })
    }

    /// The results of the table and of `labels` together.
    pub(crate) fn results(
        &mut self,
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        options: &Options,
    ) -> Result<Results, Error> {
        let mut results = self.in_table.results().clone();
        self.unit = self.in_table.unit().into();
        if let Some(labels) = labels {
            labels.merge_into(
                &mut results,
                &mut self.unit,
                &self.name,
                sheet,
                &options.spelling,
            )?;
        }
        Ok(results)
    }
}
