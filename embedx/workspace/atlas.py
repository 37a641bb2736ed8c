"""The maps of a model, kept with it."""

import hashlib
from contextlib import suppress
from functools import cached_property

import numpy as np

from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.errors import EmbedxError
from embedx.maps.clusters import LEVELS, find_clusters
from embedx.maps.graph import Graph, neighbor_graph
from embedx.maps.projection import Layout, neighbors_needed, pca, project
from embedx.maps.scene import Scene
from embedx.maps.settings import MapSettings
from embedx.progress import Progress, Step, silent
from embedx.workspace.cache import Cache, Content
from embedx.workspace.shelf import Entry

_KEPT_GRAPHS = 4


class Atlas:
    """The neighbor graph, clusters and layouts of the `top` commonest items, or of a selection that was `set_apart`.

    Each is computed the first time that it is asked for.
    """

    def __init__(self, entry: Entry, model: Model, top: int, only: str | None = None) -> None:
        if len(model) < 2:
            raise EmbedxError("A map needs at least two items, and this model has one. Add a file with more.")
        self.entry, self.model, self.only = entry, model, only
        self.name = f"only-{only}" if only else f"top-{min(top, len(model))}"
        self.cache = Cache(entry.folder, "maps", self.name)
        kept = self.cache.load("rows") if only and only.isalnum() else None
        if only and kept is None:
            raise EmbedxError("This selection is no longer kept. Select the items again.")
        self.rows = kept["rows"] if kept else np.arange(min(top, len(model)))

    def set_apart(self, rows: np.ndarray) -> str:
        """Keep these rows of the model, and return the `only` that names them."""
        only = hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()[:12]
        Cache(self.entry.folder, "maps", f"only-{only}").get("rows", lambda: {"rows": rows})
        return only

    @cached_property
    def _points(self) -> np.ndarray:
        return self.model.unit_vectors[self.rows if self.only else slice(len(self.rows))]

    def graph(self, settings: MapSettings, progress: Progress = silent) -> Graph:
        from filelock import FileLock

        k = min(neighbors_needed(settings), len(self.rows) - 1)
        with FileLock(self.cache.made() / "graph.lock"):
            widths = [int(path.stem.removeprefix("graph-")) for path in self.cache.folder.glob("graph-*.npz")]
            k = min((width for width in widths if width >= k), default=k)
            graph = Graph(**self.cache.get(f"graph-{k}", lambda: neighbor_graph(self._points, k, progress)._asdict()))
        with suppress(OSError):
            for old in sorted(self.cache.folder.parent.glob("*/graph-*.npz"), key=lambda f: -f.stat().st_mtime)[
                _KEPT_GRAPHS:
            ]:
                old.unlink()
        return graph

    def has(self, settings: MapSettings) -> bool:
        return self.has_clusters() and self.cache.has(settings.key)

    def has_clusters(self) -> bool:
        return self.cache.has("clusters")

    def clusters(self, settings: MapSettings, progress: Progress = silent) -> list[Detail]:
        def find() -> Content:
            graph = self.graph(settings, progress)
            progress(Step("Finding clusters"))
            levels = find_clusters(self.model, self.rows, graph)
            return {"about": [level.values for level in levels], "codes": [level.codes for level in levels]}

        kept = self.cache.get("clusters", find)
        levels = zip(LEVELS, kept["about"], kept["codes"], strict=False)
        return [Detail(title, "category", names, self.rows, codes, len(self.model)) for title, names, codes in levels]

    def layout(self, settings: MapSettings, progress: Progress = silent) -> Layout:
        def arrange() -> Content:
            coordinates, *about = project(self._points, self.graph(settings, progress), settings, progress)
            return {"coordinates": coordinates, "about": about}

        kept = self.cache.get(settings.key, arrange)
        return Layout(kept["coordinates"], *kept["about"])

    def sketch(self, dims: int) -> Layout:
        """PCA, at once, without the graph that would say how many neighbors it keeps."""
        return pca(self._points, dims)

    def scene(self, layout: Layout, clusters: list[Detail]) -> Scene:
        return Scene(
            self.entry.name, self.model, self.rows, layout, clusters, np.arange(len(self.rows)), bool(self.only)
        )
