"""Making and keeping predictors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from embedx.datasets.names import names_people
from embedx.errors import EmbedxError, quoted
from embedx.prediction.pairs_task import most_alike
from embedx.prediction.predictor import Predictor, learn
from embedx.prediction.task import Run, Task
from embedx.progress import Progress, silent
from embedx.training.settings import Settings
from embedx.workspace.datasets import Dataset
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace, reading


@contextmanager
def running(
    workspace: Workspace,
    task: Task,
    embedding: str | None,
    progress: Progress,
    seed: int = Settings.seed,
    threads: int = Settings.threads,
    fasttext: bool = True,
) -> Iterator[Run]:
    Settings(seed=seed, threads=threads)
    entry = workspace.models.find(embedding) if embedding else None
    if entry and not entry.suits(task.kind):
        raise EmbedxError(
            f"{quoted(entry.name)} is not a model of {'exercises' if task.kind == 'success' else 'words'}. "
            "Choose another."
        )
    with workspace.staging() as scratch:
        yield Run(seed, threads, workspace.model(entry) if entry else None, scratch, progress, fasttext)


def learn_and_keep(dataset: Dataset, task: Task, embedding: str | None, name: str, progress: Progress) -> Entry:
    with running(dataset.workspace, task, embedding, progress) as run, dataset.rows(dataset.learned_from) as rows:
        return keep_predictor(dataset.workspace, learn(task, rows, run), name, dataset.entry.id)


def keep_predictor(workspace: Workspace, predictor: Predictor, name: str, dataset: str | None = None) -> Entry:
    personal = any(names_people(getattr(predictor.task, role, None) or "") for role in ("tags", "item"))
    with workspace.staging() as staged:
        predictor.save(staged)
        return workspace.predictors.add(
            staged, name, {"kind": predictor.task.kind, "dataset": dataset, "personal": personal}
        )


def load_predictor(entry: Entry) -> Predictor:
    with reading("predictor", entry.name):
        return Predictor.load(entry.folder)


def alike_rows(dataset: Dataset, column: str, progress: Progress = silent) -> pa.Table:
    def find() -> dict[str, Any]:
        with dataset.rows(dataset.selection) as rows:
            return {"about": most_alike(rows, column, progress).to_pydict()}

    return pa.table(dataset.alike.get(dataset.alike_name(column), find)["about"])
