"""Paper 2's classifiers as scikit-learn estimators."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _checks, _native
from ._arrays import borrowable


class _Quantisers(ClassifierMixin, BaseEstimator):
    n_codewords: int
    power: float

    def _fit(self, X: ArrayLike, y: ArrayLike, members: int, loss: str, seed: int) -> None:
        x, labels = validate_data(self, X, y, dtype=_checks.FLOATS)
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        settings = {
            "codewords": _checks.count("n_codewords", self.n_codewords),
            "members": members,
            "power": float(self.power),
            "loss": str(loss),
            "seed": seed,
        }
        self._ensemble = _native.train_ensemble(borrowable(x), indices.tolist(), settings)
        self.classes_ = classes

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """For each row, a probability for each of `classes_`."""
        x = _checks.rows(self, X)
        return self._ensemble.probabilities(x)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class VQClassifier(_Quantisers):
    """An LBG codebook of `n_codewords` for each class; the nearest codeword wins.

    Probabilities fall with the squared distance to the `power`. Scale the inputs first.
    """

    def __init__(self, n_codewords: int = 64, *, power: float = 4.0) -> None:
        self.n_codewords = n_codewords
        self.power = power

    def fit(self, X: ArrayLike, y: ArrayLike) -> VQClassifier:
        """Train the codebooks."""
        self._fit(X, y, members=1, loss="none", seed=0)
        return self


class ActiveAdaBoostClassifier(_Quantisers):
    """Luo and Chen's ensemble of `n_estimators` of `VQClassifier`.

    Each is trained on a draw that favours the rows that the one before found difficult.
    `loss="mistakes"` makes it plain AdaBoost, and `loss="none"` bagging.
    """

    def __init__(
        self,
        n_estimators: int = 11,
        *,
        n_codewords: int = 64,
        power: float = 4.0,
        loss: Literal["difficulty", "mistakes", "none"] = "difficulty",
        random_state: _checks.RandomState = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.n_codewords = n_codewords
        self.power = power
        self.loss = loss
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> ActiveAdaBoostClassifier:
        """Train the members, one after another."""
        members = _checks.count("n_estimators", self.n_estimators)
        self._fit(X, y, members, self.loss, _checks.seed(self.random_state))
        return self
