//! The commands in the manual's `console` blocks, with the output that it shows.

use crate::lab::{Lab, root};

/// A block with a title is saved under that name, for the commands that follow it.
fn check(page: &str) {
    let lab = Lab::new();
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let mut steps = 0;
    for block in text.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some(name) = kind.split('"').nth(1) {
            lab.write(name, body);
        }
        for step in block.split("\n$ fewlabel ").skip(1).filter(|_| kind == "console") {
            check_step(&lab, step);
            steps += 1;
        }
    }
    assert!(steps >= 3);
}

/// A terminal shows a table where a pipe gets CSV. A line `...` stands for any lines.
fn check_step(lab: &Lab, step: &str) {
    let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
    let ran = lab.run(&if line.contains(" -o ") {
        line.into()
    } else {
        format!("{line} --format table")
    });
    let all = ran.err + &ran.out;
    let mut lines = all.lines();
    for wanted in shown.lines().filter(|&wanted| wanted != "...") {
        assert!(lines.any(|line| line == wanted), "`{line}` does not print\n{wanted}\nbut\n{all}");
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

#[test]
fn the_best_recipe_is_found_as_shown() {
    check("docs/best-recipe.md");
}

#[test]
fn a_pile_of_messages_is_labelled_as_shown() {
    check("docs/messages.md");
}
