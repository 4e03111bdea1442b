//! A table of text.

/// A header and rows of cells that are already formatted.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, cut or padded to the header's width.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        let cells = cells.into_iter().map(Into::into).chain(std::iter::repeat(String::new()));
        self.rows.push(cells.take(self.header.len()).collect());
    }

    /// The column names.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// The table as GitHub-flavoured Markdown.
    pub fn to_markdown(&self) -> String {
        let line = |cells: &Vec<String>| {
            cells.iter().map(|cell| format!("| {} ", escape(cell))).collect::<String>() + "|\n"
        };
        let rows: String = self.rows.iter().map(line).collect();
        format!("{}{}|\n{rows}", line(&self.header), "|---".repeat(self.header.len()))
    }
}

fn escape(cell: &str) -> String {
    let escaped = cell.chars().flat_map(|c| {
        ["\\|<*`[".contains(c).then_some('\\'), Some(if c.is_control() { ' ' } else { c })]
    });
    escaped.flatten().collect()
}
