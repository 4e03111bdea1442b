//! Settings files.

use crate::lab::{Lab, factorial, some_results};

#[test]
fn a_settings_file_is_its_flags_and_flags_override_it() {
    let lab = Lab::with("t.csv", factorial(some_results));
    std::fs::create_dir(lab.path("in")).unwrap();
    lab.write("in/more.csv", "id,y\n0,7\n");
    lab.write("in/s.toml", "format = 1\ntarget = \"y\"\nid = \"id\"\nlabels = \"more.csv\"\nignore = [\"cure\"]\ncount = 3\nlevel = 0.5\nkeep_case = false\n");
    let flags = "-t y --id id --labels in/more.csv";
    for (with_file, without) in [
        ("suggest t.csv", "suggest t.csv --ignore cure -n 3"),
        ("--threads 1 suggest t.csv -n 6 --ignore heat", "suggest t.csv --ignore heat -n 6"),
        ("predict t.csv", "predict t.csv --ignore cure --level 0.5"),
    ] {
        assert_eq!(
            lab.run(&format!("{with_file} --settings in/s.toml")).out,
            lab.run(&format!("{without} {flags}")).out
        );
    }
}

#[test]
fn a_bad_key_gets_its_file_its_line_and_the_nearest_key() {
    let lab = Lab::with("t.csv", factorial(some_results));
    for (text, parts) in [
        ("format = 1\n\nignor = \"cure\"", ["s.toml, line 3", "did you mean \"ignore\""]),
        ("format = 1\nseed = -1", ["s.toml, line 2", "invalid value '-1' for seed"]),
        ("format = 1\nid = cure", ["s.toml, line 2", "key = "]),
        ("seed = 1", ["s.toml", "format = 1"]),
    ] {
        lab.write("s.toml", text);
        lab.assert_fails("suggest t.csv -t y --settings s.toml", 1, &parts);
    }
    let study = "format = 1\nkind = \"regression\"\nmethods = [\"bl\"]\n[protocol]\nruns = 1\n";
    lab.write("m.toml", format!("{study}[[data]]\nname = \"cps\"\nskip_row = 2"));
    lab.assert_fails("run m.toml", 1, &["m.toml, line 8", "did you mean \"skip_rows\""]);
    lab.write("m.toml", format!("{study}checkpoint = 3\n[[data]]\nname = \"cps\""));
    lab.assert_fails("run m.toml", 1, &["m.toml", "line 6", "did you mean `checkpoints`"]);
}
