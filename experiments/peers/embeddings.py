"""fewlabel, margin sampling and random rows, on the same embeddings of a labelled table.

    python embeddings.py TABLE TARGET VECTORS.npy RUNS

Prints the share of the pool that is wrong after ten batches of forty.
"""

import sys
import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

import fewlabel

BATCH, BATCHES, POOL_SHARE = 40, 10, 0.8
# The vectors have a length of 1, at which the default penalty would be far too strong.
SCALE = 5


def ours(x: NDArray[np.float32], truth: NDArray[np.str_]) -> float:
    table = pd.DataFrame({"id": range(len(x)), "y": None})
    classes = "y=" + ",".join(np.unique(truth))
    for _ in range(BATCHES):
        picked = fewlabel.suggest(table, "y", n=BATCH, embeddings=x, classes=classes, quiet=True)
        table.loc[picked["id"], "y"] = truth[picked["id"]]
    predicted = fewlabel.predict(table, "y", embeddings=x, classes=classes, quiet=True)
    return float(np.mean((predicted["y_predicted"] != truth) & table["y"].isna()))


def rival(x: NDArray[np.float32], truth: NDArray[np.str_], by_margin: bool) -> float:
    """The pool is in random order, so its first rows are random rows."""
    known, order = np.zeros(len(x), dtype=bool), np.arange(len(x))
    for _ in range(BATCHES):
        known[order[~known[order]][:BATCH]] = True
        model = LogisticRegression(max_iter=1000).fit(SCALE * x[known], truth[known])
        if by_margin:
            top = np.sort(model.predict_proba(SCALE * x), axis=1)[:, -2:]
            order = np.argsort(top[:, 1] - top[:, 0])
    return float(np.mean((model.predict(SCALE * x) != truth) & ~known))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The number of unique classes")
    path, target, vectors, runs = sys.argv[1:]
    all_x, all_truth = np.load(vectors), pd.read_csv(path)[target].to_numpy(str)
    errors = []
    for run in range(int(runs)):
        rows = np.random.default_rng(run).permutation(len(all_x))[: round(POOL_SHARE * len(all_x))]
        pool = all_x[rows], all_truth[rows]
        errors.append([ours(*pool), rival(*pool, by_margin=True), rival(*pool, by_margin=False)])
    print(pd.DataFrame(errors, columns=["fewlabel", "margin", "random"]).agg(["mean", "std"]))
