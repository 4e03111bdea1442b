//! From raw runs to curves, AUC ratios, ranks and tests.

use super::{Facts, Method, Run, Trace};
use crate::Error;
use fewlabel_stats::{
    self as stats, Alternative, Wilcoxon, benjamini_hochberg, competition_ranks, mean,
};

/// Which methods are compared, on which rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The manifest's methods, scored on the pool.
    Transductive,
    /// The same, scored on the held-out rows.
    Inductive,
    /// The methods of `[ablation]`, scored on the pool.
    Ablation,
}

/// How predictions are scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The root mean squared error.
    Rmse,
    /// Pearson's correlation.
    Cc,
}

impl Setting {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Transductive => "transductive",
            Self::Inductive => "inductive",
            Self::Ablation => "ablation",
        }
    }
}

impl Measure {
    /// `rmse` or `cc`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rmse => "rmse",
            Self::Cc => "cc",
        }
    }

    /// The value with its sign set so that lower is better.
    pub fn as_loss(self, value: f64) -> f64 {
        if self == Self::Cc { -value } else { value }
    }
}

/// All runs on one data set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableResults {
    /// The data set.
    pub facts: Facts,
    /// At least one run.
    pub runs: Vec<Run>,
}

/// A study's raw results, as read back from its folder.
#[derive(Clone, Debug)]
pub struct Results {
    tables: Vec<TableResults>,
    methods: Vec<String>,
    ablation: Vec<String>,
    ablation_runs: usize,
    has_checkpoints: bool,
    partial: bool,
}

impl Results {
    pub(super) fn new(
        tables: Vec<TableResults>,
        methods: &[Method],
        ablation: (&[Method], usize),
        has_checkpoints: bool,
        partial: bool,
    ) -> Self {
        let names =
            |methods: &[Method]| methods.iter().map(|method| method.name().into()).collect();
        Self {
            tables,
            methods: names(methods),
            ablation: names(ablation.0),
            ablation_runs: ablation.1,
            has_checkpoints,
            partial,
        }
    }

    /// The data sets, in the manifest's order.
    pub fn tables(&self) -> &[TableResults] {
        &self.tables
    }

    /// The same results, for the data sets that `keep` accepts.
    #[must_use]
    pub fn only_tables(&self, keep: impl Fn(&Facts) -> bool) -> Self {
        let mut results = self.clone();
        results.tables.retain(|table| keep(&table.facts));
        results
    }

    /// The methods of a setting. The first is the baseline.
    pub fn methods(&self, setting: Setting) -> &[String] {
        if setting == Setting::Ablation { &self.ablation } else { &self.methods }
    }

    /// The name of a row or group that averages over the data sets.
    pub fn average_name(&self) -> &'static str {
        if self.partial { "average (partial)" } else { "average" }
    }

    /// Summarises one measure in one setting.
    pub fn scores(&self, setting: Setting, measure: Measure) -> Result<Scores, Error> {
        let methods = self.methods(setting).to_vec();
        let most_runs = if setting == Setting::Ablation { self.ablation_runs } else { usize::MAX };
        let mut cells = Vec::new();
        for table in &self.tables {
            let cell = |method: &String| {
                let missing = || {
                    Error::data(
                        &table.facts.name,
                        format!("a raw result lacks {method}; delete its folder under raw/"),
                    )
                };
                let runs = table.runs.iter().take(most_runs);
                let curves = runs.map(|run| {
                    Ok(run.methods.get(method).ok_or_else(missing)?.curve(setting, measure))
                });
                let counts = Vec::from_iter(table.runs[0].labels.iter().map(|&count| count as f64));
                let area = |curve: &[f64]| {
                    if self.has_checkpoints {
                        stats::trapezoid(&counts, curve)
                    } else {
                        stats::auc(curve)
                    }
                };
                Cell::new(&curves.collect::<Result<Vec<_>, Error>>()?, area)
            };
            cells.push(methods.iter().map(cell).collect::<Result<_, _>>()?);
        }
        Ok(Scores { measure, methods, cells })
    }
}

impl Trace {
    fn curve(&self, setting: Setting, measure: Measure) -> &[f64] {
        match (setting, measure) {
            (Setting::Inductive, Measure::Rmse) => &self.held_out_rmse,
            (Setting::Inductive, Measure::Cc) => &self.held_out_cc,
            (_, Measure::Rmse) => &self.pool_rmse,
            (_, Measure::Cc) => &self.pool_cc,
        }
    }
}

/// One method on one data set.
#[derive(Clone, Debug)]
struct Cell {
    curve: Vec<f64>,
    run_aucs: Vec<f64>,
    auc: f64,
}

impl Cell {
    fn new(
        curves: &[&[f64]],
        area: impl Fn(&[f64]) -> Result<f64, stats::Error>,
    ) -> Result<Self, Error> {
        let at = |point| {
            mean(&curves.iter().filter_map(|curve| curve.get(point).copied()).collect::<Vec<f64>>())
        };
        let curve = (0..curves[0].len()).map(at).collect::<Result<_, _>>()?;
        let run_aucs: Vec<f64> =
            curves.iter().map(|curve| area(curve)).collect::<Result<_, _>>()?;
        Ok(Self { curve, auc: mean(&run_aucs)?, run_aucs })
    }
}

