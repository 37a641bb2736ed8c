"""The process that does one job: `python -m embedx.workspace.worker HOME JOB`."""

import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.errors import EmbedxError, explain
from embedx.progress import Progress, Step, time_left
from embedx.workspace.jobs import Job, Jobs
from embedx.workspace.shelf import Entry, write_json
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    from embedx.workspace.datasets import Dataset


def _dataset(workspace: Workspace, id: str) -> "Dataset":
    from embedx.workspace.datasets import Dataset

    entry = workspace.datasets.get(id)
    if entry is None:
        raise EmbedxError("The dataset was deleted before the work began. Add the file again.")
    return Dataset(workspace, entry)


def _train(
    workspace: Workspace, progress: Progress, dataset: str, recipe: dict, settings: dict, name: str, watched: list[str]
) -> Entry:
    from embedx.corpus.recipes import Recipe
    from embedx.training.presets import choose_settings
    from embedx.workspace.models import train_and_keep

    source, followed = _dataset(workspace, dataset), Recipe.from_dict(recipe)
    chosen = choose_settings(source.corpus(followed, progress), **settings)
    return train_and_keep(source, followed, chosen, name, progress, watched=watched)[0]


def _example(workspace: Workspace, progress: Progress, key: str) -> Entry:
    from embedx.workspace.examples import train_example

    return train_example(workspace, key, progress)


def _map(workspace: Workspace, progress: Progress, model: str, settings: dict, only: str | None) -> Entry:
    from embedx.maps.settings import MapSettings
    from embedx.workspace.atlas import Atlas
    from embedx.workspace.warming import mark_warm

    entry, chosen = workspace.models.find(model), MapSettings(**settings)
    atlas = Atlas(entry, workspace.model(entry), chosen.top, only)
    atlas.clusters(chosen, progress)
    if atlas.layout(chosen, progress).method == "umap":
        mark_warm(workspace)
    return entry


def _refit(workspace: Workspace, progress: Progress, model: str) -> None:
    from embedx.workspace.findings import Findings

    Findings.named(workspace, model).refit(progress)


def _neighbors(workspace: Workspace, progress: Progress, model: str, k: int) -> None:
    from embedx.workspace.findings import Findings

    Findings.named(workspace, model).all_neighbors(k, progress)


def _predict(
    workspace: Workspace, progress: Progress, dataset: str, asked: dict, embedding: str | None, name: str
) -> Entry:
    from embedx.prediction.predictor import task_of
    from embedx.workspace.predictors import learn_and_keep

    return learn_and_keep(_dataset(workspace, dataset), task_of(asked), embedding, name, progress)


def _alike(workspace: Workspace, progress: Progress, dataset: str, column: str) -> None:
    from embedx.workspace.predictors import alike_rows

    alike_rows(_dataset(workspace, dataset), column, progress)


def _warm(workspace: Workspace, progress: Progress) -> None:
    from embedx.workspace.warming import warm_up

    warm_up(workspace)


TASKS: dict[str, Callable[..., Entry | None]] = {
    "train": _train,
    "example": _example,
    "map": _map,
    "refit": _refit,
    "neighbors": _neighbors,
    "predict": _predict,
    "alike": _alike,
    "warm": _warm,
}


class _Reporter:
    """Writes progress to the job's state, a few times a second."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.label = ""
        self.began = self.written = self.glimpsed = 0.0
        self.live: dict[str, Any] = {}

    def __call__(self, step: Step) -> None:
        now = time.monotonic()
        if step.label != self.label:
            self.label, self.began, self.written = step.label, now, 0.0
        if step.snapshot and now - self.glimpsed > 0.5 and (watched := self.job.arguments.get("watched")) is not None:
            from embedx.training.watching import glimpse

            self.live, self.glimpsed = glimpse(step.snapshot(), watched), now
        if now - self.written > 0.15:
            self.written = now
            self.write(
                status="running",
                label=step.label,
                done=step.done,
                left=time_left(step.done, now - self.began),
                live=self.live,
            )

    def write(self, **state: Any) -> None:
        write_json(self.job.folder / "state.json", state)


def work(jobs: Jobs, job: Job) -> None:
    report = _Reporter(job)
    while any(other.active and other.lane == job.lane and other.created < job.created for other in jobs.all()):
        report.write(status="waiting", label="Waiting for an earlier job to finish")
        time.sleep(0.25)
    try:
        report(Step("Starting"))
        made = TASKS[job.task](jobs.workspace, report, **job.arguments)
        report.write(status="done", model=made and made.id)
    except Exception as error:
        traceback.print_exc()
        unexpected = f"Something went wrong inside embedx. Try again; the details are in {job.folder / 'log.txt'}."
        report.write(status="failed", message=explain(error) or unexpected)


if __name__ == "__main__":
    sys.stdin.read()
    _jobs = Jobs(Workspace(Path(sys.argv[1])))
    if _job := _jobs.get(sys.argv[2]):
        work(_jobs, _job)
