//! A program on the crates of 7bd59b3.

use fewlabel::table::{Column, Format, Inputs, Layout, Roles, Sheet, Spelling, Target, Value};
use fewlabel::{Campaign, Cell, Example, Level, Model, Options, Trial, Verdict};
use fewlabel_alr_strategies::faer::Mat;
use fewlabel_alr_strategies::{
    Candidates, Error, Learner, Pool, Query, Score, Scorer, Seed, Settings, Start, Strategy,
};
use fewlabel_bench_harness::regression::{Method, Protocol};
use fewlabel_gp::{Design, Gp, Space};
use std::path::Path;

fn cars(name: &str) -> Sheet {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("released/7bd59b3").join(name);
    Sheet::read(&path, &Layout::default(), &["mpg"]).unwrap()
}

fn grid() -> (Mat<f64>, Vec<f64>) {
    let x = Mat::from_fn(100, 2, |row, column| [row * 37 % 100 / 10, row * 37 % 10][column] as f64);
    let y = x.row_iter().map(|row| 3.0 + row[0] - 0.1 * row[1] * row[1]).collect();
    (x, y)
}

fn is_shareable<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}

#[test]
fn a_campaign() -> Result<(), fewlabel::Error> {
    let mut options = Options::new(["mpg"]);
    options.roles.id = Some("id".into());
    options.roles.ignore = vec!["acceleration".into()];
    options.spelling.decimal = "point".parse().ok();
    options.strategy = Some("variance-reduction".parse::<Strategy>()?);
    options.model = Model::Gp;
    options.seed = 3;
    assert_eq!(options.keys(), ["mpg", "id"]);
    let campaign = Campaign::new(cars("cars.csv"), Some(&cars("labels.csv")), &options)?;
    is_shareable(&campaign);
    assert_eq!(campaign.input_names()[..3], ["cylinders", "displacement", "horsepower"]);
    assert_eq!(campaign.reading()[4], "Target mpg: 22 measured, 1 pending, 1 skipped, 368 open.");

    let next = campaign.suggest(4)?;
    assert!(next.names().take(3).eq(["rank", "row", "id"]) && next.sheet_rows().len() == 4);
    let predicted = campaign.predict(Level::default())?;
    assert!(predicted.names().skip(10).take(3).eq(["mpg_predicted", "mpg_low", "mpg_high"]));
    assert_eq!(predicted.typed(324).nth(10), Some(Value::Number(31.5)));
    let notes: &[String] = predicted.notes();
    assert!(notes.iter().all(|note| note.ends_with('.')));
    let mut csv = Vec::new();
    campaign
        .predict_on(&cars("cars-full.csv"), Level::default())?
        .write(Format::Csv, &mut csv)
        .unwrap();
    assert_eq!(csv.iter().filter(|&&byte| byte == b'\n').count(), 393);

    let status = campaign.status()?;
    let target = &status.targets[0];
    assert!(target.verdict == Verdict::GoOn && target.rmse < target.mean_guess_rmse);
    assert!(target.forecast.iter().map(|step| step.labels).eq([5, 10, 20]));
    assert!(status.to_string().contains("mpg") && campaign.status_page()?.contains("<svg"));
    Ok(())
}

#[test]
fn a_simulation() -> Result<(), fewlabel::Error> {
    let campaign = Campaign::new(cars("cars-full.csv"), None, &Options::new(["mpg"]))?;
    let mut trial = Trial::default();
    trial.strategies = vec!["igs".parse()?];
    trial.runs = 2.try_into().unwrap();
    trial.budget = 12.try_into().ok();
    let simulation = campaign.simulate(&trial, || ())?;
    assert!(simulation.summary()[0].starts_with("After 12 labels of mpg, igs"));
    assert_eq!(simulation.listing().names().nth(7), Some("labels_saved"));
    assert_eq!(Example::new("autompg", true)?.listing().rows(), 392);
    Ok(())
}

