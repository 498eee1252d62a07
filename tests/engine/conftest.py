import pytest

import kmeans_lab


@pytest.fixture(scope="session")
def mnist():
    return kmeans_lab.load_mnist()
