"""What the first notebooks say after a student changes a setting."""

import re

import nbformat
import pytest

from kmeans_lab import published
from kmeans_lab.locale.__main__ import NOTEBOOKS

SMALL_SAMPLE = ["01_baseline", "02_best_of_8", "03_best_of_100", "04_hand_picked_centers"]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def report(run_cell, shown, use_options, monkeypatch):
    """The computed text of a notebook up to its exercises, with each old text changed to a new."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)

    def report(name, *changes, **options):
        use_options(quick=True, **options)
        for cell in nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells:
            if "exercises" in cell.metadata.get("tags", []):
                break
            if cell.cell_type == "code":
                for old, new in changes:
                    cell.source = cell.source.replace(old, new)
                run_cell(cell.source)
        text = " ".join(
            bundle.get("text/html" if tag["kind"] == "table" else "text/markdown", "")
            for tag, bundle in shown
            if tag["kind"] != "references"
        )
        return " ".join(text.split())

    return report


@pytest.mark.parametrize(("wanted", "used"), [("8", "20"), ("100000", "2,000")])
def test_the_text_gives_the_size_that_was_used(report, wanted, used):
    text = report("01_baseline", ("m = 100 ", f"m = {wanted} "))
    assert set(re.findall(r"(?:On|first) ([\d,]+) images", text)) == {used}


@pytest.mark.parametrize("name", [*SMALL_SAMPLE, "hand_in"])
def test_without_the_comparison_nothing_published_appears(report, name):
    text = report(name, published=False)
    starts = [*published.EIGHT_RUNS.start, published.HAND_PICKED_START]
    assert "ublished" not in text
    assert not [start for start in starts if " ".join(map(str, start)) in text]


@pytest.mark.parametrize("name", SMALL_SAMPLE[:3])
@pytest.mark.parametrize("k", [1, 100])
def test_the_extremes_of_k_leave_no_gap_in_the_text(report, name, k):
    text = report(name, ("k = lab.k ", f"k = {k} "))
    assert f"$k = {k}$" in text
    assert not re.findall(r"\bnan\b|\binf\b| – |ublished", text)
