//! One number, as people write it: `1.234,5`, `−3 °C`, `$1,200`, `(12.5)`, `40%`.

use std::str::FromStr;

/// The decimal mark. Parsed from `.`, `,`, `point` or `comma`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for Decimal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "." | "point" | "dot" | "period" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err("choose point or comma"),
        }
    }
}

pub(crate) const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
const MINUS: [char; 3] = ['-', '−', '–'];

/// The finite value of `text` and its unit, which may be empty.
#[inline(always)]
pub(crate) fn parse(text: &str, mark: Decimal) -> Option<(f64, &str)> {
    match parse_short(text.as_bytes(), mark) {
        Some(value) => Some((value, "")),
        None if text.is_empty() || is_short_under_the_other(text.as_bytes(), mark) => None,
        None => parse_any(text, mark),
    }
}

/// Such a number's mark can be a separator only before three digits.
fn is_short_under_the_other(text: &[u8], mark: Decimal) -> bool {
    let other = MARKS[1 - mark as usize];
    parse_short(text, other).is_some() && text.iter().rev().nth(3) != Some(&b".,"[other as usize])
}

/// A number in an option, where `1,200` has a thousands separator and `0,5` a decimal comma. A unit
/// after it is passed over.
pub fn parse_number(text: &str) -> Option<f64> {
    MARKS.iter().find_map(|&mark| parse(text.trim(), mark)).map(|parsed| parsed.0)
}

fn parse_any(text: &str, mark: Decimal) -> Option<(f64, &str)> {
    let plain = if mark == Decimal::Point { text.parse().ok() } else { None };
    plain
        .map(|value| (value, ""))
        .or_else(|| parse_dressed(text.trim(), mark))
        .filter(|(value, _)| f64::is_finite(*value))
}

/// Nearly every cell is a sign, a few digits and a mark. Its digits and its power of ten are both
/// exact in `f64`, so their quotient is rounded correctly.
#[inline(always)]
pub(crate) fn parse_short(text: &[u8], mark: Decimal) -> Option<f64> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let is_negative = *text.first()? == b'-';
    let text = &text[usize::from(is_negative)..];
    if text.len() > POWERS.len() || !text.last()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0, 0);
    for (place, &byte) in text.iter().enumerate() {
        if byte.is_ascii_digit() {
            digits = 10 * digits + i64::from(byte - b'0');
        } else if byte == b".,"[mark as usize] && decimals == 0 {
            decimals = text.len() - 1 - place;
        } else {
            return None;
        }
    }
    // Signs come at random, so a branch on them would cost more than all the rest.
    let sign = u64::from(is_negative) << 63;
    Some(f64::from_bits((digits as f64 / POWERS[decimals]).to_bits() | sign))
}

fn parse_dressed(text: &str, mark: Decimal) -> Option<(f64, &str)> {
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let text = bracketed.unwrap_or(text);
    let (prefix, rest) =
        text.split_at(text.find(|c: char| c.is_ascii_digit() || c == '.' || c == ',')?);
    let is_sign = |c: char| c == '+' || MINUS.contains(&c);
    let currency = prefix.trim_matches(|c: char| is_sign(c) || c.is_whitespace());
    let signs = prefix.matches(is_sign).count() + usize::from(bracketed.is_some());
    if signs > 1 || !currency.strip_prefix(CURRENCIES).unwrap_or(currency).is_empty() {
        return None;
    }
    let is_in_mantissa = |c: char| c.is_ascii_digit() || ".,'’".contains(c) || c.is_whitespace();
    let (mantissa, rest) = rest.split_at(rest.find(|c| !is_in_mantissa(c)).unwrap_or(rest.len()));
    let (exponent, unit) = rest.split_at(exponent_length(rest));
    let unit = unit.trim_start();
    if !(unit.is_empty() || currency.is_empty() && is_unit(unit)) {
        return None;
    }
    let value: f64 = (without_groups(mantissa.trim_end(), mark)? + exponent).parse().ok()?;
    let negative = bracketed.is_some() || prefix.contains(MINUS);
    Some((if negative { -value } else { value }, if unit.is_empty() { currency } else { unit }))
}

fn exponent_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix(['e', 'E']) else { return 0 };
    let digits = rest.strip_prefix(['+', '-']).unwrap_or(rest);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    if after.len() < digits.len() { text.len() - after.len() } else { 0 }
}

