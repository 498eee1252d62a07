"""The data sets that come with the package. Nothing is downloaded."""

import csv
import gzip
from importlib.resources import files
from pathlib import Path

import numpy as np

from kmeans_lab.datasets.dataset import Dataset

MNIST_SPLITS = {"train": ("train", 60_000), "test": ("t10k", 10_000)}
UCI_NAMES = ("iris", "wine", "ionosphere", "soybean", "sonar")


def load_mnist(split: str = "train") -> Dataset:
    """MNIST's 60,000 training images, or its 10,000 test images, as bytes in their usual order."""
    if split not in MNIST_SPLITS:
        raise ValueError(f'split must be "train" or "test", not {split!r}')
    prefix, m = MNIST_SPLITS[split]
    X = _unzipped(f"{prefix}-images-idx3-ubyte.gz", 16, np.empty((m, 784), np.uint8))
    y = _unzipped(f"{prefix}-labels-idx1-ubyte.gz", 8, np.empty(m, np.uint8))
    return Dataset(X, y.astype(np.int64), (28, 28), "MNIST")


def load_uci(name: str) -> Dataset:
    """A UCI table: "iris", "wine", "ionosphere", "soybean" or "sonar"."""
    key = str(name).lower()
    if key not in UCI_NAMES:
        raise ValueError(f"name must be one of {', '.join(UCI_NAMES)}, not {name!r}")
    text = bundled_file(f"uci/{key}.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    X = np.array([row[:-1] for row in rows], dtype=np.float64)
    y = np.array([row[-1] for row in rows])
    return Dataset(X, y, name=key.title(), feature_names=tuple(header[:-1]))


def bundled_file(name: str) -> Path:
    """Where a file such as "uci/wine.csv" is installed."""
    return Path(str(files("kmeans_lab.data") / name))


def _unzipped(name: str, header_bytes: int, values: np.ndarray) -> np.ndarray:
    with gzip.open(bundled_file(f"mnist/{name}")) as stream:
        stream.seek(header_bytes)
        for part in np.split(values, len(values) // 1000):  # a part stays in the cache
            stream.readinto(part.data)
    return values
