//! The units of durations. Parquet has no type for them, so Arrow notes them in its own schema.
//!
//! That is a FlatBuffer, of which a few fields are read here, by their slots in Arrow's
//! `Message.fbs` and `Schema.fbs`. The Arrow crates would double the time of a build.

use base64::Engine;
use std::collections::HashMap;

const MESSAGE_HEADER: usize = 2;
const SCHEMA_FIELDS: usize = 1;
const FIELD_NAME: usize = 0;
const FIELD_TYPE_TAG: usize = 2;
const FIELD_TYPE: usize = 3;
const DURATION_TAG: u8 = 18;
const DURATION_UNIT: usize = 0;
const MILLISECONDS: u8 = 1;

/// For each column of durations, its ticks in a second.
pub(super) fn duration_ticks(encoded: &str) -> Option<HashMap<String, f64>> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
    let buffer = Buffer(bytes.get(8..)?);
    let schema = buffer.child(buffer.follow(0)?, MESSAGE_HEADER)?;
    let fields = buffer.child(schema, SCHEMA_FIELDS)?;
    let duration = |position: usize| {
        let field = buffer.follow(fields + 4 + 4 * position)?;
        (*buffer.0.get(buffer.slot(field, FIELD_TYPE_TAG)?)? == DURATION_TAG).then_some(())?;
        let unit = buffer
            .slot(buffer.child(field, FIELD_TYPE)?, DURATION_UNIT)
            .map_or(Some(&MILLISECONDS), |at| buffer.0.get(at))?;
        let name = buffer.child(field, FIELD_NAME)?;
        let name = buffer.0.get(name + 4..)?.get(..buffer.number(name)? as usize)?;
        Some((String::from_utf8_lossy(name).into(), 1000f64.powi((*unit).into())))
    };
    Some((0..(buffer.number(fields)? as usize).min(bytes.len())).filter_map(duration).collect())
}

struct Buffer<'a>(&'a [u8]);

impl Buffer<'_> {
    fn number(&self, at: usize) -> Option<i32> {
        Some(i32::from_le_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add_signed(self.number(at)? as isize)
    }

    /// Where a table keeps one of its fields, unless that has its default.
    fn slot(&self, table: usize, slot: usize) -> Option<usize> {
        let directory = table.checked_add_signed(-(self.number(table)? as isize))?;
        let short =
            |at: usize| Some(usize::from(u16::from_le_bytes(*self.0.get(at..)?.first_chunk()?)));
        let entry = 4 + 2 * slot;
        short(directory + entry)
            .filter(|&offset| offset > 0 && Some(entry) < short(directory))
            .map(|offset| table + offset)
    }

    fn child(&self, table: usize, slot: usize) -> Option<usize> {
        self.follow(self.slot(table, slot)?)
    }
}
