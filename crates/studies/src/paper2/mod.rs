//! Luo and Chen, "Refine Decision Boundaries of a Statistical Ensemble by Active Learning", with
//! the paper's numbering.

mod claims;
mod figures;

use fewlabel_bench_harness::ensemble::{Method, Study, TaskResults};
use fewlabel_bench_harness::{Error, Options, Outcome};

/// The methods that the paper compares.
const METHODS: [Method; 3] = [Method::Vq, Method::Adaboost, Method::ActiveAdaboost];

pub(crate) fn reproduce(study: &Study, options: &Options) -> Result<Outcome, Error> {
    let (results, mut output) = study.run(options)?;
    if results.tasks().is_empty() {
        return output.finish();
    }
    let (speech, images): (Vec<&TaskResults>, Vec<_>) =
        results.tasks().iter().partition(|task| task.facts().runs_of_frames);
    output.page().notice(
        "The paper's speech is the KING corpus, which needs a licence. Here CMU's AN4 stands in for it, with \
         simulated channels, so the rates cannot be compared with the paper's.",
    );
    output.page().heading("The paper's claims");
    output.table(
        "claims",
        "Each verdict is computed from this run",
        &claims::verdicts(&results)?,
        &[],
    )?;
    let caption = "Active AdaBoost less each other method, in points, with 95% intervals paired over test images or speakers";
    output.table("table3", caption, &claims::differences(&results)?, &[])?;

    output.page().heading("The paper's figures");
    if let Some(task) = images.first().filter(|task| !task.facts().examples.is_empty()) {
        let caption = "Fig. 1. The baseline's probabilities for two training patterns that it classifies correctly. \
                       AdaBoost treats them alike; active AdaBoost favours the second.";
        output.figure("fig1", caption, &figures::probabilities(task.facts()))?;
        output.figure(
            "fig2",
            "Fig. 2. The target from which their divergence is measured.",
            &figures::target(task.facts()),
        )?;
    }
    if !speech.is_empty() {
        let caption = "Fig. 3. Speaker identification, ± one standard deviation over the seeds. On KING the paper has \
                       active AdaBoost first in all four conditions, on axes from 80 to 88 (wide) and 50 to 74 (narrow).";
        output.figure("fig3", caption, &figures::speakers(&speech))?;
    }
    if let Some(task) = images.first() {
        let caption = "Fig. 4. Recognition of each digit. The paper has active AdaBoost first on all ten; its rates \
                       are not legible in our copy.";
        output.figure("fig4", caption, &figures::digits(task))?;
    }
    output.page().heading("Beside the controls");
    output.page().text(
        "bagging is the same ensemble with even resampling. vq-large is one codebook with the memory of the whole \
         ensemble. glvq refines the baseline's codebook, and needs the memory of one member.",
    );
    results.report(&mut output)?;
    output.finish()
}
