import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

from kmeans_lab.experiments.choosing_k import ks_around, suggest_k, sweep_k
from kmeans_lab.experiments.shapes import round_groups

SMALL = {"ks": range(1, 8), "n_runs": 3, "n_references": 5}


@pytest.mark.parametrize("k", [2, 4])
def test_every_rule_finds_well_separated_groups(k):
    assert set(suggest_k(sweep_k(round_groups(k).X, **SMALL)).values()) == {k}


def test_scores_are_those_of_the_true_groups():
    X, y = round_groups(4)
    row = sweep_k(X, **SMALL).set_index("k").loc[4]
    assert row["sse"] == pytest.approx(sum(60 * X[y == j].var(axis=0).sum() for j in range(4)))
    assert row["silhouette"] == pytest.approx(silhouette_score(X, y))


def test_gap_of_two_tight_groups_on_a_line_matches_theory():
    # k equal pieces of a uniform line of length L have an SSE of m L² / 12k².
    X = np.tile([0.0, 1, 9, 10], 100)[:, None]
    gap = sweep_k(X, [1, 2, 3], n_references=20)["gap"]
    assert gap[:2].tolist() == pytest.approx(np.log([100 / 12 / 20.5, 100 / 48 / 0.25]), abs=0.05)


def test_only_the_gap_can_say_that_there_are_no_clusters():
    choices = suggest_k(sweep_k(np.random.default_rng(0).random((300, 2)), **SMALL))
    assert choices["gap"] == 1 < min(choices["elbow"], choices["silhouette"])


@settings(max_examples=5)
@given(scale=st.sampled_from([2.0**-20, 3.0, 2.0**30]), offset=st.floats(-1e8, 1e8))
def test_units_and_origin_do_not_matter(scale, offset):
    X = round_groups(2).X
    plain, moved = (sweep_k(P, [1, 2, 3], 2, 2) for P in (X, scale * (X + offset)))
    columns = ["silhouette", "gap"]
    pd.testing.assert_frame_equal(plain[columns], moved[columns], atol=1e-5)


@pytest.mark.parametrize(
    ("gaps", "expected"), [([0, 1, 1.05, 3], 2), ([1, 0, 2, 3], 1), ([0, 1, 2, 3], 4)]
)
def test_gap_rule_takes_the_first_k_that_the_next_does_not_clearly_beat(gaps, expected):
    sweep = pd.DataFrame({"k": [1, 2, 3, 4], "sse": [100, 90, 10, 9], "gap": gaps})
    choices = suggest_k(sweep.assign(silhouette=[np.nan, 0.2, 0.1, 0.3], gap_error=0.1))
    assert choices == {"elbow": 3, "silhouette": 4, "gap": expected}


def test_large_tables_are_sampled_and_impossible_ks_left_out():
    table = pd.DataFrame({"a": np.arange(5000) % 5, "b": 7})
    sweep = sweep_k(table, range(1, 11), 2, 2, max_rows=100)
    assert sweep["k"].tolist() == [1, 2, 3, 4]
    assert sweep["sse"][0] == pytest.approx(100 * 2, rel=0.3)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="2 distinct points"):
        sweep_k([[0.0], [-0.0], [1.0]])
    X = np.arange(500.0)[:, None]
    with pytest.raises(ValueError, match="n_references"):
        sweep_k(X, n_references=1)
    X[321] = np.nan
    with pytest.raises(ValueError, match="row 321"):
        sweep_k(X, max_rows=10)


@pytest.mark.parametrize("k", [2, 10, 11, 26, 200])
def test_the_sweep_has_the_number_of_classes_well_inside(k):
    ks = ks_around(k)
    assert k in ks[1:-1] and len(ks) <= 20
