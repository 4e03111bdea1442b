"""The default model as a scikit-learn estimator."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import validate_data

from . import _checks, _native
from ._arrays import borrowable

Vector = NDArray[np.float64]


class _Model:
    """Pickles as its data, from which the same model is fitted again."""

    def __init__(self, pool: NDArray[Any], x: NDArray[Any], y: list[float]) -> None:
        self.data = pool, x, y
        self.gp = _native.Gp(borrowable(pool), borrowable(x), y)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Model, self.data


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
