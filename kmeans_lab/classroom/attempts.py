"""Calling a function that a student wrote, and putting what went wrong into words."""

import dis
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from kmeans_lab.locale import _

type Step = Callable[..., Any]

MAX_LINES = 1_000_000  # that may run on a case of a few points


class Mistake(Exception):
    """What is wrong with a student's function, in words for the student."""


class _Endless(BaseException):
    """Not an Exception, which the student's own `except` could swallow."""


@dataclass(frozen=True)
class Case:
    arguments: dict[str, Any]
    expected: Any
    hint: str
    mistakes: dict[str, Any] = field(default_factory=dict)  # advice, and the answer that earns it


def is_written(step: Step) -> bool:
    """Whether its body is more than a docstring, comments, `pass` or `...`."""
    if not callable(step):
        raise TypeError(f"Give the function itself, with no brackets after its name, not {step!r}")
    return not hasattr(step, "__code__") or _operations(step) != _operations(lambda: None)


def _operations(step: Step) -> list[tuple[str, Any]]:
    return [
        (each.opname, each.argval) for each in dis.get_instructions(step) if each.opname != "NOP"
    ]


def answer_of(step: Step, arguments: Mapping[str, Any], is_small: bool = False) -> np.ndarray:
    """The numbers that the step returns for copies of the arguments, or a Mistake."""
    copies = [np.copy(v) if isinstance(v, np.ndarray) else v for v in arguments.values()]
    try:
        with _limit_on_lines() if is_small else nullcontext():
            result = step(*copies)
    except _Endless as error:
        raise Mistake(
            _("It does not stop. Look for a loop that never ends.") + _line(error)
        ) from None
    except Exception as error:
        raised = _("It raised {error}").format(error=f"{type(error).__name__}: {error}")
        raise Mistake(raised + _line(error)) from None
    if result is None or result is ...:
        raise Mistake(_("It returns nothing. End it with `return` and the answer."))
    for (name, before), after in zip(arguments.items(), copies, strict=True):
        if not np.array_equal(before, after):
            raise Mistake(_("It changes its argument `{name}`. Work on a copy.").format(name=name))
    try:
        answer = np.array(result, dtype=float, order="C")
    except (TypeError, ValueError):
        advice = _("It should return a number or one array of numbers, not {result}")
        raise Mistake(advice.format(result=f"{result!r:.200}")) from None
    if not np.isfinite(answer).all():
        raise Mistake(_("Its answer holds NaN or infinity. Look for a division by zero."))
    return answer


def check_shape(answer: np.ndarray, shape: tuple[int, ...]) -> None:
    if answer.shape != shape:
        advice = _("The answer has shape {found}, and needs {needed}.")
        raise Mistake(advice.format(found=answer.shape, needed=shape))


def try_case(step: Step, case: Case) -> None:
    """Raise a Mistake that names the fault, if the step's answer to this case is wrong."""
    try:
        _compare(answer_of(step, case.arguments, is_small=True), case)
    except Mistake as mistake:
        given = [f"  {name} = {_listed(value)}" for name, value in case.arguments.items()]
        right = _("The right answer is {answer}").format(answer=_listed(case.expected))
        raise Mistake("\n".join([str(mistake), _("It was given:"), *given, right])) from None


def _compare(answer: np.ndarray, case: Case) -> None:
    def equals(other: Any) -> bool:
        return answer.shape == np.shape(other) and np.allclose(answer, other, rtol=1e-6)

    if equals(case.expected):
        return
    advice = next((text for text, wrong in case.mistakes.items() if equals(wrong)), None)
    if advice is None:
        check_shape(answer, np.shape(case.expected))
    returned = _("It returned {answer}").format(answer=_listed(answer))
    raise Mistake(f"{advice or case.hint}\n{returned}")


def _listed(value: Any) -> str:
    if np.ndim(value):
        return f"[{', '.join(map(_listed, value))}]"
    return f"{value:.7g}"


def _line(error: BaseException) -> str:
    """The last line that ran in the student's cell. The first frame is ours, the next is theirs."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    if not own:
        return ""
    return "\n  " + _("line {number}: {code}").format(number=own[-1].lineno, code=own[-1].line)


@contextmanager
def _limit_on_lines() -> Iterator[None]:
    """Counting lines, unlike a clock, gives the same verdict on a slow machine."""
    lines_left = MAX_LINES

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines_left
        if frame.f_globals.get("__package__"):
            return None  # a library's lines are not the student's
        lines_left -= 1
        if lines_left < 0:
            raise _Endless
        return count

    debugger = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(debugger)
