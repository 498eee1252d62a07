"""Describe an image by the directions of its edges, whatever its size, position and contrast."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from kmeans_engine import check_count, check_matrix, kernel

from .blas import on_every_core, one_blas_thread
from .rows import blocks, unit_rows

SIDE = 28  # of a straightened image, in pixels
SPREAD = 7.5  # the standard deviation of its ink along the longer axis, in pixels
FAINT = 0.1  # ink below this share of the darkest may be noise, and has no say in the moments
BATCH_PIXELS = 100_000  # the work on so many stays in the processor's cache


def check_images(images: ArrayLike) -> np.ndarray:
    """The images as an (m, height, width) array of finite numbers."""
    try:
        stack = np.asanyarray(images)
    except ValueError as error:
        raise ValueError("the images differ in size") from error
    if stack.ndim != 3 or stack.size == 0:
        raise ValueError(
            f"images must have shape (m, height, width), not {stack.shape}: "
            "reshape flat rows, and average colour channels"
        )
    rows = check_matrix(stack.reshape(len(stack), -1), "images")
    finite = np.isfinite(rows.min(axis=1)) & np.isfinite(rows.max(axis=1))
    if not finite.all():
        raise ValueError(f"images[{finite.argmin()}] holds NaN or inf")
    return rows.reshape(stack.shape)


def straighten(images: ArrayLike) -> np.ndarray:
    """Redraw each image upright, centred and at one size: (m, 28, 28), with ink from 0 to 1."""
    stack = check_images(images)
    sign = 1 if _in_batches(_polarity, stack).sum() >= 0 else -1
    return _in_batches(lambda batch: _redraw(_ink(sign * batch)), stack)


def _polarity(images: np.ndarray) -> np.ndarray:
    """Each image's vote: 1 for light on dark, -1 for dark on light, and 0 if it is blank."""
    return np.sign(images.mean(axis=(1, 2)) - _border(images).mean(axis=1))


def _border(images: np.ndarray) -> np.ndarray:
    return np.hstack([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])


def _ink(images: np.ndarray) -> np.ndarray:
    """0 for the background, and 1 for each image's strongest pixel."""
    background = np.quantile(_border(images), 0.25, axis=1)  # the subject may touch the border
    return _unit_peak(np.maximum(images - background[:, None, None], 0))


