"""The maps of a model, kept with it."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.errors import EmbedxError
from embedx.files import replacing
from embedx.maps.clusters import LEVELS, find_clusters
from embedx.maps.graph import Graph, neighbor_graph
from embedx.maps.projection import Layout, neighbors_needed, pca, project
from embedx.maps.scene import Scene
from embedx.maps.settings import MapSettings
from embedx.progress import Progress, Step, silent
from embedx.workspace.shelf import Entry

T = TypeVar("T")
_KEPT_GRAPHS = 4


class Atlas:
    """The neighbor graph, clusters and layouts of the `top` commonest items, or of a selection that was `set_apart`.

    Each is computed the first time that it is asked for. One whose file is damaged is computed again.
    """

    def __init__(self, entry: Entry, model: Model, top: int, only: str | None = None) -> None:
        if len(model) < 2:
            raise EmbedxError("A map needs at least two items, and this model has one. Add a file with more.")
        self.entry, self.model, self.only = entry, model, only
        self.name = f"only-{only}" if only else f"top-{min(top, len(model))}"
        self.folder = entry.folder / "maps" / self.name
        rows = self._load("rows", lambda file: file["rows"]) if only and only.isalnum() else None
        if only and rows is None:
            raise EmbedxError("This selection is no longer kept. Select the items again.")
        self.rows = np.arange(min(top, len(model))) if rows is None else rows

    def set_apart(self, rows: np.ndarray) -> str:
        """Keep these rows of the model, and return the `only` that names them."""
        only = hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()[:12]
        self._save(f"../only-{only}/rows", rows=rows)
        return only

    @cached_property
    def _points(self) -> np.ndarray:
        return self.model.unit_vectors[self.rows if self.only else slice(len(self.rows))]

    def graph(self, settings: MapSettings, progress: Progress = silent) -> Graph:
        from filelock import FileLock

        k = min(neighbors_needed(settings), len(self.rows) - 1)
        with FileLock(self._made(self.folder) / "graph.lock"):
            graph = self._load("graph", lambda file: Graph(**file))
            if graph is None or graph.indices.shape[1] < k:
                graph = neighbor_graph(self._points, k, progress)
                self._save("graph", **graph._asdict())
                self._drop_old_graphs()
        return graph

    def _drop_old_graphs(self) -> None:
        with suppress(OSError):
            for old in sorted(self.folder.parent.glob("*/graph.npz"), key=lambda f: -f.stat().st_mtime)[_KEPT_GRAPHS:]:
                old.unlink()

    def has(self, settings: MapSettings) -> bool:
        return self.has_clusters() and (self.folder / f"{settings.key}.npz").exists()

    def has_clusters(self) -> bool:
        return (self.folder / "clusters.npz").exists()

    def stored_clusters(self) -> list[Detail] | None:
        def read(file: Any) -> list[Detail]:
            levels = zip(LEVELS, json.loads(file["names"].item()), file["codes"], strict=False)
            return [
                Detail(title, "category", names, self.rows, codes, len(self.model)) for title, names, codes in levels
            ]

        return self._load("clusters", read)

    def clusters(self, settings: MapSettings, progress: Progress = silent) -> list[Detail]:
        levels = self.stored_clusters()
        if levels is None:
            graph = self.graph(settings, progress)
            progress(Step("Finding clusters"))
            levels = find_clusters(self.model, self.rows, graph)
            names = json.dumps([level.values for level in levels])
            self._save("clusters", names=names, codes=[level.codes for level in levels])
        return levels

    def stored_layout(self, settings: MapSettings) -> Layout | None:
        return self._load(settings.key, lambda file: Layout(file["coordinates"], *json.loads(file["about"].item())))

    def layout(self, settings: MapSettings, progress: Progress = silent) -> Layout:
        layout = self.stored_layout(settings)
        if layout is None:
            layout = project(self._points, self.graph(settings, progress), settings, progress)
            self._save(settings.key, coordinates=layout.coordinates, about=json.dumps(layout[1:]))
        return layout

    def sketch(self, dims: int) -> Layout:
        """PCA, at once, without the graph that would say how many neighbors it keeps."""
        return pca(self._points, dims)

    def scene(self, layout: Layout, clusters: list[Detail]) -> Scene:
        return Scene(self.entry.name, self.model, self.rows, layout, clusters, np.arange(len(self.rows)))

    def _load(self, name: str, read: Callable[[Any], T]) -> T | None:
        path = self.folder / f"{name}.npz"
        with suppress(OSError):
            try:
                with np.load(path) as file:
                    return read(file)
            except (ValueError, EOFError, KeyError, BadZipFile):
                path.unlink()
        return None

    def _save(self, name: str, **content: Any) -> None:
        path = (self.folder / f"{name}.npz").resolve()
        with replacing(self._made(path.parent) / path.name) as file:
            np.savez(file, **content)

    def _made(self, folder: Path) -> Path:
        """Never with its parents, which would bring back the folder of a deleted model."""
        try:
            folder.parent.mkdir(exist_ok=True)
            folder.mkdir(exist_ok=True)
        except FileNotFoundError:
            raise EmbedxError("The model was deleted before its map was ready. Choose another.") from None
        return folder
