//! The paper's claims, each decided from the results.

use super::METHODS;
use fewlabel_bench_harness::Error;
use fewlabel_bench_harness::ensemble::{Method, Results, TaskResults};
use fewlabel_report::Table;

const ACTIVE: Method = Method::ActiveAdaboost;
/// The paper's speech conditions, from the least mismatch to the most.
const CONDITIONS: [&str; 4] = ["wb2", "wb1", "nb2", "nb1"];

pub(super) fn differences(results: &Results) -> Result<Table, Error> {
    let others = results.methods().iter().filter(|&&method| method != ACTIVE);
    let mut table =
        Table::new(["task"].into_iter().chain(others.clone().map(|method| method.name())));
    for task in results.tasks() {
        let cell = |&other: &Method| {
            task.difference(ACTIVE, other)
                .map(|gain| format!("{:+.2} ± {:.2}", gain.value, gain.spread))
        };
        table.push(
            [task.facts().name.clone()]
                .into_iter()
                .chain(others.clone().map(cell).collect::<Result<Vec<_>, _>>()?),
        );
    }
    Ok(table)
}

pub(super) fn verdicts(results: &Results) -> Result<Table, Error> {
    let mut table = Table::new(["claim", "task", "verdict", "evidence"]);
    if !METHODS.iter().all(|method| results.methods().contains(method)) {
        return Ok(table);
    }
    let verdict = |held| if held { "held" } else { "did not hold" };
    for other in [Method::Vq, Method::Adaboost] {
        for task in results.tasks() {
            let gain = task.difference(ACTIVE, other)?;
            let outcome = match gain.value {
                value if value > 0.0 && value <= gain.spread => "ahead, but not significantly",
                value => verdict(value > 0.0),
            };
            let evidence = format!("{:+.2} ± {:.2} points", gain.value, gain.spread);
            table.push([
                &format!("Active AdaBoost beats {}.", other.name()),
                &task.facts().name,
                outcome,
                &evidence,
            ]);
        }
    }
    for task in results.tasks().iter().filter(|task| !task.facts().runs_of_frames) {
        let classes = task.facts().classes.len();
        let [baseline, adaboost] = [Method::Vq, Method::Adaboost].map(|other| {
            let rate = |method, class| task.accuracy(method, Some(class)).value;
            (0..classes).filter(|&class| rate(ACTIVE, class) > rate(other, class)).count()
        });
        let evidence =
            format!("ahead of vq on {baseline} of {classes}, and of adaboost on {adaboost}");
        let held = verdict(baseline == classes && adaboost == classes);
        table.push(["Active AdaBoost leads on every digit.", &task.facts().name, held, &evidence]);
    }
    let named = |name| results.tasks().iter().find(|task| task.facts().name == name);
    if let Some(tasks) = CONDITIONS.into_iter().map(named).collect::<Option<Vec<&TaskResults>>>() {
        let rates =
            |method| Vec::from_iter(tasks.iter().map(|task| task.accuracy(method, None).value));
        let held = METHODS.iter().all(|&method| rates(method).is_sorted_by(|a, b| a > b));
        let evidence = format!("vq: {:.1?}", rates(Method::Vq));
        table.push([
            "Rates fall in the order wb2, wb1, nb2, nb1.",
            "speech",
            verdict(held),
            &evidence,
        ]);
    }
    Ok(table)
}
