"""The call that opens every notebook. What depends on the data or on --quick lives here."""

import os
import platform
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from importlib.metadata import version
from inspect import cleandoc
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from IPython.core.pylabtools import select_figure_formats
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from kmeans_lab import locale
from kmeans_lab.formats import listing, number, plain
from kmeans_lab.lab import findings, outputs
from kmeans_lab.lab.data import LabData, load_lab_data
from kmeans_lab.lab.options import Options
from kmeans_lab.lab.progress import Progress
from kmeans_lab.lab.say import filled, say
from kmeans_lab.locale import _
from kmeans_lab.plots.style import use_style

if TYPE_CHECKING:
    import pandas as pd

    from kmeans_core import Run

QUICK_IMAGES, QUICK_RUNS = 2000, 10
PRINT_DPI, SCREEN_DPI = 200, 90

# When to show an output: always, on MNIST, beside the published report, or if a condition holds.
type Only = Literal["mnist", "published"] | bool | None


def setup(
    seed: int = 0,
    images: str | Path | None = None,
    labels: str | Path | None = None,
    **load_keywords: Any,
) -> "Lab":
    """Set the style and load the data. report.toml and the command line overrule this."""
    options = Options.current()
    prepare(options)
    if options.images is None and (images or labels):
        images, labels = (Path(path) if path else None for path in (images, labels))
        options = replace(options, images=images, labels=labels, load_keywords=load_keywords)
    source = load_lab_data(options)
    if source.train.from_pictures:  # 0 is black in a photograph, and blank paper in MNIST
        plt.rcParams["image.cmap"] = "gray"
    lab = Lab(source, seed if options.seed is None else options.seed, options)
    outputs.show_markdown(
        _describe(lab, overruled=lab.seed != seed),
        "setup",
        seed=lab.seed,
        quick=lab.quick,
        data=lab.data.name,
        digest=source.digest,
        published=lab.published,
        lang=options.lang,
        questions=lab.questions,
        time=datetime.now().astimezone().isoformat(timespec="seconds"),
        versions={"Python": platform.python_version()}
        | {name: version(name) for name in ("NumPy", "SciPy", "Numba", "Matplotlib")},
        processor=_processor(),
    )
    return lab


def prepare(options: Options) -> None:
    """Set the language and the style, and teach Jupyter `%%say`."""
    locale.use(options.lang)
    use_style()
    if shell := get_ipython():
        shell.register_magic_function(say, "cell")
        select_figure_formats(shell, {"retina"})  # so that a cell can end with a bare plot


def _describe(lab: "Lab", overruled: bool) -> str:
    data = _("{label}.").format(label=plain(lab.data))
    seed = _("Seed {seed}, as set for the whole report.") if overruled else _("Seed {seed}.")
    quick = [_("Quick run, at small sizes.")] if lab.quick else []
    return " ".join([data, seed.format(seed=lab.seed), *quick])


def _processor() -> str:
    details = Path("/proc/cpuinfo")  # on Linux, `platform` knows only the architecture
    model = details.exists() and re.search(r"model name\s*: (.+)", details.read_text("utf-8"))
    name = model[1] if model else platform.processor() or platform.machine()
    return _("{name}, {n} logical cores").format(name=name, n=os.cpu_count())


