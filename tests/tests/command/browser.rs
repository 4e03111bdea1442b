//! The pages of `status` and `simulate`, laid out by a real browser.

use crate::lab::{Grid, Lab, STRENGTH};
use std::process::Command;

/// Shows `page.html` at each width, and writes what it measures into its own body.
const PROBE: &str = r#"
<iframe src="page.html" width="360"></iframe><iframe src="page.html" width="1200"></iframe>
<script>
onload = () => document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, box = element => element.getBoundingClientRect();
  const texts = [...page.querySelectorAll("svg text")];
  const isCutOff = text => {
    const [own, figure] = [box(text), box(text.closest("figure"))];
    return own.left < figure.left - 1 || own.right > figure.right + 1 || own.top < figure.top - 1;
  };
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    figures: [...page.querySelectorAll("figure > svg")].filter(svg => box(svg).width > 280).length,
    cut_off: texts.filter(isCutOff).map(text => text.textContent),
    smallest_text: Math.min(...texts.map(text => box(text).height)),
    requests: frame.contentWindow.performance.getEntriesByType("resource").length,
  };
}));
</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn pages_fit_a_phone_and_a_desktop() {
    let lab = Lab::with("probe.html", PROBE);
    for (command, example) in [("status", "concrete"), ("simulate --runs 2", "concrete --full")] {
        lab.write("mixes.csv", Grid::example(example).text());
        lab.run(&format!("{command} mixes.csv -t {STRENGTH} --html page.html"));
        // Chromium's sandbox refuses to start as root, which is how containers run.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        let output = Command::new("chromium")
            .args(["--headless", "--disable-gpu", "--disable-background-networking"])
            .args(["--allow-file-access-from-files", "--dump-dom"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", lab.path("profile").display()))
            .arg(lab.path("probe.html"))
            .output()
            .unwrap();
        let dom = String::from_utf8(output.stdout).unwrap();
        let body = dom.split_once("<body>").and_then(|rest| rest.1.split("</body>").next());
        let widths: [serde_json::Value; 2] = serde_json::from_str(body.expect(&dom)).expect(&dom);
        for seen in widths {
            let fits = seen["overflow"] == 0 && seen["cut_off"] == serde_json::json!([]);
            let is_legible =
                seen["figures"].as_u64() >= Some(3) && seen["smallest_text"].as_f64() >= Some(9.0);
            assert!(fits && is_legible && seen["requests"] == 0, "{command}: {seen}");
        }
    }
}
