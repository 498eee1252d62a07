import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_core import accuracy
from kmeans_lab import load_uci, nmfs_kmeans
from kmeans_lab.methods import nmfs
from kmeans_lab.methods.nmfs import factorize, project


def hoyer_sparseness(vectors):
    root = np.sqrt(vectors.shape[1])
    return (root - np.abs(vectors).sum(axis=1) / np.linalg.norm(vectors, axis=1)) / (root - 1)


@pytest.mark.parametrize("sparseness", [0, 0.3, 0.8, 1])
@pytest.mark.parametrize("name", ["wine", "ionosphere"])
def test_the_basis_has_its_sparseness_and_the_error_falls(name, sparseness):
    fit = factorize(load_uci(name).X, 4, sparseness, seed=0)
    assert fit.basis.min() >= 0
    np.testing.assert_allclose(hoyer_sparseness(fit.basis), sparseness, atol=1e-7)
    assert (np.diff(fit.errors) <= 1e-9 * fit.errors[0]).all()
    assert sparseness in (0, 1) or fit.errors[-1] < fit.errors[0]


def test_the_coefficients_are_the_best_for_the_basis(monkeypatch):
    monkeypatch.setattr(nmfs, "BLOCK_VALUES", 1000)
    X = load_uci("ionosphere").X
    fit = factorize(X, 5, seed=0)
    coefficients = fit.transform(X)
    residual = coefficients @ fit.basis - (X - np.minimum(X.min(axis=0), 0))
    assert (residual**2).sum() == pytest.approx(fit.errors[-1], rel=1e-3)
    slopes = residual @ fit.basis.T  # at a minimum: zero, or uphill where a coefficient is zero
    assert coefficients.min() >= 0 and slopes.min() > -1e-9
    np.testing.assert_allclose(slopes * coefficients, 0, atol=1e-9)


@settings(max_examples=100)
@given(st.lists(st.integers(-5, 5), min_size=1, max_size=6), st.floats(0, 1))
def test_no_allowed_vector_is_nearer_than_the_projection(values, sparseness):
    vector = np.array(values, dtype=float)
    l1_norm = np.sqrt(len(vector)) - sparseness * (np.sqrt(len(vector)) - 1)
    result = project(vector, l1_norm)
    assert result.min() >= 0
    assert (result.sum(), result @ result) == pytest.approx((l1_norm, 1), abs=1e-7)
    others = [
        project(other, l1_norm) for other in np.random.default_rng(0).random((50, len(vector)))
    ]
    assert result @ vector >= max(np.array(others) @ vector) - 1e-6


def test_groups_built_from_separate_parts_are_found():
    rng = np.random.default_rng(0)
    parts, truth = np.kron(np.eye(3), np.ones(4)) / 2, np.arange(90) % 3
    X = rng.uniform(9, 11, (90, 1)) * parts[truth]
    runs = [nmfs_kmeans(X, 3, seed, sparseness=hoyer_sparseness(parts)[0]) for seed in range(5)]
    best = min(runs, key=lambda run: run.factorization.errors[-1] + run.sse)
    assert accuracy(best.labels, truth) == 1
    assert (best.factorization.basis @ parts.T).max(axis=0) == pytest.approx(1)


def test_coefficients_that_cannot_tell_k_points_apart_are_named():
    with pytest.raises(ValueError, match="coefficients.*distinct"):
        nmfs_kmeans([[1, 0], [0, 1]], 2, seed=0, sparseness=0)
