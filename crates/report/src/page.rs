//! One self-contained HTML page.

use crate::Table;
use askama::Template;

/// The style sheet of a [`Page`], in light and dark.
pub const STYLE: &str = include_str!("../templates/page.css");

/// A page that is filled from top to bottom.
#[derive(Clone, Debug, Template, serde::Serialize)]
#[template(path = "page.html")]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Block {
    Heading(String),
    Text(String),
    Notice(String),
    Figure(String, String),
    Tables(Vec<(String, Table)>),
}

impl Page {
    /// A page with only its title.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: &str) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Adds a paragraph that stands out.
    pub fn notice(&mut self, text: &str) {
        self.blocks.push(Block::Notice(text.into()));
    }

    /// Adds a figure. `svg` is not escaped: pass only what [`Figure::to_svg`](crate::Figure::to_svg) returned.
    pub fn figure(&mut self, caption: &str, svg: &str) {
        self.blocks.push(Block::Figure(caption.into(), svg.into()));
    }

    /// Adds captioned tables, side by side where the screen is wide enough.
    pub fn tables<'a>(&mut self, tables: impl IntoIterator<Item = (&'a str, &'a Table)>) {
        self.blocks.push(Block::Tables(
            tables.into_iter().map(|(caption, table)| (caption.into(), table.clone())).collect(),
        ));
    }

    /// The HTML document.
    pub fn to_html(&self) -> String {
        self.to_string()
    }
}
