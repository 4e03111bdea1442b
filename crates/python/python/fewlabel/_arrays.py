"""The choice of rows and the statistics, on plain arrays."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native


def borrowable(x: ArrayLike, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """`x` itself if it is aligned, in C or Fortran order and of the right type, or else a copy."""
    array = np.asarray(x, dtype=dtype)
    if array.ndim != 2:
        raise ValueError(f"expected a matrix, not an array of shape {array.shape}")
    return array if array.flags.forc and array.flags.aligned else array.copy()


def _positions(name: str, rows: ArrayLike, count: int) -> list[int]:
    try:
        chosen = np.arange(count)[np.asarray(rows)] if np.size(rows) else np.arange(0)
    except IndexError as error:
        raise ValueError(f"{name} takes positions of rows, or a mask: {error}") from None
    return list(map(int, chosen.ravel()))


def next_rows(
    X: ArrayLike,
    y: ArrayLike | None = None,
    n: int = 1,
    *,
    strategy: str = "variance-reduction",
    pending: ArrayLike = (),
    skipped: ArrayLike = (),
    seed: int = 0,
    standardise: bool = True,
) -> NDArray[np.intp]:
    """The positions of the `n` rows of `X` to label next, best first, for use with any model.

    `y` has a label or NaN for each row, and may have a column for each of several targets.
    `pending` rows are being measured, and `skipped` rows cannot be; both take positions or a mask.
    Pass `standardise=False` if distances between the rows already mean what you want.
    Ties go to the earlier row, so the picks can differ from those of `suggest`.
    """
    x = borrowable(X, np.float64)
    labels = np.full(len(x), np.nan) if y is None else np.asarray(y, dtype=np.float64)
    if labels.ndim not in (1, 2) or len(labels) != len(x):
        raise ValueError(f"y has shape {labels.shape}; give each of {len(x)} rows a label or NaN")
    labels = labels[:, None] if labels.ndim == 1 else labels
    measured = np.flatnonzero(~np.isnan(labels).all(axis=1))
    request = {
        "count": str(n),
        "strategy": strategy,
        "seed": str(seed),
        "standardise": bool(standardise),
        "targets": labels.shape[1],
        "measured": list(zip(measured.tolist(), labels[measured].tolist(), strict=True)),
        "pending": _positions("pending", pending, len(x)),
        "skipped": _positions("skipped", skipped, len(x)),
    }
    return np.array(_native.next_rows(x, request), dtype=np.intp)


class DunnPair(NamedTuple):
    """Two groups' positions, z (negative if the first ranks lower), and the unadjusted p."""

    first: int
    second: int
    z: float
    p: float


def dunn(
    groups: Iterable[ArrayLike],
    alternative: Literal["two-sided", "less", "greater", "observed"] = "two-sided",
) -> list[DunnPair]:
    """Dunn's tie-corrected test of each pair of groups. "observed" halves the two-sided p."""
    values = [np.asarray(group, dtype=np.float64).ravel().tolist() for group in groups]
    return [DunnPair(*pair) for pair in _native.dunn(values, alternative)]


def benjamini_hochberg(p: ArrayLike) -> NDArray[np.float64]:
    """The p-values, adjusted to control the false discovery rate."""
    values = np.asarray(p, dtype=np.float64)
    return np.reshape(_native.benjamini_hochberg(values.ravel().tolist()), values.shape)