class Lab:
    """The data, the settings, and the ways to show a result."""

    def __init__(self, source: LabData, seed: int, options: Options) -> None:
        assert source.train.y is not None and source.train.image_shape is not None
        self.data, self.test = source.train, source.test
        self.X, self.y = source.train.X, source.train.y
        self.image_shape = source.train.image_shape
        self.classes = np.unique(self.y)
        self.k = len(self.classes)
        self.seed, self.quick = seed, options.quick
        self.is_mnist, self.shuffled = source.is_mnist, source.shuffled
        self.published = source.is_mnist and options.published
        self.name = source.train.name
        self.questions = findings.questions(self._fit(100), self._fit(1000), self.k)
        self._last_remark: tuple[str, int] | None = None

    def _fit(self, m: int) -> int:
        if m < 1:
            raise ValueError(f"m must be at least 1, not {m}")
        limit = min(len(self.X), QUICK_IMAGES) if self.quick else len(self.X)
        return min(m if m > self.k else 2 * self.k, limit)

    def _point_out(self, wanted: list[int], used: list[int]) -> None:
        """Say, once in a cell, that sizes were changed. Under --quick the cover says so."""
        if wanted[0] <= self.k:
            text = _("We need more images than classes, so we use {used} in place of {wanted}.")
        elif wanted != used and not self.quick:
            text = _("The data has only {m:,} images, so we use {used}.")
        else:
            return
        asked, given = (listing(map(number, sizes)) for sizes in (wanted, used))
        text = text.format(m=len(self.X), wanted=asked, used=given)
        remark = text, getattr(get_ipython(), "execution_count", 0)
        if remark != self._last_remark:
            self._last_remark = remark
            outputs.show_markdown(text, "prose")

    def size(self, m: int) -> int:
        """m, or as many images as the data and --quick allow. Always more than one a class."""
        self._point_out([m], [self._fit(m)])
        return self._fit(m)

    def sizes(self, wanted: Iterable[int]) -> list[int]:
        """These sizes, fitted as by `size`. If too few survive to show a trend, some more."""
        distinct = sorted(set(wanted))
        fitted = {self._fit(m) for m in distinct}
        if len(fitted) < min(len(distinct), 4):
            fitted |= {self._fit(max(max(fitted) // share, 1)) for share in (8, 4, 2)}
        self._point_out(distinct, sorted(fitted))
        return sorted(fitted)

    def runs(self, n_runs: int) -> int:
        """n_runs, or a few under --quick."""
        return min(n_runs, QUICK_RUNS) if self.quick else n_runs

    def first(self, m: int) -> tuple[np.ndarray, np.ndarray]:
        """The first `size(m)` images, and their labels."""
        m = self.size(m)
        return self.X[:m], self.y[:m]

    def start(self, numbers: ArrayLike) -> np.ndarray:
        """The images with these numbers, counted from 1 as in the course, to pass as `init`."""
        chosen = np.asarray(numbers)
        if chosen.dtype.kind not in "iu":
            raise TypeError(f"Image numbers must be whole numbers, not {numbers!r}")
        if (outside := chosen[(chosen < 1) | (chosen > len(self.X))]).size:
            raise ValueError(f"Image numbers run from 1 to {len(self.X):,}, so not {outside[0]}")
        return self.X[chosen - 1]

    def numbers(self, run: "Run") -> list[int]:
        """The numbers, counted from 1, of the images that seeded a run."""
        if run.initial_rows is None:
            raise ValueError("This run started from given centres, so it has no image numbers")
        return [int(row) + 1 for row in run.initial_rows]

    def progress(self, items: Iterable[Any] | None = None, label: str = "", **options: Any) -> Any:
        """A progress bar around `items`, or one to `update()` by hand up to `total=`."""
        return Progress(items, desc=label, **options)

    def shows(self, only: Only) -> bool:
        """Whether an output marked with this `only` is shown."""
        if not isinstance(only, str):
            return only is None or bool(only)
        if only not in ("mnist", "published"):
            raise ValueError(f'only must be "mnist", "published" or a condition, not {only!r}')
        return self.is_mnist if only == "mnist" else self.published

    def figure(
        self, figure: Figure, name: str, caption: str, slide: str | None = None, only: Only = None
    ) -> None:
        """Show a captioned figure. With a headline in `slide`, it is a lecture slide too."""
        _check_name(name)
        plt.close(figure)
        if not self.shows(only):
            return
        png = BytesIO()
        figure.savefig(png, format="png", dpi=PRINT_DPI, metadata={"Software": None})
        data = {"image/png": b64encode(png.getvalue()).decode(), "text/plain": f"<Figure {name}>"}
        width = round(figure.get_figwidth() * SCREEN_DPI)
        show_captioned(data, "figure", caption, slide, name, width)

    def table(
        self,
        frame: "pd.DataFrame",
        caption: str,
        slide: str | None = None,
        only: Only = None,
        formats: outputs.Formats | None = None,
        name: str | None = None,
    ) -> None:
        """Show a captioned table. With a `name`, the text can refer to it as `[Table](#name)`.

        `formats` maps a header to a function, or to a string like "{:.1%}".
        """
        if name is not None:
            _check_name(name)
        if self.shows(only):
            html = outputs.table_html(frame.to_frame() if frame.ndim == 1 else frame, formats)
            show_captioned({"text/html": html}, "table", caption, slide, name)

    def say(self, markdown: str, only: Only = None) -> None:
        """Show a paragraph from inside code, such as a loop. Elsewhere, `%%say` reads better."""
        if self.shows(only):
            outputs.show_markdown(cleandoc(filled(markdown)), "prose")

    def finding(self, markdown: str, answers: int | None = None, only: Only = None) -> None:
        """Show a conclusion, for the abstract and summary too. `answers` is question 1, 2 or 3."""
        if self.shows(only):
            findings.show_finding(_one_line(markdown), answers, abstract=True)

    def findings(self) -> None:
        """Show the findings saved in the notebooks beside this one."""
        outputs.show_markdown(findings.findings_markdown(Path.cwd()), "findings")

    def references(self) -> None:
        """Show the works that the report cites."""
        from kmeans_lab.references import bibliography

        outputs.show_markdown("\n\n".join(bibliography()), "references")


def show_captioned(
    bundle: dict[str, str],
    kind: str,
    caption: str,
    slide: str | None = None,
    name: str | None = None,
    width: int | None = None,
) -> None:
    """Show a figure, table or player above its caption, with the caption's values filled in."""
    caption, slide = _one_line(caption), slide and _one_line(slide)
    outputs.show(bundle, kind, width=width, name=name, caption=caption, slide=slide)
    outputs.show_caption(caption, name)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w -]*", name):
        raise ValueError(f"A name becomes a link and a file name, so it cannot be {name!r}")


def _one_line(text: str) -> str:
    return " ".join(filled(text).split())
