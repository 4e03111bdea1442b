"""One query with 50 labels, by the library and the strategy in the first two arguments.

A third argument makes scikit-activeml look at that many candidates at a time. The answer of gs and
igs is the row. Committees are random, so theirs is the share of the rows that a committee of 200
rates higher.
"""

import sys

import numpy as np
from sklearn.linear_model import Ridge
from timing import Array, load, report

LABELS, COMMITTEE = 50, 4
library, strategy, chunk = [*sys.argv[1:-1], "0"][:3]
table = load("table")
x, y = np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()
y[LABELS:] = np.nan
del table


def ours() -> int:
    from fewlabel import next_rows

    return int(next_rows(x, y, strategy=strategy, standardise=False)[0])


def committee(size: int) -> list[Ridge]:
    samples = np.random.default_rng(0).integers(LABELS, size=(size, LABELS))
    return [Ridge(0.01).fit(x[sample], y[sample]) for sample in samples]


def utilities(rows: Array, labels: Array) -> Array:
    from skactiveml import pool
    from skactiveml.regressor import SklearnRegressor

    model = SklearnRegressor(Ridge(0.01))
    # With the candidates apart, a committee is fitted to the labelled rows alone.
    known = rows[:LABELS], labels[:LABELS]
    apart = {"candidates": rows[LABELS:], "return_utilities": True}
    if strategy == "gs":
        found = pool.GreedySamplingX().query(rows, labels, return_utilities=True)
    elif strategy == "igs":
        sampler = pool.GreedySamplingTarget(method="GSi")
        found = sampler.query(rows, labels, model, return_utilities=True)
    elif strategy == "qbc":
        members = [SklearnRegressor(member) for member in committee(COMMITTEE)]
        found = pool.QueryByCommittee().query(*known, members, fit_ensemble=False, **apart)
    else:
        sampler = pool.ExpectedModelChangeMaximization(COMMITTEE, 1.0, random_state=0)
        found = sampler.query(*known, model, **apart)
    return np.asarray(found[1][0, LABELS - len(rows) :])


def peer() -> int:
    if chunk == "0":
        return LABELS + int(utilities(x, y).argmax())
    parts = np.array_split(np.arange(LABELS, len(x)), len(x) // int(chunk))
    pools = (np.r_[:LABELS, part] for part in parts)
    return LABELS + int(np.concatenate([utilities(x[rows], y[rows]) for rows in pools]).argmax())


def answer(row: int) -> float:
    if strategy in ("gs", "igs"):
        return row
    members = np.array([member.predict(x) for member in committee(200)])
    gaps = np.abs(members - Ridge(0.01).fit(x[:LABELS], y[:LABELS]).predict(x)).mean(axis=0)
    scores = members.var(axis=0) if strategy == "qbc" else gaps * np.linalg.norm(x, axis=1)
    return float(np.mean(scores > scores[row]))


report(ours if library == "fewlabel" else peer, answer)
