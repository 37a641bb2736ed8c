"""Suggest tags. Linear SVMs propose a few for each text, and boosted trees weigh up each proposal."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from embedx import arrays
from embedx.embedding.model import unit
from embedx.prediction.kernels import LANES, best_matches, fit_lanes
from embedx.prediction.learners import State, classify, fit_classifier, folds, sigmoid
from embedx.prediction.texts import Texts, fit_columns, looked_up, narrowed, stem, text_vectors, tfidf
from embedx.progress import Progress, Step

PROPOSED = 12
_WITH_EMBEDDING = 4  # the last features
_FOLDS, _JUDGED_ROWS = 4, 6000
_COST, _PASSES, _CONSTANT = 0.2, 4, 0.3
_BATCH = 4096


class Proposals(NamedTuple):
    """For each text, some tags by number, the likeliest first, and how likely each is."""

    tags: np.ndarray
    chances: np.ndarray


def _views(columns: Sequence[Texts]) -> list[tuple[Any, float]]:
    """Counts, with their weights. The shortest column is the title."""
    title, views = columns[0], [(kind, 1.0) for kind in ("words", "letters")]
    found = [(title.counts(kind), weight) for kind, weight in [*views, ("pairs", 0.5)]]
    if len(columns) > 1:
        whole = Texts.joined(columns)
        found += [(whole.counts("words"), 1.0), (whole.counts("stems"), 1.0)]
    return found


def _rows(views: list[tuple[Any, float]], kept: State) -> Any:
    blocks = [tfidf(counts, kept[str(i)]) * np.float32(weight) for i, (counts, weight) in enumerate(views)]
    return sparse.hstack([*blocks, sparse.csr_array(np.full((blocks[0].shape[0], 1), _CONSTANT, np.float32))], "csr")


def _fit_svms(rows: Any, has: Any, threads: int) -> Iterator[np.ndarray]:
    """The weights, by columns and tags, a few tags at a time."""

    def fit(start: int) -> np.ndarray:
        signs, own = np.full((has.shape[0], LANES), -1, np.int8), has[:, start : start + LANES].toarray()
        signs[:, : own.shape[1]] += 2 * own
        starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False)
        return fit_lanes(starts, columns, rows.data, signs, rows.shape[1], _COST, _PASSES)[:, : own.shape[1]]

    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(fit, range(0, has.shape[1], LANES))


class _Evidence:
    """What is known of texts and tags apart from the SVMs."""

    def __init__(self, columns: Sequence[Texts], tags: list[str], table: State) -> None:
        [names] = Texts.read(arrays.from_texts(tags))
        self.title, self.whole = columns[0], Texts.joined(columns)
        number = {word: i for i, word in enumerate(dict.fromkeys(map(stem, names.words)))}
        spelled = _by_stem(names, number).sign()
        self.sizes = np.maximum(spelled.sum(axis=1), 1)
        self.mentions = [(_by_stem(texts, number), spelled.T) for texts in (self.title, self.whole)]
        self.vectors = [text_vectors(texts, table) for texts in (self.title, self.whole)]
        letters = fit_columns(runs := names.counts("letters"), 1)
        self.letters = narrowed(self.title.counts("letters"), letters).sign(), narrowed(runs, letters).sign()
        self.names = text_vectors(names, table)
        self.everything = np.vstack([looked_up(self.title.words, table)[0], self.names])

    def named(self, rows: np.ndarray) -> list[np.ndarray]:
        """By texts and tags: the share of the tag's words in the title and in the whole text, and their count there."""
        shares = [(counts[rows].sign() @ spelled).toarray() / self.sizes for counts, spelled in self.mentions]
        return [*shares, (self.mentions[1][0][rows] @ self.mentions[1][1]).toarray() / self.sizes]

    def learn(self, rows: np.ndarray, has: Any) -> State:
        """How common each tag is, what goes with it, where its texts lie, and how often naming it is enough."""
        counts, hits = np.maximum(has.sum(axis=0), 1e-9), np.zeros((2, 2, has.shape[1]))
        for start in range(0, len(rows), _BATCH):
            truth = has[start : start + _BATCH].toarray()
            hits += [
                [(share > 0.99).sum(axis=0), ((share > 0.99) & truth).sum(axis=0)]
                for share in self.named(rows[start : start + _BATCH])[:2]
            ]
        ones = has.astype(np.float32)
        beside = (ones.T @ ones).toarray() * (1 - np.eye(len(counts), dtype=np.float32)) / (counts[:, None] + 3)
        centers = unit(ones.T @ (self.vectors[1][rows] - self.vectors[1][rows].mean(axis=0)))
        return {
            "shares": counts / len(rows),
            "beside": beside.astype(np.float32),
            "centers": centers,
            "enough": (hits[:, 1] + 0.5) / (hits[:, 0] + 2),
            "missed": (counts - hits[:, 1] + 1) / (counts + 3),
        }

    def features(self, rows: np.ndarray, scores: np.ndarray, known: State) -> tuple[np.ndarray, np.ndarray]:
        """The tags proposed for each of these texts, and a line of features for each proposal."""
        named, k = self.named(rows), min(PROPOSED, scores.shape[1])
        promise = scores + (named[0] > 0.99) * known["enough"][0] * 0.7 + (named[1] > 0.99) * known["enough"][1] * 0.5
        tags, own = np.argpartition(-promise, k - 1, axis=1)[:, :k], np.arange(len(rows))[:, None]
        score, likely = scores[own, tags], sigmoid(5 * promise[own, tags] + 1)
        pairs, ordered = known["beside"][tags[:, :, None], tags[:, None]], -np.sort(-score, axis=1)
        near = self.vectors[1][rows] @ known["centers"].T
        match = best_matches(
            self.everything,
            self.title.offsets,
            self.title.ids,
            np.repeat(rows, k),
            tags.ravel() + len(self.title.words),
        )
        spelled = ((self.letters[0][rows] @ self.letters[1].T).toarray() / np.maximum(self.letters[1].sum(axis=1), 1))[
            own, tags
        ]
        columns = [
            *(
                score,
                promise[own, tags],
                score - ordered[:, :1],
                score - ordered[:, min(2, k - 1), None],
                (score[:, None] > score[:, :, None]).sum(axis=2),
            ),
            *(spelled, *(share[own, tags] for share in named)),
            *(
                np.where(named[i][own, tags] > 0.99, known["enough"][i][tags], -known["missed"][i][tags])
                for i in (0, 1)
            ),
            *(
                (likely[:, :, None] * pairs).sum(axis=1),
                (likely[:, None] * pairs).sum(axis=2),
                likely.sum(axis=1, keepdims=True),
            ),
            *(
                np.log(known["shares"])[tags],
                self.sizes[tags],
                self.whole.lengths[rows, None],
                (named[0] > 0.99).sum(axis=1, keepdims=True),
            ),
            *(
                near[own, tags],
                near[own, tags] - near.max(axis=1, keepdims=True),
                match.reshape(-1, k),
                (self.vectors[0][rows] @ self.names.T)[own, tags],
            ),
        ]
        return tags, np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32).reshape(-1, len(columns))


