//! Whether the search for the best row should go on.

use super::summary::GoalStatus;
use crate::stage::Stage;
use crate::wording::{counted, quantity, rounded};
use crate::{Campaign, Error, Outcome, Verdict};
use fewlabel_engine::{Outlook, Results, Source};

const FURTHER_ROWS: usize = 10;
const FEWEST_TO_TELL: usize = 10;
/// With a smaller chance of a better row, more rows will help little.
const LITTLE: f64 = 0.1;
/// The rows that the model picks are those that it overrates, so it overrates the odds that one of them
/// wins. The factor was measured on made-up functions, and on the tables that set the defaults.
const ODDS_FACTOR: f64 = 0.35;
/// The model is trusted to say so once it has this many results for each input, and twice the fewest.
const RESULTS_FOR_EACH_INPUT: usize = 4;

impl Campaign {
    /// `None` if there is no goal.
    pub(crate) fn goal_status(&self) -> Result<Option<GoalStatus>, Error> {
        if self.brief.goals.is_empty() {
            return Ok(None);
        }
        let stage = self.stage(&self.results, self.next_rows(FURTHER_ROWS)?)?;
        let outlook = stage.outlook(self)?;
        let ranking = self.rank(&stage, &outlook);
        let ambitions = self.brief.ambitions().len();
        let holders =
            &ranking.rows[..if ambitions > 1 { ranking.leaders } else { ranking.leaders.min(1) }];
        let pending = Results::rows_where(&stage.results, |outcome| *outcome == Outcome::Pending);
        let challengers = Vec::from_iter(
            pending
                .into_iter()
                .chain(stage.others.iter().copied())
                .filter(|row| !holders.contains(row))
                .take(FURTHER_ROWS),
        );
        let improve_chance = self
            .can_seek()
            .then(|| outlook.beating_chance(holders, &challengers, true, self.seed()))
            .transpose()?;
        let damped = |chance: f64| ODDS_FACTOR * chance / (ODDS_FACTOR * chance + 1.0 - chance);
        let improve_chance =
            improve_chance.map(|chance| if holders.is_empty() { chance } else { damped(chance) });

        let measured = outlook.measured().len();
        let what = match (holders.len(), ambitions) {
            (0, _) => "find a row that meets the specification",
            (_, 1) => "beat the best so far by more than the noise",
            _ => "improve the trade-off by more than the noise",
        };
        let is_seasoned = measured
            >= (RESULTS_FOR_EACH_INPUT * self.inputs.groups().len()).clamp(2 * FEWEST_TO_TELL, 60);
        let outlook_of = |chance: f64| {
            let percent = if chance < 0.02 {
                "under 2".into()
            } else if chance > 0.98 {
                "over 98".into()
            } else {
                format!("about {:.0}", 100.0 * chance)
            };
            format!(
                "the chance that {} will {what} is {percent}%",
                counted(challengers.len(), "more row")
            )
        };
        let (verdict, advice) = match improve_chance {
            _ if challengers.is_empty() => (Verdict::Complete, "No row is left to measure.".into()),
            Some(_) if ambitions == 0 && !holders.is_empty() => {
                (Verdict::LittleGain, "You can stop: a row meets the specification.".into())
            }
            None if measured >= FEWEST_TO_TELL => {
                (Verdict::TooFew, "Too few different results to tell: go on.".into())
            }
            Some(chance) if measured >= FEWEST_TO_TELL && chance >= LITTLE => {
                (Verdict::GoOn, format!("Go on: {}.", outlook_of(chance)))
            }
            Some(chance) if is_seasoned => {
                let hint = if holders.is_empty() {
                    " Consider a looser specification, or other candidates."
                } else {
                    ""
                };
                (
                    Verdict::LittleGain,
                    format!("More rows will help little: {}.{hint}", outlook_of(chance)),
                )
            }
            Some(chance) if measured >= FEWEST_TO_TELL => (
                Verdict::GoOn,
                format!(
                    "Go on: {}, but the results are too few to be sure of that.",
                    outlook_of(chance)
                ),
            ),
            _ => (
                Verdict::TooFew,
                format!(
                    "Too few results to tell: measure at least {}.",
                    counted(FEWEST_TO_TELL - measured, "more row")
                ),
            ),
        };
        let first = ranking.rows.first().copied();
        let mut best = first.map_or(Ok(String::new()), |row| {
            self.describe_best(&stage, &outlook, row, holders.len())
        })?;
        if first.is_some() {
            self.ranking_notes(&stage, &outlook, &ranking, usize::MAX)?
                .iter()
                .filter(|note| note.text.contains("Repeat"))
                .for_each(|note| best += &format!(" {note}"));
        }
        let front = holders.iter().filter_map(|&row| stage.row_number(self, row)).collect();
        Ok(Some(GoalStatus {
            best_row: first.and_then(|row| stage.row_number(self, row)),
            improve_chance,
            verdict,
            advice,
            best,
            front,
        }))
    }

    fn describe_best(
        &self,
        stage: &Stage,
        outlook: &Outlook<'_>,
        row: usize,
        holders: usize,
    ) -> Result<String, Error> {
        let mut figures = Vec::new();
        for source in self.brief.sources() {
            let estimate = self.estimates(stage, source, &[row])?[0];
            let unit =
                if let Source::Target(target) = source { &self.targets[target].unit } else { "" };
            let range = if estimate.low < estimate.high && estimate.high.is_finite() {
                format!(" ({} to {})", rounded(estimate.low, 3), rounded(estimate.high, 3))
            } else {
                String::new()
            };
            figures.extend((!estimate.value.is_nan()).then(|| {
                format!(
                    "{} {}{range}",
                    self.brief.name(source, &self.targets),
                    quantity(estimate.value, unit)
                )
            }));
        }
        let lead = match holders {
            0 => "No row is likely enough to meet the specification. The likeliest is row".into(),
            1 => "The best so far is row".into(),
            _ => format!("The front has {holders} rows. At one end is row"),
        };
        let chance = if self.brief.has_requirements() {
            format!(
                " Its chance of meeting the specification is {:.0}%.",
                (100.0 * outlook.chance(row)).min(99.0)
            )
        } else {
            String::new()
        };
        Ok(format!(
            "{lead} {}{}{}.{chance}",
            stage.row_number(self, row).unwrap_or(0),
            if figures.is_empty() { "" } else { ", with " },
            figures.join(", ")
        ))
    }
}
