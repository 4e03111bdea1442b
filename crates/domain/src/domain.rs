//! Which columns of a matrix make up each input, and what they stand for.

use std::ops::Range;

/// What an input's columns hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// One column with a quantity.
    Number,
    /// A column for each level. A row has its level's column high and the others low.
    Category,
    /// A column for each channel of an instrument, in order.
    Spectrum,
    /// A column for each coordinate of a vector that stands for a text or a picture. The coordinates
    /// share one scale, and none means anything alone.
    Embedding,
}

/// One input of a [`Domain`].
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    kind: Kind,
    columns: Range<usize>,
}

impl Input {
    /// What its columns hold.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its columns in the matrix.
    pub fn columns(&self) -> Range<usize> {
        self.columns.clone()
    }
}

/// The inputs behind the columns of a matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain(Vec<Input>);

impl Domain {
    /// Takes each input's kind and number of columns, from the left.
    pub fn new(inputs: impl IntoIterator<Item = (Kind, usize)>) -> Self {
        let mut end = 0;
        let input = |(kind, width)| {
            end += width;
            Input { kind, columns: end - width..end }
        };
        Self(inputs.into_iter().map(input).collect())
    }

    /// The inputs, from the left.
    pub fn inputs(&self) -> &[Input] {
        &self.0
    }

    /// Whether any input is of this kind.
    pub fn has(&self, kind: Kind) -> bool {
        self.0.iter().any(|input| input.kind == kind)
    }

    /// The number of columns before the first embedding. Only there can a single value be a slip.
    pub fn typed_width(&self) -> usize {
        let first = self.0.iter().find(|input| input.kind == Kind::Embedding);
        first.map_or(self.width(), |first| first.columns.start)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.0.last().map_or(0, |last| last.columns.end)
    }
}
