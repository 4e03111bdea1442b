"""Ten runs of paper 1's nine strategies in NumPy and scikit-learn, one process for each thread.

As in our harness, the RD strategies of a run share their clusterings. The answer is each
strategy's mean ratio of transductive RMSE AUC.
"""

import functools
import multiprocessing

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
from timing import FOLDER, THREADS, Array, report

STRATEGIES = ["bl", "qbc", "emcm", "eemcm", "gs", "rd", "rd-qbc", "rd-emcm", "rd-gs"]
RUNS, COMMITTEE, PENALTY = 10, 4, 0.01


def ridge(x: Array, y: Array, on: Array) -> Array:
    mean = x.mean(axis=0)
    centred = x - mean
    gram = centred.T @ centred + PENALTY * np.eye(x.shape[1])
    weights = np.linalg.solve(gram, centred.T @ y)
    return np.asarray(on @ weights + (y.mean() - mean @ weights))


def central(x: Array, rows: Array) -> int:
    return int(rows[((x[rows] - x[rows].mean(axis=0)) ** 2).sum(axis=1).argmin()])


class Run:
    def __init__(self, x: Array, y: Array, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        order = self.rng.permutation(len(y))
        self.size = round(0.8 * len(y))
        self.all_x, self.all_y = x[order], y[order]
        self.x, self.y = self.all_x[: self.size], self.all_y[: self.size]
        self.budget = min(max(round(0.1 * self.size), 20), 60)
        self.start = min(x.shape[1], self.budget // 2)
        self.norms = np.linalg.norm(self.x, axis=1)
        self.clusters = functools.cache(lambda count: self.cluster(self.x, count, 10))

    def cluster(self, x: Array, count: int, starts: int) -> Array:
        model = KMeans(count, n_init=starts, random_state=int(self.rng.integers(2**31)))
        return np.asarray(model.fit(x.astype(np.float32)).labels_)

    def inliers(self) -> tuple[Array, Array]:
        kept = np.arange(self.size)
        while True:
            labels = self.cluster(self.x[kept], self.start, 1)
            large = np.bincount(labels)[labels] > max(1, 0.02 * self.size)
            if large.all() or large.sum() < self.budget:
                return kept, labels
            kept = kept[large]

    def best(self, scorer: str, rows: Array, chosen: list[int], nearest: Array) -> int:
        if scorer == "bl":
            return int(self.rng.choice(rows))
        if scorer == "rd":
            return central(self.x, rows)
        if scorer == "gs":
            return int(rows[nearest[rows].argmax()])
        on, samples = self.x[rows], self.rng.choice(chosen, (COMMITTEE, len(chosen)))
        members = np.array([ridge(self.x[sample], self.y[sample], on) for sample in samples])
        if scorer == "qbc":
            return int(rows[members.var(axis=0).argmax()])
        gaps = np.abs(members - ridge(self.x[chosen], self.y[chosen], on)).mean(axis=0)
        return int(rows[(gaps * self.norms[rows]).argmax()])

    def picks(self, strategy: str) -> list[int]:
        kept, chosen = np.arange(self.size), list(range(self.start))
        is_rd, scorer = strategy.startswith("rd"), strategy.replace("eemcm", "emcm").split("-")[-1]
        if is_rd or strategy == "eemcm":
            kept, labels = (kept, self.clusters(self.start)) if is_rd else self.inliers()
            chosen = [central(self.x, kept[labels == label]) for label in np.unique(labels)]
        is_open = np.isin(np.arange(self.size), kept)
        nearest, seen = np.full(self.size, np.inf), 0
        while len(chosen) < self.budget:
            for row in chosen[seen:] if scorer == "gs" else []:
                np.minimum(nearest, ((self.x - self.x[row]) ** 2).sum(axis=1), out=nearest)
            is_open[chosen], seen, allowed = False, len(chosen), is_open
            if is_rd:
                labels = self.clusters(len(chosen) + 1)
                sizes = np.bincount(labels)
                sizes[labels[chosen]] = 0
                allowed = labels == sizes.argmax() if sizes.any() else is_open
            chosen.append(self.best(scorer, np.flatnonzero(allowed), chosen, nearest))
        return chosen

    def scores(self, chosen: list[int]) -> list[float]:
        """RMSE and CC on the pool, then on the held-out rows."""
        predicted = ridge(self.x[chosen], self.y[chosen], self.all_x)
        predicted[chosen] = self.y[chosen]
        scores = []
        for part in slice(self.size), slice(self.size, None):
            truth, guess = self.all_y[part], predicted[part]
            scores += [np.sqrt(np.mean((truth - guess) ** 2)), np.corrcoef(truth, guess)[0, 1]]
        return scores


def areas(x: Array, y: Array, seed: int) -> Array:
    run = Run(x, y, seed)
    counts = range(run.start, run.budget + 1)
    curves = [[run.scores(picks[:m]) for m in counts] for picks in map(run.picks, STRATEGIES)]
    return np.asarray(np.sum(curves, axis=1))


def study() -> Array:
    ratios = []
    with multiprocessing.get_context("fork").Pool(THREADS, threadpool_limits, (1,)) as workers:
        for path in sorted(FOLDER.glob("*.csv")):
            table = pd.read_csv(path)
            x = pd.get_dummies(table.iloc[:, :-1]).to_numpy(np.float64)
            x, y = (x - x.mean(axis=0)) / x.std(axis=0), table.iloc[:, -1].to_numpy(np.float64)
            runs = workers.starmap(areas, [(x, y, seed) for seed in range(RUNS)], chunksize=1)
            rmse = np.mean(runs, axis=0)[:, 0]
            ratios.append(rmse / rmse[0])
    return np.array(ratios)


report(study, lambda ratios: ratios.mean(axis=0))
