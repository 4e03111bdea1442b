//! Users' files for the commands to read.

use super::data;
use super::matrix_file::Matrix;
use anyhow::Result;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// A table with the inputs `x0`, `x1` and so on, whose first rows are measured.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) inputs: usize,
    pub(super) labels: usize,
    /// One is called `y`, and several `y0`, `y1` and so on.
    pub(super) targets: usize,
    /// The levels of one more input, a category, or 0.
    pub(super) levels: usize,
}

impl Shape {
    pub(super) const fn new(rows: usize, inputs: usize, labels: usize) -> Self {
        Self { rows, inputs, labels, targets: 1, levels: 0 }
    }

    /// Labels that are a large part of the table shrink with it.
    pub(super) fn with_rows_divided(self, divisor: usize) -> Self {
        let labels = if self.labels > 1000 { self.labels / divisor } else { self.labels };
        Self { rows: self.rows / divisor, labels, ..self }
    }

    pub(super) fn write(self, folder: &Path) -> Result<()> {
        let mut header = Vec::from_iter((0..self.inputs).map(|input| format!("x{input}")));
        header.extend((self.levels > 0).then(|| "kind".into()));
        header.extend((0..self.targets).map(|target| match self.targets {
            1 => "y".into(),
            _ => format!("y{target}"),
        }));
        let mut out = BufWriter::new(File::create(folder.join("table.csv"))?);
        writeln!(out, "{}", header.join(","))?;
        let table = data::generated(self.rows, self.inputs);
        for (row, values) in table.values.chunks(table.columns).enumerate() {
            let (x, y) = (&values[..self.inputs], values[self.inputs]);
            x.iter().try_for_each(|value| write!(out, "{value:.4},"))?;
            if self.levels > 0 {
                write!(out, "kind-{},", row % self.levels)?;
            }
            for target in 0..self.targets {
                if row < self.labels {
                    write!(out, "{:.4}", y + 0.1 * target as f32 * x[target % self.inputs])?;
                }
                out.write_all(if target + 1 < self.targets { b"," } else { b"\n" })?;
            }
        }
        Ok(out.flush()?)
    }

    /// Rows around one centre for each class, with the row's number deciding its class.
    fn clustered(self, classes: usize, spread: f32) -> Matrix {
        let drawn = data::generated(classes + self.rows, self.inputs);
        let row = |at: usize| &drawn.values[at * drawn.columns..][..self.inputs];
        let around = |at| row(at % classes).iter().zip(row(classes + at));
        let values = (0..self.rows).flat_map(around).map(|(centre, noise)| centre + spread * noise);
        Matrix { values: values.collect(), columns: self.inputs }
    }

    fn class_cell(self, row: usize, classes: usize) -> String {
        if row < self.labels { format!("class-{}", row % classes) } else { String::new() }
    }

    pub(super) fn write_classes(self, folder: &Path, classes: usize) -> Result<()> {
        let mut out = BufWriter::new(File::create(folder.join("table.csv"))?);
        writeln!(
            out,
            "{}y",
            String::from_iter((0..self.inputs).map(|input| format!("x{input},")))
        )?;
        for (row, values) in self.clustered(classes, 0.5).values.chunks(self.inputs).enumerate() {
            values.iter().try_for_each(|value| write!(out, "{value:.4},"))?;
            writeln!(out, "{}", self.class_cell(row, classes))?;
        }
        Ok(out.flush()?)
    }

    /// The table holds only IDs and classes, and the inputs go to `table.npy`.
    pub(super) fn write_embedded(self, folder: &Path, classes: usize) -> Result<()> {
        let lines = (0..self.rows).map(|row| format!("{row},{}\n", self.class_cell(row, classes)));
        std::fs::write(folder.join("table.csv"), format!("id,y\n{}", String::from_iter(lines)))?;
        let shape = (self.rows, self.inputs);
        let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape:?}}}");
        let mut bytes = b"\x93NUMPY\x01\x00\x76\x00".to_vec();
        writeln!(bytes, "{header:117}")?;
        bytes.extend(
            self.clustered(classes, 4.0).values.iter().flat_map(|value| value.to_le_bytes()),
        );
        Ok(std::fs::write(folder.join("table.npy"), bytes)?)
    }
}
