import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

from kmeans_lab import cluster_images, load_mnist
from kmeans_lab.experiments.scores import score_labels


def matched(labels, truth):
    return score_labels(labels, truth)["one_to_one"]


@pytest.fixture(scope="module")
def mnist():
    return load_mnist(split="test")


@pytest.fixture(scope="module")
def few(mnist):
    """120 zeros, ones and fours."""
    rows = np.flatnonzero(np.isin(mnist.y, [0, 1, 4]))[:120]
    return mnist.images[rows], mnist.y[rows]


def test_the_test_images_reach_their_target(mnist):
    assert matched(cluster_images(mnist.images, 10, seed=0).labels, mnist.y) >= 0.97


def test_the_small_digits_reach_their_target():
    digits = load_digits()
    assert matched(cluster_images(digits.images, 10, seed=0).labels, digits.target) >= 0.80


def test_a_few_dozen_images(few):
    images, truth = few
    assert matched(cluster_images(images[:36], 3, seed=0).labels, truth[:36]) >= 0.9


SAME_PICTURES = {
    "light background": lambda images: 255 - images,
    "0 to 1": lambda images: images / np.float32(255),
    "-1 to 1": lambda images: images / 127.5 - 1,
    "huge": lambda images: (images - 127.5) * 1e306,
    "tiny": lambda images: images * 1e-300,
    "far from 0": lambda images: images + 1e9,
    "signed bytes": lambda images: (images.astype(int) - 128).astype(np.int8),
    "big-endian, by columns": lambda images: np.asfortranarray(images, ">u2"),
    "lists": lambda images: images.tolist(),
    "off centre, not square": lambda images: np.pad(images, [(0, 0), (1, 9), (40, 3)]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("change", SAME_PICTURES.values(), ids=SAME_PICTURES)
def test_how_pixels_are_stored_does_not_matter(few, change):
    images, _ = few
    expected = cluster_images(images, 3, seed=0).labels
    assert matched(cluster_images(change(images), 3, seed=0).labels, expected) == 1


OTHER_PICTURES = {
    "enlarged": lambda images: ndimage.zoom(images, (1, 4, 3), order=1),
    "shrunk": lambda images: images.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)),
    "black and white": lambda images: images > 127,
    "noisy paper": lambda images: np.random.default_rng(0).normal(255 - images, 20),
}


@pytest.mark.parametrize("change", OTHER_PICTURES.values(), ids=OTHER_PICTURES)
def test_other_sizes_and_scans(few, change):
    images, truth = few
    assert matched(cluster_images(change(images), 3, seed=0).labels, truth) >= 0.95


def test_copies_count_once_even_if_shifted_or_faint(few):
    images = np.pad(few[0], [(0, 0), (0, 0), (0, 20)])
    copies = [np.roll(images[:5], shift, axis=2) / (1 + shift) for shift in range(20)]
    expected = cluster_images(images, 3, seed=0).labels
    labels = cluster_images(np.concatenate([images, *copies]), 3, seed=0).labels
    np.testing.assert_array_equal(labels, [*expected, *np.tile(expected[:5], 20)])


@pytest.mark.filterwarnings("error")
def test_blank_images_stay_together_and_spoil_nothing(few):
    images, truth = few
    blanks = np.ones((200, 28, 28)) * np.linspace(0, 255, 200)[:, None, None]
    labels = cluster_images(np.concatenate([255 - images, blanks]), 3, seed=0).labels
    assert matched(labels[:120], truth) >= 0.95
    assert len(set(labels[120:])) == 1


def test_a_seed_fixes_the_bits_on_any_number_of_threads(mnist):
    results = []
    for threads in (1, 4):
        with threadpool_limits(threads):
            results.append(cluster_images(mnist.images[:1100], 10, seed=3))
    np.testing.assert_array_equal(results[0].embedding, results[1].embedding)
    np.testing.assert_array_equal(results[0].labels, results[1].labels)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=15)
@given(st.integers(1, 25), st.integers(5, 12), st.integers(5, 12), st.integers(1, 25))
def test_any_stack_fills_k_clusters_and_is_left_unchanged(m, height, width, k):
    images = np.random.default_rng(m).random((m, height, width))
    images.flags.writeable = False
    labels = cluster_images(images, min(k, m), seed=0).labels
    assert labels.shape == (m,) and set(labels) == set(range(min(k, m)))


NOISE = np.random.default_rng(0).random((4, 6, 6))


@pytest.mark.parametrize(
    "images, k, error, message",
    [
        (np.zeros((5, 784)), 2, ValueError, r"\(m, height, width\), not \(5, 784\)"),
        (np.zeros((5, 8, 8, 3)), 2, ValueError, "colour"),
        (np.zeros((0, 8, 8)), 2, ValueError, r"not \(0, 8, 8\)"),
        ([np.zeros((8, 8)), np.zeros((9, 8))], 2, ValueError, "differ in size"),
        (NOISE * [[[1]], [[1]], [[np.nan]], [[1]]], 2, ValueError, r"images\[2\] holds NaN"),
        (NOISE - [[[0]], [[np.inf]], [[0]], [[0]]], 2, ValueError, r"images\[1\] holds NaN or inf"),
        (np.ma.masked_greater(NOISE, 0.5), 2, ValueError, "masked"),
        (NOISE * 1j, 2, TypeError, "complex"),
        (np.tile(NOISE, (3, 1, 1)), 5, ValueError, "k=5 is more than the 4 distinct images"),
        (NOISE, 0, ValueError, "k must be at least 1"),
        (NOISE, 2.5, TypeError, "k must be a whole number"),
    ],
)
def test_bad_input_is_named(images, k, error, message):
    with pytest.raises(error, match=message):
        cluster_images(images, k, seed=0)
