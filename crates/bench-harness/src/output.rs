//! A study's folder: figures, tables, `index.html` and the record of what produced them.

use crate::raw::{self, RawFolder, write_atomically};
use crate::source::Source;
use crate::{Error, Options};
use fewlabel_report::{Figure, Page, Table};
use fewlabel_table::{Column, Format, Listing, Value};
use serde::Serialize;
use std::path::PathBuf;

/// A study's folder while it is being filled.
pub struct Output {
    folder: PathBuf,
    page: Page,
    record: Record,
}

#[derive(Serialize)]
struct Record {
    format: u32,
    version: &'static str,
    seed: u64,
    runs: usize,
    quick: bool,
    data: Vec<DataRecord>,
    left_out: Vec<String>,
    notes: Vec<String>,
    partial: bool,
    files: Vec<String>,
    manifest: String,
}

#[derive(Serialize)]
struct DataRecord {
    name: String,
    sha256: String,
    raw: String,
}

/// A finished study.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The page that shows everything.
    pub index: PathBuf,
    /// For each data set that was left out, why, and how to get it.
    pub left_out: Vec<String>,
    /// Columns that were left out, and gaps that were filled.
    pub notes: Vec<String>,
}

impl Output {
    pub(crate) fn new(
        source: &Source,
        title: &str,
        seed: u64,
        runs: usize,
        options: &Options,
    ) -> Self {
        let mut page = Page::new(title);
        if options.quick {
            page.notice(
                "A quick run: it checks that everything works, and is too small to support a \
                 conclusion.",
            );
        }
        let record = Record {
            format: raw::FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            seed,
            runs,
            quick: options.quick,
            data: Vec::new(),
            left_out: Vec::new(),
            notes: Vec::new(),
            partial: false,
            files: Vec::new(),
            manifest: source.text.clone(),
        };
        Self { folder: options.out.clone(), page, record }
    }

    /// Notes a data set that is in the study, and opens the folder of its raw results.
    pub(crate) fn include(
        &mut self,
        name: &str,
        sha256: &str,
        settings: &impl Serialize,
    ) -> Result<RawFolder, Error> {
        let folder = RawFolder::create(&self.folder, name, &(self.record.seed, sha256, settings))?;
        self.record.data.push(DataRecord {
            name: name.into(),
            sha256: sha256.into(),
            raw: folder.relative.clone(),
        });
        Ok(folder)
    }

    /// Notes a data set that could not be had, or fails if the run is strict and needs it.
    pub(crate) fn leave_out(
        &mut self,
        name: &str,
        reason: &str,
        optional: bool,
        options: &Options,
    ) -> Result<(), Error> {
        if options.strict && !optional {
            return Err(Error::data(name, reason));
        }
        let note =
            format!("Left out {name}{}: {reason}.", if optional { " (optional)" } else { "" });
        if optional {
            self.page.text(&note)
        } else {
            self.page.notice(&format!("{note} Averages are partial."))
        }
        self.record.left_out.push(note);
        self.record.partial |= !optional;
        Ok(())
    }

    /// Tells how a data set was read, on the page and in the outcome.
    pub(crate) fn remark(&mut self, note: String) {
        self.page.text(&note);
        self.record.notes.push(note);
    }

    /// Notes a data set whose runs are not kept.
    pub(crate) fn include_unsaved(&mut self, name: &str, sha256: String) {
        self.record.data.push(DataRecord { name: name.into(), sha256, raw: String::new() });
    }

    /// Fails when every data set was left out.
    pub(crate) fn require_data(&self) -> Result<(), Error> {
        if self.record.data.is_empty() {
            Err(Error::NoData(self.record.left_out.join("\n")))
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.record.partial
    }

    /// The page, to add text to.
    pub fn page(&mut self) -> &mut Page {
        &mut self.page
    }

    /// Writes `name.svg` and shows it on the page.
    pub fn figure(&mut self, name: &str, caption: &str, figure: &Figure) -> Result<(), Error> {
        let svg = figure.to_svg();
        self.page.figure(caption, &svg);
        self.write(&format!("{name}.svg"), svg.as_bytes())
    }

    /// Writes `name.csv` and `name.md`, and shows the table on the page with any others beside it.
    pub fn table(
        &mut self,
        name: &str,
        caption: &str,
        table: &Table,
        beside: &[(&str, &Table)],
    ) -> Result<(), Error> {
        self.page.tables([(caption, table)].into_iter().chain(beside.iter().copied()));
        self.write(&format!("{name}.md"), table.to_markdown().as_bytes())?;
        self.csv(name, table)
    }

    /// Writes `name.csv` alone.
    pub fn csv(&mut self, name: &str, table: &Table) -> Result<(), Error> {
        let column = |(j, name): (usize, &String)| {
            Column::new(name, table.rows().iter().map(|row| Value::Text(&row[j])))
        };
        let listing = Listing::new((0..).zip(table.header()).map(column).collect());
        let mut bytes = Vec::new();
        listing.write(Format::Csv, &mut bytes).map_err(Error::io(&self.folder))?;
        self.write(&format!("{name}.csv"), &bytes)
    }

    /// Writes `index.html` and `record.json`, and removes the figures and tables of an earlier
    /// study in this folder, which would pass for this one's. Raw results are never removed.
    pub fn finish(mut self) -> Result<Outcome, Error> {
        let Record { version, seed, runs, .. } = self.record;
        self.page.text(&format!(
            "fewlabel {version}, seed {seed}, {runs} runs. record.json has the manifest and the \
             data's checksums."
        ));
        self.write("index.html", self.page.to_html().as_bytes())?;
        let path = self.folder.join("record.json");
        let earlier: serde_json::Value = std::fs::read(&path)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        for entry in self.folder.read_dir().map_err(Error::io(&self.folder))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let listed = earlier["files"]
                .as_array()
                .is_some_and(|files| files.iter().any(|file| *file == name));
            if listed && !self.record.files.contains(&name) {
                std::fs::remove_file(entry.path()).map_err(Error::io(&entry.path()))?;
            }
        }
        write_atomically(
            &path,
            &serde_json::to_vec_pretty(&self.record).map_err(Error::io(&path))?,
        )?;
        Ok(Outcome {
            index: self.folder.join("index.html"),
            left_out: self.record.left_out,
            notes: self.record.notes,
        })
    }

    pub(crate) fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.record.files.push(name.into());
        std::fs::create_dir_all(&self.folder).map_err(Error::io(&self.folder))?;
        write_atomically(&self.folder.join(name), bytes)
    }
}
