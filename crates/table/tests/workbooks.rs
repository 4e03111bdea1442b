//! Workbooks as laboratories keep them, each built by its test.

use calamine::{Data, Reader};
use fewlabel_table::{
    Column, Error, Format, Inputs, Layout, Listing, Roles, Sheet, Spelling, Target, Value,
};
use rust_xlsxwriter::{Format as Style, Formula, Workbook, Worksheet};
use std::io::{Cursor, Write};

/// Four rows under `x`, `w` and `y`, of which `fill` gives `x` or changes the others.
fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Workbook {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["x", "w", "y"])
        .unwrap()
        .write_column(1, 1, [10, 30, 20, 50])
        .unwrap()
        .write_column(1, 2, [1, 2, 4, 3])
        .unwrap();
    fill(sheet);
    workbook
}

fn parse(bytes: Vec<u8>) -> Result<Sheet, Error> {
    Sheet::parse("t", bytes, &Layout::default(), &["y"])
}

fn sheet(mut workbook: Workbook) -> Sheet {
    parse(workbook.save_to_buffer().unwrap()).unwrap()
}

fn inputs(sheet: &Sheet) -> Result<Inputs, Error> {
    Inputs::read(sheet, &["y"], &[], &Roles::default(), &Spelling::default())
}

fn x(sheet: &Sheet) -> Vec<f64> {
    inputs(sheet).unwrap().all()[0].values().to_vec()
}

