"""Which of a file's arrays holds the images, and which the labels."""

import re

import numpy as np

from kmeans_lab.datasets.errors import BadFile, NoSuchSplit, Question
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.values import is_one_hot, is_vector, is_whole, repeats

type Arrays = dict[str, np.ndarray]

IMAGE_WORDS = {"x", "image", "images", "img", "imgs", "data", "features", "fea", "pixels"}
LABEL_WORDS = {"y", "label", "labels", "lbl", "target", "targets", "class", "gnd", "truth"}
LIST_WORDS = {"names", "num", "n", "map", "mapping"}  # class_names is not one label an image
SPLITS = {"train": {"train"}, "test": {"test", "t10k"}, "valid": {"val", "valid", "validation"}}


def pick_images(arrays: Arrays, said: Keywords) -> str:
    """The name of the array to cluster."""
    if said.array is not None:
        return _named(arrays, said.array)
    numeric = [n for n in _of_split(list(arrays), said) if arrays[n].dtype.kind in "biufc"]
    grids = [name for name in numeric if not is_vector(arrays[name])]
    grids = [name for name in grids if not _words(name) & LABEL_WORDS] or grids
    found = [name for name in grids if _words(name) & IMAGE_WORDS]
    found = found or [name for name in grids if not is_one_hot(arrays[name])] or grids
    found = found or [
        name for name in numeric if arrays[name].size > 1 and not _words(name) & LABEL_WORDS
    ]
    if not found:
        raise BadFile(f"it holds {_listing(arrays)}, but no plain array of images or numbers")
    if len(found) > 1:
        raise Question(f"it holds {_listing(arrays)}", _choices("array", found))
    return found[0]


def pick_labels(arrays: Arrays, said: Keywords, images: str | None = None) -> str | None:
    """The name of the labels beside those images, or in a file that was given as the labels."""
    if said.label_array is not None:
        return _named(arrays, said.label_array) if said.label_array else None
    if images is None:
        names = list(arrays) if len(arrays) == 1 else _of_split(list(arrays), said)
    else:
        names = [name for name in arrays if name != images and _split(name) == _split(images)]
    usual = [n for n in names if _words(n) & LABEL_WORDS and not _words(n) & LIST_WORDS]
    if images is None:
        found = usual or [name for name in names if is_vector(arrays[name])] or names
    else:
        m = {arrays[images].shape[0], arrays[images].shape[-1]} if arrays[images].ndim else set()
        fits = [name for name in usual or names if m & set(arrays[name].shape)]
        found = [name for name in fits if _are_labels(arrays[name], name in usual)]
        found = found if fits else usual  # so that a wrong count is pointed out
    if len(found) > 1:
        choices = _choices("label_array", found) | {"for no labels": {"label_array": False}}
        raise Question(f"it holds {_listing(arrays)}", choices)
    return found[0] if found else None


def _are_labels(array: np.ndarray, is_named: bool) -> bool:
    """Measurements and serial numbers are not, whatever they are called."""
    if not is_vector(array) or array.dtype.kind not in "biufSU":
        return is_one_hot(array) or is_named
    return repeats(array, or_few=is_named) or (
        is_named and is_whole(array) and len(np.unique(array)) < array.size
    )


def _of_split(names: list[str], said: Keywords) -> list[str]:
    """The names in that split. By default the training part, else what is not marked as a test."""
    for wanted in ["test"] if said.split == "test" else ["train", None]:
        if found := [name for name in names if _split(name) == wanted]:
            return found
    if said.split is not None:
        raise NoSuchSplit(f"it has no {said.split} split")
    return names


def _split(name: str) -> str | None:
    return next((split for split, words in SPLITS.items() if words & _words(name)), None)


def _words(name: str) -> set[str]:
    """`x_train`, `trainX`, `XTrain` and `xtrain` all hold the words x and train."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return set(re.findall(r"t10k|[a-z]+", re.sub(r"(train|test)(ing)?", r" \1 ", spaced)))


def _named(arrays: Arrays, name: str) -> str:
    if name not in arrays:
        raise BadFile(f"it has no array named {name!r}; it holds {_listing(arrays)}")
    return name


def _choices(keyword: str, names: list[str]) -> dict[str, dict[str, object]]:
    return {f"to use {name}": {keyword: name} for name in names[:8]}


def _listing(arrays: Arrays) -> str:
    described = [f"{name or 'one array'} {a.shape} of {a.dtype}" for name, a in arrays.items()]
    return ", ".join(described[:20]) or "no plain array"
