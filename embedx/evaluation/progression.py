"""One number for each item: its place along the path that runs through the embedding, if there is one."""

from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, repeat
from typing import NamedTuple

import numpy as np

from embedx import arrays
from embedx.corpus.corpus import Corpus
from embedx.datasets.names import hinted, name_words
from embedx.embedding.details import Detail
from embedx.embedding.model import Model, unit
from embedx.evaluation.agreement import neighbors_counted
from embedx.evaluation.ranks import rank_correlation, ranks
from embedx.maps.graph import EXACT_UP_TO, neighbor_graph
from embedx.training.settings import CORES

FEWEST_ITEMS = 12
STEADY = 0.75
_CORE_ITEMS = 2500
# How fast a link weakens with the rank of a neighbor, and the numbers of groups to try. A broad path, as in a school
# where each teacher mixes chapters, needs the first; a thin one, as in a course that all follow, may need the others.
_FAMILIES = ((2.0, 2.0, (56, 68, 80, 92)), (3.0, 1.0, range(80, 128, 8)), (4.0, 1.0, range(84, 132, 8)))
_LOOSEST = 0.7
# The typical leap between consecutive items, as a share of the whole order. A real course threaded wrongly gave 0.03.
_THIN = 0.01
_COMPANY = 5  # steps on each side
_SAMPLE_TOKENS = 3_000_000


class Progression(NamedTuple):
    scores: np.ndarray  # from 0 to 1
    steadiness: float  # the mean rank correlation between separate searches
    problem: str | None  # why the scores are no order


