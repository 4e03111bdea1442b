//! Paper 2's ensemble on a table of classes.

mod training;

use crate::campaign::{describe, row_numbers, sorted_names};
use crate::encoders::Encoders;
use crate::labels::Labels;
use crate::matching::InputNames;
use crate::order::Order;
use crate::table::{
    self, Classes, Column, Inputs, Listing, NoteKind, Place, Progress, Sheet, Value,
};
use crate::wording::counted;
use crate::{Error, Options};
use faer::Mat;
use fewlabel_ensemble::{Seed, divergence, most_probable};
use rayon::prelude::*;
use training::{FOLDS, Trained, Training};

/// Rows × columns of the labelled rows, which are all held as a matrix.
const MOST_NUMBERS: usize = 60_000_000;
const CHUNK_ROWS: usize = 512;

/// An ensemble of vector quantisers, trained on the labelled rows of a table.
#[derive(Debug)]
pub struct Classifier {
    sheet: Sheet,
    inputs: Inputs,
    encoders: Encoders,
    options: Options,
    name: String,
    classes: Classes,
    /// Positions in the sheet.
    labelled: Vec<usize>,
    /// For each labelled row, a column of probabilities from an ensemble that did not see it.
    held_out: Mat<f64>,
    model: Trained,
}

impl Classifier {
    /// Learns the one target of `options`, from `sheet` and any classes kept apart in `labels`.
    pub fn new(sheet: Sheet, labels: Option<&Sheet>, options: &Options) -> Result<Self, Error> {
        let [name] = &options.targets[..] else {
            return Err(table::Error::at(
                Place::option("target"),
                NoteKind::BadOption,
                "classify takes exactly one",
            )
            .into());
        };
        let classes = match labels {
            Some(labels) => Classes::read(
                &merged(
                    &sheet,
                    &Labels::match_up(labels, &sheet, InputNames::Unread, options)?,
                    name,
                )?,
                name,
                &options.spelling,
            )?,
            None => Classes::read(&sheet, name, &options.spelling)?,
        };
        let name = sheet
            .position(name)
            .map_or(name.as_str(), |position| sheet.columns()[position].name())
            .to_owned();
        let progress = Vec::from_iter(
            (0..sheet.rows())
                .map(|row| classes.of(row).map_or(Progress::Open, |_| Progress::Measured)),
        );
        let (mut inputs, encoders) = Encoders::read_inputs(&sheet, &[&name], &progress, options)?;

        let seed = Seed::new(options.seed);
        let order = Order::by_content(&sheet, &mut inputs, options.roles.id.as_deref(), seed);
        let (labelled, y): (Vec<usize>, Vec<usize>) =
            order.rows().filter_map(|row| Some((row, classes.of(row)?))).unzip();

        let count = classes.names().len();
        let refuse = |kind, problem: String, advice: &str| {
            Err(table::Error::at(Place::file(sheet.name()).column(&name), kind, problem)
                .advise(advice)
                .into())
        };
        if count < 2 {
            return refuse(
                NoteKind::Missing,
                "it needs at least two classes".into(),
                "label some rows of each",
            );
        } else if count > 20 && 2 * count > y.len() {
            return refuse(
                NoteKind::Ambiguous,
                format!("it has {count} classes in {} rows", y.len()),
                "for a target of numbers, use `fewlabel predict`",
            );
        } else if y.len() * inputs.width() > MOST_NUMBERS {
            return refuse(
                NoteKind::PastLimit,
                format!("labelled rows times inputs is past the limit of {MOST_NUMBERS}"),
                "use fewer of either",
            );
        }
        let training = Training::choose(inputs.matrix(&labelled), y, count, seed)?;
        let (held_out, model) = (training.held_out()?, training.finish()?);
        Ok(Self {
            sheet,
            inputs,
            encoders,
            options: options.clone(),
            name,
            classes,
            labelled,
            held_out,
            model,
        })
    }

    /// The share of labelled rows that get their class from an ensemble that did not see them.
    pub fn accuracy(&self) -> f64 {
        let is_right = |&(position, &row): &(usize, &usize)| {
            Some(most_probable(self.held_out.col_as_slice(position))) == self.classes.of(row)
        };
        self.labelled.iter().enumerate().filter(is_right).count() as f64
            / self.labelled.len() as f64
    }

    /// How the table was read and how well it was learnt, in a few sentences.
    pub fn reading(&self) -> Vec<String> {
        let mut sizes = vec![0; self.classes.names().len()];
        self.labelled
            .iter()
            .filter_map(|&row| self.classes.of(row))
            .for_each(|class| sizes[class] += 1);
        let listed = Vec::from_iter(
            self.classes.names().iter().zip(&sizes).map(|(name, size)| format!("{name} ({size})")),
        );
        let commonest =
            sizes.iter().max().map_or(0.0, |&size| size as f64 / self.labelled.len() as f64);
        let mut lines = describe(&self.sheet, &self.inputs);
        lines.push(format!(
            "Classes of {}: {}. {} open.",
            self.name,
            listed.join(", "),
            self.sheet.rows() - self.labelled.len()
        ));
        lines.push(format!(
            "Cross-validated accuracy: {:.1}% in {FOLDS} folds, with up to {} for each class. Guessing the commonest class: {:.1}%.",
            100.0 * self.accuracy(),
            counted(self.model.codewords, "codeword"),
            100.0 * commonest
        ));
        lines
    }

