"""`KMeans` where scikit-learn's would stand."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import cluster
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from kmeans_core import restarts
from kmeans_lab import KMeans

DIGITS = load_digits().data
BLOBS, GROUPS = make_blobs(300, 6, centers=4, cluster_std=0.5, random_state=0)


def test_scikit_learns_own_checks():
    results = check_estimator(KMeans(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_from_one_start_it_gives_what_scikit_learn_does():
    train, new = DIGITS[:1000], DIGITS[1000:]
    start = train[:10] + np.random.default_rng(0).random((10, 64))
    ours = KMeans(10, init=start).fit(train)
    theirs = cluster.KMeans(10, init=start, tol=0).fit(train)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_array_equal(ours.predict(new), theirs.predict(new))
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-10)
    np.testing.assert_allclose(ours.transform(new), theirs.transform(new))
    assert (ours.inertia_, ours.score(new)) == pytest.approx((theirs.inertia_, theirs.score(new)))
    assert ours.n_iter_ == theirs.n_iter_


@pytest.mark.parametrize(
    "init, n_init, n_runs", [("random", "auto", 10), ("k-means++", "auto", 1), ("farthest", 4, 4)]
)
def test_it_keeps_the_best_of_the_cores_restarts(init, n_init, n_runs):
    model = KMeans(10, init=init, n_init=n_init, random_state=3).fit(DIGITS)
    assert model.inertia_ == min(run.sse for run in restarts(DIGITS, 10, n_runs, init, seed=3))


@pytest.mark.parametrize("state", [int, np.random.RandomState, np.random.default_rng])
def test_every_kind_of_random_state_decides_the_result(state):
    first, again, other = (KMeans(random_state=state(n)).fit(DIGITS).inertia_ for n in (1, 1, 2))
    assert first == again != other


def test_a_pipeline_survives_a_pickle():
    frame = pd.DataFrame(BLOBS, columns=list("abcdef"))
    pipeline = make_pipeline(StandardScaler(), PCA(3), KMeans(4, n_init=5, random_state=0))
    labels = pipeline.set_output(transform="pandas").fit_predict(frame)
    assert len(set(zip(labels, GROUPS, strict=True))) == 4
    distances = pickle.loads(pickle.dumps(pipeline)).transform(frame)
    assert distances.idxmin(axis=1).tolist() == [f"kmeans{label}" for label in labels]


def test_a_grid_search_finds_the_number_of_groups():
    model, grid = KMeans(n_init=5, random_state=0), {"n_clusters": [2, 3, 4, 6]}
    search = GridSearchCV(model, grid, scoring="adjusted_rand_score").fit(BLOBS, GROUPS)
    assert search.best_params_ == {"n_clusters": 4}


def test_centres_may_be_put_in_another_order():
    model = KMeans(4, random_state=0).fit(BLOBS)
    model.cluster_centers_ = model.cluster_centers_[::-1].astype(np.float32)
    np.testing.assert_array_equal(model.predict(BLOBS), 3 - model.labels_)


@pytest.mark.parametrize(
    "settings, X, message",
    [
        ({"n_clusters": 0}, BLOBS, "n_clusters must be at least 1"),
        ({"n_init": 0}, BLOBS, "n_init must be at least 1"),
        ({"random_state": "one"}, BLOBS, "random_state must be a whole number"),
        ({"n_clusters": 3}, [[2], [2], [7], [7]], "2 distinct points"),
        ({"n_clusters": 2}, [[2], [np.nan], [7]], "row 1 of X holds NaN"),
        ({"n_clusters": 2}, np.ma.masked_equal([[2], [3], [7]], 3), "row 1 of X has a masked"),
        ({}, sparse.csr_array(BLOBS), "[Ss]parse"),
    ],
)
def test_bad_input_is_named(settings, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        KMeans(**settings).fit(X)
