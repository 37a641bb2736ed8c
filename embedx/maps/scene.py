"""A map as people see it: the items on it, their clusters and its caption, as a table and as data for assets/map."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedx import arrays
from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.errors import counted
from embedx.files import unique_name
from embedx.maps.clusters import anchors
from embedx.maps.colors import Coloring, by_detail, by_frequency
from embedx.maps.projection import FEWEST_POINTS, Layout, scored_neighbors
from embedx.maps.settings import METHODS

_HOVER_DETAILS, _HOVER_LENGTH = 8, 120


def packed(values: np.ndarray, kind: str) -> str:
    return base64.b64encode(np.asarray(values, f"<{kind}").tobytes()).decode()


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    model: Model
    rows: np.ndarray  # of the model, in order: those that were arranged
    layout: Layout
    clusters: list[Detail]
    shown: np.ndarray  # the places in `rows` that pass the filter
    selected: bool = False  # by the user, and not for being the commonest

    @property
    def caption(self) -> str:
        return " ".join([self.summary, *self._cautions()])

    @property
    def summary(self) -> str:
        return " ".join([self._extent(), *faithfulness(self.layout, self.model.noun)])

    def _extent(self) -> str:
        size, whole = len(self.rows), counted(len(self.model), self.model.noun)
        first = "commonest" if self.model.vocabulary.counted else "first"
        part = f"the {size:,} {first} of" if not self.selected else f"{size:,} chosen from"
        hidden = f"; the filter shows {len(self.shown):,}" * (len(self.shown) < size)
        return f"{METHODS[self.layout.method]} of {'all' if size == len(self.model) else part} {whole}{hidden}."

    def _cautions(self) -> list[str]:
        rare = int(self.model.vocabulary.uncertain[self.rows[self.shown]].sum())
        cautions = {
            f"t-SNE and UMAP need at least {FEWEST_POINTS} items.": len(self.rows) < FEWEST_POINTS,
            "Distances between far-off groups mean little.": self.layout.method != "pca",
            f"Small dots ({rare:,}) have little data, so their places are uncertain.": rare,
        }
        return [text for text, applies in cautions.items() if applies]

    def choices(self) -> dict[str, Detail]:
        """What it can be colored or filtered by, the most telling first."""
        details = self.model.details
        clusters = {unique_name(level.name, details): level for level in self.clusters}
        return {name: detail for name, detail in details.items() if detail.shared} | clusters | details

    def usual_colorings(self, most: int = 10) -> list[Coloring]:
        colorings = [by_detail(detail, self.rows, detail.ordered) for detail in list(self.choices().values())[:most]]
        return [*colorings, by_frequency(self.model.vocabulary, self.rows)]

    def table(self, places: np.ndarray | None = None, details: bool = True) -> pa.Table:
        """The coordinates and clusters of these places in `rows`, or else of all that are shown."""
        places, vocabulary = self.shown if places is None else places, self.model.vocabulary
        rows = arrays.from_numpy(self.rows[places])
        columns = {"item": vocabulary.column.take(rows)}
        columns |= dict(zip("xyz", map(arrays.from_numpy, self.layout.coordinates[places].T), strict=False))
        for level in self.clusters:
            columns[level.name.lower()] = arrays.from_texts(level.values).take(arrays.from_numpy(level.codes[places]))
        if details and vocabulary.counted:
            columns["times seen"] = arrays.from_numpy(vocabulary.counts[self.rows[places]])
        for name, values in vocabulary.details.items() if details else ():
            columns[unique_name(name, columns)] = values.take(rows)
        return pa.Table.from_arrays(list(columns.values()), list(columns))

    def points(self, view: str) -> dict[str, Any]:
        """Nothing of the items that are not shown is in it. `view` names the layout, for the camera to be kept by."""
        vocabulary, rows, coordinates = self.model.vocabulary, self.rows[self.shown], self.layout.coordinates
        low, high = coordinates.min(axis=0), coordinates.max(axis=0)
        radius = (high - low).max() / 2 or 1
        centered = (coordinates[self.shown] - (low + high) / 2) / radius
        hovered = [name for name in self.model.details if name in vocabulary.details and name != vocabulary.label]
        return {
            "view": view,
            "title": self.title,
            "caption": self.caption,
            "noun": self.model.noun,
            "dims": coordinates.shape[1],
            "extent": ((high - low) / 2 / radius).tolist(),
            "rows": packed(rows, "i4"),
            "xyz": packed(np.pad(centered, ((0, 0), (0, 3 - centered.shape[1]))), "f4"),
            "names": [vocabulary.names[row][:_HOVER_LENGTH] for row in rows.tolist()],
            "ids": vocabulary.column.take(arrays.from_numpy(rows)).to_pylist() if vocabulary.label else None,
            "counts": packed(vocabulary.counts[rows], "f4") if vocabulary.counted else None,
            "uncertain": packed(vocabulary.uncertain[rows], "u1"),
            "details": [_encoded(name, vocabulary.details[name], rows) for name in hovered[:_HOVER_DETAILS]],
            "clusters": [_placed(level.values, level.codes[self.shown], centered) for level in self.clusters],
        }

    def paint(self, coloring: Coloring) -> dict[str, Any]:
        title, legend, codes = coloring.of(self.shown)
        return {"title": title, "legend": [swatch._asdict() for swatch in legend], "codes": packed(codes, "u1")}


def faithfulness(layout: Layout, noun: str) -> list[str]:
    size, dims = layout.coordinates.shape
    if not layout.coordinates.any():
        return [f"All these {noun}s have the same direction, so they share one spot."]
    said = []
    if layout.kept is not None:
        k = scored_neighbors(size)
        chance = k / (size - 1)
        said.append(
            f"It keeps {layout.kept:.0%} of each {noun}'s {k} true nearest neighbor{'s' * (k > 1)} beside it, where "
            f"chance would keep {f'{chance:.0%}' if chance >= 0.01 else 'under 1%'}."
        )
    if layout.variance is not None:
        said.append(f"Its {dims} axes hold {layout.variance:.0%} of the variance, the differences between {noun}s.")
    return said


def _encoded(name: str, cells: pa.Array, rows: np.ndarray) -> dict[str, Any]:
    cut = pc.utf8_slice_codeunits(cells.take(arrays.from_numpy(rows)), 0, _HOVER_LENGTH)
    encoded = cut.dictionary_encode(null_encoding="encode")
    return {
        "name": name,
        "values": encoded.dictionary.to_pylist(),
        "codes": packed(arrays.to_numpy(encoded.indices), "i4"),
    }


def _placed(names: list[str], codes: np.ndarray, coordinates: np.ndarray) -> dict[str, Any]:
    used, codes = np.unique(codes, return_inverse=True)
    places = list(anchors(codes, coordinates).values())
    return {"names": [names[code] for code in used], "anchors": places, "codes": packed(codes, "i4")}
