"""What some tests need from the system. Without it they are skipped, except in CI."""

import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def chromium():
    return require(shutil.which("chromium"), "chromium on the PATH")


@pytest.fixture(scope="session")
def chinese_font():
    from kmeans_lab.plots.style import font_families

    require(font_families()[1:], "a Chinese font, such as Noto Sans CJK")
