"""MATLAB and NumPy files: finding the images, their axes and their labels."""

import struct
import sys
import tracemalloc
import zipfile
import zlib
from functools import partial

import numpy as np
import pytest
from data_samples import (
    IMAGES,
    LABELS,
    ROWS,
    assert_digits,
    assert_refused,
    idx_bytes,
    save_v73,
    written,
    zipped,
)
from scipy.io import savemat
from scipy.sparse import csc_matrix

from kmeans_lab import load, load_uci
from kmeans_lab.datasets.errors import NoSuchSplit

COURSE = IMAGES.transpose(1, 2, 0)
MAT_WRITERS = {"v5": savemat, "v7": partial(savemat, do_compression=True), "v7.3": save_v73}
WRITERS = MAT_WRITERS | {"npz": lambda path, arrays: _save_npz(path, arrays)}


def _save_npz(path, arrays):
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


@pytest.fixture
def npy(tmp_path):
    def save(array, name="images.npy"):
        np.save(tmp_path / name, array)
        return tmp_path / name

    return save


@pytest.fixture(params=WRITERS)
def bundle(request, tmp_path):
    def save(**arrays):
        WRITERS[request.param](tmp_path / "bundle", arrays)
        return tmp_path / "bundle"

    return save


@pytest.mark.parametrize("version", MAT_WRITERS)
@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
def test_the_course_files(tmp_path, version, dtype):
    images, labels, save = tmp_path / "i.mat", tmp_path / "l.mat", MAT_WRITERS[version]
    save(labels, {"whatever": LABELS[None].astype(dtype)})
    save(images, {"anything": COURSE.astype(dtype)})
    assert_digits(load(images, labels))
    assert_digits(load(str(images)), labels=None)

    dot = np.zeros((28, 28, 3), dtype)
    dot[2, 5, 1] = 255
    save(images, {"dot": dot})
    assert np.argwhere(load(images).X).tolist() == [[1, 61]]


SHAPES = {
    "N,28,28": IMAGES,
    "28,28,N": COURSE,
    "N,784": ROWS,
    "784,N": ROWS.T,
    "N,28,28,1": IMAGES[..., None],
    "N,1,28,28": IMAGES[:, None],
    "28,28,1,N": COURSE[:, :, None],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype, order", [("u1", "C"), ("u1", "F"), (">i4", "C"), ("f4", "F")])
def test_other_shapes(npy, shape, dtype, order):
    images = npy(SHAPES[shape].astype(dtype, order=order))
    assert_digits(load(images), labels=None)
    assert_digits(load(images, npy(LABELS, "labels.npy")))


@pytest.mark.parametrize("height, width", [(8, 8), (20, 16), (3, 5)])
def test_other_image_sizes(npy, height, width):
    images = IMAGES[:, 8 : 8 + height, 8 : 8 + width]
    labels = npy(LABELS, "labels.npy")
    flat, by_columns = images.reshape(30, -1), images.transpose(1, 2, 0).reshape(-1, 30, order="F")
    for stored, keywords in [
        (images, {}),
        (images.transpose(1, 2, 0), {}),
        (flat, {"image_shape": [height, width]}),
        (by_columns, {"image_shape": (height, width), "by_columns": True}),
    ]:
        np.testing.assert_array_equal(load(npy(stored), labels, **keywords).images, images)


@pytest.mark.parametrize("shape", [(28, 28, 28), (30, 20, 16), (784, 100), (256, 50), (100, 64)])
def test_an_ambiguous_shape_names_the_option(npy, shape):
    stored = np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)
    assert_refused(npy(stored), "image_axis=0")
    expected = np.moveaxis(stored, -1, 0).reshape(shape[-1], -1)
    np.testing.assert_array_equal(load(npy(stored), image_axis=-1).X, expected)
    labels = npy(np.arange(shape[-1]) % 3, "labels.npy")
    if shape[0] == shape[-1]:
        assert_refused(npy(stored), "image_axis", labels)
    else:
        np.testing.assert_array_equal(load(npy(stored), labels).X, expected)


@pytest.mark.parametrize("shape", [(100, 2), (784, 5), (400, 30), (150, 100), (7,)])
def test_measurements_stay_a_table(npy, shape):
    table = np.random.default_rng(0).normal(size=shape) * 9
    data = load(npy(table))
    assert data.image_shape is None
    np.testing.assert_array_equal(data.X, table.reshape(len(table), -1))


