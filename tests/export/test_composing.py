"""What joins the report and what stays out, its numbers and links, and its front matter."""

import re
import sys
import zipfile
from pathlib import Path

import pypdf
import pytest
from handmade import (
    code,
    figure,
    finding,
    ran,
    reads,
    report,
    setup,
    shown,
    text,
    words,
    working_copy,
    written,
)

from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.reading.pieces import FIRST_PROMPT, needed_cells
from kmeans_lab.export.writing import pandoc
from kmeans_lab.lab.findings import findings_markdown

ASK = "*What surprised\nyou?*"


def ours(cell, *tags, typed=None):
    """A cell as we ship it, or with other text typed into it."""
    cell.metadata.update(tags=list(tags), kmeans_lab={"given": cell.source})
    cell.source = cell.source if typed is None else typed
    return cell


def check(name, status):
    message = f"{name} is {status}."
    return shown("check", {"text/plain": message}, name=name, status=status, message=message)


def titles(cells, **request):
    return [piece.words for piece in report(cells, **request).body if piece.level]


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("{}", ""),
        ("", ""),
        ("Mine.", "1.1 Reflection Mine."),
        ("{}\n\nMine.", "1.1 Reflection Mine."),
        ("Mine. {} More.", "1.1 Reflection Mine. More."),
    ],
)
def test_a_prompt_stays_out_and_what_was_typed_in_it_does_not(released, typed, kept):
    old = text(typed.format(FIRST_PROMPT), metadata={"tags": ["hint"]})
    cell = old if released else ours(text(ASK), "prompt", typed=typed.format(ASK))
    cells = [
        text("# Summary"),
        ran("lab.findings()"),
        text("## Reflection"),
        cell,
        text("<!-- -->"),
    ]
    assert reads(cells) == f"1 Summary {kept}".strip()


def test_text_typed_inside_a_prompt_is_kept():
    assert "a lot" in reads([ours(text(ASK), "prompt", typed="*What surprised me a lot\nyou?*")])


def test_a_hint_of_the_users_own_stays_out():
    assert reads([text("Psst.", metadata={"tags": ["hint"]})]) == "1 One"


def test_a_finding_is_left_out_with_its_cell(tmp_path):
    cells = [ran("f()", finding("Kept.")), ran("f()", finding("Tagged."), tags=["no-report"])]
    cells += [
        ran("all()", shown("findings", {})),
        text("## Exercises"),
        ran("f()", finding("Done.")),
    ]
    document = report(cells)
    working_copy(tmp_path, {"01_one": cells})
    for seen in (document.front[0].words, reads(cells), findings_markdown(tmp_path)):
        assert "Kept." in seen and not re.search("Tagged|Done", seen)
    assert "Done." in report(cells, exercises=True).front[0].words


def exercises(answer="pass", status="untried"):
    return [
        text("# 一\n正文"),
        ours(text("## 练习"), "exercises"),
        ours(text("First task"), "exercise"),
        ours(ran("pass", check("assign", status)), typed=answer),
        ours(text("Second task"), "exercise"),
        ours(ran("pass", check("update", "untried"))),
        code(""),
    ]


def test_only_exercises_that_were_worked_on_are_handed_in():
    worked = exercises("return 0", "failed")
    assert reads(worked) == reads(exercises(), exercises=True) == "1 一 正文"
    assert reads(worked, exercises=True).endswith("练习 First task return 0 assign is failed.")
    added = reads([*exercises(), text("My proof")], exercises=True)
    assert "Second task" in added and "My proof" in added and "First task" not in added


def test_work_that_is_left_out_with_the_exercises_is_pointed_out(capsys):
    written(exercises(), ["html"])
    assert capsys.readouterr().err == ""
    written([*exercises(), text("My own idea")], ["html"])
    assert re.fullmatch(
        r"01_one.ipynb, cell 8 .* --exercises includes it\n", capsys.readouterr().err
    )


