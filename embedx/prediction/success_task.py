"""The task of predicting whether a student answers correctly."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from embedx import arrays
from embedx.corpus.details import impersonal
from embedx.corpus.recipes import Marking
from embedx.datasets.names import hinted
from embedx.datasets.ordering import DateOrder
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, counted, quoted
from embedx.prediction.answers import Answers, read_answers
from embedx.prediction.learners import State
from embedx.prediction.scoring import yes_or_no
from embedx.prediction.task import Run, Task
from embedx.prediction.tracing import Log, fit_tracing, success_chances
from embedx.progress import Progress

TITLES = {
    "average": "The exercise's average",
    "one hot": "One-hot IDs, with counts of earlier answers",
    "without": "embedx, without the embeddings",
    "with": "embedx, with the embeddings",
}
_BORROWED = ("model", "dim", "window", "epochs", "lr", "negative", "sample")


@dataclass(frozen=True)
class SuccessTask(Task[Answers]):
    kind, unit, most_rows = "success", "student", 2_000_000
    item: str
    student: str
    marking: Marking
    tags: str | None = None
    order: str | None = None
    dates: DateOrder | None = None

    @property
    def group(self) -> str:
        return self.student

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.item, self.student, self.marking.column, self.order)))

    def read(self, rows: Rows, trained: State | None, progress: Progress) -> Answers:
        return read_answers(self, rows, trained["reading"] if trained else None)

    def names(self, rows: Rows) -> dict[str, str]:
        """The exercises' names, if a joined file has them."""
        column = next(iter(hinted(impersonal(rows.joined_columns), "name")), None)
        pairs = rows.query(item=rows.cell(self.item), name=rows.cell(column) if column else "NULL")
        return dict(rows.database.execute(f"SELECT DISTINCT item, name FROM {pairs} WHERE name NOTNULL").fetchall())

    def keys(self, data: Answers) -> list[Any]:
        return np.array(data.student_ids, object)[data.students].tolist()

    def answered(self, data: Answers) -> np.ndarray:
        return (data.turns >= 0) & ~np.isnan(data.scores)

    def take(self, data: Answers, rows: np.ndarray) -> Answers:
        return data._replace(
            **{
                name: getattr(data, name)[rows]
                for name in ("students", "items", "turns", "repeats", "moments", "scores")
            }
        )

    def right(self, scores: np.ndarray) -> np.ndarray:
        return scores >= self.marking.pass_mark - 1e-9

    def fit(self, data: Answers, run: Run) -> State:
        seen = np.unique(data.items[data.turns >= 0]).tolist()
        known: State = {"items": [data.item_ids[i] for i in seen], "item tags": [list(data.item_tags[i]) for i in seen]}
        known["tags"] = ["", *sorted({tag for tags in known["item tags"] for tag in tags})]
        log = as_log(known, data)[0]
        if len(np.unique(self.right(log.scores[~np.isnan(log.scores)]))) < 2 or len(log.starts) < 3:
            raise EmbedxError(
                "There is nothing to learn: "
                f"it takes two students, and right and wrong answers in {quoted(self.marking.column)}."
            )
        settings = run.embedding.origin.get("settings", {}) if run.embedding else {}
        options = {name: settings[name] for name in _BORROWED if name in settings} | {
            "seed": run.seed,
            "threads": run.threads,
        }
        return fit_tracing(log, self.right(log.scores), options, run.progress) | known | {"reading": data.reading}

    def predict(self, state: State, data: Answers) -> dict[str, np.ndarray]:
        log, rows = as_log(state, data)
        found = {name: np.full(len(data.turns), np.nan) for name in TITLES}
        students = np.arange(len(log.starts) - 1)
        for batch, own in (
            map(log.of, np.array_split(students, min(len(log) // 300_000 + 1, len(students)))) if len(log) else ()
        ):
            for name, chances in success_chances(state, batch).items():
                found[name][rows[own]] = chances
        again, row_of = np.flatnonzero(data.repeats >= 0), np.full(max(data.turns.max(), data.repeats.max()) + 2, -1)
        row_of[data.turns[rows]] = rows
        for chances in found.values():
            chances[again] = np.append(chances, np.nan)[row_of[data.repeats[again]]]
        return found

    def score(
        self,
        state: State,
        predicted: dict[str, np.ndarray],
        data: Answers,
        scored: np.ndarray,
        training: Answers,
        run: Run,
    ) -> State:
        scores, chances = data.scores[scored], {name: own[scored] for name, own in predicted.items()}
        partial, unanswered = (
            int(((scores > 0) & (scores < 1)).sum()),
            int((np.isnan(data.scores) & (data.turns >= 0)).sum()),
        )
        repeats = int((data.repeats >= 0).sum())
        at_once = len(scored) - len(np.unique(data.moments[scored]))
        notes = {
            (
                f"{counted(at_once, 'held-out answer')} had the same {quoted(self.order or '')} as the one before. "
                "Such answers are predicted without each other. If the rows are in the true order, use that instead."
            ): at_once,
            (
                f"{counted(repeats, 'row')} repeated the attempt before. "
                "Each gets that one's probability, and no score."
            ): repeats,
            f"{counted(partial, 'held-out answer')} got partial credit. "
            f"From {self.marking.pass_mark:.0%} of the full mark it counts "
            "as right; in a student's history, the exact share is used.": partial,
            (
                f"{counted(unanswered, 'held-out row')} had no answer. "
                "Each gets a probability, but is neither scored nor learned from."
            ): unanswered,
        }
        return yes_or_no(chances, self.right(scores), data.students[scored], TITLES) | {
            "notes": [text for text, n in notes.items() if n]
        }

    def columns(self, state: State, predicted: dict[str, np.ndarray]) -> dict[str, pa.Array]:
        return {"probability": pa.array(predicted["with"].astype(np.float32), mask=np.isnan(predicted["with"]))}


def as_log(known: State, data: Answers) -> tuple[Log, np.ndarray]:
    """The answers in order, numbered as in training, and the row that each came from."""
    rows = np.flatnonzero(data.turns >= 0)
    rows = rows[np.lexsort((data.turns[rows], data.students[rows]))]
    items = {item: i for i, item in enumerate(dict.fromkeys(known["items"] + data.item_ids))}
    lists = [tags or [""] for tags in known["item tags"]] + [[""]] * (len(items) - len(known["items"]))
    for item, own in zip(data.item_ids, data.item_tags, strict=True):
        lists[items[item]] = list(own) if own and items[item] >= len(known["items"]) else lists[items[item]]
    tags = {tag: i for i, tag in enumerate(dict.fromkeys(known["tags"] + [tag for own in lists for tag in own]))}
    codes = [tags[tag] for own in lists for tag in own]
    has = sparse.csr_array(
        (np.ones(len(codes), np.float32), codes, arrays.offsets_of(np.array(list(map(len, lists))))),
        (len(lists), len(tags)),
    )
    numbers = np.array([items[item] for item in data.item_ids], np.int32)[data.items[rows]]
    starts = arrays.offsets_of(np.unique(data.students[rows], return_counts=True)[1])
    places, moments = np.arange(len(rows)), data.moments[rows]
    alongside = places - np.maximum.accumulate(np.where(np.diff(moments, prepend=0) != 0, places, 0))
    return Log(starts, numbers, data.scores[rows], has[numbers], alongside), rows
