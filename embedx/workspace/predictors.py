"""Making and keeping predictors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from embedx.errors import EmbedxError, quoted
from embedx.prediction.pairs_task import most_alike
from embedx.prediction.predictor import Predictor, learn
from embedx.prediction.task import Run, Task
from embedx.progress import Progress, silent
from embedx.training.settings import Settings
from embedx.workspace.cache import Cache
from embedx.workspace.datasets import Dataset, digest
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace, reading


def suits(entry: Entry, kind: str) -> bool:
    """Texts need a model of words. For students, any trained model of items lends its settings."""
    trained = entry.about["dataset"] is not None
    return (
        entry.about["noun"] == "item" and trained if kind == "success" else entry.about["noun"] == "word" or not trained
    )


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
    if entry and not suits(entry, task.kind):
        raise EmbedxError(
            f"{quoted(entry.name)} is not a model of {'exercises' if task.kind == 'success' else 'words'}. Choose another."
        )
    with workspace.staging() as scratch:
        yield Run(seed, threads, entry and workspace.model(entry), scratch, progress, fasttext)


def learn_and_keep(dataset: Dataset, task: Task, embedding: str | None, name: str, progress: Progress) -> Entry:
    with running(dataset.workspace, task, embedding, progress) as run, dataset.rows(dataset.selection) as rows:
        return keep_predictor(dataset.workspace, learn(task, rows, run), name, dataset.entry.id)


def keep_predictor(workspace: Workspace, predictor: Predictor, name: str, dataset: str | None = None) -> Entry:
    with workspace.staging() as staged:
        predictor.save(staged)
        return workspace.predictors.add(staged, name, {"kind": predictor.task.kind, "dataset": dataset})


def load_predictor(entry: Entry) -> Predictor:
    with reading("predictor", entry.name):
        return Predictor.load(entry.folder)


def alike_key(dataset: Dataset, column: str) -> tuple[Cache, str]:
    """They quote the rows, so they are kept with the dataset."""
    return Cache(dataset.entry.folder, "alike"), digest([column, dataset.selection.to_dict()])


def alike_rows(dataset: Dataset, column: str, progress: Progress = silent) -> pa.Table:
    def find() -> dict[str, Any]:
        with dataset.rows(dataset.selection) as rows:
            return {"about": most_alike(rows, column, progress).to_pydict()}

    cache, key = alike_key(dataset, column)
    return pa.table(cache.get(key, find)["about"])