@pytest.mark.parametrize("value", [0.5, 256, -1, 1e30])
def test_one_value_that_is_no_byte_keeps_the_type(npy, value):
    images = np.tile(ROWS, (40, 1)).astype(np.float32)
    images[-1, -1] = value
    np.testing.assert_array_equal(load(npy(images)).X, images, strict=True)


def test_a_column_of_labels_in_an_array(npy):
    assert_digits(load(npy(np.column_stack([LABELS, ROWS]))))
    assert_digits(load(npy(np.column_stack([ROWS, LABELS]))))
    assert_digits(load(npy(np.column_stack([ROWS, LABELS])), npy(LABELS, "labels.npy")))
    numbered = npy(np.column_stack([np.arange(30), LABELS, ROWS]))
    assert_digits(load(numbered, label_column=1, ignore_columns=[0]))
    assert_refused(numbered, "no column 'label'", label_column="label")


def test_an_index_beside_the_images_in_an_array(npy):
    index = np.arange(30)
    assert_digits(load(npy(np.column_stack([index, ROWS]))), labels=None)
    assert_digits(load(npy(np.column_stack([index + 1, LABELS, ROWS]))))
    assert_digits(load(npy(np.column_stack([index, ROWS, LABELS])), label_column=-1))


def test_a_row_of_labels_with_one_image_a_column(npy, tmp_path):
    rows, labels = np.tile(ROWS, (3, 1)), np.tile(LABELS, 3)
    np.savetxt(text := tmp_path / "a.csv", np.vstack([labels, rows.T]), "%d", ",")
    for path in npy(np.vstack([rows.T, labels])), text:
        for data in load(path), load(path, image_axis=1):
            assert np.array_equal(data.X, rows) and np.array_equal(data.y, labels)
    assert_digits(load(npy(np.vstack([LABELS, ROWS.T])), image_axis=1, label_column=0))


