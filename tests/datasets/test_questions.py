"""`load` gives the right array or asks, and the answers that it offers lead to the right array."""

import re
from ast import literal_eval

import numpy as np
import pandas as pd
import pytest
from data_samples import LABELS, ROWS, assert_refused, written
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes

from kmeans_lab import load

CHOICE = re.compile(r'(?:Set|, or) (\w+)=(\[.*?\]|"[^"]*"|\S+) ')


def answered(path, is_true):
    """Load as a user would who knows the file, and copies a keyword from each message."""
    keywords = {}
    while True:
        try:
            return load(path, **keywords)
        except ValueError as error:
            offered = [(key, literal_eval(value)) for key, value in CHOICE.findall(str(error))]
            right = [choice for choice in offered if is_true(*choice)]
            assert right, error
            assert right[0] not in keywords.items(), f"asked twice: {error}"
            keywords.update(right[:1])


FEATURES = {
    "length": lambda rng, m: rng.normal(5, 2, m).round(2),
    "y": lambda rng, m: rng.normal(0, 1, m).round(3),
    "target": lambda rng, m: rng.normal(90, 20, m).round(1),
    "dose": lambda rng, m: np.arange(1, m + 1),
    "rooms": lambda rng, m: rng.integers(1, 5, m),
    "income": lambda rng, m: rng.choice(90_000, m, replace=False) + 10_000,
    "LIPID": lambda rng, m: rng.choice(200, m, replace=False) + 100,
    "年龄": lambda rng, m: rng.integers(18, 70, m),
}
IDS = {
    "id": lambda rng, m: rng.permutation(m),
    "学号": lambda rng, m: np.arange(m) + 2023001,
    "用户ID": lambda rng, m: rng.choice(5000, m, replace=False),
    "CUSTID": lambda rng, m: rng.choice(5000, m, replace=False),
    "Matrikel": lambda rng, m: rng.choice(9 * 10**6, m, replace=False) + 10**6,
    "subject": lambda rng, m: np.arange(m) + 1,
    "Code": lambda rng, m: [f"{i:04}" for i in range(m)],
    "name": lambda rng, m: [f"Ann {chr(0x4E00 + i)}" for i in range(m)],
    "Joined": lambda rng, m: pd.date_range("2020-01-01", periods=m).strftime("%Y-%m-%d"),
}
CLASSES = {"label": [3, 5, 8], "species": ["a", "b c"], "kind": ["甲", "乙"], "group": [1, 2, 3]}


@settings(max_examples=300)
@given(
    features=st.lists(st.sampled_from([*FEATURES]), max_size=4, unique=True),
    ids=st.lists(st.sampled_from([*IDS]), max_size=3, unique=True),
    label=st.sampled_from([None, *CLASSES]),
    form=st.sampled_from([",.", ";,", "\t.", "\t,", "xlsx"]),
    m=st.integers(12, 60),
    seed=st.integers(0, 99),
    flags=st.tuples(*[st.booleans()] * 4),
)
def test_the_right_array_or_a_question(
    tmp_path_factory, features, ids, label, form, m, seed, flags
):
    has_header, has_gap, has_index, ids_last = flags
    rng = np.random.default_rng(seed)
    if not has_header:  # nobody could tell an id from a count, with no name and in any place
        ids = [name for name in ids if name not in ("用户ID", "CUSTID")]
    columns = {name: FEATURES[name](rng, m) for name in features}
    columns["width"] = rng.normal(3, 1, m).round(2) + 0.001
    others = {name: IDS[name](rng, m) for name in ids}
    frame = pd.DataFrame(columns | others if ids_last else others | columns)
    if label:
        frame[label] = rng.permutation(np.resize(CLASSES[label], m))
    if has_gap:
        frame.loc[5, "width"] = np.nan
    path, options = (
        tmp_path_factory.mktemp("table") / "a",
        {"header": has_header, "index": has_index},
    )
    if form == "xlsx":
        frame.to_excel(path := path.with_suffix(".xlsx"), **options)
    else:
        frame.to_csv(path, sep=form[0], decimal=form[1], **options)
    names = ["index"] * has_index + [*frame]

    def is_true(keyword, value):
        def named(key):
            return key if isinstance(key, str) else names[key]

        if keyword == "ignore_columns":
            return set(map(named, value)) <= {"index", *ids}
        if keyword == "keep_columns":
            return set(map(named, value)) <= set(columns)
        if keyword == "label_column":
            return (None if value is False else named(value)) == label
        decimal = "." if form == "xlsx" else form[1]
        return value == {"header": has_header, "decimal": decimal, "drop_incomplete": True}[keyword]

    data, expected = answered(path, is_true), frame.dropna()
    np.testing.assert_allclose(data.X, expected[[*columns]], rtol=1e-15)
    assert (data.y is None) if label is None else data.y.tolist() == expected[label].tolist()
    assert [len(cells) for _, cells in data.ids] == [len(expected)] * (len(ids) + has_index)


