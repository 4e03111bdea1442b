//! Classes, on the 8 × 8 digits.

use crate::lab::{Grid, Lab};

#[test]
fn missing_classes_are_filled_in_as_well_as_promised() {
    let (sheet, truth) = (Grid::example("digits"), Grid::example("digits --full"));
    let ran = Lab::with("t.csv", sheet.text()).run("classify t.csv -t digit");
    let result = Grid::parse(&ran.out);
    let (predicted, given, truth, difficulty) = (
        result.column("digit_predicted"),
        sheet.column("digit"),
        truth.column("digit"),
        result.column("difficulty"),
    );
    assert!((0..given.len()).all(|row| given[row].is_empty() == difficulty[row].is_empty()));
    let open = Vec::from_iter((0..given.len()).filter(|&row| given[row].is_empty()));
    let accuracy = 100.0 * open.iter().filter(|&&row| predicted[row] == truth[row]).count() as f64
        / open.len() as f64;
    let promised: f64 = ran.err.split("accuracy: ").nth(1).unwrap()[..4].parse().unwrap();
    assert!(accuracy > 94.0 && (accuracy - promised).abs() < 3.0, "{accuracy}, {promised}");
}

#[test]
fn sorting_by_difficulty_finds_flipped_labels() {
    let mut sheet = Grid::example("digits --full");
    let flipped = Vec::from_iter((1..sheet.0.len()).step_by(20));
    for &id in &flipped {
        *sheet.target(id) =
            ((sheet.target(id).parse::<usize>().unwrap() + 1 + id % 9) % 10).to_string();
    }
    let result = Lab::with("t.csv", sheet.text()).table("classify t.csv -t digit");
    let mut rows = Vec::from_iter(result.numbers::<f64>("difficulty").into_iter().zip(1..));
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let found = rows[..flipped.len()].iter().filter(|(_, id)| flipped.contains(id)).count();
    println!("{found} of the {} most difficult rows are flipped", flipped.len());
    assert!(found as f64 >= 0.8 * flipped.len() as f64, "{found}");
}

#[test]
fn tiny_classes_work_and_one_class_is_an_error() {
    let lab = Lab::with("t.csv", "id,x,c\na,0.1,NA\nb,0.2,NA\nc,5,pending\nd,5.1,\ne,0.3,\n");
    assert_eq!(lab.table("classify t.csv -t c").column("c_predicted")[3..], ["pending", "NA"]);
    lab.write("l.csv", "id,c\ne,third\n");
    assert!(lab.run("classify t.csv -t c --id id --labels l.csv").err.contains("third (1)"));
    lab.write("other.csv", "x\n4.9\n");
    assert_eq!(lab.table("classify t.csv -t c --on other.csv").column("c_predicted"), ["pending"]);
    lab.write("t.csv", "x,c\n0.1,a\n0.2,a\n5,\n");
    lab.assert_fails("classify t.csv -t c", 1, &["two classes"]);
}
