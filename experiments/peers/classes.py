"""scikit-activeml's strategies, on the pools of `cargo xtask reproduce classes`.

    python classes.py FOLDER RUNS

Each predicts with logistic regression. Prints their ratios to random rows, beside ours.
"""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from skactiveml import pool as strategies
from skactiveml.classifier import SklearnClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

BATCH, BATCHES = 10, 10


def rivals(seed: int) -> dict[str, Any]:
    return {
        "margin": strategies.UncertaintySampling(method="margin_sampling", random_state=seed),
        "BADGE": strategies.Badge(random_state=seed),
        "CLUE": strategies.Clue(random_state=seed),
        "FALCUN": strategies.Falcun(random_state=seed),
    }


def error(pool: pd.DataFrame, strategy: Any) -> float:
    """With no strategy, the pool's first rows are taken, which are random rows."""
    x = scale(pd.get_dummies(pool.iloc[:, :-1]).to_numpy(float))
    truth = pd.factorize(pool.iloc[:, -1])[0]
    labels = np.full(len(truth), np.nan)
    model = SklearnClassifier(LogisticRegression(), classes=np.unique(truth), random_state=0)
    errors = []
    for batch in range(BATCHES):
        rows = np.arange(batch * BATCH, (batch + 1) * BATCH)
        if strategy is not None:
            rows = strategy.query(x, labels, model, batch_size=BATCH)
        labels[rows] = truth[rows]
        errors.append(np.mean((model.fit(x, labels).predict(x) != truth) & np.isnan(labels)))
    return float(np.mean(errors[1:]))


def main(folder: Path, runs: int) -> None:
    pools = pd.read_csv(folder / "pools.csv").query(f"run < {runs} and table != 'banking77'")
    errors = []
    for name, run, rows in pools.itertuples(index=False):
        pool = pd.read_csv(folder / f"data-{name}.csv").iloc[list(map(int, rows.split()))]
        each = {"random": None, **rivals(run)}
        errors.append({"table": name} | {key: error(pool, own) for key, own in each.items()})
    means = pd.DataFrame(errors).groupby("table").mean()
    ratios = means.drop(columns="random").div(means["random"], axis=0)
    ratios["fewlabel"] = pd.read_csv(folder / "ratios.csv", index_col="table")["fewlabel"]
    print(ratios.round(2), ratios.mean().round(3), sep="\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]), int(sys.argv[2]))
