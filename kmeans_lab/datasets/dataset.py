"""The record that every loader returns."""

from dataclasses import dataclass

import numpy as np

from kmeans_lab.locale import _


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows to cluster, with their true labels and their shape as images where known."""

    X: np.ndarray
    y: np.ndarray | None = None
    image_shape: tuple[int, int] | None = None
    name: str = "data"
    feature_names: tuple[str, ...] | None = None
    ids: tuple[tuple[str, np.ndarray], ...] = ()  # the columns left out, or the pictures' names
    rows: np.ndarray | None = None  # each row's place in the file, from 0, if some were left out
    reduced_from: tuple[int, int] | None = None
    from_pictures: bool = False  # then 0 is black. In an array, as in MNIST, it may be blank paper
    notes: tuple[str, ...] = ()  # what `load` decided, for a reader

    @property
    def images(self) -> np.ndarray:
        """The rows as pictures: a view of shape (m, height, width)."""
        if self.image_shape is None:
            raise ValueError(
                f"{self.name} is a table, not images. If each row is an image, "
                "load it with image_shape=(height, width)."
            )
        return self.X.reshape(len(self.X), *self.image_shape)

    def __repr__(self) -> str:
        m, d = self.X.shape
        height, width = self.image_shape or (0, 0)
        rows = _("{name}: {m:,} rows of {d:,} features")
        images = _("{name}: {m:,} images of {h}×{w} pixels")
        size = (images if height else rows).format(name=self.name, m=m, d=d, h=height, w=width)
        k = 0 if self.y is None else len(np.unique(self.y))
        classes = _("{size}, {k:,} classes") if k else _("{size}, no labels")
        return _("; ").join([classes.format(size=size, k=k), *self.notes])
