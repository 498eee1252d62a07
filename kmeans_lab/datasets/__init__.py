"""Data sets: the bundled ones, and a reader for a user's own files."""

from kmeans_lab.datasets.bundled import UCI_NAMES, bundled_file, load_mnist, load_uci
from kmeans_lab.datasets.dataset import Dataset
from kmeans_lab.datasets.files import load

__all__ = ["UCI_NAMES", "Dataset", "bundled_file", "load", "load_mnist", "load_uci"]
