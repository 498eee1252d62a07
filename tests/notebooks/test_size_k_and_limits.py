"""What notebooks 05 to 07 say after a student changes a setting."""

import re

import pytest
import test_changed_settings
from PIL import Image

report = test_changed_settings.report
GAP = r"\bnan\b|\binf\b| – "


@pytest.mark.filterwarnings("ignore:algorithm='elkan'")
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("05_scaling_in_m", [("k = lab.k ", "k = 1 ")]),
        ("05_scaling_in_m", [("k = lab.k ", "k = 120 "), ("lab.size(1000)", "lab.size(120)")]),
        ("06_varying_k", [("ks = [", "ks = [1, m]  # "), ("lab.size(1000)", "lab.size(100)")]),
        ("06_varying_k", [("ks = [", "ks = [7]  # ")]),
    ],
)
def test_the_extremes_of_k_leave_no_gap_in_the_text(report, name, changes):
    assert not re.findall(f"{GAP}|ublished", report(name, *changes))


@pytest.mark.parametrize("name", ["05_scaling_in_m", "06_varying_k"])
@pytest.mark.parametrize("published", [True, False])
def test_the_comparison_can_be_left_out(report, name, published):
    text = report(name, published=published)
    assert ("ublished" in text) == ("5,503.4" in text) == published


def test_a_picture_of_one_colour_is_compressed_without_our_credit(report, tmp_path):
    Image.new("L", (30, 50), 90).save(tmp_path / "own.png")
    text = report("07_strengths_and_limits", ("file = None", f"file = r'{tmp_path / 'own.png'}'"))
    assert "30 × 50 pixels" in text and "an error of 0.0" in text
    assert not re.findall(f"{GAP}|danielbuechele", text)
