"""The fonts of the figures. Chinese comes from the system's."""

import logging
from contextlib import suppress
from pathlib import Path

import matplotlib
from matplotlib import font_manager

from kmeans_lab import locale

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
