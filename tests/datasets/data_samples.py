"""Small data sets, and writers that save them as other programs do."""

import gzip
import struct

import numpy as np
import pytest

from kmeans_lab import load, load_mnist

_digits = load_mnist("test")
IMAGES, LABELS = _digits.images[:30].copy(), _digits.y[:30]
ROWS = IMAGES.reshape(30, 784)
IDX_CODES = {"u1": 0x08, "i1": 0x09, "i2": 0x0B, "i4": 0x0C, "f4": 0x0D, "f8": 0x0E}


def idx_bytes(array):
    kind = array.dtype.str[1:]
    header = struct.pack(f">xxBB{array.ndim}I", IDX_CODES[kind], array.ndim, *array.shape)
    return header + array.astype(">" + kind).tobytes()


def save_v73(path, variables):
    """As `save -v7.3`: HDF5 behind a 512-byte header, with every array's axes reversed."""
    with pytest.importorskip("h5py").File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            file.create_dataset(name, data=np.atleast_2d(value).T, compression="gzip")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def written(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(content):
    return gzip.compress(content, compresslevel=1)


def assert_digits(data, labels=LABELS):
    assert data.X.dtype == np.uint8 and data.X.flags.c_contiguous and data.X.flags.writeable
    assert data.image_shape == (28, 28)
    np.testing.assert_array_equal(data.X, ROWS)
    if labels is None:
        assert data.y is None
    else:
        np.testing.assert_array_equal(data.y, labels, strict=True)


def assert_refused(path, cause, *arguments, **keywords):
    with pytest.raises(ValueError, match=cause) as caught:
        load(path, *arguments, **keywords)
    assert path.name in str(caught.value)
