"""Formulas as MathJax draws them, and as Word's equations."""

import re
import zipfile

import pytest
from handmade import text, written
from lxml import etree

from kmeans_lab.export.writing.equations import equation
from kmeans_lab.export.writing.formulas import set_formulas

ODD_TEX = [
    r"{\rm loss} + {\bf w} {\large v} \bm{u} {p \over q} {m \choose 2}",
    r"\mathop{\arg\max}\limits_{c} f \hspace{3mm} \mbox{when } \color{blue}{g}",
    r"\begin{array}{r|l} 7 & 8 \\ \hline 9 & 0 \end{array} \boxed{\cancel{z}} \sqrt[3]{w}",
    r"\begin{align} p &= q \tag{4} \\ &= \underbrace{r + s}_{t} \end{align}",
    r"\sideset{_a}{^b}\prod {}^{n}C \phantom{0} \int_0^1 \bigcup_i A_i \in (0, 1]",
]


def office(tex):
    (formula,) = set_formulas([(tex, True)])
    assert not formula.error
    return etree.fromstring(f'<root xmlns:m="m" xmlns:w="w">{equation(formula.mathml)}</root>')


def found(tree, path):
    return tree.xpath(path, namespaces={"m": "m"})


@pytest.mark.parametrize(
    ("tex", "path", "expected"),
    [
        (r"\left\| a-b \right\|_2^3", "//m:sSubSup/m:e/m:d//m:begChr/@m:val", ["‖"]),
        (r"\big\| a \big\|", "//m:t/text()", ["∥", "a", "∥"]),
        (r"\widehat{abc}", "//m:acc/m:e//m:t/text()", ["a", "b", "c"]),
        (r"\overline{abc}", "//m:bar/m:e//m:t/text()", ["a", "b", "c"]),
        (r"\begin{array}{cc} 12 & 34 \end{array}", "//m:mr/m:e[2]//m:t/text()", ["34"]),
        (r"\begin{cases} 5 \\ 6 \end{cases}", "//m:d/m:e/m:m/m:mr//m:t/text()", ["5", "6"]),
        (r"\sum_{i} a_i + b", "//m:nary/m:e//m:t/text()", ["a", "i"]),
        (r"\mathbb{R} \boldsymbol{\mu}", "//m:t/text()", ["ℝ", "𝝁"]),
        (r"x \tag{7}", "//m:mr/m:e[2]//m:t[contains(., '7')]/text()", ["(7)"]),
        (r"[0, 1)", "//m:r[m:rPr/m:lit]/m:t/text()", ["[", ",", ")"]),
        (r"\text{a<b \& c}", "//m:r[m:rPr/m:nor]/m:t/text()", ["a<b\xa0&\xa0c"]),
    ],
)
def test_word_gets_the_structure_of_the_formula(tex, path, expected):
    assert [part.replace(" ", "\xa0") for part in found(office(tex), path)] == expected


@pytest.mark.parametrize("tex", ODD_TEX)
def test_word_loses_no_letter_or_digit(tex):
    (formula,) = set_formulas([(tex, True)])
    in_word = "".join(found(office(tex), "//m:t/text()"))
    assert sorted(re.findall("[a-t0-9]", in_word)) == sorted(re.findall("[a-t0-9]", formula.text))


def test_sizes_follow_the_shape_of_the_formula():
    sources = [r"\left\| a \right\|", r"\| a \|", "a", "a_j", r"\begin{cases} 5 \\ 6 \end{cases}"]
    sized, plain, letter, lowered, cases = set_formulas((tex, False) for tex in sources)
    assert sized.height == pytest.approx(plain.height) and plain.width > letter.width
    assert lowered.depth > letter.depth + 0.1 and cases.height > 2


def test_a_command_or_a_label_serves_other_formulas():
    sources = [
        r"\eqref{a}",
        r"\newcommand{\R}{q}",
        r"\R \tag{5} \label{a}",
        r"\R \tag{5} \label{a}",
    ]
    formulas = set_formulas((tex, True) for tex in sources)
    assert [formula.text for formula in formulas] == ["(5)", "", "q(5)", "q(5)"]


def test_odd_formulas_reach_every_format_and_word_keeps_its_schema(capsys):
    *_, word = written([text(f"Inline ${tex}$ and $${tex}$$") for tex in ODD_TEX])
    assert capsys.readouterr().err == ""
    tree = etree.fromstring(zipfile.ZipFile(word).read("word/document.xml"))
    assert len(tree.findall(".//{*}oMath")) == 2 * len(ODD_TEX)
    assert not tree.xpath("//m:rPr[m:nor and (m:sty or m:scr)]", namespaces=tree.nsmap)
    margins = {etree.QName(name).localname for name in tree.find(".//{*}pgMar").attrib}
    assert margins == {"top", "right", "bottom", "left", "header", "footer", "gutter"}
