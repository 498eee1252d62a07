"""The arrays of a MATLAB file, with their axes as MATLAB shows them."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from kmeans_lab.datasets.errors import BadFile, check_size, parsing
from kmeans_lab.datasets.v5_check import checked_v5


def is_v5(head: bytes) -> bool:
    return head[124:128] in (b"\0\1IM", b"\1\0MI")


def is_hdf5(head: bytes) -> bool:
    return b"\x89HDF\r\n\x1a\n" in (head[:8], head[512:520])


def read_v5(stream: IO[bytes]) -> dict[str, np.ndarray]:
    """Versions 5 to 7. The fields of a struct are named like `train.images`."""
    from scipy.io import loadmat

    with parsing():
        content = loadmat(checked_v5(stream), spmatrix=False)
    variables = {name: value for name, value in content.items() if name[:2] != "__"}
    return dict(pair for name, value in variables.items() for pair in _v5_arrays(name, value))


def _v5_arrays(name: str, value: Any) -> Iterator[tuple[str, np.ndarray]]:
    if hasattr(value, "toarray"):
        check_size(value.shape[0] * value.shape[1] * value.dtype.itemsize)
        with parsing():
            value.check_format()  # `toarray` trusts the indices
        if (np.diff(value.indptr) < 0).any():
            raise BadFile(f"it is damaged in the sparse array {name}")
        yield name, value.toarray()
    elif type(value) is not np.ndarray:
        return  # a MATLAB object, such as a table
    elif value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _v5_arrays(f"{name}.{field}", value[field].item())
    elif not value.dtype.hasobject:
        yield name, value
    elif all(type(cell) is np.ndarray and not cell.dtype.hasobject for cell in value.flat):
        if all(cell.size == 1 for cell in value.flat):
            yield name, np.array([cell.item() for cell in value.flat]).reshape(value.shape)
        elif len({cell.shape for cell in value.flat}) == 1:
            yield name, np.array(list(value.ravel("F")))  # an image in each cell


def read_hdf5(stream: IO[bytes], from_matlab: bool) -> dict[str, np.ndarray]:
    """Version 7.3, which is HDF5 with the axes reversed, and plain HDF5."""
    try:
        import h5py
    except ImportError:
        raise BadFile(
            "MATLAB v7.3 and HDF5 files need h5py, which is not installed. Run "
            "`pip install h5py`, or save the file in MATLAB with `save -v7`"
        ) from None
    with parsing(), h5py.File(stream, "r") as file:
        names: list[str] = []
        file.visit(names.append)  # follows no links to other files
        stored = {name: file[name] for name in names if isinstance(file[name], h5py.Dataset)}
        if any(item.external or item.is_virtual for item in stored.values()):
            raise BadFile("it refers to data in other files")
        check_size(sum(item.nbytes for item in stored.values()))
        markers = {"MATLAB_object_decode", "MATLAB_empty", "MATLAB_sparse"}
        return {
            name.replace("/", "."): _hdf5_array(item, from_matlab)
            for name, item in stored.items()
            if not name.startswith("#") and not markers & {*item.attrs, *item.parent.attrs}
        }


def _hdf5_array(item: Any, from_matlab: bool) -> np.ndarray:
    matlab_class = np.asarray(item.attrs.get("MATLAB_class", "")).astype(str).item()
    values = np.asarray(item[()]).T if from_matlab or matlab_class else np.asarray(item[()])
    if matlab_class == "char":
        return np.array(["".join(map(chr, row)) for row in values])
    if matlab_class == "cell":  # read only if each cell holds one word or one number
        cells = [item.file[reference] for reference in values.flat]
        if all(getattr(cell, "size", 999) <= 256 and not cell.dtype.hasobject for cell in cells):
            words = [_hdf5_array(cell, from_matlab) for cell in cells]
            return np.array([w.item() for w in words]) if {w.size for w in words} == {1} else values
    return values
