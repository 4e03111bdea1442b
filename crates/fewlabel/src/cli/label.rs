//! Labelling at the prompt.

use super::arguments::TableArguments;
use super::failure::{Failure, tell};
use super::labels_file::LabelsFile;
use super::output::{check_paths, to_stdout};
use crate::table::{Sheet, Value, printable};
use crate::wording::counted;
use crate::{Campaign, Cell, Error, Outcome};
use fewlabel_engine::Results;
use std::io::{self, BufRead};
use std::path::Path;

const HELP: &str = "Type a number, or: later (not now), skip (never), pending, undo, quit.";
const SHOWN_COLUMNS: usize = 40;

enum Answer {
    Cell(Cell),
    Later,
    Undo,
    Quit,
}

/// What `undo` takes back.
enum Step {
    Saved { row: usize, target: usize, cell: Cell },
    Deferred { row: usize },
}

struct Session {
    campaign: Campaign,
    file: LabelsFile,
    steps: Vec<Step>,
}

pub(super) fn run(table: &TableArguments) -> Result<(), Failure> {
    let options = table.options.clone();
    let path = table.labels.clone().unwrap_or_default();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if [&table.path, &path].iter().any(|path| *path == Path::new("-")) {
        return Err(Failure::Usage("label reads your answers from standard input, so the table and the labels must be files".into()));
    } else if ["xlsx", "xlsm", "xls", "ods", "parquet", "json"]
        .iter()
        .any(|other| extension == *other)
    {
        return Err(Failure::Usage(
            "label writes its answers as CSV; give --labels a name that ends in .csv".into(),
        ));
    }
    check_paths(&[&table.path], &[&path])?;
    let sheet = Sheet::read(&table.path, &options.layout, &options.keys())?;
    let file = LabelsFile::lock(&path)?;
    let campaign = Campaign::new(sheet, Some(&file.read(&options)?), &options)?;
    tell(
        campaign.reading().iter().map(String::as_str).chain(campaign.inputs.notes()).chain([HELP]),
    );

    let mut session = Session { campaign, file, steps: Vec::new() };
    let outcome = session.converse();
    let saved = session.steps.iter().filter(|step| matches!(step, Step::Saved { .. })).count();
    tell([format!("Saved {} in {}.", counted(saved, "answer"), path.display())]);
    outcome
}

impl Session {
    fn converse(&mut self) -> Result<(), Failure> {
        let mut current = None;
        loop {
            let is_unfinished = |&row: &usize| self.open_target(row).is_some();
            let Some(row) = current
                .filter(is_unfinished)
                .map_or_else(|| self.next_row(), |row| Ok(Some(row)))?
            else {
                tell(["No open row is left to show."]);
                return Ok(());
            };
            let target = self.open_target(row).unwrap_or(0);
            self.show(row)?;
            current = match self.ask(target)? {
                Answer::Cell(cell) => {
                    tell(doubt(&self.campaign.results[target], cell));
                    let saved = self.file.change(&mut self.campaign, row, target, Cell::Open, cell);
                    saved.map_err(|error| {
                        crate::table::Error::new(
                            format!("the answer for {} was not saved", self.campaign.id_of(row)),
                            error,
                        )
                    })?;
                    self.steps.push(Step::Saved { row, target, cell });
                    Some(row)
                }
                Answer::Later => {
                    self.steps.push(Step::Deferred { row });
                    None
                }
                Answer::Undo => self.undo()?.or(Some(row)),
                Answer::Quit => return Ok(()),
            };
        }
    }

    /// For this one pick, the open cells of deferred rows count as skipped.
    fn next_row(&self) -> Result<Option<usize>, Error> {
        let mut results = self.campaign.results.clone();
        for step in &self.steps {
            let &Step::Deferred { row } = step else { continue };
            let open = results.iter_mut().filter(|results| *results.get(row) == Outcome::Open);
            open.for_each(|results| results.set(row, Outcome::Skipped));
        }
        Ok(self.campaign.pick(&results, 1)?.first().copied())
    }

