"""Tell duplicate questions from others. Every feature is the same whichever of the two comes first."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz import distance, fuzz, process
from scipy import sparse

from embedx.embedding.model import unit
from embedx.prediction.kernels import best_matches
from embedx.prediction.learners import State, classify, fit_classifier, fit_logistic, folds, linear
from embedx.prediction.texts import BUCKETS, Texts, fit_columns, looked_up, narrowed, row_sums, text_vectors, tfidf
from embedx.progress import Progress, Step

COMPONENTS = 100
_KINDS = ("words", "stems", "pairs", "letters")
_FOLDS = 5
_COMPARED_WORDS = 80
# The groups of features that each rung of the ladder gets.
LADDER = {
    "overlap": ("overlap",),
    "lsa": ("tfidf", "lsa"),
    "embedding": ("embedding",),
    "without": ("overlap", "tfidf", "spelling", "stacked"),
    "with": ("overlap", "tfidf", "spelling", "stacked", "embedding", "topic"),
}


def _ends(first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
    return [np.minimum(first, second), np.maximum(first, second)]


def _distances(first: Any, second: Any) -> list[np.ndarray]:
    gap = abs(first - second)
    return [(first * second).sum(axis=1), gap.sum(axis=1), np.sqrt((gap * gap).sum(axis=1))]


def _highest(rows: Any) -> np.ndarray:
    return rows.max(axis=1).toarray() if rows.shape[1] else np.zeros(rows.shape[0])


class _Pairs:
    def __init__(self, first: Texts, second: Texts) -> None:
        self.sides = first, second
        self.counts = {kind: [side.counts(kind) for side in self.sides] for kind in _KINDS}
        self.spelled = [
            [own[:_COMPARED_WORDS].tolist() for own in np.split(side.ids, side.offsets[1:-1])] for side in self.sides
        ]

    def distinct(self) -> np.ndarray:
        """A place for each different text, among the first ones and then the second. So repeats count for nothing."""
        places = {
            " ".join(map(self.sides[0].words.__getitem__, ids)): i
            for i, ids in enumerate(self.spelled[0] + self.spelled[1])
        }
        return np.array([places[text] for text in sorted(places)])

    def overlap(self) -> list[np.ndarray]:
        first, second = self.sides
        letters = np.array([len(word) for word in first.words], np.float32)
        found = []
        for sizes in ((first.lengths, second.lengths), (first.bag @ letters, second.bag @ letters)):
            low, high = _ends(*sizes)
            found += [low, high, high - low, low / np.maximum(high, 1)]
        for kind in _KINDS[:3]:
            a, b = (counts.sign() for counts in self.counts[kind])
            shared, (low, high) = a.multiply(b).sum(axis=1), _ends(a.sum(axis=1), b.sum(axis=1))
            found += [
                shared,
                low - shared,
                high - shared,
                shared / np.maximum(low, 1),
                shared / np.maximum(low + high - shared, 1),
            ]
        numbers = [
            side.bag.sign().multiply(np.array([any(map(str.isdigit, w)) for w in first.words])).tocsr()
            for side in self.sides
        ]
        same = [
            [a[at] == b[at] if a and b else False for a, b in zip(*self.spelled, strict=True)]
            for at in (0, slice(2), -1, slice(-2, None))
        ]
        return [
            *found,
            abs(numbers[0] - numbers[1]).sum(axis=1),
            numbers[0].multiply(numbers[1]).sum(axis=1),
            *map(np.array, same),
        ]

    def tfidf(self, columns: State) -> list[np.ndarray]:
        """Distances, and how rare the words are that both have, and that only one has."""
        found = [
            own
            for kind in _KINDS
            for own in _distances(*(tfidf(counts, columns[kind]) for counts in self.counts[kind]))
        ]
        rarity = np.full(BUCKETS, columns["stems"]["rarity"].max(initial=1) + 1, np.float32)
        rarity[columns["stems"]["buckets"]] = columns["stems"]["rarity"]
        a, b = (sparse.csr_array((rarity[c.indices], c.indices, c.indptr), c.shape) for c in self.counts["stems"])
        shared = a.minimum(b)
        for measure in (_highest, lambda rows: rows.sum(axis=1), lambda rows: (rows > 6).sum(axis=1)):
            found += [measure(shared), *_ends(measure(a - shared), measure(b - shared))]
        return found + _ends(
            *((shared * shared).sum(axis=1) / np.maximum((own * own).sum(axis=1), 1) for own in (a, b))
        )

    def spelling(self) -> list[np.ndarray]:
        words = self.sides[0].words
        texts = [sorted(" ".join(words[i] for i in ids) for ids in pair) for pair in zip(*self.spelled, strict=True)]
        own = [sorted(" ".join(sorted({*a.split()} - {*b.split()})) for a, b in (pair, pair[::-1])) for pair in texts]
        scorers: list[Callable[..., float]] = [
            fuzz.ratio,
            fuzz.partial_ratio,
            fuzz.token_sort_ratio,
            fuzz.token_set_ratio,
        ]
        asked: list[tuple[Any, Any]] = [
            (texts, scorer) for scorer in [*scorers, distance.Prefix.similarity, distance.Postfix.similarity]
        ]
        asked += [
            (own, fuzz.ratio),
            (own, fuzz.partial_ratio),
            ([[t.split() for t in pair] for pair in texts], distance.LCSseq.normalized_similarity),
        ]
        return [process.cpdist([a for a, _ in pairs], [b for _, b in pairs], scorer=scorer) for pairs, scorer in asked]

    def embedding(self, table: State) -> list[np.ndarray]:
        """Distances between whole texts, and how well each word that one lacks is matched by another of its words."""
        vectors, weights = looked_up(self.sides[0].words, table)
        found, matches, alone = _distances(*(text_vectors(side, table) for side in self.sides)), [], []
        for side, other in (self.sides, self.sides[::-1]):
            extra = side.bag.sign() - side.bag.sign().multiply(other.bag.sign())
            rows, own = (
                np.repeat(np.arange(len(side)), np.diff(extra.indptr)),
                np.where(weights, weights, 1)[extra.indices],
            )
            missed = (1 - best_matches(vectors, other.offsets, other.ids, rows, extra.indices.astype(np.int64))) * own
            worst = _highest(sparse.csr_array((missed, extra.indices, extra.indptr), extra.shape))
            matches.append(
                [row_sums(extra, missed), row_sums(extra, missed) / np.maximum(row_sums(extra, own), 0.1), worst]
            )
            alone.append(unit(extra @ (vectors * weights[:, None])))
        return [
            *found,
            *(end for both in zip(*matches, strict=True) for end in _ends(*both)),
            (alone[0] * alone[1]).sum(axis=1),
        ]

    @cached_property
    def crossed(self) -> dict[str, Any]:
        """Sparse rows of the words and word pairs that both have, and of those that only one has."""
        found: dict[str, Any] = {}
        for kind in _KINDS[:3]:
            a, b = (counts.sign() for counts in self.counts[kind])
            found |= {f"shared {kind}": a.multiply(b), f"different {kind}": abs(a - b)}
        return found


def _stack_rows(crossed: dict[str, Any], columns: State) -> dict[str, Any]:
    blocks = {name: narrowed(rows, columns[name]) for name, rows in crossed.items()}
    scaled = {name: tfidf(rows, columns[name]) for name, rows in crossed.items()}
    parts = {
        part: sparse.hstack([rows for name, rows in scaled.items() if name.startswith(part)], "csr")
        for part in ("shared", "different")
    }
    return parts | {"both": sparse.hstack(list(blocks.values()), "csr") * np.float32(0.25)}


def _features(pairs: _Pairs, state: State) -> dict[str, np.ndarray]:
    """All groups but the stacked models'."""
    first, second = (unit(tfidf(counts, state["columns"]["words"]) @ state["axes"]) for counts in pairs.counts["words"])
    topic = sum(text_vectors(side, state["table"]) for side in pairs.sides) @ state["topics"]
    groups = {
        "overlap": pairs.overlap(),
        "tfidf": pairs.tfidf(state["columns"]) + _distances(first, second),
        "lsa": [np.abs(first - second), first * second],
        "spelling": pairs.spelling(),
        "embedding": pairs.embedding(state["table"]),
        "topic": [topic],
    }
    return {name: np.column_stack(columns).astype(np.float32) for name, columns in groups.items()}


