import numpy as np
import pandas as pd
import pytest

from kmeans_lab.lab.say import TextError, render


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{1}{m} \sum_j \bar{x}_{j\ell}$ and $\text{\# of points}$",
        r"$\newcommand{\norm}[1]{\|{#1}\|}$ and $x^{ {2} }$",
        "$$\\begin{aligned}a &= b \\\\\n&= \\frac{a}{\\sqrt{b}}\\end{aligned}$$",
        "- one\n    - two\n\nA line  \nand 50% {more}.",
    ],
)
def test_tex_and_markdown_stay_as_typed(text):
    assert render(text, {"m": 5, "x": 1}) == text


@pytest.mark.parametrize(
    "tex", [r"\frac{{m}}{2}", r"\frac{1}{{m}}", "x^{{10}}", r"{{a}\over b}", "{{ m }"]
)
def test_two_braces_of_tex_get_advice(tex):
    with pytest.raises(TextError, match="write { {"):
        render(f"${tex}$", {"m": 5, "a": 1})


@pytest.mark.parametrize(
    "text",
    [
        *("{{ wrong }}", "{{ m.wrong }}", "{% if wrong %}x{% endif %}", "{{ m | wrong }}"),
        *(f"{{{{ wrong | {style} }}}}" for style in ("percent", "amount", "span", "interval")),
    ],
)
def test_a_wrong_name_is_named(text):
    with pytest.raises(TextError, match="wrong"):
        render(text, {"m": 5})


def test_arrays_and_columns_work_as_in_python():
    names = {"X": np.arange(6).reshape(3, 2), "shares": pd.Series([0.5, 0.25])}
    text = "{{ X[1:, 0].sum() }}; {{ X[::2].sum() }}; {{ shares | map('percent', 0) | listing }}"
    assert render(text, names) == "6; 10; 50% and 25%"


def test_only_a_typed_blank_line_ends_a_paragraph():
    text = "{% set n = 2 %}\nOne.\n{% if n > 5 %}No.{% endif %}\n{{ n }}{{ n }}.\n\nNext.\n"
    assert render(text, {}) == "One.\n22.\n\nNext."


def test_the_cell_shows_prose_findings_and_the_abstract(run_cell, shown):
    run_cell("%load_ext kmeans_lab\nshare = 0.586")
    for line in ("", "finding", "finding answers=2", "abstract"):
        run_cell(f"%%say {line}\nIt is {{{{ share | percent }}}}.")
    run_cell("%%say finding\n{% if share > 1 %}Never.{% endif %}")
    assert [tag for tag, bundle in shown if bundle["text/markdown"] == "It is 58.6%."] == [
        {"kind": "prose"},
        {"kind": "finding", "answers": None, "abstract": False},
        {"kind": "finding", "answers": 2, "abstract": False},
        {"kind": "abstract"},
    ]
    assert shown[-1][0] == {"kind": "abstract"}
    with pytest.raises(TextError, match="next line"):
        run_cell("%%say The mean is\nhigh.")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ('"On {{ m | number }} images."', "On 1,000 images."),
        ('"Class {{ name }}."', "Class &#42;{{ m }}&#42;."),
        ('f"Class {name}."', "Class *{{ m }}*."),
        (r'r"$\frac{{m}}{2}$ {#1} {%} {m}"', r"$\frac{{m}}{2}$ {#1} {%} {m}"),
    ],
)
def test_captions_and_findings_take_values_and_keep_all_else(typed, printed, run_cell, shown):
    run_cell("import kmeans_lab, pandas\nlab = kmeans_lab.setup()\nm, name = 1000, '*{{ m }}*'")
    run_cell(f"lab.table(pandas.DataFrame([1]), {typed})\nlab.finding({typed})")
    assert shown[1][0]["caption"] == shown[-1][1]["text/markdown"] == printed
