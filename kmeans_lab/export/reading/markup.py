"""Markdown and HTML, read as Jupyter reads them, into one small and harmless kind of HTML.

A formula becomes `<span class="formula">` around its TeX.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress

import mistune
from lxml import html
from lxml.html import HtmlElement
from PIL import ImageColor

from kmeans_lab.locale import _, current

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TABLE_PARTS = ("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td")
BLOCKS = {*HEADINGS, *TABLE_PARTS, "p", "div", "ul", "ol", "li", "blockquote", "pre", "hr"}
INLINES = {"a", "img", "br", "em", "strong", "del", "u", "sub", "sup", "mark", "code", "span"}
SYNONYMS = {
    **{"b": "strong", "i": "em", "s": "del", "strike": "del", "ins": "u", "font": "span"},
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("center", "figure", "figcaption", "details", "summary", "section"), "div"),
    **dict.fromkeys(("article", "header", "footer", "dl", "dt", "dd"), "div"),
}
UNSEEN = {"script", "style", "title", "template", "noscript"}
LIVE = {"iframe", "video", "audio", "object", "embed", "canvas"}
DEEPEST = 10  # Typst refuses quotations that nest much deeper.
CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")

_CODE = r"^[ >]*(?P<fence>```+|~~~+)[^`\n]*$(?s:.*?)(?:^[ >]*(?P=fence)|\Z)"
_CODE += r"|(?P<ticks>`+)(?!`)(?:.|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)|<!--(?s:.*?)-->|`+"
_OPENER = r"\$\$?|\\begin\{[a-z]*\*?\}"
_IN_MARKDOWN = re.compile(rf"{_CODE}|(?P<opener>{_OPENER}|\\\\[(\[])|\\\\\$|\\.", re.M)
_IN_HTML = re.compile(rf"(?P<opener>{_OPENER}|\\[(\[])|\\.")
_STAND_IN = re.compile("@\ue000(\\d+)@")

# The renderer of nbconvert. Importing that would take a second, and its own search for formulas
# comes after the tables are cut, so `$|x|$` would split a cell.
_render = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True),
    plugins=["strikethrough", "table", "url", "task_lists"]
    + [f"mistune.plugins.table.table_in_{block}" for block in ("list", "quote")],
)


def element(tag: str, *content: str | HtmlElement, style: str = "", **facts: str) -> HtmlElement:
    """A new element of the class `style`. A string in its content is only ever text."""
    made = html.Element(tag, {"class": style} if style else {}, **facts)
    for part in content:
        if not isinstance(part, str):
            made.append(part)
        elif len(made):
            made[-1].tail = (made[-1].tail or "") + UNPRINTABLE.sub("", part)
        else:
            made.text = (made.text or "") + UNPRINTABLE.sub("", part)
    return made


def contents(parent: HtmlElement) -> list[str | HtmlElement]:
    """What is in an element, to be moved into another."""
    return [parent.text or "", *parent]


def replace(old: HtmlElement, new: HtmlElement) -> None:
    new.tail = old.tail
    old.getparent().replace(old, new)


def note(words: str, why: str) -> HtmlElement:
    """What the reader sees in place of something that cannot be shown. `why` is for its author."""
    made = element("span", f"[{words}]", style="note")
    made.set("data-why", " ".join(UNPRINTABLE.sub("", why).split()))
    return made


def live_note(what: str) -> HtmlElement:
    why = f"{what} works only in Jupyter; show a picture of it too"
    return note(_("Interactive content: see the notebook"), why)


def from_markdown(text: str) -> HtmlElement:
    """A `<div>` of blocks. The formulas are taken out first, so that Markdown cannot touch them."""
    text = UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("@\ue000", "@"))
    found = list(_formulas(text, _IN_MARKDOWN))
    sources = [text[start:end] for start, end, _formula in found]
    parts, position = [], 0
    for number, (start, end, _formula) in enumerate(found):
        parts += [text[position:start], f"@\ue000{number}@"]
        position = end
    tree = _parse(str(_render("".join([*parts, text[position:]]))))

    def as_typed(words: str) -> str:
        return _STAND_IN.sub(lambda stand_in: sources[int(stand_in[1])], words)

    def formulas(words: str) -> Iterator[tuple[int, int, HtmlElement]]:
        for stand_in in _STAND_IN.finditer(words):
            formula = found[int(stand_in[1])][2]
            yield *stand_in.span(), element("span", formula.text, style=formula.get("class"))

    def dollars(words: str) -> Iterator[tuple[int, int, HtmlElement]]:
        """A dollar sign is typed with two backslashes: one for Markdown, and one for MathJax."""
        return ((*sign.span(), element("span", "$")) for sign in re.finditer(r"\\\$", words))

    weave(tree, dollars)
    weave(tree, formulas)
    for node in tree.iter() if found else ():  # What is left was in code, or in an attribute.
        node.text, node.tail = as_typed(node.text or ""), as_typed(node.tail or "")
        for name, value in node.items():
            node.set(name, as_typed(value.replace("@%EE%80%80", "@\ue000")))
    return tree


def from_html(text: str) -> HtmlElement:
    """A `<div>` of blocks, from the HTML of an output."""
    tree = _parse(UNPRINTABLE.sub("", text))
    if not re.search("(mathjax|tex2jax)_ignore", text):
        weave(tree, lambda words: _formulas(words, _IN_HTML))
    return tree


def one_line(markdown: str) -> list[str | HtmlElement]:
    """The content of a caption or a headline, where "1. Assign" is not a list."""
    tree = from_markdown("<span></span>" + " ".join(markdown.split()))
    _flatten(tree)
    return contents(tree)


def weave(
    tree: HtmlElement,
    find: Callable[[str], Iterator[tuple[int, int, HtmlElement]]],
    outside: str = "self::code or self::pre",
) -> None:
    """Put elements in place of the stretches of text that `find` gives as (start, end, element)."""
    for words in tree.xpath(f".//text()[not(ancestor::*[{outside}])]"):
        before, is_tail, position = words.getparent(), words.is_tail, 0
        for start, end, new in find(str(words)):
            setattr(before, "tail" if is_tail else "text", words[position:start])
            new.tail = words[end:]
            if is_tail:
                before.getparent().insert(before.getparent().index(before) + 1, new)
            else:
                before.insert(0, new)
            before, is_tail, position = new, True, end


def set_apart(first: HtmlElement, last: HtmlElement) -> None:
    """Give these neighbours a paragraph of their own, if they share one with text."""
    if first.getparent().tag in ("li", "div"):
        _only_blocks(first.getparent())
    paragraph = first.getparent()
    if paragraph.tag != "p":
        return
    nodes = list(paragraph)
    start, end = nodes.index(first), nodes.index(last) + 1
    after, last.tail = element("p", last.tail or "", *nodes[end:]), None
    paragraph.addnext(own := element("p", *nodes[start:end]))
    own.addnext(after)
    for line_break in after.xpath(
        "br[not(preceding-sibling::node()[self::* or normalize-space()])]"
    ):
        line_break.drop_tag()
    for part in (paragraph, after):
        if not part.text_content().strip() and not part.xpath(".//img | .//*[@data-anchor]"):
            part.drop_tree()


def _formulas(text: str, openers: re.Pattern[str]) -> Iterator[tuple[int, int, HtmlElement]]:
    """As in Jupyter, a formula ends outside its braces, and never crosses a blank line."""
    position = 0
    while match := openers.search(text, position):
        position, opener, depth = match.end(), match["opener"], 0
        if not opener:
            continue
        closer = opener.replace("begin", "end").replace("(", ")").replace("[", "]")
        marks = re.compile(rf"{re.escape(closer)}|\\.|[{{}}]|\n\s*\n")
        for mark in marks.finditer(text, position):
            if mark[0] == closer and not depth:
                whole = text[match.start() : mark.end()]
                tex = whole if "begin" in opener else whole[len(opener) : -len(closer)]
                style = "formula" if opener == "$" or "(" in opener else "formula display"
                yield match.start(), mark.end(), element("span", tex or " ", style=style)
                position = mark.end()
                break
            if mark[0].isspace():
                break
            depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))


def _parse(text: str) -> HtmlElement:
    text = re.sub(r"<svg\b.*?</svg>", _as_picture, text, flags=re.S)
    text = re.sub(r"</?(html|head|body)\b[^>]*>", "", text, flags=re.I)
    parser = html.HTMLParser(huge_tree=True, remove_comments=True, remove_pis=True)
    tree = html.document_fromstring(f"<html><body>{text}", parser).body
    for node in reversed(list(tree.iterdescendants())):
        _clean(node)
    tree.tag = "div"
    for node in tree.xpath(f".//blockquote[count(ancestor::*) > {DEEPEST}]"):
        node.drop_tag()
    for heading in list(tree.iter(*HEADINGS)):
        _flatten(heading)
    _only_blocks(tree)
    for words in tree.xpath(".//text()[not(ancestor::pre)]"):  # Chinese has no space to keep.
        joined = re.sub(f"(?<=[{CHINESE}])\n(?=[{CHINESE}])", "", words)
        setattr(words.getparent(), "tail" if words.is_tail else "text", joined)
    for paragraph in tree.iter("p") if current() == "zh" else ():  # We indent it ourselves.
        paragraph.text = (paragraph.text or "").lstrip()
    return tree


def _as_picture(svg: re.Match[str]) -> str:
    namespace = "" if "xmlns=" in svg[0] else ' xmlns="http://www.w3.org/2000/svg"'
    data = b64encode(f"<svg{namespace}{svg[0][4:]}".encode()).decode()
    return f'<img src="data:image/svg+xml;base64,{data}">'


def _clean(node: HtmlElement) -> None:
    """Keep only the tags and attributes that every format can show."""
    given = dict(node.attrib)
    given |= dict(re.findall(r"([\w-]+)\s*:\s*([^;]*[^;\s])", given.get("style", "").lower()))
    if node.tag in UNSEEN or given.get("display") == "none":
        return node.drop_tree()
    if node.tag in LIVE:
        return replace(node, live_note(f"<{node.tag}>"))
    if node.tag == "input" and given.get("type") == "checkbox":
        return replace(node, element("span", "☑ " if "checked" in given else "☐ "))
    side = "center" if node.tag == "center" else given.get("text-align", given.get("align"))
    node.tag = SYNONYMS.get(node.tag, node.tag)
    if node.tag not in BLOCKS | INLINES:
        return node.drop_tag()
    if node.tag == "em" and re.search(f"[{CHINESE}]", node.text_content()):
        node.tag = "strong"  # Chinese has no italics.

    node.attrib.clear()
    kept = {"a": ["href", "name"], "img": ["src", "alt", "width", "height"]}.get(node.tag, [])
    node.attrib.update({name: given[name] for name in kept if name in given})
    for name in ("colspan", "rowspan", "start"):
        if re.fullmatch(r"[0-9]{1,4}", given.get(name, "")):
            node.set(name, given[name])
    if anchor := given.get("id") or node.attrib.pop("name", None):
        node.set("data-anchor", anchor)
    if node.tag == "code" and (language := re.match(r"language-(\w+)", given.get("class", ""))):
        node.set("data-syntax", language[1])
    if node.tag == "pre":
        for language in node.xpath("code/@data-syntax"):
            node.set("data-syntax", language)
        for line_break in node.iter("br"):
            line_break.text = "\n"
        node[:], node.text = [], node.text_content().strip("\n")
    if node.tag in ("td", "th") and side in ("left", "center", "right"):
        node.set("align", side)
    elif node.tag in ("p", "div") and side in ("center", "right"):
        node.tag = "div"
        node.set("class", side)
    if "color" in given and node.text_content() and BLOCKS.isdisjoint(n.tag for n in node):
        with suppress(ValueError):
            ink = "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(given["color"]))
            node[:], node.text = [element("span", *contents(node), **{"data-ink": ink})], None


def _flatten(line: HtmlElement) -> None:
    for block in list(line.iterdescendants(*BLOCKS)):
        block.tail = f" {block.tail}" if block.tail else None
        block.drop_tag()


def _only_blocks(tree: HtmlElement) -> None:
    """Make loose text into paragraphs, and bring out the headings that a `<div>` hides."""
    blocks, loose = [], element("p", tree.text or "")
    tree.text = None
    for node in [*tree, None]:
        if node is not None and BLOCKS.isdisjoint(inner.tag for inner in node.iter()):
            loose.append(node)
            continue
        if len(loose) or (loose.text or "").strip():
            blocks.append(loose)
        if node is None:
            break
        loose, node.tail = element("p", node.tail or ""), None
        if node.tag in INLINES:  # such as a <font> around several paragraphs
            node.tag = "div"
        if node.tag == "div":
            _only_blocks(node)
        if node.tag == "div" and any(child.tag in HEADINGS for child in node):
            side = node.get("class", "")
            blocks += [
                child if child.tag in HEADINGS else element("div", child, style=side)
                for child in list(node)
            ]
        else:
            blocks.append(node)
    tree[:] = blocks
