"""pandas and Polars frames on their way in and out."""

from __future__ import annotations

import datetime
import numbers
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._native import _Answer, _Frame

# Longer whole numbers are IDs, and a float would lose their last digits.
_EXACT = 10**15
_FIRST_ROW = 2
_COUNTS = {"rank", "row", "measured", "pending", "skipped", "open", "labels", "failed"}
_TEXTS = {"inputs", "suspect_rows", "trust_reason"}


def _is_pandas(frame: Any) -> bool:
    if not isinstance(frame, pd.DataFrame) and not hasattr(frame, "get_columns"):
        raise TypeError(f"expected a pandas or Polars DataFrame, not {type(frame).__name__}")
    return isinstance(frame, pd.DataFrame)


def _cell(value: object) -> str | float:
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, numbers.Integral):
        return float(value) if abs(int(value)) < _EXACT else str(value)
    if isinstance(value, np.floating):
        return float(str(value))
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.datetime):
        moment = value.astimezone(datetime.timezone.utc) if value.tzinfo else value
        return moment.strftime("%Y-%m-%d %H:%M:%S")
    return str(value)


def _cells(series: Any) -> NDArray[Any] | list[str | float]:
    if str(series.dtype).lower().startswith(("float", "int", "uint")):
        values: NDArray[Any] = series.to_numpy()
        if "float" in str(series.dtype).lower() and values.dtype in (np.float64, np.float32):
            return np.require(values, requirements="A")
        if values.dtype.kind in "iu" and np.all(np.abs(values) < _EXACT):
            return values.astype(np.float64)
    cells = [_cell(value) for value in series.to_list()]
    for number, cell in enumerate(cells, _FIRST_ROW):
        if isinstance(cell, str) and not cell.isascii():
            check_text(cell, f"row {number}, column {series.name!a}")
    return cells


def check_text(text: str, place: str) -> None:
    """Refuses a lone surrogate, which a Python string can hold and no file can."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError(
            f"{place}: {text[:60]!a} holds a lone surrogate, which is not a character; "
            "read its file again in the right encoding"
        ) from None


def columns_of(frame: Any, id_name: str | None = None) -> _Frame:
    """The frame's columns, and last its index if that is where the ID is."""
    if not _is_pandas(frame):
        return [(series.name, _cells(series)) for series in frame.get_columns()]
    # A column without a name could be dropped on the way, and the others would shift.
    named = [(str(name).strip() or "unnamed", series) for name, series in frame.items()]
    if id_name is not None and id_name in frame.index.names and id_name not in frame.columns:
        named.append((id_name, frame.index.get_level_values(id_name)))
    for name, _ in named:
        check_text(name, "the header")
    return [(name, _cells(series)) for name, series in named]


def _own(name: str, cells: NDArray[Any] | list[str]) -> NDArray[Any] | list[str]:
    if isinstance(cells, list):
        return cells
    if name in _TEXTS:
        return [""] * len(cells)
    return cells.astype(np.int64) if name in _COUNTS and not np.isnan(cells).any() else cells


def frame_of(answer: _Answer, source: Any) -> Any:
    """Our columns round the caller's own rows, which keep their types and their index."""
    own = {name: _own(name, cells) for name, cells in answer["columns"] if cells is not None}
    theirs = [name for name, cells in answer["columns"] if cells is None]
    if not theirs and (source is None or _is_pandas(source)):
        return pd.DataFrame(own)
    theirs = theirs[: len(source.columns)]
    order = [name for name, _ in answer["columns"] if name in own or name in theirs]
    positions = np.asarray(own["row"] if theirs else [], dtype=np.int64) - _FIRST_ROW
    if not _is_pandas(source):
        import polars as pl

        ours = pl.DataFrame(own, nan_to_null=True)
        if not theirs:
            return ours
        rows = source[positions].rename(dict(zip(source.columns, theirs, strict=True)))
        return ours.hstack(rows)[order]
    rows = source.iloc[positions].set_axis(theirs, axis=1).assign(**own)[order]
    labels = {str(label).strip(): label for label in source.columns}
    return rows.set_axis([n if n in own else labels.get(n, n) for n in order], axis=1)
