"""A folder of pictures, with its subfolders as classes."""

import struct
import zlib

import numpy as np
import pytest
from data_samples import IMAGES, LABELS, assert_refused, written
from PIL import Image

from kmeans_lab import load
from kmeans_lab.datasets import errors

IMAGE = IMAGES[0, :, 4:24]


@pytest.fixture
def add(tmp_path):
    def save(name, pixels=IMAGE, **options):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        Image.fromarray(np.ascontiguousarray(pixels)).save(tmp_path / name, **options)

    return save


def test_subfolders_are_classes_and_system_files_are_passed_over(tmp_path, add):
    for row, (image, label) in enumerate(zip(IMAGES, LABELS, strict=True)):
        add(f"{label}/{row}.{['png', 'bmp', 'pgm', 'TIF', 'gif'][row % 5]}", image)
    add(".ipynb_checkpoints/copy.png")
    add("__MACOSX/7/0.png")
    for name in ".DS_Store", "7/._0.png", "7/Thumbs.db", "README.txt":
        written(tmp_path / name, "not a picture")
    data, order = load(tmp_path), np.argsort(LABELS, kind="stable")
    np.testing.assert_array_equal(data.images, IMAGES[order], strict=True)
    np.testing.assert_array_equal(data.y, LABELS[order])
    assert dict(data.ids)["file"][0] == "0/3.TIF"
    assert "labels from the subfolders" in str(data) and "passed over: 1" in str(data)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.webp"])
def test_a_photograph_is_turned_upright(tmp_path, add, name):
    (exif := Image.Exif())[0x0112] = 6
    quality = {"quality": 100} if name != "a.tif" else {}
    add(name, np.rot90(np.dstack([IMAGE] * 3)), exif=exif, **quality)
    data = load(tmp_path)
    np.testing.assert_allclose(data.images[0].astype(int), IMAGE, atol=6)
    assert data.y is None and data.notes == ("made grey",)


def test_sizes_depths_and_transparency_are_evened_out(tmp_path, add):
    add("1.png")
    add("2.png", IMAGE.repeat(3, axis=0).repeat(2, axis=1))
    add("3.png", IMAGE.astype(np.uint16) * 257)
    add("10.png", np.dstack([0 * IMAGE] * 3 + [255 - IMAGE]))  # black ink on a clear ground
    data = load(tmp_path)
    np.testing.assert_array_equal(data.images, [IMAGE] * 4)
    assert dict(data.ids)["file"].tolist() == ["1.png", "2.png", "3.png", "10.png"]
    assert "brought to one size" in data.notes
    assert load(tmp_path, image_shape=[5, 6]).image_shape == (5, 6)
    assert load(tmp_path, max_side=14).reduced_from == (28, 20)


@pytest.mark.parametrize("odd", ["loose.png", "train/cat/a.png"])
def test_a_picture_with_no_clear_class_asks(tmp_path, add, odd):
    add("dog/a.png")
    add(odd)
    assert_refused(tmp_path, "not directly in a subfolder.*label_column=False")
    assert len(load(tmp_path, label_column=False).X) == 2


@pytest.mark.parametrize("kept", [0, 100])
def test_a_damaged_picture_is_named(tmp_path, add, kept):
    add("a.png")
    written(tmp_path / "b.png", (tmp_path / "a.png").read_bytes()[:kept])
    assert_refused(tmp_path, "b.png: .*damaged")


@pytest.mark.parametrize("side", [10_000, 100_000])
def test_a_huge_picture_is_refused_by_its_header(tmp_path, add, side):
    add("a.png")
    content = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">2I", side, side) + content[24:29]
    written(
        tmp_path / "a.png", content[:12] + header + zlib.crc32(header).to_bytes(4) + content[33:]
    )
    assert_refused(tmp_path, "a.png: .*limit .* 80,000,000")


def test_too_many_pixels_in_all_ask_for_a_smaller_size(tmp_path, add, monkeypatch):
    add("a.png")
    add("b.png")
    monkeypatch.setattr(errors, "MAX_BYTES", 1000)
    assert_refused(tmp_path, "limit of 1,000 bytes. Set max_side=14")
    assert load(tmp_path, max_side=14).image_shape == (14, 10)
