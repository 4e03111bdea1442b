//! Whole campaigns on the concrete table.

use crate::lab::{Grid, Lab, STRENGTH};
use std::collections::HashSet;

/// Four batches of ten. In each, one row fails and one stays pending for a round.
/// Returns the final error, the error that `status` expected, and the intervals' coverage.
fn play(truth: &Grid, options: &str) -> [f64; 3] {
    let (lab, mut sheet, mut seen) = (Lab::new(), truth.clone(), HashSet::new());
    let results = truth.column(STRENGTH);
    (1..=results.len()).for_each(|id| sheet.target(id).clear());
    let ask = |sheet: &Grid, command: &str| {
        lab.write("mixes.csv", sheet.text());
        lab.table(&format!("{command} mixes.csv --target {STRENGTH} {options}"))
    };
    let mut pending: Option<usize> = None;
    for _ in 0..4 {
        let ids: Vec<usize> = ask(&sheet, "suggest -n 10").numbers("id");
        assert!(
            ids.len() == 10 && ids.iter().all(|&id| seen.insert(truth.0[id][1..9].to_vec())),
            "a recipe came twice"
        );
        ids.iter()
            .copied()
            .chain(pending)
            .for_each(|id| *sheet.target(id) = results[id - 1].into());
        (*sheet.target(ids[8]), *sheet.target(ids[9]), pending) =
            ("failed".into(), "Pending".into(), Some(ids[9]));
    }
    let predicted = ask(&sheet, "predict");
    let [value, low, high] = ["predicted", "low", "high"]
        .map(|part| predicted.numbers::<f64>(&format!("{STRENGTH}_{part}")));
    let (y, count) = (truth.numbers::<f64>(STRENGTH), results.len() as f64);
    for (row, _) in
        sheet.column(STRENGTH).iter().enumerate().filter(|(_, cell)| cell.parse::<f64>().is_ok())
    {
        assert_eq!([value[row], low[row], high[row]], [y[row]; 3]);
    }
    let error =
        (y.iter().zip(&value).map(|(y, value)| (y - value).powi(2)).sum::<f64>() / count).sqrt();
    let covered = (0..y.len()).filter(|&row| (low[row]..=high[row]).contains(&y[row])).count();
    [error, ask(&sheet, "status").numbers("rmse")[0], covered as f64 / count]
}

#[test]
fn a_campaign_beats_random_rows_and_knows_its_error() {
    let truth = Grid::example("concrete --full");
    let mean = |options: &str| {
        let plays =
            Vec::from_iter((0..6).map(|seed| play(&truth, &format!("{options} --seed {seed}"))));
        [0, 1, 2].map(|part| plays.iter().map(|play| play[part]).sum::<f64>() / plays.len() as f64)
    };
    let ([error, expected, coverage], [same_model, ..], [ridge, ..]) =
        (mean(""), mean("--strategy random"), mean("--strategy random --model ridge"));
    assert!(error < same_model && same_model < ridge, "{error}, {same_model}, {ridge}");
    assert!(
        (0.75..1.34).contains(&(expected / error)) && (0.8..0.98).contains(&coverage),
        "{expected} for {error}, {coverage}"
    );
    assert!(mean("--model ridge")[0] < ridge);
}
