"""Further ways to cluster: the paper's methods, and clustering by shape."""

from .em import em_kmeans
from .images import cluster_images, graph_embedding, principal_components
from .mixture import fit_mixture
from .nmfs import nmfs_kmeans
from .ratio import ratio_kmeans
from .strokes import gradient_histograms, straighten

__all__ = [
    "cluster_images",
    "em_kmeans",
    "fit_mixture",
    "gradient_histograms",
    "graph_embedding",
    "nmfs_kmeans",
    "principal_components",
    "ratio_kmeans",
    "straighten",
]
