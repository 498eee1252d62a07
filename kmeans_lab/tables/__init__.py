"""The experiments' numbers, headed and formatted for a reader."""

# ruff: noqa: F403 (each module's __all__ lists what the notebooks may call)
from kmeans_lab.tables.beyond import *
from kmeans_lab.tables.optimizations import *
from kmeans_lab.tables.own_data import *
from kmeans_lab.tables.paper import *
from kmeans_lab.tables.restarts import *
from kmeans_lab.tables.scaling import *
