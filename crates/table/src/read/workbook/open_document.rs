//! The merged cells of an ODS file, which the workbook library does not report.

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

/// Takes the file's `content.xml`.
pub(super) fn merged_ranges(content: &str, sheet: &str) -> Vec<Dimensions> {
    let mut reader = quick_xml::Reader::from_str(content);
    let mut ranges = Vec::new();
    let mut is_wanted = false;
    let [mut row, mut next_row, mut column] = [0u32; 3];
    loop {
        let element = match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => element,
            Ok(Event::Eof) | Err(_) => return ranges,
            Ok(_) => continue,
        };
        let count = |name| {
            attribute(&element, name).and_then(|text| text.parse().ok()).unwrap_or(1u32).max(1)
        };
        match element.name().as_ref() {
            "table:table" => {
                is_wanted = attribute(&element, "table:name").is_some_and(|name| name == sheet);
                next_row = 0;
            }
            "table:table-row" => {
                row = next_row;
                next_row = row.saturating_add(count("table:number-rows-repeated"));
                column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" if is_wanted => {
                let end = (
                    row.saturating_add(count("table:number-rows-spanned") - 1),
                    column.saturating_add(count("table:number-columns-spanned") - 1),
                );
                ranges.extend(
                    (end != (row, column)).then_some(Dimensions { start: (row, column), end }),
                );
                column = column.saturating_add(count("table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(quick_xml::escape::unescape(&element.try_get_attribute(name).ok()??.value).ok()?.into())
}
