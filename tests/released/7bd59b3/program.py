"""A program on the Python package of 7bd59b3."""

from pathlib import Path

import numpy as np
import pandas as pd

import fewlabel

HERE = Path(__file__).parent
cars, full, labels = (pd.read_csv(HERE / f"{name}.csv") for name in ("cars", "cars-full", "labels"))
options = {
    "id": "id",
    "labels": labels,
    "ignore": ["acceleration"],
    "categorical": "cylinders",
    "inputs": None,
    "new_target": False,
    "strategy": "variance-reduction",
    "model": "gp",
    "seed": 3,
    "threads": 1,
    "skip_rows": [392, "393"],
    "decimal": "point",
    "date_format": "dmy",
    "blank": "median",
    "keep_case": True,
    "quiet": True,
}

picked = fewlabel.suggest(cars, "mpg", 4, **options)
assert list(picked.columns)[: 2 + cars.shape[1]] == ["rank", "row", *cars.columns]
assert list(picked["row"] - 2) == list(picked.index)

predicted = fewlabel.predict(df=cars, target=["mpg"], level=0.8, **options)
assert list(predicted.columns)[10:13] == ["mpg_predicted", "mpg_low", "mpg_high"]
assert len(predicted) == 390
assert predicted["mpg_predicted"][324] == 31.5
assert len(fewlabel.predict(cars, "mpg", on=full[:7], quiet=True)) == 7

status = fewlabel.status(cars, "mpg", html=None, **options).iloc[0]
assert (status["pending"], status["skipped"]) == (1, 1)
assert status["rmse_after_20"] < status["rmse"] < status["mean_guess_rmse"]

curves = fewlabel.simulate(full, "mpg", runs=2, budget=12, strategy=["gs", "igs"], quiet=True)
assert list(curves["strategy"].unique()) == ["random", "gs", "igs"]
assert curves["labels"].max() == 12

x, y = full[["weight", "model_year"]].to_numpy(float), cars["mpg"].to_numpy()
rows = fewlabel.next_rows(x, y, 3, strategy="rd-emcm", pending=[0], skipped=[1], seed=1)
assert len(set(rows) - {0, 1}) == 3
assert np.isnan(y[rows]).all()

known = ~np.isnan(y)
model = fewlabel.GPRegressor().fit(x[known], y[known], pool=x)
low, high = model.predict_interval(x, level=0.9)
assert full["mpg"].between(low, high).mean() > 0.7
assert model.predict(x, return_std=True)[1].shape == (392,)
assert fewlabel.KMeans(3, random_state=0).fit(x).cluster_centers_.shape == (3, 2)
assert fewlabel.VQClassifier(4).fit(x, full["origin"]).predict_proba(x).shape == (392, 3)
assert fewlabel.dunn([[1, 2, 3], [4, 5, 6]])[0].z < 0