def _by_stem(texts: Texts, number: dict[str, int]) -> Any:
    pairs = np.array(
        [(i, number[stem(word)]) for i, word in enumerate(texts.words) if stem(word) in number], int
    ).reshape(-1, 2)
    return texts.bag @ sparse.csr_array((np.ones(len(pairs), np.float32), pairs.T), (len(texts.words), len(number)))


def fit_tagger(
    columns: Sequence[Texts],
    tags: list[str],
    has: Any,
    groups: np.ndarray,
    table: State,
    seed: int,
    threads: int,
    progress: Progress,
) -> tuple[State, np.ndarray, dict[str, Proposals]]:
    """`has` is sparse, texts by tags. Also returns some rows, with proposals from SVMs that did not see them."""
    views, evidence, fold = _views(columns), _Evidence(columns, tags, table), folds(groups, _FOLDS, seed)
    kept = {str(i): fit_columns(counts, most=60_000) for i, (counts, _) in enumerate(views)}
    rows, found = _rows(views, kept), list[tuple[np.ndarray, ...]]()
    rounds = int(np.clip(np.ceil(_JUDGED_ROWS * _FOLDS / len(fold)), 1, fold.max() + 1))
    for held in range(rounds):
        progress(Step("Learning which words go with which tags", held / (rounds + 1)))
        seen, unseen = np.flatnonzero(fold != held), np.flatnonzero(fold == held)[: 2 * _JUDGED_ROWS]
        scores = np.hstack([rows[unseen] @ weights for weights in _fit_svms(rows[seen], has[seen], threads)])
        found.append((unseen, *evidence.features(unseen, scores, evidence.learn(seen, has[seen]))))
    progress(Step("Learning which words go with which tags", rounds / (rounds + 1)))
    weights = sparse.hstack(
        [sparse.csr_array(own * (np.abs(own) > 0.02)) for own in _fit_svms(rows, has, threads)], "csr"
    )
    progress(Step("Learning which suggestions to trust"))
    judged, proposed, features = map(np.concatenate, zip(*found, strict=True))
    truth = has[np.repeat(judged, proposed.shape[1]), proposed.ravel()]
    judges = {name: fit_classifier(own, truth, seed, 110, 0.09) for name, own in _feature_sets(features).items()}
    stored = {"data": weights.data, "indices": weights.indices, "starts": weights.indptr}
    state = {
        "tags": tags,
        "columns": kept,
        "weights": stored,
        "known": evidence.learn(np.arange(len(fold)), has),
        "judges": judges,
        "table": table,
    }
    return state, judged, _judge(judges, proposed, features)


def _feature_sets(features: np.ndarray) -> dict[str, np.ndarray]:
    return {"without": features[:, :-_WITH_EMBEDDING], "with": features}


def _judge(judges: State, tags: np.ndarray, features: np.ndarray) -> dict[str, Proposals]:
    chances = {name: classify(judges[name], own) for name, own in _feature_sets(features).items()}
    found = {}
    for name, own in ({"svm": sigmoid(3 * features[:, 0])} | chances).items():
        order = np.argsort(-own.reshape(tags.shape), axis=1, kind="stable")
        found[name] = Proposals(*(np.take_along_axis(values.reshape(tags.shape), order, 1) for values in (tags, own)))
    return found


def propose(state: State, columns: Sequence[Texts]) -> dict[str, Proposals]:
    """By the SVMs alone, and by the trees "without" and "with" the embedding."""
    rows, evidence = _rows(_views(columns), state["columns"]), _Evidence(columns, state["tags"], state["table"])
    stored = state["weights"]
    weights = sparse.csr_array(
        (stored["data"], stored["indices"], stored["starts"]), (rows.shape[1], len(state["tags"]))
    )
    batches = np.array_split(np.arange(rows.shape[0]), rows.shape[0] // _BATCH + 1)
    found = [evidence.features(own, (rows[own] @ weights).toarray(), state["known"]) for own in batches]
    return _judge(state["judges"], *map(np.concatenate, zip(*found, strict=True)))
