//! Draws figures. The only module that knows the plotting library.

use crate::figure::{Figure, Kind, Panel, Series};
use kuva::plot::legend::{LegendEntry, LegendShape};
use kuva::plot::scatter::MarkerShape;
use kuva::prelude::{BarPlot, Layout, LinePlot, Plot, ScatterPlot, SvgBackend, TickFormat};

/// Black, then colours from the Okabe-Ito and Tol schemes, which colour-blind readers tell apart.
const STYLES: [(&str, MarkerShape); 10] = [
    ("#000000", MarkerShape::Circle),
    ("#e69f00", MarkerShape::Square),
    ("#56b4e9", MarkerShape::Triangle),
    ("#009e73", MarkerShape::Diamond),
    ("#999933", MarkerShape::Cross),
    ("#0072b2", MarkerShape::Plus),
    ("#cc79a7", MarkerShape::TriangleDown),
    ("#d55e00", MarkerShape::Star),
    ("#332288", MarkerShape::Pentagon),
    ("#882255", MarkerShape::Hexagon),
];
const GREY: &str = "#b8b8b8";
const GUIDE: &str = "#666666";
const MARKERS_ON_A_LINE: usize = 5;
/// The share of a category's width that its bars fill.
const GROUP_WIDTH: f64 = 0.84;

impl Figure {
    /// The figure as an SVG document that scales with its container.
    pub fn to_svg(&self) -> String {
        draw(self)
    }
}

fn draw(figure: &Figure) -> String {
    let rows = figure.panels.len().div_ceil(figure.columns).max(1);
    let (plots, layouts) = figure.panels.iter().map(panel).unzip();
    let mut grid = kuva::prelude::Figure::new(rows, figure.columns)
        .with_plots(plots)
        .with_layouts(layouts)
        .with_cell_size(figure.panel_size.0, figure.panel_size.1);
    let entries = legend(figure);
    if !entries.is_empty() {
        grid = if figure.legend_below {
            grid.with_shared_legend_bottom()
        } else {
            grid.with_shared_legend_right_middle()
        };
        grid = grid.with_shared_legend_entries(entries);
    }
    let scene = grid.render();
    let scalable = format!("<svg viewBox=\"0 0 {} {}\" ", scene.width, scene.height);
    SvgBackend::default().render_scene(&scene).replacen("<svg ", &scalable, 1)
}

/// kuva reads `$…$` as mathematics, and XML has no place for control characters.
fn plain(text: &str) -> String {
    text.replace('$', "\\$").replace(char::is_control, " ")
}

fn style(series: &Series) -> (&'static str, MarkerShape) {
    match series.kind {
        Kind::Backdrop => (GREY, MarkerShape::Circle),
        Kind::Guide => (GUIDE, MarkerShape::Circle),
        _ => STYLES[series.style % STYLES.len()],
    }
}

fn legend(figure: &Figure) -> Vec<LegendEntry> {
    let mut entries: Vec<LegendEntry> = Vec::new();
    for series in figure.panels.iter().flat_map(|panel| &panel.series) {
        let (label, (colour, marker)) = (plain(&series.name), style(series));
        if !label.is_empty() && entries.iter().all(|entry| entry.label != label) {
            let guide = series.kind == Kind::Guide;
            let shape = if guide { LegendShape::Line } else { LegendShape::Marker(marker) };
            entries.push(LegendEntry {
                label,
                color: colour.into(),
                shape,
                dasharray: guide.then(|| "4 3".into()),
            });
        }
    }
    entries
}

fn panel(panel: &Panel) -> (Vec<Plot>, Layout) {
    let (bars, others): (Vec<&Series>, Vec<&Series>) =
        panel.series.iter().partition(|series| series.kind == Kind::Bars);
    let xs = panel.series.iter().flat_map(|series| series.points.iter().map(|point| point.0));
    let ys = panel.series.iter().flat_map(|series| {
        let spreads = series.spread.iter().copied().chain(std::iter::repeat(0.0));
        series
            .points
            .iter()
            .zip(spreads)
            .flat_map(|(point, spread)| [point.1 - spread, point.1 + spread])
    });
    let (x, y, mut plots) = match bars[..] {
        [] => (
            padded_range(xs, 0.03),
            panel.y_range.unwrap_or_else(|| padded_range(ys, 0.05)),
            Vec::new(),
        ),
        _ => {
            let y = panel.y_range.unwrap_or_else(|| padded_range(ys, 0.15));
            ((0.5, panel.categories.len() as f64 + 0.5), y, bar_groups(panel, &bars, y))
        }
    };
    plots.extend(others.into_iter().flat_map(marks));
    let mut layout = Layout::new(x, y)
        .with_title(plain(&panel.title))
        .with_x_label(plain(&panel.x_label))
        .with_y_label(plain(&panel.y_label))
        .with_font_family("Helvetica, Arial, Liberation Sans, sans-serif")
        .with_title_size(15)
        .with_label_size(13)
        .with_tick_size(12)
        .with_ticks(5)
        .with_tick_format(TickFormat::Custom(std::sync::Arc::new(tick)))
        .with_x_axis_min(x.0)
        .with_x_axis_max(x.1)
        .with_y_axis_min(y.0)
        .with_y_axis_max(y.1);
    let mut places = panel.series.iter().flat_map(|series| &series.points).map(|point| point.0);
    if bars.is_empty() && places.all(|place| place.fract() == 0.0) {
        layout = layout.with_x_tick_step(whole_step(x.1 - x.0));
    }
    if !bars.is_empty() {
        layout =
            layout.with_x_categories(panel.categories.iter().map(|name| plain(name)).collect());
    }
    (plots, layout)
}

