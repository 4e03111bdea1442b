//! The status of a target of classes, in sentences and tables.

use super::summary::{ClassStatus, DoubtfulLabel};
use crate::table::{listed, quoted};
use crate::wording::counted;
use fewlabel_report::{Page, Table};

/// With more classes, a square table is unreadable, and the commonest mix-ups are listed.
const MOST_IN_A_SQUARE: usize = 12;

/// An estimate is never shown as a certainty.
pub(super) fn percent(share: f64) -> String {
    if (0.995..1.0).contains(&share) {
        format!("{:.1}%", (100.0 * share).min(99.9))
    } else {
        format!("{:.0}%", 100.0 * share)
    }
}

impl DoubtfulLabel {
    pub(crate) fn sentence(&self) -> String {
        format!(
            "Check row {}: it says {}, where the other rows suggest {}.",
            self.row,
            quoted(&self.label),
            quoted(&self.expected)
        )
    }
}

impl ClassStatus {
    pub(crate) fn sentences(&self) -> Vec<String> {
        let rows = if self.accept_share.is_some() {
            "the open rows"
        } else {
            "a labelled row, predicted from the others"
        };
        let accuracy = || {
            let [accuracy, low, high] =
                [self.accuracy?, self.accuracy_low?, self.accuracy_high?].map(percent);
            Some(format!("Accuracy on {rows}: about {accuracy} ({low} to {high})."))
        };
        let accept = self.accept_share.map(|share| match self.accept_confidence {
            // Rounded up, so that the rule as printed accepts no more rows.
            Some(confidence) if share >= 0.005 => format!(
                "You can accept {} of them without checking: those with a confidence of {:.3} or \
                 more should be 95% right.",
                percent(share),
                ((1000.0 * confidence).ceil() / 1000.0).min(0.999)
            ),
            _ => "None is sure enough yet to be accepted without checking.".into(),
        });
        [self.validation_sentence(), accuracy(), accept].into_iter().flatten().collect()
    }

    pub(crate) fn validation_sentence(&self) -> Option<String> {
        let validation = self.validation.as_ref()?;
        let is_worse = self.accuracy_low.is_some_and(|low| validation.accuracy < low);
        let warning =
            if is_worse { " That is worse than the model expects: go by this figure." } else { "" };
        Some(format!(
            "On {} of {}, {} get the right class.{warning}",
            counted(validation.rows, "row"),
            validation.table,
            percent(validation.accuracy)
        ))
    }

    pub(crate) fn counts_sentence(&self) -> String {
        format!(
            "Labels: {}.",
            listed(self.classes.iter().map(|class| format!("{} ({})", class.name, class.count)))
        )
    }

    pub(crate) fn write(&self, page: &mut Page) {
        page.text(&self.sentences().join(" "));
        self.doubtful.iter().for_each(|label| page.notice(&label.sentence()));
        let mut classes = Table::new(["class", "labels", "expected to be recognised"]);
        for class in &self.classes {
            classes.push([
                class.name.clone(),
                class.count.to_string(),
                class.recall.map_or(String::new(), percent),
            ]);
        }
        let caption =
            "Your labels, and what the other labels would give each. Chosen rows are the hard ones";
        page.tables([("The classes", &classes), (caption, &self.confusion_table())]);
    }

    fn confusion_table(&self) -> Table {
        let name = |class: usize| self.classes[class].name.clone();
        let count = self.classes.len();
        if count <= MOST_IN_A_SQUARE {
            let mut table = Table::new(
                ["label".into()]
                    .into_iter()
                    .chain((0..count).map(|class| format!("as {}", name(class)))),
            );
            for (class, counts) in self.confusion.iter().enumerate() {
                table.push([name(class)].into_iter().chain(counts.iter().map(usize::to_string)));
            }
            return table;
        }
        let pairs = (0..count * count).map(|pair| (pair / count, pair % count));
        let mut mix_ups = Vec::from_iter(
            pairs.filter(|&(label, other)| label != other && self.confusion[label][other] > 0),
        );
        mix_ups.sort_by_key(|&(label, other)| std::cmp::Reverse(self.confusion[label][other]));
        let mut table = Table::new(["label", "taken for", "rows"]);
        for &(label, other) in mix_ups.iter().take(20) {
            table.push([name(label), name(other), self.confusion[label][other].to_string()]);
        }
        table
    }
}
