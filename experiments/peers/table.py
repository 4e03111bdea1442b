"""What others need for less than our `suggest` does. The answer is the first input of each row.

`read ENGINE` only reads the CSV. `gp` starts from arrays, fits scikit-learn's Gaussian process
with a length scale for each input, and predicts every row with its deviation.
"""

import sys
import warnings

import pandas as pd
from timing import FOLDER, THREADS, Array, report

PATH = FOLDER / "table.csv"
pd.set_option("mode.max_threads", THREADS)


def fit_and_predict(x: Array, y: Array) -> object:
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    scales = [x.shape[1] ** 0.5] * (1 if sys.argv[2] == "isotropic" else x.shape[1])
    kernel = kernels.ConstantKernel() * kernels.Matern(scales, nu=2.5) + kernels.WhiteKernel()
    known = pd.notna(y)
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x[known], y[known])
    return model.predict(x, return_std=True)


if sys.argv[1] == "read":
    report(lambda: pd.read_csv(PATH, engine=sys.argv[2]), lambda frame: frame["x0"])
else:
    warnings.simplefilter("ignore")
    values = pd.read_csv(PATH).to_numpy()
    report(lambda: fit_and_predict(values[:, :-1], values[:, -1]), lambda _: values[:, 0])
