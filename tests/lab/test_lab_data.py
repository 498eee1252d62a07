import re
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from kmeans_lab import Dataset, load_mnist
from kmeans_lab.lab.data import MAX_SIDE, arrange, check_fit_for_report, load_lab_data
from kmeans_lab.lab.options import Options


def numbered(y, image_shape=(1, 1)):
    """Each image holds its own row number, so that it can be traced."""
    return Dataset(np.arange(len(y))[:, None], np.asarray(y), image_shape, "mine.csv")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (numbered(np.arange(999) % 10), "999 images.*at least 1,000"),
        (Dataset(np.zeros((1000, 1)), None, (1, 1), "mine.csv"), "no labels"),
        (numbered(np.arange(1000) % 10, None), "table"),
        (numbered(np.zeros(1000)), "one class"),
        (numbered(np.arange(1000) % 101), "101 different labels"),
    ],
)
def test_an_unfit_set_is_refused_with_a_way_forward(data, cause):
    with pytest.raises(ValueError, match=f"mine.csv.*{cause}.*your_own_data.ipynb"):
        check_fit_for_report(data)


def test_labels_alone_are_refused(tmp_path):
    with pytest.raises(ValueError, match="without a file of images"):
        load_lab_data(Options(labels=tmp_path / "labels.npy"))


@settings(max_examples=30)
@given(m=st.integers(1000, 5000), k=st.integers(2, 26), block=st.sampled_from([1, 100, 5000]))
def test_every_image_is_used_once_and_the_first_are_mixed(m, k, block):
    y = np.sort(np.arange(m) % k) if block == 5000 else np.arange(m) // block % k
    data = arrange(numbered(y))
    rows = np.concatenate([data.train.X, data.test.X]).ravel()
    assert sorted(rows) == list(range(m))
    assert np.array_equal(np.concatenate([data.train.y, data.test.y]), y[rows])
    assert len(data.test.X) >= m // 10 and len(data.train.X) >= min(1000, m - m // 10)
    assert min(len(set(data.train.y[:100])), len(set(data.test.y))) >= 0.8 * len(set(y))
    assert data.shuffled == (block > 1)


def test_a_file_sorted_only_in_part_is_shuffled_too():
    halves = np.concatenate([np.arange(1000) % 5, 5 + np.arange(1000) % 5])
    assert len(set(arrange(numbered(halves)).train.y[:100])) == 10


def test_a_file_with_its_own_test_images_keeps_all_the_others(tmp_path):
    mnist = load_mnist()
    x, y = mnist.images, mnist.y
    np.savez(tmp_path / "k.npz", x_train=x[:1000], y_train=y[:1000], x_test=x[-50:], y_test=y[-50:])
    data = load_lab_data(Options(images=tmp_path / "k.npz"))
    assert np.array_equal(data.train.X, mnist.X[:1000])
    assert np.array_equal(data.test.X, mnist.X[-50:])
    assert not data.is_mnist


def test_the_course_files_are_mnist_unless_a_label_differs(tmp_path):
    mnist = load_mnist()
    options = Options(images=tmp_path / "images.mat", labels=tmp_path / "labels.mat")
    labels = mnist.y[None] + 1.0
    savemat(options.images, {"train_images": mnist.images.transpose(1, 2, 0)})
    savemat(options.labels, {"train_labels": labels})
    data = load_lab_data(options)
    assert data.is_mnist and np.array_equal(data.test.X, load_mnist(split="test").X)
    assert data.digest == load_lab_data(Options()).digest

    labels[0, -1] = 1
    savemat(options.labels, {"train_labels": labels})
    assert not load_lab_data(options).is_mnist


@pytest.mark.parametrize("row", [1, 1501, 2999])
def test_the_digest_sees_any_pixel_and_any_label(tmp_path, row):
    images, labels = load_mnist("test").images[:3000], load_mnist("test").y[:3000]
    digests = set()
    for changed in np.zeros(1), np.zeros(1), images[row, 0], labels[row:]:
        changed[0] += 1
        np.savez(tmp_path / "mine.npz", images=images, labels=labels)
        digests.add(load_lab_data(Options(images=tmp_path / "mine.npz")).digest)
    assert len(digests) == 3


def test_large_images_are_reduced(tmp_path):
    images = load_mnist("test").images[:1000].repeat(4, axis=1).repeat(2, axis=2)
    np.savez(tmp_path / "large.npz", images=images, labels=np.arange(1000) % 10)
    data = load_lab_data(Options(images=tmp_path / "large.npz"))
    assert data.reduced_from == (112, 56) and "reduced from 112×56" in data.train.notes
    assert data.train.image_shape == data.test.image_shape == (MAX_SIDE, MAX_SIDE // 2)


def test_a_question_gives_lines_for_the_settings_file(tmp_path):
    digits = load_mnist("test")
    flat = digits.images[:1200].swapaxes(1, 2).reshape(1200, -1)
    savemat(path := tmp_path / "flat.mat", {"fea": flat, "gnd": digits.y[:1200]})
    with pytest.raises(ValueError, match="report.toml") as caught:
        load_lab_data(Options(images=path))
    keywords = tomllib.loads(re.findall("`(.*?)`", str(caught.value))[0])
    data = load_lab_data(Options(images=path, load_keywords=keywords))
    assert np.array_equal(data.train.X, digits.X[:1000])
