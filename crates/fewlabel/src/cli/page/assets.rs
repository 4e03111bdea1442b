//! The browser's files, which are part of the binary.

macro_rules! scripts {
    ($($name:literal),*) => { [$((concat!($name, ".js"), include_str!(concat!("../../../page/", $name, ".js")))),*] };
}

const SCRIPTS: &[(&str, &str)] = &scripts!(
    "app",
    "api",
    "dom",
    "notes",
    "tables",
    "start",
    "ranges",
    "setup",
    "roles",
    "batch",
    "saving",
    "results",
    "unplaced",
    "labelling",
    "standing",
    "predictions"
);

/// The type and the content of the file `name`.
pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    match name {
        "" => Some(("text/html; charset=utf-8", include_str!("../../../page/index.html"))),
        "page.css" => Some(("text/css; charset=utf-8", include_str!("../../../page/page.css"))),
        "report.css" => Some(("text/css; charset=utf-8", fewlabel_report::STYLE)),
        _ => SCRIPTS
            .iter()
            .find(|script| script.0 == name)
            .map(|script| ("text/javascript; charset=utf-8", script.1)),
    }
}
