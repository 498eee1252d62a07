import io
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

from kmeans_core import kmeans
from kmeans_lab import setup
from kmeans_lab.lab import outputs
from kmeans_lab.plots import style


@pytest.fixture
def lab(use_options, shown):
    lab = setup()
    shown.clear()
    return lab


def test_the_reports_seed_overrules_the_notebooks_and_says_so(use_options, shown):
    assert setup(seed=3).seed == 3
    use_options(seed=0)
    assert setup(seed=3).seed == shown[-1][0]["seed"] == 0
    assert "whole report" in shown[-1][1]["text/markdown"]


def test_sizes_fit_the_data_and_quick(lab, use_options, awkward_file):
    assert (lab.size(13_000), lab.size(10**6), lab.runs(100)) == (13_000, 60_000, 100)
    assert lab.sizes([1000, 3000]) == [1000, 3000]
    assert setup(images=awkward_file).sizes([1000, 3000, 5000, 7000]) == [112, 225, 450, 900]
    use_options(quick=True)
    assert (setup().size(100), setup().size(13_000), setup().runs(100)) == (100, 2000, 10)


@pytest.mark.parametrize(
    ("m", "remark"), [(8, "20 in place of 8"), (100_000, "only 60,000 images"), (50, None)]
)
def test_a_changed_size_is_pointed_out_once(lab, shown, m, remark):
    assert len(lab.first(m)[0]) == lab.size(m)
    assert [remark in bundle["text/markdown"] for _, bundle in shown] == [True] * bool(remark)


def test_image_numbers_count_from_one(lab):
    run = kmeans(lab.X[:100], 3, seed=0)
    assert np.array_equal(lab.start([1, 60_000]), lab.X[[0, -1]])
    assert np.array_equal(lab.start(lab.numbers(run)), lab.X[run.initial_rows])
    for numbers in ([0, 1], [60_001]):
        with pytest.raises(ValueError, match="from 1 to 60,000"):
            lab.start(numbers)
    with pytest.raises(TypeError, match="whole numbers"):
        lab.start([1.5])


def test_a_table_keeps_its_row_names_and_every_column(use_options, shown):
    use_options(published=False)
    frame = pd.DataFrame({"Published year": [1957, 1982, 1967], "n": [1, 2, 3]})
    for table in (frame.describe().round(), frame.iloc[::-1], frame.n.value_counts().to_frame()):
        setup().table(table, "Caption.", name="mine")
        tag, bundle = shown[-2]
        seen = pd.read_html(io.StringIO(bundle["text/html"]), index_col=0, flavor="lxml")[0]
        assert tag["name"] == "mine" and list(seen.index) == list(table.index)
        assert seen.to_dict("list") == table.to_dict("list")


def test_a_table_is_formatted_and_escaped():
    frame = pd.DataFrame({"<i>": ["<b>&", "x"], "n": [2023001, -2], "share": [0.5, np.nan]})
    html = outputs.table_html(frame.set_index("<i>"), {"share": "{:.1%}"})
    for text in ("&lt;i&gt;", "&lt;b&gt;&amp;", "2023001", "−2", "50.0%", "–"):
        assert f">{text}<" in html


@pytest.mark.parametrize(
    ("cell", "side"),
    [
        *((cell, "right") for cell in ("−1,200.5", "55%", "0.25 ms", "+0.4 (−0.2 to 1.1)", "–")),
        *((cell, "left") for cell in ("1,000 images, many clusters", "100 images", "3 7", "ant")),
    ],
)
def test_only_numbers_are_aligned_right(cell, side):
    assert f'<td style="text-align: {side}">' in outputs.table_html(pd.DataFrame({"A": [cell]}))


def test_a_figure_is_a_tagged_png_and_its_name_stays_a_name(lab, shown):
    lab.figure(style.new_figure(height=1)[0], "empty", "Two\n   lines", slide="Headline")
    (tag, bundle), (caption, _) = shown
    assert tag == {"kind": "figure", "name": "empty", "caption": "Two lines", "slide": "Headline"}
    assert b64decode(bundle["image/png"]).startswith(b"\x89PNG") and caption["kind"] == "caption"
    with pytest.raises(ValueError, match="file name"):
        lab.figure(style.new_figure()[0], "../elsewhere", "Caption")


def test_a_progress_bar_is_plain_text_and_ends_empty(lab, monkeypatch):
    frames = []
    monkeypatch.setattr(
        "IPython.display.DisplayHandle.update", lambda _, bundle, **__: frames.append(bundle)
    )
    assert list(lab.progress("abc", mininterval=0)) == ["a", "b", "c"]
    assert "2/3" in str(frames) and frames[-1] == {"text/plain": ""}
