import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_core import kmeans
from kmeans_lab import load_mnist
from kmeans_lab.experiments import cost


@settings(max_examples=10)
@given(m=st.integers(10, 2500), k=st.integers(1, 8), seed=st.integers(0, 99))
def test_a_plain_pass_moves_the_centres_as_the_core_does(m, k, seed):
    X = np.random.default_rng(seed).integers(256, size=(m, 9), dtype=np.uint8)
    expected = kmeans(X, k, init=X[:k], max_iter=1).centers
    assert cost.plain_pass(X, X[:k]) == pytest.approx(expected)


def test_costs_count_operations_and_bytes():
    row = cost.pass_cost(load_mnist().X[:500], k=10, n_runs=2, seed=0)
    assert (row["operations"], row["data"]) == (3 * 10 * 500 * 784 + 500 * 784, 500 * 784)
    assert row["working"] > 10 * 784 * 8  # It holds the centres at least.
    assert cost.peak_bytes(lambda: np.ones(10**6).sum()) == pytest.approx(8e6, rel=0.01)
    assert cost.growth_exponent([1, 2, 10], [3, 12, 300]) == pytest.approx(2)


def test_scikit_learn_does_the_same_work_in_the_race():
    X = load_mnist().X[:300]
    assert cost.race_scikit_learn(X, [X[:10], X[10:20]])["agreement"] == 1


def test_the_stopwatch_times_its_block_and_not_the_warm_up(monkeypatch):
    now = [0]
    monkeypatch.setattr(cost, "perf_counter", lambda: now[-1])
    monkeypatch.setattr(cost, "kmeans", lambda *_, **__: now.append(100))
    with cost.stopwatch(np.eye(3), 2) as clock:
        now.append(107)
    assert clock.seconds == 7
