"""k-means by the library named in the first argument. The answer is the inertia.

The second argument is the task:
  restarts  ten k-means++ starts
  given     20 iterations from the job's centres
  goal      from its own random rows, with the sample and the iterations that reach the job's
            inertia soonest
A third, if given, is the library's variant.
"""

import json
import sys
import timeit
from functools import partial

import numpy as np
from timing import FOLDER, THREADS, Array, load, report

library, task, variant = [*sys.argv[1:-1], ""][:3]
x = load("x", "float64" if variant == "float64" else "float32")
centres = load("centres", x.dtype.name)
clusters, columns = centres.shape


def ours(iterations: int, share: float = 1) -> Array:
    from fewlabel import KMeans

    rng = np.random.default_rng(1)
    rows = x if share == 1 else x[rng.choice(len(x), int(share * len(x)), replace=False)]
    start = rng.choice(rows, clusters, replace=False) if task == "goal" else centres
    return KMeans(clusters, init=start, max_iter=iterations, tol=0).fit(rows).cluster_centers_


def sklearn(iterations: int) -> Array:
    from sklearn.cluster import KMeans

    if task == "restarts":
        model = KMeans(clusters, n_init=10, random_state=0)
    else:
        model = KMeans(clusters, init=centres, n_init=1, max_iter=iterations, tol=0)
    model.set_params(algorithm="elkan" if variant == "elkan" else "lloyd")
    return np.asarray(model.fit(x).cluster_centers_)


def faiss(iterations: int) -> Array:
    from faiss import Kmeans

    every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(x)}
    model = Kmeans(columns, clusters, niter=iterations, **every_row)
    model.train(x, init_centroids=centres)
    return np.asarray(model.centroids)


def superkmeans(iterations: int, share: float) -> Array:
    from superkmeans import SuperKMeans

    model = SuperKMeans(
        clusters,
        columns,
        quantizer=variant,
        iters=iterations,
        sampling_fraction=share,
        max_points_per_cluster=len(x),
        n_threads=THREADS,
        early_termination=False,
    )
    return np.asarray(model.train(x))


def inertia(found: Array) -> float:
    found, total = found.astype(np.float64), 0.0
    for block in np.array_split(x.astype(np.float64), 1 + len(x) // 2000):
        scores = (found**2).sum(axis=1) - 2 * block @ found.T
        total += scores.min(axis=1).sum() + (block**2).sum()
    return total


def fewest_iterations(share: float) -> int | None:
    def reaches(iterations: int) -> bool:
        return bool(inertia(sampled(iterations, share)) <= load("goal")[0, 0])

    enough = next(filter(reaches, [16, 40]), None)
    if enough is None:
        return None
    too_few = 0
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if reaches(middle) else (middle, enough)
    return enough


def quickest_settings() -> list[float] | None:
    """The iterations and the share of the rows. The search is kept for the later rounds."""
    kept = FOLDER / f"settings-{library}-{variant}.json"
    if not kept.exists():
        timed = [
            (timeit.timeit(partial(sampled, count, share), number=2), count, share)
            for share in (1, 0.5, 0.25)
            if (count := fewest_iterations(share))
        ]
        kept.write_text(json.dumps(min(timed)[1:] if timed else None))
    settings: list[float] | None = json.loads(kept.read_text())
    return settings


sampled = superkmeans if library == "superkmeans" else ours
if task != "goal":
    report(partial({"sklearn": sklearn, "faiss": faiss}.get(library, ours), 20), inertia)
elif settings := quickest_settings():
    report(partial(sampled, int(settings[0]), settings[1]), inertia)
else:
    print("null")
