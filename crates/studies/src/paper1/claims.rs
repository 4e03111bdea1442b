//! The paper's seven claims, each decided from the results.

use super::MEASURES;
use fewlabel_bench_harness::Error;
use fewlabel_bench_harness::regression::{Comparison, Measure, Results, Scores, Setting};
use fewlabel_report::Table;
use fewlabel_stats::{Alternative, correlation, midranks};

const LEVEL: f64 = 0.05;
/// Spearman's correlation of nine items is significant at that level, one-sided, from here up.
const AGREEMENT: f64 = 0.6;
const OLDER: [&str; 4] = ["qbc", "emcm", "eemcm", "gs"];
const COMBINED: [&str; 3] = ["rd-qbc", "rd-emcm", "rd-gs"];

/// Whether a claim held, and on what evidence. `None` when the manifest lacks one of its methods.
type Verdict = Option<(bool, String)>;
type Check = fn(&Evidence) -> Verdict;

const CLAIMS: [(&str, Check); 7] = [
    ("Every strategy beats BL.", |e| {
        e.all_beat(pairs(&[&OLDER[..], &["rd"], &COMBINED].concat(), &["bl"]))
    }),
    ("Each RD-X beats both RD and X.", |e| {
        e.all_beat(COMBINED.iter().flat_map(|&both| [(both, "rd"), (both, &both[3..])]).collect())
    }),
    (
        "The three RD-X beat the other six, and do not differ from each other.",
        Evidence::combined_lead_together,
    ),
    ("GS has the best RMSE of the four older methods.", Evidence::gs_leads_the_older),
    ("RD beats QBC, EMCM and EEMCM.", |e| e.all_beat(pairs(&["rd"], &OLDER[..3]))),
    (
        "Each of e1 to e3 beats BL on most tables (e1 early, the others later), and RD-EMCM beats all three.",
        Evidence::each_part_helps,
    ),
    ("The inductive results agree with the transductive ones.", Evidence::settings_agree),
];

pub(super) fn table(results: &Results) -> Result<Table, Error> {
    let mut table = Table::new(["claim", "text", "measure", "verdict", "evidence"]);
    let evidence = MEASURES
        .iter()
        .map(|&measure| Evidence::new(results, measure))
        .collect::<Result<Vec<_>, _>>()?;
    for (number, (text, check)) in (1..).zip(CLAIMS) {
        for evidence in &evidence {
            if let Some((held, why)) = check(evidence) {
                let verdict = if held { "held" } else { "did not hold" };
                table.push([
                    &format!("{number}"),
                    text,
                    evidence.scores.measure().name(),
                    verdict,
                    &why,
                ]);
            }
        }
    }
    Ok(table)
}

fn pairs<'a>(better: &[&'a str], worse: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    better.iter().flat_map(|&a| worse.iter().map(move |&b| (a, b))).collect()
}

fn position(scores: &Scores, method: &str) -> Option<usize> {
    scores.methods().iter().position(|name| name == method)
}

fn mean_loss(scores: &Scores, method: &str) -> Option<f64> {
    Some(scores.measure().as_loss(scores.mean_ratio(position(scores, method)?)))
}

struct Evidence {
    scores: Scores,
    inductive: Scores,
    ablation: Scores,
    dunn: Vec<Comparison>,
    paired: Vec<Comparison>,
}

impl Evidence {
    fn new(results: &Results, measure: Measure) -> Result<Self, Error> {
        let scores = results.scores(Setting::Transductive, measure)?;
        Ok(Self {
            dunn: scores.pooled_dunn(Alternative::Observed)?,
            paired: scores.paired_wilcoxon()?,
            inductive: results.scores(Setting::Inductive, measure)?,
            ablation: results.scores(Setting::Ablation, measure)?,
            scores,
        })
    }

