# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["baybe==0.15.0", "torch==2.9.1"]
# ///
"""BayBE with its defaults, on the pools of `cargo xtask reproduce seeking`.

    python seeking.py FOLDER MINUTES

It takes one run of every table after another until the time is up, and then prints both shortfalls
on the runs that all tables have, with a bootstrap interval for their difference.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from baybe import Campaign
from baybe.objectives import SingleTargetObjective
from baybe.searchspace import SearchSpace, SubspaceDiscrete
from baybe.targets import NumericalTarget

BATCH = 4
MINIMISED = {"loss", "instability", "degradation", "overpotential"}
SET_THE_DEFAULTS = {"agnp", "autoam", "crossed-barrel", "direct-arylation", "p3ht", "photo-pce10"}


def shortfall(pool: pd.DataFrame, run: int) -> float:
    target = pool.columns[-1]
    inputs = list(pool.columns[:-1])
    sign = -1 if target in MINIMISED else 1
    merits = sign * pool[target]
    pool = pool.groupby(inputs, as_index=False)[target].mean()
    varied = [name for name in inputs if pool[name].nunique() > 1]
    torch.manual_seed(run)
    np.random.seed(run)
    campaign = Campaign(
        SearchSpace(discrete=SubspaceDiscrete.from_dataframe(pool[varied])),
        SingleTargetObjective(NumericalTarget(target, minimize=sign < 0)),
    )
    found = []
    for _ in range((24 if len(merits) < 150 else 40) // BATCH):
        results = pool.loc[campaign.recommend(BATCH).index, [*varied, target]]
        campaign.add_measurements(results)
        found.append((sign * results[target]).max())
    gaps = merits.max() - np.maximum.accumulate(found)[1:]
    return float(gaps.mean() / (merits.max() - merits.mean()))


def main(folder: Path, minutes: float) -> None:
    pools = pd.read_csv(folder / "pools.csv")
    deadline = time.time() + 60 * minutes
    done: list[dict[str, object]] = []
    for run, group in pools.groupby("run"):
        if done and time.time() > deadline:
            break
        for entry in group.to_dict("records"):
            table = pd.read_csv(folder / f"data-{entry['table']}.csv")
            pool = table.iloc[list(map(int, entry.pop("rows").split()))]
            started = time.process_time()
            entry["peer"] = shortfall(pool, int(str(run)))
            done.append(entry | {"seconds": time.process_time() - started})
            pd.DataFrame(done).to_csv(folder / "peer-baybe.csv", index=False)
    runs = pd.DataFrame(done)
    compare("all tables", runs)
    compare("those that set no default", runs[~runs["table"].isin(SET_THE_DEFAULTS)])
    print(f"BayBE's CPU time for a campaign: {runs['seconds'].mean():.1f} s")


def compare(tables: str, runs: pd.DataFrame) -> None:
    ratios = runs[["shortfall", "peer"]].sum() / runs["random_shortfall"].sum()
    gains = (runs["peer"] - runs["shortfall"]).to_numpy() / runs["random_shortfall"].mean()
    means = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(axis=1)
    print(f"{len(runs)} campaigns on {tables}")
    print(f"fewlabel {ratios['shortfall']:.2f}, BayBE {ratios['peer']:.2f}")
    print(f"90% interval of BayBE's less ours: {np.quantile(means, [0.05, 0.95]).round(2)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    main(Path(sys.argv[1]), float(sys.argv[2]))
