"""Shared fixtures. Tests that need something of the system skip without it, except in CI."""

import os
import shutil
import sys

import numpy as np
import pytest
from hypothesis import settings
from IPython import InteractiveShell
from traitlets.config import Config

from kmeans_lab import locale
from kmeans_lab.lab.options import VARIABLE, Options
from kmeans_lab.lab.outputs import KEY

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def chromium():
    return require(shutil.which("chromium"), "chromium on the PATH")


@pytest.fixture(scope="session")
def chinese_font():
    from kmeans_lab.fonts import font_families

    require(font_families()[1:], "a Chinese font, such as Noto Sans CJK")


@pytest.fixture
def shown(monkeypatch):
    """Everything that the lab displays, as (tag, MIME bundle)."""
    seen = []

    def display(bundle, raw=False, metadata=None, **options):
        if KEY in (metadata or {}):
            seen.append((metadata[KEY], bundle))

    monkeypatch.setattr("IPython.display.display", display)
    return seen


@pytest.fixture
def use_options(monkeypatch):
    """Set the options, as the exporter would."""

    def use(**options):
        monkeypatch.setenv(VARIABLE, Options(**options).environment()[VARIABLE])

    use()
    return use


@pytest.fixture(autouse=True)
def english():
    yield
    locale.use("en")


@pytest.fixture
def run_cell(use_options, shown, monkeypatch):
    """Run a cell's source in IPython, in this process. It returns the notebook's names."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def run(source):
        shell.run_cell(source, store_history=True).raise_error()
        return shell.user_ns

    yield run
    shell.reset()
    InteractiveShell.clear_instance()


@pytest.fixture(scope="session")
def awkward_file(tmp_path_factory):
    """Exactly 1,000 small images, as floats, with text labels, sorted by class."""
    from sklearn.datasets import load_digits

    digits = load_digits()
    order = np.argsort(digits.target[:1000], kind="stable")
    names = np.array(["$a_$ <b>", "ankle *boot*", *"cdefghij"])
    path = tmp_path_factory.mktemp("lab") / "awkward.npz"
    np.savez(path, images=digits.images[order] / 16, labels=names[digits.target[order]])
    return path
