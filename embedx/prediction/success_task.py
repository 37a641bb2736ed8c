"""The task of predicting whether a student answers correctly."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from embedx import arrays
from embedx.corpus.details import impersonal
from embedx.corpus.marks import outcome_values
from embedx.corpus.recipes import Marking
from embedx.corpus.tagging import split_cells
from embedx.datasets.names import hinted
from embedx.datasets.ordering import DateOrder, sort_key
from embedx.datasets.outcomes import full_mark, read_outcomes
from embedx.datasets.rows import Rows
from embedx.datasets.tags import suggest_separator
from embedx.errors import EmbedxError, UnknownOutcomesError, counted, listing, quoted
from embedx.prediction.learners import State
from embedx.prediction.scoring import yes_or_no
from embedx.prediction.task import Run, Task, has_column
from embedx.prediction.tracing import Log, fit_tracing, success_chances
from embedx.progress import Progress

TITLES = {
    "average": "The exercise's average",
    "one hot": "One-hot IDs, with counts of earlier answers",
    "without": "embedx, without the embeddings",
    "with": "embedx, with the embeddings",
}
_BORROWED = ("model", "dim", "window", "epochs", "lr", "negative", "sample")


class Answers(NamedTuple):
    """Arrays in the table's order."""

    students: np.ndarray
    student_ids: list[str]
    items: np.ndarray
    item_ids: list[str]
    item_tags: list[tuple[str, ...]]
    turns: np.ndarray  # sorts each student's answers; -1 for a row that is no answer to anything
    scores: np.ndarray
    reading: State  # how marks and tags were read, so that a later file is read the same way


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
        if len({rows.column(name) for name in (self.item, self.student, self.marking.column)}) < 3:
            raise EmbedxError("The exercise, the student and the outcome must be three different columns.")
        tagged = self.tags if self.tags and (not trained or has_column(rows, self.tags)) else None
        named = {"student": self.student, "item": self.item, "value": self.marking.column, "tags": tagged}
        texts = {name: f"coalesce({rows.cell(column) if column else 'NULL'}, '')" for name, column in named.items()}
        moment = sort_key(rows, self.order, self.dates) if self.order else "0"
        source = rows.query(**texts, moment=moment)
        query = (
            f"SELECT * EXCLUDE (moment), row_number() OVER (ORDER BY moment, place) AS turn FROM {source} "
            "ORDER BY place"
        )
        table = rows.database.sql(query).to_arrow_table()
        encoded = {name: table[name].combine_chunks().dictionary_encode() for name in texts}
        codes = {name: arrays.to_numpy(own.indices) for name, own in encoded.items()}
        ids = {name: own.dictionary.to_pylist() for name, own in encoded.items()}
        reading = trained["reading"] if trained else self._reading(rows)
        scores, no_answer = self._scores(ids["value"], reading)
        blank = {name: np.array([not id for id in ids[name]])[codes[name]] for name in ("student", "item")}
        turns = np.where(
            blank["student"] | blank["item"] | no_answer[codes["value"]], -1, arrays.to_numpy(table["turn"])
        )
        lists = split_cells("", encoded["tags"].dictionary, reading["separator"])
        item_tags = [lists[code] for code in codes["tags"][np.unique(codes["item"], return_index=True)[1]]]
        return Answers(
            codes["student"],
            ids["student"],
            codes["item"],
            ids["item"],
            item_tags,
            turns,
            scores[codes["value"]],
            reading,
        )

    def _reading(self, rows: Rows) -> State:
        values = outcome_values(rows, self.marking.column)
        scale = self.marking.out_of or full_mark(value for value in values if value not in dict(self.marking.meanings))
        return {
            "values": values[:1000],
            "out of": scale,
            "separator": suggest_separator(rows, self.tags) if self.tags else "none",
        }

    def _scores(self, values: list[str], reading: State) -> tuple[np.ndarray, np.ndarray]:
        read = read_outcomes(
            [*values, *reading["values"]], dict(self.marking.meanings), self.marking.pass_mark, reading["out of"]
        )
        if unknown := [value for value in values if read[value].meaning is None]:
            raise UnknownOutcomesError(
                f"It is not clear whether {listing(unknown, most=5)} in {quoted(self.marking.column)} means "
                "right or wrong. Say which."
            )
        return np.array([read[v].score for v in values], float), np.array(
            [read[v].meaning == "left out" for v in values]
        )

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
            students=data.students[rows], items=data.items[rows], turns=data.turns[rows], scores=data.scores[rows]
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
        notes = {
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
    return Log(starts, numbers, data.scores[rows], has[numbers]), rows
