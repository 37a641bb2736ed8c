"""Each item's nearest neighbors: what t-SNE and UMAP try to keep."""

from typing import NamedTuple

import numpy as np


class Graph(NamedTuple):
    """Row `i` lists the other points nearest to point `i`, the nearest first."""

    indices: np.ndarray
    distances: np.ndarray


def neighbor_graph(points: np.ndarray, k: int) -> Graph:
    """Exact, by Euclidean distance, which ranks unit vectors as the cosine does."""
    from sklearn.neighbors import NearestNeighbors

    distances, indices = (
        NearestNeighbors(n_neighbors=min(k, len(points) - 1), algorithm="brute").fit(points).kneighbors()
    )
    return Graph(indices, distances)
