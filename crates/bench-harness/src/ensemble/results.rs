//! From raw predictions to accuracies and paired differences.

use super::protocol::{Facts, Method, Run, Trace};
use crate::Error;
use fewlabel_stats::{mean, standard_deviation, student_quantile};

/// A figure in percent, with its uncertainty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// What goes after the ±; the function that returns it says what that is.
    pub spread: f64,
}

impl Estimate {
    fn over_runs(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.collect();
        Self {
            value: mean(&values).unwrap_or(0.0),
            spread: standard_deviation(&values).unwrap_or(0.0),
        }
    }
}

/// All runs on one task.
#[derive(Clone, Debug)]
pub struct TaskResults {
    facts: Facts,
    runs: Vec<Run>,
}

impl TaskResults {
    pub(super) fn new(facts: Facts, runs: Vec<Run>) -> Self {
        Self { facts, runs }
    }

    /// The task.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    fn traces(&self, method: Method) -> impl Iterator<Item = &Trace> {
        self.runs.iter().filter_map(move |run| run.get(&method))
    }

    /// Test accuracy on all classes or on one, with its standard deviation over the runs.
    pub fn accuracy(&self, method: Method, class: Option<usize>) -> Estimate {
        Estimate::over_runs(self.traces(method).map(|trace| {
            let pairs = self.facts.truth.iter().zip(&trace.predicted);
            let counted = pairs.filter(|&(&truth, _)| class.is_none_or(|class| class == truth));
            100.0 * counted.clone().filter(|(a, b)| a == b).count() as f64
                / counted.count().max(1) as f64
        }))
    }

    /// The same with the first member of an ensemble, the first two, and so on.
    pub(super) fn accuracy_by_size(&self, method: Method) -> Vec<Estimate> {
        let sizes =
            self.traces(method).map(|trace| trace.accuracy_by_size.len()).min().unwrap_or(0);
        (0..sizes)
            .map(|size| {
                Estimate::over_runs(self.traces(method).map(|trace| trace.accuracy_by_size[size]))
            })
            .collect()
    }

    /// The accuracy of `a` less that of `b`, with half the width of its 95% interval. The interval
    /// is paired over the test patterns or, as runs of frames depend on their speaker, the classes.
    pub fn difference(&self, a: Method, b: Method) -> Result<Estimate, Error> {
        let truth = &self.facts.truth;
        let hits = |method, i: usize| {
            Estimate::over_runs(
                self.traces(method)
                    .map(|trace| 100.0 * f64::from(trace.predicted.get(i) == truth.get(i))),
            )
        };
        let gains: Vec<f64> =
            (0..truth.len()).map(|i| hits(a, i).value - hits(b, i).value).collect();
        let value = mean(&gains)?;
        let by_class = self.facts.runs_of_frames;
        let mut residuals =
            vec![0.0; if by_class { self.facts.classes.len() } else { truth.len() }];
        for (i, gain) in gains.iter().enumerate() {
            residuals[if by_class { truth[i] } else { i }] += gain - value;
        }
        let groups = residuals.len().max(2) as f64;
        let squares: f64 = residuals.iter().map(|residual| residual * residual).sum();
        let error = (squares * groups / (groups - 1.0)).sqrt() / truth.len() as f64;
        Ok(Estimate { value, spread: error * student_quantile(0.975, groups - 1.0)? })
    }
}

/// A study's raw results, as read back from its folder.
#[derive(Clone, Debug)]
pub struct Results {
    tasks: Vec<TaskResults>,
    methods: Vec<Method>,
}

impl Results {
    pub(super) fn new(tasks: Vec<TaskResults>, methods: Vec<Method>) -> Self {
        Self { tasks, methods }
    }

    /// The tasks whose data could be had, in the manifest's order.
    pub fn tasks(&self) -> &[TaskResults] {
        &self.tasks
    }

    /// The methods, in the manifest's order.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_a_paired_t_interval() {
        let trace = |predicted: [usize; 4]| Trace {
            predicted: predicted.into(),
            accuracy_by_size: vec![],
            losses: vec![],
        };
        let facts = Facts {
            name: String::new(),
            credit: String::new(),
            classes: vec![String::new(); 2],
            training_patterns: 0,
            truth: vec![0, 0, 1, 1],
            runs_of_frames: false,
            examples: vec![],
        };
        let run = [(Method::Glvq, trace([0, 0, 1, 1])), (Method::Vq, trace([1, 0, 1, 1]))];
        let mut task = TaskResults::new(facts, vec![run.into()]);
        // The gains 100, 0, 0, 0 have a standard error of 25; so have the classes' 50 and 0.
        for (runs_of_frames, quantile) in [(false, 3.182_446), (true, 12.706_205)] {
            task.facts.runs_of_frames = runs_of_frames;
            let found = task.difference(Method::Glvq, Method::Vq).unwrap();
            assert!(found.value == 25.0 && (found.spread - 25.0 * quantile).abs() < 1e-3);
        }
        assert_eq!(task.accuracy(Method::Vq, Some(0)).value, 50.0);
    }
}
