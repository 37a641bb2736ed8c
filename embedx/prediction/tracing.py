"""Predict whether a student will answer correctly, from that student's earlier answers only."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from embedx import arrays
from embedx.embedding.model import unit
from embedx.prediction.history import follow, follow_similar
from embedx.prediction.learners import State, classify, fit_classifier, fit_logistic, folds, linear, sigmoid
from embedx.prediction.texts import learn_vectors
from embedx.progress import Progress, Step

_FOLDS = 5
_LAGS, _TRAITS = 12, 24
_TREE_ROWS = 600_000


@dataclass(frozen=True, eq=False)
class Log:
    """Answers, student by student and in order. Items and tags are numbered as in training, with new ones after."""

    starts: np.ndarray
    items: np.ndarray
    scores: np.ndarray  # from 0 to 1, or NaN if unanswered
    tags: Any  # sparse, answers by tags; each has at least one
    alongside: np.ndarray  # how many rows just before each were answered at the same moment, and so are not earlier

    def __len__(self) -> int:
        return len(self.items)

    @property
    def students(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def of(self, students: np.ndarray) -> "tuple[Log, np.ndarray]":
        """These students' answers, and their rows."""
        rows, starts = arrays.runs(self.starts[students], np.diff(self.starts)[students])
        return Log(starts, self.items[rows], self.scores[rows], self.tags[rows], self.alongside[rows]), rows

    def earlier(self, lag: int) -> np.ndarray:
        """The row so many before each one's moment, or -1 if the student has none."""
        rows = np.arange(len(self)) - self.alongside - lag
        return np.where(rows >= self.starts[self.students], rows, -1)


def _padded(values: np.ndarray, size: int, fill: float = 0) -> np.ndarray:
    """With rows for items that were not in training."""
    return np.concatenate([values, np.full((max(size - len(values), 0), *values.shape[1:]), fill, values.dtype)])


def _tag_means(log: Log, values: np.ndarray, fill: float) -> np.ndarray:
    return log.tags @ _padded(values, log.tags.shape[1], fill) / log.tags.sum(axis=1)


def _learn(log: Log, size: int, options: dict[str, Any]) -> State:
    """Everything that comes from other students' scores."""
    known, marks = ~np.isnan(log.scores), np.nan_to_num(log.scores)
    mean, tries = float((marks.sum() + 1) / (known.sum() + 2)), np.bincount(log.items, known, size)
    by_tag = (log.tags.T @ marks + 10 * mean) / (log.tags.T @ known.astype(float) + 10)
    state: State = {"mean": mean, "tags": by_tag, "tries": tries, "marks": np.bincount(log.items, marks, size)}
    expected, students = _expected(log, state), log.students
    level = (np.bincount(students, (marks - expected) * known) / (np.bincount(students, known) + 8))[students]
    # An exercise that only strong students reach is harder than its average says.
    state["levels"] = np.bincount(log.items, level * known, size) / (tries + 3)
    state["slopes"] = np.bincount(log.items, level * (marks - expected) * known, size) / (
        np.bincount(log.items, level**2 * known, size) + 0.4
    )
    surprises = (marks - expected - 0.8 * level) * known
    keys, products = zip(
        *(
            (_pair_keys(log, rows, size), surprises * surprises[rows] * (rows >= 0))
            for rows in map(log.earlier, range(1, _LAGS + 1))
        ),
        strict=True,
    )
    squares = [surprises[rows] ** 2 * (rows >= 0) * known for rows in map(log.earlier, range(1, _LAGS + 1))]
    pairs, places = np.unique(np.concatenate(keys), return_inverse=True)
    links = np.bincount(places, np.concatenate(products)) / (np.bincount(places, np.concatenate(squares)) + 6)
    strong = np.abs(links) > 0.02
    state |= {"pairs": pairs[strong], "links": links[strong].astype(np.float32)}
    for name, own in _situations(log, size).items():
        cases, places = np.unique(own, return_inverse=True)
        uses = np.bincount(places, known)
        state[name] = {
            "keys": cases,
            "values": np.column_stack([np.bincount(places, surprises) / (uses + 8), uses]).astype(np.float32),
        }
    matrix = sparse.csr_array(
        (surprises / np.sqrt(tries[log.items] + 20), (students, log.items)), (len(log.starts) - 1, size)
    )
    _, sizes, axes = randomized_svd(matrix, min(_TRAITS, *matrix.shape), n_iter=3, random_state=options["seed"])
    state["traits"] = (axes.T * sizes).astype(np.float32)
    tokens = 2 * log.items + (marks >= 0.5)
    return state | {
        "interactions": _vectors(tokens[known], arrays.offsets_of(known)[log.starts], 2 * size, options | {"dim": 24})
    }


