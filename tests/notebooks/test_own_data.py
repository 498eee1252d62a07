"""your_own_data.ipynb, used as its text says."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.preprocessing import scale

from kmeans_core import kmeans
from kmeans_lab import Dataset, load_mnist, load_uci
from kmeans_lab.experiments.own_data import means_of_clusters
from kmeans_lab.locale.__main__ import NOTEBOOKS
from kmeans_lab.tables.own_data import save_clusters

WINE, IRIS = load_uci("wine"), load_uci("iris")


@pytest.fixture
def run(run_cell, shown, tmp_path, monkeypatch):
    """The notebook's names, its computed text, and the file that it saved."""
    monkeypatch.chdir(tmp_path)

    def run(file="", keywords=""):
        for cell in nbformat.read(NOTEBOOKS / "your_own_data.ipynb", 4).cells:
            if cell.cell_type == "code":
                source = cell.source.replace('file = ""', f'file = "{file}"')
                names = run_cell(source.replace("max_side=64)", f"max_side=64, {keywords})"))
        text = " ".join(" ".join(bundle["text/markdown"] for _, bundle in shown).split())
        return names, text, pd.read_csv("clusters.csv", dtype=str)

    return run


def test_untouched_it_finds_the_three_wines(run):
    names, text, saved = run()
    assert "proline alone makes 99.8%" in text and "were rescaled" in text
    np.testing.assert_allclose(names["X"], scale(WINE.X), atol=1e-12)
    assert saved.row.astype(int).tolist() == [*range(1, 179)]
    assert set(saved.cluster) == {"1", "2", "3"}
    assert pd.crosstab(saved.cluster, WINE.y).max(axis=1).sum() >= 170
    expected = pd.DataFrame(WINE.X).groupby(names["best"].labels).mean()
    np.testing.assert_allclose(means_of_clusters(names["best"], WINE), expected)


@pytest.mark.parametrize("file", ["mine.csv", "mine.xlsx"])
def test_ids_still_match_when_rows_were_left_out(run, file):
    frame = pd.DataFrame(IRIS.X, columns=[*"abc", "$\\oops$"]).assign(fixed=0.1)
    frame.insert(0, "学号", np.arange(150) + 2023001)
    frame.insert(1, "card_id", [f"{i:019}" for i in range(150)])
    frame.loc[[0, 70], "b"] = np.nan
    (frame.to_csv if file.endswith("csv") else frame.to_excel)(file, index=False)
    names, text, saved = run(file, "drop_incomplete=True")
    assert "alike" in text and "such as fixed" in text and "no labels" in text
    kept = frame.dropna()
    assert saved[["学号", "card_id"]].equals(
        kept[["学号", "card_id"]].astype(str).reset_index(drop=True)
    )
    assert saved.row.astype(int).tolist() == (kept.index + 1).tolist()
    assert (saved.cluster.astype(int) - 1).tolist() == names["best"].predict(
        kept.iloc[:, 2:]
    ).tolist()


def test_a_folder_of_pictures_is_saved_by_file_name(run, tmp_path):
    digits = load_mnist("test")
    for row in range(40):
        (folder := tmp_path / "digits" / str(digits.y[row])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(digits.images[row]).save(folder / f"{row}.png")
    _, text, saved = run("digits")
    assert "used as they are" in text
    assert set(saved.file) == {f"{digits.y[row]}/{row}.png" for row in range(40)}
    assert saved.label.tolist() == saved.file.str[0].tolist()


def test_one_unnamed_column(run):
    np.save("one.npy", WINE.X[:, 0])
    assert len(run("one.npy")[2]) == 178


def test_saving_replaces_no_file_and_writes_no_formula(tmp_path):
    data = Dataset(np.array([[0.0], [9]]), np.array(["=1+1", "甲"]))
    run = kmeans(data.X, 2, init=data.X)
    (mine := tmp_path / "clusters.csv").write_text("my work")
    saved = save_clusters(run, data, mine)
    assert mine.read_text() == "my work" and saved.name == "clusters-2.csv"
    assert saved.read_text("utf-8-sig").split() == ["row,cluster,label", "1,1,'=1+1", "2,2,甲"]
    assert save_clusters(run, data, mine) == saved
    assert save_clusters(run, Dataset(data.X), mine).name == "clusters-3.csv"