def progression(model: Model, corpus: Corpus | None = None) -> Progression:
    """The scores use neither levels nor positions, so which end is the start is arbitrary."""
    trusted = np.flatnonzero(~model.vocabulary.uncertain)
    trusted = trusted if len(trusted) >= max(FEWEST_ITEMS, len(model) / 10) else np.arange(len(model))
    core = trusted[:: len(trusted) // _CORE_ITEMS + 1]
    points = model.unit_vectors[core]
    if len(core) < FEWEST_ITEMS or not np.ptp(points, axis=0).any():
        return Progression(np.zeros(len(model)), 0.0, f"it takes at least {FEWEST_ITEMS} different items to find one")
    together = _seen_together(corpus, len(model)) if corpus else None
    if corpus and together is not None and not corpus.unordered and _is_nearsighted(model):
        points = _with_company(points, core, corpus)
    with ThreadPoolExecutor(CORES) as pool:
        plain, centered = pool.map(_Neighborhoods, (points, unit(points - points.mean(axis=0))))
        orders = list[np.ndarray]()
        for power, offset, sizes in _FAMILIES:
            orders += pool.map(_Neighborhoods.order, cycle([plain, centered]), repeat(power), repeat(offset), sizes)
            steadiness, places = _consensus(np.array(orders), _among(together, core))
            if steadiness > 0.97 and len(orders) > len(sizes):  # one family alone can agree on a wrong order
                break
    scores = _spread(model, core, places, plain)
    threaded = None if together is None else _better_thread(model, scores, together)
    scores = scores if threaded is None else threaded
    pairs = None if together is None else scores[together]
    if pairs is None:
        null = _Neighborhoods(unit(np.random.default_rng(0).permuted(points - points.mean(axis=0), axis=0)))
        looseness = centered.gap(places) / null.gap(null.order(2, 2, 56))
    else:
        chance = np.abs(pairs[0] - np.random.default_rng(0).permutation(pairs[1])).mean()
        looseness = np.abs(pairs[0] - pairs[1]).mean() / max(chance, 1e-9)
    problems = {
        "no line keeps items that go together much closer than chance would": looseness > _LOOSEST,
        "the items fall into separate groups, with nothing to say which comes first": pairs is not None
        and _islands(pairs, len(model)) > 3,
        "separate searches for one disagree": threaded is None and steadiness < STEADY,
    }
    return Progression(scores, steadiness, next((text for text, applies in problems.items() if applies), None))


def _is_nearsighted(model: Model) -> bool:
    """CBOW and narrow windows hardly link one chapter to the next. Rare items' company would link them by chance."""
    settings = model.origin["settings"]
    return (settings["model"] == "cbow" or settings["window"] < _COMPANY) and model.vocabulary.uncertain.mean() < 0.5


def _with_company(points: np.ndarray, core: np.ndarray, corpus: Corpus) -> np.ndarray:
    """Each point turned halfway to the mean of those that it meets within a few steps."""
    tokens, positions, _ = _sample(corpus)
    size, places = len(core) + 1, np.full(len(corpus.vocabulary), len(core))
    places[core] = np.arange(len(core))
    own, met = places[tokens], np.zeros((size, size), np.float32)
    for step in range(1, _COMPANY + 1):
        pairs = (own[:-step] * size + own[step:])[positions[step:] >= step]
        met += np.bincount(pairs, minlength=size**2).reshape(size, size)
    return unit(points + unit((met + met.T)[:-1, :-1] @ points))


def _better_thread(model: Model, scores: np.ndarray, pairs: np.ndarray) -> np.ndarray | None:
    """The order from item to nearest item, if it keeps the pairs very close, and closer than the scores do.

    Only pairs that recur count: one student's jump back to review says nothing of the course.
    """
    from embedx.evaluation.seriation import thread

    _, kinds, times = np.unique(np.ravel_multi_index(pairs, (len(model),) * 2), return_inverse=True, return_counts=True)
    if len(model) > EXACT_UP_TO or (usual := times[kinds] > 2).mean() < 0.5:
        return None

    def leap(order: np.ndarray) -> float:
        return float(np.sqrt(np.mean(np.diff(order[pairs[:, usual]], axis=0) ** 2)))

    steps = thread(neighbor_graph(model.unit_vectors, 30))
    return ranks(steps) if steps is not None and leap(ranks(steps)) < min(leap(scores), _THIN) else None


def _sample(corpus: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tokens of evenly spread sentences, with each one's position in its sentence and that sentence's length."""
    chosen = np.arange(0, len(corpus), len(corpus.tokens) // _SAMPLE_TOKENS + 1)
    starts, lengths = corpus.offsets[chosen], np.minimum(np.diff(corpus.offsets)[chosen], _SAMPLE_TOKENS)
    places = arrays.runs(starts, lengths)[0]
    return corpus.tokens[places], places - np.repeat(starts, lengths), np.repeat(lengths, lengths)


def _seen_together(corpus: Corpus, items: int) -> np.ndarray | None:
    """Different items that follow each other in a sentence, in two rows."""
    if corpus.method != "sentences":
        return None
    tokens, positions, _ = _sample(corpus)
    pairs = np.array([tokens[:-1], tokens[1:]])[:, (positions[1:] > 0) & (tokens[:-1] != tokens[1:])]
    pairs = pairs[:, pairs.max(axis=0) < items]
    return pairs if pairs.size else None


def _among(pairs: np.ndarray | None, core: np.ndarray) -> np.ndarray | None:
    """The pairs within the core, as places in it."""
    inside = None if pairs is None else pairs[:, np.isin(pairs, core).all(axis=0)]
    return np.searchsorted(core, inside) if inside is not None and inside.size else None


def _islands(pairs: np.ndarray, items: int) -> int:
    """Into how many stretches the order falls, if it is cut wherever short steps across are no commoner than leaps."""
    low, high = np.sort(np.round(pairs * (items - 1)).astype(int), axis=0)
    reach = max(0.1, 3 / items)
    short = high - low <= reach * items
    crossing = np.cumsum(np.bincount(low[short], minlength=items) - np.bincount(high[short], minlength=items))
    expected = np.sum(high - low > 0.3 * items) * (reach / 0.7) ** 2
    cuts = np.flatnonzero(crossing <= 1.5 * expected)
    return int(np.sum(np.diff([-1, *cuts]) >= 0.02 * items))


class _Neighborhoods:
    def __init__(self, points: np.ndarray) -> None:
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        cosines = points @ points.T
        np.fill_diagonal(cosines, -2)
        nearest, rank = np.argsort(-cosines, axis=1), np.empty(cosines.shape, np.float32)
        np.put_along_axis(rank, nearest, np.arange(len(points), dtype=np.float32), axis=1)
        self.nearest = nearest[:, : neighbors_counted(len(points))].copy()
        self.rank = np.maximum(rank, rank.T)  # a vague item that is near everything links nothing
        self.tree = linkage(squareform(np.log1p(self.rank), checks=False), "ward")

    def order(self, power: float, offset: float, groups: int) -> np.ndarray:
        from scipy.cluster.hierarchy import fcluster

        from embedx.evaluation.seriation import seriate

        group = fcluster(self.tree, groups, "maxclust") - 1
        member = np.eye(group.max() + 1, dtype=np.float32)[group]
        links = member.T @ (self.rank + np.float32(offset)) ** np.float32(-power) @ member
        return ranks(seriate(links, np.bincount(group), groups)[group]) if len(links) > 1 else np.zeros(len(group))

    def gap(self, places: np.ndarray) -> float:
        return float(np.abs(places[self.nearest] - places[:, None]).mean()) + 1e-9


def _consensus(orders: np.ndarray, pairs: np.ndarray | None) -> tuple[float, np.ndarray]:
    """The best order, averaged with those like it, and how well the three most like it agree.

    The best keeps the pairs closest; without any, it is the most typical.
    """
    agreement = np.array([[rank_correlation(a, b) or 0 for b in orders] for a in orders])
    if pairs is None:
        best = agreement[np.abs(agreement).sum(axis=1).argmax()]
    else:
        best = agreement[np.argmin([np.abs(order[pairs[0]] - order[pairs[1]]).mean() for order in orders])]
    return float(np.sort(np.abs(best))[-4:-1].mean()), ranks(np.sign(best) * (np.abs(best) > 0.9) @ orders)


def _spread(model: Model, core: np.ndarray, places: np.ndarray, near: _Neighborhoods) -> np.ndarray:
    """Tell apart the items of a group by their neighbors, and give each other item the place of its nearest."""
    import faiss

    usual = np.median(places[near.nearest], axis=1)
    places = np.where(np.abs(places - usual) > 0.25, usual, places)  # it was put in the wrong group
    for _ in range(3):
        places = places + np.clip(places[near.nearest] - places[:, None], -0.02, 0.02).mean(axis=1) / 2
    scores, others = np.empty(len(model)), np.setdiff1d(np.arange(len(model)), core)
    scores[core] = places
    nearest = faiss.knn(model.unit_vectors[others], model.unit_vectors[core], 3, faiss.METRIC_INNER_PRODUCT)[1]
    scores[others] = np.median(places[nearest], axis=1)
    return ranks(scores)


def level_of(model: Model) -> Detail | None:
    """The detail that most likely holds teaching levels."""
    ordered = [name for name, detail in model.details.items() if detail.ordered and len(detail.values) > 1]
    names = hinted(ordered, "level") + hinted(ordered, "when")
    names += [name for name in ordered if model.details[name].numbers is None]
    names = [name for name in names if "difficulty" not in name_words(name)]
    return model.details[names[0]] if names else None


def typical_positions(corpus: Corpus, items: int) -> np.ndarray:
    """How far through its sequences each item comes on average, from 0 to 1. NaN if unknown."""
    tokens, positions, lengths = _sample(corpus)
    uses = np.bincount(tokens, minlength=items)[:items]
    return np.bincount(tokens, (positions + 0.5) / lengths, items)[:items] / np.where(uses, uses, np.nan)
