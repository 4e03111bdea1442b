//! The goals, tied to a table's columns.

use super::expression::Symbols;
use super::roles::GoalRoles;
use crate::Options;
use crate::table::{
    Error, Inputs, NoteKind, Place, Remedy, Sheet, Target, Value, folded, listed, nearest, quoted,
};
use crate::target::TargetColumn;
use fewlabel_engine::{Goal, Linear, Source, Term, Wish};

/// A column that is known exactly.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    pub(crate) name: String,
    /// For each row of the inputs.
    pub(crate) values: Vec<f64>,
    /// Of the inputs in the order in which they were read, if it is computed from them.
    pub(crate) formula: Option<Linear>,
    pub(crate) is_guessed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Brief {
    pub(crate) goals: Vec<Goal>,
    pub(crate) known: Vec<Known>,
    /// Among the known columns.
    pub(crate) cost: Option<usize>,
    /// The names of the inputs that have one value in a batch.
    pub(crate) shared: Vec<String>,
}

impl Brief {
    pub(crate) fn new(
        sheet: &Sheet,
        symbols: &Symbols<'_>,
        targets: &[TargetColumn],
        roles: &GoalRoles,
        options: &Options,
    ) -> Result<Self, Error> {
        let known =
            Error::collect(roles.known.iter().map(|name| {
                Known::read(name, sheet, symbols, options, roles.guessed.contains(name))
            }))?;
        let among_known =
            |name: &str| roles.known.iter().position(|own| folded(own) == folded(name));
        let source = |name: &str| {
            let target = targets.iter().position(|target| folded(&target.name) == folded(name));
            among_known(name).map_or(Source::Target(target.unwrap_or(0)), Source::Known)
        };
        let goals = options
            .goals
            .all()
            .map(|(_, name, wish)| Goal { source: source(name), wish })
            .collect();
        let input_names = || symbols.inputs.iter().map(|input| input.name());
        let shared = |name: &String| {
            input_names().find(|own| folded(own) == folded(name)).map(String::from).ok_or_else(
                || {
                    let offer = nearest(name, input_names()).map_or_else(
                        || format!("choose from {}", listed(input_names().map(quoted))),
                        |other| format!("did you mean {}?", quoted(other)),
                    );
                    Error::at(
                        Place::option("same_in_batch"),
                        NoteKind::Missing,
                        format!("{} is not an input; {offer}", quoted(name)),
                    )
                },
            )
        };
        let shared = options.goals.same_in_batch.iter().map(shared).collect::<Result<_, _>>()?;
        let mut brief = Self {
            goals,
            known,
            cost: options.goals.cost.as_deref().and_then(among_known),
            shared,
        };
        brief.name_classes(targets, options);
        Ok(brief)
    }

    /// Ties each required class to its position in the target's list, which a new class may shift.
    pub(crate) fn name_classes(&mut self, targets: &[TargetColumn], options: &Options) {
        for goal in &mut self.goals {
            if let (Source::Target(target), Wish::Class(class)) = (goal.source, &mut goal.wish) {
                let TargetColumn { name, classes, .. } = &targets[target];
                let position = classes
                    .as_ref()
                    .zip(options.goals.required_class(name))
                    .and_then(|(classes, wanted)| classes.position(wanted));
                *class = position.unwrap_or(0);
            }
        }
    }

    /// Each target that must have a class.
    pub(crate) fn class_targets(&self) -> impl Iterator<Item = usize> {
        self.goals.iter().filter_map(|goal| match (goal.source, goal.wish) {
            (Source::Target(target), Wish::Class(_)) => Some(target),
            _ => None,
        })
    }

    /// Computes the formulas for every row of `inputs`, which are in the order in which they were read.
    pub(crate) fn compute(&mut self, inputs: &Inputs, sheet: &Sheet) -> Result<(), Error> {
        for known in &mut self.known {
            if let Some(formula) = &known.formula {
                known.values = (0..inputs.rows())
                    .map(|row| formula.at(|input| inputs.all()[input].values()[row]))
                    .collect();
            }
        }
        let Some(cost) = self.cost.map(|cost| &self.known[cost]) else { return Ok(()) };
        let Some(row) = cost.values.iter().position(|&value| value <= 0.0) else { return Ok(()) };
        let place = if row < sheet.rows() {
            Place::file(sheet.name()).row(sheet.row_number(row)).column(&cost.name)
        } else {
            Place::option("cost")
        };
        Err(Error::at(
            place,
            NoteKind::Conflict,
            format!("a cost must be above 0, not {}", Value::Number(cost.values[row])),
        )
        .advise("add what it costs to make any run at all"))
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let select = |known: &Known| Known {
            values: rows.iter().map(|&row| known.values[row]).collect(),
            name: known.name.clone(),
            formula: None,
            is_guessed: false,
        };
        Self {
            goals: self.goals.clone(),
            known: self.known.iter().map(select).collect(),
            cost: self.cost,
            shared: self.shared.clone(),
        }
    }