/// A round step of at least 1 that puts at most seven ticks on an axis of counts.
fn whole_step(width: f64) -> f64 {
    let steps = (0..300).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    steps.into_iter().find(|step| width / step <= 6.5).unwrap_or(width)
}

/// The shortest spelling of a tick, free of the noise of repeated addition.
fn tick(value: f64) -> String {
    let rounded = format!("{value:.9e}").parse::<f64>().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

fn padded_range(values: impl Iterator<Item = f64>, padding: f64) -> (f64, f64) {
    // Far enough inside the range of `f64` that the width of an axis is finite.
    let values = values.filter(|value| value.is_finite()).map(|value| value.clamp(-1e300, 1e300));
    let (low, high) =
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low > high {
        return (0.0, 1.0);
    }
    let flat = high - low <= 1e-9 * low.abs();
    let margin = if flat { low.abs().max(1.0) * 0.1 } else { (high - low) * padding };
    (low - margin, high + margin)
}

fn markers(series: &Series, points: impl IntoIterator<Item = (f64, f64)>, size: f64) -> Plot {
    let (colour, marker) = style(series);
    Plot::Scatter(
        ScatterPlot::new().with_data(points).with_color(colour).with_marker(marker).with_size(size),
    )
}

fn marks(series: &Series) -> Vec<Plot> {
    let points = series.points.iter().copied();
    let line = LinePlot::new()
        .with_data(points.clone())
        .with_color(style(series).0)
        .with_stroke_width(1.3);
    match series.kind {
        _ if series.points.is_empty() => Vec::new(),
        Kind::Backdrop => vec![markers(series, points, 1.8)],
        Kind::Guide => vec![Plot::Line(line.with_dashed())],
        Kind::Points | Kind::Bars => {
            vec![markers(series, points, if series.points.len() > 60 { 2.8 } else { 4.5 })]
        }
        Kind::Line => {
            let edge = |sign: f64| {
                points
                    .clone()
                    .zip(&series.spread)
                    .map(move |(point, spread)| point.1 + sign * spread)
            };
            let line =
                if series.spread.is_empty() { line } else { line.with_band(edge(-1.0), edge(1.0)) };
            let line = if series.band.is_empty() {
                line
            } else {
                line.with_band(
                    series.band.iter().map(|ends| ends.0),
                    series.band.iter().map(|ends| ends.1),
                )
            };
            // Each style marks other points, so that curves that run together stay legible.
            let step = (series.points.len() / MARKERS_ON_A_LINE).max(1);
            vec![
                Plot::Line(line),
                markers(series, points.clone().skip(series.style % step).step_by(step), 3.4),
            ]
        }
    }
}

/// Grouped bars, each topped by its series' marker so that they can be told apart without colour.
fn bar_groups(panel: &Panel, bars: &[&Series], (low, high): (f64, f64)) -> Vec<Plot> {
    let height =
        |series: &Series, group: usize| series.points.get(group).map_or(low, |point| point.1);
    let spread = |series: &Series, group: usize| series.spread.get(group).copied().unwrap_or(0.0);
    let groups = 0..panel.categories.len();
    let mut plot = BarPlot::new().with_width(GROUP_WIDTH);
    for (group, name) in panel.categories.iter().enumerate() {
        plot = plot.with_group(
            plain(name),
            bars.iter().map(|series| (height(series, group), style(series).0)),
        );
    }
    if bars.iter().any(|series| !series.spread.is_empty()) {
        let spreads =
            groups.clone().flat_map(|group| bars.iter().map(move |series| spread(series, group)));
        plot = plot.with_error(spreads).with_error_color(GUIDE);
    }
    let tops = bars.iter().enumerate().filter(|_| bars.len() > 1).map(|(place, series)| {
        let offset = 1.0 + GROUP_WIDTH * ((place as f64 + 0.5) / bars.len() as f64 - 0.5);
        let top = |group| height(series, group) + spread(series, group) + 0.03 * (high - low);
        markers(series, groups.clone().map(|group| (group as f64 + offset, top(group))), 3.2)
    });
    std::iter::once(Plot::Bar(plot)).chain(tops).collect()
}
