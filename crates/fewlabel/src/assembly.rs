//! From a table, a labels file and the options to a campaign.

use crate::campaign::Parts;
use crate::encoders::Encoders;
use crate::goals::expression::Symbols;
use crate::goals::{Brief, GoalRoles};
use crate::labels::Labels;
use crate::matching::{InputNames, Keys};
use crate::options::given_twice;
use crate::ranges::{Ranges, RangesFile};
use crate::table::{self, Column, Inputs, NoteKind, Place, Progress, Sheet};
use crate::target::TargetColumn;
use crate::{Campaign, Error, Options, Outcome, bounds};
use fewlabel_engine::Results;
use std::sync::Arc;

impl Campaign {
    /// Reads `sheet`, and any results that are kept apart from it in `labels`. Under ranges, the
    /// sheet may have no rows, or no columns either.
    pub fn new(sheet: Sheet, labels: Option<&Sheet>, options: &Options) -> Result<Self, Error> {
        Self::assemble(sheet.into(), labels, options, true)
    }

    /// Only if it `may_guess` is a goal's column taken as known without being told.
    pub(crate) fn assemble(
        mut sheet: Arc<Sheet>,
        labels: Option<&Sheet>,
        given: &Options,
        may_guess: bool,
    ) -> Result<Self, Error> {
        given.check_targets()?;
        let file = RangesFile::read(given)?;
        let ranged = file.as_ref().map(RangesFile::names);
        let roles = GoalRoles::assign(&sheet, labels, ranged.as_deref(), given, may_guess)?;
        let mut options = given.clone();
        options.targets.clone_from(&roles.targets);
        if let Some(names) = &ranged {
            let mut tried = with_columns(
                Arc::unwrap_or_clone(sheet),
                options.roles.id.iter().chain(names).chain(&options.targets),
            )?;
            if let Some(labels) = labels {
                Keys::of(labels, &tried, InputNames::Ranged(names), &options)?
                    .add_new_rows(labels, &mut tried, &options)?;
            }
            sheet = tried.into();
        } else {
            let is_named = |name: &&String| options.roles.inputs.contains(name);
            options.roles.ignore.extend(Vec::from_iter(
                roles
                    .known
                    .iter()
                    .filter(|name| sheet.position(name).is_some() && !is_named(name))
                    .cloned(),
            ));
        }
        let labels = labels
            .map(|labels| {
                Labels::match_up(
                    labels,
                    &sheet,
                    ranged.as_deref().map_or(InputNames::Unread, InputNames::Ranged),
                    &options,
                )
            })
            .transpose()?;
        let (targets, results) = read_targets(&sheet, labels.as_ref(), &options)?;

        let names = Vec::from_iter(targets.iter().map(|target| target.name.as_str()));
        targets.iter().try_for_each(|target| {
            target.check_method(&options.chosen_strategy(), options.model)
        })?;
        let (mut inputs, encoders) = match &file {
            Some(_) if !options.text.is_empty() || options.embeddings.is_some() => {
                let problem = "rows with a text or an embedding cannot be invented";
                return Err(table::Error::at(
                    Place::option("ranges"),
                    NoteKind::BadOption,
                    problem,
                )
                .advise("list the candidates in the table")
                .into());
            }
            Some(file) => (
                Inputs::read_declared(
                    &sheet,
                    &names,
                    &file.declared(),
                    options.roles.id.as_deref(),
                    &options.spelling,
                )?,
                Encoders::default(),
            ),
            None => {
                Encoders::read_inputs(&sheet, &names, &progress(sheet.rows(), &results), &options)?
            }
        };
        inputs.explain_left_out(&roles.known, "known exactly");
        // The page fills in a column that the table has gained.
        labels
            .iter()
            .filter(|_| !options.allows_unplaced)
            .try_for_each(|labels| labels.keys.check_covers(labels.sheet, &sheet, &inputs))?;
        let mut symbols = Symbols { inputs: inputs.all(), formulas: Vec::new() };
        options.goals.formula.iter().try_for_each(|text| symbols.define(text))?;
        let mut brief = Brief::new(&sheet, &symbols, &targets, &roles, &options)?;
        let ranges = file.map(|file| Ranges::new(&file, &symbols, &brief, &options)).transpose()?;
        ranges.iter().for_each(|ranges| inputs.append(&ranges.stand_ins));
        brief.compute(&inputs, &sheet)?;
        let results = results.into_iter().map(|results| results.resized(inputs.rows())).collect();
        // What the user said is kept, so that the campaign can be put together again.
        options.roles = given.roles.clone();
        let mut campaign = Self::of_parts(Parts {
            sheet,
            inputs,
            encoders,
            targets,
            results,
            brief,
            ranges: ranges.map(Into::into),
            options,
        });
        campaign.entry_rows = labels.map_or(Vec::new(), |labels| labels.rows);
        Ok(campaign)
    }
}

/// A sheet with no rows gets each of the columns `names` that it lacks.
fn with_columns<'a>(
    sheet: Sheet,
    names: impl Iterator<Item = &'a String>,
) -> Result<Sheet, table::Error> {
    let missing = Vec::from_iter(
        names.filter(|name| sheet.position(name).is_none()).map(|name| Column::new(name, [])),
    );
    if sheet.rows() > 0 || missing.is_empty() {
        Ok(sheet)
    } else {
        Sheet::new(sheet.name(), [sheet.columns(), &missing].concat())
    }
}

fn read_targets(
    sheet: &Sheet,
    labels: Option<&Labels<'_>>,
    options: &Options,
) -> Result<(Vec<TargetColumn>, Vec<Results>), Error> {
    let targets =
        options.targets.iter().map(|name| TargetColumn::read(sheet, labels, name, options));
    let mut targets =
        table::Error::collect(targets).map_err(|error| with_bad_inputs(error, sheet, options))?;
    for (position, target) in targets.iter().enumerate() {
        if targets[..position].iter().any(|other| other.name == target.name) {
            return Err(given_twice("target", &target.name).into());
        }
    }
    let results: Vec<Results> = targets
        .iter_mut()
        .map(|target| target.results(sheet, labels, options))
        .collect::<Result<_, _>>()?;
    bounds::assign(&mut targets, &options.bounds)?;
    for (target, results) in targets.iter_mut().zip(&results) {
        bounds::check(target, results, sheet)?;
        bounds::allow_for_goals(target, options);
    }
    Ok((targets, results))
}

/// Adds the inputs' bad cells to those of the targets, so that one run reports all.
fn with_bad_inputs(error: table::Error, sheet: &Sheet, options: &Options) -> table::Error {
    let names = Vec::from_iter(options.targets.iter().map(String::as_str));
    let columns = Vec::from_iter(names.iter().filter_map(|name| sheet.position(name)));
    let of_row = |row| {
        if columns.iter().all(|&column| sheet.columns()[column].get(row).is_empty()) {
            Progress::Open
        } else {
            Progress::Measured
        }
    };
    let inputs = Inputs::read(
        sheet,
        &names,
        &Vec::from_iter((0..sheet.rows()).map(of_row)),
        &options.roles,
        &options.spelling,
    );
    inputs.err().into_iter().fold(error, table::Error::and)
}

fn progress(rows: usize, results: &[Results]) -> Vec<Progress> {
    let mut progress = vec![Progress::Open; rows];
    Results::rows_where(results, |_| true)
        .into_iter()
        .for_each(|row| progress[row] = Progress::Begun);
    Results::rows_where(results, Outcome::is_measured)
        .into_iter()
        .for_each(|row| progress[row] = Progress::Measured);
    progress
}
