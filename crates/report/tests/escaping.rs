//! Text stays text, and odd numbers do not break a figure.

use fewlabel_report::{Figure, Page, Panel, Series, Table};

const HOSTILE: &str = "<script>$5 & $6|\u{7}";

#[test]
fn text_is_never_markup() {
    let panel = Panel::new(HOSTILE, HOSTILE, HOSTILE).categories([HOSTILE]).with([Series::bars(
        HOSTILE,
        0,
        [1.0],
    )]);
    let svg = Figure::new(1, [panel]).to_svg();
    assert_eq!(svg.matches("&lt;script&gt;$5 &amp; $6| ").count(), 5, "{svg}");
    let mut table = Table::new([HOSTILE]);
    table.push([HOSTILE]);
    let mut page = Page::new(HOSTILE);
    page.notice(HOSTILE);
    page.figure(HOSTILE, &svg);
    page.tables([(HOSTILE, &table)]);
    assert!(!page.to_html().contains("<script"));
    assert!(table.to_markdown().ends_with("| \\<script>$5 & $6\\|  |\n"));
}

#[test]
fn flat_empty_and_extreme_data_can_be_drawn() {
    for values in [&[][..], &[0.0], &[3.0, 3.0], &[-1e300, 1e300], &[1e-300, 2e-300]] {
        let line = Series::line("a", 0, values.iter().map(|&value| (value, value)));
        let svg = Figure::new(2, [Panel::new("", "x", "y").with([line])]).to_svg();
        assert!(svg.starts_with("<svg viewBox") && !svg.contains("NaN"), "{values:?}");
    }
}
