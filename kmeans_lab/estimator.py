"""The core under scikit-learn's names, for its pipelines and searches."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data

import kmeans_engine as engine
from kmeans_core import MAX_ITER, Init, Seed, kmeans, restarts

from .methods.rows import as_rows


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """The best of `restarts(X, n_clusters, n_init, init, random_state, max_iter)`.

    `n_init="auto"` is 10 for `init="random"`, and otherwise 1. Given centres are run once.
    Fitting sets `cluster_centers_`, `labels_`, `inertia_` (the SSE) and `n_iter_`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = MAX_ITER,
        random_state: Seed | np.random.RandomState = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        k = engine.check_count("n_clusters", self.n_clusters, least=1)
        X = self._validated(X, ensure_min_samples=k)
        if isinstance(self.init, str):
            run = restarts(X, k, self._n_runs(), self.init, self._seed(), self.max_iter).best()
        else:
            run = kmeans(X, k, self.init, max_iter=self.max_iter)
        self.cluster_centers_, self.labels_ = run.centers, run.labels
        self.inertia_, self.n_iter_ = run.sse, run.n_iter
        self._n_features_out = k
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The nearest centre of each row."""
        return engine.nearest(self._checked(X), self._centers())

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The distance from each row to each centre, of shape (m, n_clusters)."""
        points = engine.Points(as_rows(self._checked(X)))
        return np.sqrt(points.squared_distances_to_each(self._centers()).T, order="C")

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the SSE of X about the nearest centres, so that higher is better."""
        points, centers = engine.Points(as_rows(self._checked(X))), self._centers()
        return -float(points.squared_distances(centers, engine.nearest(points.rows, centers)).sum())

    def _n_runs(self) -> int:
        if self.n_init == "auto":
            return 10 if self.init == "random" else 1
        return engine.check_count("n_init", self.n_init, least=1)

    def _seed(self) -> Seed:
        state = self.random_state
        if isinstance(state, np.random.RandomState):
            return state.randint(2**31 - 1)
        if state is None or isinstance(state, np.random.Generator):
            return state
        return engine.check_count("random_state", state, least=0)

    def _checked(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._validated(X, reset=False)

    def _validated(self, X: ArrayLike, **options: int) -> np.ndarray:
        if np.ma.is_masked(X):  # scikit-learn would drop the mask, and read what lies under it
            engine.check_matrix(X)
        return validate_data(
            self, X, ensure_all_finite=False, **options
        )  # the engine names the row

    def _centers(self) -> np.ndarray:
        """`cluster_centers_`, which users reorder and replace, as the engine needs them."""
        return engine.check_centers(self.cluster_centers_, (None, self.n_features_in_))
