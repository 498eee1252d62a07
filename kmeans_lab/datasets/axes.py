"""Which axis of an array counts the images or rows."""

import math

import numpy as np

from kmeans_lab.datasets.errors import BadFile, Question
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.values import MNIST_PIXELS, could_be_pixels, square_side

MAX_PIXELS = 64 * 64  # a longer first axis is taken to count the images
MIN_IMAGES_IN_COLUMNS = 17  # an array with fewer columns reads more naturally as a table


def images_first(array: np.ndarray, n_labels: int | None, said: Keywords) -> np.ndarray:
    """A view of shape (m, height, width), or (m, d) for a table or flat images."""
    if array.dtype.kind not in "biuf":
        raise BadFile(f"its values are of the type {array.dtype}, not real numbers")
    if array.size == 0 or not 1 <= array.ndim <= 4:
        raise BadFile(f"an array of shape {array.shape} is neither images nor a table")
    stack = np.moveaxis(array, _image_axis(array, n_labels, said), 0)
    if stack.ndim == 4:
        if 1 not in stack.shape[1::2]:
            raise BadFile(f"images of shape {stack.shape[1:]} have channels. Convert them to grey")
        stack = stack.squeeze(3 if stack.shape[3] == 1 else 1)
    if stack.ndim == 1 or said.image_shape is False:
        return stack.reshape(len(stack), -1)
    if stack.ndim == 3 and said.by_columns:
        stack = stack.swapaxes(1, 2)
    if stack.ndim == 3 and said.image_shape and stack.shape[1:] != tuple(said.image_shape):
        raise BadFile(f"its images are {stack.shape[1:]}, not of image_shape {said.image_shape}")
    return stack


def _image_axis(array: np.ndarray, n_labels: int | None, said: Keywords) -> int:
    shape, ends = array.shape, sorted({0, array.ndim - 1})
    if said.image_axis is not None:
        if not -array.ndim <= said.image_axis < array.ndim:
            raise BadFile(f"an array of shape {shape} has no axis {said.image_axis}")
        axes = ends = [said.image_axis % array.ndim]
    elif said.image_shape:
        pixels = math.prod(said.image_shape)
        axes = [axis for axis in ends if 0 <= array.size / shape[axis] - pixels <= 2] or [0]
    elif array.ndim == 2:
        axes = [0] if said.image_shape is False else _axes_of_matrix(array)
    else:
        axes = _axes_of_stack(shape, ends)
    if n_labels is not None:
        if not (counted := [axis for axis in ends if shape[axis] == n_labels]):
            counts = " or ".join(f"{shape[axis]:,}" for axis in axes)
            raise BadFile(f"it holds {counts} images or rows, but there are {n_labels:,} labels")
        axes = [axis for axis in counted if axis in axes] or counted
    if len(axes) > 1:
        is_photograph = array.ndim == 3 and min(shape) in (3, 4)
        doubt = "could be one colour picture, not grey images" if is_photograph else "is ambiguous"
        choices = {
            f"if axis {axis} counts its {shape[axis]:,} images or rows": {"image_axis": axis}
            for axis in axes
        }
        raise Question(f"an array of shape {shape} {doubt}", choices)
    return axes[0]


def _axes_of_matrix(matrix: np.ndarray) -> list[int]:
    """Rows, unless the columns have the length of a square image."""
    height, width = matrix.shape
    is_mnist_high = height - MNIST_PIXELS in (0, 1)  # perhaps with a row of labels
    if width - MNIST_PIXELS in (0, 1, 2) and height != MNIST_PIXELS:
        return [0]
    if not is_mnist_high and (square_side(height, spare=0) is None or height > MAX_PIXELS):
        return [0]
    if width < MIN_IMAGES_IN_COLUMNS or not could_be_pixels(matrix[1:-1]):
        return [0, 1] if width >= height else [0]
    return [1] if is_mnist_high and square_side(width) is None else [0, 1]


def _axes_of_stack(shape: tuple[int, ...], ends: list[int]) -> list[int]:
    """The end that leaves square images, or is far longer than their sides."""
    if len(shape) == 3 and {3, 4} & {shape[0], shape[2]} and shape[1] > 28:
        return ends  # or is it one picture in colour?
    if len(shape) == 4:
        with_channel = {0: shape[1::2], 3: shape[::2]}
        ends = [axis for axis in ends if 1 in with_channel[axis] and shape[axis] > 1] or [0]

    def stands_out(axis: int) -> bool:
        sides = [length for other, length in enumerate(shape) if other != axis and length > 1]
        return len(set(sides)) == 1 < len(sides) or shape[axis] >= 10 * max(sides, default=1)

    return list(filter(stands_out, ends)) or ends
