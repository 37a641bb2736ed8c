"""Do items' neighbors share their details? And which items are the exceptions?"""

from typing import NamedTuple

import numpy as np

from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.maps.graph import neighbor_graph

_MOST_JUDGED = 5000
_MOST_REVIEWED = 50_000


class Agreement(NamedTuple):
    share: float
    chance: float
    k: int


def neighbors_counted(items: int) -> int:
    return int(np.clip(items // 10, 1, 10))


def agreements(model: Model) -> dict[str, Agreement]:
    """For each detail, over up to 5,000 items spread evenly from the commonest to the rarest."""
    details = {name: detail for name, detail in model.details.items() if detail.shared or detail.kind == "number"}
    if not details or len(model) < 4:
        return {}
    rows, k = np.arange(0, len(model), len(model) // _MOST_JUDGED + 1), neighbors_counted(len(model))
    near = neighbor_graph(model.unit_vectors, k, exact=True, rows=rows).indices
    own = np.repeat(rows, -(-100_000 // len(rows)))
    anyone = (own + np.random.default_rng(0).integers(1, len(model), len(own))) % len(model)
    found = {name: (_alike(d, np.repeat(rows, k), near.ravel()), _alike(d, own, anyone)) for name, d in details.items()}
    return {name: Agreement(float(a.mean()), float(b.mean()), k) for name, (a, b) in found.items() if len(a) and len(b)}


def _alike(detail: Detail, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For the pairs in which both have a value: have they the same one, a tag in common, or the same fifth?"""
    codes = detail.per_item
    known = (codes[first] >= 0) & (codes[second] >= 0)
    first, second = first[known], second[known]
    if detail.kind == "tags":
        has = detail.matrix
        return has[first].multiply(has[second]).sum(axis=1) > 0
    if detail.kind == "number":
        codes = (5 * (np.cumsum(detail.counts) - detail.counts / 2) // len(detail.rows))[codes]
    return codes[first] == codes[second]


class Oddity(NamedTuple):
    row: int
    own: str
    usual: str  # among its neighbors
    share: float  # of its neighbors that have that value
    nearest: list[int]


def oddities(model: Model, detail: Detail, most: int = 200) -> list[Oddity]:
    """Well-known items that sit among another value's, the oddest first. For levels, it must be far from their own."""
    codes = detail.per_item
    rows = np.flatnonzero((codes >= 0) & ~model.vocabulary.uncertain)[:_MOST_REVIEWED]
    if len(rows) < 4:
        return []
    near = rows[neighbor_graph(model.unit_vectors[rows], max(neighbors_counted(len(rows)), 3), exact=True).indices]
    own, theirs = codes[rows], codes[near]
    votes = (theirs[:, :, None] == theirs[:, None]).mean(axis=2)
    usual, share = theirs[np.arange(len(rows)), votes.argmax(axis=1)], votes.max(axis=1)
    fellows = np.bincount(own)[own] - 1
    at_home = (theirs == own[:, None]).sum(axis=1) / np.clip(fellows, 1, near.shape[1])
    oddness = (share - at_home) * (at_home <= 0.2) * (share >= 0.4) * (fellows > 0) * (usual != own)
    if detail.ordered:
        oddness *= np.abs(usual - own)
    best = [i for i in np.argsort(-oddness, kind="stable")[:most] if oddness[i] > 0]
    return [
        Oddity(int(rows[i]), detail.values[own[i]], detail.values[usual[i]], share[i], near[i, :3].tolist())
        for i in best
    ]
