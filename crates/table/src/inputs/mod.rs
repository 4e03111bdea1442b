//! Which columns are inputs, and their numbers.

mod columns;
mod declared;
mod guesses;
mod input;
mod progress;
mod roles;
mod spectra;

use crate::text::{folded, listed, quoted};
use crate::values::Reader;
use crate::{Error, Note, NoteKind, Place, Remedy, Sheet, Spelling, limits, stray_rows};
use columns::Use;
pub use declared::Declared;
use faer::Mat;
use fewlabel_domain::{self as domain, Domain};
pub use input::Input;
pub use progress::Progress;
use rayon::prelude::*;
pub use roles::Roles;
use roles::{Role, Told};

/// A sheet's input columns, ready to be a matrix.
#[derive(Clone, Debug)]
pub struct Inputs {
    inputs: Vec<Input>,
    /// Each column that was left out, and why.
    left_out: Vec<(String, &'static str)>,
    /// The inputs' notes, as the command words them.
    notes: Vec<String>,
}

impl Inputs {
    /// Reads all columns but the `targets`, the ID, and those that `roles` or a guess leaves out.
    /// `progress` has an entry for each row, or none if no row is open.
    pub fn read(
        sheet: &Sheet,
        targets: &[&str],
        progress: &[Progress],
        roles: &Roles,
        spelling: &Spelling,
    ) -> Result<Self, Error> {
        if sheet.rows() == 0 {
            let problem =
                format!("there are no rows under the header in row {}", sheet.header_row());
            return Err(Error::at(Place::file(sheet.name()), NoteKind::Missing, problem)
                .advise("add one for each candidate"));
        }
        let (reader, assigned) = (Reader::new(sheet, spelling), roles.assign(sheet, targets)?);
        let exempt = |&column: &usize| {
            matches!(assigned[column], Role::Target | Role::Input(Told { categorical: true, .. }))
        };
        stray_rows::check(&reader, &Vec::from_iter((0..assigned.len()).filter(exempt)))?;
        let read = |(column, role): (usize, &Role)| match *role {
            Role::Target => Ok(None),
            Role::LeftOut(reason) => Ok(Some(Use::LeftOut(reason))),
            Role::Input(told) => columns::read(&reader, column, targets, progress, told).map(Some),
        };
        // Collected whole first, so that the errors are the same at any thread count.
        let uses = Error::collect(assigned.par_iter().enumerate().map(read).collect::<Vec<_>>())?;
        let mut inputs = Self { inputs: Vec::new(), left_out: Vec::new(), notes: Vec::new() };
        for (used, column) in uses.into_iter().zip(sheet.columns()) {
            match used {
                Some(Use::Inputs(own)) => inputs.inputs.extend(own),
                Some(Use::LeftOut(reason)) => inputs.left_out.push((column.name.clone(), reason)),
                None => {}
            }
        }
        if inputs.inputs.is_empty() {
            let problem = format!(
                "no column can be an input. {}",
                inputs.left_out_note().unwrap_or_default()
            );
            let mut error =
                Error::at(Place::file(sheet.name()), NoteKind::Missing, problem.trim_end());
            if let Some((name, _)) =
                inputs.left_out.iter().find(|left_out| left_out.1 == "free text")
            {
                error = error.remedy(Remedy::set("learn from the text", "text", name));
            }
            return Err(error
                .advise("add columns that describe each candidate")
                .remedy(Remedy::option("name them", "inputs")));
        } else if inputs.width() > limits::COLUMNS {
            return Err(Error::past_limit(
                sheet.name(),
                limits::COLUMNS,
                "inputs, counting each level as one",
            ));
        }
        check_no_row_is_bare(&reader, &inputs.inputs)?;
        spectra::mark(&mut inputs.inputs, sheet, roles)?;
        Ok(inputs.with_worded_notes())
    }