def test_a_section_typed_into_the_cell_that_opens_the_exercises_is_kept():
    cell = ours(text("## 练习"), "exercises", typed="## Mine\nWords\n## 练习\nTask")
    assert reads([cell]) == "1 One 1.1 Mine Words"


def test_the_table_of_checks_lists_those_outside_the_exercises_too():
    cells = [ran("c()", check("own_steps", "passed")), *exercises("return 0", "failed")]
    (table,) = report(cells, exercises=True).front
    assert [[cell.text_content() for cell in row[1:]] for row in table.html.iter("tr")][1:] == [
        ["own_steps", "Passed", ""],
        ["assign", "Failed", "assign is failed."],
        ["update", "Not tried", ""],
    ]
    assert report(cells).front == []


def test_the_cells_to_run_do_not_depend_on_outputs(tmp_path):
    cells = [code("x = 1"), code("%%say\nSo."), text("## Exercises"), code("y = 2")]
    notebook = Notebook.read(working_copy(tmp_path, {"01_one": cells}) / "01_one.ipynb")
    assert needed_cells(notebook, exercises=False) == [0, 1]
    assert needed_cells(notebook, exercises=True) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("said", "first"),
    [
        ("It gains 2.5 points. k-means stops.", "It gains 2.5 points."),
        ("As Ng et al. (2002) say, $a. b$ holds! More.", "As Ng et al. (2002) say, a. b holds!"),
        ("准确率为 58.5%。其余从略。", "准确率为 58.5%。"),
        ("他说“很好。”然后走了。", "他说“很好。”"),
        ("No stop", "No stop"),
    ],
)
def test_the_abstract_is_its_own_sentences_and_then_the_first_of_each_finding(said, first):
    outputs = [finding(said), finding("Ours.", abstract=False)]
    outputs += [shown("abstract", {"text/markdown": "We asked."})]
    (abstract,) = report([ran("f()", *outputs)]).front
    assert [p.text_content() for p in abstract.html.iter("p")] == ["We asked.", first]
    assert "We asked" not in reads([ran("f()", *outputs)])


def test_sections_take_their_notebooks_numbers():
    notebooks = {
        "00_a": [text("# A\n## B\n# Extra\n## C")],
        "01_d": [text("# D")],
        "07_e": [text("# E")],
        "mine": [text("# F\n# G\n## H")],
    }
    assert titles(notebooks) == [
        "0 A",
        "0.1 B",
        "Extra",
        "0.2 C",
        "1 D",
        "7 E",
        "8 F",
        "9 G",
        "9.1 H",
    ]
    assert titles({"hand_in": [text("# A\n# B")]}) == ["1 A", "2 B"]
    assert titles(notebooks, numbered=False)[:2] == ["A", "B"]


def test_a_typed_number_is_not_doubled():
    typed = [
        "三、模型",
        "1. Aim",
        "（二）求解",
        "3.3 Method",
        "3.4 runs",
        "100 runs",
        "2.5 times as fast",
    ]
    cells = [text(f"# {typed[0]}"), *(text(f"## {title}") for title in typed[1:])]
    assert titles({"mine": cells}) == [*typed[:5], "3.5 100 runs", "3.6 2.5 times as fast"]


def test_a_reference_by_name_becomes_a_linked_number_in_every_format():
    table = shown("table", {"text/html": "<table><td>1</table>"}, name="t", caption="T")
    cells = [text("See [Figure](#b), [Table](#t), [this one](#a) and [Lloyd](#lloyd-1982).")]
    cells += [ran("f()", figure("a", "A"), table, figure("b", "B"))]
    web, pdf, word = written(cells)
    for file in (web, pdf, word):
        assert "See Figure 2, Table 1, this one and Lloyd." in words(file)
        assert re.search("Figure 2. B.*Least squares", words(file))
    assert len(pypdf.PdfReader(pdf).pages[1].annotations) == 4
    for source, link, target in [
        (web.read_text(encoding="utf-8"), 'href="#', ' id="'),
        (zipfile.ZipFile(word).read("word/document.xml").decode(), 'w:anchor="', 'w:name="'),
    ]:
        links, targets = (set(re.findall(f'{key}([^"]+)', source)) for key in (link, target))
        assert {"figure-1", "figure-2", "table-1", "lloyd-1982"} <= links <= targets | {"top"}


