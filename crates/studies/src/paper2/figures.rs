//! Figs 1 to 4.

use super::METHODS;
use fewlabel_bench_harness::ensemble::{Facts, TaskResults};
use fewlabel_ensemble::{divergence, most_probable};
use fewlabel_report::{Figure, Panel, Series};

fn distribution(title: &str, facts: &Facts, probabilities: impl IntoIterator<Item = f64>) -> Panel {
    let bars = Series::bars("", 5, probabilities);
    Panel::new(title, "class", "probability")
        .categories(&facts.classes)
        .y_range(0.0, 1.05)
        .with([bars])
}

pub(super) fn probabilities(facts: &Facts) -> Figure {
    let panels = ('a'..).zip(&facts.examples).map(|(letter, example)| {
        let title =
            format!("({letter}) divergence {:.2}", divergence(example, most_probable(example)));
        distribution(&title, facts, example.iter().copied())
    });
    Figure::new(2, panels)
}

pub(super) fn target(facts: &Facts) -> Figure {
    let class = most_probable(&facts.examples[0]);
    let one_hot = (0..facts.classes.len()).map(|other| f64::from(other == class));
    Figure::new(
        1,
        [distribution(&format!("the target for class {}", facts.classes[class]), facts, one_hot)],
    )
}

/// The conditions in pairs, as the manifest lists them: wide band, then narrow.
pub(super) fn speakers(tasks: &[&TaskResults]) -> Figure {
    let panels = ('a'..).zip(tasks.chunks(2)).map(|(letter, pair)| {
        let names: Vec<&str> = pair.iter().map(|task| task.facts().name.as_str()).collect();
        let bars = METHODS.map(|method| {
            method.bars(&Vec::from_iter(pair.iter().map(|task| task.accuracy(method, None))))
        });
        Panel::new(
            &format!("({letter}) {}", names.join(" and ")),
            "condition",
            "identification rate (%)",
        )
        .categories(names)
        .with(bars)
    });
    Figure::new(2, panels).panel_size(420.0, 340.0)
}

pub(super) fn digits(task: &TaskResults) -> Figure {
    let panels = task.facts().classes.iter().enumerate().map(|(class, name)| {
        let rates = METHODS.map(|method| task.accuracy(method, Some(class)));
        let lowest = rates.iter().map(|rate| rate.value - rate.spread).fold(100.0, f64::min);
        Panel::new(&format!("digit {name}"), "", "recognition rate (%)")
            .categories([""])
            .y_range((lowest - 1.0).floor(), 100.0 + (101.0 - lowest) * 0.08)
            .with(METHODS.iter().zip(rates).map(|(method, rate)| method.bars(&[rate])))
    });
    Figure::new(5, panels).panel_size(230.0, 270.0)
}
