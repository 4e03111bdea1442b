"""k-means as a scikit-learn estimator."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.metrics.pairwise import euclidean_distances

from . import _checks, _native
from ._arrays import borrowable


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """Lloyd's k-means, with the parameters and attributes of scikit-learn's.

    `init` is "k-means++", "random" or a matrix of centres. `n_init="auto"` means ten starts for
    "random" and one otherwise. Fitting sets `cluster_centers_`, `labels_`, `inertia_` and
    `n_iter_`. Distances are ranked in 32-bit floats, after centring.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Literal["k-means++", "random"] | ArrayLike = "k-means++",
        n_init: int | Literal["auto"] = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: _checks.RandomState = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> KMeans:
        """Cluster the rows of `X`."""
        x = _checks.rows(self, X, fitting=True)
        clusters = _checks.count("n_clusters", self.n_clusters)
        if len(x) < clusters:
            raise ValueError(f"n_samples={len(x)} is too few for n_clusters={clusters}")
        starts = None if self.n_init == "auto" else _checks.count("n_init", self.n_init)
        settings = {
            "clusters": clusters,
            "starts": starts or 1,
            "max_iterations": _checks.count("max_iter", self.max_iter),
            "tolerance": float(self.tol),
            "seed": _checks.seed(self.random_state),
        }
        if not isinstance(self.init, str):
            found = _native.kmeans(x, borrowable(self.init, np.float64), settings)
        elif self.init == "k-means++":
            found = _native.kmeans(x, None, settings)
        elif self.init == "random":
            rng = np.random.default_rng(int(settings["seed"]))
            draws = (rng.choice(x, clusters, replace=False) for _ in range(starts or 10))
            runs = (_native.kmeans(x, borrowable(draw, np.float64), settings) for draw in draws)
            found = min(runs, key=lambda run: run[2])
        else:
            raise ValueError(f"init is 'k-means++', 'random' or a matrix, not {self.init!r}")
        centres, self.labels_, self.inertia_, self.n_iter_ = found
        self.cluster_centers_ = centres.astype(x.dtype, copy=False)
        self._n_features_out = clusters
        return self

    def _nearest(self, X: ArrayLike) -> tuple[NDArray[np.int32], float]:
        return _native.nearest(_checks.rows(self, X), borrowable(self.cluster_centers_, np.float64))

    def predict(self, X: ArrayLike) -> NDArray[np.int32]:
        """The index of each row's nearest centre."""
        return self._nearest(X)[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The inertia of `X`, negated."""
        return -self._nearest(X)[1]

    def transform(self, X: ArrayLike) -> NDArray[Any]:
        """The distance from each row to each centre."""
        return np.asarray(euclidean_distances(_checks.rows(self, X), self.cluster_centers_))
