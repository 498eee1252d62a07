"""Sending a script, with its data and pictures, to the browser."""

import json
from base64 import b64encode
from collections.abc import Iterable
from importlib.resources import files
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from PIL import Image

from kmeans_lab.lab import outputs
from kmeans_lab.lab.notebook import PRINT_DPI, SCREEN_DPI, show_captioned
from kmeans_lab.locale import _
from kmeans_lab.plots.style import PALETTE


def _asset(name: str) -> str:
    return (files("kmeans_lab.classroom") / "assets" / name).read_text(encoding="utf-8")


def script(names: Iterable[str], **values: Any) -> str:
    """These files of assets/ in a scope of their own, where the values are constants."""
    constants = [
        f"const {name} = {json.dumps(value, separators=(',', ':'))};".replace("<", r"\u003c")
        for name, value in values.items()
    ]
    return "\n".join(["(() => {", *constants, *map(_asset, names), "})();"])


def show_player(
    still: Figure,
    program: list[str],
    data: Any,
    words: dict[str, str],
    caption: str,
    slide: str | None,
    name: str | None,
) -> None:
    """Show the still, and then a script that puts the player in its place.

    They are two outputs, because whatever refuses to run a script must still show the picture.
    """
    still.savefig(png := BytesIO(), format="png", dpi=PRINT_DPI, metadata={"Software": None})
    picture = {"image/png": b64encode(png.getvalue()).decode(), "text/plain": "<Player>"}
    show_captioned(
        picture, "player", caption, slide, name, round(still.get_figwidth() * SCREEN_DPI)
    )
    shared = {
        "objective": _("Objective (SSE)"),
        "scene": _("The points in the colours of their clusters, and the centres as crosses"),
    }
    values = {"data": data, "words": shared | words, "colors": PALETTE}
    code = script(["frame.js", *program], styles=_asset("frame.css"), **values)
    note = _("This is only a still. For the player, choose Run, then Run All Cells.")
    outputs.show({"application/javascript": code, "text/markdown": note}, "script")


def sprite_sheet(grid: np.ndarray) -> str:
    """The URL of one grey picture of a (rows, columns, height, width) grid of images."""
    low, high = float(grid.min()), float(grid.max())
    is_ink = rcParams["image.cmap"] != "gray"  # as in the figures: a photograph's 0 is black
    brightness = high - grid if is_ink else grid - low
    greys = (255 * brightness / (high - low or 1)).round().astype(np.uint8)
    rows, height = grid.shape[0], grid.shape[2]
    Image.fromarray(greys.swapaxes(1, 2).reshape(rows * height, -1)).save(png := BytesIO(), "png")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