#[test]
fn a_table() -> Result<(), fewlabel::table::Error> {
    let words = ["1.5", "", "pending", "failed"].map(Value::Text);
    let columns = vec![Column::of_numbers("x", [0.5, 0.2, 0.1, 0.9]), Column::new("y", words)];
    let (sheet, spelling) = (Sheet::new("t", columns)?, Spelling::default());
    let target = Target::read(&sheet, "y", &spelling)?;
    assert_eq!(target.cells(), [Cell::Measured(1.5), Cell::Open, Cell::Pending, Cell::Skipped]);
    assert_eq!(target.parse_answer("failed", &spelling), Some(Cell::Skipped));
    let inputs = Inputs::read(&sheet, &["y"], &[], &Roles::default(), &spelling)?;
    assert_eq!(inputs.matrix(&[1]), Mat::full(1, 1, 0.2));

    let error = fewlabel::table::Error::new("here", "wrong");
    assert_eq!((error.place(), error.problem()), ("here", "wrong"));
    let missing = Campaign::new(sheet, None, &Options::new(["z"])).unwrap_err();
    assert!(
        matches!(missing, fewlabel::Error::Table(error) if error.problem().contains("--new-target"))
    );
    Ok(())
}

struct LastRow;

impl Score for LastRow {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        assert_eq!((query.measured(), query.labels()), (&[0][..], &[2.0][..]));
        assert!(!query.pending().contains(&99) && query.pool().inputs().nrows() == 100);
        Ok(candidates.iter().map(|&row| row as f64).collect())
    }
}

#[test]
fn a_scorer_of_ones_own() -> Result<(), Error> {
    let pool = Pool::new(grid().0, Settings::default(), Seed::new(0))?;
    let strategy = Strategy::new("own", Start::None, Candidates::All, Scorer::Random);
    let mut learner = Learner::new(&pool, &strategy, 1).with_scorer(|| LastRow).avoiding_twins();
    learner.observe(0, &[fewlabel_alr_strategies::Cell::Measured(2.0)])?;
    learner.observe(99, &[Cell::Skipped])?;
    let pick = learner.pick()?.unwrap();
    assert_eq!((pick.row(), pick.score(), learner.open_rows().count()), (98, 98.0, 97));
    assert!(matches!(learner.observe(100, &[Cell::Open]), Err(Error::NoSuchRow { row: 100, .. })));
    Ok(())
}

#[test]
fn models_and_a_protocol() -> Result<(), Box<dyn std::error::Error>> {
    let (x, y) = grid();
    let gp = Gp::fit(&Space::new(x.as_ref())?, x.subrows(0, 25), &y[..25])?;
    let predictions = gp.predict(x.as_ref(), Level::default())?;
    assert!(predictions.iter().zip(&y).all(|(prediction, y)| (prediction.value - y).abs() < 1.0));
    assert!(gp.set_aside().is_empty() && gp.leave_one_out(Level::default())?.len() == 25);
    let mut design = Design::new(&gp, x.subrows(25, 75), 75, 75)?;
    let before = (design.errors()[0], design.gains()[0]);
    design.commit(0);
    assert!(design.errors()[0] < before.0 && design.gains()[0] < before.1);

    let pool = Pool::borrowing(x.as_ref(), Settings::default(), Seed::new(0))?;
    let rows = Learner::new(&pool, &Strategy::default(), 1).run(12, |row| y[row])?;
    let fitted = Model::Gp.fit(&pool, &rows, &Vec::from_iter(rows.iter().map(|&row| y[row])))?;
    assert!(fitted.gp().is_some() && fitted.values(x.as_ref())?.len() == 100);

    let method = Method::new("mine", "rd-gs".parse()?, Model::Ridge);
    let protocol = Protocol::new(Settings::default()).checkpoints(3);
    let run = protocol.run(x.as_ref(), &y, [&method], Seed::new(1))?;
    assert_eq!((run.labels, run.methods["mine"].picks.len()), (vec![2, 11, 20], 20));
    Ok(())
}
