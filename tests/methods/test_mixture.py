import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from kmeans_core import kmeans
from kmeans_lab import em_kmeans, load_mnist, load_uci
from kmeans_lab.methods import gaussian, mixture
from kmeans_lab.methods.gaussian import Gaussian
from kmeans_lab.methods.mixture import fit_mixture


def shrunk(members, variance, shrinkage):
    own = np.atleast_2d(np.cov(members, rowvar=False, bias=True)) if len(members) > 1 else 0
    return (1 - shrinkage) * own + shrinkage * variance * np.eye(members.shape[1])


def textbook_em(X, means, shrinkage):
    """Hard EM with every covariance written out, and SciPy's densities."""
    variance = X.var(axis=0).mean()
    covariances = [variance * np.eye(X.shape[1])] * len(means)
    labels, history = None, []
    while True:
        pairs = zip(means, covariances, strict=True)
        table = np.array([multivariate_normal(*pair).logpdf(X) for pair in pairs])
        history.append(table.max(axis=0).sum())
        if np.array_equal(labels, table.argmax(axis=0)):
            return labels, history
        labels = table.argmax(axis=0)
        classes = [X[labels == j] for j in range(len(means))]
        means = [members.mean(axis=0) for members in classes]
        covariances = [shrunk(members, variance, shrinkage) for members in classes]


@given(
    n=st.integers(1, 30),
    d=st.integers(1, 30),
    constant=st.integers(0, 30),
    shrinkage=st.sampled_from([1e-4, 0.1, 0.9, 1.0]),
)
def test_log_density_agrees_with_scipy(n, d, constant, shrinkage):
    rng = np.random.default_rng([n, d])
    members, others = rng.normal(5, 2, (n, d)), rng.normal(5, 2, (7, d))
    members[:, :constant] = 3
    X = np.vstack([members, others])
    fitted = Gaussian(members, members.mean(axis=0), 1.7, shrinkage)
    covariance = shrunk(members, 1.7, shrinkage)
    expected = multivariate_normal(members.mean(axis=0), covariance).logpdf(X)
    np.testing.assert_allclose(-fitted.costs(X), expected, rtol=1e-8, atol=1e-8)
    np.testing.assert_allclose(fitted.covariance, covariance, atol=1e-12)


def test_one_e_step_and_one_m_step_by_hand():
    X = np.array([[0, 0], [2, 2], [10, 0], [10, 2]])
    v = (20.75 + 1) / 2
    start = fit_mixture(X, [[0, 0], [10, 0]], shrinkage=0.5, max_iter=0)
    assert start.labels.tolist() == [0, 0, 1, 1]
    assert start.log_likelihoods == pytest.approx([-(8 + 4) / (2 * v) - 4 * np.log(2 * np.pi * v)])

    fit = fit_mixture(X, [[0, 0], [10, 0]], shrinkage=0.5, max_iter=1)
    assert fit.means.tolist() == [[1, 1], [10, 1]]
    own = np.array([[[1, 1], [1, 1]], [[0, 0], [0, 1]]])
    np.testing.assert_allclose(fit.covariances, (own + v * np.eye(2)) / 2)
    assert fit.log_densities([[10, 1]])[0, 1] == pytest.approx(
        -np.log(2 * np.pi) - np.log(v / 2 * (v + 1) / 2) / 2
    )
    assert (fit.n_iter, fit.converged) == (2, True)


@pytest.mark.parametrize("large", [0, np.inf], ids=["with ceilings", "without"])
@pytest.mark.parametrize("name, k, step", [("iris", 3, 1), ("ionosphere", 2, 1), ("sonar", 3, 4)])
def test_every_step_agrees_with_textbook_em(name, k, step, large, monkeypatch):
    monkeypatch.setattr(mixture, "LARGE", large)
    monkeypatch.setattr(gaussian, "BLOCK_ROWS", 40)
    monkeypatch.setattr(gaussian, "PANEL", 7)
    X = load_uci(name).X[::step]
    fit = fit_mixture(X, X[:k])
    labels, history = textbook_em(X, X[:k], X.shape[1] / (len(X) / k + X.shape[1]))
    assert len(history) > 2
    np.testing.assert_array_equal(fit.labels, labels)
    np.testing.assert_allclose(fit.log_likelihoods, history, rtol=1e-10)


def test_full_shrinkage_is_kmeans():
    X = load_uci("wine").X
    fit, run = fit_mixture(X, X[:3], shrinkage=1), kmeans(X, 3, X[:3])
    np.testing.assert_array_equal(fit.labels, run.labels)
    assert fit.n_iter == run.n_iter
    assert (np.diff(fit.log_likelihoods) > 0).all()


def test_an_empty_class_is_refilled():
    fit = fit_mixture([[0], [1], [20], [24]], [[0], [22], [100]])
    assert sorted(np.bincount(fit.labels)) == [1, 1, 2]


def test_no_class_swallows_the_others_on_images():
    X = load_mnist("test").X[:1000]
    sizes = np.bincount(fit_mixture(X, X[:10]).labels, minlength=10)
    assert sizes.min() > 5 and sizes.max() < 500


def test_wide_data_needs_no_square_matrix():
    X = np.random.default_rng(0).random((80, 5000))
    em_kmeans(X[:, :50], 3, seed=0)  # compiled before the count begins
    tracemalloc.start()
    em_kmeans(X, 3, seed=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * X.nbytes  # one covariance would be 62 times X
