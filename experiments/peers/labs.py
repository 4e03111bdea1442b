"""A peer on the pools of `cargo xtask reproduce labs`, whose folder is the first argument.

The peer is random rows with scikit-learn's extra trees. With a second argument, it is that
`fewlabel` command, such as an earlier release. Prints our error over the peer's.
"""

import io
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

CHECKPOINTS, BATCH = [10, 20, 40, 60], 5
FOLDER = Path(sys.argv[1])


def rmse(errors: pd.Series) -> float:
    return float(np.sqrt((errors**2).mean()))


def extra_trees(pool: pd.DataFrame, run: int) -> list[float]:
    # A pool is in random order, so its first rows are random rows.
    x, y = pd.get_dummies(pool.iloc[:, :-1]).to_numpy(float), pool.iloc[:, -1]
    forest = ExtraTreesRegressor(random_state=run)
    return [rmse(forest.fit(x[:n], y[:n]).predict(x[n:]) - y[n:]) for n in CHECKPOINTS]


def command(pool: pd.DataFrame, run: int) -> list[float]:
    target = pool.columns[-1]
    sheet, errors = pool.assign(**{target: np.nan}), []

    def ask(*words: str) -> pd.DataFrame:
        line = [sys.argv[2], *words, "-", "-t", target, "--inputs=*", f"--seed={run}"]
        table = sheet.to_csv(index=False).encode()
        ran = subprocess.run([*line, "--threads=1"], input=table, capture_output=True, check=True)
        return pd.read_csv(io.BytesIO(ran.stdout))

    for labels in range(BATCH, CHECKPOINTS[-1] + 1, BATCH):
        rows = ask("suggest", f"-n{BATCH}")["row"] - 2
        sheet.loc[rows, target] = pool.loc[rows, target]
        if labels in CHECKPOINTS:
            gaps = ask("predict")[f"{target}_predicted"] - pool[target]
            errors.append(rmse(gaps[sheet[target].isna()]))
    return errors


def play(name: str, run: int, rows: str) -> pd.DataFrame:
    table = pd.read_csv(FOLDER / f"data-{name}.csv")
    pool = table.iloc[list(map(int, rows.split()))].reset_index(drop=True)
    errors = (command if len(sys.argv) > 2 else extra_trees)(pool, run)
    return pd.DataFrame({"table": name, "labels": CHECKPOINTS, "peer": errors})


if __name__ == "__main__":
    pools = pd.read_csv(FOLDER / "pools.csv")
    with ProcessPoolExecutor() as workers:
        runs = pd.concat(workers.map(play, pools["table"], pools["run"], pools["rows"]))
    peer = runs.groupby(["table", "labels"])["peer"].mean()
    peer.to_csv(FOLDER / f"peer-{'command' if len(sys.argv) > 2 else 'trees'}.csv")
    ours = pd.read_csv(FOLDER / "errors.csv", index_col=["table", "labels"])["rmse"]
    ratios = (ours / peer).unstack()
    print(ratios.round(2))
    print(f"Mean without concrete: {ratios.drop('concrete', errors='ignore').mean(axis=None):.3f}")
