//! What a page says about where its figures came from.

use crate::table::{Format, Listing, Sheet};
use fewlabel_datasets::sha256;

/// The SHA-256 of the sheet as plain CSV, which is that of the file if it is plain CSV.
pub(crate) fn checksum(sheet: &Sheet) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    Listing::around(sheet, (0..sheet.rows()).collect(), Vec::new(), Vec::new())
        .write(Format::Csv, &mut bytes)
        .ok();
    sha256(&bytes)
}

impl crate::Campaign {
    pub(crate) fn provenance(&self) -> String {
        let mut text = format!(
            "Made by fewlabel {} with seed {}. SHA-256 checksum of {}, as CSV: {}.",
            env!("CARGO_PKG_VERSION"),
            self.options.seed,
            self.sheet.file_name(),
            checksum(&self.sheet)
        );
        if self
            .targets
            .iter()
            .zip(&self.results)
            .any(|(target, results)| !target.in_table.results().known().eq(results.known()))
        {
            let lines = self.results.iter().flat_map(|results| {
                results.known().map(|(row, outcome)| format!("{row} {outcome:?}\n"))
            });
            text += &format!(
                " Of all results, with those kept apart: {}.",
                sha256(String::from_iter(lines).as_bytes())
            );
        }
        text
    }
}

/// The date in UTC.
pub(super) fn today() -> String {
    let seconds = std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64);
    chrono::DateTime::from_timestamp(seconds, 0).unwrap_or_default().date_naive().to_string()
}
