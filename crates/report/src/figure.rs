//! What a figure shows. How it is drawn is the business of `svg`.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Line,
    Points,
    Bars,
    Backdrop,
    Guide,
}

/// One set of marks. A `style` is a number that stands for a colour and a marker; give a method
/// the same one in every figure. A series with an empty name stays out of the legend.
#[derive(Clone, Debug)]
#[must_use]
pub struct Series {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    pub(crate) style: usize,
    pub(crate) points: Vec<(f64, f64)>,
    pub(crate) spread: Vec<f64>,
    /// The lower and upper end at each point.
    pub(crate) band: Vec<(f64, f64)>,
}

impl Series {
    fn new(
        kind: Kind,
        name: &str,
        style: usize,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self {
            kind,
            name: name.into(),
            style,
            points: points.into_iter().collect(),
            spread: Vec::new(),
            band: Vec::new(),
        }
    }

    /// A curve with a few markers along it.
    pub fn line(name: &str, style: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Line, name, style, points)
    }

    /// Markers alone.
    pub fn points(name: &str, style: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Points, name, style, points)
    }

    /// One bar in each of the panel's [categories](Panel::categories).
    pub fn bars(name: &str, style: usize, heights: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Kind::Bars, name, style, (1..).map(f64::from).zip(heights))
    }

    /// Small grey dots, for context.
    pub fn backdrop(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Backdrop, name, 0, points)
    }

    /// A dashed grey line, for reference.
    pub fn guide(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Guide, name, 0, points)
    }

    /// Adds a band to a line, from its lower and upper end at each point.
    pub fn band(self, ends: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { band: ends.into_iter().collect(), ..self }
    }

    /// Adds ± a value at each point: a band on a line, whiskers on bars.
    pub fn spread(self, spread: impl IntoIterator<Item = f64>) -> Self {
        Self { spread: spread.into_iter().collect(), ..self }
    }
}

/// One pair of axes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Panel {
    pub(crate) title: String,
    pub(crate) x_label: String,
    pub(crate) y_label: String,
    pub(crate) series: Vec<Series>,
    pub(crate) categories: Vec<String>,
    pub(crate) y_range: Option<(f64, f64)>,
}

impl Panel {
    /// Empty axes.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            ..Self::default()
        }
    }

    /// Adds series, the later ones on top.
    pub fn with(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series);
        self
    }

    /// Names the groups of a bar chart.
    pub fn categories(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { categories: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Fixes the vertical axis, which otherwise fits the data.
    pub fn y_range(self, low: f64, high: f64) -> Self {
        Self { y_range: Some((low, high)), ..self }
    }
}

/// A grid of panels with one legend.
#[derive(Clone, Debug)]
#[must_use]
pub struct Figure {
    pub(crate) columns: usize,
    pub(crate) panels: Vec<Panel>,
    pub(crate) panel_size: (f64, f64),
    pub(crate) legend_below: bool,
}

impl Figure {
    /// Lays the panels out row by row, `columns` to a row.
    pub fn new(columns: usize, panels: impl IntoIterator<Item = Panel>) -> Self {
        let panels: Vec<Panel> = panels.into_iter().collect();
        Self {
            columns: columns.min(panels.len()).max(1),
            panels,
            panel_size: (340.0, 270.0),
            legend_below: false,
        }
    }

    /// Sets each panel's size in pixels.
    pub fn panel_size(self, width: f64, height: f64) -> Self {
        Self { panel_size: (width, height), ..self }
    }

    /// Puts the legend under the panels, which suits a narrow screen.
    pub fn legend_below(self) -> Self {
        Self { legend_below: true, ..self }
    }
}
