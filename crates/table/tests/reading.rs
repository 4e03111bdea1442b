//! Files as people really save them give the clean file's numbers, or say why not.

use fewlabel_table::{
    Column, Error, Format, Inputs, Layout, Listing, Progress, Roles, Sheet, Spelling, Target, Value,
};
use proptest::prelude::*;

const CLEAN: &str =
    "id,dose,kind,y\n01,0.5,None,10.5\n02,1.25,salt,\n03,1500,None,pending\n04,2,salt,FAILED\n";

struct Read {
    columns: Vec<Vec<f64>>,
    states: String,
    summary: String,
}

fn read_with(
    bytes: &[u8],
    layout: &Layout,
    roles: &Roles,
    spelling: &Spelling,
) -> Result<Read, Error> {
    let sheet = Sheet::parse("t.csv", bytes.into(), layout, &["y"])?;
    let target = Target::read(&sheet, "y", spelling)?;
    let progress = Vec::from_iter(
        target
            .cells()
            .iter()
            .map(|cell| cell.value().map_or(Progress::Open, |_| Progress::Measured)),
    );
    let inputs = Inputs::read(&sheet, &["y"], &progress, roles, spelling)?;
    let columns = inputs.all().iter().map(|input| input.values().to_vec()).collect();
    let summary = inputs.summary().iter().map(String::as_str).chain(inputs.notes()).collect();
    Ok(Read { columns, states: format!("{:?}", target.cells()), summary })
}

fn read(text: impl AsRef<[u8]>) -> Result<Read, Error> {
    read_with(text.as_ref(), &Layout::default(), &Roles::default(), &Spelling::default())
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, parts: &[&str]) {
    let message = read(text).err().expect("it was read").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// A table whose input `x` has these cells, beside one that raises no question.
fn with_cells(cells: &[&str]) -> String {
    cells
        .iter()
        .enumerate()
        .fold("x;w;y\n".into(), |text, (row, cell)| format!("{text}{cell};{};7\n", 10 + row * row))
}

#[test]
fn every_dialect_gives_the_clean_result() {
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        CLEAN.into(),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('\n', "\n\n,,,\n"),
        CLEAN.replace("1500", "\"1,500.0\""),
        CLEAN.replace("1500", "1.5E+03"),
        CLEAN.replace("salt,\n", "SALT,n/a\n").replace(",y", ", Y"),
        CLEAN.replace("None", "\"no\nsalt\""),
        format!("\u{feff}{CLEAN}"),
        format!("Results for y, March\n\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let (read, shown) = (read(&bytes), String::from_utf8_lossy(&bytes));
        let read = read.unwrap_or_else(|error| panic!("{shown}: {error}"));
        assert_eq!(read.columns, [[0.5, 1.25, 1500.0, 2.0], [0.0, 1.0, 0.0, 1.0]], "{shown}");
        assert_eq!(read.states, "[Measured(10.5), Open, Pending, Skipped]", "{shown}");
    }
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_shows_them() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "Title\n\nx,y\n\"a\nb\",1\n\n,\nc,2\n".replace('\n', end);
        let sheet = Sheet::parse("t", text.into(), &Layout::default(), &["y"]).unwrap();
        assert_eq!([sheet.header_row(), sheet.row_number(0), sheet.row_number(1)], [3, 4, 7]);
    }
}

#[test]
fn units_separators_and_dates_are_numbers() {
    let cases: [(&[&str], [f64; 2]); 7] = [
        (&["5%", "7.5 %", "15%"], [2.5, 10.0]),
        (&["2 mg", "4 mg", "-1 mg"], [2.0, -3.0]),
        (&["$1,000.50", "$2,000.50", "$0.50"], [1000.0, -1000.0]),
        (&["1.000,5", "1 002,5", "0,5"], [2.0, -1000.0]),
        (&["2024-02-28", "2024-03-01", "2025-02-28"], [2.0, 366.0]),
        (&["28/02/2024", "01/03/2024", "28/02/2025"], [2.0, 366.0]),
        (&["Feb 28, 2024", "1 March 2024", "28-Feb-2025"], [2.0, 366.0]),
    ];
    for (cells, steps) in cases {
        let x = &read(with_cells(cells)).unwrap().columns[0];
        assert_eq!([x[1] - x[0], x[2] - x[0]], steps, "{cells:?}");
    }
}

