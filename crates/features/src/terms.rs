//! The terms of a text: its words, and the runs of letters within them.
//!
//! Runs of letters bridge typing errors and inflections, and stand in for words in scripts that are
//! written without spaces.

use fewlabel_seed::Seed;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_RUN: usize = 5;
/// From Thai on, a script may have no spaces, and a single character may be a word.
const FIRST_UNSPACED: char = '\u{e00}';
/// The start of a long text says enough, and keeps the work bounded.
const MOST_CHARACTERS: usize = 4000;

/// The hash of each different term and how often it occurs, in ascending order.
pub(crate) fn terms(text: &str) -> Vec<(u64, usize)> {
    let letters = Vec::from_iter(text.nfkc().flat_map(char::to_lowercase).take(MOST_CHARACTERS));
    let is_part_of_a_word =
        |&c: &char| c.is_alphanumeric() || is_combining_mark(c) || c >= '\u{1f000}';
    let mut hashes = Vec::new();
    let mut padded: Vec<char> = Vec::new();
    for word in letters.split(|c| !is_part_of_a_word(c)).filter(|word| !word.is_empty()) {
        hashes.push(word.iter().fold(Seed::new(1), |key, &c| key.numbered(c.into())).to_bits());
        padded.clear();
        padded.extend([' '].iter().chain(word).chain(&[' ']));
        for start in 0..padded.len() {
            let mut key = Seed::new(0);
            for (offset, &c) in padded[start..].iter().take(LONGEST_RUN).enumerate() {
                key = key.numbered(u64::from(c));
                hashes.extend((offset > 0 || c >= FIRST_UNSPACED).then(|| key.to_bits()));
            }
        }
    }
    hashes.sort_unstable();
    hashes.chunk_by(|a, b| a == b).map(|equals| (equals[0], equals.len())).collect()
}

#[test]
fn case_width_accents_and_punctuation_do_not_matter() {
    assert_eq!(terms("Caf\u{e9}, ＮＯＷ!"), terms("now cafe\u{301}"));
    // The word, and " a", " ab", " ab ", "ab", "ab " and "b ".
    assert_eq!(terms("ab ab").iter().map(|term| term.1).collect::<Vec<_>>(), [2; 7]);
}
