"""What the notebooks need around the core: data, further methods, experiments, plots, export."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that loading data does not wait for Matplotlib.
_HOMES = {
    "setup": "lab.notebook",
    "score_runs": "experiments.scores",
    "Dataset": "datasets",
    "load": "datasets",
    "load_mnist": "datasets",
    "load_uci": "datasets",
    "KMeans": "estimator",
    "em_kmeans": "methods.em",
    "nmfs_kmeans": "methods.nmfs",
    "cluster_images": "methods.images",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext kmeans_lab` gives a notebook `%%say` and the lab's style, with no data."""
    from kmeans_lab.lab.notebook import prepare
    from kmeans_lab.lab.options import Options

    prepare(Options.current())