    /// The names of the input columns.
    pub fn input_names(&self) -> Vec<&str> {
        sorted_names(&self.inputs)
    }

    /// `row`, the table's own columns, `_predicted`, `confidence` and `difficulty`. A labelled row
    /// is judged by an ensemble that did not see it.
    pub fn classify(&self) -> Result<Listing<'_>, Error> {
        let open =
            Vec::from_iter((0..self.sheet.rows()).filter(|&row| self.classes.of(row).is_none()));
        let mut verdicts = vec![(0, 0.0); self.sheet.rows()];
        open.iter()
            .zip(self.verdicts(&self.inputs, &open)?)
            .for_each(|(&row, own)| verdicts[row] = own);
        let mut difficulties = vec![f64::NAN; self.sheet.rows()];
        for (position, &row) in self.labelled.iter().enumerate() {
            let probabilities = self.held_out.col_as_slice(position);
            verdicts[row] = verdict(probabilities);
            // The paper's cap at 1 would tie all mistakes, the slight with the glaring.
            difficulties[row] = self
                .classes
                .of(row)
                .map_or(f64::NAN, |class| divergence(probabilities, class) / 2.0);
        }
        Ok(self.listing(&self.sheet, &self.inputs, &verdicts, difficulties))
    }

    /// The same for the rows of another sheet, whose columns are matched by name.
    pub fn classify_on<'a>(&self, other: &'a Sheet) -> Result<Listing<'a>, Error> {
        let inputs = self.encoders.read_like(&self.inputs, other, &self.options)?;
        let listing = self.listing(
            other,
            &inputs,
            &self.verdicts(&inputs, &Vec::from_iter(0..other.rows()))?,
            vec![f64::NAN; other.rows()],
        );
        Ok(listing.with_remarks(self.inputs.remarks()))
    }

    fn verdicts(&self, inputs: &Inputs, rows: &[usize]) -> Result<Vec<(usize, f64)>, Error> {
        let of_chunk = |chunk: &[usize]| {
            let probabilities = self.model.probabilities(inputs.matrix(chunk).as_ref())?;
            Ok(Vec::from_iter((0..chunk.len()).map(|row| verdict(probabilities.col_as_slice(row)))))
        };
        Ok(rows.par_chunks(CHUNK_ROWS).map(of_chunk).collect::<Result<Vec<_>, Error>>()?.concat())
    }

    fn listing<'a>(
        &self,
        sheet: &'a Sheet,
        inputs: &Inputs,
        verdicts: &[(usize, f64)],
        difficulties: Vec<f64>,
    ) -> Listing<'a> {
        let rows = Vec::from_iter(0..sheet.rows());
        let after = vec![
            Column::new(
                format!("{}_predicted", self.name),
                verdicts.iter().map(|&(class, _)| Value::Text(&self.classes.names()[class])),
            ),
            Column::of_numbers("confidence", verdicts.iter().map(|&(_, confidence)| confidence)),
            Column::of_numbers("difficulty", difficulties),
        ];
        let before = vec![row_numbers(sheet, &rows)];
        Listing::around(sheet, rows, before, after)
            .with_numbers(inputs, [])
            .with_remarks(inputs.remarks().into_iter().chain(self.classes.remark().cloned()))
    }
}

/// The most probable class and its probability.
fn verdict(probabilities: &[f64]) -> (usize, f64) {
    let class = most_probable(probabilities);
    (class, probabilities[class])
}

/// A sheet of the one column `name`: the table's cells, filled up from the labels.
fn merged(table: &Sheet, labels: &Labels<'_>, name: &str) -> Result<Sheet, Error> {
    let mut cells = match table.find(name, "") {
        Err(_) if labels.column(name).is_some() => vec![Value::EMPTY; table.rows()],
        found => table.columns()[found?].values().collect(),
    };
    for (position, (&row, value)) in labels
        .rows
        .iter()
        .flatten()
        .zip(labels.column(name).into_iter().flat_map(Column::values))
        .enumerate()
    {
        if cells[row].is_empty() {
            cells[row] = value;
        } else if !value.is_empty()
            && value.trimmed().to_lowercase() != cells[row].trimmed().to_lowercase()
        {
            return Err(labels.conflict(position, name, table).into());
        }
    }
    Ok(Sheet::new(table.name(), vec![Column::new(name, cells)])?)
}
