"""The images that the report runs on: MNIST, or any labelled set made fit for the same lab."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from kmeans_lab import datasets
from kmeans_lab.datasets import Dataset
from kmeans_lab.datasets.errors import BadFile, NoSuchSplit, Question
from kmeans_lab.lab.options import Options

MIN_IMAGES = 1000
MAX_CLASSES = 100
MAX_SIDE = 48  # pixels; the methods of notebook 09 take minutes on larger images
MNIST_DIGEST = "d3192688"  # as in the outputs that users have saved
MAX_TEST_IMAGES = 10_000
_ELSEWHERE = "To cluster it without the report, open your_own_data.ipynb."


@dataclass(frozen=True)
class LabData:
    train: Dataset
    test: Dataset
    is_mnist: bool
    shuffled: bool = False

    @property
    def reduced_from(self) -> tuple[int, int] | None:
        """The shape that the images had, if they were too large for the report."""
        return self.train.reduced_from

    @property
    def digest(self) -> str:
        """A fingerprint of every pixel and label. MNIST needs only a name."""
        if self.is_mnist:
            return MNIST_DIGEST
        digest = hashlib.sha256()
        for part in self.train, self.test:
            for array in part.images, np.asarray(part.y):
                digest.update(f"{array.shape}{array.dtype}".encode())
                digest.update(np.ascontiguousarray(array).view(np.uint8).data)
        return digest.hexdigest()[:16]


def load_lab_data(options: Options) -> LabData:
    """MNIST, or the files in `options`. A set that the report cannot use raises ValueError."""
    if options.images is None:
        if options.labels is not None:
            raise ValueError(f"The labels {options.labels} were given without a file of images.")
        return _mnist()
    keywords = {"max_side": MAX_SIDE} | options.load_keywords
    try:
        data = datasets.load(options.images, options.labels, **keywords)
        check_fit_for_report(data)
        return (
            _mnist()
            if _is_mnist(data)
            else arrange(data, _own_test_images(options, keywords, data))
        )
    except Question as question:
        lines = " or ".join(f"`{line}`" for line in question.as_toml())
        raise BadFile(f"{question} In report.toml, write {lines} under [data].") from None


def check_fit_for_report(data: Dataset) -> None:
    """Raise ValueError unless this is a labelled set of enough images."""
    m = len(data.X)
    if data.image_shape is None:
        problem = "is a table of measurements, and the report needs images"
    elif m < MIN_IMAGES:
        problem = f"has {m:,} images, and the report needs at least {MIN_IMAGES:,}"
    elif data.y is None:
        problem = "has no labels, and the report needs them to score its clusters (see --labels)"
    elif (n_classes := len(np.unique(data.y))) < 2:
        problem = "has only one class, and the report needs at least two"
    elif n_classes > MAX_CLASSES:
        problem = f"has {n_classes:,} different labels, and the report takes at most {MAX_CLASSES}"
    else:
        return
    raise ValueError(f"{data.name} {problem}. {_ELSEWHERE}")


def arrange(data: Dataset, test: Dataset | None = None) -> LabData:
    """Make the first m images a fair sample, and keep test images aside if there are none.

    A file ordered by class is shuffled, whatever the lab's seed: every notebook must see the
    same images. The last sixth is kept aside, or down to a tenth if that leaves 1,000 to cluster.
    """
    assert data.y is not None
    m = len(data.X)
    n_test = min(int(np.clip(m - MIN_IMAGES, m // 10, m // 6)), MAX_TEST_IMAGES)
    parts = slice(100), slice(MIN_IMAGES), slice(-n_test, None)
    shuffled = not all(_is_typical(data.y, part) for part in parts)
    if shuffled:
        data = _rows(data, np.random.default_rng(0).permutation(m))
    if test is None:
        data, test = _rows(data, slice(-n_test)), _rows(data, slice(-n_test, None))
    return LabData(data, test, is_mnist=False, shuffled=shuffled)


def _own_test_images(options: Options, keywords: dict, train: Dataset) -> Dataset | None:
    """The labelled test images that lie in the same file, as in Keras's mnist.npz."""
    assert options.images is not None
    if options.labels or keywords.keys() & {"split", "array", "label_array"}:
        return None  # the user chose the arrays, and the rest of the file may not belong with them
    try:
        test = datasets.load(options.images, split="test", **keywords)
    except NoSuchSplit:
        return None
    return test if test.y is not None and test.image_shape == train.image_shape else None


def _rows(data: Dataset, rows: slice | np.ndarray) -> Dataset:
    assert data.y is not None
    return replace(data, X=data.X[rows], y=data.y[rows], ids=(), rows=None)


def _is_typical(y: np.ndarray, part: slice) -> bool:
    """Could this part's mix of classes have come from a fair shuffle? A chi-squared test."""
    from scipy.special import chdtrc  # MNIST does not wait for it

    _, codes, totals = np.unique(y, return_inverse=True, return_counts=True)
    seen = np.bincount(codes[part], minlength=len(totals))
    expected = totals * seen.sum() / len(y)
    return bool(chdtrc(len(totals) - 1, ((seen - expected) ** 2 / expected).sum()) > 1e-4)


def _mnist() -> LabData:
    return LabData(datasets.load_mnist(), datasets.load_mnist(split="test"), is_mnist=True)


def _is_mnist(data: Dataset) -> bool:
    """The same pixels in the same classes, whatever those are called (MATLAB may count from 1)."""
    if data.X.shape != (60_000, 784):
        return False
    mnist = datasets.load_mnist()
    assert data.y is not None and mnist.y is not None
    names = data.y[np.unique(mnist.y, return_index=True)[1]]
    same_classes = len(set(names)) == len(names) and np.array_equal(names[mnist.y], data.y)
    return same_classes and np.array_equal(mnist.X, data.X)