    /// Reads exactly the `declared` columns, in that order. No guess leaves one out, and the sheet
    /// may have no rows.
    pub fn read_declared(
        sheet: &Sheet,
        targets: &[&str],
        declared: &[Declared],
        id: Option<&str>,
        spelling: &Spelling,
    ) -> Result<Self, Error> {
        let reader = Reader::new(sheet, spelling);
        let inputs = Error::collect(declared.iter().map(|declared| declared.read(&reader)))?;
        let targets = Vec::from_iter(targets.iter().filter_map(|name| sheet.position(name)));
        let categorical =
            inputs.iter().filter(|input| input.is_categorical()).map(|input| input.column);
        stray_rows::check(&reader, &Vec::from_iter(categorical.chain(targets.iter().copied())))?;
        check_no_row_is_bare(&reader, &inputs)?;
        let id = id.map(|name| sheet.id_column(name)).transpose()?;
        let others = (0..sheet.columns.len()).filter(|column| {
            !targets.contains(column) && inputs.iter().all(|input| input.column != *column)
        });
        let left_out = others
            .map(|column| {
                (sheet.columns[column].name.clone(), declared::reason_for_other(sheet, column, id))
            })
            .collect();
        Ok(Self { inputs, left_out, notes: Vec::new() }.with_worded_notes())
    }

    /// Adds rows that the sheet does not have. Each has a value for each input.
    pub fn append(&mut self, rows: &[Vec<f64>]) {
        for (position, input) in self.inputs.iter_mut().enumerate() {
            std::sync::Arc::make_mut(&mut input.values)
                .extend(rows.iter().map(|row| row[position]));
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.inputs.first().map_or(0, |input| input.values.len())
    }

    /// The same inputs, read from the columns of the same names in another sheet.
    pub fn read_from(&self, other: &Sheet, spelling: &Spelling) -> Result<Self, Error> {
        let reader = Reader::new(other, spelling);
        let column = |input: &Input| {
            other.find(input.column_name(), "It is an input.").map_err(|error| {
                error.advise("add it").remedy(Remedy::set(
                    "leave it out of both tables",
                    "ignore",
                    input.column_name(),
                ))
            })
        };
        let columns: Vec<usize> = self.inputs.iter().map(column).collect::<Result<_, _>>()?;
        let categorical =
            self.inputs.iter().zip(&columns).filter(|(input, _)| input.is_categorical());
        stray_rows::check(&reader, &Vec::from_iter(categorical.map(|(_, &column)| column)))?;
        let inputs = Error::collect(
            self.inputs
                .iter()
                .zip(columns)
                .map(|(input, column)| input.read_alike(&reader, column)),
        )?;
        check_no_row_is_bare(&reader, &inputs)?;
        Ok(Self { inputs, left_out: Vec::new(), notes: Vec::new() }.with_worded_notes())
    }

    fn with_worded_notes(self) -> Self {
        Self { notes: self.remarks().iter().map(Note::to_string).collect(), ..self }
    }

    /// Puts the inputs in the order of their names, so that the sheet's order cannot matter.
    pub fn sort_by_name(&mut self) {
        self.inputs.sort_by_cached_key(|input| (folded(input.name()), input.name().to_owned()));
    }

    /// Puts the inputs in the order of their keys, and those of equal keys in that of their names.
    /// Spectra and then embeddings come last, each in its own order.
    pub fn sort_by_key<K: Ord + Send>(&mut self, key: impl Fn(&Input) -> K + Sync) {
        self.sort_by_name();
        let mut keyed: Vec<_> =
            self.inputs.par_drain(..).map(|input| (key(&input), input)).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let mut ranks = std::collections::HashMap::new();
        let mut rank = |spectrum| {
            let next = ranks.len();
            *ranks.entry(spectrum).or_insert(next)
        };
        keyed.sort_by_cached_key(|(_, input)| {
            input.channel.map(|channel| {
                (
                    channel.is_embedding,
                    rank((channel.is_embedding, channel.spectrum)),
                    channel.position,
                )
            })
        });
        self.inputs.extend(keyed.into_iter().map(|keyed| keyed.1));
    }

    /// The inputs that a table of only these `rows` would have: no level that they lack, and no
    /// constant, unless all are.
    ///
    /// # Panics
    /// If there is no such row.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut inputs = Vec::from_iter(self.inputs.iter().map(|input| input.select(rows)));
        if !inputs.iter().all(Input::is_constant) {
            inputs.retain(|input| !input.is_constant());
        }
        Self { inputs, left_out: self.left_out.clone(), notes: Vec::new() }
    }

