"""The ways in which `load` stops: a file is bad, too large, or can be read in two ways."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

MAX_BYTES = 2**30

type Choices = dict[str, dict[str, Any]]  # what may be the case, and the keyword that says so


class BadFile(ValueError):
    """A fault in the file, not in our code. Jupyter shows it without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NoSuchSplit(BadFile):
    """The file has no part of the kind that `split` asks for."""


class Question(BadFile):
    """A doubt that a keyword settles. Its arguments are the doubt and the `Choices`."""

    def __str__(self) -> str:
        choices = [f"{self._spelled(choice)} {case}" for case, choice in self.args[1].items()]
        return f"{self.args[0]} Set {', or '.join(choices)}."

    def as_toml(self) -> list[str]:
        """Each choice as a line of report.toml."""
        return [self._spelled(choice, toml=True) for choice in self.args[1].values()]

    @staticmethod
    def _spelled(choice: dict[str, Any], toml: bool = False) -> str:
        ((keyword, value),) = choice.items()
        text = json.dumps(value, ensure_ascii=False)
        return (
            f"{keyword} = {text}" if toml else f"{keyword}={value if type(value) is bool else text}"
        )


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put the file's name into the message."""
    try:
        yield
    except BadFile as error:
        if not error.args[0].startswith("Cannot read"):
            error.args = f"Cannot read {file}: {error.args[0]}.", *error.args[1:]
        raise


@contextmanager
def parsing() -> Iterator[None]:
    """For a library's call alone: on a damaged file it may raise anything."""
    try:
        yield
    except (BadFile, PermissionError, ImportError):
        raise
    except MemoryError as error:
        raise BadFile(f"it promises more than the memory holds ({error})") from error
    except Exception as error:
        if "allow_pickle" in str(error):
            raise BadFile("it holds pickled objects, which could run code") from None
        raise BadFile(f"it is cut short or damaged ({str(error).strip()})") from error


def check_size(size: int, limit: int | None = None, unit: str = "bytes") -> None:
    """Refuse content that is too large, before memory is spent on it."""
    if size > (limit := limit or MAX_BYTES):
        raise BadFile(f"it unpacks to {size:,} {unit} or more, and the limit is {limit:,}")
