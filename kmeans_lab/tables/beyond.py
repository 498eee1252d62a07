"""What a better description of the images is worth."""

import pandas as pd

from kmeans_lab.formats import number, percent
from kmeans_lab.locale import N_, _

__all__ = ["training_and_test"]

NAMES = {
    "random": N_("Random starts"),
    "k-means++": N_("k-means++ starts"),
    "search": N_("Local search"),
    "pixels": N_("Raw pixels"),
    "straight": N_("Straightened"),
    "edges": N_("+ edge directions"),
    "graph": N_("+ neighbour graph"),
    "shapes": N_("After the three steps"),
}


def name_of(key: str) -> str:
    """The name of a method or a description. A reader's own is shown as it was given."""
    return _(NAMES[key]) if key in NAMES else key


def training_and_test(*sets: tuple[int, float, float]) -> pd.DataFrame:
    """For the two sets: how many images, and the accuracy from their pixels and their shapes."""
    rows = [(number(m), percent(pixels), percent(shapes)) for m, pixels, shapes in sets]
    names = pd.Index([_("Training images"), _("Test images")], name=_("Data set"))
    return pd.DataFrame(rows, names, [_("Images"), name_of("pixels"), name_of("shapes")])
