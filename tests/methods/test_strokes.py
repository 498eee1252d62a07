import numpy as np
import pytest
from scipy import ndimage

from kmeans_lab.methods.strokes import SIDE, gradient_histograms, straighten


def blob(shape, center, spreads, slant=0.0):
    y, x = np.indices(shape) - np.reshape(center, (2, 1, 1))
    return np.exp(-0.5 * ((y / spreads[0]) ** 2 + ((x - slant * y) / spreads[1]) ** 2))


@pytest.mark.parametrize(
    "shape, center, zoom, slant",
    [
        ((40, 40), (20, 20), 1, 0.6),
        ((30, 90), (14, 65), 1, -0.8),
        ((300, 200), (120, 100), 8, 0.3),
    ],
)
def test_straightening_undoes_position_size_and_slant(shape, center, zoom, slant):
    upright = blob((40, 40), (20, 20), (4, 2))
    leaning = blob(shape, center, (4 * zoom, 2 * zoom), slant)
    straight = straighten([leaning])[0]
    assert np.abs(straight - straighten([upright])[0]).max() < 0.06
    assert ndimage.center_of_mass(straight) == pytest.approx([(SIDE - 1) / 2] * 2, abs=0.05)


def test_thin_lines_survive_shrinking():
    frames = np.zeros((8, 400, 400))
    for size, frame in zip(range(300, 340, 5), frames, strict=True):
        frame[20:size, 20:size] = np.eye(size - 20) + np.eye(size - 20)[::-1]
    straight = straighten(frames)
    assert straight[:, range(3, 25), range(3, 25)].min() > 0.3 * straight.max()


@pytest.mark.parametrize("direction", range(16))
def test_a_ramp_votes_for_its_own_direction(direction):
    angle = 2 * np.pi * direction / 16
    y, x = np.indices((12, 20))
    cells = gradient_histograms([np.cos(angle) * x + np.sin(angle) * y]).reshape(49, 16)
    assert (cells[:, direction] ** 2).sum() == pytest.approx(1, abs=1e-4)


def test_histograms_match_a_plain_loop():
    image = np.random.default_rng(0).random((6, 9))
    expected = np.zeros((3, 3, 8))
    dy, dx = np.gradient(image)
    for y, x, row, column, direction in np.ndindex(6, 9, 3, 3, 8):
        turn = np.angle((dx[y, x] + 1j * dy[y, x]) / np.exp(2j * np.pi * direction / 8))
        share = max(0, 1 - abs(turn) / (2 * np.pi / 8))
        away = ((y - (2 * row + 0.5)) / 1) ** 2 + ((x - (3 * column + 1)) / 1.5) ** 2
        expected[row, column, direction] += np.hypot(dy[y, x], dx[y, x]) * share * np.exp(-away / 2)
    found = gradient_histograms([image], directions=8, cells=3)[0]
    assert found == pytest.approx(np.sqrt(expected / expected.sum()).ravel(), abs=1e-5)


def test_blank_images_of_any_shade_have_no_edges():
    blanks = np.ones((3, 5, 7)) * np.reshape([0, -3, 200], (3, 1, 1))
    assert not gradient_histograms(straighten(blanks)).any()
