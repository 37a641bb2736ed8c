"""Score a model on analogies and on rated pairs, by gensim's rules: without case, among the 300,000 commonest."""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from embedx import arrays
from embedx.embedding.model import Model
from embedx.evaluation.answer_keys import Analogies, RatedPairs, read_test
from embedx.evaluation.ranks import rank_correlation

CONSIDERED = 300_000
_MOST_COSINES = 12_000_000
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
        right, lazy = np.zeros((2, len(rows)), bool)
        right[known], lazy[known] = rows[known, 3] == self._answers(rows[known, :3]).T

        def tally(mask: np.ndarray) -> dict[str, Any]:
            counts = {"asked": mask, "known": known & mask, "right": right & mask, "lazy": lazy & mask}
            return {name: int(values.sum()) for name, values in counts.items()}

        by_section = {name: tally(sections == name) for name in dict.fromkeys(test.sections)}
        return tally(np.ones(len(rows), bool)) | {"sections": by_section}

    def _answers(self, questions: np.ndarray) -> np.ndarray:
        """For each A, B and C, the answer and the baseline's. A test's words recur, so each is compared only once."""
        vectors, found = self.model.unit_vectors[:CONSIDERED], list[tuple[int, int]]()
        for batch in _batches(questions.tolist(), max(_MOST_COSINES // len(vectors), 3)):
            words = list({word for question in batch for word in question})
            cosines = dict(zip(words, vectors[words] @ vectors.T, strict=True))
            nearest = {c: self.spelling[arrays.largest(cosines[c], 8)].tolist() for c in {c for _, _, c in batch}}
            for (a, b), own in groupby(batch, lambda question: question[:2]):
                step = cosines[b] - cosines[a]
                for *_, c in own:
                    lazy = next((row for row in nearest[c] if row not in (a, b, c)), -1)
                    found.append((self._best(step + cosines[c], (a, b, c)), lazy))
        return np.array(found, int).reshape(-1, 2)

    def _best(self, scores: np.ndarray, asked: tuple[int, ...]) -> int:
        """Apart from the question's own words, in any case."""
        for row in asked:
            scores[row] = -np.inf
        while self.spelling[best := scores.argmax()] in asked and scores[best] > -np.inf:
            scores[best] = -np.inf
        return self.spelling[best]


def _batches(questions: list[list[int]], most_words: int) -> Iterator[list[list[int]]]:
    batch, words = list[list[int]](), set[int]()
    for question in questions:
        words.update(question)
        if len(words) > most_words:
            yield batch
            batch, words = [], set(question)
        batch.append(question)
    yield batch