def test_a_reference_to_a_notebook_that_was_left_out_reads_well(tmp_path):
    working_copy(tmp_path, {"05_size": [code('lab.figure(f, "cost", "Cost.")')]})
    cells = [
        text("[Figure](#cost) shows it, as does [Figure](#cost) of [section 5](05_size.ipynb).")
    ]
    assert reads(cells).endswith(
        "A figure in notebook 05 shows it, as does a figure in notebook 05 of section 5."
    )


@pytest.mark.parametrize(
    ("typed", "works"),
    [
        ("Lloyd (1982) and (LeCun et al., 1998)", ["lloyd-1982", "lecun-1998"]),
        ("见Lloyd（1982）和（Arthur 和 Vassilvitskii，2007）", ["lloyd-1982", "arthur-2007"]),
        ("Jing 和 Hao, or [it](#published-report)", ["jing-hao", "published-report"]),
        ("Lloyd's algorithm, `Elkan (2003)`, Hoyer (1999)", []),
    ],
)
def test_citations_are_found_in_any_language(typed, works):
    body = report([text(typed)]).body
    assert [link.get("href")[1:] for link in body[1].html.iter("a")] == works
    assert set(body[-1].html.xpath(".//span/@id")) == set(works)


def test_the_cover_takes_any_field_and_the_record_says_when():
    cover = {"student_id": 7, "class": "B", "lab_room": "{x}", "学院": "数学", "course": ""}
    details = report([text("A")], cover=cover).cover["details"]
    assert details == ["Student ID: 7", "Class: B", "Lab room: {x}", "学院: 数学"]
    cells = [setup(time="2030-01-03T09:00:00+08:00"), setup(time="2030-01-02T17:30:00+08:00")]
    assert "timed: 2030-01-02 17:30 to 2030-01-03 09:00." in reads(cells)


@pytest.mark.usefixtures("chinese_font")
def test_a_chinese_report_has_no_english_of_ours():
    cells = [text("# 引言\n见[图](#a)，“引号”。"), ran("f()", figure("a", "中心"), finding("好。"))]
    web, pdf, word = written(cells, lang="zh")
    for file in (web, pdf, word):
        assert re.search(r"20\d\d ?年.*摘要.*见图 ?1", words(file))
        assert not re.search("[A-Za-z]{2}", words(file))
    styles = zipfile.ZipFile(word).read("word/styles.xml").decode()
    assert re.search('w:eastAsia="zh-CN".*w:eastAsia="SimSun"', styles, re.S)
    assert 'w:firstLineChars="200"' in styles


@pytest.mark.skipif(sys.platform == "win32", reason="makes programs of shell scripts")
def test_a_pandoc_that_cannot_start_gives_way_to_one_on_the_path(tmp_path, monkeypatch, refusal):
    working = Path(pandoc.program())
    broken = tmp_path / "site" / "pypandoc" / "files" / "pandoc"
    broken.parent.mkdir(parents=True)
    (broken.parent.parent / "__init__.py").touch()
    broken.write_bytes(b"\xcf\xfa\xed\xfe for another processor")
    broken.chmod(0o755)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.delitem(sys.modules, "pypandoc", raising=False)
    monkeypatch.setattr(pandoc, "program", pandoc.program.__wrapped__)
    monkeypatch.setenv("PATH", str(tmp_path))
    working_copy(tmp_path, {"01_one": [code("open('ran', 'w')")]})
    assert "pandoc.org" in refusal("report") and not (tmp_path / "ran").exists()
    (tmp_path / "pandoc").symlink_to(working)
    assert "Words" in words(written([text("Words")], ["docx"])[0])
