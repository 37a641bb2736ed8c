"""The flow that the tasks share: learn, score on held-out rows, keep, and apply to a new file."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from embedx import arrays
from embedx.corpus.arguments import Choices, names
from embedx.corpus.recipes import Marking, frozen
from embedx.datasets import filters
from embedx.datasets.layout import Purpose
from embedx.datasets.rows import Rows
from embedx.datasets.table import ROWS_FILE
from embedx.errors import EmbedxError, counted, quoted
from embedx.files import unique_name
from embedx.prediction.learners import State, folds
from embedx.prediction.pairs_task import PairsTask
from embedx.prediction.success_task import SuccessTask
from embedx.prediction.tags_task import TagsTask
from embedx.prediction.task import Run, Task, cells, numbered
from embedx.progress import Progress, Step, silent

TASKS: dict[str, Any] = {task.kind: task for task in (TagsTask, PairsTask, SuccessTask)}
FEWEST_UNITS = 5
MOST_APPLIED = 10  # times the rows that a task learns from


def describe(task: Task) -> dict[str, Any]:
    return {"kind": task.kind, **asdict(task)}


def chosen_task(kind: str, choices: Choices, train: object) -> Task:
    """From the options of `embedx predict`."""
    text, marking = names(choices.text), choices.marking
    if train and kind == "tags" and choices.tags:
        return TagsTask(text, choices.tags, choices.tag_separator)
    if train and kind == "pairs" and choices.label:
        return PairsTask(text, choices.label)
    if train and kind == "success" and choices.item and choices.group and marking:
        return SuccessTask(choices.item, choices.group, marking, choices.tags, choices.order, choices.dates)
    raise EmbedxError(
        "Give a file to train on, and a task with its columns: tags with text and tags, pairs with text and label, "
        "or success with item, group and outcome."
    )


def task_of(described: dict[str, Any]) -> Task:
    values = frozen(described)
    values |= {"marking": Marking(**values["marking"])} if "marking" in values else {}
    return TASKS[values.pop("kind")](**values)


@dataclass(frozen=True, eq=False)
class Predictor:
    task: Task
    state: State
    scores: State  # empty if there was nothing to score on

    @property
    def purpose(self) -> Purpose:
        """With which to read a file for `apply`."""
        return Purpose(self.task.inputs, every_row=True)

    def apply(self, rows: Rows, progress: Progress = silent) -> pa.Table:
        """Every row of the table, as typed and in order, with the predictions added."""
        return self._added(rows, self._predicted(rows, progress)[1])

    def _predicted(self, rows: Rows, progress: Progress) -> tuple[Any, Any]:
        if rows.count() > (most := MOST_APPLIED * self.task.most_rows):
            raise EmbedxError(
                f"{quoted(rows.table.source)} has over {most:,} rows, too many to predict at once. Split it."
            )
        progress(Step("Predicting"))
        data = self.task.read(rows, self.state, progress)
        return data, self.task.predict(self.state, data)

    def _added(self, rows: Rows, predicted: Any) -> pa.Table:
        with pq.ParquetFile(rows.table.folder / ROWS_FILE) as file:
            table = file.read(list(rows.table.fields.values())).rename_columns(rows.table.columns)
        for name, values in self.task.columns(self.state, predicted).items():
            taken = [unique_name(own, table.column_names) if own == name else own for own in table.column_names]
            table = table.rename_columns(taken).append_column(name, values)
        return table

    def save(self, folder: Path) -> None:
        """Arrays go in one file, and everything else, with their names, in JSON."""
        stored: dict[str, Any] = {}

        def set_aside(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value.item()
            stored[name := f"a{len(stored)}"] = value
            return {"$array": name}

        content = {"task": describe(self.task), "state": self.state, "scores": self.scores}
        (folder / "predictor.json").write_text(json.dumps(content, default=set_aside), "utf-8")
        np.savez(folder / "arrays.npz", **stored)

    @classmethod
    def load(cls, folder: Path) -> "Predictor":
        with (folder / "arrays.npz").open("rb") as file:
            stored, text = np.load(file), (folder / "predictor.json").read_text("utf-8")
            content = json.loads(text, object_hook=lambda own: stored[own["$array"]] if "$array" in own else own)
        return cls(task_of(content["task"]), content["state"], content["scores"])


def _training_data(task: Task, rows: Rows, progress: Progress) -> tuple[Any, list[str]]:
    progress(Step("Reading the rows"))
    if sampled := rows.count() > task.most_rows:
        filters.sample(rows, task.most_rows / rows.count(), task.group)
    data = task.read(rows, None, progress)
    answered, keys = task.answered(data), numbered(task.keys(data))
    if (units := len(np.unique(keys[answered]))) < FEWEST_UNITS:
        raise EmbedxError(
            f"It takes at least {FEWEST_UNITS} different {task.unit}s with answers, and there are {units}. Add more."
        )
    notes = [f"It learned from a sample of {counted(len(answered), 'row')}."] * sampled
    return data, notes + [f"{counted(int((~answered).sum()), 'row')} without a separate answer taught it nothing."] * (
        not answered.all()
    )


def _scores(
    task: Task, state: State, predicted: Any, data: Any, scored: np.ndarray, training: Any, run: Run, notes: list[str]
) -> State:
    scores = task.score(state, predicted, data, np.flatnonzero(scored), training, run)
    return scores | {
        "learned": int(task.answered(training).sum()),
        "scored": int(scored.sum()),
        "notes": notes + scores["notes"],
    }


def learn(task: Task, rows: Rows, run: Run) -> Predictor:
    """Scored on a fifth that is held out, and then trained again on everything."""
    data, notes = _training_data(task, rows, run.progress)
    keys, answered = numbered(task.keys(data)), task.answered(data)
    usable = np.unique(keys[answered])
    held = np.isin(keys, usable[folds(np.arange(len(usable)), 5, run.seed) == 0])
    training, test = (task.take(data, np.flatnonzero(mask)) for mask in (~held, held))

    def stage(title: str) -> Run:
        return replace(
            run,
            progress=lambda step: run.progress(Step(f"{title}: {step.label[0].lower()}{step.label[1:]}", step.done)),
        )

    with threadpool_limits(run.threads):
        state = task.fit(training, trial := stage("1 of 2, to score it"))
        scores = _scores(task, state, task.predict(state, test), test, answered[held], training, trial, notes)
        return Predictor(task, task.fit(data, stage("2 of 2, on every row")), scores)


def learn_and_apply(task: Task, rows: Rows, test: Rows, wanted: Rows, run: Run) -> tuple[Predictor, pa.Table]:
    """Trained on all of `rows`, and scored on those of `test` that are `wanted`, have answers and are new."""
    for column in task.inputs:
        test.column(column)  # before the wait
    training, notes = _training_data(task, rows, run.progress)
    with threadpool_limits(run.threads):
        predictor = Predictor(task, task.fit(training, run), {})
        data, predicted = predictor._predicted(test, run.progress)
        known, answered = set(task.keys(training)), task.answered(data)
        answered &= np.isin(np.arange(len(answered)), arrays.to_numpy(cells(wanted)["place"]))
        seen = answered & np.array([key in known for key in task.keys(data)])
        if seen.any():
            notes.append(
                f"{counted(int(seen.sum()), 'test row')} went unscored, for having a {task.unit} that it learned from."
            )
        if (answered & ~seen).any():
            predictor.scores.update(
                _scores(task, predictor.state, predicted, data, answered & ~seen, training, run, notes)
            )
    return predictor, predictor._added(test, predicted)
