"""One look for every figure: colour-blind safe, and legible from the back of a room."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib import font_manager
from matplotlib.figure import Figure

from kmeans_lab import locale

# Okabe and Ito's colours, then three of Paul Tol's, so that ten clusters get ten colours.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, "#332288", "#999933", "#882255", YELLOW)
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
MARKERS = "osD^vP<>Xh"
WIDTH = 8.0  # inches

CHINESE_FONTS = (
    *("Microsoft YaHei", "SimHei", "SimSun"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Heiti TC", "Songti SC", "Arial Unicode MS"),  # macOS
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC"),  # Linux
    *("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
)


def font_families() -> list[str]:
    """Matplotlib's own font and the system's Chinese ones. Each has glyphs that the other lacks."""
    # Many have no bold, which is harmless, but would be logged under every figure.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    if not set(font_manager.get_font_names()) & set(CHINESE_FONTS):
        _add_new_fonts()
    installed = set(font_manager.get_font_names())
    chinese = [name for name in CHINESE_FONTS if name in installed][:2]
    # A label with a formula in it is set in the first font alone.
    return [*chinese, "DejaVu Sans"] if locale.current() == "zh" else ["DejaVu Sans", *chinese]


def _add_new_fonts() -> None:
    """Matplotlib lists the fonts once, and so misses the one that we told the user to install."""
    fonts = font_manager.fontManager
    for file in set(font_manager.findSystemFonts()) - {font.fname for font in fonts.ttflist}:
        with suppress(OSError, RuntimeError):  # a kind of font that it cannot draw
            fonts.addfont(file)
    if set(font_manager.get_font_names()) & set(CHINESE_FONTS):  # Let other processes see it too.
        saved = Path(matplotlib.get_cachedir(), f"fontlist-v{fonts.__version__}.json")
        font_manager.json_dump(fonts, saved)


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
