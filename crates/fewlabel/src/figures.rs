//! The figures that the pages of `status` and `simulate` share.

use fewlabel_report::{Figure, Page, Panel, Series};

/// Adds a figure that is narrow enough for a phone.
pub(crate) fn show(page: &mut Page, caption: &str, panel: Panel) {
    page.figure(caption, &Figure::new(1, [panel]).panel_size(400.0, 310.0).legend_below().to_svg());
}

/// Adds one of several figures that have no legend.
pub(crate) fn show_small(page: &mut Page, caption: &str, panel: Panel) {
    page.figure(caption, &Figure::new(1, [panel]).panel_size(380.0, 250.0).to_svg());
}

/// Takes measured and predicted values.
pub(crate) fn agreement(name: &str, points: Vec<(f64, f64)>) -> Panel {
    let (low, high) = points
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.0), high.max(point.0)));
    let marks = if points.len() > 150 {
        Series::backdrop(name, points)
    } else {
        Series::points(name, 0, points)
    };
    Panel::new("Predicted against measured", "measured", "predicted")
        .with([marks, Series::guide("perfect", [(low, low), (high, high)])])
}

pub(crate) fn map(places: impl IntoIterator<Item = (f64, f64)>) -> Panel {
    Panel::new("Map of the pool", "first direction", "second direction")
        .with([Series::backdrop("all rows", places)])
}
