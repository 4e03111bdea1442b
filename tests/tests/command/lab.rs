//! A folder to run the command in, and tables to give it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

pub(crate) const STRENGTH: &str = "compressive_strength";

/// Cargo builds a package's binaries only for that package's own tests.
pub(crate) static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    // Cargo sets these for a test, and a build script that watches one would run again.
    let own = std::env::vars()
        .map(|(name, _)| name)
        .filter(|name| name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST"));
    for name in own {
        build.env_remove(name);
    }
    build
        .args(["build", "--quiet", "--bins", "--tests", "--message-format=json"])
        .args((!cfg!(debug_assertions)).then_some("--release"));
    let output = build.current_dir(root()).stderr(Stdio::inherit()).output().unwrap();
    let messages = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .flatten();
    let mut binaries = messages.filter(|message| {
        message["target"]["name"] == "fewlabel" && message["profile"]["test"] == false
    });
    binaries
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .expect("the binary was built")
});

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) struct Lab(tempfile::TempDir);

pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Lab {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with(name: &str, text: impl AsRef<[u8]>) -> Self {
        let lab = Self::new();
        lab.write(name, text);
        lab
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&*BINARY);
        command
            .args(line.split_whitespace())
            .current_dir(self.0.path())
            .env("FEWLABEL_OFFLINE", "1");
        command
    }

    pub(crate) fn feed(&self, line: &str, input: &str) -> Ran {
        self.write(".input", input);
        self.command(line)
            .stdin(std::fs::File::open(self.path(".input")).unwrap())
            .output()
            .unwrap()
            .into()
    }

    #[track_caller]
    pub(crate) fn run(&self, line: &str) -> Ran {
        let ran = self.feed(line, "");
        assert_eq!(ran.code, Some(0), "{line}: {}", ran.err);
        ran
    }

    #[track_caller]
    pub(crate) fn table(&self, line: &str) -> Grid {
        Grid::parse(&self.run(line).out)
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).out).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, line: &str, code: i32, parts: &[&str]) {
        let ran = self.feed(line, "");
        assert!(
            ran.code == Some(code)
                && ran.out.is_empty()
                && parts.iter().all(|part| ran.err.contains(part)),
            "{line}: {:?} {}",
            ran.code,
            ran.err
        );
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A CSV, read by other code than ours. The header is row 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid(pub(crate) Vec<Vec<String>>);

impl Grid {
    pub(crate) fn parse(text: &str) -> Self {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        Self(reader.deserialize().map(Result::unwrap).collect())
    }

    pub(crate) fn example(arguments: &str) -> Self {
        Lab::new().table(&format!("example {arguments}"))
    }

    pub(crate) fn column(&self, name: &str) -> Vec<&str> {
        let column = self.0[0]
            .iter()
            .position(|own| own == name)
            .unwrap_or_else(|| panic!("no {name} in {:?}", self.0[0]));
        self.0[1..].iter().map(|row| row[column].as_str()).collect()
    }

    pub(crate) fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(&self, name: &str) -> Vec<T> {
        self.column(name).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// The last cell of a row, which in an example is the target's, in the row of this `id`.
    pub(crate) fn target(&mut self, id: usize) -> &mut String {
        self.0[id].last_mut().unwrap()
    }

    pub(crate) fn text(&self) -> String {
        self.0.iter().map(|row| row.join(",") + "\n").collect()
    }
}

/// A 4 × 4 × 2 factorial design, which is full of ties. `cell` gets each row's ID.
pub(crate) fn factorial(cell: impl Fn(usize) -> String) -> String {
    let row = |id: usize| {
        format!("{id},{},{},{},{}\n", id % 4, 10 * (id / 4 % 4), ["wet", "dry"][id / 16], cell(id))
    };
    format!("id,heat,time,cure,y\n{}", String::from_iter((0..32).map(row)))
}

pub(crate) fn some_results(id: usize) -> String {
    if id % 5 == 1 { format!("{}.5", id % 4 + id / 4) } else { String::new() }
}
