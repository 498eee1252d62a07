"""Images, centres and the members of clusters, as pictures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from kmeans_core import Run
from kmeans_lab.experiments.scores import contingency, votes
from kmeans_lab.locale import _
from kmeans_lab.plots.style import BLUE, RED, WIDTH, literal, new_figure

__all__ = ["centers", "image_grid", "image_rows", "members", "samples", "start_and_end"]

type Shape = tuple[int, int]
_GAP = 0.08  # between tiles, as a share of a tile
_TITLE_LINE = 0.19  # inches
_MAX_HEIGHT = 6.5  # inches


def draw_tiles(
    axes: Axes, rows: Sequence[Any], shape: Shape, *, headroom: float = 0.0
) -> tuple[float, float]:
    """Draw rows of flat images on one grey scale, and return a tile's width and height.

    Tile (row, column) has its top left corner at x = column, y = row. `headroom` is the share of
    each row left free for a title. One picture is far quicker to draw than an Axes for each image.
    """
    height, width = shape
    zoom = -(-24 // min(shape))  # so that tiny images still get a thin gap
    across = round(zoom * width * (1 + _GAP))
    down = round(zoom * height * (1 + _GAP) / (1 - headroom))
    columns = max(len(row) for row in rows)
    sheet = np.full((len(rows) * down, columns * across), np.nan)
    for r, row in enumerate(rows):
        for c, image in enumerate(row):
            tile = np.reshape(image, shape).repeat(zoom, axis=0).repeat(zoom, axis=1)
            sheet[r * down :, c * across :][: tile.shape[0], : tile.shape[1]] = tile
    low, high = np.nanmin(sheet), np.nanmax(sheet)
    paper = low - 0.05 * (high - low)  # a faint tint shows where each tile ends
    extent = (0, columns, len(rows), 0)
    axes.imshow(sheet, vmin=paper, vmax=high, extent=extent, aspect=down / across)
    axes.set(xticks=[], yticks=[], frame_on=False, ylim=(len(rows) - headroom, -headroom))
    axes.tick_params(length=0)
    axes.grid(False)
    return zoom * width / across, zoom * height / down


def _new_sheet(height: float) -> tuple[Figure, Axes]:
    figure, axes = new_figure(height=min(height, _MAX_HEIGHT))
    figure.set_layout_engine("compressed")  # the usual layout clips labels beside a fixed aspect
    return figure, axes


def _tile_size(shape: Shape, columns: int) -> tuple[float, float]:
    """The width and height, in inches, of an image in a grid."""
    width = WIDTH / max(columns, 10)
    return width, width * shape[0] / shape[1]


def _short(label: object, limit: int = 11) -> str:
    text = str(label)
    return literal(text if len(text) <= limit else f"{text[: limit - 1]}…")


def _largest(n: int, k: int) -> str:
    return _("The {n} largest of {k} clusters").format(n=n, k=k)


def image_grid(
    images: ArrayLike, shape: Shape, titles: Sequence[Any] | None = None, columns: int = 10
) -> Figure:
    """Images in a grid, each under its title."""
    images = np.asarray(images)
    texts = [] if titles is None else [str(title).split("\n") for title in titles]
    tile, tile_height = _tile_size(shape, columns)
    title_height = _TITLE_LINE * max(map(len, texts), default=0)
    row_height = tile_height + title_height
    rows = [images[at : at + columns] for at in range(0, len(images), columns)]
    figure, axes = _new_sheet(len(rows) * row_height + 0.1)
    width, _height = draw_tiles(axes, rows, shape, headroom=title_height / row_height)
    for at, lines in enumerate(texts):
        row, column = divmod(at, columns)
        text = "\n".join(_short(line, round(12.5 * tile)) for line in lines)
        axes.text(column + width / 2, row - 0.02, text, ha="center", va="bottom", fontsize=9)
    return figure


def image_rows(rows: Mapping[str, Any], shape: Shape, limit: int = 30) -> Figure:
    """Named rows of images, such as a start above its final centres. At most `limit` a row."""
    shown = [np.asarray(row)[:limit] for row in rows.values()]
    longest = max(map(len, rows.values()))
    tile = (WIDTH - 1.2) / np.clip(longest, 12, limit) * shape[0] / shape[1]
    figure, axes = _new_sheet(len(shown) * tile + (0.4 if longest > limit else 0.1))
    if longest > limit:
        axes.set_title(_("The first {n} of {total}").format(n=limit, total=longest), loc="left")
    _width, height = draw_tiles(axes, shown, shape)
    axes.set_yticks(np.arange(len(shown)) + height / 2, [literal(name) for name in rows])
    return figure


def samples(X: np.ndarray, y: np.ndarray, shape: Shape, n: int = 36) -> Figure:
    """The first n images, each under its number and its label."""
    titles = [_("no. {n}").format(n=at + 1) + f"\n{label}" for at, label in enumerate(y[:n])]
    return image_grid(X[:n], shape, titles, columns=12)


def start_and_end(X: np.ndarray, runs: Sequence[Run], shape: Shape) -> Figure:
    """The images that seeded each of the first few runs, above the centres that they became."""
    rows: dict[str, np.ndarray] = {}
    several = len(runs) > 1
    start, end = (_("Start of run {n}"), _("End of run {n}")) if several else (_("Start"), _("End"))
    for n, run in enumerate(runs[:5], start=1):
        rows |= {start.format(n=n): X[run.initial_rows], end.format(n=n): run.centers}
    return image_rows(rows, shape)


def centers(run: Run, shape: Shape, truth: ArrayLike | None = None, columns: int = 0) -> Figure:
    """A run's centres under their clusters' sizes. With `truth`, named and ordered by vote."""
    k = len(run.centers)
    sizes = np.bincount(run.labels, minlength=k)
    titles = [f"n={size:,}" for size in sizes]
    columns = columns or (10 if k <= 30 else 15)
    # More rows than fit would shrink the tiles, and their titles would run together.
    rows = max(int(_MAX_HEIGHT / (_tile_size(shape, columns)[1] + 2.5 * _TITLE_LINE)), 1)
    order = np.sort(np.argsort(-sizes, kind="stable")[: rows * columns])
    if truth is not None:
        names = votes(run, truth)
        order = order[np.argsort(names[order], kind="stable")]
        titles = [f"{name}\n{size}" for name, size in zip(names, titles, strict=True)]
    figure = image_grid(run.centers[order], shape, [titles[j] for j in order], columns)
    if len(order) < k:
        figure.suptitle(_largest(len(order), k), fontsize="medium")
    return figure


def members(run: Run, X: np.ndarray, shape: Shape, truth: ArrayLike, limit: int = 20) -> Figure:
    """A row for each cluster: its centre, then its members from the nearest outwards.

    Members outside the majority are framed. Of a cluster larger than `limit`, members are taken
    at even steps. Of more than 12 clusters, the 12 largest are shown.
    """
    truth = np.asarray(truth)
    names = votes(run, truth)
    counts = contingency(run.labels, truth, len(names)).to_numpy()
    largest = np.argsort(-counts.sum(axis=1), kind="stable")[:12]
    clusters = sorted(largest, key=lambda j: (names[j], j))
    shown = []
    for j in clusters:
        rows = np.flatnonzero(run.labels == j)
        rows = rows[np.argsort(np.linalg.norm(X[rows] - run.centers[j], axis=1), kind="stable")]
        shown.append(rows[np.linspace(0, len(rows) - 1, min(len(rows), limit)).astype(int)])
    tiles = [[run.centers[j], *X[rows]] for j, rows in zip(clusters, shown, strict=True)]
    figure, axes = _new_sheet(0.34 * len(clusters) + 0.4)
    width, height = draw_tiles(axes, tiles, shape)
    for row, (j, rows) in enumerate(zip(clusters, shown, strict=True)):
        strays = (np.flatnonzero(truth[rows] != names[j]) + 1).tolist()
        for column, color in [(0, BLUE), *((column, RED) for column in strays)]:
            frame = Rectangle((column, row), width, height, fill=False, color=color, clip_on=False)
            axes.add_patch(frame)
    tick = _("{vote}: {n:,} of {size:,}")
    ticks = [
        tick.format(vote=_short(names[j]), n=counts[j].max(), size=counts[j].sum())
        for j in clusters
    ]
    axes.set_yticks(np.arange(len(clusters)) + height / 2, ticks)
    cut = f"\n{_largest(len(clusters), len(names))}" if len(clusters) < len(names) else ""
    figure.suptitle(_("Centre, then members from nearest to farthest") + cut, fontsize="medium")
    return figure
