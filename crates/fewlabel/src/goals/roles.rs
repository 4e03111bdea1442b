//! Which of the goals' columns are measured, and which are known exactly.

use super::expression::split_formula;
use crate::options::given_twice;
use crate::table::{Error, NoteKind, Place, Remedy, Sheet, folded, quoted};
use crate::{Model, Options, Strategy};
use fewlabel_engine::Wish;

const MOST_AMBITIONS: usize = 4;

/// Names are as the user typed them.
pub(crate) struct GoalRoles {
    pub(crate) targets: Vec<String>,
    pub(crate) known: Vec<String>,
    /// Those of the known columns that nobody said were known.
    pub(crate) guessed: Vec<String>,
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|own| folded(own) == folded(name))
}

impl GoalRoles {
    /// `ranged` are the inputs under ranges. Only if it `may_guess` is a full column taken as known.
    pub(crate) fn assign(
        sheet: &Sheet,
        labels: Option<&Sheet>,
        ranged: Option<&[String]>,
        options: &Options,
        may_guess: bool,
    ) -> Result<Self, Error> {
        check(options)?;
        let goals = &options.goals;
        let mut known = Vec::new();
        for formula in &goals.formula {
            let name = split_formula(formula)?.0;
            if has(&known, name) || ranged.is_some_and(|names| has(names, name)) {
                return Err(given_twice("formula", name));
            }
            known.push(name.to_owned());
        }
        let is_an_input = |name: &&str| ranged.is_some_and(|names| has(names, name));
        for name in goals
            .known
            .iter()
            .chain(&goals.cost)
            .map(String::as_str)
            .chain(goals.columns().filter(is_an_input))
        {
            known.extend((!has(&known, name)).then(|| name.to_owned()));
        }
        if let Some(both) = options.targets.iter().find(|name| has(&known, name)) {
            return Err(Error::at(
                Place::option("target"),
                NoteKind::Conflict,
                format!("{} cannot be both measured and known", quoted(both)),
            )
            .advise("say only one"));
        }

        let mut targets = options.targets.clone();
        for classes in &options.classes {
            targets.extend((!has(&targets, &classes.column)).then(|| classes.column.clone()));
        }
        if let Some(name) = known.iter().find(|name| goals.required_class(name).is_some()) {
            let problem = format!(
                "{} is known exactly, and only a range can be required of it",
                quoted(name)
            );
            return Err(Error::at(Place::option("require"), NoteKind::Conflict, problem)
                .advise("write COL=LO..HI"));
        }
        let is_full = |name: &str| {
            let column = sheet.position(name).map(|position| &sheet.columns()[position]);
            let is_number = |value: crate::table::Value<'_>| {
                crate::table::parse_number(&value.trimmed()).is_some()
            };
            labels.is_none_or(|labels| labels.position(name).is_none())
                && column.is_some_and(|column| column.values().all(is_number))
        };
        let has_gaps = |name: &str| {
            sheet.position(name).is_none_or(|position| {
                sheet.columns()[position]
                    .values()
                    .any(|value| value.is_gap() || value.trimmed().eq_ignore_ascii_case("pending"))
            })
        };
        let is_one_open = may_guess
            && ranged.is_none()
            && goals.columns().any(|name| !has(&known, name) && has_gaps(name));
        let mut guessed = Vec::new();
        for name in goals.columns() {
            if !has(&targets, name) && !has(&known, name) && !has(&guessed, name) {
                if is_one_open && is_full(name) && goals.required_class(name).is_none() {
                    &mut guessed
                } else {
                    &mut targets
                }
                .push(name.to_owned());
            }
        }
        if targets.is_empty() {
            let problem = "every goal is known exactly, so there is nothing to measure";
            return Err(Error::at(Place::default(), NoteKind::BadOption, problem)
                .remedy(Remedy::option("name a column that you measure", "target")));
        }
        known.extend(guessed.clone());
        Ok(Self { targets, known, guessed })
    }
}

/// What is wrong with the goals, whatever the table holds.
fn check(options: &Options) -> Result<(), Error> {
    let goals = &options.goals;
    let refuse = |key, kind, problem: String| Error::at(Place::option(key), kind, problem);
    let mut ambitions: Vec<String> = Vec::new();
    let mut required: Vec<String> = Vec::new();
    for (key, name, wish) in goals.all() {
        let seen = if wish.is_requirement() { &mut required } else { &mut ambitions };
        if has(seen, name) {
            return Err(refuse(
                key,
                NoteKind::Conflict,
                format!("{} has two goals of this kind", quoted(name)),
            )
            .advise("keep one"));
        }
        seen.push(name.into());
        let limits = options
            .bounds
            .iter()
            .map(|range| ("bounds", range))
            .chain(goals.required_ranges().map(|range| ("requirement", range)));
        for (kind, range) in limits.filter(|(_, range)| folded(&range.column) == folded(name)) {
            let is_possible = match wish {
                Wish::Aim(aim) => range.bounds.contains(aim),
                Wish::Require(wanted) => {
                    wanted.low() <= range.bounds.high() && range.bounds.low() <= wanted.high()
                }
                _ => true,
            };
            if !is_possible {
                return Err(refuse(
                    key,
                    NoteKind::Conflict,
                    format!("what is wanted of {} lies outside the {kind} {range}", quoted(name)),
                )
                .advise("change one of the two"));
            }
        }
    }
    if ambitions.len() > MOST_AMBITIONS {
        let remedy = Remedy::option("make some of them requirements", "require");
        return Err(Error::at(
            Place::default(),
            NoteKind::BadOption,
            format!("a trade-off can have at most {MOST_AMBITIONS} goals, not {}", ambitions.len()),
        )
        .remedy(remedy));
    } else if !goals.has_ranges() && (!goals.rule.is_empty() || goals.at_most.is_some()) {
        let key = if goals.rule.is_empty() { "at_most" } else { "rule" };
        return Err(refuse(key, NoteKind::BadOption, "this is for invented rows".into())
            .remedy(Remedy::option("give their ranges", "ranges")));
    }
    let has_goals = goals.columns().next().is_some();
    if has_goals && options.model != Model::Gp {
        return Err(refuse("model", NoteKind::BadOption, "goals need the Gaussian process".into())
            .advise("leave this option out"));
    }
    let chosen = [options.chosen_strategy()];
    chosen
        .iter()
        .chain(options.strategies())
        .try_for_each(|strategy| goals.check_strategy(strategy))
}

impl super::options::Goals {
    pub(crate) fn check_strategy(&self, strategy: &Strategy) -> Result<(), Error> {
        if (self.columns().next().is_some() || self.cost.is_some())
            && *strategy != Strategy::default()
            && strategy.name() != "bl"
        {
            let problem =
                format!("{strategy} only learns the whole table, and knows no goals or costs");
            return Err(Error::at(Place::option("strategy"), NoteKind::BadOption, problem)
                .advise("leave this option out")
                .advise("choose random"));
        }
        Ok(())
    }
}
