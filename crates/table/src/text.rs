//! Users' text inside our sentences.

use std::borrow::Cow;
use std::fmt;
use unicode_normalization::UnicodeNormalization;

/// `text` with a space for each character that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}

/// A user's text in quotes, cut short if it is long.
pub fn quoted(text: impl fmt::Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The first few of `items`, with commas.
pub fn listed<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(20).map(|item| item.to_string())).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Text with each accent joined to its letter, which macOS often keeps apart, and with the full-width
/// letters of East Asian keyboards made plain. Other compatibility forms, such as ², stay.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    let narrow =
        |c: char| if ('！'..='～').contains(&c) { c.nfkc().next().unwrap_or(c) } else { c };
    if text.is_ascii() { text.into() } else { String::from_iter(text.nfc().map(narrow)).into() }
}

/// Text without the differences of case and spacing that typists make.
pub fn folded(text: &str) -> String {
    Vec::from_iter(composed(text).split_whitespace()).join(" ").to_lowercase()
}

/// The one of `names` that `typed` is likeliest to be a slip for, if any is close.
pub fn nearest<T: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let typed = folded(typed);
    let scored =
        names.into_iter().map(|name| (strsim::jaro_winkler(&typed, &folded(name.as_ref())), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.75).map(|best| best.1)
}
