"""A bad file or argument gets an error that names the cause, and never costs much or runs code."""

import pickle
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from data_samples import IMAGES, LABELS, ROWS, assert_refused, idx_bytes, save_v73, written, zipped
from scipy.io import savemat
from scipy.sparse import csc_matrix

from kmeans_lab import load
from kmeans_lab.datasets import errors, files

PAGE = b"\n<!DOCTYPE html><html><body>404</body></html>"
TERABYTES = struct.pack(">xxBB3I", 8, 3, 2**31, 28, 28) + bytes(784)
SAVERS = {
    "a.npy": np.save,
    "a.npz": np.savez_compressed,
    "v5.mat": lambda path, array: savemat(path, {"a": array}),
    "v7.mat": lambda path, array: savemat(path, {"a": array}, do_compression=True),
    "struct.mat": lambda path, a: savemat(path, {"s": {"a": a, "b": "text"}}, do_compression=True),
    "v73.mat": lambda path, array: save_v73(path, {"a": array}),
    "idx": lambda path, array: written(path, idx_bytes(array)),
    "idx.gz": lambda path, array: written(path, zipped(idx_bytes(array))),
    "a.csv.gz": lambda path, array: np.savetxt(path, array, "%d", ","),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("kept", [0.03, 0.5, 0.99])
def test_cut_short(tmp_path, name, kept):
    SAVERS[name](path := tmp_path / name, ROWS)
    content = path.read_bytes()
    assert_refused(written(path, content[: int(len(content) * kept)]), "cut short")


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "empty"),
        (zipped(b""), "empty"),
        (b"\n,,\n", "empty"),
        (b"a,b,label\n", "no rows"),
        (PAGE, "web page"),
        (zipped(PAGE), "web page"),
        (b"# Created by Octave 9.2.0\n# name: X\n 1.5 2\n", "save -v7"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "as .xlsx"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (bytes(range(1, 256)), "not a MATLAB, IDX, NumPy or Excel file"),
        (TERABYTES, "promises 1,683,627,180,048 bytes"),
        (zipped(TERABYTES), "promises"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_not_data(tmp_path, content, cause):
    assert_refused(written(tmp_path / "images.gz", content), cause)


def test_other_headers_that_promise_terabytes(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": (2**32, 784)}
        np.lib.format.write_array_header_1_0(file, header)
    assert_refused(tmp_path / "a.npy", "promises")
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.write(tmp_path / "a.npy", "a.npy")
    assert_refused(tmp_path / "a.npz", "promises")
    with pytest.importorskip("h5py").File(tmp_path / "a.mat", "w") as file:
        file.create_dataset("a", (2**32, 784), "u1", chunks=(1, 784))
    assert_refused(tmp_path / "a.mat", "limit")


@pytest.mark.parametrize("name", ["a.npz", "v7.mat", "struct.mat", "v73.mat", "idx.gz", "a.csv.gz"])
def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch, name):
    if name == "a.csv.gz":
        written(tmp_path / name, zipped(b"0,0\n" * 4_000_000))
    else:
        SAVERS[name](tmp_path / name, np.zeros((20_000, 784), np.uint8))
    monkeypatch.setattr(errors, "MAX_BYTES", 12_000_000)
    tracemalloc.start()
    assert_refused(tmp_path / name, "limit is 12,000,000")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize("at, byte", [(176, 14), (177, 251), (183, 127)])
def test_a_damaged_matlab_variable_does_not_reach_scipy(tmp_path, at, byte):
    savemat(path := tmp_path / "a.mat", {"a": ROWS})
    content = bytearray(path.read_bytes())
    content[at] = byte  # in the type or the length of the values
    assert_refused(written(path, content), "damaged")


def test_no_damaged_matlab_struct_cell_text_or_sparse_array_crashes(tmp_path):
    cells = np.array(["ab", np.ones(2)], object)
    variables = {"s": {"t": "hello"}, "c": cells, "p": csc_matrix(np.eye(3)), "x": np.eye(2)}
    savemat(path := tmp_path / "a.mat", variables)
    content, causes = path.read_bytes(), []
    for at in range(128, len(content)):
        if at % 4 < 2:
            byte = 8 if at % 4 else 14  # the flag for complex values, or the type of an array
            try:
                load(written(path, content[:at] + bytes([byte]) + content[at + 1 :]), array="p")
            except ValueError as error:
                causes.append(str(error))
    assert all(path.name in cause for cause in causes)
    assert any("header of a variable" in cause for cause in causes)


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_is_never_run(tmp_path):
    objects = np.array([Touches(tmp_path / "ran")])
    np.save(tmp_path / "a.npy", objects)
    np.savez(tmp_path / "b.npz", x=ROWS, y=objects)
    written(tmp_path / "c.npy", pickle.dumps(objects))
    written(tmp_path / "d.pkl.gz", zipped(pickle.dumps(objects)))
    for name in "a.npy", "b.npz", "c.npy", "d.pkl.gz":
        assert_refused(tmp_path / name, "pickled")
    assert not (tmp_path / "ran").exists()


def test_a_file_cannot_read_another(tmp_path):
    other = written(tmp_path / "other", ROWS.tobytes())
    with pytest.importorskip("h5py").File(tmp_path / "a.mat", "w") as file:
        file.create_dataset("a", ROWS.shape, "u1", external=[(str(other), 0, ROWS.size)])
    assert_refused(tmp_path / "a.mat", "other files")


@pytest.mark.parametrize(
    "array, cause",
    [
        (
            np.where(np.arange(30)[:, None] == 4, np.nan, ROWS),
            "row 5, column 1 is empty or missing",
        ),
        (np.array([[1.0, 2], [3, np.inf], [5, 6]]), "row 2, column 2 holds 'inf'"),
        (ROWS * 1j, "not real numbers"),
        (np.array([["a", "b"], ["c", "d"]]), "no plain array of images or numbers"),
        (np.zeros((0, 784)), "neither images nor a table"),
        (np.stack([IMAGES] * 3, axis=-1), "grey"),
    ],
)
def test_values_that_cannot_be_clustered(tmp_path, array, cause):
    np.save(tmp_path / "a.npy", array)
    assert_refused(tmp_path / "a.npy", cause)


def test_bad_labels_name_their_own_file(tmp_path):
    np.save(images := tmp_path / "images.npy", ROWS)
    np.save(labels := tmp_path / "labels.npy", ROWS)
    with pytest.raises(ValueError, match="labels.npy.*one-hot"):
        load(images, labels)


def test_an_archive_of_several_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "1,5\n")
        archive.writestr("b.csv", "1,5\n")
    assert_refused(tmp_path / "a.zip", "a.csv, b.csv.*Unpack")


@pytest.mark.parametrize("kind", [IndexError, ValueError])
def test_a_fault_of_ours_is_not_blamed_on_the_file(tmp_path, monkeypatch, kind):
    def fail(*arguments):
        raise kind("ours")

    monkeypatch.setattr(files, "images_first", fail)
    np.save(tmp_path / "a.npy", ROWS)
    with pytest.raises(kind, match="^ours$"):
        load(tmp_path / "a.npy")


def test_bad_arguments(tmp_path):
    np.save(path := tmp_path / "a.npy", ROWS)
    with pytest.raises(FileNotFoundError, match="missing.mat"):
        load(path, tmp_path / "missing.mat")
    assert_refused(tmp_path, "no pictures")
    with pytest.raises(TypeError, match="names of files"):
        load(path, LABELS)
    with pytest.raises(TypeError, match="no keyword 'shape'.*image_shape"):
        load(path, shape=(28, 28))
    with pytest.raises(ValueError, match="image_shape must be"):
        load(path, image_shape=28)
    for keywords in {"image_shape": [28]}, {"header": 1}, {"decimal": ";"}, {"max_side": 0}:
        with pytest.raises(ValueError, match=f"{[*keywords][0]} must be"):
            load(path, **keywords)
    assert_refused(path, "784 values", image_shape=(20, 20))
    assert_refused(path, "no axis 2", image_axis=2)
