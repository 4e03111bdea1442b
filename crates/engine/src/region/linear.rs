//! Sums of inputs, each times a number.

/// A value for each input. That of a category is the position of its level.
pub type Point = Vec<f64>;

/// One input times a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// The input's position.
    pub input: usize,
    /// If given, the input counts as 1 where it has this value, and as 0 elsewhere.
    pub level: Option<f64>,
    /// The number.
    pub coefficient: f64,
}

/// A constant plus terms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    /// The constant.
    pub constant: f64,
    /// The terms.
    pub terms: Vec<Term>,
}

impl Term {
    pub(super) fn at(self, value: f64) -> f64 {
        self.coefficient * self.level.map_or(value, |level| f64::from(level == value))
    }
}

impl Linear {
    /// The sum, where `value` gives each input's value.
    pub fn at(&self, value: impl Fn(usize) -> f64) -> f64 {
        self.constant + self.terms.iter().map(|term| term.at(value(term.input))).sum::<f64>()
    }

    /// This sum plus `factor` times another.
    #[must_use]
    pub fn plus(mut self, factor: f64, other: &Self) -> Self {
        self.constant += factor * other.constant;
        for term in &other.terms {
            match self
                .terms
                .iter_mut()
                .find(|own| (own.input, own.level) == (term.input, term.level))
            {
                Some(own) => own.coefficient += factor * term.coefficient,
                None => self.terms.push(Term { coefficient: factor * term.coefficient, ..*term }),
            }
        }
        self
    }
}
