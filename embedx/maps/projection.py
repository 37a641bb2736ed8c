"""PCA, t-SNE and UMAP, and how faithful their maps are."""

import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from embedx.maps.graph import Graph, shared_neighbors
from embedx.maps.settings import METHODS, MapSettings
from embedx.progress import Progress, Step, silent
from embedx.training.settings import CORES

FEWEST_POINTS = 8  # below this there are no neighborhoods to keep, and PCA is nearly exact
_SCORED_POINTS = 10_000
_PULL = 0.5  # weak enough that a map of unrelated vectors keeps as many neighbors as a free one


class Layout(NamedTuple):
    coordinates: np.ndarray
    method: str  # PCA, whatever was asked for, if there are too few points or all are the same
    variance: float | None  # the share that PCA explains
    kept: float | None = None  # the share of the `scored_neighbors` true neighbors that are also nearest on the map


def neighbors_needed(settings: MapSettings) -> int:
    """Enough for either method's defaults, so that one graph serves both."""
    asked = {"tsne": 3 * settings.perplexity, "umap": settings.neighbors}.get(settings.method, 0)
    return max(asked, 3 * MapSettings.perplexity)


def scored_neighbors(points: int) -> int:
    return int(np.clip(points // 4, 1, 15))


def project(points: np.ndarray, graph: Graph, settings: MapSettings, progress: Progress = silent) -> Layout:
    """t-SNE and UMAP begin from PCA."""
    layout = pca(points, settings.dims)
    if settings.method != "pca" and len(points) >= FEWEST_POINTS and layout.coordinates.any():
        label = f"Arranging the map with {METHODS[settings.method]}"
        progress(Step(label, 0))
        arrange = _tsne if settings.method == "tsne" else _umap
        coordinates = arrange(graph, layout.coordinates, settings, lambda done: progress(Step(label, done)))
        layout = Layout(np.asarray(coordinates, np.float32), settings.method, None)
    return layout._replace(kept=kept_share(layout.coordinates, graph))


def pca(points: np.ndarray, dims: int) -> Layout:
    centered = points - points.mean(axis=0, dtype=np.float64).astype(np.float32)
    variances, axes = np.linalg.eigh((centered.T @ centered).astype(np.float64))
    if variances.sum() < 1e-12 * len(points):
        return Layout(np.zeros((len(points), dims), np.float32), "pca", None)
    axes = axes[:, ::-1][:, :dims]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])  # the same way up every time
    coordinates = np.pad(centered @ axes.astype(np.float32), ((0, 0), (0, dims - axes.shape[1])))
    return Layout(coordinates, "pca", min(float(variances[-dims:].sum() / variances.sum()), 1.0))


def kept_share(coordinates: np.ndarray, graph: Graph) -> float:
    from scipy.spatial import KDTree

    k, rows = scored_neighbors(len(coordinates)), np.arange(0, len(coordinates), len(coordinates) // _SCORED_POINTS + 1)
    # A tree cannot split points that are equal, and would compare each with all.
    apart = coordinates + np.random.default_rng(0).normal(0, 1e-9, coordinates.shape)
    nearest = KDTree(apart).query(apart[rows], k + 1)[1][:, 1:]
    return float(shared_neighbors(graph.indices[rows, :k], nearest).mean())


def _unarranged(graph: Graph, start: np.ndarray, settings: MapSettings) -> Any:
    from openTSNE import TSNEEmbedding, affinity, nearest_neighbors

    graph, size = graph.nearest(3 * settings.perplexity), len(start)
    affinities = affinity.PerplexityBasedNN(
        knn_index=nearest_neighbors.PrecomputedNeighbors(graph.indices, graph.distances.astype(np.float64)),
        perplexity=graph.indices.shape[1] / 3,
        n_jobs=CORES,
    )
    return TSNEEmbedding(
        start,
        affinities,
        negative_gradient_method="fft" if settings.dims == 2 and size > 3000 else "bh",
        theta=0.5 if size < 1000 else 0.8 if size < 10_000 else 1.0,
        ints_in_interval=1.5,  # a coarser grid than the library's keeps as many neighbors
        min_num_intervals=20,
        n_jobs=CORES if size > 1000 else 1,
    )


def _tsne(graph: Graph, start: np.ndarray, settings: MapSettings, report: Callable[[float], None]) -> np.ndarray:
    from openTSNE.initialization import jitter, rescale

    layout = _unarranged(graph, jitter(rescale(start.astype(np.float64)), random_state=settings.seed), settings)
    steps, done = settings.steps or (200 if settings.dims == 3 and len(start) > 10_000 else 350), 0

    def count(*_: object) -> None:
        nonlocal done
        done += 25
        report(done / steps)

    for part, exaggeration in ((steps // 5, 12), (steps - steps // 5, 1)):
        layout.optimize(part, inplace=True, exaggeration=exaggeration, callbacks=count, callbacks_every_iters=25)
    return layout


def tsne_like(other: np.ndarray, graph: Graph, settings: MapSettings) -> np.ndarray:
    """A t-SNE map in which points leave their places on `other`, a finished one, only if their neighbors draw them.

    Starting from `other` is not enough: groups with no links between them drift, and swap places.
    """
    from openTSNE.tsne import kl_divergence_bh

    places, pull = other / other.std(), _PULL / len(other) / other.std()

    def tethered(layout: np.ndarray, *arguments: Any, **options: Any) -> tuple[float, np.ndarray]:
        error, gradient = kl_divergence_bh(layout, *arguments, **options)
        return error, gradient + pull * (np.asarray(layout / layout.std()) - places)

    layout = _unarranged(graph, other.astype(np.float64), settings)
    for steps, exaggeration in ((140, 4), (210, 1)):
        layout.optimize(steps, inplace=True, exaggeration=exaggeration, negative_gradient_method=tethered)
    return np.asarray(layout, np.float32)


def _umap(graph: Graph, start: np.ndarray, settings: MapSettings, report: Callable[[float], None]) -> np.ndarray:
    from umap import UMAP

    graph, size = graph.nearest(settings.neighbors - 1), len(start)  # umap-learn counts each point as its own neighbor
    indices = np.column_stack([np.arange(size), graph.indices]).astype(np.int32)

    def write(text: str) -> None:
        """umap-learn reports only through tqdm, which here writes nothing but a percentage."""
        if text.strip():
            report(float(text) / 100)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about transforming new points, which maps never do
        return UMAP(
            n_neighbors=indices.shape[1],
            n_components=settings.dims,
            min_dist=settings.min_dist,
            n_epochs=settings.steps or (300 if size < 10_000 else 120),
            init=start + np.random.default_rng(settings.seed).normal(0, start.std() / 100, start.shape).astype("f4"),
            precomputed_knn=(indices, np.pad(graph.distances, ((0, 0), (1, 0)))),
            compatibility_layout=False,
            random_state=settings.seed,
            tqdm_kwds={
                "disable": False,
                "file": SimpleNamespace(write=write, flush=lambda: None),
                "bar_format": "{percentage}",
            },
        ).fit_transform(start)
