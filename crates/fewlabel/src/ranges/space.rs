//! The rows that the ranges, the rules and the known requirements allow.

use super::file::{Entry, RangesFile, Values};
use crate::Options;
use crate::goals::Brief;
use crate::goals::expression::Symbols;
use crate::table::{Error, Input, NoteKind, Place, Value, listed, quoted};
use fewlabel_engine::{Linear, Mixture, Point, Region, Rule, Seed, Source, Variable, Wish};
use std::collections::BTreeMap;

/// These many rows stand for the whole space, in models and in the status.
const STAND_INS: usize = 800;

#[derive(Debug)]
pub(crate) struct Ranges {
    pub(crate) region: Region,
    /// For each variable, the position of its column in the sheet.
    pub(crate) columns: Vec<usize>,
    pub(crate) stand_ins: Vec<Point>,
    pub(crate) file: String,
}

/// One thing that the user asked for, in their own words.
enum Demand {
    Mixture(Mixture),
    AtMost(usize),
    Rules(Vec<Rule>),
}

impl Ranges {
    /// The inputs of `symbols` are those that the file declares.
    pub(crate) fn new(
        file: &RangesFile,
        symbols: &Symbols<'_>,
        brief: &Brief,
        options: &Options,
    ) -> Result<Self, Error> {
        let entries = file.sorted();
        let mut demands = mixtures(file, &entries)?;
        let variables = Vec::from_iter(
            entries
                .iter()
                .zip(symbols.inputs)
                .map(|(entry, input)| variable(entry, input, &entries)),
        );
        if let Some(most) = options.goals.at_most {
            if demands.is_empty() {
                return Err(Error::at(
                    Place::option("at_most"),
                    NoteKind::Missing,
                    format!("{} has no mixture", file.name),
                )
                .advise("give its parts a sums_to"));
            }
            demands.push((format!("at most {most} parts in use"), Demand::AtMost(most.get())));
        }
        for text in &options.goals.rule {
            demands
                .push((format!("the rule {}", quoted(text)), Demand::Rules(symbols.rules(text)?)));
        }
        demands.extend(known_requirements(brief));

        let seed = Seed::new(options.seed).named("stand-ins");
        let region = region_of(&variables, demands.iter());
        let stand_ins = region.sample(STAND_INS, seed);
        if stand_ins.is_empty() {
            // Whatever can be dropped while no row is found is no part of the conflict.
            for position in (0..demands.len()).rev() {
                let others = demands
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != position)
                    .map(|(_, demand)| demand);
                if region_of(&variables, others).sample(1, seed).is_empty() {
                    demands.remove(position);
                }
            }
            let together = if demands.len() > 1 { " together" } else { "" };
            let problem = format!(
                "no row within these ranges and steps was found that meets {}{together}",
                Vec::from_iter(demands.into_iter().map(|demand| demand.0)).join(" and ")
            );
            return Err(Error::at(Place::file(&file.name), NoteKind::Conflict, problem)
                .advise("widen a range")
                .advise("loosen a rule"));
        }
        Ok(Self {
            region,
            columns: symbols.inputs.iter().map(Input::position).collect(),
            stand_ins,
            file: file.name.clone(),
        })
    }

    /// The position of an input's value in a point.
    pub(crate) fn variable(&self, input: &Input) -> usize {
        self.columns.iter().position(|&column| column == input.position()).unwrap_or(0)
    }
}

fn variable(entry: &Entry, input: &Input, all: &[&Entry]) -> Variable {
    match &entry.values {
        // Parts with no step share the finest, so that they can always be made to add up.
        &Values::Range { low, high, step: None } if entry.mixture.is_some() && !entry.is_log => {
            let widths =
                all.iter().filter(|other| other.mixture == entry.mixture).filter_map(|other| {
                    if let Values::Range { low, high, .. } = other.values {
                        Some(high - low)
                    } else {
                        None
                    }
                });
            let step = widths
                .filter(|&width| width > 0.0)
                .map(Variable::default_step)
                .reduce(f64::min)
                .unwrap_or(1.0);
            Variable::range(((low / step - 1e-9).ceil() * step).min(high), high, Some(step), false)
        }
        &Values::Range { low, high, step } => Variable::range(low, high, step, entry.is_log),
        Values::Numbers(numbers) => Variable::listed(numbers.clone(), true),
        Values::Words(words) => Variable::listed(
            words.iter().filter_map(|word| Some(input.level(word)? as f64)).collect(),
            false,
        ),
    }
}

fn mixtures(file: &RangesFile, entries: &[&Entry]) -> Result<Vec<(String, Demand)>, Error> {
    let mut groups = BTreeMap::<&str, Mixture>::new();
    for (position, entry) in entries.iter().enumerate() {
        let Some((group, total)) = &entry.mixture else { continue };
        let mixture = groups.entry(group).or_insert(Mixture {
            parts: Vec::new(),
            total: *total,
            most_used: usize::MAX,
        });
        if mixture.total != *total {
            let problem = format!(
                "{} sums to {}, and {} to {}",
                quoted(&entry.name),
                Value::Number(*total),
                quoted(&entries[mixture.parts[0]].name),
                Value::Number(mixture.total)
            );
            return Err(Error::at(entry.place.clone(), NoteKind::Conflict, problem)
                .advise("give them one sum")
                .advise("tell two mixtures apart in a column \"group\""));
        }
        mixture.parts.push(position);
    }
    let demand = |mixture: Mixture| {
        let parts = file
            .entries
            .iter()
            .filter(|entry| mixture.parts.iter().any(|&part| entries[part].name == entry.name));
        let rows = listed(parts.clone().filter_map(|entry| entry.place.row));
        (
            format!(
                "the sum of {} for {} (row {rows})",
                Value::Number(mixture.total),
                listed(parts.map(|entry| quoted(&entry.name)))
            ),
            Demand::Mixture(mixture),
        )
    };
    Ok(groups.into_values().map(demand).collect())
}

/// A requirement on a computed column needs no model: it is one more rule.
fn known_requirements(brief: &Brief) -> impl Iterator<Item = (String, Demand)> {
    brief.goals.iter().filter_map(|goal| {
        let (Source::Known(column), Wish::Require(range)) = (goal.source, goal.wish) else {
            return None;
        };
        let known = &brief.known[column];
        let formula = known.formula.as_ref()?;
        let rule = |(sign, end): (f64, f64)| Rule {
            sum: Linear { constant: -sign * end, terms: Vec::new() }.plus(sign, formula),
            is_equation: false,
            is_strict: false,
        };
        let ends =
            [(-1.0, range.low()), (1.0, range.high())].into_iter().filter(|end| end.1.is_finite());
        Some((
            format!("the requirement on {}", quoted(&known.name)),
            Demand::Rules(ends.map(rule).collect()),
        ))
    })
}

fn region_of<'a>(
    variables: &[Variable],
    demands: impl Iterator<Item = &'a (String, Demand)>,
) -> Region {
    let mut region =
        Region { variables: variables.to_vec(), mixtures: Vec::new(), rules: Vec::new() };
    for (_, demand) in demands {
        match demand {
            Demand::Mixture(mixture) => region.mixtures.push(mixture.clone()),
            Demand::AtMost(most) => {
                region.mixtures.iter_mut().for_each(|mixture| mixture.most_used = *most)
            }
            Demand::Rules(rules) => region.rules.extend(rules.iter().cloned()),
        }
    }
    region
}
