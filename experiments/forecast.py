"""Checks the forecast of `status` against what 20 more labels really bring.

Campaigns go in batches of five on the bundled tables. Needs the Python package.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import fewlabel

TABLES = ["airfoil", "autompg", "concrete", "cps", "housing", "wine-red", "wine-white"]
FOLDER = Path(__file__).parents[1] / "datasets" / "tables"
RUNS, MOST_ROWS, BATCH = 10, 800, 5
FORECAST_AT = [15, 35, 55]


def play(name: str, seed: int) -> Iterator[dict[str, float]]:
    table = pd.read_csv(FOLDER / f"{name}.csv")
    pool = table.sample(min(MOST_ROWS, len(table) * 4 // 5), random_state=seed)
    target = pool.columns[-1]
    truth, pool[target] = pool[target].astype(float), np.nan
    expected, errors = {}, {}
    for labels in range(BATCH, FORECAST_AT[-1] + 21, BATCH):
        rows = fewlabel.suggest(pool, target, n=BATCH, quiet=True).index
        pool.loc[rows, target] = truth[rows]
        gaps = fewlabel.predict(pool, target, quiet=True)[f"{target}_predicted"] - truth
        errors[labels] = np.sqrt((gaps[pool[target].isna()] ** 2).mean())
        if labels in FORECAST_AT:
            expected[labels] = fewlabel.status(pool, target, quiet=True).iloc[0]
    for labels, status in expected.items():
        yield {
            "labels": labels,
            "estimated / true error": status["rmse"] / errors[labels],
            "forecast cut": 1 - status["rmse_after_20"] / status["rmse"],
            "true cut": 1 - errors[labels + 20] / errors[labels],
        }


points = [point for name in TABLES for seed in range(RUNS) for point in play(name, seed)]
print(pd.DataFrame(points).groupby("labels").median().round(2))
