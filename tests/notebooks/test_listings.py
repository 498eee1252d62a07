"""The algorithms in short NumPy agree with the real ones, and their checks can fail."""

import nbformat
import pytest

from kmeans_lab.locale.__main__ import NOTEBOOKS


@pytest.mark.parametrize(
    "name, result, right, wrong",
    [
        ("08_optimizations", "same_rows", "= squared.cumsum()", "= (squared**0.5).cumsum()"),
        (
            "08_optimizations",
            "same_centers",
            "np.argmax(sse)",
            "np.argmax(list(map(len, clusters)))",
        ),
        ("09_em_initialization", "same", "bias=True", "bias=False"),
        ("09_em_initialization", "same", "/ 2 - np.log", "/ 2 + np.log"),
    ],
)
def test_a_listing_passes_its_check_until_it_is_spoilt(
    name, result, right, wrong, run_cell, use_options
):
    use_options(quick=True)
    for cell in nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells:
        if cell.cell_type != "code" or cell.source.startswith(("%%say", "lab.")):
            continue
        if right in cell.source:
            listing = cell.source
        if result in (names := run_cell(cell.source)):
            break
    assert names[result] and all(names[result])
    run_cell(listing.replace(right, wrong))
    assert not all(run_cell(cell.source)[result])
