//! Numbers in sentences.

use crate::table::Value;

/// How to overrule the model when it leaves a label out.
pub(crate) const TO_CONFIRM: &str = "If it is right, repeat the row with a second result.";

/// `number` to a few significant digits, but with all digits before the point.
pub(crate) fn rounded(number: f64, digits: usize) -> String {
    let whole_digits = Some(number.abs().log10().ceil() as usize).filter(|&count| count <= 15);
    let decimals = digits.max(whole_digits.unwrap_or(0)) - 1;
    Value::Number(format!("{number:.decimals$e}").parse().unwrap_or(number)).to_string()
}

/// A computed number without its last digits, which are traces of binary arithmetic.
pub(crate) fn tidy(number: f64) -> f64 {
    rounded(number, 12).parse().unwrap_or(number)
}

/// "3.14 MPa".
pub(crate) fn quantity(number: f64, unit: &str) -> String {
    format!("{} {unit}", rounded(number, 3)).trim_end().into()
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How many rows are in each state. Failures are named only if there are any.
pub(crate) fn tally(
    measured: usize,
    pending: usize,
    failed: usize,
    skipped: usize,
    open: usize,
) -> String {
    let failed = if failed > 0 { format!(" {failed} failed,") } else { String::new() };
    format!("{measured} measured, {pending} pending,{failed} {skipped} skipped, {open} open.")
}

#[test]
fn rounding_keeps_the_whole_part() {
    let shown = [0.0123456, -123456.7, 1.0, 0.0, 1.23456e300].map(|number| rounded(number, 3));
    assert_eq!(shown, ["0.0123", "-123457", "1", "0", "1.23e300"]);
}
