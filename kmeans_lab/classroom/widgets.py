"""Controls for m, k, the start and the seed, with the result redrawn at each change."""

import re
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from kmeans_core import Run, accuracy, kmeans
from kmeans_lab.classroom.scripts import script, sprite_sheet
from kmeans_lab.datasets import Dataset
from kmeans_lab.experiments.scores import votes
from kmeans_lab.formats import amount, percent
from kmeans_lab.lab import outputs
from kmeans_lab.locale import _
from kmeans_lab.plots.style import BLUE, RED

SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 60_000)
MAX_K = 40
GALLERY = 100
MY_PICKS = "picks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Playground(widgets.VBox):
    """`run` is the result on show, or None while the controls ask for the impossible."""

    def __init__(self, data: Dataset, seed: int) -> None:
        self.data = data
        self.run: Run | None = None
        total = len(data.images)
        n_classes = 10 if data.y is None else len(np.unique(data.y))
        self.max_k = max(MAX_K, n_classes)
        sizes = sorted({min(size, total) for size in SIZES})
        on_release = {"continuous_update": False}
        self.m = widgets.SelectionSlider(
            options=[(f"{size:,}", size) for size in sizes],
            description=_("Images, m"),
            **on_release,
        )
        self.k = widgets.IntSlider(
            n_classes, 1, self.max_k, description=_("Clusters, k"), **on_release
        )
        rules = {
            "k-means++": "k-means++",
            _("Greedy k-means++"): "greedy-k-means++",
            _("Random"): "random",
            _("Farthest point"): "farthest",
            _("My picks"): MY_PICKS,
        }
        self.rule = widgets.Dropdown(
            options=[*rules.items()], value="random", description=_("Start")
        )
        self.seed = widgets.IntText(seed, description=_("Seed"))
        self.picks = widgets.Text(
            placeholder=_("such as 1-2-3-4"), description=_("My picks"), **on_release
        )
        clear = widgets.Button(description=_("Clear picks"))
        self.result = widgets.HTML()
        self.gallery = self._gallery(min(GALLERY, total))

        for control in self.m, self.k, self.rule, self.seed:
            control.observe(self._redraw, "value")
        self.picks.observe(self._use_picks, "value")
        clear.on_click(lambda button: setattr(self.picks, "value", ""))
        wrapping = widgets.Layout(flex_flow="row wrap")
        super().__init__(
            [
                widgets.Box([self.m, self.k, self.rule, self.seed], layout=wrapping),
                self.result,
                widgets.HTML(
                    _("Click images to start from them, or type their numbers.")
                    + _gallery_style(data.images[:GALLERY], self._css_class)
                ),
                widgets.Box(self.gallery, layout=wrapping),
                widgets.Box([self.picks, clear], layout=wrapping),
            ]
        )
        self.add_class("kmeans-playground")
        self._redraw()

    def _ipython_display_(self) -> None:
        """The widget, and the words that take its place when a saved notebook is opened."""
        note = _("The playground needs a running notebook. Choose Run, then Run All Cells.")
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        outputs.show({WIDGET_VIEW: view, "text/plain": ""}, "note")
        code = script(["unrun.js"], note=note)
        outputs.show({"application/javascript": code, "text/markdown": note}, "note")

    @property
    def _css_class(self) -> str:
        return f"kmeans-gallery-{id(self)}"

    def _gallery(self, n_images: int) -> list[widgets.Button]:
        shared = {"layout": widgets.Layout(), "style": widgets.ButtonStyle()}
        buttons = [
            widgets.Button(tooltip=_("Image {n}").format(n=i + 1), **shared)
            for i in range(n_images)
        ]
        for number, button in enumerate(buttons, start=1):
            button.add_class(self._css_class)
            button.on_click(lambda button, number=number: self._toggle(number))
        return buttons

    def _picked(self) -> list[int]:
        return [int(number) for number in re.findall(r"\d{1,12}", self.picks.value)]

    def _toggle(self, number: int) -> None:
        picked = self._picked()
        kept = [other for other in picked if other != number]
        self.picks.value = "-".join(map(str, kept if number in picked else [*kept, number]))

    def _use_picks(self, change: Any) -> None:
        if self.rule.value == MY_PICKS:
            self._redraw()
        self.rule.value = MY_PICKS

    def _redraw(self, change: Any = None) -> None:
        by_hand = self.rule.value == MY_PICKS
        self.k.disabled = self.seed.disabled = by_hand
        picked = self._picked() if by_hand else []
        for number, button in enumerate(self.gallery, start=1):
            (button.add_class if number in picked else button.remove_class)("picked")
        try:
            self.run, rows = self._cluster(picked if by_hand else None)
            self.result.value = _describe(self.run, rows, self.data)
        except ValueError as error:
            self.run = None
            self.result.value = _panel(f'<b style="color: {RED}">{escape(str(error))}</b>')

    def _cluster(self, picked: list[int] | None) -> tuple[Run, np.ndarray]:
        """The run, and the rows that it started from."""
        X = self.data.X
        if picked is None:
            run = kmeans(X[: self.m.value], self.k.value, self.rule.value, self.seed.value)
            return run, np.asarray(run.initial_rows)
        if not 1 <= len(picked) <= self.max_k:
            raise ValueError(
                _("Pick from 1 to {k} images. Each starts one cluster.").format(k=self.max_k)
            )
        if not 1 <= min(picked) <= max(picked) <= len(X):
            raise ValueError(_("Image numbers run from 1 to {m:,}.").format(m=len(X)))
        rows = np.array(picked) - 1
        return kmeans(X[: self.m.value], len(rows), init=X[rows]), rows


