//! The bounds that the user gives, and results that lie past them.

use crate::options::given_twice;
use crate::table::{
    Error, Note, NoteKind, Place, Remedy, Sheet, Value, folded, listed, nearest, quoted,
};
use crate::target::TargetColumn;
use crate::{ColumnRange, Options, Reading};
use fewlabel_engine::{Bounds, Results, Wish};

/// Gives each target its bounds.
pub(crate) fn assign(targets: &mut [TargetColumn], bounds: &[ColumnRange]) -> Result<(), Error> {
    for range in bounds {
        let target = find_target(targets, &range.column, "bounds")?;
        if targets[target].bounds.replace(range.bounds).is_some() {
            return Err(given_twice("bounds", &range.column));
        }
    }
    Ok(())
}

/// A goal below 0 says that the quantity can be negative, though no result has been yet.
pub(crate) fn allow_for_goals(target: &mut TargetColumn, options: &Options) {
    let is_negative = |wish| match wish {
        Wish::Aim(aim) => aim < 0.0,
        Wish::Require(range) => range.high() < 0.0 || range.low() < 0.0 && range.low().is_finite(),
        _ => false,
    };
    if options
        .goals
        .all()
        .any(|(_, name, wish)| folded(name) == folded(&target.name) && is_negative(wish))
    {
        target.bounds.get_or_insert(Bounds::NONE);
    }
}

/// The position of the target that the option `key` names.
pub(crate) fn find_target(targets: &[TargetColumn], name: &str, key: &str) -> Result<usize, Error> {
    let names = || targets.iter().map(|target| target.name.as_str());
    let found = names()
        .position(|own| own == name)
        .or_else(|| names().position(|own| own.to_lowercase() == name.to_lowercase()));
    found.ok_or_else(|| {
        let offer = nearest(name, names()).map_or_else(
            || format!("choose from {}", listed(names().map(quoted))),
            |other| format!("did you mean {}?", quoted(other)),
        );
        Error::at(
            Place::option(key),
            NoteKind::Missing,
            format!("{} is not a target; {offer}", quoted(name)),
        )
    })
}

/// A note for the results that are just past a bound, or an error for the first that is far past.
pub(crate) fn check(
    target: &TargetColumn,
    results: &Results,
    sheet: &Sheet,
) -> Result<Option<Note>, Error> {
    let Some(bounds) = target.bounds else { return Ok(None) };
    let excess = |reading: Reading| match reading {
        Reading::Exact(value) => (value - bounds.clamp(value)).abs(),
        Reading::Below(limit) => bounds.low() - limit,
        Reading::Above(limit) => limit - bounds.high(),
    };
    let within = || {
        results
            .readings()
            .map(|(_, reading)| reading.number())
            .filter(|&number| bounds.contains(number))
    };
    let span = within().fold(f64::MIN, f64::max) - within().fold(f64::MAX, f64::min);
    let width = bounds.high() - bounds.low();
    let mut rows = Vec::new();
    for (row, reading) in results.readings().filter(|&(_, reading)| excess(reading) > 0.0) {
        let bound = bounds.clamp(reading.number());
        // Before any model is fitted, this is as much as noise could plausibly be.
        let noise =
            if width.is_finite() { width / 10.0 } else { (span / 4.0).max(bound.abs() / 20.0) };
        if excess(reading) > noise {
            let problem = format!(
                "{} is far past the bound of {}",
                Value::Number(reading.number()),
                Value::Number(bound)
            );
            let place = Place::file(sheet.name()).row(sheet.row_number(row)).column(&target.name);
            return Err(Error::at(place, NoteKind::Conflict, problem)
                .advise("correct the result")
                .remedy(Remedy::option("give other bounds", "bounds")));
        }
        rows.push(sheet.row_number(row));
    }
    rows.dedup();
    let text = format!(
        "A result for {} is just past its bounds in row {}. It is kept, as noise.",
        quoted(&target.name),
        listed(&rows)
    );
    Ok(rows.first().map(|&row| {
        Note::new(NoteKind::Assumption, text)
            .at(Place::file(sheet.name()).row(row).column(&target.name))
    }))
}
