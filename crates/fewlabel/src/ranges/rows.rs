//! Invented rows as rows of the user's table, ready to paste.

use crate::Campaign;
use crate::stage::Candidate;
use crate::table::{Column, Listing, Sheet, Value};
use crate::wording::tidy;

impl Campaign {
    /// The table's columns for `rows`, between `row` with the columns `before` it, and those `after`.
    pub(crate) fn listing_of(
        &self,
        rows: &[Candidate],
        mut before: Vec<Column>,
        after: Vec<Column>,
    ) -> Listing<'_> {
        let listed =
            |row: &Candidate| if let Candidate::Listed(row) = row { Some(*row) } else { None };
        before.push(Column::of_numbers(
            "row",
            rows.iter()
                .map(|row| listed(row).map_or(f64::NAN, |row| self.sheet.row_number(row) as f64)),
        ));
        if self.ranges.is_none() {
            return self.listing(rows.iter().filter_map(listed).collect(), before, after);
        }
        let sheet = self.sheet_of(rows);
        self.decorated(Listing::around(&sheet, (0..rows.len()).collect(), before, after)).detached()
    }

    pub(crate) fn sheet_of(&self, rows: &[Candidate]) -> Sheet {
        let id = self.inputs.id_name().and_then(|name| self.sheet.position(name));
        let mut fresh_ids = id.map(|column| FreshIds::after(&self.sheet.columns()[column]));
        let mut sheet = self.sheet.select(&[]);
        for row in rows {
            let point = match row {
                &Candidate::Listed(row) => {
                    sheet.push_row(|name| {
                        self.sheet
                            .position(name)
                            .map_or(Value::EMPTY, |column| self.sheet.columns()[column].get(row))
                    });
                    continue;
                }
                Candidate::Invented(point) => point,
            };
            let fresh_id = fresh_ids.as_mut().map(FreshIds::next).unwrap_or_default();
            sheet.push_row(|name| {
                let input = self
                    .inputs
                    .all()
                    .iter()
                    .find(|input| input.name() == name)
                    .zip(self.ranges.as_ref());
                let formula = self
                    .brief
                    .known
                    .iter()
                    .find(|known| known.name.eq_ignore_ascii_case(name))
                    .and_then(|known| known.formula.as_ref());
                match (input.map(|(input, ranges)| (input, point[ranges.variable(input)])), formula)
                {
                    (Some((input, level)), _) if input.is_categorical() => {
                        Value::Text(&input.levels()[level as usize])
                    }
                    (Some((_, number)), _) => Value::Number(number),
                    (_, Some(formula)) => Value::Number(tidy(formula.at(|input| point[input]))),
                    _ if self.sheet.position(name) == id => fresh_id
                        .parse::<u32>()
                        .ok()
                        .filter(|_| !fresh_id.starts_with('0'))
                        .map_or(Value::Text(&fresh_id), |number| Value::Number(number.into())),
                    _ => Value::EMPTY,
                }
            });
        }
        sheet
    }
}

/// IDs that go on from the highest: `P-012` is followed by `P-013`.
struct FreshIds {
    prefix: String,
    digits: usize,
    last: u128,
}

impl FreshIds {
    fn after(column: &Column) -> Self {
        let numbered = |value: Value<'_>| {
            let id = value.trimmed();
            let prefix = id.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((
                id[prefix.len()..].parse::<u128>().ok()?,
                id.len() - prefix.len(),
                prefix.to_owned(),
            ))
        };
        let unnumbered = if column.values().all(Value::is_empty) { "" } else { "new-" };
        let (last, digits, prefix) =
            column.values().filter_map(numbered).max().unwrap_or((0, 1, unnumbered.into()));
        Self { prefix, digits, last }
    }

    fn next(&mut self) -> String {
        self.last = self.last.wrapping_add(1);
        format!("{}{:0digits$}", self.prefix, self.last, digits = self.digits)
    }
}
