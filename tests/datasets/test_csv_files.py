"""However a table was saved, it gives the same array or a message that names the cause."""

import csv
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from data_samples import LABELS, ROWS, assert_digits, assert_refused, written, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from kmeans_lab import load, load_uci

HEADERS = {
    "none": None,
    "kaggle": [f"pixel{i}" for i in range(784)],
    "places": [f"{row}x{column}" for row in range(1, 29) for column in range(1, 29)],
    "numbers": list(range(784)),
}
IRIS = load_uci("iris")


@pytest.fixture
def saved(tmp_path):
    return lambda content, name="data.csv": written(tmp_path / name, content)


def as_csv(rows, **dialect):
    csv.writer(text := StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def digits_csv(header, label, index, label_name="label"):
    rows = ROWS.tolist() if header is None else [header, *ROWS.tolist()]
    for i, row in enumerate(rows, start=len(ROWS) - len(rows)):
        serial, name = ("", label_name) if i < 0 else (i, LABELS[i])
        yield [serial] * index + [name] * (label == "first") + row + [name] * (label == "last")


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("label", ["first", "last", None])
@pytest.mark.parametrize("index", [False, True])
def test_images(saved, header, label, index):
    path = saved(as_csv(digits_csv(HEADERS[header], label, index)))
    assert_digits(load(path), LABELS if label else None)


@pytest.mark.parametrize("label", ["first", "last"])
def test_labels_under_an_unusual_name(saved, label):
    assert_digits(load(saved(as_csv(digits_csv(HEADERS["kaggle"], label, False, "Ziffer")))))
    unnamed = np.column_stack([LABELS, ROWS] if label == "first" else [ROWS, LABELS])
    assert_digits(load(saved(pd.DataFrame(unnamed).to_csv())))


def test_images_as_other_programs_write_them(saved, tmp_path):
    np.savetxt(tmp_path / "a.txt", ROWS)
    assert_digits(load(tmp_path / "a.txt"), labels=None)
    assert_digits(load(saved(as_csv(ROWS.T))), labels=None)
    assert_digits(load(saved(zipped(as_csv(digits_csv(None, "first", False)).encode()))))


def test_scikit_learns_digits(saved):
    digits = load_digits(as_frame=True)
    for text in digits.frame.to_csv(), digits.frame.to_csv(header=False, index=False):
        data = load(saved(text))
        np.testing.assert_array_equal(data.images, digits.images)
        np.testing.assert_array_equal(data.y, digits.target)


def test_the_header_can_give_the_shape(saved):
    data = load(saved("1x1,2x1,1x2,2x2,1x3,2x3\n1,4,2,5,3,6\n"))
    assert data.images.tolist() == [[[1, 2, 3], [4, 5, 6]]]


@pytest.mark.parametrize("header", ["kaggle", "places"])
def test_pixels_in_alphabetical_order(saved, header):
    frame = pd.DataFrame(ROWS, columns=HEADERS[header]).assign(label=LABELS)
    assert_digits(load(saved(frame.sort_index(axis=1).to_csv(index=False))))


def test_a_label_does_not_stand_in_for_a_lost_pixel(saved):
    assert_refused(saved(as_csv(np.column_stack([LABELS, ROWS[:, :-1]]))), "could be labels")


def test_a_label_that_cannot_be_told_from_a_pixel(saved):
    path = saved(as_csv(np.column_stack([np.zeros(30, int), ROWS])))
    assert_refused(path, "label_column=0")
    assert_digits(load(path, label_column=0), np.zeros(30, np.int64))


@pytest.mark.parametrize(
    "text",
    [
        as_csv(LABELS[:, None]),
        as_csv([LABELS]),
        as_csv([["Ziffer"], *LABELS[:, None]]),
        as_csv([["ImageId", "Label"], *enumerate(LABELS, 1)]),
        as_csv(enumerate(LABELS)),
        as_csv(np.eye(10, dtype=int)[LABELS]),
        pd.Series(LABELS).to_csv(),
        pd.Series(LABELS).to_csv(index=False),
    ],
    ids=["column", "row", "named", "kaggle", "numbered", "one-hot", "pandas", "pandas-bare"],
)
def test_a_csv_file_of_labels(saved, text):
    images = saved(as_csv(digits_csv(HEADERS["numbers"], None, False)))
    assert_digits(load(images, saved(text, "labels.csv")))


def test_words_in_a_file_of_labels(saved):
    table = saved(as_csv(IRIS.X))
    for first in [], ["kind"], ["label"]:
        assert load(table, saved("\n".join([*first, *IRIS.y]), "y")).y.tolist() == list(IRIS.y)
    assert_refused(table, "150 .* 151 labels", saved("\n".join(["setosa", *IRIS.y]), "y"))


@settings(max_examples=120)
@given(
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", ",,", "|."]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titles=st.sampled_from([[], [["Iris, 1936"]], [["Iris; in cm"], [], ["Rows", "15"]]]),
    empty_rows=st.lists(st.integers(0, 16), max_size=3),
    margins=st.tuples(st.integers(0, 1), st.integers(0, 2)),
    flags=st.tuples(*[st.booleans()] * 5),
)
def test_as_a_spreadsheet_saves_it(
    tmp_path_factory, marks, ending, quoting, titles, empty_rows, margins, flags
):
    has_header, has_mark, label_first, is_padded, has_index = flags
    X, y = IRIS.X[::10], IRIS.y[::10]
    rows = [[str(value).replace(".", marks[1]) for value in row] for row in X]
    rows = [[b, *a] if label_first else [*a, b] for a, b in zip(rows, y, strict=True)]
    rows = [[i] * has_index + row for i, row in enumerate(rows)]
    if has_header:
        names = ["kind", *IRIS.feature_names] if label_first else [*IRIS.feature_names, "kind"]
        rows = [*titles, [""] * has_index + names, *rows]
    for at in empty_rows:
        rows.insert(at, [])
    if is_padded:
        width = 5 + has_index + margins[1]
        rows = [[""] * margins[0] + row + [""] * (width - len(row)) for row in rows]
    text = as_csv(rows, delimiter=marks[0], lineterminator=ending, quoting=quoting)
    path = written(tmp_path_factory.mktemp("csv") / "a.csv", "\ufeff" * has_mark + text)
    data = load(
        path, ignore_columns=[int(is_padded and margins[0])] if has_index > has_header else None
    )
    np.testing.assert_array_equal(data.X, X, strict=True)
    assert data.y.tolist() == y.tolist()
    assert data.feature_names == (IRIS.feature_names if has_header else None)


@pytest.mark.parametrize(
    "text, expected",
    [
        ('a,b\n"1,234.5",2\n−3.5,4\n', [[1234.5, 2], [-3.5, 4]]),
        ("a;b\n1.234,5;2\n1\xa0000;4\n", [[1234.5, 2], [1000, 4]]),
        ("a, b\n 1.5 , 2\n3, 4 \n", [[1.5, 2], [3, 4]]),
        ("# a b\n  1.5   2\n  3.0   4\n", [[1.5, 2], [3, 4]]),
        ('"a" "b"\n"p" 1.5 2\n"q" 3 4\n', [[1.5, 2], [3, 4]]),
        ("x,y\n1.5,2\n3,4\n", [[1.5, 2], [3, 4]]),
        ("x,y\n1,1\n2,1\n3,8\n", [[1, 1], [2, 1], [3, 8]]),
        ("a,b\n1,1\n1,2\n8,2\n", [[1, 1], [1, 2], [8, 2]]),
        ("a,b\nTRUE,1.5\nFALSE,2\n", [[1, 1.5], [0, 2]]),
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        ("0,1,2\n1.5,2,9\n3,4,0\n", [[1.5, 2, 9], [3, 4, 0]]),
        ("# name: X\n# columns: 2\n 1.5 2\n 3 4\n", [[1.5, 2], [3, 4]]),
        ("# by me, in May, at home\na,b\n1.5,2\n3,4\n", [[1.5, 2], [3, 4]]),
        ("...1,a\n7,1.5\n3,2\n", [[1.5], [2]]),
        ("rownames,a\n7,1.5\n3,2\n", [[1.5], [2]]),
        ("index,a\n0,1.5\n0,2\n", [[1.5], [2]]),
        (",,a\n0,0,1.5\n0,1,2\n1,0,7\n", [[1.5], [2], [7]]),
        ("Unnamed: 0,CustomerID,a\n7,41,1.5\n3,12,2\n", [[1.5], [2]]),
    ],
)
def test_as_a_person_types_it(saved, text, expected):
    assert load(saved(text)).X.tolist() == expected


@pytest.mark.parametrize(
    "text, cause",
    [
        ("Title\n\na,b,c\n1,2,3\n\n4,,6\n", r"row 6, column 2 \(b\) is empty"),
        ("1.5,,3\n4,5,6\n7,8,9\n", "row 1, column 2 is empty"),
        ("1.5,2\n4,5,6\n7,8,9\n", "row 1, column 3 is empty"),
        ("1.5,x,3\n4,5,6\n7,8,9\n", "row 1, column 2 holds 'x'"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", r"row 4, column 3 \(c\) is empty"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3 has more cells"),
        ("a,b,label\n1,2,x\n3,4,\n", r"row 3, column 3 \(label\) is empty"),
        ("a,b\n1,2\n3,#N/A\n", "row 3, column 2 .* missing"),
        ("a,label\n1,2\n3,#DIV/0!\n", "row 3, column 2 .* missing"),
        ("a,label\n" + "5,2\n" * 12 + "3,about 7\n", "row 14, .* in place of a label"),
        ("pixel0,pixel1,pixel2,pixel3,pixel5\n1,2,3,4,5\n", "5 pixels make no 2×2 image"),
        ("a,label,note\n1,2,checked\n3,4,\n", r"'checked'.*ignore_columns=..note"),
        ("day,a\n2020-01-01,2\n2020-01-02,5\n", "ignore_columns=..day"),
        ("1.5,2.5,0\n3.5,0.5,1\n2.5,1.5,1\n4.5,3.5,0\n", "label_column=2"),
        ("a,b\n1,2\n3,inf\n", "row 3, column 2 .* 'inf'"),
        ("a,b\n1,2 kg\n3,4 kg\n", "'2 kg'"),
        ("a,b,c\ncm,cm,kg\n1,2,3\n4,5,7\n", "row 2, column 1 .* 'cm'"),
        ("a;b\n1,5;2,5\n3,5;4.25\n", "'4.25', not a number"),
        ("a;b\n1.234;2\n5.678;4\n", "1.234.*decimal="),
        ("a\tb\n1,234\t2\n5,678\t4\n", "1,234.*decimal="),
        ("a,label\n1,cat\n3,NA\n4,dog\n", "row 3, .* missing"),
        ("a,label\n1,0\n3,NA\n4,1\n", "row 3, .* missing"),
        ("dose,10,5,1\nAyr,5,9,2\nEly,7,1,4\n", "header=True"),
        ("NA,NA,x\n1.5,2,x\n3,4,y\n5,4,y\n", "row 1, column 1 is empty"),
        ("a\tb\tc\n1.5\t\t2\n\t3\t4\n", "row 3, column 1 .* empty"),
        ("town,2019,2020,2021\nAyr,5,9,2\nEly,7,1,4\n", "header=True"),
        ("a,b,kind\n1,2,x\n3,4,y\n4,6,Total\n", "row 4, .*'Total'"),
        ("a,b\n1.5,2\n3,9\n2,4\n7,1\n1,1\n14.5,17\n", "row 7, .*sums up"),
        ("a,kind\n1.5,cat\n3,Cat\n2,cat\n7,cat\n", "both 'Cat' and 'cat'"),
        ("a,b,kind\ncm,kg,\n1,2,x\n4,5,x\n", "row 2, column 1 .* 'cm'"),
        ("400.5,402,403.5,405.5,407\n3,1,4,1,5\n9,2,6,5,3\n", "header=True"),
        ("n,a\n1,2.5\n2,4.5\n3,0.5\n", "keep_columns=..n"),
        ("a,colour,size\n1,red,big\n2,red,big\n", "label_column=.colour.*label_column=.size"),
        ("".join(f"{7 * i % 31},5.5\n" for i in range(12)), r"ignore_columns=\[0\]"),
        ("1,5.5\n2,7.5\n3,1.5\n", r"ignore_columns=\[0\]"),
    ],
)
def test_a_fault_is_named(saved, text, cause):
    assert_refused(saved(text), cause)


@pytest.mark.parametrize("row, cause", [("1,2,3", "line 40002"), ("1,x", "row 40,002")])
def test_a_fault_far_down_is_named(saved, row, cause):
    assert_refused(saved("a,b\n" + "10.5,7\n" * 40_000 + row + "\n1,2\n"), cause)


def test_keywords_settle_it(saved):
    assert load(saved("a;b\n1.234;2\n"), decimal=",").X.tolist() == [[1234, 2]]
    assert load(saved("a;b\n1.234;2\n"), decimal=".").X.tolist() == [[1.234, 2]]
    years = saved("2019,2020,2021\n5,9,2\n")
    assert [len(load(years, header=header).X) for header in (True, False)] == [1, 2]
    words = saved("a,colour,size\n1,red,big\n2,red,small\n")
    assert load(words, label_column="size", ignore_columns=[1]).y.tolist() == ["big", "small"]
    chinese = saved("长度,类别\n1.5,甲\n2.5,乙\n".encode("gbk"))
    assert_refused(chinese, "encoding=")
    assert load(chinese, encoding="gbk").y.tolist() == ["甲", "乙"]


@pytest.mark.parametrize(
    "text, values",
    [
        ("length\n1,5\n2,25\n3,75\n", [1.5, 2.25, 3.75]),
        ("7,5\n2,05\n3,75\n", [7.5, 2.05, 3.75]),
        ("7,5\n-0,5\n3,75\n", [7.5, -0.5, 3.75]),
        ("7,5\n2\n3,75\n", [7.5, 2, 3.75]),
        ("7\n2,5\n3\n", [7, 2.5, 3]),
        ("7,5\n2,25\n", [7.5, 2.25]),
        ("7,5\n2,0\n", [7.5, 2]),
    ],
)
def test_one_column_with_decimal_commas_does_not_pass_for_two(saved, text, values):
    assert_refused(saved(text), 'decimal="," for one')
    assert load(saved(text), decimal=",").X.tolist() == [[value] for value in values]


def test_commas_that_divide_columns(saved):
    assert load(saved("7,5\n2,10\n")).X.tolist() == [[7, 5], [2, 10]]
    assert load(saved("7,05\n2,25\n"), decimal=".").X.tolist() == [[7, 5], [2, 25]]
    assert load(saved('"7,5",4\n"2,5",9\n'), decimal=",").X.tolist() == [[7.5, 4], [2.5, 9]]
    assert load(saved('"7,5",4,3\n2,9,1\n5,1,8\n'), decimal=",").X[0].tolist() == [7.5, 4, 3]


def test_one_point_a_column_beside_the_names_of_the_rows(saved):
    for names in ("g", "h"), (0, 1):
        path = saved(",p,q,r\n{},1.5,2,3\n{},4,5,7\n".format(*names))
        assert load(path, image_axis=1).X.tolist() == [[1.5, 4], [2, 5], [3, 7]]


def test_na_is_a_class_among_other_codes(saved):
    assert load(saved("a,label\n1,EU\n3,NA\n4,AS\n")).y.tolist() == ["EU", "NA", "AS"]


def test_numbers_that_may_be_labels_never_pass_in_silence(saved):
    rows = np.column_stack([IRIS.X, np.arange(150) // 50]).tolist()
    assert_refused(saved(as_csv(rows)), "label_column=4")
    np.testing.assert_array_equal(load(saved(as_csv(rows)), label_column=-1).X, IRIS.X)
    assert load(saved(as_csv(rows)), label_column=False).X.shape == (150, 5)
    assert_refused(saved(as_csv([[*"abcd", "rooms"], *rows])), 'label_column="rooms"')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_gives_the_encoding(saved, encoding):
    data = load(saved("\ufeff长度\t类别\r\n1.5\t甲\r\n2.5\t乙\r\n".encode(encoding)))
    assert (data.feature_names, data.y.tolist()) == (("长度",), ["甲", "乙"])


def test_labels_in_another_order_than_the_data_are_refused(saved):
    labels = saved("id,label\n9,x\n7,y\n8,x\n", "labels.csv")
    with pytest.raises(ValueError, match="labels.csv.*Sort both"):
        load(saved("id,a\n7,1.5\n8,2\n9,4\n"), labels)


def test_a_few_long_rows_cannot_fill_the_memory(saved):
    assert_refused(saved("1" + "," * 90_000 + "\n" + "1\n" * 90_000), "cells.*limit")


def test_a_first_image_that_pandas_took_for_a_header(saved):
    misread = pd.read_csv(saved(as_csv(np.column_stack([LABELS, ROWS]))))
    assert_refused(saved(misread.to_csv(index=False)), "header=None")