def _with_base(rows: Any, features: dict[str, np.ndarray], state: State) -> Any:
    """With the dense features beside them, the words' weights learn only what those leave unexplained."""
    dense = np.hstack([features[name] for name in ("overlap", "tfidf", "spelling")])
    return sparse.hstack(
        [rows, sparse.csr_array(np.clip((dense - state["middle"]) / state["spread"], -4, 4) / 4)], "csr"
    )


def fit_pairing(
    first: Texts,
    second: Texts,
    truth: np.ndarray,
    groups: np.ndarray,
    learn_table: Callable[[Texts], State],
    seed: int,
    progress: Progress,
) -> State:
    from sklearn.utils.extmath import randomized_svd

    progress(Step("Comparing the pairs"))
    pairs = _Pairs(first, second)
    once = pairs.distinct()
    texts = {kind: sparse.vstack(counts, "csr")[once] for kind, counts in pairs.counts.items()}
    state: State = {
        "columns": {name: fit_columns(rows) for name, rows in (texts | pairs.crossed).items()},
        "share": float((truth.sum() + 0.5) / (len(truth) + 1)),
    }
    words, distinct = tfidf(texts["words"], state["columns"]["words"]), Texts.stacked(pairs.sides).take(once)
    state["axes"] = randomized_svd(words, min(COMPONENTS, *words.shape), n_iter=4, random_state=seed)[2].T
    state["table"] = learn_table(distinct)
    state["topics"] = np.linalg.svd(text_vectors(distinct, state["table"])[:20_000], full_matrices=False)[2][:24].T
    features = _features(pairs, state)
    dense = np.hstack([features[name] for name in ("overlap", "tfidf", "spelling")])
    state |= {"middle": dense.mean(axis=0), "spread": dense.std(axis=0) + 1e-3, "stacks": {}, "rungs": {}}
    stacks, fold = _stacks(pairs, features, state), folds(groups, _FOLDS, seed)
    features["stacked"] = np.zeros((len(truth), len(stacks)), np.float32)
    for i, (name, rows) in enumerate(stacks.items()):
        progress(Step("Learning which words matter", i / len(stacks)))
        fitted = [fit_logistic(rows[fold != held], truth[fold != held], 1.5) for held in range(_FOLDS)]
        for held, weights in enumerate(fitted):
            features["stacked"][fold == held, i] = linear(rows[fold == held], weights)
        state["stacks"][name] = np.mean(fitted, axis=0)
    for i, (name, own) in enumerate(LADDER.items()):
        progress(Step("Training the methods", i / len(LADDER)))
        shape: dict[str, Any] = (
            {"trees": 500, "rate": 0.025, "max_features": 0.15, "max_leaf_nodes": 31}
            if "stacked" in own
            else {"trees": 120, "rate": 0.08}
        )
        state["rungs"][name] = fit_classifier(np.hstack([features[group] for group in own]), truth, seed, **shape)
    return state


def _stacks(pairs: _Pairs, features: dict[str, np.ndarray], state: State) -> dict[str, Any]:
    stacks = _stack_rows(pairs.crossed, state["columns"])
    return stacks | {"all": _with_base(stacks["both"], features, state)}


def pair_chances(state: State, first: Texts, second: Texts) -> dict[str, np.ndarray]:
    """By the constant guess, and by each rung of the ladder."""
    pairs = _Pairs(first, second)
    features = _features(pairs, state)
    features["stacked"] = np.column_stack(
        [linear(rows, state["stacks"][name]) for name, rows in _stacks(pairs, features, state).items()]
    )
    found = {
        name: classify(state["rungs"][name], np.hstack([features[group] for group in own]))
        for name, own in LADDER.items()
    }
    return {"constant": np.full(len(first), state["share"])} | found
