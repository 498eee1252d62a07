"""The experiments. They return numbers under stable ids, and hold no words for a reader."""

# ruff: noqa: F403 (each module's __all__ lists what the notebooks may call)
from kmeans_lab.experiments.beyond import *
from kmeans_lab.experiments.choosing_k import *
from kmeans_lab.experiments.clock import *
from kmeans_lab.experiments.cost import *
from kmeans_lab.experiments.estimates import *
from kmeans_lab.experiments.limits import *
from kmeans_lab.experiments.optimizations import *
from kmeans_lab.experiments.own_data import *
from kmeans_lab.experiments.paper import *
from kmeans_lab.experiments.paper_claims import *
from kmeans_lab.experiments.photograph import *
from kmeans_lab.experiments.restarts import *
from kmeans_lab.experiments.scaling import *
from kmeans_lab.experiments.scores import *
from kmeans_lab.experiments.shapes import *
from kmeans_lab.experiments.starts import *