fn stored_archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive
            .start_file(
                name,
                zip::write::SimpleFileOptions::default()
                    .compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn open_document(rows: &[&str]) -> Vec<u8> {
    let text = |name| {
        format!(
            "<table:table-cell office:value-type=\"string\"><text:p>{name}</text:p></table:table-cell>"
        )
    };
    let header = ["x", "w", "y"].map(text).concat();
    let rows = String::from_iter(
        [&*header]
            .iter()
            .chain(rows)
            .map(|cells| format!("<table:table-row>{cells}</table:table-row>")),
    );
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"s\">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"
    );
    let content =
        content.replace("<n ", "<table:table-cell office:value-type=\"float\" office:value=");
    stored_archive(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

#[test]
fn every_cell_of_a_merged_range_has_its_value() {
    let merged = workbook(|sheet| {
        sheet.merge_range(1, 0, 2, 0, "", &Style::new()).unwrap().write(1, 0, 7).unwrap();
        sheet.merge_range(3, 0, 900, 0, "", &Style::new()).unwrap().write(3, 0, 9).unwrap();
    });
    assert_eq!(x(&sheet(merged)), [7.0, 7.0, 9.0, 9.0]);
    let open = "<table:table-cell table:formula=\"of:=IF([.E2]=1;2;&quot;&quot;)\"><text:p/></table:table-cell>";
    let bytes = open_document(&[
        "<n \"7\" table:number-rows-spanned=\"2\"/><n \"1.5\"/><n \"2\"/>",
        &format!("<table:covered-table-cell/><n \"3\"/>{open}"),
        "<n \"9\"/><n \"4\"/><n \"5\"/>",
    ]);
    let sheet = parse(bytes).unwrap();
    assert_eq!(x(&sheet), [7.0, 7.0, 9.0]);
    assert_eq!(Target::read(&sheet, "y", &Spelling::default()).unwrap().results().counts().open, 1);
}

#[test]
fn a_flipped_bit_is_refused() {
    let mut bytes = open_document(&["<n \"7777\"/><n \"1\"/><n \"2\"/>"]);
    let digit = bytes.windows(4).position(|window| window == b"7777").unwrap();
    bytes[digit] ^= 1;
    assert!(parse(bytes).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn formulas_that_measured_nothing_are_not_taken_in_silence() {
    let with = |results: [&str; 3]| {
        let mut workbook = workbook(|sheet| {
            for (row, result) in (1..).zip(results) {
                sheet
                    .write(row, 2, Formula::new(format!("='Day 1'!$A{row}/10")).set_result(result))
                    .unwrap();
            }
        });
        workbook.add_worksheet().set_name("Day 1").unwrap().write_column(0, 0, [50, 0]).unwrap();
        Target::read(&sheet(workbook), "y", &Spelling::default())
    };
    assert!(
        with(["0"; 3])
            .unwrap_err()
            .to_string()
            .contains("open the workbook in a spreadsheet and save it")
    );
    // The first 0 was measured. Only the second comes from an empty cell.
    assert!(with(["5", "0", "0"]).unwrap().caution().unwrap().text.ends_with("in row 4."));
}

#[test]
fn hidden_copies_and_far_cells_are_passed_over() {
    let mut workbook = workbook(|sheet| {
        drop(sheet.write_column(1, 0, [5, 8, 6, 9]).unwrap().write(1_000_000, 16_000, " "))
    });
    workbook
        .add_worksheet()
        .set_hidden(true)
        .write_row(0, 0, ["x", "y"])
        .unwrap()
        .write(1_000_000, 16_000, "far")
        .unwrap();
    assert_eq!(x(&sheet(workbook)), [5.0, 8.0, 6.0, 9.0]);
}

#[test]
fn durations_keep_their_length_sign_and_fractions() {
    for (format, seconds) in [
        ("h:mm", [93_600.0, 82_800.0, 60.0, 0.0]),
        ("mm:ss.000", [0.651, 0.411, 61.5, 2.0]),
        ("[h]:mm:ss", [-3204.0, 5436.0, -90_000.0, 1.0]),
    ] {
        let days = seconds.map(|seconds| seconds / 86_400.0);
        let sheet = sheet(workbook(|sheet| {
            drop(sheet.write_column_with_format(1, 0, days, &Style::new().set_num_format(format)))
        }));
        assert!(
            x(&sheet).iter().zip(days).all(|(read, day)| (read - day).abs() < 1e-12),
            "{format}"
        );
    }
}

#[test]
fn a_workbook_keeps_values_formats_and_dates() {
    let source = sheet(workbook(|sheet| {
        sheet
            .write_column_with_format(
                1,
                0,
                [0.285, 0.3, 0.5, 0.1],
                &Style::new().set_num_format("0.0%"),
            )
            .unwrap();
        sheet
            .write_column(0, 3, ["made", "13/03/2026", "14/03/2026", "15/03/2026", "20/03/2026"])
            .unwrap();
        sheet.write_column(0, 4, ["id", "12345678901234567891", "2", "3", "4"]).unwrap();
    }));
    let names = ["y_predicted", "y_low", "y_high"].map(String::from);
    let own = names
        .iter()
        .zip([31.41592, 28.3, 34.5])
        .map(|(name, figure)| Column::of_numbers(name, [figure]));
    let mut bytes = Vec::new();
    let listing = Listing::around(&source, vec![0], Vec::new(), own.collect())
        .with_numbers(&inputs(&source).unwrap(), []);
    listing.with_interval(names).with_about(["y".into()]).write(Format::Xlsx, &mut bytes).unwrap();

    let mut written = calamine::Xlsx::new(Cursor::new(&bytes)).unwrap();
    let styles = written.worksheet_style("Sheet1").unwrap();
    let format = |column| {
        styles.get((1, column)).and_then(|style| style.number_format.clone()).unwrap().format_code
    };
    assert_eq!([format(0), format(3), format(5)], ["0.0%", "yyyy-mm-dd", "0.0"]);
    assert!(matches!(
        written.worksheet_range("Sheet1").unwrap().get((1, 3)),
        Some(Data::DateTime(_))
    ));
    let back = parse(bytes).unwrap();
    let expected = [
        Value::Number(0.285),
        Value::Text("2026-03-13"),
        Value::Text("12345678901234567891"),
        Value::Number(31.41592),
    ];
    assert_eq!([0, 3, 4, 5].map(|column| back.columns()[column].get(0)), expected);
}
