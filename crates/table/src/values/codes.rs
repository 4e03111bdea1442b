//! Codes that look like quantities: the steel `316L`, the blend `10/10/80`, the dilution `1:20`.

use super::number::{self, Decimal};
use std::collections::BTreeSet;

/// Units with a capital first letter that people write with no space before them.
const UNITS: &[&str] = &[
    "Pa", "MPa", "GPa", "Hz", "MHz", "GHz", "MB", "GB", "Nm", "Da", "Gy", "Ah", "Wh", "MW", "Mpa",
];
const ONE_LETTER_UNITS: &[&str] = &["A", "C", "F", "K", "L", "M", "N", "T", "V", "W"];
/// Dates with two-digit years seldom span more.
const MOST_YEARS: u64 = 12;

/// How else a column's different cells could be read.
pub(crate) struct TwoReadings {
    /// "numbers in L", "dates" or "times".
    pub(crate) as_quantities: String,
    pub(crate) are_likelier_codes: bool,
}

/// `None` if the cells, which are all different, can be read in only one way.
pub(crate) fn two_readings(cells: &[&str], has_date_format: bool) -> Option<TwoReadings> {
    let parts = |separators: &[char], count: usize| {
        let split = |cell: &&str| {
            cell.split(separators)
                .map(|part| part.trim().parse().ok())
                .collect::<Option<Vec<u64>>>()
                .filter(|parts| parts.len() == count)
        };
        cells.iter().map(split).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)
    };
    let is_constant = |all: &[Vec<u64>], of: fn(&[u64]) -> u64| {
        BTreeSet::from_iter(all.iter().map(|parts| of(parts))).len() == 1
    };
    let sum = |parts: &[u64]| parts.iter().fold(0, |sum: u64, &part| sum.saturating_add(part));
    let codes = |as_quantities: &str| TwoReadings {
        as_quantities: as_quantities.into(),
        are_likelier_codes: true,
    };
    if let Some(all) = parts(&['/', '-'], 3)
        .filter(|all| all.iter().flatten().all(|&part| part <= 100) && !has_date_format)
    {
        // Years just before and just after 2000 are close too.
        let span = |shift: u64| {
            let years = || all.iter().map(|parts| (parts[2] + shift) % 100);
            years().max().unwrap_or(0) - years().min().unwrap_or(0)
        };
        return (is_constant(&all, sum) && sum(&all[0]) % 10 == 0
            || span(0).min(span(50)) > MOST_YEARS)
            .then(|| codes("dates"));
    } else if let Some(all) = parts(&[':'], 2)
        .filter(|_| !cells.iter().any(|cell| cell.starts_with('0') && !cell.starts_with("0:")))
    {
        let is_no_time = all.iter().any(|parts| parts[1] >= 60) || is_constant(&all, sum);
        return (is_no_time || all.iter().all(|parts| parts[0] == 1)).then(|| codes("times"));
    }
    let suffixed = cells.iter().map(|cell| {
        number::parse(cell, Decimal::Point).filter(|(_, unit)| {
            unit.starts_with(|c: char| c.is_ascii_uppercase())
                && cell.chars().all(|c| c.is_ascii_alphanumeric())
        })
    });
    let all: Vec<(f64, &str)> = suffixed.collect::<Option<_>>()?;
    let unit = all.first().map(|first| first.1).filter(|unit| !UNITS.contains(unit))?;
    // Settings are round, small or many. Grades are none of these.
    let are_settings =
        all.len() > 12 || all.iter().all(|(number, _)| number % 5.0 == 0.0 || *number <= 50.0);
    Some(TwoReadings {
        as_quantities: format!("numbers in {unit}"),
        are_likelier_codes: !(are_settings && ONE_LETTER_UNITS.contains(&unit)),
    })
}
