//! What the boosting loop needs of a base classifier.

use crate::{Error, Labels};
use faer::Mat;

/// A trained classifier of inputs of type `X`.
pub trait Classifier<X: ?Sized> {
    /// One column for each pattern, with one probability for each class.
    fn probabilities(&self, inputs: &X) -> Result<Mat<f64>, Error>;

    /// Each pattern's most probable class.
    fn predict(&self, inputs: &X) -> Result<Vec<usize>, Error> {
        let probabilities = self.probabilities(inputs)?;
        Ok((0..probabilities.ncols())
            .map(|i| most_probable(probabilities.col_as_slice(i)))
            .collect())
    }
}

/// A way to train a classifier on weighted patterns.
///
/// Boosting a second kind of base classifier, the decision stump, to find an interval that no
/// single stump can:
///
/// ```
/// use fewlabel_ensemble::{Boosting, Classifier, Error, Labels, Loss, Seed, Trainer, faer::Mat};
///
/// struct Stump { cut: f64, sides: [usize; 2] }
/// impl Stump {
///     fn class(&self, x: f64) -> usize { self.sides[usize::from(x >= self.cut)] }
/// }
/// impl Classifier<[f64]> for Stump {
///     fn probabilities(&self, x: &[f64]) -> Result<Mat<f64>, Error> {
///         Ok(Mat::from_fn(2, x.len(), |class, i| f64::from(self.class(x[i]) == class)))
///     }
/// }
///
/// struct BestStump;
/// impl Trainer<[f64]> for BestStump {
///     type Model = Stump;
///     fn train(&self, x: &[f64], labels: &Labels, weights: &[f64]) -> Result<Stump, Error> {
///         let wrong = |stump: &Stump, i: usize| f64::from(stump.class(x[i]) != labels.classes()[i]);
///         let error = |stump: &Stump| (0..x.len()).map(|i| weights[i] * wrong(stump, i)).sum::<f64>();
///         let all = x.iter().flat_map(|&cut| [[0, 1], [1, 0]].map(|sides| Stump { cut, sides }));
///         Ok(all.min_by(|a, b| error(a).total_cmp(&error(b))).expect("there are patterns"))
///     }
/// }
///
/// let x: Vec<f64> = (0..300).map(f64::from).collect();
/// let labels = Labels::new(x.iter().map(|x| usize::from((90.0..220.0).contains(x))).collect())?;
/// let boosted = Boosting::new(Loss::Mistakes).members(30).fit(&BestStump, &x[..], &labels, Seed::new(0))?;
/// assert!(labels.accuracy(&boosted.members()[0].predict(&x)?) < 0.74);
/// let middle = boosted.probabilities(&[10.0, 150.0, 290.0][..])?.row(1).to_owned();
/// assert!(middle[1] > middle[0] && middle[1] > middle[2]);
/// # Ok::<(), Error>(())
/// ```
pub trait Trainer<X: ?Sized> {
    /// What training gives.
    type Model: Classifier<X>;

    /// Trains with one weight for each pattern. A pattern of weight 0 is left out.
    fn train(&self, inputs: &X, labels: &Labels, weights: &[f64]) -> Result<Self::Model, Error>;
}

/// The position of the highest probability. Ties go to the lowest.
pub fn most_probable(probabilities: &[f64]) -> usize {
    let (mut best, mut highest) = (0, probabilities.first().copied().unwrap_or(0.0));
    for (class, &probability) in probabilities.iter().enumerate() {
        if probability > highest {
            (best, highest) = (class, probability);
        }
    }
    best
}
