"""One student: strengths by tag, and what to review."""

from typing import Any, NamedTuple

import numpy as np

from embedx.prediction.answers import Answers
from embedx.prediction.learners import State
from embedx.prediction.success_task import SuccessTask

WITHIN_REACH = (0.5, 0.9)
_CANDIDATES, _REMEMBERED = 80, 1000


class Review(NamedTuple):
    item: str
    chance: float
    missed: str  # the exercise that it is close to
    similarity: float


class Student:
    def __init__(self, task: SuccessTask, state: State, data: Answers, student: str) -> None:
        rows = np.flatnonzero((data.students == data.student_ids.index(student)) & task.answered(data))
        self.task, self.state, self.data = task, state, task.take(data, rows[np.argsort(data.turns[rows])])
        self.items = [data.item_ids[item] for item in self.data.items]
        self.number = {item: i for i, item in enumerate(state["items"])}

    def strengths(self) -> list[dict[str, Any]]:
        """By tag, or without tags by exercise, the strongest first. Few answers are drawn towards the usual."""
        averages, tallies = np.append(self.state["averages"], self.state["share"]), dict[str, np.ndarray]()
        for code, item, right in zip(self.data.items, self.items, self.task.right(self.data.scores), strict=True):
            for tag in self.data.item_tags[code] if self.task.tags else [item]:
                tallies[tag] = tallies.get(tag, 0) + np.array([1, right, averages[self.number.get(item, -1)]])
        found = [
            {
                "name": tag,
                "answers": int(n),
                "correct": right / n,
                "usual": usual / n,
                "lead": (right - usual) / (n + 3),
            }
            for tag, (n, right, usual) in tallies.items()
        ]
        return sorted(found, key=lambda line: -line["lead"])

    def chances(self, items: list[str]) -> np.ndarray:
        """Of getting each of these right, if it came next."""
        data, ids = self.task.take(self.data, np.arange(len(self.items))[-_REMEMBERED:]), self.data.item_ids
        size, fresh = len(data.items) + 1, np.arange(len(items)) + len(ids)
        trials = data._replace(
            students=np.repeat(np.arange(len(items)), size),
            items=np.concatenate([np.append(data.items, item) for item in fresh]),
            item_ids=ids + items,
            item_tags=data.item_tags + [()] * len(items),
            turns=np.tile(np.arange(size), len(items)),
            repeats=np.full(size * len(items), -1),
            moments=np.tile(np.append(data.moments, -1), len(items)),
            scores=np.tile(np.append(data.scores, np.nan), len(items)),
        )
        return self.task.predict(self.state, trials)["with"][size - 1 :: size]

    def to_review(self, most: int = 10) -> list[Review]:
        """Exercises not yet got right that are close to ones lately missed. Those within reach come first."""
        latest = dict(zip(self.items, self.task.right(self.data.scores), strict=True))
        missed = [item for item in dict.fromkeys(self.items[::-1]) if not latest[item] and item in self.number][:20]
        if not missed:
            return []
        vectors, names = self.state["vectors"], self.state["items"]
        cosines = vectors @ vectors[[self.number[item] for item in missed]].T
        cosines[[self.number[item] for item in missed], range(len(missed))] = 0  # not merely the same one again
        closeness = cosines.max(axis=1)
        open_ = [i for i in np.argsort(-closeness).tolist() if not latest.get(names[i]) and closeness[i] > 0][
            :_CANDIDATES
        ]
        if not open_:
            return []
        chances = self.chances([names[i] for i in open_])
        off = np.maximum(WITHIN_REACH[0] - chances, chances - WITHIN_REACH[1]).clip(0)
        best = np.argsort(off, kind="stable")[:most]
        return [
            Review(names[open_[i]], float(chances[i]), missed[cosines[open_[i]].argmax()], float(closeness[open_[i]]))
            for i in best
        ]
