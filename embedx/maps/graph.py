"""Each item's nearest neighbors: what t-SNE and UMAP keep, clusters follow and scores check."""

from typing import Any, NamedTuple

import numpy as np

from embedx.errors import EmbedxError
from embedx.memory import free_bytes, shortage
from embedx.progress import Progress, Step, silent

EXACT_UP_TO = 20_000
_RECALL = 0.97  # of the 15 nearest, beyond that size
_BATCH = 8192
_BYTES_A_LINK = 70  # with what t-SNE makes of it


class Graph(NamedTuple):
    """Row `i` lists the other points nearest to point `i`, the nearest first."""

    indices: np.ndarray
    similarities: np.ndarray

    def nearest(self, k: int) -> "Graph":
        return Graph(np.ascontiguousarray(self.indices[:, :k]), np.ascontiguousarray(self.similarities[:, :k]))

    @property
    def distances(self) -> np.ndarray:
        """Euclidean, which ranks unit vectors as the cosine does."""
        return np.sqrt(np.maximum(2 - 2 * self.similarities, 0))


def neighbor_graph(
    points: np.ndarray, k: int, progress: Progress = silent, exact: bool = False, rows: np.ndarray | None = None
) -> Graph:
    """For unit vectors: the neighbors of all of them, or of `rows`."""
    import faiss

    k, rows = min(k, len(points) - 1), np.arange(len(points)) if rows is None else rows
    if (needed := len(rows) * k * _BYTES_A_LINK) > 1e8 and needed > (free := free_bytes()):
        fitting = int(0.8 * free / k / _BYTES_A_LINK)
        raise EmbedxError(
            f"Finding {k} neighbors for each item {shortage(needed, free)}. "
            f"It would fit for {fitting:,} items, or with fewer neighbors."
        )
    progress(Step("Finding each item's neighbors", 0))
    everything = faiss.IndexFlatIP(points.shape[1])
    everything.add(points)
    index = everything if exact or len(rows) <= EXACT_UP_TO else _shortcut(points, everything)
    graph = Graph(np.empty((len(rows), k), np.int32), np.empty((len(rows), k), np.float32))
    for start in range(0, len(rows), _BATCH):
        own = rows[start : start + _BATCH]
        similarities, indices = index.search(points[own], k + 1)
        if (short := indices[:, -1] < 0).any():
            similarities[short], indices[short] = everything.search(points[own[short]], k + 1)
        itself = indices == own[:, None]
        itself[~itself.any(axis=1), -1] = True  # crowded out by points equal to it
        for whole, part in zip(graph, (indices, similarities), strict=True):
            whole[start : start + _BATCH] = part[~itself].reshape(len(own), k)
        progress(Step("Finding each item's neighbors", (start + len(own)) / len(rows)))
    return graph


def _shortcut(points: np.ndarray, everything: Any) -> Any:
    """An index that looks only in nearby cells: as many as a sample shows that it takes to find the true neighbors."""
    import faiss

    cells = int(1.5 * len(points) ** 0.5)
    index: Any = faiss.index_factory(points.shape[1], f"IVF{cells},Flat", faiss.METRIC_INNER_PRODUCT)
    index.cp.niter, index.cp.min_points_per_centroid = 6, 1
    index.train(points)
    index.add(points)
    sample = points[:: max(len(points) // 400, 1)]
    least = everything.search(sample, 16)[0][:, -1:] - 1e-5
    while index.nprobe < cells / 3:
        if np.mean(index.search(sample, 16)[0][:, 1:] >= least) >= _RECALL:
            return index
        index.nprobe = int(index.nprobe * 1.3) + 2
    return everything


def shared_neighbors(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For two lists of neighbors for each point, the share of the first that is also in the second."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return (both[:, 1:] == both[:, :-1]).sum(axis=1) / first.shape[1]