def _describe(run: Run, rows: np.ndarray, data: Dataset) -> str:
    """The scores, then each starting image above the centre that it became."""
    k, m = len(rows), len(run.labels)
    scores = [f"m = {m:,}", f"k = {k}", f"SSE {amount(run.sse)}", f"J {amount(run.distance_sum)}"]
    scores.append(_("Passes: {n}").format(n=run.n_iter))
    captions = [f"n={size:,}" for size in np.bincount(run.labels, minlength=k)]
    legend = [_("Each starting image stands above the centre that it became.")]
    if data.y is not None:
        score = _("Accuracy {share}").format(share=percent(accuracy(run.labels, data.y[:m])))
        scores.insert(0, f"<b>{score}</b>")
        legend.append(_("In bold: the most frequent label in the cluster."))
        names = [escape(str(name)) for name in votes(run, data.y[:m])]
        captions = [f"<b>{name}</b><br>{size}" for name, size in zip(names, captions, strict=True)]
    height, width = data.images.shape[1:]
    pairs = np.stack([data.X[rows], run.centers], axis=1).reshape(k, 2, 1, height, width)
    alt = _("Image {n}, above its final centre")
    columns = [
        f'<div style="width: 60px; overflow: hidden; text-align: center">#{row + 1}'
        f'<img src="{sprite_sheet(pair)}" alt="{alt.format(n=row + 1)}" style="'
        'display: block; width: 58px; border: 1px solid #ddd; image-rendering: pixelated">'
        f"{caption}</div>"
        for row, pair, caption in zip(rows, pairs, captions, strict=True)
    ]
    return _panel(
        f'<div style="font-size: 1.2em">{" · ".join(scores)}</div>'
        f"{' '.join(legend)}"
        '<div style="display: flex; flex-wrap: wrap; gap: 6px; margin-top: 8px">'
        f"{''.join(columns)}</div>"
    )


def _panel(html: str) -> str:
    """Of a steady height, so that the gallery below stays under the pointer."""
    return f'<div style="min-height: 240px; margin-top: 8px; line-height: 1.4">{html}</div>'


def _gallery_style(images: np.ndarray, css_class: str) -> str:
    """A button cannot hold a picture, so each shows its part of one shared background."""
    across, down = 36, round(36 * images.shape[1] / images.shape[2])
    button = f".jupyter-button.{css_class}"
    rules = [
        f"{button} {{ width: {across}px; height: {down}px; padding: 0; image-rendering: pixelated;"
        f" background: url({sprite_sheet(images[None])}) 0 0 / auto 100%; }}",
        f"{button}.picked {{ outline: 3px solid {BLUE} !important; outline-offset: -3px; }}",
        *(
            f"{button}:nth-child({i + 1}) {{ background-position: {-i * across}px 0; }}"
            for i in range(len(images))
        ),
    ]
    return f"<style>{' '.join(rules)}</style>"
