"""TeX set by MathJax, as in Jupyter. It runs in a JavaScript engine that has no way out."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

PARTS = ("startup", "core", "adaptors/liteDOM", "input/tex-full", "output/svg")
PRELUDE = "var global = globalThis, MathJax = {loader: {require() {}}, startup: {typeset: false}};"


@dataclass(frozen=True)
class Formula:
    """Sizes are in em. `depth` is the part of the height below the baseline."""

    tex: str
    display: bool
    error: str = ""
    svg: str = ""
    mathml: str = ""
    text: str = ""  # its letters and numbers, for searching
    width: float = 0
    height: float = 0
    depth: float = 0


def set_formulas(sources: Iterable[tuple[str, bool]]) -> list[Formula]:
    """Set each (TeX, displayed), in order, since one may define a command for those after it."""
    sources = list(sources)
    if not sources:
        return []
    from py_mini_racer import MiniRacer

    with MiniRacer() as engine:
        engine.eval(PRELUDE)
        for part in (*PARTS, "output/svg/fonts/tex"):
            script = files("mathjax") / "static" / "mathjax" / "es5" / f"{part}.js"
            engine.eval(script.read_text(encoding="utf-8") + "\n;null")
        engine.eval(
            (files("kmeans_lab.export") / "assets" / "formulas.js").read_text(encoding="utf-8")
        )
        results = json.loads(str(engine.eval(f"JSON.stringify(setAll({json.dumps(sources)}))")))
    return [Formula(*source, **result) for source, result in zip(sources, results, strict=True)]
