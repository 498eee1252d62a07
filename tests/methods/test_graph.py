import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from kmeans_core import accuracy, kmeans
from kmeans_lab.methods import neighbors
from kmeans_lab.methods.graph import neighbor_graph, spectral_embedding
from kmeans_lab.methods.images import WHITENING, graph_embedding, principal_components
from kmeans_lab.methods.neighbors import nearest_neighbors


def cloud(m, d, seed=0):
    return np.random.default_rng(seed).normal(size=(m, d))


def assert_nearest(points, found):
    distances = cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    expected = np.sort(distances, axis=1)[:, : found.shape[1]]
    np.testing.assert_allclose(np.take_along_axis(distances, found, 1), expected, atol=1e-3)
    assert all(len(set(row)) == len(row) for row in found.tolist())


@settings(max_examples=40)
@given(st.integers(2, 60), st.integers(1, 4), st.integers(1, 12), st.integers(0, 99))
def test_neighbours_are_exact_among_ties_and_copies(m, d, n, seed):
    points = cloud(m, d, seed).round()
    assert_nearest(points, nearest_neighbors(points, min(n, m - 1), seed=0))


@pytest.mark.parametrize("points", [cloud(1600, 8), cloud(1600, 8) + 1e9, np.ones((1600, 2))])
def test_neighbours_are_exact_across_cells(points):
    assert_nearest(points, nearest_neighbors(points, 10, seed=0))


def test_searching_a_few_cells_finds_nearly_all_neighbours(monkeypatch):
    monkeypatch.setattr(neighbors, "CELL_SIZE", 30)
    points = cloud(3000, 5)
    exact = KDTree(points).query(points, 11)[1][:, 1:]
    found = nearest_neighbors(points, 10, seed=0)
    assert (found[:, :, None] == exact[:, None]).any(axis=1).mean() > 0.99


def test_weights_fall_with_rank():
    graph = neighbor_graph([[0], [1], [3], [7]], n_neighbors=2)
    one_way = np.array([[0, 1, 0.5, 0], [1, 0, 0.5, 0], [0.5, 1, 0, 0], [0, 0.5, 1, 0]])
    np.testing.assert_array_equal(graph.toarray(), one_way + one_way.T)


@pytest.mark.parametrize("m", [80, 700], ids=["direct", "iterative"])
def test_the_embedding_is_that_of_the_normalised_laplacian(m):
    graph = neighbor_graph(cloud(m, 3), seed=0)
    expected = normalize(np.linalg.eigh(laplacian(graph.toarray(), normed=True))[1][:, :4])
    found = spectral_embedding(graph, 4, seed=0)
    np.testing.assert_allclose(pdist(found), pdist(expected), atol=1e-3)


def test_the_graph_separates_rings():
    points, ring = make_circles(600, noise=0.03, factor=0.4, random_state=0)
    assert accuracy(kmeans(graph_embedding(points, 2, seed=0), 2, seed=0).labels, ring) == 1


def test_more_islands_than_clusters_merge_with_their_nearest():
    island = np.repeat(range(6), 100)
    points = cloud(600, 4) + np.array([0, 50, 100, 1000, 1050, 1100])[island, None]
    assert connected_components(neighbor_graph(points, seed=0))[0] == 1
    assert accuracy(kmeans(graph_embedding(points, 2, seed=0), 2, seed=0).labels, island // 3) == 1


def test_every_island_gets_its_own_cluster():
    island = np.repeat(range(12), 150)
    points = np.tile(cloud(150, 10), (12, 1)) + 40 * island[:, None]  # alike, so eigenvalues repeat
    run = kmeans(graph_embedding(points, 12, seed=0), 12, init="farthest", seed=0)
    assert accuracy(run.labels, island) == 1


def test_a_tiny_island_does_not_claim_a_cluster():
    group = np.repeat([0, 1, 1], [400, 400, 12])
    points = cloud(812, 4) + np.repeat([0, 3, 30], [400, 400, 12])[:, None]
    assert accuracy(kmeans(graph_embedding(points, 2, seed=0), 2, seed=0).labels, group) > 0.98


def test_components_match_scikit_learn():
    points = cloud(50, 6) * [9, 7, 5, 3, 2, 1] + 100
    pca = PCA(4).fit(points)
    expected = normalize(pca.transform(points) / pca.explained_variance_ ** (WHITENING / 2))
    np.testing.assert_allclose(pdist(principal_components(points, 4)), pdist(expected), atol=1e-4)
