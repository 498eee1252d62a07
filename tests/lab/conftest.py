import numpy as np
import pytest
from sklearn.datasets import load_digits

from kmeans_lab.lab import outputs
from kmeans_lab.lab.options import VARIABLE, Options


@pytest.fixture
def shown(monkeypatch):
    """Everything that the lab displays, as (tag, MIME bundle)."""
    seen = []

    def display(bundle, raw, metadata):
        seen.append((metadata[outputs.KEY], bundle))

    monkeypatch.setattr(outputs, "display", display)
    return seen


@pytest.fixture(autouse=True)
def use_options(monkeypatch):
    """Set the options, as the exporter would."""

    def use(**options):
        monkeypatch.setenv(VARIABLE, Options(**options).environment()[VARIABLE])

    use()
    return use


@pytest.fixture(scope="session")
def awkward_file(tmp_path_factory):
    """Exactly 1,000 small images, as floats, with text labels, sorted by class."""
    digits = load_digits()
    order = np.argsort(digits.target[:1000], kind="stable")
    names = np.array(["$a_$ <b>", "ankle *boot*", *"cdefghij"])
    path = tmp_path_factory.mktemp("lab") / "awkward.npz"
    np.savez(path, images=digits.images[order] / 16, labels=names[digits.target[order]])
    return path