    /// Splits the pairs into those in which the first significantly beats the second, and the rest.
    fn split(
        &self,
        tests: &[Comparison],
        pairs: &[(&str, &str)],
    ) -> Option<(Vec<String>, Vec<String>)> {
        let (mut won, mut not_won) = (Vec::new(), Vec::new());
        for (a, b) in pairs {
            let pair = (position(&self.scores, a)?, position(&self.scores, b)?);
            let beats =
                tests.iter().any(|test| (test.better, test.worse) == pair && test.p < LEVEL);
            if beats { &mut won } else { &mut not_won }.push(format!("{a} over {b}"));
        }
        Some((won, not_won))
    }

    fn all_beat(&self, pairs: Vec<(&str, &str)>) -> Verdict {
        let (won, not_won) = self.split(&self.dunn, &pairs)?;
        let paired = self.split(&self.paired, &pairs)?.0.len();
        let exceptions = if not_won.is_empty() {
            String::new()
        } else {
            format!("; not {}", not_won.join(", "))
        };
        Some((
            not_won.is_empty(),
            format!("{} of {} comparisons ({paired} paired){exceptions}.", won.len(), pairs.len()),
        ))
    }

    fn combined_lead_together(&self) -> Verdict {
        let (lead, why) = self.all_beat(pairs(&COMBINED, &[&["bl", "rd"][..], &OLDER].concat()))?;
        let differences = self.split(&self.dunn, &pairs(&COMBINED, &COMBINED))?.0;
        let among =
            if differences.is_empty() { "no difference".into() } else { differences.join(", ") };
        Some((lead && differences.is_empty(), format!("{why} Among the three: {among}.")))
    }

    fn gs_leads_the_older(&self) -> Verdict {
        let mut order: Vec<_> = OLDER
            .iter()
            .map(|&name| Some((mean_loss(&self.scores, name)?, name)))
            .collect::<Option<_>>()?;
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let listed: Vec<String> =
            order.iter().map(|(ratio, name)| format!("{name} {ratio:.3}")).collect();
        (self.scores.measure() == Measure::Rmse)
            .then(|| (order[0].1 == "gs", format!("Mean AUC ratios: {}.", listed.join(", "))))
    }

    fn each_part_helps(&self) -> Verdict {
        let (scores, mut held, mut why) = (&self.ablation, true, String::new());
        for (part, helps_early) in [("e1", true), ("e2", false), ("e3", false)] {
            let (method, baseline) = (position(scores, part)?, position(scores, "bl")?);
            let (ratios, loss) = (scores.ratios(method), |value| scores.measure().as_loss(value));
            let wins = ratios.iter().filter(|&&ratio| loss(ratio) < loss(1.0)).count();
            // The relative gain over BL at the first and the middle label count, summed over tables.
            let gain = |share: f64| -> f64 {
                let at = |curve: &[f64]| curve[(share * curve.len() as f64) as usize];
                (0..ratios.len())
                    .map(|table| {
                        loss(
                            1.0 - at(scores.curve(table, method))
                                / at(scores.curve(table, baseline)),
                        )
                    })
                    .sum()
            };
            let (early, beaten) =
                (gain(0.0) > gain(0.5), mean_loss(scores, "rd-emcm")? < mean_loss(scores, part)?);
            held &= 2 * wins > ratios.len() && early == helps_early && beaten;
            why += &format!(
                "{part} is ahead of BL on {wins} of {} tables, gains more {}, and is {} RD-EMCM on average. ",
                ratios.len(),
                if early { "at the start" } else { "later" },
                if beaten { "behind" } else { "ahead of" },
            );
        }
        Some((held, why.trim_end().into()))
    }

    fn settings_agree(&self) -> Verdict {
        let ranks = |scores: &Scores| {
            midranks(
                &(0..scores.methods().len())
                    .map(|method| scores.mean_ratio(method))
                    .collect::<Vec<f64>>(),
            )
        };
        let spearman =
            correlation(&ranks(&self.scores).ok()?, &ranks(&self.inductive).ok()?).ok()?;
        Some((
            spearman >= AGREEMENT,
            format!(
                "The mean AUC ratios have rank correlation {spearman:.2}; {AGREEMENT} is significant."
            ),
        ))
    }
}
