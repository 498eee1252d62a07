"""Whatever has happened to the cache of compiled code, a kernel runs."""

import importlib.util
import subprocess
import sys

import numpy as np
import pytest

from kmeans_engine import cache

SOURCE = """
from kmeans_engine import kernel

@kernel
def scaled(x):
    return {factor} * x
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def new_kernel(tmp_path, folder, monkeypatch):
    """The kernel as a new process would import it."""

    def load(factor=2):
        file = tmp_path / f"times_{factor}.py"
        file.write_text(SOURCE.format(factor=factor))
        spec = importlib.util.spec_from_file_location("scaling_kernel", file)
        monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules[spec.name])
        return sys.modules[spec.name].scaled

    return load


def test_each_version_is_compiled_once(new_kernel):
    first, second = new_kernel(), new_kernel()
    assert (first(3), first(0.25), second(0.25), second(3)) == (6, 0.5, 0.5, 6)
    assert (len(second.stats.cache_hits), len(second.stats.cache_misses)) == (2, 0)
    assert new_kernel(factor=5)(3) == 15


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda saved: saved[:-9], lambda saved: saved[:900] + bytes(9) + saved[909:]],
    ids=["empty", "cut short", "overwritten"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(new_kernel, folder, damage):
    new_kernel()(3)
    [file] = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    mending, later = new_kernel(), new_kernel()
    assert (mending(3), later(3)) == (6, 6)
    assert mending.stats.cache_misses and later.stats.cache_hits


def test_a_folder_that_cannot_be_made(new_kernel, folder):
    folder.touch()
    assert new_kernel()(3) == 6


def test_a_full_disk(new_kernel, folder):
    resource = pytest.importorskip("resource")
    kernel, usual = new_kernel(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        assert kernel(3) == 6
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [file.stat().st_size for file in folder.iterdir()] == [100]
    assert new_kernel()(3) == 6


def test_a_new_process_runs_saved_kernels_without_the_compiler():
    code = """
import sys, numpy, kmeans_core
X = numpy.repeat([[0], [1], [4], [5]], 70, axis=1)
print(*kmeans_core.kmeans(X, 2, X[::3]).labels, "numba.np.linalg" in sys.modules)
"""
    outputs = [subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2)]
    np.testing.assert_array_equal(outputs[1].split(), ["0", "0", "1", "1", "False"])
