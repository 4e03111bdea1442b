//! Log-normal priors on the kernel's hyperparameters, which is what makes ten labels enough.

/// Positions in a vector of hyperparameters. The relevances of the inputs come last.
pub(crate) const LINEAR: usize = 0;
pub(crate) const SMOOTH: usize = 1;
pub(crate) const CURVES: usize = 2;
pub(crate) const INVERSE_LENGTH: usize = 3;
pub(crate) const NOISE: usize = 4;
pub(crate) const ROUGH: usize = 5;
pub(crate) const RELEVANCES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prior {
    pub(crate) median: f64,
    pub(crate) log_deviation: f64,
}

impl Prior {
    /// A part of the kernel that is switched off.
    const ABSENT: Self = Self { median: 0.0, log_deviation: 1.0 };
    /// A hyperparameter that has no effect.
    const UNUSED: Self = Self { median: 1.0, log_deviation: 1.0 };

    /// The hyperparameter that lies `z` deviations from the median.
    pub(crate) fn at(self, z: f64) -> f64 {
        self.median * (self.log_deviation * z).exp()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Priors {
    linear: Prior,
    smooth: Prior,
    rough: Prior,
    curves: Prior,
    inverse_length: Prior,
    noise: Prior,
    relevance: Prior,
}

impl Priors {
    /// A line, a sum of curves and any smooth or rough function, with a relevance for each input.
    pub(crate) const FULL: Self = Self {
        linear: Prior { median: 0.3, log_deviation: 1.5 },
        smooth: Prior { median: 0.8, log_deviation: 1.5 },
        rough: Prior { median: 0.1, log_deviation: 1.5 },
        curves: Prior { median: 0.05, log_deviation: 2.0 },
        inverse_length: Prior { median: 0.7, log_deviation: 0.7 },
        noise: Prior { median: 0.08, log_deviation: 1.5 },
        relevance: Prior { median: 1.0, log_deviation: 0.8 },
    };

    /// For finding the best row. Priors that trust a straight line would run to the corners.
    pub(crate) const PEAKED: Self = Self {
        linear: Prior { median: 0.01, log_deviation: 1.5 },
        smooth: Prior { median: 1.0, log_deviation: 1.0 },
        rough: Prior { median: 0.2, log_deviation: 1.5 },
        curves: Prior { median: 0.1, log_deviation: 2.0 },
        inverse_length: Prior { median: 1.3, log_deviation: 0.6 },
        noise: Prior { median: 0.03, log_deviation: 1.5 },
        relevance: Prior { median: 1.0, log_deviation: 0.7 },
    };
    /// A straight line, with any noise.
    pub(crate) const LINE: Self = Self {
        linear: Prior { median: 1.0, log_deviation: 1.5 },
        smooth: Prior::ABSENT,
        rough: Prior::ABSENT,
        curves: Prior::ABSENT,
        inverse_length: Prior::UNUSED,
        noise: Prior { median: 0.02, log_deviation: 3.5 },
        relevance: Prior::UNUSED,
    };

    /// Many correlated inputs mostly come from an instrument, which has little noise.
    pub(crate) const INSTRUMENT: Self =
        Self { noise: Prior { median: 0.002, log_deviation: 2.5 }, ..Self::LINE };

    pub(crate) fn of(&self, parameter: usize) -> Prior {
        match parameter {
            LINEAR => self.linear,
            SMOOTH => self.smooth,
            ROUGH => self.rough,
            CURVES => self.curves,
            INVERSE_LENGTH => self.inverse_length,
            NOISE => self.noise,
            _ => self.relevance,
        }
    }
}
