//! Parquet. Rows are numbered as they would be under a header.

mod arrow_schema;
mod cells;

use super::builder::Builder;
use crate::{Error, Layout, Sheet, Value};
use cells::ColumnReader;
use parquet::basic::ConvertedType;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::Type;

pub(super) fn read(file: &str, bytes: Vec<u8>, layout: &Layout) -> Result<Sheet, Error> {
    let damaged = |reason: &dyn std::fmt::Display| {
        Error::unreadable(file, format!("this Parquet file cannot be read ({reason})"))
            .advise("write it again, or as CSV")
    };
    let read = || {
        let reader = SerializedFileReader::new(bytes::Bytes::from(bytes))
            .map_err(|reason| damaged(&reason))?;
        let metadata = reader.metadata().file_metadata();
        let ticks = entry(metadata, "ARROW:schema")
            .and_then(arrow_schema::duration_ticks)
            .unwrap_or_default();
        // The row reader cannot give intervals.
        let mut fields = metadata.schema().get_fields().to_vec();
        fields.retain(|field| field.get_basic_info().converted_type() != ConvertedType::INTERVAL);
        let mut columns = Vec::from_iter(
            fields.iter().map(|field| ColumnReader::new(field, ticks.get(field.name()).copied())),
        );
        let index = RangeIndex::of(metadata)
            .filter(|index| fields.iter().all(|field| field.name() != index.name));
        let names = Vec::from_iter(
            fields
                .iter()
                .map(|field| field.name().to_owned())
                .chain(index.iter().map(|index| index.name.clone())),
        );
        Sheet::check_size(file, metadata.num_rows() as usize, names.len())?;

        let projection =
            Type::group_type_builder(metadata.schema().name()).with_fields(fields).build();
        let rows = projection
            .and_then(|projection| reader.get_row_iter(Some(projection)))
            .map_err(|reason| damaged(&reason))?;
        let mut builder = Builder::new(file, 1, &names, layout)?;
        for (position, row) in rows.enumerate() {
            let fields = row.map_err(|reason| damaged(&reason))?.into_columns();
            let cells = Vec::from_iter(
                columns.iter_mut().zip(&fields).map(|(column, (_, field))| column.cell(field)),
            );
            let label =
                index.iter().map(|index| Value::Number(index.start + index.step * position as f64));
            let before = builder.rows();
            builder.push(
                position + 2,
                Vec::from_iter(cells.iter().map(cells::Cell::value).chain(label)).into_iter(),
            )?;
            if builder.rows() > before {
                columns
                    .iter_mut()
                    .zip(&fields)
                    .for_each(|(column, (_, field))| column.keep_list(field, before));
            }
        }
        let rows = builder.rows();
        columns
            .into_iter()
            .enumerate()
            .for_each(|(position, column)| column.finish(rows, builder.origin(position)));
        builder.finish()
    };
    // The row reader panics on some damage.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(damaged(&"it is damaged, or has a column of an unusual type")))
}

fn entry<'a>(metadata: &'a FileMetaData, key: &str) -> Option<&'a str> {
    metadata.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}

/// An index of evenly spaced numbers, for which pandas stores no column.
#[derive(serde::Deserialize)]
struct RangeIndex {
    name: String,
    start: f64,
    step: f64,
}

impl RangeIndex {
    /// `None` unless it has a name.
    fn of(metadata: &FileMetaData) -> Option<Self> {
        let mut pandas: serde_json::Value =
            serde_json::from_str(entry(metadata, "pandas")?).ok()?;
        serde_json::from_value(pandas.pointer_mut("/index_columns/0")?.take()).ok()
    }
}
