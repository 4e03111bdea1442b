//! Labelling at the prompt.

use crate::lab::{Grid, Lab, factorial};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

const LABEL: &str = "label t.csv -t y --id id --labels l.csv";

fn lab() -> Lab {
    Lab::with("t.csv", factorial(|_| String::new()))
}

fn shown_id(line: &str) -> Option<String> {
    Some(line.split_once(", ID ")?.1.to_owned())
}

/// The process, and the IDs as it shows them.
fn start(lab: &Lab) -> (Child, impl Iterator<Item = String>) {
    let mut child = lab
        .command(LABEL)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (child, lines.map_while(Result::ok).filter_map(|line| shown_id(&line)))
}

#[test]
fn answers_are_saved_and_can_be_taken_back() {
    let lab = lab();
    let ran = lab.feed(LABEL, "undo\nabout 3\n\n3,5\nlater\nskip\n99\nundo\n9\npending\nquit\n1\n");
    let ids = Vec::from_iter(ran.out.lines().filter_map(shown_id));
    assert_eq!((&ids[0], &ids[4]), (&ids[1], &ids[6]));
    assert_eq!(
        lab.read("l.csv"),
        format!("id,y\n{},3.5\n{},skip\n{},9\n{},pending\n", ids[1], ids[3], ids[6], ids[7])
    );
    assert!(
        ran.code == Some(0)
            && ran.err.contains("\"about 3\" cannot be read")
            && ran.err.contains("Saved 4 answers")
    );
    let next = lab.table("suggest t.csv -t y --id id --labels l.csv -n 1");
    assert_eq!(lab.feed(LABEL, "").out.lines().find_map(shown_id).unwrap(), next.column("id")[0]);
}

#[test]
fn an_unclear_comma_is_named_and_not_saved() {
    let lab = lab();
    let ran = lab.feed(LABEL, "1,250\n7\nquit\n");
    assert!(ran.err.contains("The comma in \"1,250\" is not clear"), "{}", ran.err);
    assert!(lab.read("l.csv").ends_with(",7\n") && lab.read("l.csv").lines().count() == 2);
}

#[test]
fn later_writes_nothing_and_ends() {
    let lab = lab();
    assert_eq!(lab.feed(LABEL, &"later\n".repeat(40)).out.lines().filter_map(shown_id).count(), 32);
    assert!(!lab.path("l.csv").exists());
}

#[test]
fn edits_by_hand_are_kept_and_a_second_writer_is_refused() {
    let lab = lab();
    let (mut child, mut ids) = start(&lab);
    let first = ids.next().unwrap();
    lab.assert_fails(LABEL, 1, &["another `fewlabel label`"]);
    let other = if first == "0" { 1 } else { 0 };
    lab.write("l.csv", format!("id;y;remark\n{other};1,5;=cracked, a bit\n"));
    writeln!(child.stdin.as_ref().unwrap(), "2.25").unwrap();
    let second = ids.next().unwrap();
    assert_eq!(
        lab.read("l.csv"),
        format!("id;y;remark\n{other};1,5;'=cracked, a bit\n{first};2,25;\n")
    );

    let edited = format!("{}{second};7;\n", lab.read("l.csv"));
    lab.write("l.csv", &edited);
    writeln!(child.stdin.as_ref().unwrap(), "8").unwrap();
    assert_eq!((child.wait().unwrap().code(), lab.read("l.csv")), (Some(1), edited));
}

#[test]
fn a_kill_at_any_moment_loses_no_accepted_answer() {
    let (lab, mut accepted) = (lab(), Vec::new());
    for round in 0..14 {
        let (mut child, mut ids) = start(&lab);
        accepted.push((ids.next().unwrap(), round));
        writeln!(child.stdin.as_ref().unwrap(), "{round}").unwrap();
        ids.next().unwrap();
        writeln!(child.stdin.as_ref().unwrap(), "0").unwrap();
        std::thread::sleep(std::time::Duration::from_micros(20 * round * round));
        child.kill().unwrap();
        child.wait().unwrap();
        let saved = Grid::parse(&lab.read("l.csv"));
        assert!(
            accepted
                .iter()
                .all(|(id, value)| saved.0.contains(&vec![id.clone(), value.to_string()]))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_file_whole_and_says_so() {
    let lab = lab();
    lab.feed(LABEL, "1\n2\n");
    let before = lab.read("l.csv");
    // With a file-size limit of 0, every write fails as on a full disk.
    let script = format!("trap '' XFSZ; ulimit -f 0; echo 3 | \"$0\" {LABEL}");
    let output = std::process::Command::new("sh")
        .args(["-c", &script])
        .arg(&*crate::lab::BINARY)
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    let ran = crate::lab::Ran::from(output);
    assert!(ran.code == Some(1) && ran.err.contains("was not saved"), "{}", ran.err);
    assert_eq!(lab.read("l.csv"), before);
}

#[test]
fn failures_and_limits_stay_what_they_are_and_the_file_keeps_its_spelling() {
    let lab = lab();
    lab.write("l.csv", "\u{feff}id;y\r\n0;1,5\r\n");
    lab.write(".l.csv.fewlabel-left", "by a kill");
    let ids = Vec::from_iter(
        lab.feed(LABEL, "failed\nskip\n<0,125\n3; 4\n").out.lines().filter_map(shown_id),
    );
    assert_eq!(
        lab.read("l.csv"),
        format!(
            "\u{feff}id;y\r\n0;1,5\r\n{};failed\r\n{};skip\r\n{};<0,1250\r\n{};\"3; 4\"\r\n",
            ids[0], ids[1], ids[2], ids[3]
        )
    );
    assert!(!lab.path(".l.csv.fewlabel-left").exists());
}

#[test]
fn an_answer_that_could_not_be_saved_is_kept_for_another_try() {
    let lab = lab();
    let mut child = lab
        .command(LABEL)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut shown = BufReader::new(child.stdout.take().unwrap()).lines();
    let first = shown.find_map(|line| shown_id(&line.unwrap())).unwrap();
    std::fs::create_dir(lab.path("l.csv")).unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "7.5").unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap().contains("was not saved")));
    std::fs::remove_dir(lab.path("l.csv")).unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "99\n").unwrap();
    assert_eq!(
        (child.wait().unwrap().code(), lab.read("l.csv")),
        (Some(0), format!("id,y\n{first},7.5\n"))
    );
}
