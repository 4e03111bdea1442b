//! Which inputs are the channels of a spectrum, or the coordinates of an embedding.

use super::input::{Channel, Input};
use super::roles::{Roles, select};
use crate::text::folded;
use crate::{Error, NoteKind, Place, Remedy, Sheet};
use std::collections::BTreeMap;

const FEWEST_CHANNELS: usize = 20;
const FEWEST_NAMED_CHANNELS: usize = 5;
const SAMPLED_ROWS: usize = 50;
/// A shorter list of numbers is taken for so many separate inputs.
const FEWEST_COORDINATES: usize = 16;
/// In a spectrum, neighbouring channels differ by less than this share of what distant ones do.
const SMOOTH: f64 = 0.25;

/// Marks the channels of each spectrum that the user names, or else of each that can be seen. Long
/// lists of numbers that are no spectra are embeddings.
pub(super) fn mark(inputs: &mut [Input], sheet: &Sheet, roles: &Roles) -> Result<(), Error> {
    let named = roles.spectrum.iter().filter(|entry| folded(entry) != "none");
    let spectra = if roles.spectrum.is_empty() {
        guess(inputs)
    } else {
        named.map(|entry| channels_in(entry, inputs, sheet)).collect::<Result<_, _>>()?
    };
    for (spectrum, channels) in spectra.iter().enumerate() {
        for (position, &input) in channels.iter().enumerate() {
            inputs[input].channel = Some(Channel { is_embedding: false, spectrum, position });
        }
    }
    for list in inputs.chunk_by_mut(|a, b| a.column == b.column) {
        let column = list[0].column;
        if sheet.columns[column].origin.is_embedded
            || list.len() >= FEWEST_COORDINATES && list[0].channel.is_none()
        {
            for (position, input) in list.iter_mut().enumerate() {
                input.channel = Some(Channel { is_embedding: true, spectrum: column, position });
            }
        }
    }
    Ok(())
}

fn channels_in(entry: &str, inputs: &[Input], sheet: &Sheet) -> Result<Vec<usize>, Error> {
    let columns = select(sheet, entry)
        .map_err(|error| error.remedy(Remedy::option("name others", "spectrum")))?;
    let mut channels = Vec::from_iter(
        (0..inputs.len())
            .filter(|&i| columns.contains(&inputs[i].column) && !inputs[i].is_categorical()),
    );
    if channels.len() < FEWEST_NAMED_CHANNELS {
        let problem = format!(
            "{entry} holds {} numeric inputs, and a spectrum needs {FEWEST_NAMED_CHANNELS}",
            channels.len()
        );
        return Err(Error::at(Place::option("spectrum"), NoteKind::Missing, problem)
            .advise("give its first and last column, as in 1100..2498"));
    }
    if channels.iter().all(|&i| numbered(inputs[i].name()).is_some()) {
        sort_by_number(&mut channels, inputs);
    }
    Ok(channels)
}

fn guess(inputs: &[Input]) -> Vec<Vec<usize>> {
    let mut families = BTreeMap::<String, Vec<usize>>::new();
    for (i, input) in inputs.iter().enumerate().filter(|(_, input)| !input.is_categorical()) {
        numbered(input.name())
            .into_iter()
            .for_each(|(rest, _)| families.entry(rest).or_default().push(i));
    }
    let mut spectra =
        Vec::from_iter(families.into_values().filter(|family| family.len() >= FEWEST_CHANNELS));
    spectra.iter_mut().for_each(|channels| sort_by_number(channels, inputs));
    spectra.retain(|channels| {
        is_smooth(&Vec::from_iter(channels.iter().map(|&i| inputs[i].values())))
    });
    spectra
}

fn sort_by_number(channels: &mut [usize], inputs: &[Input]) {
    let number = |i: usize| numbered(inputs[i].name()).map_or(0.0, |found| found.1);
    channels.sort_by(|&a, &b| number(a).total_cmp(&number(b)));
}

/// A name without its number, and the number. A power in a unit, as in `cm-1`, is not one.
fn numbered(name: &str) -> Option<(String, f64)> {
    let stem = name.trim_end_matches([')', ']']);
    let stem =
        ["cm-1", "cm^-1", "cm.1"].iter().find_map(|unit| stem.strip_suffix(unit)).unwrap_or(stem);
    let end = stem.rfind(|c: char| c.is_ascii_digit())? + 1;
    let before = stem[..end].trim_end_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let number =
        stem[before.len()..end].trim_start_matches(['.', ',']).replace(',', ".").parse().ok()?;
    Some((folded(&format!("{before}#{}", &name[end..])), number))
}

/// Judged on how rows differ from the mean, since the mean of any sorted quantities is smooth.
fn is_smooth(channels: &[&[f64]]) -> bool {
    let rows = (0..channels[0].len()).step_by(channels[0].len().div_ceil(SAMPLED_ROWS));
    let centred = |values: &&[f64]| {
        let mean = rows.clone().map(|row| values[row]).sum::<f64>() / rows.len() as f64;
        Vec::from_iter(rows.clone().map(|row| values[row] - mean))
    };
    let centred = Vec::from_iter(channels.iter().map(centred));
    // The median over the rows, so that a spike in one does not decide.
    let roughness = |lag: usize| {
        let of_row = |row: usize| {
            centred.iter().zip(&centred[lag..]).map(|(a, b)| (a[row] - b[row]).powi(2)).sum::<f64>()
                / (centred.len() - lag) as f64
        };
        let mut all = Vec::from_iter((0..rows.len()).map(of_row));
        all.sort_by(f64::total_cmp);
        all[all.len() / 2]
    };
    roughness(1) < SMOOTH * roughness(channels.len() / 4).max(roughness(channels.len() / 2))
}
