"""The default models as scikit-learn estimators."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _checks, _native
from ._arrays import borrowable

Vector = NDArray[np.float64]
_MOST_CLASSES = 1000


class _Model:
    """Pickles as its data, from which the same model is fitted again."""

    def __init__(self, pool: NDArray[Any], x: NDArray[Any], y: list[float]) -> None:
        self.data = pool, x, y
        self.gp = _native.Gp(borrowable(pool), borrowable(x), y)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Model, self.data


class _ClassModel:
    """Pickles as `_Model` does."""

    def __init__(self, pool: NDArray[Any], x: NDArray[Any], labels: list[int]) -> None:
        self.data = pool, x, labels
        self.gp = _native.GpClassifier(borrowable(pool), borrowable(x), labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return _ClassModel, self.data


class GPRegressor(RegressorMixin, BaseEstimator):
    """The Gaussian process of `fewlabel predict`. It needs no settings and no scaled inputs.

    Of more than 2,000 labels it uses a fixed random sample of 2,000.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, pool: ArrayLike | None = None) -> GPRegressor:
        """Fit the labels `y` of the rows `X`.

        `pool` may hold all candidate rows, labelled or not. The model then takes the columns'
        scales, skew and main directions from it, which helps when labels are few.
        """
        x, labels = validate_data(self, X, y, dtype=np.float64, y_numeric=True, copy=True)
        if pool is not None:
            pool = validate_data(self, pool, dtype=np.float64, reset=False, copy=True)
        rows = x if pool is None else np.asarray(pool)
        self._model = _Model(rows, x, labels.astype(np.float64).tolist())
        return self

    def _parts(self, X: ArrayLike, level: float = 0.9) -> NDArray[np.float64]:
        x = borrowable(_checks.rows(self, X), np.float64)
        return self._model.gp.predict(x, str(level))

    @overload
    def predict(self, X: ArrayLike, return_std: Literal[False] = False) -> Vector: ...
    @overload
    def predict(self, X: ArrayLike, return_std: Literal[True]) -> tuple[Vector, Vector]: ...
    def predict(self, X: ArrayLike, return_std: bool = False) -> Vector | tuple[Vector, Vector]:
        """Each row's value, and with `return_std` the deviation of a measurement from it.

        The deviation includes the noise, and is infinite until two labels differ.
        """
        values, deviations, _, _ = self._parts(X)
        return (values, deviations) if return_std else values

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Vector, Vector]:
        """The low and high ends of intervals that should hold the share `level` of measurements."""
        _, _, low, high = self._parts(X, level)
        return low, high


class GPClassifier(ClassifierMixin, BaseEstimator):
    """The model of classes of `fewlabel predict`. It needs no settings and no scaled inputs.

    It takes up to 1,000 classes. Of more than 2,000 labels it uses a fixed sample of 2,000.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, pool: ArrayLike | None = None) -> GPClassifier:
        """Fit the classes `y` of the rows `X`.

        `pool` may hold all rows, labelled or not. The model then learns their shape from it.
        """
        x, labels = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        if len(classes) > _MOST_CLASSES:
            raise ValueError(f"{len(classes)} classes are past the limit of {_MOST_CLASSES}")
        if pool is not None:
            pool = validate_data(self, pool, dtype=np.float64, reset=False)
        # The graph is drawn on the first rows, which must be a fair sample.
        rows = np.random.default_rng(0).permutation(x if pool is None else np.asarray(pool))
        self._model = _ClassModel(rows, x, indices.tolist())
        self.classes_ = classes
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """For each row, a calibrated probability for each of `classes_`."""
        x = borrowable(_checks.rows(self, X), np.float64)
        return self._model.gp.probabilities(x)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