@pytest.mark.parametrize("step", [1, 25])
def test_labels_or_an_index_in_a_table_never_pass_for_a_feature(npy, step):
    X, y = load_uci("iris").X[::step], (np.arange(150) // 50)[::step]
    labelled = npy(np.column_stack([X, y]))
    assert_refused(labelled, "label_column=4")
    assert np.array_equal(load(labelled, label_column=-1).y, y)
    assert load(labelled, label_column=False).X.shape == (len(X), 5)
    numbered = npy(np.column_stack([np.arange(len(X)), X]))
    assert_refused(numbered, r"ignore_columns=\[0\]")
    assert np.array_equal(load(numbered, ignore_columns=[0]).X, X)
    assert load(numbered, ignore_columns=[]).X.shape == (len(X), 5)


def test_labels_alone_are_not_taken_for_images(bundle):
    assert_refused(bundle(train_labels=LABELS), "no plain array of images")


@pytest.mark.parametrize(
    "x, y", [("x_train", "y_train"), ("trainX", "trainY"), ("Xtrain", "ytrain")]
)
def test_training_and_test_images_in_one_file(bundle, x, y):
    test = {x.replace("train", "test"): IMAGES[:7], y.replace("train", "test"): LABELS[:7]}
    path = bundle(**test, **{x: IMAGES, y: LABELS})
    assert_digits(load(path))
    np.testing.assert_array_equal(load(path, split="test").images, IMAGES[:7])
    np.testing.assert_array_equal(load(path, split="test").y, LABELS[:7])


def test_a_file_without_test_images_says_so(bundle, npy, tmp_path):
    for path in bundle(X=ROWS, y=LABELS), npy(ROWS), written(tmp_path / "t.csv", "1.5,5\n7,2\n"):
        with pytest.raises(NoSuchSplit):
            load(path, split="test")


def test_arrays_are_found_by_shape(bundle):
    assert_digits(load(bundle(b=LABELS, a=COURSE, k=np.array([10]))))
    assert_digits(load(bundle(b=np.eye(10)[LABELS], a=ROWS), by_columns=False))
    assert_digits(load(bundle(a=ROWS, brightest=ROWS.max(axis=0)), by_columns=False), labels=None)


def test_arrays_that_cannot_be_told_apart_are_listed(bundle):
    path = bundle(first=IMAGES // 2, second=IMAGES, p=LABELS, q=LABELS % 2)
    assert_refused(path, r"first \(30, 28, 28\).*second.*array=")
    assert_refused(path, "label_array=", array="second")
    assert_refused(path, "no array named 'third'", array="third")
    assert_digits(load(path, array="second", label_array="p"))
    assert_digits(load(path, array="second", label_array=False), labels=None)


WORDS = np.array("zero one two three four five six seven eight nine".split())[LABELS]  # noqa: SIM905


@pytest.mark.parametrize(
    "stored, expected",
    [
        (LABELS[None], LABELS),
        (LABELS[:, None], LABELS),
        (np.eye(10)[LABELS], LABELS),
        (np.eye(10, dtype=bool)[LABELS].T, LABELS),
        (LABELS.astype(np.float32), LABELS),
        (LABELS / 2, LABELS / 2),
        (LABELS.astype(np.int8) - 5, LABELS - 5),
        (LABELS + 1, LABELS + 1),
        (WORDS, WORDS),
        (WORDS.astype(bytes), WORDS),
    ],
)
def test_labels_become_one_flat_vector(npy, stored, expected):
    assert_digits(load(npy(IMAGES), npy(stored, "labels.npy")), expected)


@pytest.mark.parametrize("version", ["v5", "v7"])
def test_matlab_text_structs_and_sparse_arrays(tmp_path, version):
    path, cells = tmp_path / "all.mat", np.empty(30, object)
    cells[:] = list(IMAGES)
    for variables, labels in [
        ({"X": ROWS, "y": WORDS, "notes": {}}, WORDS),
        ({"X": ROWS, "y": WORDS.astype(object)}, WORDS),
        ({"set": {"train": {"images": COURSE, "labels": LABELS}}}, LABELS),
        ({"images": cells, "labels": LABELS}, LABELS),
        ({"fea": csc_matrix(ROWS.astype(float)), "gnd": LABELS}, LABELS),
    ]:
        MAT_WRITERS[version](path, variables)
        assert_digits(load(path, by_columns=False), labels)


def test_matlab_73_cells_of_text(tmp_path):
    path = tmp_path / "all.mat"
    save_v73(path, {"images": COURSE})
    h5py = pytest.importorskip("h5py")
    with h5py.File(path, "r+") as file:
        cells = file.create_dataset("labels", (1, 30), h5py.ref_dtype)
        cells.attrs["MATLAB_class"] = np.bytes_("cell")
        for i, word in enumerate(WORDS):
            text = file.create_dataset(f"#refs#/{i}", data=np.uint16([[ord(c)] for c in word]))
            text.attrs["MATLAB_class"] = np.bytes_("char")
            cells[0, i] = text.ref
    assert_digits(load(path), WORDS)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_many_oblong_images_are_turned_upright(tmp_path, dtype):
    images = np.random.default_rng(0).uniform(0, 255, (5000, 30, 17)).astype(dtype)
    savemat(tmp_path / "a.mat", {"images": images.transpose(1, 2, 0)})
    np.testing.assert_array_equal(load(tmp_path / "a.mat").images, images)


def test_plain_hdf5_keeps_its_axes(tmp_path):
    with pytest.importorskip("h5py").File(tmp_path / "digits.h5", "w") as file:
        file["train/data"], file["train/target"] = IMAGES, LABELS
    assert_digits(load(tmp_path / "digits.h5"))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_count_mismatch_gives_both_counts(npy, bundle, shape):
    assert_refused(npy(SHAPES[shape]), "30 images.*29 labels", npy(LABELS[:29], "labels.npy"))
    assert_refused(bundle(images=SHAPES[shape], labels=LABELS[:29]), "30 images.*29 labels")


def test_arrays_inside_archives(npy, tmp_path):
    savemat(tmp_path / "a.mat", {"images": COURSE, "labels": LABELS})
    assert_digits(load(written(tmp_path / "a.gz", zipped((tmp_path / "a.mat").read_bytes()))))
    assert_digits(load(written(tmp_path / "b.gz", zipped(npy(ROWS).read_bytes()))), labels=None)
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("images", idx_bytes(IMAGES))
        archive.writestr("__MACOSX/._images", "")
    assert_digits(load(tmp_path / "c.zip"), labels=None)


@pytest.mark.parametrize("form", ["npy", "idx"])
def test_a_mapped_file_opens_without_a_copy_and_is_not_changed(tmp_path, form):
    shape, path = (600_000, 28, 28), tmp_path / "huge"
    with path.open("wb") as file:
        if form == "npy":
            header = {"descr": "|u1", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
        else:
            file.write(struct.pack(">4I", 0x803, *shape))
        file.write(IMAGES.tobytes())
        file.truncate(file.tell() + (600_000 - 30) * 784)
    tracemalloc.start()
    data = load(path, mmap=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000 and data.images.shape == shape
    data.X[:30] = 0
    assert np.array_equal(load(path, mmap=True).images[:30], IMAGES)


@pytest.mark.parametrize("rows", [ROWS, IMAGES, ROWS / 255])
def test_by_default_a_file_is_read_and_can_be_saved_over(npy, rows):
    data = load(path := npy(rows))
    np.save(path, data.X)
    assert np.array_equal(np.load(path), rows.reshape(30, -1))


@pytest.mark.parametrize("version", MAT_WRITERS)
def test_flat_faces_in_a_matlab_file_ask_for_their_order(tmp_path, version):
    faces = np.random.default_rng(0).integers(2, 240, (45, 32, 32))
    fea = np.array([face.ravel("F") for face in faces], float)
    MAT_WRITERS[version](path := tmp_path / "yale.mat", {"fea": fea, "gnd": np.arange(45) // 3})
    assert_refused(path, "by_columns=True.*by_columns=False")
    assert_refused(path, "by_columns=True", image_shape=[32, 32])
    assert np.array_equal(load(path, by_columns=True).images, faces)
    assert np.array_equal(load(path, by_columns=False).X, fea)


@pytest.mark.parametrize("shape", [(128, 128, 3), (3, 128, 128), (90, 120, 4)])
def test_one_colour_photograph_is_not_three_grey_images(bundle, shape):
    path = bundle(A=np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8))
    assert_refused(path, "colour picture.*image_axis=2")
    assert len(load(path, image_axis=2).X) == shape[2]


def test_unnamed_measurements_in_the_range_of_pixels_ask(npy):
    table = np.random.default_rng(0).uniform(-1, 1, (200, 64))
    assert_refused(npy(table), r"image_shape=\[8, 8\].*image_shape=False")
    assert load(npy(table), image_shape=False).image_shape is None


def test_measurements_named_y_are_not_labels(bundle):
    rng = np.random.default_rng(0)
    assert load(bundle(X=rng.normal(size=(50, 3)), y=rng.normal(size=50))).y is None


def test_incomplete_images_and_labels_can_be_left_out(npy):
    images, labels = IMAGES.astype(float), LABELS.astype(float)
    images[3, 0, 0] = labels[7] = np.nan
    files = npy(images), npy(labels, "labels.npy")
    assert_refused(files[0], r"row 4 .*drop_incomplete=True.*\(2 of 30\)", files[1])
    data = load(*files, drop_incomplete=True)
    assert data.rows.tolist() == [row for row in range(30) if row not in (3, 7)]
    np.testing.assert_array_equal(data.X, ROWS[data.rows], strict=True)
    np.testing.assert_array_equal(data.y, LABELS[data.rows], strict=True)


def test_large_images_are_reduced_to_the_means_of_their_pixels(npy):
    data = load(npy(IMAGES[:, :, :20] / 7), max_side=14, image_axis=0)
    expected = (IMAGES[:, :, :20] / 7).reshape(30, 14, 2, 10, 2).mean(axis=(2, 4))
    np.testing.assert_allclose(data.images, expected, rtol=1e-6)
    assert "14×10 pixels" in str(data) and "reduced from 28×20" in str(data)


def test_a_small_character_matrix_as_octave_saves_it(tmp_path):
    savemat(path := tmp_path / "a.mat", {"y": np.array(["ab", "cd"]), "X": [[1.5, 2], [3, 4.5]]})
    content = path.read_bytes()
    end = 136 + (size := int.from_bytes(content[132:136], "little"))
    packed = zlib.compress(struct.pack("<2I", 14, size + 4) + content[136:end])  # 4 too many
    written(path, content[:128] + struct.pack("<2I", 15, len(packed)) + packed + content[end:])
    assert load(path).y.tolist() == ["ab", "cd"]


def test_without_h5py_a_v73_file_says_so(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    path = written(tmp_path / "a.mat", b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF\r\n\x1a\n")
    assert_refused(path, "need h5py.*save -v7")
