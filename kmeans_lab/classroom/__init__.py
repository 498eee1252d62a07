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

if TYPE_CHECKING:
    from kmeans_lab.classroom.widgets import Playground
    from kmeans_lab.datasets import Dataset
    from kmeans_lab.lab.notebook import Lab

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


def playground(lab: "Lab | Dataset") -> "Playground":
    """Cluster the first m images as the controls say. It needs a running notebook."""
    from kmeans_lab.classroom.widgets import Playground  # most notebooks do without ipywidgets

    return Playground(getattr(lab, "data", lab), getattr(lab, "seed", 0))
