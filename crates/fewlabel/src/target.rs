//! A column that the user measures or labels.

use crate::labels::Labels;
use crate::table::{
    ClassList, Error, NoteKind, Place, Remedy, Sheet, Target, folded, parse_number, quoted,
};
use crate::{Model, Options, Strategy};
use fewlabel_engine::{Bounds, Results, Wish};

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
    /// If it holds classes.
    pub(crate) classes: Option<ClassList>,
}

impl TargetColumn {
    pub(crate) fn read(
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        name: &str,
        options: &Options,
    ) -> Result<Self, Error> {
        let may_be_missing =
            options.new_target || labels.is_some_and(|labels| labels.column(name).is_some());
        let remedy = Remedy::option("if nothing has been measured yet, say so", "new_target");
        let position = match sheet.find(name, "") {
            Err(_) if may_be_missing => None,
            found => Some(found.map_err(|error| error.remedy(remedy))?),
        };
        let name = position.map_or(name.trim(), |position| sheet.columns()[position].name()).into();
        let mut target = Self {
            name,
            position,
            unit: String::new(),
            in_table: Target::open(sheet.rows()),
            bounds: None,
            classes: None,
        };
        target.read_classes(sheet, labels, options)?;
        if target.classes.is_none() && position.is_some() {
            target.in_table = Target::read_outcomes(sheet, &target.name, &options.spelling)?;
        }
        Ok(target)
    }

    /// Lists its classes afresh, if it has any, and reads the table's cells by that list.
    pub(crate) fn read_classes(
        &mut self,
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        options: &Options,
    ) -> Result<(), Error> {
        let name = self.name.as_str();
        let sheets = Vec::from_iter([sheet].into_iter().chain(labels.map(|labels| labels.sheet)));
        let listed = options.classes.iter().find(|classes| classes.is_of(name));
        let required = options.goals.required_class(name);
        let is_numeric = options.bounds.iter().any(|range| folded(&range.column) == folded(name))
            || options.goals.all().any(|(_, own, wish)| {
                folded(own) == folded(name) && !matches!(wish, Wish::Class(_))
            });
        let refuse =
            |key: &str, problem: String| Error::at(Place::option(key), NoteKind::Conflict, problem);
        self.classes = match (listed, required) {
            (Some(_), _) | (_, Some(_)) if is_numeric => {
                let key = if listed.is_some() { "classes" } else { "require" };
                return Err(refuse(
                    key,
                    format!(
                        "{} cannot have both classes and a numeric goal or bounds",
                        quoted(name)
                    ),
                )
                .advise("keep one"));
            }
            (Some(listed), _) => Some(ClassList::listed(&listed.names, &options.spelling)),
            (_, Some(class))
                if class.starts_with(|c: char| c.is_ascii_digit())
                    || parse_number(class).is_some() =>
            {
                return Err(refuse("require", format!("{} is no range", quoted(class)))
                    .advise("write COL=LO..HI")
                    .remedy(Remedy::option("list numbered classes", "classes")));
            }
            _ if required.is_some() || self.classes.is_some() => {
                Some(ClassList::seen(&sheets, name, &options.spelling)?)
            }
            _ if is_numeric => None,
            _ => ClassList::guess(&sheets, name, &options.spelling)?,
        };
        let Some(classes) = &mut self.classes else { return Ok(()) };
        if let Some(class) = required.filter(|class| classes.expect(class).is_none()) {
            return Err(refuse(
                "require",
                format!(
                    "{} has no class {}; {}",
                    quoted(name),
                    quoted(class),
                    classes.offer(class)
                ),
            ));
        }
        if self.position.is_some() {
            self.in_table = classes.read(sheet, name)?;
        }
        Ok(())
    }

    /// # Panics
    /// If the target has no such class.
    pub(crate) fn class_name(&self, class: usize) -> &str {
        &self.classes.as_ref().map_or(&[][..], ClassList::names)[class]
    }

    /// An error if this target holds classes, and the `strategy` or the `model` needs numbers.
    pub(crate) fn check_method(&self, strategy: &Strategy, model: Model) -> Result<(), Error> {
        let refuse = |key, method: String| {
            let problem =
                format!("{method} needs numbers, and {} holds classes", quoted(&self.name));
            Err(Error::at(Place::option(key), NoteKind::BadOption, problem)
                .advise("leave this option out"))
        };
        match self.classes {
            Some(_) if model != Model::Gp => refuse("model", model.to_string()),
            Some(_) if strategy.model() != Model::Gp && strategy.name() != "bl" => {
                refuse("strategy", strategy.to_string())
            }
            _ => Ok(()),
        }
    }

    /// Its cells in a labels file, if that has the column.
    pub(crate) fn read_in(
        &self,
        labels: &Labels<'_>,
        options: &Options,
    ) -> Result<Option<Target>, crate::Error> {
        match &self.classes {
            Some(classes) => Ok(labels
                .column(&self.name)
                .map(|_| classes.read(labels.sheet, &self.name))
                .transpose()?),
            None => labels.target(&self.name, &options.spelling),
        }
    }

    /// The results of the table and of `labels` together.
    pub(crate) fn results(
        &mut self,
        sheet: &Sheet,
        labels: Option<&Labels<'_>>,
        options: &Options,
    ) -> Result<Results, crate::Error> {
        let mut results = self.in_table.results().clone();
        self.unit = self.in_table.unit().into();
        if let Some(labels) = labels
            && let Some(here) = self.read_in(labels, options)?
        {
            labels.merge_into(&mut results, &mut self.unit, &self.name, sheet, &here)?;
        }
        Ok(results)
    }
}
