"""Groups of items that are each other's neighbors, and names for them."""

from collections import Counter

import numpy as np

from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.embedding.traits import NAME_WORDS, Trait, Traits, typical
from embedx.files import unique_name
from embedx.maps.graph import Graph

LEVELS = ("Cluster", "Subcluster")
FEWEST_CLUSTERED = 12


def find_clusters(model: Model, rows: np.ndarray, graph: Graph) -> list[Detail]:
    """Broad clusters of `rows`, and finer ones if there are any, by Louvain's method. The largest comes first."""
    from scipy import sparse
    from sknetwork.clustering import Louvain

    size = len(rows)
    if size < FEWEST_CLUSTERED or not np.ptp(model.unit_vectors[rows], axis=0).any():
        return []
    near = graph.nearest(int(np.clip(size**0.5, 3, 15))).indices
    links = sparse.csr_matrix((np.ones(near.size), near.ravel(), np.arange(size + 1) * near.shape[1]), (size, size))
    levels: list[np.ndarray] = []
    for resolution in (1, np.clip(size**0.5 / 5, 2, 20)):
        louvain = Louvain(resolution=resolution, return_probs=False, return_aggregate=False)
        codes = louvain.fit_predict(links + links.T).astype(np.int32)
        if codes.max() > (1.3 * levels[-1].max() if levels else 0):
            levels.append(codes)
    return [
        Detail(title, "category", _names(model, rows, codes), rows, codes, len(model))
        for title, codes in zip(LEVELS, levels, strict=False)
    ]


def members(codes: np.ndarray) -> list[np.ndarray]:
    """For each code from 0, the places that have it, in order."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _names(model: Model, rows: np.ndarray, codes: np.ndarray) -> list[str]:
    traits, groups = Traits(model, rows), [rows[places] for places in members(codes)]
    drafts = [_name(traits, group) for group in groups]
    uses, names = Counter(drafts), dict[str, None]()
    for draft, group in zip(drafts, groups, strict=True):
        example = typical(model, group, 1)[0][:60] if uses[draft] > 1 else ""
        names[unique_name(f"{draft}: {example}" if _wordy(example) else draft, names)] = None
    return list(names)


def _name(traits: Traits, group: np.ndarray) -> str:
    """From details that most members share, or else from words in their names, or else from typical members."""
    found = traits.of(group, 10)
    # A chapter called "durations" also puts that word in its exercises' names.
    found = [t for i, t in enumerate(found) if not any(_overlap(t.text, earlier.text) for earlier in found[:i])]
    strong = [trait for trait in found if trait.inside >= max(0.2, 0.4 * found[0].inside)][:2]
    if strong and traits.covered(group, strong) >= 0.5:
        return _joined(traits, group, strong)
    words = [trait for trait in found if trait.detail.name == NAME_WORDS][:3]
    if words and traits.covered(group, words) >= 0.15:
        return _joined(traits, group, words)
    examples = typical(traits.model, group, 3)
    while len(examples) > 1 and len(", ".join(examples)) > 36:
        examples.pop()
    if found and not _wordy("".join(examples)):
        return f"some {_joined(traits, group, found[:2])}"
    return f"like {examples[0][:60]}" if len(examples) == 1 else ", ".join(examples)


def _joined(traits: Traits, group: np.ndarray, chosen: list[Trait]) -> str:
    """Such as "grade 6, 7", "Geometry · grade 7" for members that have both, or "Geometry + grade 7" for either."""
    first, *rest = chosen
    if all(trait.detail is first.detail for trait in rest):
        return ", ".join([first.text, *(trait.detail.values[trait.code] for trait in rest)])[:80]
    shares = [trait.inside for trait in chosen]
    both = sum(shares) - traits.covered(group, chosen)
    return (" · " if both >= min(shares) / 2 else " + ").join(trait.text[:40] for trait in chosen)


def _wordy(text: str) -> bool:
    return sum(map(str.isalpha, text)) > len(text) / 2


def _overlap(first: str, second: str) -> bool:
    shorter, longer = sorted((set(text.casefold().split()) for text in (first, second)), key=len)
    return shorter <= longer


def anchors(codes: np.ndarray, coordinates: np.ndarray) -> dict[int, int]:
    """For each cluster that occurs, the point around which its members lie thickest, where its name goes."""
    found = {}
    for code, places in enumerate(members(codes)):
        if len(sample := places[:: len(places) // 100 + 1]):
            gaps = np.linalg.norm(coordinates[sample, None] - coordinates[sample], axis=-1)
            found[code] = int(sample[np.sort(gaps)[:, : len(sample) // 2 + 1].sum(axis=1).argmin()])
    return found
