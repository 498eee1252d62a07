"""Text with named values in it: the `%%say` cell, and captions."""

import builtins
import inspect
import re
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from IPython import get_ipython
from jinja2 import Environment, StrictUndefined, TemplateSyntaxError, UndefinedError, nodes
from jinja2.compiler import CodeGenerator, Frame

from kmeans_lab.formats import FILTERS, plain
from kmeans_lab.lab import findings, outputs

BRACES = (
    "Two braces open a value, as in {{ m }}. In a formula, write { { for two braces of TeX, "
    "and { {{ m }} } for a value in braces."
)
TEX_ARGUMENT = re.compile(r"(\\[A-Za-z]+|[_^]|(?<![%}])\})\{\{")
BLANK = "\0"  # stands for a blank line that was typed, while the others are removed


class _ArrayCode(CodeGenerator):
    """Jinja's own code for `X[:, 0]` is not valid Python."""

    def visit_Slice(self, node: nodes.Slice, frame: Frame) -> None:
        self.write("slice")
        ends = [end or nodes.Const(None) for end in (node.start, node.stop, node.step)]
        self.visit(nodes.Tuple(ends, "load"), frame)


def _on_a_list(function: Callable[..., Any]) -> Callable[..., Any]:
    """`map` and its kin ask if their input is true, which an array or a column refuses to say."""
    return wraps(function)(lambda context, items, *a, **k: function(context, list(items), *a, **k))


_CELLS = Environment(
    undefined=StrictUndefined,
    finalize=plain,
    comment_start_string="{##",  # \newcommand uses {#
    comment_end_string="##}",
)
_CELLS.code_generator_class = _ArrayCode
_CELLS.filters |= FILTERS | {
    name: _on_a_list(_CELLS.filters[name])
    for name in ("map", "select", "reject", "selectattr", "rejectattr")
}
_CELLS.globals |= vars(builtins)
# In a Python string only the spaced form is a value, so that any TeX prints as it was typed.
_STRINGS = _CELLS.overlay(
    variable_start_string="{{ ", variable_end_string=" }}", block_start_string="{% "
)


class TextError(ValueError):
    """A mistake in the text. Jupyter shows it in one line: a traceback would not help."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


def say(line: str, cell: str) -> None:
    """Show Markdown with values in it: `The mean is {{ scores.accuracy.mean() | percent }}.`

    `%%say finding` shows a conclusion, which the summary repeats. Add `answers=1`, 2 or 3 if it
    answers one of the lab's questions. `%%say abstract` writes a part of the abstract.
    """
    kind = re.fullmatch(r"|abstract|finding(?: +answers=([123]))?", line.strip())
    if kind is None:
        raise TextError(
            f'After %%say comes "finding", "finding answers=1" (or 2 or 3), "abstract" or '
            f"nothing, not {line.strip()!r}. The text starts on the next line."
        )
    shell = get_ipython()
    assert shell is not None
    if not (text := render(cell, shell.user_ns)):
        return
    if kind[0] == "abstract":
        findings.show_abstract(text)
    elif kind[0]:
        findings.show_finding(text, int(kind[1]) if kind[1] else None, abstract=False)
    else:
        outputs.show_markdown(text, "prose")


def render(text: str, names: Mapping[str, Any]) -> str:
    """The text of a `%%say` cell, with its values filled in."""
    if tex := TEX_ARGUMENT.search(text):  # Jinja would take \frac{{m}}{2} for a value, in silence
        raise TextError(f'"{tex[0]}" is ambiguous. {BRACES}')
    return _render(_CELLS, text, names)


def filled(text: str) -> str:
    """A caption or the like, with the values that it names filled in from the caller's code.

    Only text typed in the call itself counts. What an f-string has built may hold words from a
    file, and stays as it is.
    """
    caller = inspect.currentframe()
    while caller and caller.f_globals.get("__name__", "").startswith("kmeans_lab."):
        caller = caller.f_back
    if caller is None or text not in caller.f_code.co_consts:
        return text
    return _render(_STRINGS, text, {**caller.f_globals, **caller.f_locals})


def _render(jinja: Environment, text: str, names: Mapping[str, Any]) -> str:
    try:
        result = jinja.from_string(re.sub(r"(?m)^[ \t]*$", BLANK, text)).render(names)
    except UndefinedError as error:
        advice = "Check its spelling, and run the cells above."
        raise TextError(f"{error}. {advice} {BRACES}") from None
    except TemplateSyntaxError as error:
        source = text.split("\n")[error.lineno - 1].strip()
        raise TextError(f'In "{source}": {error.message}. {BRACES}') from None
    lines = [line for line in result.split("\n") if line.strip()]
    return "\n".join(lines).replace(BLANK, "").strip("\n")
