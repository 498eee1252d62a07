import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import minmax_scale

from kmeans_lab import em_kmeans, experiments, load_uci, tables
from kmeans_lab.experiments.paper import EM_START, KMEANS, NMFS, PAPER


def made_up_runs(gains):
    """Runs in which the paper's method is steadier, slower, and ahead by these gains."""
    wobble = np.tile([-1, 0, 1], 10)
    frames = [
        pd.DataFrame(
            {
                "data": data,
                "features": 4 if data == "Narrow" else 50,
                "method": method,
                "one_to_one": 0.5 + (gain + wobble / 1000 if method == PAPER else wobble / 50),
                "seconds": 2.0 if method == PAPER else 1.0,
                "passes": 5 if method == EM_START else 9,
            }
        )
        for data, gain in gains.items()
        for method in (KMEANS, NMFS, PAPER, EM_START)
    ]
    return pd.concat(frames)


@pytest.mark.parametrize(
    "gains, expected",
    [
        ((0.1, 0.1, 0.1), "holds"),
        ((0.1, 0.1, 0.001), "in-part"),
        ((0.1, -0.1, -0.1), "mostly-fails"),
        ((0, 0, -0.1), "fails"),
        ((0.001, 0, 0), "not-shown"),
    ],
)
def test_the_verdict_follows_the_results(gains, expected):
    runs = made_up_runs({"Narrow": -0.1, **dict(zip("ABC", gains, strict=True))})
    verdicts = experiments.judge_claims(runs).verdict
    assert verdicts["many"] == expected
    assert set(verdicts[["few", "near", "stable", "slow", "slowest"]]) == {"holds"}
    assert set(verdicts[["start", "rival-many", "rival-few"]]) == {"not-shown"}


def test_results_in_words():
    runs = made_up_runs({"A": 0.1, "B": -0.2, "C": 0, "D": 0.1})
    assert tables.standing(runs, PAPER).tolist() == ["A and D", "B"]
    assert tables.standing(runs, NMFS).ahead == "no data set"
    assert experiments.largest_effect(runs, PAPER) == pytest.approx(0.2)
    table = tables.paper_verdicts(experiments.judge_claims(runs))
    assert table.loc["Slower than k-means"].tolist() == ["all sets", "–", "–", "Holds"]


def test_the_timed_runs_are_the_first_of_the_longer_series():
    few, more = (
        experiments.compare_methods({PAPER: em_kmeans}, [load_uci("sonar")], n_runs, 3, n_timed)
        for n_runs, n_timed in [(3, 0), (5, 2)]
    )
    assert few.sse.tolist() == more.sse[:3].tolist() and few.sse.nunique() > 1
    assert more.seconds.notna().tolist() == [True, True, False, False, False]


def test_rescaling_matches_scikit_learn_on_bytes_and_a_constant_feature():
    X = np.array([[0, 7, 200], [255, 7, 100], [51, 7, 150]], np.uint8)
    np.testing.assert_allclose(experiments.rescaled(X), minmax_scale(X))


def test_the_share_that_em_moves_is_counted_from_the_nearest_start():
    X = load_uci("iris").X
    run = em_kmeans(X, 3, seed=1, sample_share=1)
    nearest = np.linalg.norm(X[run.sample_rows, None] - X[run.initial_rows], axis=2).argmin(axis=1)
    assert experiments.share_moved(X, run) == np.mean(nearest != run.mixture.labels) > 0
