import pandas as pd
import pytest

from kmeans_lab import tables


def batch(m, k):
    runs = {"accuracy": [0.5, 0.6, 0.7], "passes": [10, 20, 33], "seconds": 0.25}
    return pd.DataFrame(runs).assign(m=m, k=k)


def test_published_figures_stand_only_where_m_and_k_both_match():
    table = tables.accuracy_by(pd.concat([batch(1000, 10), batch(500, 10)]), "m", published=True)
    assert table.to_numpy().tolist() == [
        ["500", "60.0", "10.0", "50.0", "70.0", "–", "–", "–"],
        ["1,000", "60.0", "10.0", "50.0", "70.0", "55.0", "48.0", "64.0"],
    ]


@pytest.mark.parametrize("make", [tables.accuracy_by, tables.time_by])
@pytest.mark.parametrize(("m", "published"), [(1000, False), (100, True)])
def test_published_columns_go_when_unwanted_or_empty(make, m, published):
    assert make(batch(m, 15), "k", published).filter(like="Published").columns.empty


def test_times_stand_beside_the_published_time_and_mean():
    [row] = tables.time_by(batch(1000, 15), "k", published=True).to_numpy().tolist()
    assert row == ["15", "21.0", "33", "250.00", "0.75", "6,404.2", "64.0"]


def test_the_race_is_against_the_faster_algorithm():
    row = {"m": 9, "ours": 0.5, "lloyd": 4.0, "elkan": 3.0, "agreement": 1.0}
    assert tables.race(pd.DataFrame([row]))["Its best ÷ ours"].tolist() == ["6.0"]
