//! Labelling at the prompt.

use super::arguments::TableArguments;
use super::failure::{Failure, tell};
use super::labels_file::LabelsFile;
use super::output::{check_paths, to_stdout};
use crate::table::{Value, printable};
use crate::wording::counted;
use crate::{Campaign, Error, Outcome};
use fewlabel_engine::Results;
use std::io::{self, BufRead};
use std::path::Path;

const HELP: &str = "Type a number or a limit such as <0.1, or: failed, later (not now), skip (never), pending, undo, quit.";
const SHOWN_COLUMNS: usize = 40;

enum Answer {
    Outcome(Outcome),
    Later,
    Undo,
    Quit,
}

/// What `undo` takes back.
enum Step {
    Saved { row: usize, target: usize, outcome: Outcome },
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
    if table.path.iter().chain([&path]).any(|path| path == Path::new("-")) {
        return Err(Failure::Usage("label reads your answers from standard input, so the table and the labels must be files".into()));
    } else if ["xlsx", "xlsm", "xls", "ods", "parquet", "json"]
        .iter()
        .any(|other| extension == *other)
    {
        return Err(Failure::Usage(
            "label writes its answers as CSV; give --labels a name that ends in .csv".into(),
        ));
    }
    check_paths(&Vec::from_iter(&table.path), &[&path])?;
    let sheet = table.sheet()?;
    let file = LabelsFile::lock(&path, options.goals.has_ranges().then(|| sheet.clone()))?;
    let campaign = Campaign::new(sheet, Some(&file.read(&options)?), &options)?;
    tell(
        campaign.reading().iter().map(String::as_str).chain(campaign.inputs.notes()).chain([HELP]),
    );

    tell(campaign.cell_cautions()?.iter().map(ToString::to_string));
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
                Answer::Outcome(outcome) => {
                    tell(doubt(&self.campaign.results[target], &outcome));
                    self.save(row, target, outcome)?;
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

    /// An answer that cannot be saved is kept until it can, or until the user gives it up.
    fn save(&mut self, row: usize, target: usize, outcome: Outcome) -> Result<(), Failure> {
        let lost = format!("the answer for {} was not saved", self.campaign.id_of(row));
        while let Err(error) =
            self.file.change(&mut self.campaign, row, target, &Outcome::Open, &outcome)
        {
            tell([format!("So far {lost}: {error}")]);
            let reply = loop {
                let reply = read_line("Press Enter to try again, or type undo or quit> ")?
                    .map(|line| line.trim().to_lowercase());
                if reply
                    .as_deref()
                    .is_none_or(|word| ["", "undo", "u", "quit", "q"].contains(&word))
                {
                    break reply;
                }
            };
            match reply.as_deref() {
                Some("") => {}
                Some("undo" | "u") => return Ok(()),
                _ => return Err(crate::table::Error::new(lost, error).into()),
            }
        }
        self.steps.push(Step::Saved { row, target, outcome });
        Ok(())
    }

    /// For this one pick, the open cells of deferred rows count as pending.
    fn next_row(&mut self) -> Result<Option<usize>, Error> {
        let mut results = self.campaign.results.clone();
        for step in &self.steps {
            let &Step::Deferred { row } = step else { continue };
            let open = results.iter_mut().filter(|results| *results.get(row) == Outcome::Open);
            open.for_each(|results| results.set(row, Outcome::Pending));
        }
        if self.campaign.ranges.is_none() {
            return Ok(self.campaign.pick(&results, 1)?.first().copied());
        }
        // Under ranges, the rows that are under way come first. A new one is written down before it is shown.
        let rows = self.campaign.sheet.rows();
        if let Some(row) =
            (0..rows).find(|&row| results.iter().any(|results| *results.get(row) == Outcome::Open))
        {
            return Ok(Some(row));
        }
        let Some(invented) = self.campaign.next_rows(1)?.pop() else { return Ok(None) };
        self.file.add(&mut self.campaign, invented)?;
        Ok(Some(rows))
    }

    fn open_target(&self, row: usize) -> Option<usize> {
        self.campaign.results.iter().position(|results| *results.get(row) == Outcome::Open)
    }

    /// The row of the step that was taken back.
    fn undo(&mut self) -> Result<Option<usize>, Error> {
        let row = match self.steps.last() {
            Some(&Step::Saved { row, target, ref outcome }) => self
                .file
                .change(&mut self.campaign, row, target, outcome, &Outcome::Open)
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
                "\nRow {}{}",
                sheet.row_number(row),
                self.campaign
                    .id(row)
                    .map_or(String::new(), |id| format!(", ID {}", printable(&id)))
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
            let Some(line) = read_line(&format!("{}> ", printable(&target.name)))? else {
                return Ok(Answer::Quit);
            };
            match line.trim().to_lowercase().as_str() {
                "later" | "l" => return Ok(Answer::Later),
                "skip" | "s" => return Ok(Answer::Outcome(Outcome::Skipped)),
                "undo" | "u" => return Ok(Answer::Undo),
                "quit" | "q" | "exit" => return Ok(Answer::Quit),
                text => {
                    match target
                        .in_table
                        .parse_outcome(line.trim(), &self.campaign.options.spelling)
                    {
                        Some(Outcome::Open) => tell([HELP]),
                        None => tell([format!(
                            "\"{text}\" cannot be read as a result, and was not saved. {HELP}"
                        )]),
                        Some(outcome) => return Ok(Answer::Outcome(outcome)),
                    }
                }
            }
        }
    }
}

/// `None` at the end of the input.
fn read_line(prompt: &str) -> Result<Option<String>, Failure> {
    to_stdout(|out| write!(out, "{prompt}"))?;
    let mut line = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut line).map_err(Failure::Stream)? == 0 {
        return to_stdout(|out| writeln!(out)).map(|()| None);
    }
    Ok(Some(String::from_utf8_lossy(&line).into()))
}

/// Catches a slip or a wrong scale, such as 45 for 45% among fractions, while it is fresh.
fn doubt(results: &Results, answer: &Outcome) -> Option<String> {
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
    assert!(doubt(&cells, &Outcome::exact(45.0)).unwrap().contains("0.2 to 0.5"));
    assert_eq!(
        (doubt(&cells, &Outcome::exact(0.9)), doubt(&cells, &Outcome::Skipped)),
        (None, None)
    );
}