def _situations(log: Log, size: int) -> dict[str, np.ndarray]:
    """A number for the exercise together with what came just before, and with how an earlier try at it went."""
    before, order = log.earlier(1), np.lexsort((log.items, log.students))
    results = np.where(np.isnan(log.scores), 2, log.scores >= 0.5).astype(np.int64)
    again, tried = (np.diff(log.items[order]) == 0) & (order[:-1] <= before[order[1:]]), np.full(len(log), 3)
    again &= np.diff(log.students[order]) == 0
    tried[order[1:][again]] = results[order[:-1][again]]
    items = np.minimum(log.items, size).astype(np.int64)
    came_from = np.where(before >= 0, items[before], size) * (size + 1) + items
    return {
        "route": came_from,
        "route and result": 3 * came_from + np.where(before >= 0, results[before], 2),
        "try": 4 * items + tried,
    }


def _look_up(keys: np.ndarray, values: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Zeros for what is not among the sorted keys."""
    places = np.searchsorted(keys, asked)
    return _padded(values, len(keys) + 1)[np.where(np.r_[keys, -2][places] == asked, places, -1)]


def _pair_keys(log: Log, earlier: np.ndarray, size: int) -> np.ndarray:
    first, second = log.items.astype(np.int64), log.items[earlier].astype(np.int64)
    return np.where(
        (earlier >= 0) & (first < size) & (second < size),
        np.minimum(first, second) * size + np.maximum(first, second),
        -1,
    )


def _vectors(tokens: np.ndarray, offsets: np.ndarray, size: int, options: dict[str, Any]) -> np.ndarray:
    vectors = np.zeros((size, options.get("dim", 1)), np.float32)
    if len(np.unique(tokens)) > 1:
        model = learn_vectors(list(map(str, range(size))), tokens, offsets, **options)
        vectors = np.zeros((size, model.dimension), np.float32)
        vectors[list(map(int, model.items))] = unit(model.unit_vectors - model.unit_vectors.mean(axis=0))
    return vectors


def _expected(log: Log, known: State, prior: np.ndarray | None = None) -> np.ndarray:
    """Each exercise's average, drawn towards its tags' where few tried it."""
    size, prior = log.items.max() + 1, _tag_means(log, known["tags"], known["mean"]) if prior is None else prior
    return (_padded(known["marks"], size)[log.items] + 5 * prior) / (_padded(known["tries"], size)[log.items] + 5)


def _features(log: Log, known: State, state: State) -> dict[str, np.ndarray]:
    """Those "without" any embedding, and those to go "with" them."""
    size, trained = max(log.items.max() + 1, len(known["tries"])), len(known["tries"])
    own = {name: _padded(known[name], size)[log.items] for name in ("tries", "levels", "slopes")}
    expected = np.clip(_expected(log, known) - own["levels"], 0.02, 0.98)
    steps = log.starts, log.alongside, log.items
    history = follow(*steps, log.scores, expected, log.tags.indptr.astype(np.int64), log.tags.indices.astype(np.int64))
    surprises, linked, same = (
        np.nan_to_num(log.scores - sigmoid(history[:, 5])),
        np.zeros((3, len(log))),
        np.zeros(len(log)),
    )
    for lag in range(1, _LAGS + 1):
        rows = log.earlier(lag)
        link = _look_up(known["pairs"], known["links"], _pair_keys(log, rows, trained)) * (rows >= 0)
        linked += [link * surprises[rows] * (lag == 1), link * surprises[rows], link * np.abs(link) * surprises[rows]]
        same += (log.tags.multiply(log.tags[rows]).sum(axis=1) > 0) * (rows >= 0) * 0.5**lag if lag < 5 else 0
    plain = [
        expected,
        _tag_means(log, known["tags"], known["mean"]),
        *own.values(),
        history,
        *linked,
        same,
        history[:, 2] * own["slopes"],
    ]
    plain += [
        _look_up(known[name]["keys"], known[name]["values"], keys) for name, keys in _situations(log, trained).items()
    ]
    vectors, interactions = _padded(state["vectors"], size), _padded(known["interactions"], 2 * size)
    answered = interactions[2 * log.items + (np.nan_to_num(log.scores) >= 0.5)]
    similar = follow_similar(*steps, log.scores - expected, vectors, answered, interactions[1::2] - interactions[::2])
    traits = _padded(known["traits"], size)
    alike = follow_similar(
        *steps,
        log.scores - expected,
        unit(traits),
        traits[log.items] * surprises[:, None].astype(np.float32),
        traits,
    )
    near, mean = state["near"], known["mean"]
    around = _padded(
        (known["marks"][near].sum(axis=1) + 5 * mean) / (known["tries"][near].sum(axis=1) + 5), size, mean
    )[log.items]
    embedded = [similar, alike, around, _expected(log, known, around), _padded(state["places"], size)[log.items]]
    return {
        name: np.column_stack(columns).astype(np.float32)
        for name, columns in (("without", plain), ("with", plain + embedded))
    }


def _one_hot(log: Log, features: np.ndarray, shape: tuple[int, int]) -> Any:
    """The exercise's ID and its tags, with the logarithms of the student's earlier answers and marks."""
    size = max(log.items.max() + 1, shape[0])
    ids = sparse.csr_array((np.ones(len(log)), log.items, np.arange(len(log) + 1)), (len(log), size))[:, : shape[0]]
    answers, share, tag_marks, tag_misses = (features[:, 5 + i] for i in (0, 1, 8, 9))
    counts = np.log1p(np.column_stack([answers * share, answers * (1 - share), tag_marks, tag_misses]))
    return sparse.hstack([ids, log.tags[:, : shape[1]], sparse.csr_array(counts - 2)], "csr")


def fit_tracing(log: Log, right: np.ndarray, options: dict[str, Any], progress: Progress) -> State:
    """`options` are the embeddings' settings. The trees learn from features made without each row's own student."""
    from embedx.maps.graph import neighbor_graph

    size, seed, found = int(log.items.max()) + 1, options["seed"], list[tuple[np.ndarray, dict[str, np.ndarray]]]()
    progress(Step("Learning the exercises' embedding"))
    vectors = _vectors(log.items, log.starts, size, options)
    state: State = {"vectors": vectors, "places": vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:8].T}
    state["near"] = neighbor_graph(vectors, 12).indices if size > 1 else np.zeros((1, 1), int)
    fold, quick = folds(np.arange(len(log.starts) - 1), _FOLDS, seed), {"seed": seed, "threads": options["threads"]}
    for held in np.unique(fold):
        progress(Step("Following each student", held / _FOLDS))
        own, rows = log.of(np.flatnonzero(fold == held))
        found.append((rows, _features(own, _learn(log.of(np.flatnonzero(fold != held))[0], size, quick), state)))
        if sum(len(rows) for rows, _ in found) > _TREE_ROWS:
            break
    rows = np.concatenate([rows for rows, _ in found])
    usable = ~np.isnan(log.scores[rows])
    features = {name: np.concatenate([own[name] for _, own in found])[usable] for name in found[0][1]}
    rows, state["known"], state["shape"] = rows[usable], _learn(log, size, quick), [size, log.tags.shape[1]]
    for i, (name, own) in enumerate(features.items()):
        progress(Step("Training the methods", i / 3))
        state[name] = fit_classifier(
            own, right[rows], seed, 260, 0.045, max_leaf_nodes=40, min_samples_leaf=150, max_features=0.2
        )
    progress(Step("Training the methods", 2 / 3))
    flat = Log(np.array([0, len(rows)]), log.items[rows], log.scores[rows], log.tags[rows], log.alongside[rows])
    state["one hot"] = fit_logistic(_one_hot(flat, features["without"], state["shape"]), right[rows], 0.5)
    answered = ~np.isnan(log.scores)
    state["share"] = float((right[answered].sum() + 1) / (answered.sum() + 2))
    state["averages"] = (np.bincount(log.items, right * answered, size) + 3 * state["share"]) / (
        np.bincount(log.items, answered, size) + 3
    )
    return state


def success_chances(state: State, log: Log) -> dict[str, np.ndarray]:
    features = _features(log, state["known"], state)
    return {
        "average": _padded(state["averages"], log.items.max() + 1, state["share"])[log.items],
        "one hot": sigmoid(linear(_one_hot(log, features["without"], state["shape"]), state["one hot"])),
    } | {name: classify(state[name], own) for name, own in features.items()}
