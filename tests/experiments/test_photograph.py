import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

from kmeans_core import kmeans
from kmeans_lab.experiments import compression, count_distinct, load_photograph

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


@pytest.fixture
def reread(tmp_path):
    def save_and_load(picture, name="照片.png", **options):
        picture.save(tmp_path / name, **options)
        return load_photograph(tmp_path / name)

    return save_and_load


def flag(width, height):
    picture = Image.new("RGB", (width, height), RED)
    picture.paste(BLUE, (width // 2, 0, width, height))
    return picture


def test_the_default_is_scikit_learns_photograph_with_its_credit():
    photo = load_photograph()
    assert photo.shape == (267, 400) and "danielbuechele" in photo.credit
    expected = load_sample_image("china.jpg").mean(axis=(0, 1))
    assert photo.X.mean(axis=0) == pytest.approx(expected, abs=0.5)


def test_a_phones_large_photograph_is_turned_upright(reread):
    exif = Image.Exif()
    exif[274] = 6  # to be turned a quarter clockwise
    photo = reread(flag(4000, 3000), "phone.JPG", exif=exif)
    assert (photo.shape, photo.credit) == ((400, 300), "")
    assert photo.X[[299, -300]] == pytest.approx(np.array([RED, BLUE]), abs=3)


@pytest.mark.parametrize(
    ("mode", "value", "name", "expected"),
    [
        ("RGBA", (0, 0, 0, 0), "a.png", WHITE),
        ("LA", (0, 51), "a.png", (204, 204, 204)),
        ("L", 90, "a.png", (90, 90, 90)),
        ("1", 1, "a.bmp", WHITE),
        ("I;16", 90 * 257, "a.png", (90, 90, 90)),
        ("CMYK", (0, 255, 255, 0), "a.tif", RED),
    ],
)
def test_every_kind_of_pixel_becomes_a_colour_on_white(reread, mode, value, name, expected):
    assert reread(Image.new(mode, (3, 2), value), name).X.tolist() == [list(expected)] * 6


def test_a_palettes_transparent_colour_is_white(reread):
    assert reread(Image.new("P", (1, 1)), "a.gif", transparency=0).X.tolist() == [list(WHITE)]


def test_shrinking_a_drawing_adds_no_colours(reread):
    assert count_distinct(reread(flag(1001, 703)).X) == 2


def test_a_bad_file_is_named(tmp_path):
    path = tmp_path / "cat.png"
    with pytest.raises(FileNotFoundError, match="cat.png"):
        load_photograph(path)
    Image.effect_noise((99, 99), 50).save(path)
    for content in path.read_bytes()[:999], b"words":
        path.write_bytes(content)
        with pytest.raises(ValueError, match="cat.png"):
            load_photograph(path)


@pytest.mark.parametrize(("k", "bits", "error"), [(1, 0, 26**0.5), (2, 1, 1), (3, 2, 0.5**0.5)])
def test_bits_and_error(k, bits, error):
    X = np.repeat(np.array([0, 2, 10, 12], np.uint8), 6 * 3).reshape(24, 3)
    result = compression(X, kmeans(X, k, init=X[[0, 23, 6][:k]]))
    assert result == pytest.approx({"k": k, "bits": bits + k, "error": error})