@pytest.fixture
def saved(tmp_path):
    def save(**columns):
        pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
        return tmp_path / "data.csv"

    return save


A, B = np.random.default_rng(0).normal(size=(2, 30)).round(2)


def test_doses_are_not_dropped(saved):
    path = saved(dose=range(1, 31), a=A)
    assert_refused(path, r'ignore_columns=\["dose"\].*keep_columns=\["dose"\]')
    assert load(path, keep_columns=["dose"]).feature_names == ("dose", "a")
    assert load(path, ignore_columns=[]).feature_names == ("dose", "a")


def test_ignoring_one_column_does_not_bring_back_the_id(saved):
    path = saved(CustomerID=range(500, 530), Joined=["2020-01-01"] * 30, a=A, kind=["x", "y"] * 15)
    assert str(load(path, ignore_columns=["Joined"])) == (
        "data.csv: 30 rows of 1 features, 2 classes; labels from kind; "
        "left out: CustomerID and Joined"
    )


def test_an_id_that_repeats_asks(saved):
    assert_refused(saved(a=A, store_id=[17, 230, 41] * 10, b=B), 'label_column="store_id"')


def test_names_and_decimals_are_not_labels(saved):
    names = [f"N{i}" for i in range(30)]
    assert load(saved(name=names, a=A)).y is None
    assert_refused(saved(a=A, name=names), r'Set ignore_columns=\["name"\]')
    assert load(saved(x1=A, x2=A, x3=A, y=B)).X.shape == (30, 4)
    diabetes = load_diabetes(as_frame=True).frame  # its target is measured in whole numbers
    assert_refused(saved(**diabetes), r'ignore_columns=\["target"\]')
    assert_refused(saved(a=A, target=B), r'keep_columns=\["target"\]')


@pytest.mark.parametrize("stem, d, low, high", [("e", 64, 0, 256), ("Q", 65, 1, 6)])
def test_named_measurements_and_surveys_are_tables(saved, stem, d, low, high):
    values = np.random.default_rng(0).integers(low, high, (200, d))
    for table in values, values / high:
        data = load(saved(**{f"{stem}{j}": column for j, column in enumerate(table.T)}))
        assert data.image_shape is None and data.y is None
        np.testing.assert_allclose(data.X, table)


def test_semeion_has_one_hot_labels_after_its_pixels(tmp_path):
    pixels = ROWS.reshape(30, 28, 28)[:, 6:22, 6:22].reshape(30, -1) > 99
    lines = [
        "".join(f"{p:.4f} " for p in image) + "".join(f"{int(j == label)} " for j in range(10))
        for image, label in zip(pixels, np.arange(30) % 10, strict=True)
    ]
    path = written(tmp_path / "semeion.data", "\n".join(lines))
    data = answered(path, lambda keyword, value: isinstance(value, list))
    assert data.image_shape == (16, 16) and np.array_equal(data.X, pixels)
    assert data.y.tolist() == [*range(10)] * 3


def test_seeds_has_doubled_tabs(tmp_path):
    rows = [
        f"{a}\t{b}" + "\t" * (1 + (i % 9 == 4)) + f"{i // 10 + 1}"
        for i, (a, b) in enumerate(zip(A, B, strict=True))
    ]
    data = load(written(tmp_path / "seeds.txt", "\n".join(rows)), label_column=-1)
    assert np.array_equal(data.X.T, [A, B]) and data.y.tolist() == [1] * 10 + [2] * 10 + [3] * 10
    assert_refused(
        written(tmp_path / "gap.txt", "1.5\t\t3\n4\t5\t6\n7\t2\t9\n"), "column 2 is empty"
    )


def test_penguins_have_blank_cells(saved):
    path = saved(
        species=["Adelie", "Gentoo", "Chinstrap"] * 10,
        island=["Dream", "Biscoe"] * 15,
        bill=[*A[:3], "NA", *A[4:]],
        mass=[*B[:3], "", *B[4:]],
        sex=["male", "female", "NA"] * 10,
    )
    assert_refused(path, r'ignore_columns=\["island", "sex"\]')
    assert_refused(path, r"row 5, column 3 \(bill\).*drop_incomplete=True", ignore_columns=[1, 4])
    data = load(path, ignore_columns=[1, 4], drop_incomplete=True)
    assert np.array_equal(data.X.T, np.delete([A, B], 3, axis=1))
    assert "incomplete rows left out: 1" in str(data)


def test_an_extra_column_beside_pixels_asks(saved):
    path = saved(weight=A, label=LABELS, **{f"pixel{j}": column for j, column in enumerate(ROWS.T)})
    assert_refused(path, r'ignore_columns=\["weight"\]')
    assert np.array_equal(load(path, ignore_columns=["weight"]).X, ROWS)
