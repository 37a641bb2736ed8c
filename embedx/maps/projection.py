"""PCA, t-SNE and UMAP."""

import warnings

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.maps.graph import Graph, neighbor_graph
from embedx.maps.settings import METHODS, MapSettings
from embedx.progress import Progress, Step, silent
from embedx.training.settings import CORES

FEWEST_POINTS = 8  # below this there are no neighborhoods to keep, and PCA is nearly exact
_PERPLEXITY, _EARLY_STEPS, _STEPS = 15, 80, 320
_UMAP_NEIGHBORS = 15


def project(unit_vectors: np.ndarray, settings: MapSettings, progress: Progress = silent) -> np.ndarray:
    """Coordinates of shape (min(top, items), dims), for the first rows."""
    points = unit_vectors[: settings.top]
    flat = pca(points, settings.dims)
    if settings.method == "pca" or len(points) < FEWEST_POINTS or flat.std() < 1e-6:
        return flat
    progress(Step("Finding each item's neighbors"))
    if settings.method == "tsne":
        return _tsne(neighbor_graph(points, 3 * _PERPLEXITY), flat, settings, progress)
    return _umap(points, neighbor_graph(points, _UMAP_NEIGHBORS - 1), settings, progress)


def pca(points: np.ndarray, dims: int) -> np.ndarray:
    centered = points - points.mean(axis=0, dtype=np.float64).astype(np.float32)
    axes = np.linalg.eigh((centered.T @ centered).astype(np.float64))[1][:, ::-1][:, :dims]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])  # the same way up every time
    return np.pad(centered @ axes.astype(np.float32), ((0, 0), (0, dims - axes.shape[1])))


def _tsne(graph: Graph, start: np.ndarray, settings: MapSettings, progress: Progress) -> np.ndarray:
    from openTSNE import TSNEEmbedding, affinity, initialization, nearest_neighbors

    affinities = affinity.PerplexityBasedNN(
        knn_index=nearest_neighbors.PrecomputedNeighbors(graph.indices, graph.distances.astype(np.float64)),
        perplexity=graph.indices.shape[1] / 3,
    )
    start = initialization.jitter(initialization.rescale(start.astype(np.float64)), random_state=settings.seed)
    method = "fft" if settings.dims == 2 and len(start) > 10_000 else "bh"
    layout = TSNEEmbedding(start, affinities, negative_gradient_method=method, n_jobs=CORES)
    done = 0

    def report(*_: object) -> None:
        nonlocal done
        done += 20
        progress(Step(f"Arranging the map with {METHODS['tsne']}", done / (_EARLY_STEPS + _STEPS)))

    for steps, exaggeration in ((_EARLY_STEPS, 12), (_STEPS, 1)):
        layout.optimize(steps, inplace=True, exaggeration=exaggeration, callbacks=report, callbacks_every_iters=20)
    return np.asarray(layout, np.float32)


def _umap(points: np.ndarray, graph: Graph, settings: MapSettings, progress: Progress) -> np.ndarray:
    progress(Step("Arranging the map with UMAP. Its first run on a computer takes up to two minutes"))
    from umap import UMAP

    # umap-learn counts each point as its own nearest neighbor.
    indices = np.column_stack([np.arange(len(points)), graph.indices]).astype(np.int32)
    distances = np.pad(graph.distances, ((0, 0), (1, 0))).astype(np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about transforming new points, which maps never do
        return UMAP(
            n_neighbors=indices.shape[1],
            n_components=settings.dims,
            precomputed_knn=(indices, distances),
            compatibility_layout=False,
            random_state=settings.seed,
        ).fit_transform(points)


def coordinate_table(items: pa.Array, coordinates: np.ndarray) -> pa.Table:
    axes = [arrays.from_numpy(axis) for axis in coordinates.T]
    return pa.Table.from_arrays([items[: len(coordinates)], *axes], ["item", *"xyz"[: len(axes)]])
