import html
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html_mistune

from kmeans_lab import formats
from kmeans_lab.experiments.estimates import Estimate


def test_numbers_read_as_in_print():
    assert [formats.duration(s) for s in (0.00042, 0.038, 4.12)] == ["0.42 ms", "38 ms", "4.1 s"]
    assert [formats.signed(gap) for gap in (0.047, -0.047, 1e-9)] == ["+4.7", "−4.7", "0.0"]
    assert [formats.amount(x) for x in (0, 12.5, 1234.56, 2e8)] == [
        "0",
        "12.500",
        "1,234.6",
        "200,000,000",
    ]
    assert [formats.listing(items) for items in ([], [1], [1, 2, 3])] == ["none", "1", "1, 2 and 3"]
    assert [formats.span(v, "percent", 0) for v in ([0.5, 0.501], [0.6, 0.5])] == [
        "50%",
        "50% to 60%",
    ]
    assert formats.interval(Estimate(0.01, -0.002, 0.022), "points") == "95% interval −0.2 to 2.2"
    assert "too little data" in formats.interval(Estimate(0.5, math.nan, math.nan))


@pytest.mark.parametrize("style", formats.STYLES.values())
@pytest.mark.parametrize("value", [math.nan, math.inf, -0.0])
def test_no_style_prints_nan_or_a_negative_zero(style, value):
    assert not re.search("nan|inf|[-−]0", style(value))


@given(st.text("ab1 *_`[]()<>$&#~^|@\\!;:\"'猫\n", max_size=30))
def test_any_text_survives_markdown(text):
    page = markdown2html_mistune(f"x {formats.plain(text)} y")
    seen = html.unescape(re.sub("</?(p|span)>", "", page))
    assert seen.split() == ["x", *text.split(), "y"]
