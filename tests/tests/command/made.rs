//! Made-up tables whose truth is known.

use fewlabel_alr_strategies::Seed;
use rand::RngExt;

/// A seeded stream of random numbers.
pub(crate) struct Dice(Box<dyn FnMut() -> f64>);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Seed::new(seed).rng();
        Self(Box::new(move || rng.random()))
    }

    /// From 0 to 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        (self.0)()
    }

    pub(crate) fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
    }
}

/// Rows of the inputs `a`, `b` and `c`, each from 0 to 1, and the true value of `y`.
pub(crate) struct Made {
    pub(crate) x: Vec<[f64; 3]>,
    pub(crate) y: Vec<f64>,
}

impl Made {
    /// `truth` gets the inputs and a standard normal noise.
    pub(crate) fn new(rows: usize, seed: u64, truth: impl Fn([f64; 3], f64) -> f64) -> Self {
        let mut dice = Dice::new(seed);
        let x = Vec::from_iter(
            (0..rows).map(|_| [(); 3].map(|()| (dice.uniform() * 1e4).round() / 1e4)),
        );
        Self { y: x.iter().map(|&x| truth(x, dice.normal())).collect(), x }
    }

    /// `cell` gets a row and its true value.
    pub(crate) fn csv(&self, cell: impl Fn(usize, f64) -> String) -> String {
        let line = |(row, [a, b, c]): (usize, &[f64; 3])| {
            format!("{a},{b},{c},{}\n", cell(row, self.y[row]))
        };
        format!("a,b,c,y\n{}", String::from_iter(self.x.iter().enumerate().map(line)))
    }

    /// With the first rows measured.
    pub(crate) fn measured(&self, count: usize) -> String {
        self.csv(|row, y| if row < count { y.to_string() } else { String::new() })
    }

    /// The root mean squared error from the row `first` on.
    pub(crate) fn error(&self, predicted: &[f64], first: usize) -> f64 {
        mean(self.y.iter().zip(predicted).skip(first).map(|(y, value)| (y - value).powi(2))).sqrt()
    }
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}
