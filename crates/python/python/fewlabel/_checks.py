"""Argument checks that the estimators share."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ._arrays import borrowable

FLOATS = [np.float64, np.float32]
RandomState = int | np.random.RandomState | None


def count(name: str, value: object) -> int:
    if not isinstance(value, numbers.Integral) or not 1 <= int(value) < 2**31:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


def seed(random_state: RandomState) -> int:
    if isinstance(random_state, int | np.integer) and 0 <= random_state < 2**64:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def rows(estimator: Any, X: ArrayLike, *, fitting: bool = False) -> NDArray[Any]:
    if not fitting:
        check_is_fitted(estimator)
    is_ready = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype in FLOATS
    # The compiled code finds NaN on its own way through the rows.
    checked = validate_data(
        estimator,
        X,
        reset=fitting,
        skip_check_array=is_ready,
        dtype=FLOATS,
        ensure_all_finite=False,
    )
    return borrowable(checked)