/// Short, one word, and with no digit but a power: `kg/m3` is a unit, `x10` and `to 5` are not.
fn is_unit(text: &str) -> bool {
    let is_symbol = |c: char| c.is_alphabetic() || "%‰°/".contains(c) || CURRENCIES.contains(&c);
    let stem = text
        .strip_suffix(['1', '2', '3'])
        .filter(|stem| stem.ends_with(['m', '^', '-']))
        .unwrap_or(text);
    text.starts_with(is_symbol)
        && text.chars().count() <= 12
        && stem.chars().all(|c| is_symbol(c) || "²³⁻¹·^-.".contains(c))
}

/// The digits with a decimal point, if any separators stand between proper groups.
fn without_groups(mantissa: &str, mark: Decimal) -> Option<String> {
    let (whole, fraction) = mantissa
        .split_once(if mark == Decimal::Point { '.' } else { ',' })
        .unwrap_or((mantissa, ""));
    let groups = match whole.chars().find(|c| !c.is_ascii_digit()) {
        Some(separator) => Vec::from_iter(whole.split(separator)),
        None => vec![whole],
    };
    let is_proper = match &groups[..] {
        // India groups by twos above the thousands.
        [first, middle @ .., last] => {
            let fits = |size| {
                middle.iter().all(|group| group.len() == size) && (1..=size).contains(&first.len())
            };
            !first.starts_with('0')
                && last.len() == 3
                && (fits(3) || whole.contains(',') && fits(2))
        }
        _ => true,
    };
    let are_digits = groups
        .iter()
        .chain([&fraction])
        .all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    (is_proper && are_digits).then(|| format!("{}.{fraction}", groups.concat()))
}

#[cfg(test)]
mod tests {
    use super::Decimal::{Comma, Point};
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn spellings_give_the_right_value() {
        for (text, mark, value, unit) in [
            ("1,234.5", Point, 1234.5, ""),
            ("1.234,5", Comma, 1234.5, ""),
            ("1\u{a0}234,5 €", Comma, 1234.5, "€"),
            ("1'234.5", Point, 1234.5, ""),
            ("12,34,567", Point, 1234567.0, ""),
            (" −3 °C ", Point, -3.0, "°C"),
            ("-$1,200", Point, -1200.0, "$"),
            ("(12.5)", Point, -12.5, ""),
            ("40%", Comma, 40.0, "%"),
            ("1,5E-3", Comma, 0.0015, ""),
            ("2 eV", Point, 2.0, "eV"),
            ("540 kg/m3", Point, 540.0, "kg/m3"),
            (",5", Comma, 0.5, ""),
        ] {
            assert_eq!(parse(text, mark), Some((value, unit)), "{text}");
        }
    }

    #[test]
    fn what_only_looks_like_a_number_is_refused() {
        for text in [
            "<0.01",
            "about 12",
            "inf",
            "NaN",
            "1e999",
            "1-2",
            "1/2",
            "3 to 5",
            "12?",
            "12*",
            "5 ± 1",
            "2x10",
            "1.2.3",
            "1 2",
            "--1",
            ".",
            "0,123,456",
            "12:30",
            "1e5e",
        ] {
            let values =
                [Point, Comma].map(|mark| parse(text, mark).filter(|parsed| parsed.1 != "e"));
            assert_eq!(values, [None, None], "{text}");
        }
        assert_eq!((parse("1,5", Point), parse("0.125", Comma)), (None, None));
    }

    proptest! {
        #[test]
        fn any_float_survives_either_mark(value in proptest::num::f64::NORMAL) {
            for text in [format!("{value} kg"), format!("{value:e} kg")] {
                prop_assert_eq!(parse(&text, Point), Some((value, "kg")));
                let with_comma = text.replace('.', ",");
                prop_assert_eq!(parse(&with_comma, Comma), Some((value, "kg")));
            }
        }

        #[test]
        fn short_numbers_are_read_as_the_standard_library_reads_them(text in "-?[0-9]{0,8}\\.{0,2}[0-9]{0,8}") {
            let expected = text.parse().ok().map(|value| (value, ""));
            prop_assert_eq!(parse(&text, Point), expected);
            let with_comma = text.replace('.', ",");
            prop_assert!(expected.is_none() || parse(&with_comma, Comma) == expected);
        }

        #[test]
        fn the_shortcuts_change_no_reading(text in "-?[0-9]{0,4}[.,]?[0-9]{0,5}") {
            for mark in MARKS {
                prop_assert_eq!(parse(&text, mark), parse_any(&text, mark));
            }
        }

        #[test]
        fn no_text_panics_or_gives_infinity(text in "[0-9.,eE()%$€−' m²+-]{0,12}") {
            prop_assert!([Point, Comma].iter().all(|&mark| parse(&text, mark).is_none_or(|parsed| parsed.0.is_finite())));
        }
    }
}
