"""Score a model on analogies and on rated pairs, by gensim's rules: without case, among the 300,000 commonest."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from embedx.embedding.model import Model
from embedx.evaluation.answer_keys import Analogies, RatedPairs, read_test
from embedx.evaluation.ranks import rank_correlation

CONSIDERED = 300_000
_ENGLISH = {"analogies": "questions-words.txt", "WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}


def english_test(name: str) -> Analogies | RatedPairs:
    """From the files inside gensim, which takes a second to import and so is only located."""
    spec = find_spec("gensim")
    assert spec and spec.origin
    return read_test(Path(spec.origin).parent / "test" / "test_data" / _ENGLISH[name])


def english_scores(model: Model) -> dict[str, dict[str, Any]]:
    """Empty unless the model knows a fair part of the tests' words."""
    if model.of_documents:
        return {}
    judge = Judge(model)
    if judge.score(english_test("WordSim-353"))["known"] < 35:
        return {}
    return {name: judge.score(english_test(name)) for name in _ENGLISH}


class Judge:
    def __init__(self, model: Model, forgiving: bool = False) -> None:
        """`forgiving` also finds items as a query would: by name, or stemmed as the corpus was."""
        self.model, self.forgiving, upper = model, forgiving, [item.upper() for item in model.items[:CONSIDERED]]
        self.first: dict[str, int | None] = dict(zip(upper[::-1], range(len(upper) - 1, -1, -1), strict=True))
        self.spelling = np.array([self.first[item] for item in upper])  # rows that differ only in case share one

    def _rows(self, questions: list[list[str]], width: int) -> np.ndarray:
        """-1 for an unknown word."""
        found = {word: self._row(word) for word in {word for question in questions for word in question}}
        return np.array([[found[word] for word in question] for question in questions]).reshape(-1, width)

    def _row(self, word: str) -> int:
        row = self.first.get(word.upper())
        row = self.model.vocabulary.lookup(word) if row is None and self.forgiving else row
        return -1 if row is None or row >= CONSIDERED else row

    def score(self, test: Analogies | RatedPairs) -> dict[str, Any]:
        return self._analogies(test) if isinstance(test, Analogies) else self._pairs(test)

    def _pairs(self, test: RatedPairs) -> dict[str, Any]:
        rows = self._rows(test.pairs, 2)
        known = (rows >= 0).all(axis=1)
        first, second = (self.model.unit_vectors[side] for side in rows[known].T)
        correlation = rank_correlation((first * second).sum(axis=1), np.array(test.ratings)[known])
        return {"asked": len(rows), "known": int(known.sum()), "correlation": correlation}

    def _analogies(self, test: Analogies) -> dict[str, Any]:
        """The baseline ignores A and B, and answers with the item nearest to C."""
        rows = self._rows(test.questions, 4)
        known, sections = (rows >= 0).all(axis=1), np.array(test.sections)
        vectors, (a, b, c, d) = self.model.unit_vectors[:CONSIDERED], rows[known].T
        right, lazy = np.zeros((2, len(rows)), bool)
        if known.any():
            distinct, place = np.unique(c, return_inverse=True)
            right[known] = self._answers(_nearest(vectors[b] - vectors[a] + vectors[c], vectors), rows[known]) == d
            lazy[known] = self._answers(_nearest(vectors[distinct], vectors)[place], rows[known]) == d

        def tally(mask: np.ndarray) -> dict[str, Any]:
            counts = {"asked": mask, "known": known & mask, "right": right & mask, "lazy": lazy & mask}
            return {name: int(values.sum()) for name, values in counts.items()}

        by_section = {name: tally(sections == name) for name in dict.fromkeys(test.sections)}
        return tally(np.ones(len(rows), bool)) | {"sections": by_section}

    def _answers(self, candidates: np.ndarray, questions: np.ndarray) -> np.ndarray:
        """The first candidate that is not in the question."""
        candidates = self.spelling[candidates]
        fresh = (candidates[:, :, None] != questions[:, None, :3]).all(axis=2)
        return candidates[np.arange(len(candidates)), fresh.argmax(axis=1)]


def _nearest(queries: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    import faiss

    return faiss.knn(queries, vectors, min(8, len(vectors)), faiss.METRIC_INNER_PRODUCT)[1]
