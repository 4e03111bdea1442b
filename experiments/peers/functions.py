"""fewlabel and BayBE with their defaults, inventing rows for two functions with a known minimum.

    python functions.py RUNS

It needs fewlabel, and the packages that seeking.py names. It prints the regret, which is the lowest
value found less the minimum, after ten batches of four.
"""

import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from baybe import Campaign
from baybe.objectives import SingleTargetObjective
from baybe.parameters import NumericalContinuousParameter
from baybe.searchspace import SearchSpace
from baybe.targets import NumericalTarget
from botorch.test_functions import Branin, Hartmann, SyntheticTestFunction

import fewlabel

BATCH, BATCHES = 4, 10
# Takes the rows tried so far, and gives the next batch.
Suggest = Callable[[pd.DataFrame], pd.DataFrame]


def ours(ranges: pd.DataFrame, run: int) -> Suggest:
    def suggest(tried: pd.DataFrame) -> pd.DataFrame:
        table = tried if len(tried) else None
        return fewlabel.suggest(table, minimize="y", ranges=ranges, n=BATCH, seed=run, quiet=True)

    return suggest


def baybe(ranges: pd.DataFrame, run: int) -> Suggest:
    torch.manual_seed(run)
    np.random.seed(run)
    inputs = [NumericalContinuousParameter(name, ends) for name, *ends in ranges.to_numpy()]
    goal = SingleTargetObjective(NumericalTarget("y", minimize=True))
    campaign = Campaign(SearchSpace.from_product(inputs), goal)

    def suggest(tried: pd.DataFrame) -> pd.DataFrame:
        if len(tried):
            campaign.add_measurements(tried.tail(BATCH))
        return campaign.recommend(BATCH)

    return suggest


def play(
    function: SyntheticTestFunction, tool: Callable[[pd.DataFrame, int], Suggest], run: int
) -> dict[str, object]:
    names = [f"x{column}" for column in range(function.dim)]
    low, high = function.bounds.tolist()
    started, tried = time.process_time(), pd.DataFrame()
    suggest = tool(pd.DataFrame({"name": names, "min": low, "max": high}), run)
    for _ in range(BATCHES):
        batch = suggest(tried)[names].astype(float)
        results = batch.assign(y=function(torch.tensor(batch.to_numpy())).numpy())
        tried = pd.concat([tried, results], ignore_index=True)
    return {
        "function": type(function).__name__,
        "tool": tool.__name__,
        "regret": tried["y"].min() - function.optimal_value,
        "seconds": time.process_time() - started,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    campaigns = pd.DataFrame(
        play(function, tool, run)
        for function in (Branin(), Hartmann(6))
        for tool in (ours, baybe)
        for run in range(int(sys.argv[1]))
    )
    print(campaigns.groupby(["function", "tool"]).quantile(np.array([0.25, 0.5, 0.75])))