def _moments(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ink's centre, its slant (columns a row), and its spread down and across once upright."""
    mass = np.maximum(ink - FAINT, 0)
    mass /= np.maximum(mass.sum(axis=(1, 2), keepdims=True), 1 - FAINT)
    y, x = np.indices(ink.shape[1:])
    mean_y, mean_x, yy, xy, xx = (
        np.einsum("mhw,hw->m", mass, term) for term in (y, x, y * y, x * y, x * x)
    )
    pixel = 1 / 12  # a pixel is a square and has a variance of its own, so no spread is 0
    down, across = yy - mean_y**2 + pixel, xx - mean_x**2 + pixel
    slant = (xy - mean_x * mean_y) / down
    return np.c_[mean_y, mean_x], slant, np.sqrt(np.c_[down, across - slant**2 * down])


def _redraw(ink: np.ndarray) -> np.ndarray:
    centers, slants, spreads = _moments(ink)
    # The shorter axis is stretched only part of the way, so that a thin 1 stays thinner than a 0.
    strides = np.sqrt(spreads * spreads.max(axis=1, keepdims=True)) / SPREAD
    # Blur before shrinking, or thin lines fall between the samples.
    for i in np.flatnonzero(strides.max(axis=1) > 1.5):
        ink[i] = ndimage.gaussian_filter(ink[i], strides[i] / 2, mode="constant")
    return _resample(np.pad(ink, [(0, 0), (1, 1), (1, 1)]), centers, slants, strides)


@kernel
def _resample(
    framed: np.ndarray, centers: np.ndarray, slants: np.ndarray, strides: np.ndarray
) -> np.ndarray:
    """Read each image, in its frame of zeros, on a slanted grid, by bilinear interpolation."""
    m, height, width = framed.shape
    redrawn, middle = np.zeros((m, SIDE, SIDE), np.float32), (SIDE - 1) / 2
    for i in range(m):
        for row in range(SIDE):
            down = (row - middle) * strides[i, 0]
            for column in range(SIDE):
                y = 1 + centers[i, 0] + down
                x = 1 + centers[i, 1] + slants[i] * down + (column - middle) * strides[i, 1]
                if 0 < y < height - 1 and 0 < x < width - 1:
                    top, left = int(y), int(x)
                    y, x = y - top, x - left
                    above = (1 - x) * framed[i, top, left] + x * framed[i, top, left + 1]
                    below = (1 - x) * framed[i, top + 1, left] + x * framed[i, top + 1, left + 1]
                    redrawn[i, row, column] = (1 - y) * above + y * below
    return redrawn


def gradient_histograms(images: ArrayLike, directions: int = 16, cells: int = 7) -> np.ndarray:
    """How much edge faces each way in each part of the image: (m, cells² × directions).

    A row is the square root of the histograms, scaled to length 1. It is 0 for a blank image.
    """
    stack = check_images(images)
    check_count("directions", directions, least=2)
    check_count("cells", cells, least=1)
    if min(stack.shape[1:]) < 2:
        raise ValueError(f"a gradient needs 2 × 2 pixels, but an image is {stack.shape[1:]}")
    down, across = (_cell_weights(length, cells) for length in stack.shape[1:])

    def describe(batch: np.ndarray) -> np.ndarray:
        votes = _votes(batch, directions)
        m, height, width, _ = votes.shape
        bands = (down @ votes.reshape(m, height, -1)).reshape(m, cells, width, directions)
        return unit_rows(np.sqrt(across @ bands).reshape(m, -1))

    return _in_batches(describe, stack)


def _votes(images: np.ndarray, directions: int) -> np.ndarray:
    """Each pixel shares the strength of its gradient between the two nearest directions."""
    dy, dx = np.gradient(images.astype(np.float32), axis=(1, 2))
    angles = np.arctan2(dy, dx) * (directions / (2 * np.pi))
    votes = _share(np.sqrt(dy**2 + dx**2).ravel(), angles.ravel(), directions)
    return votes.reshape(*images.shape, directions)


@kernel
def _share(strengths: np.ndarray, angles: np.ndarray, directions: int) -> np.ndarray:
    votes = np.zeros((len(angles), directions), np.float32)
    for i, angle in enumerate(angles):
        below = np.floor(angle)  # from half a turn back: a negative index counts from the end
        votes[i, int(below)] = strengths[i] * (np.float32(1) - (angle - below))
        votes[i, (int(below) + 1) % directions] = strengths[i] * (angle - below)
    return votes


def _cell_weights(length: int, cells: int) -> np.ndarray:
    """(cells, length) overlapping Gaussian windows, so that a small shift is a small change."""
    width = length / cells
    middles = (np.arange(cells) + 0.5) * width - 0.5
    return np.exp(-2 * ((np.arange(length) - middles[:, None]) / width) ** 2).astype(np.float32)


def _unit_peak(images: np.ndarray) -> np.ndarray:
    """Scale each image, in place, so that its largest size is 1."""
    peak = np.maximum(images.max(axis=(1, 2)), -images.min(axis=(1, 2)))
    images /= np.where(peak > 0, peak, 1)[:, None, None]
    return images


@one_blas_thread
def _in_batches(work: Callable[[np.ndarray], np.ndarray], images: np.ndarray) -> np.ndarray:
    """Apply `work` to a few images at a time, as floats from -1 to 1 so that nothing overflows."""
    size = max(1, BATCH_PIXELS // images[0].size)

    def apply(batch: slice) -> np.ndarray:
        return work(_unit_peak(images[batch].astype(float)))

    def keep(batch: slice) -> None:
        results[batch] = apply(batch)

    first, *others = blocks(images, size)
    found = apply(first)
    # One array from the outset: joining the batches would double the memory.
    results = np.empty((len(images), *found.shape[1:]), found.dtype)
    results[first] = found
    on_every_core(keep, others)
    return results
