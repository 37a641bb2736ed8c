"""Questions about several items at once."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.embedding.model import Model, unit
from embedx.embedding.tagged import read_label
from embedx.errors import EmbedxError, quoted
from embedx.maps.graph import Graph

MOST_LISTED = 60


def read_list(model: Model, text: str) -> list[str]:
    """Items typed one to a line, or with commas between them, or words with spaces. An item may hold either."""

    def split(piece: str, separators: Sequence[str]) -> list[str]:
        if not separators or model.of_documents or model.knows(piece):
            return [piece]
        pieces = filter(None, map(str.strip, re.split(separators[0], piece)))
        return [item for smaller in pieces for item in split(smaller, separators[1:])]

    separators = ["[\t;]", ",", *[r"\s(?![-+])(?<![-+] )"] * model.vocabulary.words]
    lines = list(filter(None, map(str.strip, text.splitlines())))
    items = list(dict.fromkeys(item for line in lines[: MOST_LISTED + 1] for item in split(line, separators)))
    if max(len(items), len(lines)) > MOST_LISTED:
        raise EmbedxError(f"The list has more than {MOST_LISTED} items. Shorten it.")
    return items


def directions(model: Model, queries: Sequence[str]) -> np.ndarray:
    return np.array([model.direction(query) for query in queries])


def similarities(model: Model, queries: Sequence[str]) -> np.ndarray:
    vectors = directions(model, queries)
    return vectors @ vectors.T


def odd_one_out(model: Model, queries: Sequence[str]) -> str:
    """The one least like the others."""
    if len(queries) < 3:
        raise EmbedxError("An odd one out needs at least three items. Add more.")
    return queries[int(similarities(model, queries).sum(axis=1).argmin())]


def closer_than(model: Model, query: str, similarity: float) -> float:
    """The share of the other items that are less like `query` than this. It says what a cosine is worth here."""
    others = len(model) - (model.vocabulary.lookup(query) is not None) - 1
    return min(float((model.cosines(model.direction(query)) < similarity - 1e-6).sum() / max(others, 1)), 1)


def axis(model: Model, start: str, end: str) -> np.ndarray:
    """The direction from one pole to the other. An item's place on it is its cosine with that."""
    between = model.direction(end) - model.direction(start)
    if np.linalg.norm(between) < 1e-5:
        raise EmbedxError(f"{quoted(start)} and {quoted(end)} point the same way. Choose two poles that differ.")
    return unit(between)


def analogy_plane(vectors: np.ndarray) -> np.ndarray:
    """The unit vectors of a, b, c and the answers, seen from the side that best shows a to b and c to the first."""
    a, b, c, d = vectors[:4]
    along, down = unit(b - a + d - c), c - a + d - b
    return (vectors - a) @ np.array([along, unit(down - down @ along * along)]).T


class Part(NamedTuple):
    name: str
    vector: np.ndarray | None  # None if it was never seen


def parts_of(model: Model, item: str) -> list[Part]:
    """The n-grams or tags that an item's vector is the mean of. A known item has a part of its own as well."""
    parts, vocabulary, row = model.parts, model.vocabulary, model.vocabulary.lookup(item)
    if parts is None or model.of_documents:
        return []
    if parts.ngrams:
        word = vocabulary.keys[row] if row is not None else vocabulary.as_word(item)
        names, keys = parts.ngrams.spelled(word), parts.ngrams.of([word])[1]
    else:
        tagged = read_label(item) if row is None else None
        names = tagged.parts if tagged else vocabulary.parts[row].as_py()  # type: ignore[index]
        keys = np.array(names, object)
    vectors = iter(parts.vectors[parts.lookup(keys)])
    found = [Part(name, next(vectors) if known else None) for name, known in zip(names, parts.has(keys), strict=True)]
    if row is not None:
        own = (len(found) + 1) * model.vectors[row] - sum(part.vector for part in found if part.vector is not None)
        found.insert(0, Part(f"{item} (as a whole)", own))
    return found


def neighbor_table(model: Model, graph: Graph) -> pa.Table:
    """A row for each of each item's neighbors."""
    (size, k), vocabulary = graph.indices.shape, model.vocabulary
    rows = {"item": np.repeat(np.arange(size), k), "neighbor": graph.indices.ravel()}
    columns = {title: vocabulary.column.take(arrays.from_numpy(own)) for title, own in rows.items()}
    columns["rank"] = arrays.from_numpy(np.tile(np.arange(1, k + 1), size))
    columns["similarity"] = arrays.from_numpy(graph.similarities.ravel())
    for title, own in rows.items() if vocabulary.label else ():
        columns[f"{title} name"] = arrays.from_texts(vocabulary.names).take(arrays.from_numpy(own))
    return pa.Table.from_arrays(list(columns.values()), list(columns))