/// One measure of every method on every data set. Both are addressed by position.
#[derive(Clone, Debug)]
pub struct Scores {
    measure: Measure,
    methods: Vec<String>,
    cells: Vec<Vec<Cell>>,
}

/// A test of two methods.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The position of the method that did better.
    pub better: usize,
    /// The position of the other.
    pub worse: usize,
    /// Adjusted for all pairs by Benjamini and Hochberg's method.
    pub p: f64,
}

impl Scores {
    /// What was measured.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The methods' names.
    pub fn methods(&self) -> &[String] {
        &self.methods
    }

    /// The mean over the runs at each label count.
    pub fn curve(&self, table: usize, method: usize) -> &[f64] {
        &self.cells[table][method].curve
    }

    pub(super) fn auc(&self, table: usize, method: usize) -> f64 {
        self.cells[table][method].auc
    }

    /// The method's AUC over the baseline's, on each data set.
    pub fn ratios(&self, method: usize) -> Vec<f64> {
        (0..self.cells.len()).map(|table| self.relative(table, self.auc(table, method))).collect()
    }

    /// The mean of those ratios.
    pub fn mean_ratio(&self, method: usize) -> f64 {
        self.ratios(method).iter().sum::<f64>() / self.cells.len() as f64
    }

    /// The methods' ranks on each data set, and last the ranks of their mean ranks.
    pub(super) fn ranks(&self) -> Result<Vec<Vec<usize>>, Error> {
        let mut ranks: Vec<Vec<usize>> = self
            .losses()
            .iter()
            .map(|losses| competition_ranks(losses))
            .collect::<Result<_, _>>()?;
        let sum = |method: usize| ranks.iter().map(|ranks| ranks[method] as f64).sum();
        ranks.push(competition_ranks(&(0..self.methods.len()).map(sum).collect::<Vec<f64>>())?);
        Ok(ranks)
    }

    /// Dunn's test on the AUC ratios of all runs of all data sets, pooled. Runs on one data set
    /// are not independent evidence about other data, so this overstates significance.
    pub fn pooled_dunn(&self, alternative: Alternative) -> Result<Vec<Comparison>, Error> {
        let runs = |method: usize| -> Vec<f64> {
            let tables = self.cells.iter().enumerate();
            let ratios = tables.flat_map(|(table, cells)| {
                cells[method].run_aucs.iter().map(move |&auc| self.relative(table, auc))
            });
            ratios.map(|ratio| self.measure.as_loss(ratio)).collect()
        };
        let pairs =
            stats::dunn(&(0..self.methods.len()).map(runs).collect::<Vec<_>>(), alternative)?;
        adjust(pairs.iter().map(|pair| (pair.groups, pair.z <= 0.0, pair.p)).collect())
    }

    /// Friedman's p, with the data sets as blocks.
    pub fn friedman(&self) -> Result<f64, Error> {
        Ok(stats::friedman(&self.losses())?.p)
    }

    /// Two-sided Wilcoxon tests on the AUC ratios, paired over the data sets.
    pub fn paired_wilcoxon(&self) -> Result<Vec<Comparison>, Error> {
        let losses =
            |method: usize| self.losses().iter().map(|losses| losses[method]).collect::<Vec<f64>>();
        let mut tests = Vec::new();
        for a in 0..self.methods.len() {
            for b in a + 1..self.methods.len() {
                let test = Wilcoxon::default().test(&losses(a), &losses(b))?;
                tests.push(((a, b), test.w_plus <= test.w_minus, test.p));
            }
        }
        adjust(tests)
    }

    /// A correlation's AUC can be negative or zero, which must not turn the order round.
    fn relative(&self, table: usize, auc: f64) -> f64 {
        let baseline = self.auc(table, 0).abs();
        if baseline > 0.0 { auc / baseline } else { 1.0 + auc }
    }

    fn losses(&self) -> Vec<Vec<f64>> {
        let loss = |table, cell: &Cell| self.measure.as_loss(self.relative(table, cell.auc));
        self.cells
            .iter()
            .enumerate()
            .map(|(table, cells)| cells.iter().map(|cell| loss(table, cell)).collect())
            .collect()
    }
}

/// Takes each pair, whether its first method did better, and its p.
fn adjust(tests: Vec<((usize, usize), bool, f64)>) -> Result<Vec<Comparison>, Error> {
    let adjusted = benjamini_hochberg(&tests.iter().map(|test| test.2).collect::<Vec<f64>>())?;
    let comparison = |(((a, b), first_won, _), p)| {
        let (better, worse) = if first_won { (a, b) } else { (b, a) };
        Comparison { better, worse, p }
    };
    Ok(tests.into_iter().zip(adjusted).map(comparison).collect())
}
