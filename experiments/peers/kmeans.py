"""k-means by the library named in the first argument. The answer is the inertia.

The second argument is the task:
  restarts  ten k-means++ starts
  given     20 iterations from the job's centres
  goal      from random rows, as few iterations as reach the job's inertia
A third, if given, is the library's variant.
"""

import sys
from collections.abc import Callable

import numpy as np
from timing import THREADS, Array, load, report

library, task, variant = [*sys.argv[1:-1], ""][:3]
x = load("x", "float64" if variant == "float64" else "float32")
centres = load("centres", x.dtype.name)
clusters, columns = centres.shape


def ours(iterations: int) -> Array:
    from fewlabel import KMeans

    return KMeans(clusters, init=centres, max_iter=iterations, tol=0).fit(x).cluster_centers_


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


def superkmeans(iterations: int) -> Array:
    from superkmeans import SuperKMeans

    model = SuperKMeans(
        clusters,
        columns,
        quantizer=variant,
        iters=iterations,
        sampling_fraction=1.0,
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


def fewest_iterations(fit: Callable[[int], Array], goal: float) -> int:
    enough = 16
    while inertia(fit(enough)) > goal and enough < 64:
        enough *= 2
    too_few = 0
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (middle, enough) if inertia(fit(middle)) > goal else (too_few, middle)
    return enough


fit = {"fewlabel": ours, "sklearn": sklearn, "faiss": faiss, "superkmeans": superkmeans}[library]
count = fewest_iterations(fit, load("goal")[0, 0]) if task == "goal" else 20
report(lambda: fit(count), inertia)
