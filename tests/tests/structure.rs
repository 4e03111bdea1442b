//! Rules about the source itself, which the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The text of each Rust file under `folder`, without its tests.
fn sources(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut all = BTreeMap::new();
    for path in folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(sources(&path));
        } else if path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| {
                !["#[test]", "#[cfg(test)]"].contains(line) || path.ends_with("lib.rs")
            });
            let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")))
                .join("\n");
            all.insert(path, code);
        }
    }
    all
}

fn crates() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = root.join("crates").read_dir().unwrap().map(|entry| entry.unwrap().path());
    folders
        .chain(["datasets", "xtask"].map(|name| root.join(name)))
        .map(|folder| folder.join("src"))
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The items that a file defines at its top level, and the name of its module.
fn defined<'a>(path: &'a Path, code: &'a str) -> BTreeSet<&'a str> {
    let item = |line: &'a str| {
        words(line)
            .skip_while(|word| {
                !["struct", "enum", "trait", "fn", "const", "static", "type"].contains(word)
            })
            .nth(1)
    };
    let items = code
        .lines()
        .filter(|line| {
            line.starts_with("pub")
                || line.starts_with("struct")
                || line.starts_with("enum")
                || line.starts_with("fn")
        })
        .filter_map(item);
    items.chain(path.file_stem().and_then(|stem| stem.to_str())).collect()
}

/// Pairs of files of one crate that use each other's items, also by way of a re-export.
fn mutual_imports(files: &BTreeMap<PathBuf, String>) -> Vec<[&Path; 2]> {
    let definitions =
        Vec::from_iter(files.iter().map(|(path, code)| (path.as_path(), defined(path, code))));
    let mut imports = BTreeSet::new();
    for (path, code) in files {
        for statement in code.split("\nuse ").skip(1).filter_map(|rest| rest.split(';').next()) {
            let first = words(statement).next().unwrap_or_default();
            if !["crate", "super"].contains(&first) && !code.contains(&format!("mod {first};")) {
                continue;
            }
            for word in words(statement) {
                // Of several items with one name, the nearest is meant.
                let shared =
                    |other: &Path| other.iter().zip(path).take_while(|(a, b)| a == b).count();
                let homes = definitions
                    .iter()
                    .filter(|(other, names)| other != path && names.contains(word));
                imports.extend(
                    homes.max_by_key(|home| shared(home.0)).map(|home| [path.as_path(), home.0]),
                );
            }
        }
    }
    imports.iter().copied().filter(|&[a, b]| a < b && imports.contains(&[b, a])).collect()
}

#[test]
fn no_two_files_import_each_other() {
    let pair = BTreeMap::from(
        [("a.rs", "\nuse crate::B;\npub struct A;"), ("b.rs", "\nuse crate::a::A;\npub enum B {}")]
            .map(|(name, code)| (name.into(), code.into())),
    );
    assert_eq!(mutual_imports(&pair).len(), 1);
    let all = Vec::from_iter(crates().iter().map(|folder| sources(folder)));
    let found = Vec::from_iter(all.iter().flat_map(mutual_imports));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_library_sentence_spells_a_flag() {
    // The lines that say how a table was read keep their released wording.
    let released = ["LeftOut(\"--ignore\")", "LeftOut(\"not in --inputs\")"];
    let libraries = crates().into_iter().filter(|folder| !folder.ends_with("xtask/src"));
    for (path, code) in libraries
        .flat_map(|folder| sources(&folder))
        .filter(|(path, _)| !path.iter().any(|part| part == "cli"))
    {
        for line in code.lines().filter(|line| !released.iter().any(|text| line.contains(text))) {
            let is_flag = |rest: &str| rest.starts_with(|c: char| c.is_ascii_lowercase());
            assert!(!line.split("--").skip(1).any(is_flag), "{}: {line}", path.display());
        }
    }
}
