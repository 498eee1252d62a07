"""Figures, from the experiments' numbers. None knows about notebooks."""

# ruff: noqa: F403 (each module's __all__ lists what the notebooks may call)
from kmeans_lab.plots.beyond import *
from kmeans_lab.plots.choosing_k import *
from kmeans_lab.plots.images import *
from kmeans_lab.plots.limits import *
from kmeans_lab.plots.mistakes import *
from kmeans_lab.plots.optimizations import *
from kmeans_lab.plots.own_data import *
from kmeans_lab.plots.paper import *
from kmeans_lab.plots.passes import *
from kmeans_lab.plots.photograph import *
from kmeans_lab.plots.plane import *
from kmeans_lab.plots.restarts import *
from kmeans_lab.plots.samples_of_runs import *
from kmeans_lab.plots.scaling import *
from kmeans_lab.plots.starts import *
