//! What the results cover, for all targets, and each doubt in words.

use super::combinations::Block;
use super::doubt::{Cause, Doubt};
use super::levels::Levels;
use super::ranges::{self, Span};
use crate::table::Input;
use crate::wording::rounded;
use crate::{Campaign, Error};
use faer::MatRef;
use fewlabel_alr_strategies::Prediction;
use fewlabel_engine::{Domain, Kind};
use fewlabel_linalg::{Fence, select_rows};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

/// Combinations are judged on this many measured rows, which the seeded order makes a fair sample.
const MOST_COMPARED_ROWS: usize = 300;
const BLOCK_ROWS: usize = 512;

pub(crate) struct Coverage<'a> {
    campaign: &'a Campaign,
    /// For each column of the matrix, its input and its position among that input's levels.
    columns: Vec<(&'a Input, usize)>,
    /// One for each different set of measured rows.
    regions: Vec<Region>,
    /// Of each target's results.
    results: Vec<Option<Span>>,
    /// The words for a value below and above each numeric column's span, which many rows need.
    span_reasons: HashMap<usize, [String; 2]>,
}

/// What one set of measured rows covers.
struct Region {
    spans: Vec<(usize, Span)>,
    levels: Levels,
    blocks: Vec<Block>,
}

impl<'a> Coverage<'a> {
    pub(crate) fn of(campaign: &'a Campaign) -> Result<Self, Error> {
        let sample = campaign.sample()?;
        let predictors = campaign.predictors()?;
        let domain = campaign.inputs.domain();
        let sets = BTreeSet::from_iter(
            predictors.iter().map(|predictor| BTreeSet::from_iter(predictor.rows.iter().copied())),
        );
        let region = |rows: &BTreeSet<usize>| {
            Region::new(
                &domain,
                select_rows(sample.inputs(), &Vec::from_iter(rows.iter().copied())).as_ref(),
                &sample.fences,
            )
        };
        let regions: Vec<Region> =
            sets.iter().filter(|rows| !rows.is_empty()).map(region).collect::<Result<_, _>>()?;
        let columns = Vec::from_iter(
            campaign
                .inputs
                .all()
                .iter()
                .flat_map(|input| (0..input.width()).map(move |level| (input, level))),
        );
        let mut span_reasons = HashMap::new();
        for (position, &(column, _)) in
            regions.first().map_or(&[][..], |first| &first.spans).iter().enumerate()
        {
            let spans = || regions.iter().map(|region| region.spans[position].1);
            let common = Span {
                low: spans().map(|span| span.low).fold(f64::MIN, f64::max),
                high: spans().map(|span| span.high).fold(f64::MAX, f64::min),
            };
            span_reasons.insert(column, span_reasons_of(columns[column].0, common));
        }
        let span = |predictor: &crate::predictor::Predictor| {
            predictor
                .is_informed()
                .then(|| Span::of(predictor.readings.iter().map(|reading| reading.number())))
        };
        Ok(Self {
            campaign,
            columns,
            regions,
            results: predictors.iter().map(span).collect(),
            span_reasons,
        })
    }

    /// Takes rows, and each target's predictions for them.
    pub(crate) fn judge(&self, x: MatRef<'_, f64>, predictions: &[Vec<Prediction>]) -> Vec<Doubt> {
        let mut doubts = vec![Doubt::NONE; x.nrows()];
        doubts.par_chunks_mut(BLOCK_ROWS).enumerate().for_each(|(block, doubts)| {
            let first = block * BLOCK_ROWS;
            let x = x.subrows(first, doubts.len());
            self.regions.iter().for_each(|region| ranges::judge(&region.spans, x, doubts));
            self.regions.iter().for_each(|region| region.levels.judge(x, doubts));
            self.regions
                .iter()
                .flat_map(|region| &region.blocks)
                .for_each(|block| block.judge(x, doubts));
            for (target, span) in self
                .results
                .iter()
                .enumerate()
                .filter_map(|(target, span)| Some((target, (*span)?)))
            {
                for (doubt, prediction) in doubts.iter_mut().zip(&predictions[target][first..]) {
                    doubt
                        .raise(span.severity(prediction.value), || Cause::FarPrediction { target });
                }
            }
        });
        doubts
    }

    pub(crate) fn reason(&self, doubt: Doubt) -> Cow<'_, str> {
        let name = |column: usize| self.columns[column].0.name();
        let described = |column: usize| match self.columns[column] {
            (input, level) if input.is_categorical() => format!(
                "{} = {}",
                input.name(),
                Some(&input.levels()[level][..]).filter(|name| !name.is_empty()).unwrap_or("blank")
            ),
            (input, _) => format!("this {}", input.name()),
        };
        match doubt.cause {
            Cause::None => "".into(),
            Cause::Below { column } => self.span_reasons[&column][0].as_str().into(),
            Cause::Above { column } => self.span_reasons[&column][1].as_str().into(),
            Cause::UnmeasuredLevel { column } => {
                format!("no measured row has {}", described(column)).into()
            }
            Cause::UnknownLevel { column } => {
                format!("no measured row has this level of {}", name(column)).into()
            }
            Cause::Combination { mut columns } => {
                columns.sort_by_key(|&column| name(column));
                format!(
                    "no measured row has {} together with {}",
                    described(columns[0]),
                    described(columns[1])
                )
                .into()
            }
            Cause::Spectrum { column, channel } => format!(
                "the spectrum from {} on is unlike the measured ones; most of all at {}",
                name(column),
                name(channel)
            )
            .into(),
            Cause::FarPrediction { target } => format!(
                "the predicted {} is beyond all measured results",
                self.campaign.targets[target].name
            )
            .into(),
        }
    }
}

fn span_reasons_of(input: &Input, span: Span) -> [String; 2] {
    let name = input.name();
    if input.is_time() {
        return ["before", "after"]
            .map(|side| format!("{name} is {side} that of all measured rows"));
    }
    [("below the lowest", span.low), ("above the highest", span.high)]
        .map(|(side, end)| format!("{name} is {side} measured ({})", rounded(input.decode(end), 4)))
}

impl Region {
    fn new(domain: &Domain, measured: MatRef<'_, f64>, fences: &[Fence]) -> Result<Self, Error> {
        // One slip in a measured row must not make every value in between look covered.
        let measured = Fence::draw_in(fences, measured);
        let of_kind = |kind| {
            domain
                .inputs()
                .iter()
                .filter(move |input| input.kind() == kind)
                .map(|input| input.columns())
        };
        let numeric = Vec::from_iter(of_kind(Kind::Number).flatten());
        let spans = numeric
            .iter()
            .map(|&column| {
                (column, Span::of((0..measured.nrows()).map(|row| measured[(row, column)])))
            })
            .collect();
        let is_new = |&row: &usize| (0..row).all(|other| measured.row(other) != measured.row(row));
        let distinct = select_rows(
            measured.as_ref(),
            &Vec::from_iter(
                (0..measured.nrows().min(4 * MOST_COMPARED_ROWS))
                    .filter(is_new)
                    .take(MOST_COMPARED_ROWS),
            ),
        );
        let mut blocks = Vec::from_iter(Block::new(numeric, distinct.as_ref(), false)?);
        for channels in of_kind(Kind::Spectrum) {
            blocks.extend(Block::new(channels.collect(), distinct.as_ref(), true)?);
        }
        Ok(Self {
            spans,
            levels: Levels::new(of_kind(Kind::Category).collect(), measured.as_ref()),
            blocks,
        })
    }
}