#[test]
fn two_readings_need_the_file_or_an_option_to_settle_them() {
    let (numbers, dates) = (
        with_cells(&["1.250", "2.500", "3.125"]),
        with_cells(&["03/04/2026", "04/04/2026", "05/04/2026"]),
    );
    assert_refused(&numbers, &["row 2", "\"x\"", "1.250", "--decimal"]);
    assert_refused(&dates, &["row 2", "03/04/2026", "--date-format"]);
    assert_eq!(read(numbers.replace(";11;", ";11,5;")).unwrap().columns[0][0], 1250.0);
    assert_eq!(read(numbers.replace(";11;", ";11.5;")).unwrap().columns[0][0], 1.25);

    let mut spelling = Spelling::default();
    (spelling.decimal, spelling.date_format) = ("comma".parse().ok(), "mdy".parse().ok());
    let first = |text: &str| {
        read_with(text.as_bytes(), &Layout::default(), &Roles::default(), &spelling)
            .unwrap()
            .columns
            .remove(0)
    };
    assert_eq!(first(&numbers), [1250.0, 2500.0, 3125.0]);
    assert_eq!(first(&dates)[1] - first(&dates)[0], 31.0);
}

#[test]
fn an_error_names_the_place_the_text_and_the_remedy() {
    for text in ["<0.01", "about 12", "inf", "1e999"] {
        assert_refused(
            CLEAN.replace("10.5", text),
            &["t.csv, row 2, column \"y\"", text, "pending"],
        );
    }
    assert_refused(
        CLEAN.replace("1.25", "a bit"),
        &["row 3, column \"dose\"", "a bit", "--categorical"],
    );
    assert_refused(CLEAN.replace("1.25", ""), &["\"dose\"", "--blank"]);
    assert_refused(
        CLEAN.replace(",y", ",yy"),
        &["no column \"y\"", "did you mean \"yy\"", "\"dose\""],
    );
    assert_refused(CLEAN.replace("kind", "dose"), &["B and C", "\"dose\""]);
    assert_refused(CLEAN.replace("1.25", "1,25"), &["row 3", "5 cells"]);
    assert_refused(CLEAN.replace("salt,\n", "\"salt,\n"), &["row 3", "quotation mark"]);
    assert_refused(CLEAN.replace("y\n", "y\n,mg,,MPa\n"), &["row 2", "units", "--skip-rows 2"]);
    assert_refused(format!("{CLEAN}Average,375.9,,10.5\n"), &["row 6", "Average", "--skip-rows 6"]);
    assert_refused(with_cells(&["2 mg", "4 mg", "1 g"]), &["row 4", "1 g", "mg"]);
    assert_refused(b"x,y\ncaf\xe9,1\n", &["line 2", "--encoding"]);
    assert_refused("", &["nothing in it"]);
    assert_refused("x,y\n", &["no rows"]);
    assert_refused("id,c,y\na,1,1\nb,1,2\nc,1,3\n", &["no column can be an input", "constant"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_refused(CLEAN.replace("None", &"n".repeat(32_768)), &["row 2", "32767"]);
    assert_refused(
        format!("y{}\n", String::from_iter((0..16_384).map(|j| format!(",x{j}")))),
        &["16384 columns"],
    );
    let levels = Vec::from_iter((0..4000).map(|row| format!("kind {}", row % 1001)));
    assert_refused(
        with_cells(&Vec::from_iter(levels.iter().map(String::as_str))),
        &["1000 levels"],
    );
}

#[test]
fn columns_that_are_not_inputs_are_left_out_with_a_reason() {
    let row = |i: usize| {
        let result = if i < 4 { format!("2026-01-1{i},{i}.5") } else { ",".into() };
        format!(
            "{},S-{i},{},1,{},went fine but {i},{i}.1,{result}\n",
            i + 1,
            100 + i * i,
            ["a", "None"][i % 2]
        )
    };
    let text = format!(
        "n,name,size,batch,kind,notes,y_predicted,tested,y\n{}",
        String::from_iter((0..12).map(row))
    );
    assert_eq!(
        read(&text).unwrap().summary,
        "Numeric inputs: size.Categorical inputs: kind (2 levels).Left out: \"n\" (an ID), \"name\" (an ID), \"batch\" (constant), \
         \"notes\" (free text), \"y_predicted\" (fewlabel's own output), \"tested\" (filled in after measuring)."
    );
    let mut roles = Roles::default();
    roles.inputs = vec!["n".into(), "siz*".into(), "batch..kind".into()];
    assert_eq!(
        read_with(text.as_bytes(), &Layout::default(), &roles, &Spelling::default())
            .unwrap()
            .columns
            .len(),
        4
    );
}

#[test]
fn a_column_that_only_marks_the_open_rows_is_left_out() {
    let is_left_out = |measured: [&str; 3], open: &str| {
        let cell = |row: usize| {
            measured.get(row).map_or(format!("{open},"), |cell| format!("{cell},{row}"))
        };
        let rows = (0..9).map(|row| format!("{},{}\n", row * row, cell(row)));
        read(format!("x,extra,y\n{}", String::from_iter(rows)))
            .unwrap()
            .summary
            .contains("\"extra\" (filled in after")
    };
    assert!(is_left_out(["0.2", "0.5", "0.4"], "0") && is_left_out(["yes", "Yes", "yes"], "no"));
    assert!(!is_left_out(["0.2", "0", "0.4"], "0") && !is_left_out(["20", "30", "40"], "50"));
    assert!(!is_left_out(["oak", "ash", "oak"], "elm"));
}

#[test]
fn compound_numbers_are_levels_and_days_are_numbers() {
    assert_eq!(
        read(with_cells(&["1a", "7a", "2a", "7a", "1a"])).unwrap().columns[0],
        [0.0, 2.0, 1.0, 2.0, 0.0]
    );
    assert_eq!(
        read(with_cells(&["1a", "1b", "2a", "1a", "2a"])).unwrap().columns[0],
        [0.0, 1.0, 2.0, 0.0, 2.0]
    );
    assert_eq!(read(with_cells(&["7d", "28d", "7d"])).unwrap().columns[0], [7.0, 28.0, 7.0]);
}

#[test]
fn a_row_of_means_is_refused_and_a_centre_point_is_not() {
    let design = "id,a,b,y\nr1,1,10,3\nr2,3,10,5\nr3,1,30,4\nr4,3,30,8\nr5,1,20,3\nr6,3,20,7\n";
    for summary in [",2,20,5", ",12,120,30"] {
        assert_refused(
            format!("{design}{summary}"),
            &["row 8", "means or totals", "--skip-rows 8"],
        );
    }
    assert_eq!(read(format!("{design}r7,2,20,5")).unwrap().columns[0].len(), 7);
}

#[test]
fn a_few_gaps_get_the_median() {
    let cells = Vec::from_iter(
        (0..20).map(|row| if row == 0 { "NA".into() } else { (3 * row).to_string() }),
    );
    let read = read(with_cells(&Vec::from_iter(cells.iter().map(String::as_str)))).unwrap();
    assert_eq!(read.columns[0][0], 30.0);
    assert!(read.summary.contains("the median stands in"));
}

#[test]
fn workbooks_and_parquet_give_the_csvs_numbers() {
    let clean = read(include_bytes!("files/trial.csv")).unwrap();
    assert_eq!(clean.columns.len(), 3);
    let mut files: Vec<&[u8]> =
        vec![include_bytes!("files/trial.xlsx"), include_bytes!("files/trial.ods")];
    files.extend(cfg!(feature = "parquet").then_some(&include_bytes!("files/trial.parquet")[..]));
    for file in files {
        let other = read(file).unwrap();
        assert_eq!((&other.columns, &other.states), (&clean.columns, &clean.states));
        assert!(read(&file[..file.len() / 2]).is_err());
    }
    assert_refused(include_bytes!("files/two-sheets.xlsx"), &["--sheet", "March", "April"]);
    assert_refused(include_bytes!("files/error-cell.xlsx"), &["row 5", "\"dose\"", "#DIV/0!"]);
}

fn written(cells: Column, format: Format) -> Sheet {
    let (mut bytes, numbers) = (Vec::new(), Column::of_numbers("y", [1.0]));
    Listing::new(vec![cells, numbers]).write(format, &mut bytes).unwrap();
    if format == Format::Csv {
        let field =
            csv::Reader::from_reader(&bytes[..]).records().next().unwrap().unwrap()[0].to_owned();
        assert!(
            !field.starts_with(['=', '+', '-', '@'])
                || field.chars().all(|c| c.is_ascii_digit() || "+-.,% \t\r\n".contains(c)),
            "{field}"
        );
    }
    Sheet::parse("t", bytes, &Layout::default(), &["y"]).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(0), cases: 500, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_csv_and_is_no_formula(text in "[-=+@'\",;a1é \t\n]{0,8}") {
        let sheet = written(Column::new("x", [Value::Text(&text)]), Format::Csv);
        prop_assert_eq!(sheet.columns()[0].get(0), Value::Text(&text));
    }

    #[test]
    fn any_text_stays_text_in_a_workbook(text in "[-=+@'<&a01]{1,8}") {
        let sheet = written(Column::new("x", [Value::Text(&text)]), Format::Xlsx);
        prop_assert_eq!(sheet.columns()[0].get(0), Value::Text(&text));
    }

    #[test]
    fn any_number_is_read_back_exactly(number in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL | prop::num::f64::ZERO) {
        let sheet = written(Column::of_numbers("x", [number]), Format::Csv);
        prop_assert_eq!(Target::read(&sheet, "x", &Spelling::default()).unwrap().cells()[0].value(), Some(number));
    }

    #[test]
    fn any_cells_give_finite_numbers_or_an_error(cells in prop::collection::vec("([-+0-9.,/: %$e'\"\n\u{a0}−é]|Jan|kg|Total|NA){0,9}", 1..6)) {
        if let Ok(read) = read(with_cells(&Vec::from_iter(cells.iter().map(String::as_str)))) {
            prop_assert!(read.columns.concat().iter().all(|value| value.is_finite()));
        }
    }

    #[test]
    fn a_damaged_file_is_no_panic(file in 0..3usize, damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = [&include_bytes!("files/trial.xlsx")[..], include_bytes!("files/trial.ods"), include_bytes!("files/trial.parquet")][file].to_vec();
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        if let Err(error) = read(bytes) {
            prop_assert!(error.to_string().starts_with("t.csv"));
        }
    }
}

#[test]
fn levels_are_told_apart_as_a_chemist_would() {
    let cases: [(&[&str], usize); 8] = [
        (&["Li", "Na", "NA", "", "Li"], 4),
        (&["+", "-", "", "+"], 3),
        (&["Na", "", "Na", ""], 2),
        (&["Co", "CO", "water", "Water", "Co"], 3),
        (&["c1ccccc1", "C1CCCCC1", "c1ccccc1"], 2),
        (&["Wax", "wax", "WAX", "oil", "oil"], 2),
        (&["yes", "Yes", "no", "NO", "No", "yes"], 2),
        (&["caf\u{e9}", "cafe\u{301}", "th\u{e9}", "th\u{e9}"], 2),
    ];
    for (cells, levels) in cases {
        let summary = read(with_cells(cells)).unwrap().summary;
        assert!(summary.contains(&format!("x ({levels} levels)")), "{cells:?}: {summary}");
    }
}

#[test]
fn a_code_that_looks_like_a_quantity_gets_both_readings_named() {
    for (cells, reading) in [
        (["304L", "316L", "317L"], "categories, and not as numbers in L"),
        (["316Ti", "321Ti", "310Ti"], "categories, and not as numbers in Ti"),
        (["300K", "350K", "400K"], "numbers in K, and not as categories"),
        (["10/10/80", "5/5/90", "15/5/80"], "categories, and not as dates"),
        (["1:10", "1:20", "1:50"], "categories, and not as times"),
        (["70:30", "50:50", "20:80"], "categories, and not as times"),
    ] {
        assert!(read(with_cells(&cells)).unwrap().summary.contains(reading), "{cells:?}");
    }
    assert!(
        read(with_cells(&["13/10/25", "5/1/26", "09:30"][..2]))
            .unwrap()
            .summary
            .contains("x (dates or times)")
    );
    let mut roles = Roles::default();
    roles.numeric = vec!["x".into()];
    assert_eq!(
        read_with(
            with_cells(&["304L", "316L"]).as_bytes(),
            &Layout::default(),
            &roles,
            &Spelling::default()
        )
        .unwrap()
        .columns[0],
        [304.0, 316.0]
    );
}

#[test]
fn real_inputs_are_kept_and_bookkeeping_is_not() {
    let is_input = |name: &str, cell: fn(usize) -> String| {
        let rows = (0..12).map(|row| {
            format!(
                "{},{},{}\n",
                cell(row),
                row * row % 7,
                if row < 6 { row.to_string() } else { String::new() }
            )
        });
        !read(format!("{name},w,y\n{}", String::from_iter(rows)))
            .unwrap()
            .summary
            .contains(&format!("Left out: \"{name}\""))
    };
    assert!(
        is_input("ligand_id", |row| (row % 3).to_string())
            && !is_input("ligand_id", |row| format!("L{row}"))
    );
    assert!(
        is_input("Ni_pct", |row| row.to_string())
            && !is_input("Entry", |row| (3 * row + 1).to_string())
    );
    assert!(
        is_input("logP_predicted", |row| (row % 4).to_string())
            && !is_input("y_predicted", |row| (row % 4).to_string())
    );
    assert!(!is_input("state", |row| ["done", "next", "later"]
        [if row < 6 { 0 } else { 1 + row % 2 }]
    .into()));
    assert!(
        is_input("heat", |row| ["20", "40", "60"][if row < 6 { 0 } else { 1 + row % 2 }].into())
    );
}

#[test]
fn python_names_of_encodings_get_a_label_that_works() {
    for name in ["latin-1", "utf-8-sig", "cp932"] {
        let advice = name.parse::<fewlabel_table::Encoding>().unwrap_err();
        assert!(
            advice.starts_with("here")
                && advice.rsplit(' ').next().unwrap().parse::<fewlabel_table::Encoding>().is_ok()
        );
    }
}
