"""What others need for our commands' jobs, or for less.

read ENGINE  only reads the CSV, with pandas
gp           starts from arrays, fits a Gaussian process with a length scale for each input, and
             predicts every row with its deviation
predict      reads with polars, fits one with a single length scale, and writes the intervals
margin       reads embeddings, and picks the rows of smallest margin under logistic regression
"""

import sys
import warnings

import numpy as np
import pandas as pd
import polars as pl
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import LogisticRegression
from timing import FOLDER, THREADS, Array, report

PATH = FOLDER / "table.csv"
# Predicting in blocks that stay in cache is the faster way.
BLOCK_ROWS = 5000


def fit_and_predict(x: Array, y: Array, scales: int) -> Array:
    smooth = kernels.Matern([x.shape[1] ** 0.5] * scales, nu=2.5)
    kernel = kernels.ConstantKernel() * smooth + kernels.WhiteKernel()
    known = ~np.isnan(y)
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x[known], y[known])
    blocks = np.array_split(x, 1 + len(x) // BLOCK_ROWS)
    return np.hstack([model.predict(block, return_std=True) for block in blocks])


def predict() -> Array:
    table = pl.read_csv(PATH)
    mean, deviation = fit_and_predict(table.drop("y").to_numpy(), table["y"].to_numpy(), 1)
    half = 1.645 * deviation
    columns = {"y_predicted": mean, "y_low": mean - half, "y_high": mean + half}
    table.with_columns(**columns).write_csv(FOLDER / "out.csv")
    return np.asarray(mean)


def margin() -> Array:
    table, x = pl.read_csv(PATH), np.load(FOLDER / "table.npy")
    known = table["y"].is_not_null().to_numpy()
    model = LogisticRegression().fit(x[known], table["y"].drop_nulls())
    top = np.sort(model.predict_proba(x), axis=1)[:, -2:]
    rows = np.argsort(np.where(known, np.inf, top[:, 1] - top[:, 0]))[:20]
    table[rows].write_csv(FOLDER / "out.csv")
    return rows


warnings.simplefilter("ignore")
pd.set_option("mode.max_threads", THREADS)
if sys.argv[1] == "read":
    report(lambda: pd.read_csv(PATH, engine=sys.argv[2]), lambda frame: frame["x0"][:10])
elif sys.argv[1] == "gp":
    values = pd.read_csv(PATH).to_numpy()
    x, y = values[:, :-1], values[:, -1]
    report(lambda: fit_and_predict(x, y, x.shape[1]), lambda found: np.argsort(found[1])[-10:])
else:
    report({"predict": predict, "margin": margin}[sys.argv[1]], np.asarray)
