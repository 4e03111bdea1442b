//! One date or time, as days.

use chrono::{Datelike, Month, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use std::str::FromStr;

const DAY: f64 = 86_400.0;

/// How dates are written. Parsed from `dmy`, `mdy`, `ymd`, or a pattern such as `DD/MM/YYYY` or `%Y%m%d`.
#[derive(Clone, Debug, PartialEq)]
pub struct DateFormat {
    /// Where year, month and day stand among the three parts.
    places: [usize; 3],
    pattern: Option<String>,
}

impl DateFormat {
    pub(crate) const DAY_FIRST: Self = Self { places: [2, 1, 0], pattern: None };
    pub(crate) const MONTH_FIRST: Self = Self { places: [2, 0, 1], pattern: None };
}

impl FromStr for DateFormat {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let letters = text.to_lowercase().replace("%b", "m");
        let [Some(year), Some(month), Some(day)] =
            ['y', 'm', 'd'].map(|letter| letters.find(letter))
        else {
            return Err(
                "give the order of day, month and year: dmy, mdy, ymd, or a pattern such as %d/%m/%Y",
            );
        };
        let places = [year, month, day]
            .map(|at| [year, month, day].iter().filter(|&&other| other < at).count());
        Ok(Self { places, pattern: text.contains('%').then(|| text.into()) })
    }
}

/// Days since the year 1 or, for a time alone, since midnight.
pub(crate) fn parse(text: &str, format: &DateFormat) -> Option<f64> {
    let text = text.trim();
    let days = |moment: NaiveDateTime| {
        f64::from(moment.num_days_from_ce())
            + (f64::from(moment.num_seconds_from_midnight()) + f64::from(moment.nanosecond()) / 1e9)
                / DAY
    };
    let patterned = format.pattern.as_ref().and_then(|pattern| {
        NaiveDateTime::parse_from_str(text, pattern)
            .or_else(|_| NaiveDate::parse_from_str(text, pattern).map(NaiveDateTime::from))
            .ok()
    });
    if let Some(moment) = patterned {
        return Some(days(moment));
    }
    let Some(colon) = text.find(':') else {
        return date(text, format).map(|date| days(date.into()));
    };
    let (before, time) =
        text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    if ["-", "−"].contains(&before) {
        return Some(-seconds(time)? / DAY);
    }
    let start = if before.is_empty() {
        0.0
    } else {
        days(date(before.trim_end_matches('T'), format)?.into())
    };
    Some(start + seconds(time)? / DAY)
}

/// A length of time as `26:02:24`, with a sign and a fraction if it has them.
pub(crate) fn spell_duration(seconds: f64) -> String {
    let micros = (seconds.abs() * 1e6).round() as u64;
    let whole = micros / 1_000_000;
    let fraction = format!(".{:06}", micros % 1_000_000);
    let sign = if seconds < 0.0 && micros > 0 { "-" } else { "" };
    format!(
        "{sign}{:02}:{:02}:{:02}{}",
        whole / 3600,
        whole / 60 % 60,
        whole % 60,
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

fn date(text: &str, format: &DateFormat) -> Option<NaiveDate> {
    let parts = text
        .split([' ', '/', '-', '.', ','])
        .filter(|part| !part.is_empty() && part.parse::<chrono::Weekday>().is_err());
    let parts: [&str; 3] = Vec::from_iter(parts.take(4)).try_into().ok()?;
    let named = |part: &str| {
        Month::from_str(if part.eq_ignore_ascii_case("sept") { "sep" } else { part })
            .ok()
            .map(|month| month.number_from_month())
    };
    let [year, month, day] = match parts {
        [first, ..] if named(first).is_some() => DateFormat::MONTH_FIRST.places,
        [first, ..] if first.len() == 4 && first.parse::<u32>().is_ok() => [0, 1, 2],
        [_, second, _] if named(second).is_some() && format.places[0] != 0 => {
            DateFormat::DAY_FIRST.places
        }
        _ => format.places,
    }
    .map(|place| parts[place]);
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        // Excel's rule.
        (2, year) => year + if year < 30 { 2000 } else { 1900 },
        _ => return None,
    };
    let day =
        ["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix)).unwrap_or(day);
    NaiveDate::from_ymd_opt(year, named(month).or(month.parse().ok())?, day.parse().ok()?)
}

/// A time of day, with any offset from UTC, or a duration such as `36:00:00`.
fn seconds(text: &str) -> Option<f64> {
    if let Some(time) = ["%I:%M %p", "%I:%M:%S %p"]
        .iter()
        .find_map(|pattern| NaiveTime::parse_from_str(text, pattern).ok())
    {
        return Some(time.num_seconds_from_midnight().into());
    }
    let text = text.trim_end_matches("UTC").trim_end_matches(['Z', ' ']);
    let (clock, offset) = match text.find(['+', '-']) {
        // An offset may be whole hours alone, and chrono passes over what follows its minutes.
        Some(at) => (
            text[..at].trim_end(),
            [&text[at..], ":00"].concat().parse::<chrono::FixedOffset>().ok()?.local_minus_utc(),
        ),
        None => (text, 0),
    };
    let (hours, rest) = clock.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    // Two digits tell a time from a mixing ratio such as 1:3.
    let sixtieths = |part: &str| {
        part.parse::<f64>().ok().filter(|value| (0.0..60.0).contains(value) && part.len() >= 2)
    };
    Some(
        f64::from(hours.parse::<u32>().ok()?) * 3600.0
            + sixtieths(minutes)? * 60.0
            + sixtieths(seconds)?
            - f64::from(offset),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_day_is_that_day() {
        // Python's `date(2026, 3, 4).toordinal()`.
        let day = 739_679.0;
        for (text, format, expected) in [
            ("2026-03-04", "mdy", day),
            ("04/03/2026", "dmy", day),
            ("3/4/26", "MM/DD/YY", day),
            ("26.03.04", "ymd", day),
            ("4-Mar-26", "mdy", day),
            ("Wednesday, March 4th, 2026", "dmy", day),
            ("20260304", "%Y%m%d", day),
            ("2026-03-04T14:00:00+02:00", "dmy", day + 0.5),
            ("3/4/2026 6:00 PM", "mdy", day + 0.75),
            ("36:00:00", "dmy", 1.5),
            ("-06:00:00", "dmy", -0.25),
            ("2026-03-04 14:00:00+02", "dmy", day + 0.5),
            ("2026-03-04 06:30-0530", "dmy", day + 0.5),
        ] {
            assert_eq!(parse(text, &format.parse().unwrap()), Some(expected), "{text}");
        }
        for text in ["31/02/2026", "1.2.3", "1:3", "12", "May"] {
            assert_eq!(parse(text, &DateFormat::DAY_FIRST), None, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_text_panics(text in "[0-9:/ .TZé+-]{0,22}") {
            proptest::prop_assert!(parse(&text, &DateFormat::DAY_FIRST).is_none_or(f64::is_finite));
        }
    }
}
