"""Excel workbooks."""

import tracemalloc
import zipfile
from datetime import date

import pytest
from data_samples import assert_refused, written
from openpyxl import Workbook

from kmeans_lab import load
from kmeans_lab.datasets import workbook

TABLE = [["学号", "a", "b", "kind"], ["007", 1.234, 2, "x"], ["012", 0.1 + 0.2, "4", "y"]]
TABLE += [["013", -5, True, "x"], ["020", 1e-7, 8, "y"]]
VALUES = [[1.234, 2], [0.3, 4], [-5, 1], [1e-7, 8]]


@pytest.fixture
def saved(tmp_path):
    def save(**sheets):
        book = Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_a_table_below_a_title_beside_a_sheet_of_notes(saved):
    data = load(
        saved(Notes=[["Made in", 2024]], 成绩=[["Marks"], [], *([None, *r] for r in TABLE)])
    )
    assert data.X.tolist() == VALUES and data.y.tolist() == ["x", "y", "x", "y"]
    assert dict(data.ids)["学号"].tolist() == ["007", "012", "013", "020"]
    assert data.notes == ("sheet 成绩", "labels from kind", "left out: 学号")


def test_two_sheets_of_data_ask(saved):
    path = saved(May=TABLE[:3], June=TABLE)
    assert_refused(path, 'sheet="May".*sheet="June"')
    assert_refused(path, "no such sheet, but May, June", sheet="July")
    assert load(path, sheet="June").X.tolist() == VALUES


@pytest.mark.parametrize(
    "cell, cause",
    [(date(2020, 1, 2), "holds '2020-01-02"), ("#DIV/0!", "missing"), ("=1+1", "empty")],
)
def test_a_faulty_cell_is_named(saved, cell, cause):
    path = saved(Data=[[], *TABLE, ["021", cell, 3, "x"]])
    assert_refused(path, rf"row 7, column 2 \(a\) .*{cause}")


def test_a_decimal_mark_in_text_leaves_true_numbers_alone(saved):
    path = saved(Data=[["a", "b"], [1.234, "1,500"], [2, "2,250"]])
    assert_refused(path, "1,500.*decimal=")
    assert load(path, decimal=",").X.tolist() == [[1.234, 1.5], [2, 2.25]]


def test_cut_short(saved):
    path = saved(Data=TABLE)
    assert_refused(written(path, path.read_bytes()[:-200]), "cut short")


def test_a_workbook_past_the_limit_is_refused_before_it_is_unpacked(saved, monkeypatch):
    with zipfile.ZipFile(path := saved(Data=TABLE), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(20_000_000))
    monkeypatch.setattr(workbook, "MAX_BYTES", 10_000_000)
    tracemalloc.start()
    assert_refused(path, "limit is 10,000,000")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_far_off_cells_count_towards_the_limit(saved, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CELLS", 50_000)
    assert_refused(saved(Data=[[None] * 16_000 + [1]] * 5), "cells.*limit is 50,000")