    /// These `rows`, with the columns and levels of `like`, which was [selected](Self::select) too.
    ///
    /// # Panics
    /// If there is no such row.
    #[must_use]
    pub fn select_like(&self, rows: &[usize], like: &Self) -> Self {
        let own = |like: &Input| {
            Some(
                self.inputs
                    .iter()
                    .find(|input| input.name() == like.name())?
                    .select_like(rows, like),
            )
        };
        Self {
            inputs: like.inputs.iter().filter_map(own).collect(),
            left_out: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// What the matrix's columns are.
    pub fn domain(&self) -> Domain {
        let described = |group: &[Input]| match group {
            [only] if only.is_categorical() => (domain::Kind::Category, only.width()),
            [first, ..] if first.is_embedded() => (domain::Kind::Embedding, group.len()),
            [_] => (domain::Kind::Number, 1),
            channels => (domain::Kind::Spectrum, channels.len()),
        };
        Domain::new(self.groups().into_iter().map(described))
    }

    /// The inputs as the [domain](Self::domain) has them: each alone, but a spectrum or an embedding together.
    pub fn groups(&self) -> Vec<&[Input]> {
        let spectrum =
            |input: &Input| input.channel.map(|channel| (channel.is_embedding, channel.spectrum));
        let position = |input: &Input| input.channel.map(|channel| channel.position);
        let runs = self.inputs.chunk_by(|a, b| spectrum(a).is_some() && spectrum(a) == spectrum(b));
        let is_in_order = |run: &[Input]| {
            run.is_sorted_by_key(position) || run.iter().rev().is_sorted_by_key(position)
        };
        runs.flat_map(|run| run.chunks(if is_in_order(run) { run.len() } else { 1 })).collect()
    }

    /// The inputs, in the order of the matrix's columns.
    pub fn all(&self) -> &[Input] {
        &self.inputs
    }

    /// The number of the matrix's columns.
    pub fn width(&self) -> usize {
        self.inputs.iter().map(Input::width).sum()
    }

    /// The given rows, with one column for each number and one of 0 and 1 for each level.
    pub fn matrix(&self, rows: &[usize]) -> Mat<f64> {
        self.matrix_of(rows.len(), |input, row| input.values()[rows[row]])
    }

    /// The same for any `count` rows, where `value` gives an input's value in one of them.
    pub fn matrix_of(&self, count: usize, value: impl Fn(&Input, usize) -> f64 + Sync) -> Mat<f64> {
        let mut x = Mat::zeros(count, self.width());
        let (mut rest, mut parts) = (x.as_mut(), Vec::new());
        for input in &self.inputs {
            let own;
            (own, rest) = rest.split_at_col_mut(input.width());
            parts.push((input, own));
        }
        parts.into_par_iter().for_each(|(input, mut own)| {
            if input.is_categorical() {
                let levels = (0..count).map(|i| value(input, i)).enumerate();
                for (i, level) in levels.filter(|(_, level)| !level.is_nan()) {
                    own[(i, level as usize)] = 1.0;
                }
                return;
            }
            (0..count).for_each(|i| own[(i, 0)] = value(input, i));
            // In one loop, the compiler would take every value's logarithm, in case it is wanted.
            if input.is_log {
                (0..count).for_each(|i| own[(i, 0)] = input.encode(own[(i, 0)]));
            }
        });
        x
    }

    /// Which columns are used, which are categorical, and which were left out and why.
    pub fn summary(&self) -> Vec<String> {
        let mut inputs = Vec::from_iter(&self.inputs);
        inputs.sort_by_key(|input| input.column);
        inputs.dedup_by_key(|input| input.column);
        let line = |label: &str, categorical: bool| {
            let chosen =
                Vec::from_iter(inputs.iter().filter(|input| input.is_categorical() == categorical));
            (!chosen.is_empty()).then(|| {
                format!("{label} inputs: {}.", listed(chosen.iter().map(|input| input.describe())))
            })
        };
        let spectra = self
            .groups()
            .into_iter()
            .filter(|group| group.len() > 1 && !group[0].is_embedded())
            .map(|channels| {
                Some(format!(
                    "Spectrum: {} to {}, in {} channels.",
                    channels[0].name(),
                    channels[channels.len() - 1].name(),
                    channels.len()
                ))
            });
        [line("Numeric", false), line("Categorical", true)]
            .into_iter()
            .chain(spectra)
            .chain([self.left_out_note()])
            .flatten()
            .collect()
    }

    /// What was done about gaps, spellings and unknown levels.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// The same as data.
    pub fn remarks(&self) -> Vec<Note> {
        let mut inputs = Vec::from_iter(self.inputs.iter().filter(|input| !input.notes.is_empty()));
        inputs.sort_by_key(|input| input.column);
        let markers =
            self.left_out.iter().filter(|(_, reason)| *reason == guesses::MARKS_MEASURED_ROWS).map(
                |(name, _)| {
                    let text = format!(
                        "{} has one value in all measured rows and in no open row, and is left \
                         out. If it is a real setting, the predictions for its other values are \
                         not to be trusted.",
                        quoted(name)
                    );
                    Note::new(NoteKind::Caution, text)
                        .remedy(Remedy::option("keep it by naming all inputs", "inputs"))
                },
            );
        inputs.into_iter().flat_map(|input| input.notes.clone()).chain(markers).collect()
    }

    /// Gives another reason why the columns `names` were left out.
    pub fn explain_left_out(&mut self, names: &[String], reason: &'static str) {
        let is_named = |own: &str| names.iter().any(|name| folded(name) == folded(own));
        self.left_out
            .iter_mut()
            .filter(|(own, _)| is_named(own))
            .for_each(|left_out| left_out.1 = reason);
    }

    /// The column that names the rows: the user's, or else the first that was left out as an ID.
    pub fn id_name(&self) -> Option<&str> {
        let left_out_as = |wanted| self.left_out.iter().find(|(_, reason)| *reason == wanted);
        left_out_as("the ID").or(left_out_as("an ID")).map(|(name, _)| name.as_str())
    }

    /// Why the column `name` is no input, if it was left out.
    pub fn reason_left_out(&self, name: &str) -> Option<&'static str> {
        self.left_out.iter().find(|left_out| left_out.0 == name).map(|left_out| left_out.1)
    }

    /// Which columns were left out and why, if any were.
    pub fn left_out_note(&self) -> Option<String> {
        let columns =
            self.left_out.iter().map(|(name, reason)| format!("{} ({reason})", quoted(name)));
        (!self.left_out.is_empty()).then(|| format!("Left out: {}.", listed(columns)))
    }
}

/// A note under the table would otherwise become a candidate with median inputs.
fn check_no_row_is_bare(reader: &Reader<'_>, inputs: &[Input]) -> Result<(), Error> {
    let sheet = reader.sheet;
    let is_bare = |&row: &usize| {
        inputs
            .iter()
            .filter(|input| !input.is_categorical())
            .all(|input| sheet.columns[input.column].get(row).is_gap())
    };
    let numeric = inputs.iter().filter(|input| !input.is_categorical()).count();
    let has_lists =
        inputs.iter().any(|input| !sheet.columns[input.column].origin.elements.is_empty());
    match (numeric > 1 && !has_lists && reader.spelling.blank.is_none())
        .then(|| (0..sheet.rows()).find(is_bare))
        .flatten()
    {
        Some(row) => Err(Error::in_row(
            sheet.name(),
            sheet.row_number(row),
            "all its numeric inputs are empty",
            [Remedy::by_hand("fill them in"), Remedy::option("say what they stand for", "blank")],
        )),
        None => Ok(()),
    }
}
