//! The figures and tables that any ensemble study has.

use super::{Estimate, Method, Results, TaskResults};
use crate::{Error, Output};
use fewlabel_report::{Figure, Panel, Series, Table};

impl Method {
    /// The colour and marker, which stay the same from figure to figure.
    fn style(self) -> usize {
        [0, 5, 7, 2, 3, 6][self as usize]
    }

    /// This method's bars, with whiskers.
    pub fn bars(self, estimates: &[Estimate]) -> Series {
        Series::bars(self.name(), self.style(), estimates.iter().map(|estimate| estimate.value))
            .spread(estimates.iter().map(|estimate| estimate.spread))
    }
}

impl Results {
    pub(super) fn plain_table(&self) -> Table {
        let mut table = Table::new(["task", "method", "accuracy"]);
        for task in self.tasks() {
            for &method in self.methods() {
                table.push([
                    &task.facts().name,
                    method.name(),
                    &format!("{:.4}", task.accuracy(method, None).value),
                ]);
            }
        }
        table
    }

    /// Adds the tasks, every method's accuracy and its growth with the ensemble's size.
    pub fn report(&self, output: &mut Output) -> Result<(), Error> {
        let mut tasks =
            Table::new(["task", "source", "classes", "training patterns", "test patterns"]);
        let mut accuracy = Table::new(
            ["task"].into_iter().chain(self.methods().iter().map(|method| method.name())),
        );
        for task in self.tasks() {
            let facts = task.facts();
            let counts = [facts.classes.len(), facts.training_patterns, facts.truth.len()]
                .map(|count| count.to_string());
            tasks.push([facts.name.clone(), facts.credit.clone()].into_iter().chain(counts));
            let cell = |&method: &Method| match task.accuracy(method, None) {
                Estimate { value, spread: 0.0 } => format!("{value:.2}"),
                Estimate { value, spread } => format!("{value:.2} ± {spread:.2}"),
            };
            accuracy.push([facts.name.clone()].into_iter().chain(self.methods().iter().map(cell)));
        }
        output.table("table1", "The tasks", &tasks, &[])?;
        output.table(
            "table2",
            "Test accuracy in percent, ± the standard deviation over the seeds",
            &accuracy,
            &[],
        )?;

        let bars = self.tasks().iter().map(|task| {
            let bars =
                self.methods().iter().map(|method| method.bars(&[task.accuracy(*method, None)]));
            Panel::new(&task.facts().name, "", "test accuracy (%)").categories([""]).with(bars)
        });
        let caption = "Every method. Whiskers are one standard deviation over the seeds; the axes do not start at 0.";
        output.figure("fig-methods", caption, &Figure::new(3, bars))?;
        let caption = "Accuracy against the number of members. Bands are one standard deviation over the seeds.";
        output.figure(
            "fig-size",
            caption,
            &Figure::new(3, self.tasks().iter().map(|task| self.size_panel(task))),
        )
    }

    /// A method that is no ensemble is a level line.
    fn size_panel(&self, task: &TaskResults) -> Panel {
        let sizes = self
            .methods()
            .iter()
            .map(|&method| task.accuracy_by_size(method).len())
            .max()
            .unwrap_or(0);
        let line = |&method: &Method| {
            let mut curve = task.accuracy_by_size(method);
            curve.resize(sizes.max(1), task.accuracy(method, None));
            let points = (1..).map(f64::from).zip(curve.iter().map(|estimate| estimate.value));
            Series::line(method.name(), method.style(), points)
                .spread(curve.iter().map(|estimate| estimate.spread))
        };
        Panel::new(&task.facts().name, "members", "test accuracy (%)")
            .with(self.methods().iter().map(line))
    }
}
