"""One look for every figure: colour-blind safe, and legible from the back of a room."""

from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

from kmeans_lab.fonts import font_families

# Okabe and Ito's colours, then three of Paul Tol's, so that ten clusters get ten colours.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, "#332288", "#999933", "#882255", YELLOW)
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
MARKERS = "osD^vP<>Xh"
WIDTH = 8.0  # inches


def use_style() -> None:
    """Set Matplotlib's defaults, so that a reader's own plots match the report's."""
    settings: dict[Any, Any] = {
        "font.family": font_families(),
        "font.size": 11,
        "text.color": INK,
        "figure.figsize": (WIDTH, 3.2),
        "figure.constrained_layout.use": True,
        "figure.facecolor": "white",
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.titlesize": 11,
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.formatter.use_mathtext": True,
        "axes.formatter.useoffset": False,
        "grid.color": "#EBEBEB",
        "xtick.labelsize": 10,
        "ytick.labelsize": 10,
        "legend.fontsize": 10,
        "legend.frameon": False,
        "lines.linewidth": 2,
        "image.cmap": "gray_r",
        "image.interpolation": "nearest",
    }
    matplotlib.rcParams.update(settings)


def new_figure(
    rows: int = 1, columns: int = 1, *, height: float = 3.2, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, at the report's size and outside pyplot's list of open figures."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def percent_axis(axis: Any) -> None:
    """Show an axis of fractions as round percentages. Its label should carry the (%)."""
    axis.get_major_locator().set_params(steps=[1, 2, 5, 10])
    axis.set_major_formatter(lambda fraction, _: f"{100 * fraction:.4g}".replace("-", "−"))


def literal(text: object) -> str:
    """Text from a user's file, safe from being read as a formula in a figure."""
    return str(text).replace("$", r"\$")