    fn open_target(&self, row: usize) -> Option<usize> {
        self.campaign.results.iter().position(|results| *results.get(row) == Outcome::Open)
    }

    /// The row of the step that was taken back.
    fn undo(&mut self) -> Result<Option<usize>, Error> {
        let row = match self.steps.last() {
            Some(&Step::Saved { row, target, cell }) => self
                .file
                .change(&mut self.campaign, row, target, cell, Cell::Open)
                .map(|()| Some(row))?,
            Some(&Step::Deferred { row }) => Some(row),
            None => None,
        };
        self.steps.pop();
        tell([row.map_or("There is nothing to undo since this command began.".into(), |row| {
            format!("Took back the answer for {}.", self.campaign.id_of(row))
        })]);
        Ok(row)
    }

    fn show(&self, row: usize) -> Result<(), Failure> {
        let sheet = &self.campaign.sheet;
        let filled =
            Vec::from_iter(sheet.columns().iter().filter(|column| !column.get(row).is_empty()));
        let shown = &filled[..filled.len().min(SHOWN_COLUMNS)];
        let width =
            shown.iter().map(|column| column.name().chars().count()).max().unwrap_or(0).min(40);
        to_stdout(|out| {
            writeln!(
                out,
                "\nRow {}, ID {}",
                sheet.row_number(row),
                printable(&self.campaign.id_of(row))
            )?;
            for column in shown {
                writeln!(
                    out,
                    "  {:width$}  {}",
                    printable(column.name()),
                    printable(&column.get(row).to_string())
                )?;
            }
            if shown.len() < filled.len() {
                writeln!(out, "  and {}", counted(filled.len() - shown.len(), "more column"))
            } else {
                Ok(())
            }
        })
    }

    fn ask(&self, target: usize) -> Result<Answer, Failure> {
        let target = &self.campaign.targets[target];
        loop {
            to_stdout(|out| write!(out, "{}> ", printable(&target.name)))?;
            let mut line = Vec::new();
            if io::stdin().lock().read_until(b'\n', &mut line).map_err(Failure::Stream)? == 0 {
                return to_stdout(|out| writeln!(out)).map(|()| Answer::Quit);
            }
            let line = String::from_utf8_lossy(&line);
            match line.trim().to_lowercase().as_str() {
                "later" | "l" => return Ok(Answer::Later),
                "skip" | "s" => return Ok(Answer::Cell(Cell::Skipped)),
                "undo" | "u" => return Ok(Answer::Undo),
                "quit" | "q" | "exit" => return Ok(Answer::Quit),
                text => {
                    match target.in_table.parse_answer(line.trim(), &self.campaign.options.spelling)
                    {
                        Some(Cell::Open) => tell([HELP]),
                        None => tell([format!(
                            "\"{text}\" cannot be read as one number, and was not saved. {HELP}"
                        )]),
                        Some(cell) => return Ok(Answer::Cell(cell)),
                    }
                }
            }
        }
    }
}

/// Catches a slip or a wrong scale, such as 45 for 45% among fractions, while it is fresh.
fn doubt(results: &Results, answer: Cell) -> Option<String> {
    let (value, known) =
        (answer.value()?, || results.known().filter_map(|(_, outcome)| outcome.value()));
    let (low, high) = (known().reduce(f64::min)?, known().reduce(f64::max)?);
    let margin = 3.0 * (high - low);
    let is_far =
        known().count() >= 3 && low < high && !(low - margin..=high + margin).contains(&value);
    let (low, high) = (Value::Number(low), Value::Number(high));
    is_far.then(|| {
        format!("That is far from the results so far, {low} to {high}; undo takes it back.")
    })
}

#[test]
fn only_a_far_answer_is_doubted() {
    let cells = Results::from_iter([0.2, 0.5, 0.3].map(Outcome::exact));
    assert!(doubt(&cells, Cell::Measured(45.0)).unwrap().contains("0.2 to 0.5"));
    assert_eq!((doubt(&cells, Cell::Measured(0.9)), doubt(&cells, Cell::Skipped)), (None, None));
}
