"""For the class: players, a playground, checks for the exercises, and a student's own k-means."""

from typing import TYPE_CHECKING

from kmeans_lab.classroom.by_hand import plane
from kmeans_lab.classroom.checks import (
    check_accuracy,
    check_assign,
    check_farthest,
    check_sse,
    check_update,
)
from kmeans_lab.classroom.own import own_steps
from kmeans_lab.classroom.player import play
from kmeans_lab.datasets import Dataset
from kmeans_lab.lab.notebook import Lab

if TYPE_CHECKING:
    from kmeans_lab.classroom.widgets import Playground

__all__ = [
    "check_accuracy",
    "check_assign",
    "check_farthest",
    "check_sse",
    "check_update",
    "own_steps",
    "plane",
    "play",
    "playground",
]


def playground(lab: Lab | Dataset) -> "Playground":
    """Cluster the first m images as the controls say. It needs a running notebook."""
    from kmeans_lab.classroom.widgets import Playground  # most notebooks do without ipywidgets

    return Playground(lab.data, lab.seed) if isinstance(lab, Lab) else Playground(lab, seed=0)
