//! Parquet. Rows are numbered as they would be under a header.

use super::builder::Builder;
use crate::{Error, Layout, Sheet, Value};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

pub(super) fn read(file: &str, bytes: Vec<u8>, layout: &Layout) -> Result<Sheet, Error> {
    let damaged = |reason: &dyn std::fmt::Display| {
        Error::unreadable(file, format!("this Parquet file cannot be read ({reason})"))
            .advise("write it again with snappy or zstd, or as CSV")
    };
    let read = || {
        let reader = SerializedFileReader::new(bytes::Bytes::from(bytes))
            .map_err(|reason| damaged(&reason))?;
        let metadata = reader.metadata().file_metadata();
        let names = Vec::from_iter(
            metadata.schema().get_fields().iter().map(|field| field.name().to_owned()),
        );
        Sheet::check_size(file, metadata.num_rows() as usize, names.len())?;
        let mut builder = Builder::new(file, 1, &names, layout)?;
        for (number, row) in
            (2..).zip(reader.get_row_iter(None).map_err(|reason| damaged(&reason))?)
        {
            let fields = Vec::from_iter(
                row.map_err(|reason| damaged(&reason))?
                    .into_columns()
                    .into_iter()
                    .map(|(_, field)| plain(field)),
            );
            builder.push(number, fields.iter().map(value))?;
        }
        builder.finish()
    };
    // The row reader panics on types that it does not know and on some damage.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(damaged(&"it is damaged, or has a column of an unusual type")))
}

fn plain(field: Field) -> Field {
    match field {
        Field::Null | Field::Double(_) | Field::Float(_) | Field::Str(_) => field,
        Field::Bool(truth) => Field::Str(truth.to_string().to_uppercase()),
        Field::Bytes(bytes) => Field::Str(String::from_utf8_lossy(bytes.data()).into()),
        // Whole numbers of more digits than a float holds are IDs, and stay as they are.
        _ => match field.to_string() {
            text if text.len() > 15 && !text.contains('.') => Field::Str(text),
            text => text.parse().map_or(Field::Str(text), Field::Double),
        },
    }
}

fn value(field: &Field) -> Value<'_> {
    match field {
        Field::Double(number) => Value::Number(*number),
        Field::Float(number) => Value::from_f32(*number),
        Field::Str(text) => Value::Text(text),
        _ => Value::EMPTY,
    }
}
