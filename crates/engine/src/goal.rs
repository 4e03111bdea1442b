//! What the user wants of a row.

use crate::Bounds;

/// One wish about one quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// The quantity.
    pub source: Source,
    /// What is wanted of it.
    pub wish: Wish,
}

/// Where a quantity's values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The target at this position, which is measured with noise.
    Target(usize),
    /// The column at this position among those that are known exactly for every row.
    Known(usize),
}

/// What is wanted of a quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wish {
    /// As much as possible.
    Maximize,
    /// As little as possible.
    Minimize,
    /// As near to this as possible.
    Aim(f64),
    /// Anything within these bounds.
    Require(Bounds),
    /// The class at this position in the target's list.
    Class(usize),
}

impl Wish {
    /// How good a value is: the higher the better. `None` for a requirement.
    pub fn merit(self, value: f64) -> Option<f64> {
        match self {
            Self::Maximize => Some(value),
            Self::Minimize => Some(-value),
            Self::Aim(aim) => Some(-(value - aim).abs()),
            Self::Require(_) | Self::Class(_) => None,
        }
    }

    /// Whether it is met or not, and has no better and worse.
    pub fn is_requirement(self) -> bool {
        self.merit(0.0).is_none()
    }

    /// Whether a value is acceptable at all. Rounding in a computed value does not make it fail.
    pub fn allows(self, value: f64) -> bool {
        match self {
            Self::Require(bounds) => (value - bounds.clamp(value)).abs() <= 1e-12 * value.abs(),
            Self::Class(class) => value == class as f64,
            _ => true,
        }
    }
}
