//! Shows a row, and reads the reply.

use crate::cli::failure::{Failure, tell};
use crate::cli::labels_file::Answer;
use crate::cli::output::to_stdout;
use crate::table::{ClassList, Value, printable, quoted};
use crate::target::TargetColumn;
use crate::wording::counted;
use crate::{Campaign, Options, Outcome};
use fewlabel_engine::Results;
use std::io::{self, BufRead};

const NUMBER_HELP: &str = "Type a number or a limit such as <0.1, or: failed, later (not now), skip (never), pending, undo, quit.";
const CLASS_HELP: &str =
    "Type a class or its number, or: later (not now), skip (never), pending, undo, quit.";
const SHOWN_COLUMNS: usize = 40;

pub(super) enum Reply {
    Answer(Answer),
    Later,
    Undo,
    Quit,
}

pub(super) fn help(target: &TargetColumn) -> &'static str {
    if target.classes.is_some() { CLASS_HELP } else { NUMBER_HELP }
}

/// The classes in the order of their keys. A new class comes last, so that no key changes its meaning.
#[derive(Clone, Default)]
pub(super) struct Menu(Vec<String>);

impl Menu {
    fn update(&mut self, classes: &ClassList) {
        let known = Vec::from_iter(self.0.iter().filter_map(|name| classes.position(name)));
        let new = classes.names().iter().enumerate().filter(|(class, _)| !known.contains(class));
        self.0.extend(new.map(|(_, name)| name.clone()));
    }

    /// Numbered classes are their own keys.
    fn has_keys(&self) -> bool {
        self.0.iter().all(|name| name.parse::<f64>().is_err())
    }

    fn line(&self) -> String {
        let item = |(key, name): (usize, &String)| {
            if self.has_keys() { format!("[{key}] {name}") } else { format!("[{name}]") }
        };
        printable(&Vec::from_iter((1..).zip(&self.0).map(item)).join("  "))
    }

    fn class_of(&self, text: &str) -> Option<&String> {
        self.0.get(text.parse::<usize>().ok()?.checked_sub(1)?).filter(|_| self.has_keys())
    }
}

pub(super) fn ask(
    target: &TargetColumn,
    menu: &mut Menu,
    options: &Options,
) -> Result<Reply, Failure> {
    if let Some(classes) = &target.classes {
        menu.update(classes);
        to_stdout(|out| writeln!(out, "{}", menu.line()))?;
    }
    let is_class = |text: &str| {
        target.classes.as_ref().is_some_and(|classes| classes.position(text).is_some())
    };
    let mut proposed = None;
    loop {
        let Some(line) = read_line(&format!("{}> ", printable(&target.name)))? else {
            return Ok(Reply::Quit);
        };
        let text = line.trim();
        match text.to_lowercase().as_str() {
            _ if let Some(class) = menu.class_of(text) => {
                return Ok(Reply::Answer(Answer::Class(class.clone())));
            }
            _ if is_class(text) => {}
            "later" | "l" => return Ok(Reply::Later),
            "skip" | "s" => return Ok(Reply::Answer(Answer::Outcome(Outcome::Skipped))),
            "undo" | "u" => return Ok(Reply::Undo),
            "quit" | "q" | "exit" => return Ok(Reply::Quit),
            _ => {}
        }
        let offer = target
            .classes
            .as_ref()
            .map_or(String::new(), |classes| format!("; {}", classes.offer(text)));
        let offer = if offer.ends_with('?') { offer } else { offer + "." };
        match target.parse_answer(text, options) {
            Some(Answer::Outcome(Outcome::Open)) => tell([help(target)]),
            Some(Answer::Class(name)) if !is_class(&name) && proposed.as_ref() != Some(&name) => {
                tell([format!(
                    "{} is no class yet{offer} To add it, type it again.",
                    quoted(&name)
                )]);
                proposed = Some(name);
            }
            Some(answer) => return Ok(Reply::Answer(answer)),
            None if let Some(problem) = target.unclear_comma(text, options) => {
                tell([format!("{problem} Nothing was saved.")]);
            }
            None => tell([format!(
                "{} cannot be read as a result, and was not saved{offer} {}",
                quoted(text),
                help(target)
            )]),
        }
    }
}

pub(super) fn show(campaign: &Campaign, row: usize) -> Result<(), Failure> {
    let sheet = &campaign.sheet;
    let filled =
        Vec::from_iter(sheet.columns().iter().filter(|column| !column.get(row).is_empty()));
    let shown = &filled[..filled.len().min(SHOWN_COLUMNS)];
    let width = shown.iter().map(|column| column.name().chars().count()).max().unwrap_or(0).min(40);
    to_stdout(|out| {
        writeln!(
            out,
            "\nRow {}{}",
            sheet.row_number(row),
            campaign.id(row).map_or(String::new(), |id| format!(", ID {}", printable(&id)))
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

/// `None` at the end of the input.
pub(super) fn read_line(prompt: &str) -> Result<Option<String>, Failure> {
    to_stdout(|out| write!(out, "{prompt}"))?;
    let mut line = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut line).map_err(Failure::Stream)? == 0 {
        return to_stdout(|out| writeln!(out)).map(|()| None);
    }
    Ok(Some(String::from_utf8_lossy(&line).into()))
}

/// Catches a slip or a wrong scale, such as 45 for 45% among fractions, while it is fresh.
pub(super) fn doubt(results: &Results, answer: &Outcome) -> Option<String> {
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

impl Campaign {
    fn id(&self, row: usize) -> Option<String> {
        Some(
            self.sheet.columns()[self.sheet.position(self.options.roles.id.as_ref()?)?]
                .get(row)
                .trimmed()
                .into(),
        )
    }

    /// A row's ID, or else its number.
    pub(super) fn id_of(&self, row: usize) -> String {
        self.id(row).unwrap_or_else(|| format!("row {}", self.sheet.row_number(row)))
    }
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
