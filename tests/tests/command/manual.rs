//! The commands in the manual's `console` blocks, with the output that it shows.

use crate::lab::{Lab, root};

/// A terminal shows a table where a pipe gets CSV. A line `...` stands for any lines.
fn check(page: &str) {
    let (lab, text) = (Lab::new(), std::fs::read_to_string(root().join(page)).unwrap());
    let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ fewlabel ").skip(1)));
    assert!(steps.len() >= 3);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let ran = lab.run(&if line.contains(" -o ") {
            line.into()
        } else {
            format!("{line} --format table")
        });
        let all = ran.err + &ran.out;
        let mut lines = all.lines();
        for wanted in shown.lines().filter(|&wanted| wanted != "...") {
            assert!(
                lines.any(|line| line == wanted),
                "{page}: `{line}` does not print\n{wanted}\nbut\n{all}"
            );
        }
    }
}

#[test]
fn the_readme_is_true() {
    check("README.md");
}

#[test]
fn the_guide_is_true() {
    check("docs/guide.md");
}
