//! Parquet's values as cells, by their logical types.

use crate::origin::Origin;
use crate::values::date::spell_duration;
use crate::{Value, limits};
use parquet::basic::LogicalType;
use parquet::record::Field;
use parquet::schema::types::Type;
use std::borrow::Cow;

/// A number with more digits than this is an ID, and stays text.
const EXACT_DIGITS: usize = 15;
/// A longer list, or longer binary data, is only described.
const SHOWN_ITEMS: usize = 32;

pub(super) enum Cell<'a> {
    Number(f64),
    Text(Cow<'a, str>),
}

impl Cell<'_> {
    pub(super) fn value(&self) -> Value<'_> {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text),
        }
    }
}

pub(super) struct ColumnReader {
    logical_type: Option<LogicalType>,
    /// In a second, if the column holds durations.
    ticks: Option<f64>,
    unusable: Option<&'static str>,
    elements: Vec<Vec<f64>>,
}

impl ColumnReader {
    pub(super) fn new(field: &Type, ticks: Option<f64>) -> Self {
        Self {
            logical_type: field.get_basic_info().logical_type_ref().cloned(),
            ticks,
            unusable: None,
            elements: Vec::new(),
        }
    }

    pub(super) fn cell<'a>(&mut self, field: &'a Field) -> Cell<'a> {
        let text = match (field, &self.logical_type) {
            (Field::Null, _) => String::new(),
            (&Field::Double(number), _) => return Cell::Number(number),
            (&Field::Float(number), _) if let Value::Number(number) = Value::from_f32(number) => {
                return Cell::Number(number);
            }
            (Field::Str(text), _) if text.len() <= limits::CELL_CHARACTERS => {
                return Cell::Text(text.into());
            }
            (Field::Str(text), _) => self.described(
                "very long text",
                format!("{}…", String::from_iter(text.chars().take(200))),
            ),
            (Field::Bool(truth), _) => truth.to_string().to_uppercase(),
            (&Field::Long(count), _) if let Some(ticks) = self.ticks => {
                spell_duration(count as f64 / ticks)
            }
            // Only nanoseconds come as bare numbers.
            (&Field::Long(nanos), Some(LogicalType::Timestamp { .. })) => {
                spell_moment(nanos / 1000)
            }
            (&Field::Long(nanos), Some(LogicalType::Time { .. })) => {
                spell_duration(nanos as f64 / 1e9)
            }
            (&Field::TimestampMicros(micros), _) => spell_moment(micros),
            (&Field::TimestampMillis(millis), _) => spell_moment(millis.saturating_mul(1000)),
            (&Field::Date(days), _) => spell_moment(i64::from(days).saturating_mul(86_400_000_000)),
            (&Field::TimeMicros(micros), _) => spell_duration(micros as f64 / 1e6),
            (&Field::TimeMillis(millis), _) => spell_duration(f64::from(millis) / 1e3),
            (Field::Bytes(bytes), Some(LogicalType::Uuid)) if bytes.len() == 16 => {
                [0..4, 4..6, 6..8, 8..10, 10..16]
                    .map(|part| hexadecimal(&bytes.data()[part]))
                    .join("-")
            }
            (Field::Bytes(bytes), _) => match std::str::from_utf8(bytes.data()) {
                Ok(text) if text.len() <= limits::CELL_CHARACTERS && !text.contains('\0') => {
                    text.into()
                }
                _ if bytes.len() <= SHOWN_ITEMS => hexadecimal(bytes.data()),
                _ => self.described("binary data", format!("[{} bytes]", bytes.len())),
            },
            (Field::ListInternal(list), _) if list.len() > SHOWN_ITEMS => {
                format!("[{} values]", list.len())
            }
            (Field::ListInternal(_), _) => field.to_string().chars().take(2000).collect(),
            (Field::Group(_) | Field::MapInternal(_), _) => {
                self.described("nested data", field.to_string().chars().take(200).collect())
            }
            _ => {
                let text = field.to_string();
                let text = text.trim_end_matches('.');
                let digits =
                    text.trim_end_matches('0').chars().filter(char::is_ascii_digit).count();
                let is_exact = if text.contains('.') { digits } else { text.len() } <= EXACT_DIGITS;
                return text
                    .parse()
                    .ok()
                    .filter(|_| is_exact)
                    .map_or_else(|| Cell::Text(text.to_owned().into()), Cell::Number);
            }
        };
        Cell::Text(text.into())
    }

    fn described(&mut self, kind: &'static str, description: String) -> String {
        self.unusable = Some(kind);
        description
    }

    /// Keeps the numbers of a list, in a row that has `rows` others before it.
    pub(super) fn keep_list(&mut self, field: &Field, rows: usize) {
        let (Field::ListInternal(list), None) = (field, self.unusable) else { return };
        if rows == 0 && list.len() <= limits::COLUMNS {
            self.elements = vec![Vec::new(); list.len()];
        }
        let number = |element: &Field| match *element {
            Field::Double(number) => Some(number),
            Field::Float(number) => Some(number.into()),
            Field::Str(_) => None,
            _ => element.to_string().parse().ok(),
        };
        let numbers = list
            .elements()
            .iter()
            .map(|element| number(element).filter(|number| number.is_finite()));
        match numbers.collect::<Option<Vec<f64>>>() {
            _ if list.len() > limits::COLUMNS => self.unusable = Some("very long lists"),
            Some(numbers) if numbers.len() == self.elements.len() => self
                .elements
                .iter_mut()
                .zip(numbers)
                .for_each(|(values, number)| values.push(number)),
            Some(_) => self.unusable = Some("lists of different lengths"),
            None => self.unusable = Some("lists that hold more than finite numbers"),
        }
    }

    pub(super) fn finish(self, rows: usize, origin: &mut Origin) {
        let has_gaps = self.elements.first().is_some_and(|values| values.len() < rows);
        origin.unusable = self.unusable.or(has_gaps.then_some("lists of different lengths"));
        if origin.unusable.is_none() {
            origin.elements = self.elements.into_iter().map(Into::into).collect();
        }
    }
}

fn spell_moment(micros: i64) -> String {
    let moment = chrono::DateTime::from_timestamp_micros(micros)
        .map(|moment| moment.naive_utc().to_string());
    moment.map_or_else(|| micros.to_string(), |text| text.trim_end_matches(" 00:00:00").into())
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
