"""The settings of a run: where they are kept, and how they reach the notebooks."""

import json
import os
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from kmeans_lab.locale import LANGUAGES

VARIABLE = "KMEANS_LAB"
SETTINGS_FILE = "report.toml"
SETTINGS = {"seed": int, "lang": str, "published": bool, "numbered": bool}


@dataclass(frozen=True)
class Options:
    """What the exporter, or the working copy's settings file, asks of every notebook."""

    quick: bool = False
    seed: int | None = None
    images: Path | None = None
    labels: Path | None = None
    load_keywords: dict[str, Any] = field(default_factory=dict)
    published: bool = True
    lang: str = "en"

    @classmethod
    def current(cls) -> Self:
        """The exporter's options if it started this process, else the working copy's."""
        if VARIABLE not in os.environ:
            return cls.of(find_working_copy(Path.cwd()))
        values = json.loads(os.environ[VARIABLE])
        paths = {key: Path(values[key]) for key in ("images", "labels") if values.get(key)}
        return cls(**(values | paths))

    @classmethod
    def of(cls, working_copy: Path | None) -> Self:
        """The options in a working copy's settings file. Its paths start from its own folder."""
        if working_copy is None:
            return cls()
        settings = read_settings(working_copy)
        keywords = dict(settings.get("data", {}))
        images, labels = (
            working_copy / Path(keywords.pop(key)).expanduser() if key in keywords else None
            for key in ("images", "labels")
        )
        chosen = {key: settings[key] for key in ("seed", "lang", "published") if key in settings}
        return cls(images=images, labels=labels, load_keywords=keywords, **chosen)

    def environment(self) -> dict[str, str]:
        """The variable from which `current` reads these options in another process."""
        return {VARIABLE: json.dumps(asdict(self), default=str)}


def find_working_copy(start: Path) -> Path | None:
    """The nearest folder of lab notebooks: `start`, its notebooks/, or the same further up."""
    for parent in (start, *start.parents):
        for folder in (parent, parent / "notebooks"):
            if (folder / SETTINGS_FILE).is_file() and any(folder.glob("*.ipynb")):
                return folder
    return None


def read_settings(working_copy: Path) -> dict[str, Any]:
    """The checked contents of a working copy's settings file; empty if it has none."""
    path = working_copy / SETTINGS_FILE
    if not path.is_file():
        return {}
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML saved as UTF-8: {error}") from error
    _check(path, settings, SETTINGS | {"cover": dict, "data": dict})
    data = settings.get("data", {})
    _check(
        path, data, {key: str if key in ("images", "labels") else type(data[key]) for key in data}
    )
    for key in SETTINGS.keys() & {*data, *settings.get("cover", {})}:
        raise ValueError(f"{path}: {key!r} belongs at the top, above [cover] and [data]")
    if settings.get("seed", 0) < 0:
        raise ValueError(f"{path}: 'seed' must be a whole number from 0 up")
    if settings.get("lang", "en") not in LANGUAGES:
        raise ValueError(f"{path}: 'lang' must be one of {', '.join(LANGUAGES)}")
    return settings


def _check(path: Path, table: dict[str, Any], types: dict[str, type]) -> None:
    wanted = {
        bool: "true or false",
        dict: "a [table]",
        str: "text in quotes",
        int: "a whole number",
    }
    for key, value in table.items():
        if key not in types:
            raise ValueError(f"{path}: unknown setting {key!r}; expected {', '.join(types)}")
        if type(value) is not types[key]:
            raise ValueError(f"{path}: {key!r} must be {wanted[types[key]]}")