    /// Each quantity that has a goal, once.
    pub(crate) fn sources(&self) -> Vec<Source> {
        let is_first = |&(position, goal): &(usize, &Goal)| {
            !matches!(goal.wish, Wish::Class(_))
                && self.goals[..position].iter().all(|other| other.source != goal.source)
        };
        self.goals.iter().enumerate().filter(is_first).map(|(_, goal)| goal.source).collect()
    }

    /// The goals that are no requirements.
    pub(crate) fn ambitions(&self) -> Vec<Goal> {
        self.goals.iter().copied().filter(|goal| !goal.wish.is_requirement()).collect()
    }

    pub(crate) fn has_requirements(&self) -> bool {
        self.ambitions().len() < self.goals.len()
    }

    pub(crate) fn name<'a>(&'a self, source: Source, targets: &'a [TargetColumn]) -> &'a str {
        match source {
            Source::Target(target) => &targets[target].name,
            Source::Known(column) => &self.known[column].name,
        }
    }

    /// The goals and the known columns, in sentences.
    pub(crate) fn describe(&self, targets: &[TargetColumn]) -> Vec<String> {
        let goal = |goal: &Goal| {
            let name = self.name(goal.source, targets);
            match goal.wish {
                Wish::Maximize => format!("the highest {name}"),
                Wish::Class(class) if let Source::Target(target) = goal.source => {
                    format!("{name} {}", quoted(targets[target].class_name(class)))
                }
                Wish::Aim(aim) => format!("{name} nearest to {}", Value::Number(aim)),
                Wish::Require(range) => match [range.low(), range.high()]
                    .map(|end| end.is_finite().then_some(Value::Number(end)))
                {
                    [Some(low), Some(high)] => format!("{name} from {low} to {high}"),
                    [Some(low), None] => format!("{name} at least {low}"),
                    [None, Some(high)] => format!("{name} at most {high}"),
                    [None, None] => format!("any {name}"),
                },
                _ => format!("the lowest {name}"),
            }
        };
        let known = |known: &Known| {
            format!(
                "{}{}",
                quoted(&known.name),
                if known.is_guessed { " (it is filled on every row)" } else { "" }
            )
        };
        let goals = (!self.goals.is_empty())
            .then(|| format!("Goals: {}.", listed(self.goals.iter().map(goal))));
        goals
            .into_iter()
            .chain(
                (!self.known.is_empty())
                    .then(|| format!("Known exactly: {}.", listed(self.known.iter().map(known)))),
            )
            .collect()
    }
}

impl Known {
    fn read(
        name: &str,
        sheet: &Sheet,
        symbols: &Symbols<'_>,
        options: &Options,
        is_guessed: bool,
    ) -> Result<Self, Error> {
        let computed = |name: &str, formula: Linear| {
            Ok(Self { name: name.into(), values: Vec::new(), formula: Some(formula), is_guessed })
        };
        if let Some((name, formula)) =
            symbols.formulas.iter().find(|formula| folded(&formula.0) == folded(name))
        {
            return computed(name, formula.clone());
        } else if options.goals.has_ranges() {
            let input = symbols
                .inputs
                .iter()
                .position(|input| folded(input.name()) == folded(name) && !input.is_categorical());
            let unknown = || {
                Error::at(
                    Place::option("ranges"),
                    NoteKind::Missing,
                    format!("an invented row has no number for {}", quoted(name)),
                )
                .remedy(Remedy::option("compute it from the inputs", "formula"))
            };
            let input = input.ok_or_else(unknown)?;
            return computed(
                symbols.inputs[input].name(),
                Linear {
                    constant: 0.0,
                    terms: vec![Term { input, level: None, coefficient: 1.0 }],
                },
            );
        }
        let column = sheet.find(name, "")?;
        let values = Vec::from_iter(
            Target::read(sheet, name, &options.spelling)?.cells().iter().map(|cell| cell.value()),
        );
        let gaps = Vec::from_iter((0..values.len()).filter(|&row| values[row].is_none()));
        Error::of_cells(&gaps, |&row| {
            sheet
                .cell_error(row, column, "is no number, and a known column needs one in every row")
                .advise("fill it in")
        })?;
        Ok(Self {
            name: sheet.columns()[column].name().into(),
            values: values.into_iter().flatten().collect(),
            formula: None,
            is_guessed,
        })
    }
}
