"""The command's jobs, on pandas or Polars frames."""

from __future__ import annotations

import io
import json
import sys
import tempfile
from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from . import _native
from ._frames import check_text, columns_of, frame_of

Frame = TypeVar("Frame")
Names = Hashable | Iterable[Hashable]


Options = dict[str, Any]
_MATRICES = {"embeddings", "on_embeddings"}
_FOLDER = "_folder"


def _setting(value: object) -> str:
    """What follows `COL=`: a tuple of two ends is a range, and any other collection a list."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    items = ["" if item is None else str(item) for item in value]
    return (".." if isinstance(value, tuple) else ",").join(items)


def _texts(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{column}={_setting(setting)}" for column, setting in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [] if value is None else [str(value)]


def _tell(lines: list[str], options: Options) -> None:
    if lines and not options.get("quiet"):
        print(*lines, sep="\n", file=sys.stderr)


def _read(df: object, options: Options, **named: Any) -> _native.Campaign:
    """The library declares the options, and parses them from text as it does the command's."""
    given = {key: value for key, value in (options | named).items() if value is not None}
    labels, settings = given.pop("labels", None), given.pop("settings", None)
    given.pop("quiet", None)
    ranges = None if isinstance(given.get("ranges"), str | PathLike) else given.pop("ranges", None)
    if "id" in given:
        given["id"] = str(given["id"])
    for key in _MATRICES & given.keys():
        if not isinstance(given[key], str | PathLike):
            # The folder lasts as long as the call's options do.
            folder = options.setdefault(_FOLDER, tempfile.TemporaryDirectory())
            np.save(path := Path(folder.name, f"{key}.npy"), np.asarray(given[key], dtype=float))
            given[key] = path
    keywords = {key: _texts(value) for key, value in given.items()}
    for key, texts in keywords.items():
        check_text(", ".join(texts), key)
    campaign = _native.Campaign(columns_of, df, ranges, labels, keywords, settings)
    _tell(campaign.reading(), options)
    return campaign


def _finish(
    answer: _native._Answer, df: Frame, options: Options, html: str | PathLike[str] | None = None
) -> Frame:
    if folder := options.pop(_FOLDER, None):
        folder.cleanup()
    _tell(answer["notes"], options)
    if html is not None and answer["page"] is not None:
        Path(html).write_text(answer["page"], encoding="utf-8")
    return cast(Frame, frame_of(answer, df))


def suggest(df: Any = None, target: Names = None, n: int | None = None, **options: Any) -> Any:
    """The `n` rows of `df` to measure next (5 by default), best first, under their own index.

    `target` names one column or several. Each cell holds a number, "pending", "failed", or NaN or
    None for an open row. The options are the command's, such as `ignore="batch"`, `seed=1` or
    `settings="trials.toml"`. `labels` is a frame, and `quiet=True` turns off the notes. An
    option of the form `COL=…` also takes a dict, as in `bounds={"yield": (0, 100)}`.
    The result has the columns `rank` and `row`, then those of `df`. `row`, here and in messages,
    counts as a spreadsheet would: the frame's first row is row 2.

    A target of words holds classes. `text` names a column of free text, and `embeddings` takes an
    array with a vector for each row.

    Goals are options too, such as `maximize="hardness"` and `require={"viscosity": (800, 1200)}`,
    and need no `target`. With `ranges`, a frame or a path, the rows are new ones, and `df` may be
    left out.
    """
    return _finish(_read(df, options, target=target, count=n).suggest(), df, options)


def best(df: Frame, target: Names = None, n: int | None = None, **options: Any) -> Frame:
    """What to ship: up to `n` (5) measured rows for the goals, best first, and `n` untried ones.

    Each has `_estimate`, `_low` and `_high` for each goal, `goal_chance`, and how often it was
    `measured`. See `suggest` for the other arguments.
    """
    return _finish(_read(df, options, target=target, count=n).best(), df, options)


def predict(
    df: Frame,
    target: Names = None,
    *,
    on: Frame | None = None,
    level: float | None = None,
    **options: Any,
) -> Frame:
    """The rows of `df`, or of `on`, with `TARGET_predicted`, `TARGET_low` and `TARGET_high`.

    The intervals should hold the share `level` (0.9) of the true values. A measured row gets its
    own value. A target of classes has `_confidence` and `_difficulty` in place of the interval.
    See `suggest` for the other arguments.
    """
    campaign = _read(df, options, target=target, level=level)
    answer = campaign.predict(None if on is None else columns_of(on))
    return _finish(answer, df if on is None else on, options)


def status(
    df: Frame,
    target: Names = None,
    *,
    on: Frame | None = None,
    full: bool = False,
    html: str | PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """A row for each target: the expected `rmse` or `accuracy`, a forecast, and `advice`.

    With `full`, a dict of all that the command's JSON holds. `on` is a second measured frame to
    score the model on. `html` names a file for a page with figures. See `suggest` for the rest.
    """
    test = None if on is None else columns_of(on)
    answer = _read(df, options, target=target).status(test, html is not None)
    frame = _finish(answer, df, options, html)
    return json.loads(answer["json"] or "") if full else frame


def simulate(
    df: Frame,
    target: Names = None,
    *,
    runs: int | None = None,
    budget: int | None = None,
    html: str | PathLike[str] | None = None,
    **options: Any,
) -> Frame:
    """Learning curves on a labelled table, for each `strategy` and for random rows.

    Each of the `runs` (20) spends `budget` labels, `batch` (1) at a time. The default budget is a
    tenth of the rows, from 20 to 60.
    `html` names a file for a page with figures. See `suggest` for the other arguments.
    """
    campaign = _read(df, options, target=target, runs=runs, budget=budget)
    answer = campaign.simulate(html is not None)
    return _finish(answer, df, options, html)


def example(name: str, *, full: bool = False) -> pd.DataFrame:
    """A small real table, such as "concrete", whose last column is the target.

    Only a few results are filled in, unless `full` is set. `fewlabel example` prints the credit.
    """
    return pd.read_csv(io.BytesIO(_native.example(name, full)))
