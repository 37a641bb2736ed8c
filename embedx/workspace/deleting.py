"""Delete a dataset, and every copy of its rows."""

import json
from contextlib import suppress
from typing import NamedTuple

from embedx.errors import EmbedxError, listing
from embedx.sharing.privacy import impersonal_origin, quotes_rows
from embedx.workspace.jobs import Jobs
from embedx.workspace.shelf import Entry, read_json, write_json
from embedx.workspace.store import Workspace


class Dependents(NamedTuple):
    deleted: list[Entry]  # models that quote its rows
    kept: list[Entry]
    predictors: list[Entry]

    @property
    def consequence(self) -> str:
        said = {
            "These models quote its rows, and are deleted with it: {}.": self.deleted,
            "These models stay, but can no longer show sentences or be trained again: {}.": self.kept,
            "These predictors stay, and hold none of its rows: {}.": self.predictors,
        }
        listed = [text.format(listing([entry.name for entry in entries])) for text, entries in said.items() if entries]
        return " ".join([*(listed or ["Nothing depends on it."]), "Your original file stays."])


def dependents(workspace: Workspace, dataset: Entry) -> Dependents:
    found = Dependents(
        [], [], [entry for entry in workspace.predictors.entries() if entry.about["dataset"] == dataset.id]
    )
    for entry in (entry for entry in workspace.models.entries() if entry.about["dataset"] == dataset.id):
        try:
            quotes = quotes_rows(workspace.model(entry))
        except EmbedxError:  # it is damaged
            quotes = entry.about["noun"] == "document"
        (found.deleted if quotes else found.kept).append(entry)
    return found


def delete_dataset(workspace: Workspace, dataset: Entry) -> None:
    """The dataset goes last, so that if this is cut short it can be done again."""
    jobs, models = Jobs(workspace), [e.id for e in workspace.models.entries() if e.about["dataset"] == dataset.id]
    for job in jobs.all():
        if job.arguments.get("dataset") == dataset.id or (job.task == "refit" and job.arguments["model"] in models):
            jobs.dismiss(job)
    found = dependents(workspace, dataset)
    for entry in found.deleted:
        workspace.models.delete(entry)
    for entry in found.kept:
        with suppress(OSError, json.JSONDecodeError):
            stored = read_json(entry.folder / "model.json")
            write_json(entry.folder / "model.json", stored | {"origin": impersonal_origin(stored["origin"])})
    workspace.datasets.delete(dataset)
