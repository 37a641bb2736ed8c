"""How models of the same items differ."""

from typing import NamedTuple

import numpy as np

from embedx.embedding.model import Model, unit
from embedx.errors import EmbedxError
from embedx.evaluation.agreement import neighbors_counted
from embedx.maps.graph import neighbor_graph, shared_neighbors
from embedx.maps.projection import neighbors_needed, project, tsne_like
from embedx.maps.settings import MapSettings

MOST_COMPARED = 5000
MOST_MAPPED = 1500


def common_rows(first: Model, second: Model, most: int) -> np.ndarray:
    """The first model's commonest items that both know: their rows in each, as two rows."""
    theirs = {item: row for row, item in enumerate(second.items)}
    pairs = ((row, theirs[item]) for row, item in enumerate(first.items) if item in theirs)
    rows = np.array([pair for pair, _ in zip(pairs, range(most), strict=False)])
    if len(rows) < max(4, min(len(first), len(second), most) / 4):
        raise EmbedxError("These two models have hardly any items in common. Choose models of the same data.")
    return rows.T


class Change(NamedTuple):
    """Neighbors are sought among the compared items only, and are given as places in `rows`."""

    rows: np.ndarray
    before: np.ndarray
    after: np.ndarray
    kept: np.ndarray  # each item's share of neighbors
    kept_by_seed: np.ndarray | None  # the same for the first model and its twin

    def most_changed(self) -> np.ndarray:
        """Those that lost most beyond what another seed loses them, the commonest first among equals."""
        return np.argsort(
            np.round(self.kept - (0 if self.kept_by_seed is None else self.kept_by_seed), 6), kind="stable"
        )


def change(first: Model, second: Model, twin: np.ndarray | None) -> Change:
    """`twin` holds the vectors of the first model's first rows, from a training that differed only in its seed."""
    rows = common_rows(first, second, MOST_COMPARED)
    if twin is not None and (covered := rows[0] < len(twin)).mean() > 0.5:
        rows = rows[:, covered]
    before, after = nearest_among(first.vectors[rows[0]]), nearest_among(second.vectors[rows[1]])
    by_seed = (
        shared_neighbors(before, nearest_among(twin[rows[0]])) if twin is not None and rows[0, -1] < len(twin) else None
    )
    return Change(rows, before, after, shared_neighbors(before, after), by_seed)


def nearest_among(vectors: np.ndarray) -> np.ndarray:
    return neighbor_graph(unit(vectors.astype(np.float32)), neighbors_counted(len(vectors))).indices


def aligned_maps(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Maps of two sets of vectors for the same items, each with a spread of 1, and the second as like the first as its
    neighbors allow."""
    from scipy.linalg import orthogonal_procrustes

    settings, first, second = MapSettings(), unit(first), unit(second)
    graphs = [neighbor_graph(points, neighbors_needed(settings)) for points in (first, second)]
    left = project(first, graphs[0], settings)
    if left.method == "tsne":
        right = tsne_like(left.coordinates, graphs[1], settings)
    else:
        right = project(second, graphs[1], settings).coordinates
    fixed, turned = ((flat - flat.mean(axis=0)) / (flat.std(axis=0).mean() or 1) for flat in (left.coordinates, right))
    return fixed, turned @ orthogonal_procrustes(turned, fixed)[0]
