from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

from kmeans_core import bisecting_kmeans, kmeans, restarts
from kmeans_lab import experiments, tables
from kmeans_lab.experiments.optimizations import N_TIMED

X, y = load_digits(return_X_y=True)


def test_timed_and_threaded_runs_are_those_of_restarts():
    n_runs = N_TIMED + 5
    scores = experiments.try_methods({"a": partial(kmeans, init="random")}, [(X, y)], 10, n_runs, 3)
    runs = restarts(X, 10, n_runs, "random", 3)
    assert scores.sse.tolist() == [run.sse for run in runs]
    assert scores.seconds.notna().tolist() == [True] * N_TIMED + [False] * 5
    assert scores.agreement[0] == pytest.approx(adjusted_rand_score(runs[0].labels, runs[1].labels))


def test_going_on_from_the_splits_is_the_whole_of_bisecting():
    splits = {"a": partial(bisecting_kmeans, max_iter=0)}
    scores = experiments.try_methods(splits, [(X[:200], y[:200])], 10, 4, 0, then_lloyd=True)
    whole = [bisecting_kmeans(X[:200], 10, seed) for seed in np.random.default_rng(0).spawn(4)]
    continued = scores[scores.method == "a+lloyd"]
    assert continued[["sse", "passes"]].values.tolist() == [[r.sse, r.n_iter] for r in whole]


def test_verdicts_follow_welchs_interval_on_each_sample():
    noise = np.random.default_rng(0).normal(0.5, 0.02, 30)

    def runs(method, m, shift):
        return pd.DataFrame({"method": method, "m": m, "accuracy": noise + shift})

    shifts = {"up": 0.05, "down": -0.05, "flat": 0.001}
    scores = pd.concat(runs(name, 50, shift) for name, shift in shifts.items())
    table = tables.gains_over_random(scores, pd.concat([runs("r", 9, 0.3), runs("r", 50, 0)]))
    low, high = stats.ttest_ind(100 * noise + 5, 100 * noise, equal_var=False).confidence_interval()
    assert table["Gain on 50 images"]["up"] == f"+5.0 ({low:+.1f} to {high:+.1f})"
    assert table["Verdict"].tolist() == ["better", "worse", "unclear"]


def test_each_stage_of_bisecting_relabels_part_of_one_cluster():
    stages = experiments.bisecting_stages(experiments.round_groups(4).X, 4, seed=0)
    for new_label, (before, after) in enumerate(zip(stages, stages[1:], strict=False), start=2):
        assert set(after.labels[before.labels != after.labels]) == {new_label}


def test_far_weight_when_all_points_are_equally_far_apart():
    assert experiments.far_weight(np.eye(20), 3, n_runs=3, seed=0) == pytest.approx(5 / 18)
