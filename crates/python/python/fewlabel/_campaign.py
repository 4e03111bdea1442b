"""The command's jobs, on pandas or Polars frames."""

from __future__ import annotations

import io
import sys
from collections.abc import Hashable, Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, cast

import pandas as pd

from . import _native
from ._frames import columns_of, frame_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Frame = TypeVar("Frame")
Names = Hashable | Iterable[Hashable]


class Options(TypedDict, total=False):
    """The command's options, with `_` for `-`. `quiet` turns off the notes on standard error."""

    id: Hashable
    ignore: Names
    categorical: Names
    inputs: Names
    labels: Any
    new_target: bool
    strategy: str | Iterable[str]
    model: Literal["gp", "ridge"]
    seed: int
    threads: int
    skip_rows: int | str | Iterable[int | str]
    decimal: Literal["point", "comma"]
    date_format: str
    blank: Literal["zero", "median"]
    keep_case: bool
    quiet: bool


def _texts(value: object) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [] if value is None else [str(value)]


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _tell(lines: list[str], options: Options) -> None:
    if lines and not options.get("quiet"):
        print(*lines, sep="\n", file=sys.stderr)


def _read(df: object, target: Names, options: Options) -> _native.Campaign:
    if unknown := options.keys() - Options.__annotations__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"there is no option {min(unknown)!r}; the options are {known}")
    keywords: dict[str, Any] = {"target": _texts(target)}
    for name in ("ignore", "categorical", "inputs", "strategy", "skip_rows"):
        keywords[name] = _texts(options.get(name))
    for name in ("id", "model", "seed", "threads", "decimal", "date_format", "blank"):
        keywords[name] = _text(options.get(name))
    for name in ("new_target", "keep_case"):
        keywords[name] = bool(options.get(name))
    labels = options.get("labels")
    labels = None if labels is None else columns_of(labels, keywords["id"])
    campaign = _native.Campaign(columns_of(df, keywords["id"]), labels, keywords)
    _tell(campaign.reading(), options)
    return campaign


def _finish(
    answer: _native._Answer, df: Frame, options: Options, html: str | PathLike[str] | None = None
) -> Frame:
    _tell(answer["notes"], options)
    if html is not None and answer["page"] is not None:
        Path(html).write_text(answer["page"], encoding="utf-8")
    return cast(Frame, frame_of(answer, df))


def suggest(df: Frame, target: Names, n: int = 5, **options: Unpack[Options]) -> Frame:
    """The `n` rows of `df` to measure next, best first, under their own index.

    `target` names one column or several. Each cell holds a number, "pending", "failed", or NaN or
    None for an open row. The options are the command's, such as `ignore="batch"` or `seed=1`.
    The result has the columns `rank` and `row`, then those of `df`. `row`, here and in messages,
    counts as a spreadsheet would: the frame's first row is row 2.
    """
    return _finish(_read(df, target, options).suggest(str(n)), df, options)


def predict(
    df: Frame,
    target: Names,
    *,
    on: Frame | None = None,
    level: float = 0.9,
    **options: Unpack[Options],
) -> Frame:
    """The rows of `df`, or of `on`, with `TARGET_predicted`, `TARGET_low` and `TARGET_high`.

    The intervals should hold the share `level` of the true values. A measured row gets its own
    value. See `suggest` for the other arguments.
    """
    answer = _read(df, target, options).predict(str(level), None if on is None else columns_of(on))
    return _finish(answer, df if on is None else on, options)


def status(
    df: Frame,
    target: Names,
    *,
    html: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Frame:
    """A row for each target: the expected `rmse`, what more labels would do to it, and `advice`.

    `html` names a file for a page with figures. See `suggest` for the other arguments.
    """
    return _finish(_read(df, target, options).status(html is not None), df, options, html)


def simulate(
    df: Frame,
    target: Names,
    *,
    runs: int = 20,
    budget: int | None = None,
    html: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Frame:
    """Learning curves on a labelled table, for each `strategy` and for random rows.

    Each of the `runs` spends `budget` labels: by default a tenth of the rows, from 20 to 60.
    `html` names a file for a page with figures. See `suggest` for the other arguments.
    """
    answer = _read(df, target, options).simulate(str(runs), _text(budget), html is not None)
    return _finish(answer, df, options, html)


def example(name: str, *, full: bool = False) -> pd.DataFrame:
    """A small real table, such as "concrete", whose last column is the target.

    Only a few results are filled in, unless `full` is set. `fewlabel example` prints the credit.
    """
    return pd.read_csv(io.BytesIO(_native.example(name, full)))
