import numpy as np
import pytest
from data_samples import IDX_CODES, IMAGES, LABELS, assert_digits, idx_bytes, written, zipped
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from kmeans_lab import load
from kmeans_lab.datasets import formats
from kmeans_lab.datasets.keywords import Keywords

any_array = arrays(st.sampled_from(list(IDX_CODES)), array_shapes(max_dims=4, max_side=4))


@pytest.fixture(scope="module", params=[bytes, zipped])
def read(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("idx") / "file"
    return lambda content: formats.read(written(path, request.param(content)), Keywords())[0][""]


def test_an_example_worked_by_hand(read):
    content = bytes.fromhex("00000b02 00000002 00000001 0102 fffe")
    assert read(content).tolist() == [[258], [-2]]


@given(any_array)
def test_any_array_comes_back(read, array):
    result = read(idx_bytes(array))
    np.testing.assert_array_equal(result.astype(result.dtype.newbyteorder("=")), array, strict=True)


@given(any_array, st.data())
def test_any_cut_is_refused(read, array, data):
    content = idx_bytes(array)
    with pytest.raises(ValueError, match="cut short"):
        read(content[: data.draw(st.integers(2, len(content) - 1))])


@given(any_array, st.binary(min_size=1, max_size=9))
def test_any_surplus_is_refused(read, array, surplus):
    with pytest.raises(ValueError, match="header promises"):
        read(idx_bytes(array) + surplus)


@given(any_array, st.data())
def test_a_damaged_header_is_refused_or_read_as_it_stands(read, array, data):
    content = bytearray(idx_bytes(array))
    content[data.draw(st.integers(2, 3 + 4 * array.ndim))] = data.draw(st.integers(0, 255))
    try:
        result = read(bytes(content))
    except ValueError:
        return
    assert idx_bytes(result) == content


@pytest.mark.parametrize("name", ["images-idx3-ubyte", "images.idx3-ubyte", "images.gz", "x.csv"])
@pytest.mark.parametrize("pack", [bytes, zipped])
def test_the_name_does_not_matter(tmp_path, name, pack):
    images = written(tmp_path / name, pack(idx_bytes(IMAGES)))
    labels = written(tmp_path / "labels", pack(idx_bytes(LABELS.astype(np.uint8))))
    assert_digits(load(images, labels))


def test_a_zipped_file_longer_than_one_read(read):
    array = np.arange(700_001, dtype=np.int32)
    np.testing.assert_array_equal(read(idx_bytes(array)), array)
