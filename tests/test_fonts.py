import subprocess
import sys

import matplotlib
import pytest
from matplotlib import font_manager

from kmeans_lab import locale
from kmeans_lab.fonts import font_families
from kmeans_lab.plots import style


@pytest.mark.parametrize("font", ["Microsoft YaHei", "PingFang SC", "Noto Sans CJK JP"])
def test_each_systems_chinese_font_is_the_fallback(font, monkeypatch):
    monkeypatch.setattr(font_manager, "get_font_names", lambda: ["Arial", font])
    assert font_families() == ["DejaVu Sans", font]


def test_a_font_installed_after_matplotlib_is_found_by_every_process(
    chinese_font, tmp_path, monkeypatch
):
    fonts = font_manager.fontManager
    monkeypatch.setattr(fonts, "ttflist", [font for font in fonts.ttflist if "DejaVu" in font.name])
    monkeypatch.setattr(matplotlib, "get_cachedir", lambda: tmp_path)
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    font_manager.json_dump(fonts, tmp_path / f"fontlist-v{fonts.__version__}.json")
    listing = "from matplotlib import font_manager; print(font_manager.get_font_names())"
    assert font_families()[1] in subprocess.check_output([sys.executable, "-c", listing], text=True)


def test_a_chinese_label_can_hold_a_formula(chinese_font, caplog):
    locale.use("zh")
    with matplotlib.rc_context():
        style.use_style()
        figure, axes = style.new_figure()
        axes.set_xlabel("簇的个数 $k$")
        figure.draw_without_rendering()
    assert "glyph" not in caplog.text
